#include "base/suggest.h"

#include <glib.h>

#define LONGEST_WORD 255
#define MOST_EDITS 3

static bool
is_same(char a, char b)
{
	return g_ascii_tolower(a) == g_ascii_tolower(b);
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. Stops at `enough`. */
static int
edit_distance(const char *a, const char *b, int enough)
{
	int a_length = strlen(a);
	int b_length = strlen(b);

	if (b_length > LONGEST_WORD || ABS(a_length - b_length) >= enough)
		return enough;

	int rows[3][LONGEST_WORD + 1];
	for (int j = 0; j <= b_length; j++)
		rows[0][j] = j;
	for (int i = 1; i <= a_length; i++) {
		int *row = rows[i % 3];
		const int *above = rows[(i - 1) % 3];
		int least = row[0] = i;

		for (int j = 1; j <= b_length; j++) {
			int change = !is_same(a[i - 1], b[j - 1]);

			row[j] = MIN(above[j - 1] + change, MIN(above[j], row[j - 1]) + 1);
			if (i > 1 && j > 1 && is_same(a[i - 1], b[j - 2]) && is_same(a[i - 2], b[j - 1]))
				row[j] = MIN(row[j], rows[(i - 2) % 3][j - 2] + 1);
			least = MIN(least, row[j]);
		}
		if (least >= enough)
			return enough;
	}
	return rows[a_length % 3][b_length];
}

bool
suggest_is_typo(const char *word, const char *meant)
{
	return edit_distance(word, meant, 2) < 2;
}

const char *
suggest_closest(const char *word, const char *const *candidates)
{
	const char *closest = NULL;
	int too_far = MIN((strlen(word) + 1) / 3, MOST_EDITS) + 1;

	for (; *candidates != NULL; candidates++) {
		int distance = edit_distance(word, *candidates, too_far);

		if (distance < too_far) {
			closest = *candidates;
			too_far = distance;
		}
	}
	return closest;
}

char *
suggest_sentence(const char *word, const char *const *candidates)
{
	const char *closest = suggest_closest(word, candidates);

	return closest != NULL ? g_strdup_printf(" Did you mean \"%s\"?", closest) : g_strdup("");
}
