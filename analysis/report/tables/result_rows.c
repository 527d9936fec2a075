#include "analysis/report/tables/result_rows.h"

typedef struct {
	const char *path, *label;
} Labelled;

/* A part that is undefined keeps its row, under `part`, so that the table can give the reason. */
static void
add_labelled(const cJSON *parent, const Labelled *parts, const char *items_used, cJSON *rows)
{
	for (; parts->path != NULL; parts++) {
		const cJSON *part = json_at(parent, parts->path);
		const char *reason = json_reason_at(parent, parts->path);

		if (part == NULL && reason == NULL)
			continue;

		cJSON *row = json_append_object(rows);
		json_set_text(row, "label", parts->label);
		json_set_text(row, "items_used", items_used);
		json_set(row, "part", cJSON_Duplicate(part, true));
		json_set_text(row, "part_reason", reason);
	}
}

static bool
has_controls(const cJSON *view)
{
	return json_is_true(view, "has_controls");
}

static void
add_for_faulty_and_all(const cJSON *view, const Labelled *parts, cJSON *rows)
{
	if (has_controls(view))
		add_labelled(json_at(view, "faulty"), parts, "Faulty", rows);
	add_labelled(view, parts, has_controls(view) ? "All" : NULL, rows);
}

static void
add_agreement(const cJSON *of, const char *items_used, cJSON *rows)
{
	static const char *const KEYS[] = { "counts", "reml", "reml_reason", "alpha_ordinal",
		                                "alpha_ordinal_reason" };
	cJSON *row = json_append_object(rows);

	json_set_text(row, "items_used", items_used);
	for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
		json_set(row, KEYS[i], cJSON_Duplicate(json_get(of, KEYS[i]), true));
}

void
rows_of_agreement(const cJSON *view, cJSON *rows)
{
	if (has_controls(view) && json_at(view, "faulty") != NULL)
		add_agreement(json_at(view, "faulty"), "Faulty", rows);
	add_agreement(view, "All", rows);
}

void
rows_of_anova(const cJSON *view, cJSON *rows)
{
	static const Labelled SOURCES[] = {
		{ "anova.item", "Item" }, { "anova.rater", "Rater" }, { "anova.residual", "Residual" }, { 0 }
	};

	add_for_faulty_and_all(view, SOURCES, rows);
}

void
rows_of_classical(const cJSON *view, cJSON *rows)
{
	static const Labelled FORMS[] = {
		{ "classical.ICC1", "ICC1, ICC(1)" },
		{ "classical.ICC2", "ICC2, ICC(A,1)" },
		{ "classical.ICC3", "ICC3, ICC(C,1)" },
		{ "classical.ICC1k", "ICC1k, ICC(k)" },
		{ "classical.ICC2k", "ICC2k, ICC(A,k)" },
		{ "classical.ICC3k", "ICC3k, ICC(C,k)" },
		{ 0 },
	};

	if (json_at(view, "classical") != NULL || json_at(view, "faulty.classical") != NULL)
		add_for_faulty_and_all(view, FORMS, rows);
}

void
rows_of_raters_needed(const cJSON *view, cJSON *rows)
{
	static const Labelled PLANS[] = {
		{ "needed_at_lower", "at its lower limit (the cautious plan)" },
		{ "needed", "as estimated" },
		{ "needed_at_upper", "at its upper limit" },
		{ 0 },
	};

	add_labelled(json_at(view, "size"), PLANS, NULL, rows);
}

void
rows_of_items_needed(const cJSON *view, cJSON *rows)
{
	static const Labelled MARGINS[] = {
		{ "equivalence.mean", "Mean rating" },
		{ "equivalence.severe", "Severe share" },
		{ "equivalence", "Both" },
		{ 0 },
	};

	if (json_at(view, "main") != NULL)
		add_labelled(json_at(view, "size"), MARGINS, NULL, rows);
}

void
rows_of_origin_by_application(const cJSON *view, cJSON *rows)
{
	static const Labelled SOURCES[] = {
		{ "origin", "Origin" },
		{ "application", "Application" },
		{ "interaction", "Origin \u00D7 application" },
		{ "residual", "Residual" },
		{ 0 },
	};

	add_labelled(json_at(view, "origin_by_application"), SOURCES, NULL, rows);
}

void
rows_of_kruskal(const cJSON *view, cJSON *rows)
{
	if (json_at(view, "kruskal") != NULL)
		json_set_text(json_append_copy(rows, json_at(view, "kruskal")), "label", "Kruskal\u2013Wallis");
}

static void
add_groups(const cJSON *view, bool with_controls, cJSON *rows)
{
	const cJSON *overall = json_at(view, "overall");
	const cJSON *first = json_at(view, "origins.0");
	const cJSON *group;

	if (overall != NULL && (first == NULL || g_str_equal(json_text_at(first, "role"), "control")))
		json_append_copy(rows, overall);
	cJSON_ArrayForEach(group, json_at(view, "origins")) {
		if (with_controls || !g_str_equal(json_text_at(group, "role"), "control"))
			json_append_copy(rows, group);
	}
}

void
rows_of_groups(const cJSON *view, cJSON *rows)
{
	add_groups(view, true, rows);
}

void
rows_of_faulty_groups(const cJSON *view, cJSON *rows)
{
	add_groups(view, false, rows);
}

static void
add_contrast(const cJSON *comparison, const char *method, cJSON *rows)
{
	static const char *const SHARED[] = { "a", "b", "n_a", "n_b" };
	const cJSON *contrast = json_at(comparison, method);
	cJSON *row = json_append_copy(rows, contrast);

	for (size_t i = 0; i < G_N_ELEMENTS(SHARED); i++) {
		if (json_get(row, SHARED[i]) == NULL &&
		    (contrast != NULL || cJSON_IsString(json_get(comparison, SHARED[i]))))
			json_set(row, SHARED[i], cJSON_Duplicate(json_get(comparison, SHARED[i]), false));
	}
	if (contrast == NULL) {
		json_set(row, "mean", NULL);
		json_set_text(row, "mean_reason", json_reason_at(comparison, method));
	}
	json_set_text(row, "method", method);
	cJSON_AddBoolToObject(row, "is_headline", g_str_equal(json_text_at(comparison, "headline"), method));
}

void
rows_of_contrasts(const cJSON *view, cJSON *rows)
{
	const cJSON *comparison;

	cJSON_ArrayForEach(comparison, json_at(view, "comparisons")) {
		add_contrast(comparison, "pooled", rows);
		if (json_at(view, "applications.0") != NULL ||
		    g_str_equal(json_text_at(comparison, "headline"), "adjusted"))
			add_contrast(comparison, "adjusted", rows);
	}
}

static void
add_for_each_application(const cJSON *view, const char *list, cJSON *rows)
{
	const cJSON *application;
	const cJSON *row;

	cJSON_ArrayForEach(application, json_at(view, "applications")) {
		cJSON_ArrayForEach(row, json_at(application, list))
			json_set_text(json_append_copy(rows, row), "application",
			              json_text_at(application, "application"));
	}
}

void
rows_of_application_groups(const cJSON *view, cJSON *rows)
{
	add_for_each_application(view, "origins", rows);
}

void
rows_of_application_comparisons(const cJSON *view, cJSON *rows)
{
	add_for_each_application(view, "comparisons", rows);
}

static void
add_with_and_without(const cJSON *with, const cJSON *without, cJSON *rows)
{
	if (with == NULL || without == NULL)
		return;
	json_set_text(json_append_copy(rows, with), "raters_used", "all");
	json_set_text(json_append_copy(rows, without), "raters_used", "unflagged");
}

void
rows_of_flagged_agreement(const cJSON *view, cJSON *rows)
{
	add_with_and_without(json_at(view, "faulty"), json_at(view, "screening.without_flagged.faulty"), rows);
}

void
rows_of_flagged_groups(const cJSON *view, cJSON *rows)
{
	g_autoptr(cJSON) with = cJSON_CreateArray();
	g_autoptr(cJSON) without = cJSON_CreateArray();
	const cJSON *group;

	rows_of_groups(view, with);
	rows_of_groups(json_at(view, "screening.without_flagged"), without);
	cJSON_ArrayForEach(group, with)
		add_with_and_without(group, json_find(without, "origin", json_text_at(group, "origin")), rows);
}

void
rows_of_flagged_comparison(const cJSON *view, cJSON *rows)
{
	if (json_at(view, "unflagged_main") != NULL)
		add_with_and_without(json_at(view, "comparisons.0"),
		                     json_at(view, "screening.without_flagged.comparisons.0"), rows);
}
