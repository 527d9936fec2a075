/* Which attributes of an item go with high severity? Each value is set against the attribute's other values.
 */
#include "analysis/summary/parts.h"

#define FEWEST_ITEMS 5  /* on each side of a comparison */
#define MOST_VALUES 50  /* that are compared, of one attribute */
#define MOST_NUMBERS 10 /* an attribute with more distinct numbers is a measurement, and is split in two */

typedef struct {
	const char *value;
	guint item;
} Label;

typedef struct {
	const Dataset *data;
	GPtrArray *findings; /* cJSON, not yet in the tree */
	cJSON *untested;
} Ranking;

static int
compare_labels(const void *first, const void *second)
{
	const Label *a = first, *b = second;
	int order = strcmp(a->value, b->value);

	return order != 0 ? order : (a->item > b->item) - (a->item < b->item);
}

/* The faulty items that have the attribute, by its value. */
static GArray *
labels_of(const Dataset *data, guint attribute)
{
	GArray *labels = g_array_new(false, false, sizeof(Label));

	for (guint i = 0; i < data->faulty.count; i++) {
		Label label = { data->ratings->items[data->faulty.items[i]].attributes[attribute],
			            data->faulty.items[i] };

		if (label.value != NULL)
			g_array_append_val(labels, label);
	}
	g_array_sort(labels, compare_labels);
	return labels;
}

/* The end of the run of one value that begins at `start`. */
static guint
run_end(const GArray *labels, guint start)
{
	const Label *all = (Label *)labels->data;
	guint end = start;

	while (end < labels->len && g_str_equal(all[end].value, all[start].value))
		end++;
	return end;
}

/* If the values are many and all numbers, replaces them by two, split where the halves are most even. */
static void
split_measurement(GArray *labels, GStringChunk *text)
{
	Label *all = (Label *)labels->data;
	g_autofree double *numbers = g_new0(double, labels->len + 1);
	guint distinct = 1, cut = 0, count = labels->len;

	for (guint i = 0; i < count; i++) {
		char *end;

		numbers[i] = g_ascii_strtod(all[i].value, &end);
		if (*end != '\0' || !isfinite(numbers[i]))
			return;
	}
	g_autofree guint *order = order_of(numbers, count);
	for (guint i = 1; i < count; i++) {
		if (numbers[order[i]] == numbers[order[i - 1]])
			continue;
		distinct++;
		if (fabs(i - count / 2.0) < fabs(cut - count / 2.0))
			cut = i;
	}
	if (distinct <= MOST_NUMBERS)
		return;
	g_autofree char *low = g_strconcat("up to ", all[order[cut - 1]].value, NULL);
	g_autofree char *high = g_strconcat("above ", all[order[cut - 1]].value, NULL);

	for (guint i = 0; i < count; i++)
		all[order[i]].value = g_string_chunk_insert_const(text, i < cut ? low : high);
	g_array_sort(labels, compare_labels);
}

static cJSON *
finding_new(const Dataset *data, const char *attribute, const GArray *labels, guint start, guint end)
{
	g_autofree guint *items = g_new0(guint, labels->len + 1);
	Group with = { .count = end - start, .items = items };
	Group without = { .count = labels->len - with.count, .items = items + with.count };
	cJSON *finding = cJSON_CreateObject();

	for (guint i = 0; i < labels->len; i++)
		items[i] = g_array_index(labels, Label, (start + i) % labels->len).item;
	g_autofree double *means =
	    group_scores(data, &(Group){ .count = labels->len, .items = items }, SCORE_RATING);

	put_text(finding, "attribute", attribute);
	put_text(finding, "value", g_array_index(labels, Label, start).value);
	put_count(finding, "items", with.count);
	put_count(finding, "other_items", without.count);
	put_number(finding, "mean", mean_of(means, with.count), NULL);
	put_number(finding, "other_mean", mean_of(means + with.count, without.count), NULL);
	put_difference(finding, "difference", estimate_among_many(data, &with, &without, SCORE_RATING));
	put_difference(finding, "severe", estimate_among_many(data, &with, &without, SCORE_SEVERE));
	return finding;
}

static double
difference_in(const cJSON *finding)
{
	return json_number(json_get(finding, "difference"), "value");
}

static void
note_untested(Ranking *ranking, const char *attribute, const char *reason)
{
	cJSON *note = json_append_object(ranking->untested);

	put_text(note, "attribute", attribute);
	put_text(note, "reason", reason);
}

static bool
is_testable(const GArray *labels, guint start, guint end)
{
	return end - start >= FEWEST_ITEMS && labels->len - (end - start) >= FEWEST_ITEMS;
}

static void
compare_values(Ranking *ranking, const char *attribute, const GArray *labels, guint value_count)
{
	for (guint start = 0, end; start < labels->len; start = end) {
		end = run_end(labels, start);
		if (!is_testable(labels, start, end))
			continue;
		cJSON *finding = finding_new(ranking->data, attribute, labels, start, end);

		/* Two values make one comparison, which is told from the more severe side. */
		if (value_count == 2 && start == 0 && difference_in(finding) < 0) {
			cJSON_Delete(finding);
			continue;
		}
		g_ptr_array_add(ranking->findings, finding);
		if (value_count == 2)
			return;
	}
}

static void
compare_attribute(Ranking *ranking, guint attribute)
{
	const char *name = ranking->data->ratings->attribute_names[attribute];
	g_autoptr(GArray) labels = labels_of(ranking->data, attribute);
	g_autoptr(GStringChunk) text = g_string_chunk_new(64);
	g_autofree char *reason = NULL;
	guint values = 0, testable = 0;

	split_measurement(labels, text);
	for (guint start = 0, end; start < labels->len; start = end, values++) {
		end = run_end(labels, start);
		testable += is_testable(labels, start, end);
	}
	if (values < 2)
		reason = g_strdup(values == 0 ? "No faulty item has a value." : "It has only one value.");
	else if (testable > MOST_VALUES)
		reason = g_strdup_printf("It has %u values to compare; the most is %d.", testable, MOST_VALUES);
	else if (testable < values)
		reason =
		    g_strdup_printf("A comparison needs %d faulty items with a value and %d without. That leaves out "
		                    "%u of its %u values.",
		                    FEWEST_ITEMS, FEWEST_ITEMS, values - testable, values);
	if (reason != NULL)
		note_untested(ranking, name, reason);
	if (testable <= MOST_VALUES)
		compare_values(ranking, name, labels, values);
}

static int
compare_findings(const void *first, const void *second)
{
	/* As floats, so that rounding does not reorder equal differences. */
	double a = (float)difference_in(*(cJSON *const *)first),
	       b = (float)difference_in(*(cJSON *const *)second);

	return compare_doubles(&b, &a);
}

void
summary_put_attributes(cJSON *summary, const Dataset *data)
{
	cJSON *object = put_object(summary, "attributes"), *ranked = put_array(object, "ranked");
	g_autoptr(GPtrArray) findings = g_ptr_array_new();
	g_autoptr(GPtrArray) tests = g_ptr_array_new();
	Ranking ranking = { data, findings, put_array(object, "untested") };

	for (guint attribute = 0; attribute < data->ratings->attribute_count; attribute++)
		compare_attribute(&ranking, attribute);
	g_ptr_array_sort(findings, compare_findings);
	for (guint i = 0; i < findings->len; i++)
		g_ptr_array_add(tests, json_get(findings->pdata[i], "difference"));
	put_holm(tests);
	for (guint i = 0; i < findings->len; i++) {
		put_significance(findings->pdata[i], "significant", tests->pdata[i]);
		cJSON_AddItemToArray(ranked, findings->pdata[i]);
	}
}
