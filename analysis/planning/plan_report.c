#include "analysis/planning/plan_report.h"

#include "analysis/planning/plan_chart.h"
#include "analysis/report/prose.h"
#include "base/embedded.h"
#include "base/json_path.h"
#include "base/render/number_format.h"
#include "base/render/template.h"

#include <math.h>

static const char *const SHORTFALL_NAMES[] = { "none", "means", "items", "comparison" };

typedef cJSON *Describer(const Proposal *proposal, const Assumptions *assumed);

static cJSON *
proposal_json(const Proposal *proposal, const Assumptions *assumed)
{
	const struct {
		const char *key;
		double value;
	} figures[] = {
		{ "real", proposal->real },
		{ "seeded", proposal->seeded },
		{ "items", proposal->items },
		{ "ratings_per_item", proposal->ratings_per_item },
		{ "ratings", proposal->ratings },
		{ "trials", proposal->trials },
		{ "minutes", proposal->minutes },
		{ "finishers", proposal->finishers },
		{ "people", proposal->people },
		{ "payment", proposal->payment },
		{ "cost", proposal->cost },
		{ "power_difference", assumed->aim != AIM_ITEMS ? proposal->to_differ : NAN },
		{ "power_equivalence", assumed->aim != AIM_ITEMS ? proposal->to_be_equivalent : NAN },
		{ "reliability", proposal->reliability },
		{ "item_error", proposal->item_error },
	};
	cJSON *json = cJSON_CreateObject();

	for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
		json_set(json, figures[i].key,
		         isnan(figures[i].value) ? NULL : cJSON_CreateNumber(round(1e4 * figures[i].value) / 1e4));
	return json;
}

/* Rounded down, so that a chance that misses the power wanted never reads as if it met it. */
static void
set_chance(cJSON *view, const char *key, double chance)
{
	g_autofree char *text = chance > 0.99   ? g_strdup("over 99%")
	                        : chance < 0.01 ? g_strdup("under 1%")
	                                        : g_strdup_printf("%.0f%%", floor(100 * chance));

	json_set_text(view, key, text);
}

static void
set_amount(cJSON *view, const char *key, double amount, const char *currency)
{
	g_autofree char *number = number_format(amount, amount == floor(amount) ? FORMAT_COUNT : FORMAT_TWO);
	g_autofree char *text = g_strconcat(number, "\u00A0", currency, NULL);

	json_set_text(view, key, text);
}

static cJSON *
proposal_view(const Proposal *proposal, const Assumptions *assumed)
{
	cJSON *view = proposal_json(proposal, assumed);

	set_chance(view, "chance_to_differ", proposal->to_differ);
	set_chance(view, "chance_to_be_equivalent", proposal->to_be_equivalent);
	set_amount(view, "price", proposal->cost, assumed->currency);
	set_amount(view, "price_each", proposal->payment, assumed->currency);
	return view;
}

static cJSON *
describe_plan(const Plan *plan, Describer *describe)
{
	const struct {
		const char *key;
		const Proposal *proposal;
	} proposals[] = {
		{ "design", &plan->chosen },
		{ "enough", &plan->enough },
		{ "more_seeded", &plan->more_seeded },
		{ "wider_margin", &plan->wider_margin },
		{ "difference_only", &plan->difference_only },
		{ "each_item", &plan->each_item },
	};
	const Assumptions *assumed = &plan->assumptions;
	cJSON *json = cJSON_CreateObject();

	cJSON_AddArrayToObject(json, "sentences");
	cJSON_AddStringToObject(json, "shortfall", SHORTFALL_NAMES[plan->shortfall]);
	for (size_t i = 0; i < G_N_ELEMENTS(proposals); i++)
		json_set(json, proposals[i].key,
		         proposal_exists(proposals[i].proposal) ? describe(proposals[i].proposal, assumed) : NULL);
	json_set(json, "smallest_difference",
	         isnan(plan->smallest_difference) ? NULL : cJSON_CreateNumber(plan->smallest_difference));

	cJSON *alternatives = cJSON_AddArrayToObject(json, "alternatives");
	for (const Proposal *other = plan->alternatives; other < plan->alternatives + PLAN_ALTERNATIVES;
	     other++) {
		if (proposal_exists(other))
			cJSON_AddItemToArray(alternatives, describe(other, assumed));
	}
	json_set(json, "assumptions", assumptions_to_json(assumed));
	return json;
}

static cJSON *
view_without_chart(const Plan *plan)
{
	const Assumptions *assumed = &plan->assumptions;
	cJSON *view = describe_plan(plan, proposal_view);
	Structure structure = assumed->structure;

	cJSON_AddBoolToObject(view, "has_items", plan->has_items);
	cJSON_AddBoolToObject(view, "has_families",
	                      structure.real_family > 1 || structure.seeded_family > 1 ||
	                          structure.shared_families > 0);
	cJSON_AddBoolToObject(view, "is_hourly", isnan(assumed->payment));
	cJSON_AddNumberToObject(view, "margin_points", 100 * assumed->share_margin);
	cJSON_AddNumberToObject(view, "wider_points", 200 * assumed->share_margin);
	cJSON_AddNumberToObject(view, "spread", plan->sd);
	set_chance(view, "severe", plan->severe_share + 0.005);
	cJSON_AddNumberToObject(view, "power_percent", 100 * assumed->power);

	g_auto(GStrv) sentences =
	    prose_paragraphs(view, assumed->aim == AIM_ITEMS ? "plan/each-item.txt" : "plan/comparison.txt");
	json_set(view, "sentences", json_from_texts((const char *const *)sentences));
	prose_set(view, "assumed", view, "plan/assumed.txt");
	return view;
}

cJSON *
plan_to_json(const Plan *plan)
{
	g_autoptr(cJSON) view = view_without_chart(plan);
	cJSON *json = describe_plan(plan, proposal_json);

	json_set(json, "sentences", cJSON_DetachItemFromObject(view, "sentences"));
	return json;
}

cJSON *
plan_view(const Plan *plan)
{
	cJSON *view = view_without_chart(plan);
	g_autoptr(GString) chart = plan_chart(plan);

	json_set(view, "chart", chart != NULL ? cJSON_CreateRaw(chart->str) : NULL);
	return view;
}

GBytes *
plan_text(const Plan *plan)
{
	g_autoptr(cJSON) view = view_without_chart(plan);

	return prose_wrapped(view, "plan/plan.txt");
}

Outputs *
plan_files(const Plan *plan)
{
	g_autoptr(cJSON) view = plan_view(plan), json = plan_to_json(plan);
	GString *chart = plan_chart(plan);
	Outputs *outputs = outputs_new();

	json_set(view, "style", cJSON_CreateRaw(embedded_text("templates/report/report.css")));
	outputs_add(outputs, "plan.html", g_string_free_to_bytes(template_render("plan/plan.html", view)));
	outputs_add(outputs, "plan.txt", plan_text(plan));
	outputs_add(outputs, "plan.json", json_to_bytes(json));
	outputs_add(outputs, "plan.svg", chart != NULL ? g_string_free_to_bytes(chart) : NULL);
	return outputs;
}
