#include "analysis/report/tables/result_rows.h"

typedef struct {
	const char *path, *label;
} Labelled;

/* A part that is undefined keeps its row, under `part`, so that the table can give the reason. */
static void
add_labelled(const cJSON *parent, const Labelled *parts, const char *items_used, cJSON *rows)
{
	for (; parts->path != NULL; parts++) {
		const cJSON *part = tree_at(parent, parts->path);
		const char *reason = tree_reason(parent, parts->path);

		if (part == NULL && reason == NULL)
			continue;

		cJSON *row = json_append_object(rows);
		tree_set_text(row, "label", parts->label);
		tree_set_text(row, "items_used", items_used);
		tree_set(row, "part", cJSON_Duplicate(part, true));
		tree_set_text(row, "part_reason", reason);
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
		add_labelled(tree_at(view, "faulty"), parts, "Faulty", rows);
	add_labelled(view, parts, has_controls(view) ? "All" : NULL, rows);
}

static void
add_agreement(const cJSON *of, const char *items_used, cJSON *rows)
{
	static const char *const KEYS[] = { "counts", "reml", "reml_reason", "alpha_ordinal",
		                                "alpha_ordinal_reason" };
	cJSON *row = json_append_object(rows);

	tree_set_text(row, "items_used", items_used);
	for (size_t i = 0; i < G_N_ELEMENTS(KEYS); i++)
		tree_set(row, KEYS[i], cJSON_Duplicate(json_get(of, KEYS[i]), true));
}

void
rows_of_agreement(const cJSON *view, cJSON *rows)
{
	if (has_controls(view) && tree_at(view, "faulty") != NULL)
		add_agreement(tree_at(view, "faulty"), "Faulty", rows);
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

	if (tree_at(view, "classical") != NULL || tree_at(view, "faulty.classical") != NULL)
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

	add_labelled(tree_at(view, "size"), PLANS, NULL, rows);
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

	if (tree_at(view, "main") != NULL)
		add_labelled(tree_at(view, "size"), MARGINS, NULL, rows);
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

	add_labelled(tree_at(view, "origin_by_application"), SOURCES, NULL, rows);
}

void
rows_of_kruskal(const cJSON *view, cJSON *rows)
{
	if (tree_at(view, "kruskal") != NULL)
		tree_set_text(tree_append(rows, tree_at(view, "kruskal")), "label", "Kruskal\u2013Wallis");
}

static void
add_groups(const cJSON *view, bool with_controls, cJSON *rows)
{
	const cJSON *overall = tree_at(view, "overall");
	const cJSON *first = tree_at(view, "origins.0");
	const cJSON *group;

	if (overall != NULL && (first == NULL || g_str_equal(tree_text(first, "role"), "control")))
		tree_append(rows, overall);
	cJSON_ArrayForEach(group, tree_at(view, "origins")) {
		if (with_controls || !g_str_equal(tree_text(group, "role"), "control"))
			tree_append(rows, group);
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
	const cJSON *contrast = tree_at(comparison, method);
	cJSON *row = tree_append(rows, contrast);

	for (size_t i = 0; i < G_N_ELEMENTS(SHARED); i++) {
		if (json_get(row, SHARED[i]) == NULL &&
		    (contrast != NULL || cJSON_IsString(json_get(comparison, SHARED[i]))))
			tree_set(row, SHARED[i], cJSON_Duplicate(json_get(comparison, SHARED[i]), false));
	}
	if (contrast == NULL) {
		tree_set(row, "mean", NULL);
		tree_set_text(row, "mean_reason", tree_reason(comparison, method));
	}
	tree_set_text(row, "method", method);
	cJSON_AddBoolToObject(row, "is_headline", g_str_equal(tree_text(comparison, "headline"), method));
}

void
rows_of_contrasts(const cJSON *view, cJSON *rows)
{
	const cJSON *comparison;

	cJSON_ArrayForEach(comparison, tree_at(view, "comparisons")) {
		add_contrast(comparison, "pooled", rows);
		if (tree_at(view, "applications.0") != NULL ||
		    g_str_equal(tree_text(comparison, "headline"), "adjusted"))
			add_contrast(comparison, "adjusted", rows);
	}
}

static void
add_for_each_application(const cJSON *view, const char *list, cJSON *rows)
{
	const cJSON *application;
	const cJSON *row;

	cJSON_ArrayForEach(application, tree_at(view, "applications")) {
		cJSON_ArrayForEach(row, tree_at(application, list))
			tree_set_text(tree_append(rows, row), "application", tree_text(application, "application"));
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
	tree_set_text(tree_append(rows, with), "raters_used", "all");
	tree_set_text(tree_append(rows, without), "raters_used", "unflagged");
}

void
rows_of_flagged_agreement(const cJSON *view, cJSON *rows)
{
	add_with_and_without(tree_at(view, "faulty"), tree_at(view, "screening.without_flagged.faulty"), rows);
}

void
rows_of_flagged_groups(const cJSON *view, cJSON *rows)
{
	g_autoptr(cJSON) with = cJSON_CreateArray();
	g_autoptr(cJSON) without = cJSON_CreateArray();
	const cJSON *group;

	rows_of_groups(view, with);
	rows_of_groups(tree_at(view, "screening.without_flagged"), without);
	cJSON_ArrayForEach(group, with)
		add_with_and_without(group, tree_find(without, "origin", tree_text(group, "origin")), rows);
}

void
rows_of_flagged_comparison(const cJSON *view, cJSON *rows)
{
	if (tree_at(view, "unflagged_main") != NULL)
		add_with_and_without(tree_at(view, "comparisons.0"),
		                     tree_at(view, "screening.without_flagged.comparisons.0"), rows);
}
