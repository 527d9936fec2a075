#include "lab/severity/model/terms.h"

#include "analysis/math/numbers.h"
#include "base/json_path.h"
#include "base/suggest.h"
#include "base/text.h"

#define FEWEST_WITH_WORD 3 /* items; with fewer, a weight would overfit them */
#define MOST_WORDS 20      /* in a column that is chosen by default */

static void
term_clear(void *term)
{
	g_free(((Term *)term)->column);
	g_free(((Term *)term)->word);
}

GArray *
terms_new(void)
{
	GArray *terms = g_array_new(false, false, sizeof(Term));

	g_array_set_clear_func(terms, term_clear);
	return terms;
}

/* These two return why the column gives no term, or NULL. */
static const char *
add_numbers(GArray *terms, const char *column, const GPtrArray *values)
{
	g_autofree double *numbers = g_new0(double, values->len + 1);

	for (guint i = 0; i < values->len; i++)
		numbers[i] = cJSON_GetNumberValue(values->pdata[i]);

	double unit = sqrt(variance_of(numbers, values->len));
	if (!(unit > 0))
		return "constant";
	g_array_append_vals(terms, &(Term){ g_strdup(column), NULL, mean_of(numbers, values->len), unit }, 1);
	return NULL;
}

static const char *
add_words(GArray *terms, const char *column, const GPtrArray *values, bool is_named)
{
	g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
	guint before = terms->len, kinds = 0;

	for (guint i = 0; i < values->len; i++)
		g_ptr_array_add(words, item_value_word(values->pdata[i]));
	g_ptr_array_sort(words, compare_texts);
	for (guint start = 0, end = 0; start < words->len; start = end, kinds++) {
		while (end < words->len && g_str_equal(words->pdata[start], words->pdata[end]))
			end++;
		if (end - start >= FEWEST_WITH_WORD && end - start < words->len)
			g_array_append_vals(terms,
			                    &(Term){ g_strdup(column), g_strdup(words->pdata[start]),
			                             (double)(end - start) / words->len, 1 },
			                    1);
	}
	if (kinds > MOST_WORDS && !is_named)
		g_array_set_size(terms, before);
	return terms->len > before ? NULL : kinds > 1 ? "varied" : "constant";
}

/* One word among numbers is a typo, which must not turn them all into words. */
static bool
add_column(GArray *terms, const char *column, const GPtrArray *items, bool is_named, cJSON *left_out,
           GError **error)
{
	g_autoptr(GPtrArray) values = g_ptr_array_new();
	guint numbers = 0, first_term = terms->len;

	for (guint i = 0; i < items->len; i++) {
		cJSON *value = json_get(items->pdata[i], column);

		if (value != NULL && !cJSON_IsNull(value))
			g_ptr_array_add(values, value);
		numbers += cJSON_IsNumber(value);
	}

	const char *reason = values->len == 0 || (2 * values->len <= items->len && !is_named) ? "sparse"
	                     : 2 * numbers > values->len                                      ? NULL
	                                                 : add_words(terms, column, values, is_named);
	if (reason == NULL && terms->len == first_term) {
		for (guint i = 0; i < items->len; i++) {
			if (json_text(items->pdata[i], column) != NULL)
				return error_set(
				    error, ERROR_INVALID,
				    "The item \"%s\" has \"%s\" in the column \"%s\", where others have numbers.",
				    json_text(items->pdata[i], "item"), json_text(items->pdata[i], column), column);
		}
		reason = add_numbers(terms, column, values);
	}
	if (reason != NULL) {
		cJSON *entry = json_append_object(left_out);

		cJSON_AddStringToObject(entry, "column", column);
		cJSON_AddStringToObject(entry, "reason", reason);
	}
	return true;
}

static GStrv
columns_of(const GPtrArray *items)
{
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
	const cJSON *value;
	guint count;

	for (guint i = 0; i < items->len; i++) {
		cJSON_ArrayForEach(value, (cJSON *)items->pdata[i])
			g_hash_table_add(names, value->string);
	}

	g_autofree char **sorted = (char **)g_hash_table_get_keys_as_array(names, &count);
	qsort(sorted, count, sizeof *sorted, compare_texts);
	return g_strdupv(sorted);
}

/* A label column must be named exactly. The mean rating is what is predicted, so it is never a term. */
static bool
matches(const char *pattern, const char *column)
{
	return !g_str_equal(column, "mean") &&
	       (item_column_is_label(column) ? g_str_equal(pattern, column)
	                                     : g_pattern_match_simple(pattern, column));
}

static bool
mark_named(char *const *columns, char *const *patterns, bool *is_wanted, GError **error)
{
	for (; *patterns != NULL; patterns++) {
		g_autofree char *pattern = g_strdelimit(g_strstrip(g_utf8_strdown(*patterns, -1)), " ", '_');
		bool is_found = false;

		for (guint i = 0; columns[i] != NULL; i++) {
			is_wanted[i] |= matches(pattern, columns[i]);
			is_found |= matches(pattern, columns[i]);
		}
		if (!is_found) {
			g_autofree char *hint = suggest_sentence(pattern, (const char *const *)columns);

			return error_set(error, ERROR_INVALID, "The items have no column \"%s\" to predict from.%s",
			                 pattern, hint);
		}
	}
	return true;
}

GArray *
terms_choose(const GPtrArray *items, char *const *patterns, cJSON *left_out, GError **error)
{
	g_auto(GStrv) columns = columns_of(items);
	g_autofree bool *is_wanted = g_new0(bool, g_strv_length(columns) + 1);
	g_autoptr(GArray) terms = terms_new();

	if (patterns != NULL && !mark_named(columns, patterns, is_wanted, error))
		return NULL;
	for (guint i = 0; columns[i] != NULL; i++) {
		if (patterns == NULL)
			is_wanted[i] = !item_column_is_label(columns[i]) && !g_str_has_prefix(columns[i], TREE_PREFIX);
		if (is_wanted[i] && !add_column(terms, columns[i], items, patterns != NULL, left_out, error))
			return NULL;
	}
	if (terms->len == 0)
		error_set(
		    error, ERROR_INVALID,
		    "No column of the items varies enough to predict from. \"flinch lab columns\" computes some from the "
		    "pages, and --items adds them.");
	else if (terms->len > MOST_TERMS)
		error_set(error, ERROR_TOO_LARGE,
		          "The columns give %u terms, more than the limit of %d. Name fewer in --columns.",
		          terms->len, MOST_TERMS);
	else
		return g_steal_pointer(&terms);
	return NULL;
}

bool
terms_check(const GArray *terms, const cJSON *item, GError **error)
{
	for (guint i = 0; i < terms->len; i++) {
		const Term *term = &g_array_index(terms, Term, i);
		const cJSON *value = json_get(item, term->column);

		if (value == NULL)
			return error_set(
			    error, ERROR_INVALID,
			    "The item \"%s\" lacks the column \"%s\", which the model weighs. Add it, or train with "
			    "--columns that leave it out, such as --columns 'page_*'.",
			    json_text(item, "item"), term->column);
		if (term->word == NULL && cJSON_IsString(value))
			return error_set(error, ERROR_INVALID,
			                 "The item \"%s\" has \"%s\" in the column \"%s\", where a number belongs.",
			                 json_text(item, "item"), value->valuestring, term->column);
	}
	return true;
}

double
term_reading(const Term *term, const cJSON *item)
{
	const cJSON *value = json_get(item, term->column);

	if (term->word == NULL)
		return cJSON_GetNumberValue(value);

	g_autofree char *word = item_value_word(value);
	return word != NULL ? g_str_equal(word, term->word) : NAN;
}

double
term_scale(const Term *term, double reading)
{
	return isnan(reading) ? 0 : (reading - term->mean) / term->unit;
}

double
term_value(const Term *term, const cJSON *item)
{
	return term_scale(term, term_reading(term, item));
}

Term
term_rescaled(const Term *term, const double *readings, guint count)
{
	double mean = count > 0 ? mean_of(readings, count) : 0;
	double spread = count > 1 ? sqrt(variance_of(readings, count)) : 0;
	bool is_of_use = spread > 0 && (term->word == NULL || round(mean * count) >= FEWEST_WITH_WORD);
	double unit = term->word == NULL ? spread : 1;

	return (Term){ g_strdup(term->column), g_strdup(term->word), mean, is_of_use ? unit : INFINITY };
}

char *
term_label(const Term *term)
{
	return g_strconcat(term->column, term->word != NULL ? " = " : NULL, term->word, NULL);
}
