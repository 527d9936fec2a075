/* Are seeded faults like real ones? Origins in pairs, overall and in each application. */
#include "analysis/comparison/contrast.h"
#include "analysis/comparison/design.h"
#include "analysis/summary/parts.h"

typedef struct {
	const Group *a, *b;
	PairDesign design;
} Pair;

/* Where a comparison holds each test. */
static const char *const TEST_KEYS[] = {
	[TEST_KS] = "ks", [TEST_POOLED_MEAN] = "pooled", [TEST_ADJUSTED_MEAN] = "adjusted"
};

static void
add_pair(GArray *pairs, const Dataset *data, const Group *a, const Group *b)
{
	g_array_append_vals(pairs, &(Pair){ a, b, pair_design(data, a, b) }, 1);
}

/* The main pair first, then those with the reference, then the rest. */
static GArray *
list_pairs(const Dataset *data)
{
	GArray *pairs = g_array_new(false, false, sizeof(Pair));

	if (data->pooled != NULL)
		add_pair(pairs, data, data->pooled, data->reference);
	for (guint i = 0; i < data->faulty_origin_count; i++) {
		for (guint j = i + 1; j < data->faulty_origin_count; j++) {
			const Group *first = dataset_origin(data, i), *second = dataset_origin(data, j);

			if (first == data->reference)
				add_pair(pairs, data, second, first);
			else
				add_pair(pairs, data, first, second);
		}
	}
	return pairs;
}

static void
put_contrast(cJSON *object, Contrast contrast)
{
	static const char *const claims[] = { "inconclusive", "supported", "refuted" };
	const char *no_mean = contrast.mean.reason, *no_severe = contrast.severe.reason;

	put_difference(object, "mean", contrast.mean);
	put_difference(object, "severe", contrast.severe);
	put_verdict(object, "mean_within_margin", contrast.mean_within_margin, no_mean);
	put_verdict(object, "severe_within_margin", contrast.severe_within_margin, no_severe);
	put_verdict(object, "equivalent", contrast.mean_within_margin && contrast.severe_within_margin,
	            no_mean != NULL ? no_mean : no_severe);
	if (no_severe != NULL)
		put_null(object, "at_least_as_severe", no_severe);
	else
		put_text(object, "at_least_as_severe", claims[contrast.at_least_as_severe]);
}

static void
put_ks(cJSON *comparison, KsTest test)
{
	cJSON *ks = put_object(comparison, "ks");

	put_number(ks, "d", test.d, NULL);
	put_number(ks, "p", test.p, NULL);
	put_number(ks, "at", test.at, NULL);
	put_number(ks, "share_a", test.share_a, NULL);
	put_number(ks, "share_b", test.share_b, NULL);
	put_number(comparison, "superiority", test.superiority, NULL);
}

static cJSON *
append_comparison(cJSON *list, const Dataset *data, const Group *a, const Group *b, PairDesign design)
{
	cJSON *comparison = json_append_object(list);

	put_text(comparison, "a", a->name);
	put_text(comparison, "b", b->name);
	put_count(comparison, "n_a", a->count);
	put_count(comparison, "n_b", b->count);
	put_verdict(comparison, "main", data->main_a != NULL && a->name == data->main_a->name, NULL);
	put_verdict(comparison, "against_reference", b->role == ROLE_REFERENCE, NULL);
	put_ks(comparison, contrast_ks(data, a, b));
	put_contrast(put_object(comparison, "pooled"), contrast_of(data, a, b, estimate_difference));
	put_text(comparison, "headline", design.different_applications ? "adjusted" : "pooled");
	put_text(comparison, "test", TEST_KEYS[pair_test(design)]);
	return comparison;
}

static void
put_adjusted(cJSON *comparison, const Dataset *data, const Group *a, const Group *b)
{
	Contrast contrast = contrast_of(data, a, b, estimate_adjusted);
	Estimate mean = contrast.mean;
	guint applications = 0;

	if (data->applications->len < 2 || isnan(mean.value)) {
		put_null(comparison, "adjusted",
		         isnan(mean.value) ? mean.reason : "The items are not from several applications.");
		return;
	}
	for (guint application = 0; application < data->applications->len; application++)
		applications +=
		    group_within(data, a, application).count > 0 && group_within(data, b, application).count > 0;
	cJSON *adjusted = put_object(comparison, "adjusted");

	put_count(adjusted, "applications", applications);
	put_count(adjusted, "n_a", group_count_shared(data, a, b));
	put_count(adjusted, "n_b", group_count_shared(data, b, a));
	put_contrast(adjusted, contrast);
}

static cJSON *
find_test(const cJSON *comparison, const char *part)
{
	return g_str_equal(part, "ks") ? json_get(comparison, part)
	                               : json_get(json_get(comparison, part), "mean");
}

static void
correct_family(const GPtrArray *comparisons)
{
	for (guint part = 0; part < G_N_ELEMENTS(TEST_KEYS); part++) {
		g_autoptr(GPtrArray) tests = g_ptr_array_new();

		for (guint i = 0; i < comparisons->len; i++) {
			if (find_test(comparisons->pdata[i], TEST_KEYS[part]) != NULL)
				g_ptr_array_add(tests, find_test(comparisons->pdata[i], TEST_KEYS[part]));
		}
		put_holm(tests);
	}
	for (guint i = 0; i < comparisons->len; i++) {
		cJSON *comparison = comparisons->pdata[i];
		const cJSON *test = find_test(comparison, json_text(comparison, "test"));

		if (test != NULL)
			put_significance(comparison, "different", test);
		else
			put_null(comparison, "different", json_text(comparison, "adjusted_reason"));
	}
}

/* All seeded faults together repeat the items of the single origins, so they are a family of their own. */
typedef struct {
	GPtrArray *single, *pooled;
} Families;

static Families
families_new(void)
{
	return (Families){ g_ptr_array_new(), g_ptr_array_new() };
}

static void
families_add(Families *families, const Pair *pair, cJSON *comparison)
{
	g_ptr_array_add(pair->a->role == ROLE_POOLED ? families->pooled : families->single, comparison);
}

static void
families_finish(Families *families)
{
	correct_family(families->single);
	correct_family(families->pooled);
	g_ptr_array_unref(families->single);
	g_ptr_array_unref(families->pooled);
}

static void
compare_within_applications(cJSON *applications, const Dataset *data, const GArray *pairs)
{
	Families families = families_new();
	guint index = 0;
	cJSON *application;

	cJSON_ArrayForEach(application, applications) {
		cJSON *list = put_array(application, "comparisons");

		for (guint i = 0; i < pairs->len; i++) {
			const Pair *pair = &g_array_index(pairs, Pair, i);
			Group a = group_within(data, pair->a, index), b = group_within(data, pair->b, index);
			PairDesign design = pair->design;

			design.different_applications = false;
			if (a.count > 0 && b.count > 0)
				families_add(&families, pair, append_comparison(list, data, &a, &b, design));
		}
		index++;
	}
	families_finish(&families);
}

static int
compare_by_names(const void *first, const void *second)
{
	const cJSON *a = *(cJSON *const *)first, *b = *(cJSON *const *)second;
	int order = strcmp(json_text(a, "a"), json_text(b, "a"));

	return order != 0 ? order : strcmp(json_text(a, "b"), json_text(b, "b"));
}

static cJSON *
ks_row_new(const cJSON *comparison)
{
	static const char *const keys[] = { "d", "p", "p_holm" };
	bool turn = strcmp(json_text(comparison, "a"), json_text(comparison, "b")) > 0;
	cJSON *row = cJSON_CreateObject();

	put_text(row, "a", json_text(comparison, turn ? "b" : "a"));
	put_text(row, "b", json_text(comparison, turn ? "a" : "b"));
	put_count(row, "n_a", json_get(comparison, turn ? "n_b" : "n_a")->valuedouble);
	put_count(row, "n_b", json_get(comparison, turn ? "n_a" : "n_b")->valuedouble);
	for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
		put_number(row, keys[i], json_get(json_get(comparison, "ks"), keys[i])->valuedouble, NULL);
	return row;
}

/* The same tests as one flat table, in the order of the origins' names. */
static void
put_ks_table(cJSON *summary, const cJSON *comparisons, const Dataset *data)
{
	g_autoptr(GPtrArray) rows = g_ptr_array_new();
	cJSON *table = put_array(summary, "ks");
	const cJSON *comparison;

	cJSON_ArrayForEach(comparison, comparisons) {
		if (data->pooled == NULL || comparison != comparisons->child)
			g_ptr_array_add(rows, ks_row_new(comparison));
	}
	g_ptr_array_sort(rows, compare_by_names);
	for (guint i = 0; i < rows->len; i++)
		cJSON_AddItemToArray(table, rows->pdata[i]);
}

static cJSON *
put_pairs(cJSON *summary, const Dataset *data, const GArray *pairs)
{
	cJSON *list = put_array(summary, "comparisons");
	Families families = families_new();

	for (guint i = 0; i < pairs->len; i++) {
		const Pair *pair = &g_array_index(pairs, Pair, i);
		cJSON *comparison = append_comparison(list, data, pair->a, pair->b, pair->design);

		put_adjusted(comparison, data, pair->a, pair->b);
		families_add(&families, pair, comparison);
	}
	families_finish(&families);
	return list;
}

void
summary_put_comparisons(cJSON *summary, cJSON *applications, const Dataset *data)
{
	g_autoptr(GArray) pairs = list_pairs(data);

	put_ks_table(summary, put_pairs(summary, data, pairs), data);
	compare_within_applications(applications, data, pairs);
}

/* It is a family of its own in any case. */
void
summary_put_main_comparison(cJSON *object, const Dataset *data)
{
	g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(Pair));

	if (data->main_a != NULL)
		add_pair(pairs, data, data->main_a, data->main_b);
	put_pairs(object, data, pairs);
}
