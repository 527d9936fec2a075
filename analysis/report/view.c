#include "analysis/report/view.h"

#include "analysis/math/distributions.h"
#include "analysis/report/precision.h"
#include "analysis/report/prose.h"
#include "base/origin.h"
#include "base/render/template.h"

/* How a sentence calls the origin in the member `key`. */
static void
add_name(cJSON *node, const char *key, const char *name, bool of_faults)
{
	const char *origin = json_text(node, key);
	g_autofree char *phrase = NULL;

	if (g_str_equal(json_text_at(node, "role"), "overall"))
		phrase = g_strdup(of_faults ? "the faults" : "the items");
	else if (g_strcmp0(origin, "all seeded") == 0) /* "all seeded faults differ" would say too much */
		phrase = g_strdup("seeded faults");
	else if (g_strcmp0(origin, "all others") == 0)
		phrase = g_strdup(of_faults ? "the other faults" : "the other items");
	else if (origin != NULL)
		phrase = g_strdup_printf(of_faults ? "%s faults" : "\u201C%s\u201D items", origin);
	json_set_text(node, name, phrase);
}

/* Goes through the whole tree. */
static void
annotate(cJSON *node, bool of_faults)
{
	const cJSON *p = json_get(node, "p_holm") != NULL ? json_get(node, "p_holm") : json_get(node, "p");
	const char *headline = json_text(node, "headline");

	for (cJSON *child = node->child; child != NULL; child = child->next) {
		if (child->child != NULL)
			annotate(child, of_faults);
	}
	if (json_text(node, "role") != NULL)
		add_name(node, "origin", "name", of_faults);
	if (json_text(node, "a") != NULL) {
		add_name(node, "a", "name_a", of_faults);
		add_name(node, "b", "name_b", of_faults);
	}
	if (cJSON_IsNumber(json_get(node, "value"))) {
		cJSON_AddBoolToObject(node, "is_negative", json_get(node, "value")->valuedouble < 0);
		cJSON_AddBoolToObject(node, "excludes_zero",
		                      json_number_at(node, "lower") > 0 || json_number_at(node, "upper") < 0);
	}
	if (p != NULL)
		cJSON_AddBoolToObject(node, "rejected", cJSON_GetNumberValue(p) < ALPHA);
	if (headline != NULL) {
		json_set(node, "contrast", cJSON_Duplicate(json_get(node, headline), true));
		json_set_text(node, "contrast_reason", json_reason_at(node, headline));
	}
}

/* The usual words for an ICC, from Koo and Li (2016). */
static const char *
reliability_word(double icc)
{
	return icc < 0.5 ? "poor" : icc < 0.75 ? "moderate" : icc < 0.9 ? "good" : "excellent";
}

/* They judge by the interval, as in "moderate to good". */
static void
judge_icc(cJSON *reml, const char *icc, const char *name)
{
	g_autofree char *lower = g_strconcat(icc, "_lower", NULL);
	g_autofree char *upper = g_strconcat(icc, "_upper", NULL);
	const char *from = reliability_word(fmin(json_number_at(reml, lower), json_number_at(reml, icc)));
	const char *to = reliability_word(fmax(json_number_at(reml, upper), json_number_at(reml, icc)));
	g_autofree char *range = g_strconcat(from, " to ", to, NULL);

	json_set_text(reml, name, from == to ? from : range);
}

static bool
is_of_faults(const cJSON *view)
{
	const cJSON *group;
	Origin origin;

	if (json_number_at(view, "counts.ratings") == 0)
		return true; /* a study that is yet to start */

	cJSON_ArrayForEach(group, json_at(view, "origins")) {
		if (origin_parse(json_text_at(group, "origin"), &origin) && origin != ORIGIN_NONE)
			return true;
	}
	return false;
}

static void
pick_comparisons(cJSON *view)
{
	cJSON *others = cJSON_AddArrayToObject(view, "others");
	const cJSON *comparison;
	guint differing = 0;

	json_set(view, "main", NULL);
	cJSON_ArrayForEach(comparison, json_at(view, "comparisons")) {
		differing += json_is_true(comparison, "different");
		if (json_is_true(comparison, "main"))
			json_set(view, "main", cJSON_Duplicate(comparison, true));
		else if (json_is_true(comparison, "against_reference"))
			json_append_copy(others, comparison);
	}
	cJSON_AddNumberToObject(view, "differing_pairs", differing);

	const cJSON *origins = json_at(view, "origins");
	const cJSON *seeded = json_find(origins, "role", "pooled");
	if (seeded == NULL)
		seeded = json_find(origins, "role", "seeded");
	json_set(view, "seeded", cJSON_Duplicate(seeded != NULL ? seeded : json_at(view, "overall"), true));
}

static void
pick_attribute(cJSON *view)
{
	const cJSON *top = json_at(view, "attributes.ranked.0");
	const cJSON *row;

	cJSON_ArrayForEach(row, json_at(view, "attributes.ranked")) {
		if (json_is_true(row, "significant") && json_number_at(row, "difference.value") > 0) {
			top = row;
			break;
		}
	}
	json_set(view, "top_attribute", cJSON_Duplicate(top, true));
}

static void
pick_firsts(cJSON *view)
{
	cJSON *against_survey = cJSON_Duplicate(json_at(view, "survey.comparisons"), true);

	json_set(view, "survey_main", cJSON_DetachItemFromArray(against_survey, 0));
	json_set(view, "survey_others", against_survey);
	json_set(view, "worst_item", cJSON_Duplicate(json_at(view, "items.worst.0"), true));
	json_set(view, "disputed_item", cJSON_Duplicate(json_at(view, "items.disputed.0"), true));
}

/* Without the flagged raters an origin may be gone, and the main comparison be another. */
static void
pick_unflagged_main(cJSON *view)
{
	static const char *const VERDICTS[] = { "different", "contrast.equivalent",
		                                    "contrast.at_least_as_severe" };
	const cJSON *with = json_at(view, "main"),
	            *without = json_at(view, "screening.without_flagged.comparisons.0");
	bool is_same = with != NULL && g_str_equal(json_text_at(with, "a"), json_text_at(without, "a")) &&
	               g_str_equal(json_text_at(with, "b"), json_text_at(without, "b"));
	bool differs = false;

	for (size_t i = 0; i < G_N_ELEMENTS(VERDICTS); i++) {
		const cJSON *before = json_at(with, VERDICTS[i]), *after = json_at(without, VERDICTS[i]);

		differs |= before != after && !cJSON_Compare(before, after, true);
	}
	json_set(view, "unflagged_main", is_same ? cJSON_Duplicate(without, true) : NULL);
	cJSON_AddBoolToObject(view, "do_flags_matter", is_same && differs);
}

/* What a sentence may claim, where that takes more than one number. */
static void
add_verdicts(cJSON *view)
{
	cJSON *constant = json_at(view, "seeded.constant"), *kruskal = json_at(view, "kruskal");
	const cJSON *origins = json_at(view, "origins");
	bool has_seeded = json_find(origins, "role", "seeded") != NULL &&
	                  g_str_equal(json_text_at(origins, "0.origin"), origin_name(ORIGIN_REAL));

	cJSON_AddBoolToObject(view, "of_seeded", has_seeded || json_number_at(view, "counts.ratings") == 0);
	cJSON_AddBoolToObject(view, "is_ranked_by_model", json_number_at(view, "reml.item") > 0);
	cJSON_AddBoolToObject(constant, "varies",
	                      json_number_at(constant, "p") < ALPHA && json_number_at(constant, "sd_lower") != 0);
	if (kruskal != NULL)
		cJSON_AddBoolToObject(kruskal, "is_undecidable", json_at(kruskal, "different") == NULL);
}

static void
spell_out(const cJSON *view, cJSON *object)
{
	static const char *const KEYS[] = { "value", "mean", "lower", "upper", "sd", "sd_lower", "sd_upper" };
	Precision precision = precision_of(view, UNIT_RATING, FORMAT_TWO);

	for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++) {
		if (cJSON_IsNumber(json_get(object, KEYS[i]))) {
			g_autofree char *text = precision_format(precision, json_number_at(object, KEYS[i]), NAN, NAN);

			json_set_text(object, KEYS[i], text);
		}
	}
}

/* These copies serve only sentences, so their ratings become text with the decimals that suit the scale. */
static void
spell_out_ratings(cJSON *view)
{
	static const char *const PATHS[] = {
		"main.contrast.mean", "seeded.constant", "top_attribute.difference",
		"worst_item",         "disputed_item",   "unflagged_main.contrast.mean"
	};
	const cJSON *comparison;

	for (size_t i = 0; i < G_N_ELEMENTS(PATHS); i++)
		spell_out(view, json_at(view, PATHS[i]));
	cJSON_ArrayForEach(comparison, json_at(view, "others"))
		spell_out(view, json_at(comparison, "contrast.mean"));
}

static void
add_findings(cJSON *view)
{
	g_autoptr(GString) lines = template_render("report/questions.txt", view);
	g_auto(GStrv) questions = g_strsplit(g_strchomp(lines->str), "\n", -1);
	cJSON *findings = cJSON_AddArrayToObject(view, "findings");
	bool has_ratings = json_number_at(view, "counts.ratings") > 0;

	for (int i = 0; questions[i] != NULL; i++) {
		g_autofree char *key = g_strdup_printf("q%d", i + 1);
		g_autofree char *name = g_strdup_printf("report/answers/%s.txt", key);
		g_autofree char *more_name = g_strdup_printf("report/answers/%s-more.txt", key);
		g_autofree char *answer = has_ratings ? prose_of(view, name) : NULL;
		g_autofree char *more = has_ratings ? prose_of(view, more_name) : NULL;
		cJSON *finding = json_append_object(findings);

		cJSON_AddNumberToObject(finding, "number", i + 1);
		json_set_text(finding, "question", questions[i]);
		json_set_text(finding, "answer", answer);
		json_set_text(finding, "more", more);
		json_set(view, key, cJSON_Duplicate(finding, true));
	}
}

cJSON *
report_view_new(const Analysis *analysis)
{
	const AnalysisRequest *request = analysis->request;
	cJSON *view = cJSON_Duplicate(analysis->summary, true);
	cJSON *reml = json_at(view, "faulty.reml");
	bool of_faults = is_of_faults(view);

	annotate(view, of_faults);

	json_set_text(view, "title", request->title);
	json_set_text(view, "item_link", request->item_link);
	json_set_text(view, "version", FLINCH_VERSION);
	json_set(view, "notes", json_from_texts(request->notes));
	json_set(view, "unused_columns", json_from_texts((const char *const *)analysis->unused_columns));
	json_set(view, "attribute_names", json_from_texts(analysis->ratings->attribute_names));
	json_set(view, "of_faults", cJSON_CreateBool(of_faults));

	json_set(view, "has_controls",
	         cJSON_CreateBool(json_find(json_at(view, "origins"), "role", "control") != NULL));
	judge_icc(reml, "icc_single", "single_is");
	judge_icc(reml, "icc_average", "average_is");
	pick_comparisons(view);
	pick_attribute(view);
	pick_firsts(view);
	pick_unflagged_main(view);
	add_verdicts(view);
	spell_out_ratings(view);
	g_autofree char *size = prose_of(view, "report/size.txt");
	json_set_text(view, "size_in_words", size);
	g_autofree char *flagged = prose_of(view, "report/flagged.txt");
	json_set_text(view, "flags_in_words", flagged);
	add_findings(view);
	return view;
}
