#include "lab/oracles/page/matching.h"

#include <stdbool.h>
#include <stdlib.h>

#define MOST_CELLS (1 << 14) /* of the exact method's table */
#define MOST_SPLITS 8        /* one inside another */

typedef struct {
	guint start[2], end[2];
} Gap;

typedef struct {
	Matching *matching;
	const guint64 *keys[2];
} Job;

typedef struct {
	guint64 key;
	guint side, index;
} Item;

static void match_gap(const Job *job, Gap gap, guint splits);

Matching *
matching_new(guint first_count, guint second_count)
{
	Matching *matching = g_new(Matching, 1);

	*matching = (Matching){ { first_count, second_count } };
	for (int side = 0; side < 2; side++) {
		matching->partner[side] = g_new(guint, matching->count[side] + 1);
		memset(matching->partner[side], 0xff, (matching->count[side] + 1) * sizeof(guint));
	}
	return matching;
}

void
matching_free(Matching *matching)
{
	g_free(matching->partner[0]);
	g_free(matching->partner[1]);
	g_free(matching);
}

static void
matching_pair(Matching *matching, guint first, guint second)
{
	matching->partner[0][first] = second;
	matching->partner[1][second] = first;
}

static void
match_exactly(const Job *job, Gap gap)
{
	const guint64 *a = job->keys[0] + gap.start[0], *b = job->keys[1] + gap.start[1];
	guint rows = gap.end[0] - gap.start[0], columns = gap.end[1] - gap.start[1], width = columns + 1;
	g_autofree guint16 *longest = g_new0(guint16, (rows + 1) * width);

	for (guint i = rows; i-- > 0;)
		for (guint j = columns; j-- > 0;) {
			guint16 *cell = &longest[i * width + j];

			*cell = a[i] == b[j] ? cell[width + 1] + 1 : MAX(cell[width], cell[1]);
		}
	for (guint i = 0, j = 0; i < rows && j < columns;) {
		if (a[i] == b[j])
			matching_pair(job->matching, gap.start[0] + i++, gap.start[1] + j++);
		else if (longest[(i + 1) * width + j] >= longest[i * width + j + 1])
			i++;
		else
			j++;
	}
}

static int
by_key(const void *left, const void *right)
{
	const Item *a = left, *b = right;

	if (a->key != b->key)
		return a->key < b->key ? -1 : 1;
	return a->side != b->side ? (int)a->side - (int)b->side : (int)a->index - (int)b->index;
}

/* For each item of the first side, where the second has it: only keys that each has once, if there are any.
 */
static guint *
find_candidates(const Job *job, Gap gap)
{
	guint rows = gap.end[0] - gap.start[0], count = 0;
	g_autofree Item *items = g_new(Item, rows + gap.end[1] - gap.start[1]);
	guint *candidates = memset(g_new(guint, rows), 0xff, rows * sizeof(guint));
	bool found = false;

	for (guint side = 0; side < 2; side++)
		for (guint i = gap.start[side]; i < gap.end[side]; i++)
			items[count++] = (Item){ job->keys[side][i], side, i };
	qsort(items, count, sizeof(Item), by_key);
	for (int repeats = 0; repeats <= 1 && !found; repeats++)
		for (guint start = 0, middle, end; start < count; start = end) {
			for (middle = end = start; end < count && items[end].key == items[start].key; end++)
				middle += items[end].side == 0;
			for (guint k = 0; (repeats || end - start == 2) && k < MIN(middle - start, end - middle); k++) {
				candidates[items[start + k].index - gap.start[0]] = items[middle + k].index;
				found = true;
			}
		}
	return candidates;
}

/* Pairs the longest increasing run of candidates. False if there is none. */
static bool
match_anchors(const Job *job, Gap gap)
{
	guint rows = gap.end[0] - gap.start[0], length = 0;
	g_autofree guint *candidates = find_candidates(job, gap);
	g_autofree guint *last = g_new(guint, rows), *before = g_new(guint, rows);

	for (guint i = 0; i < rows; i++) {
		guint low = 0;

		if (candidates[i] == UNMATCHED)
			continue;
		for (guint high = length; low < high;) {
			guint middle = (low + high) / 2;

			if (candidates[last[middle]] < candidates[i])
				low = middle + 1;
			else
				high = middle;
		}
		before[i] = low > 0 ? last[low - 1] : UNMATCHED;
		last[low] = i;
		length = MAX(length, low + 1);
	}
	for (guint i = length > 0 ? last[length - 1] : UNMATCHED; i != UNMATCHED; i = before[i])
		matching_pair(job->matching, gap.start[0] + i, candidates[i]);
	return length > 0;
}

static void
match_between_pairs(const Job *job, Gap whole, guint splits)
{
	Gap gap = whole;

	for (guint i = whole.start[0]; i <= whole.end[0]; i++) {
		guint partner = i < whole.end[0] ? job->matching->partner[0][i] : whole.end[1];

		if (partner == UNMATCHED)
			continue;
		match_gap(job, (Gap){ { gap.start[0], gap.start[1] }, { i, partner } }, splits);
		gap.start[0] = i + 1;
		gap.start[1] = partner + 1;
	}
}

static bool
has_both_sides(Gap gap)
{
	return gap.start[0] < gap.end[0] && gap.start[1] < gap.end[1];
}

static void
match_gap(const Job *job, Gap gap, guint splits)
{
	while (has_both_sides(gap) && job->keys[0][gap.start[0]] == job->keys[1][gap.start[1]])
		matching_pair(job->matching, gap.start[0]++, gap.start[1]++);
	while (has_both_sides(gap) && job->keys[0][gap.end[0] - 1] == job->keys[1][gap.end[1] - 1])
		matching_pair(job->matching, --gap.end[0], --gap.end[1]);
	if (!has_both_sides(gap))
		return;
	if ((guint64)(gap.end[0] - gap.start[0]) * (gap.end[1] - gap.start[1]) <= MOST_CELLS)
		match_exactly(job, gap);
	else if (splits < MOST_SPLITS && match_anchors(job, gap))
		match_between_pairs(job, gap, splits + 1);
}

void
matching_extend(Matching *matching, const guint64 *first, const guint64 *second)
{
	const Job job = { matching, { first, second } };

	match_between_pairs(&job, (Gap){ { 0, 0 }, { matching->count[0], matching->count[1] } }, 0);
}
