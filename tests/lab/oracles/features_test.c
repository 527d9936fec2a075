#include "lab/oracles/learned/comparator.h"
#include "tests/lab/oracles/pages.h"

#include <math.h>

#define PAGE                                                                                                 \
	"<h1 class='a b'>Your basket</h1><ul><li>Oak chair<li>Pine desk<li>Lamp</ul><input name=card><img src=a.png>"

/* Those that are not 0, with counts as counts, and ratios by name alone. */
static char *
features_after(const char *before, const char *after)
{
	g_autoptr(GString) edited = g_string_new(PAGE);
	GString *listed = g_string_new(NULL);
	double features[FEATURES];

	g_assert_cmpuint(g_string_replace(edited, before, after, 1), ==, 1);

	g_autoptr(Page) expected = page_of(PAGE);
	g_autoptr(Page) actual = page_of(edited->str);
	features_measure(expected, actual, features);
	for (int i = 0; i < FEATURES; i++) {
		double count = expm1(features[i]);

		if (features[i] != 0)
			g_string_append_printf(listed, " %s", FEATURE_NAMES[i]);
		if (features[i] != 0 && fabs(count - round(count)) < 1e-9)
			g_string_append_printf(listed, "=%.0f", count);
	}
	return g_strchug(g_string_free(listed, false));
}

static void
test_features_of_known_edits(void)
{
	static const char *const CASES[][3] = {
		{ "<ul>", "\n<!-- list --><ul> ", "" },
		{ "Oak", "Elm", "group_size=1 depth=5 text_only seen_change text_change lost_words=1 new_words=1" },
		{ "<li>Pine desk", "",
		  "deletes=2 group_size=2 depth=5 text_ratio media_ratio seen_change text_change lost_words=2 lost_element" },
		{ "<li>Oak chair<li>Pine desk<li>Lamp", "<li>Lamp<li>Oak chair<li>Pine desk",
		  "moves=1 inversions=1 group_size=1 depth=4 child_order seen_change text_change" },
		{ "<img src=a.png>", "<div><img src=a.png></div>",
		  "inserts=1 moves=1 group_size=1 depth=3 seen_change" },
		{ "<ul>", "<p><b>Fatal error:</b><ul>",
		  "inserts=3 grouped group_size=3 depth=5 text_ratio media_ratio error_words=2 seen_change text_change new_words=2" },
		{ " name=card", "", "group_size=1 depth=3 controls=1 missing_attribute seen_change changed_target" },
		{ "'a b'", "'a b c'", "group_size=1 depth=3 changed_attribute seen_change" },
		{ "'a b'", "'a'", "group_size=1 depth=3 changed_attribute seen_change lost_class" },
		{ "<img src=a.png>", "", "deletes=1 group_size=1 depth=3 media_ratio seen_change lost_element" },
		{ "<h1", "<link rel=stylesheet><h1", "inserts=1 group_size=1 depth=3 seen_change" },
		{ "<h1", "<meta name=a><h1", "inserts=1 group_size=1 depth=3" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
		g_autofree char *features = features_after(CASES[i][0], CASES[i][1]);

		g_assert_cmpstr(features, ==, CASES[i][2]);
	}
}

static void
test_any_soup_is_measured_or_refused(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(2);
	g_autoptr(Page) last = page_of("");

	for (int round = 0; round < (g_test_thorough() ? 300000 : 2000); round++) {
		char *soup = tag_soup(random, g_rand_int_range(random, 1, 120));
		g_autoptr(GBytes) content = g_bytes_new_take(soup, strlen(soup));
		g_autoptr(GError) error = NULL;
		Page *page = page_parse("soup.html", content, &error);
		double features[FEATURES];

		if (page == NULL) {
			g_assert_nonnull(strstr(error->message, "tangled"));
			continue;
		}
		features_measure(last, page, features);
		for (int i = 0; i < FEATURES; i++)
			g_assert_true(isfinite(features[i]) && features[i] >= 0);
		features_measure(page, page, features);
		for (int i = 0; i < FEATURES; i++)
			g_assert_cmpfloat(features[i], ==, 0);
		page_free(last);
		last = page;
	}
}

static void
test_cutoff_has_the_best_f1(void)
{
	static const bool IS_FAULT[] = { 0, 0, 1, 0, 0, 0, 1, 1, 0, 1, 1 };
	g_autoptr(GArray) examples = g_array_new(false, false, sizeof(Example));
	Comparator comparator;

	for (size_t i = 0; i < G_N_ELEMENTS(IS_FAULT); i++)
		g_array_append_vals(examples, &(Example){ { [FEATURE_DELETES] = i + 1 }, IS_FAULT[i] }, 1);
	g_assert_true(comparator_train(&comparator, examples, NULL));
	g_assert_false(comparator_flags(&comparator, (double[FEATURES]){ [FEATURE_DELETES] = 6.49 }));
	g_assert_true(comparator_flags(&comparator, (double[FEATURES]){ [FEATURE_DELETES] = 6.51 }));
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/features/of-known-edits", test_features_of_known_edits);
	g_test_add_func("/features/any-soup-is-measured-or-refused", test_any_soup_is_measured_or_refused);
	g_test_add_func("/features/cutoff-has-the-best-f1", test_cutoff_has_the_best_f1);
	return g_test_run();
}
