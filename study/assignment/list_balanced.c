#include "study/assignment/list.h"

typedef struct {
	guint item;
	guint load;
	guint32 tie_break; /* random: ties broken by id would give groups of raters no item in common */
	bool urgent;
	bool taken;
} Candidate;

typedef struct {
	const Pool *pool;
	Candidate *candidates; /* best first */
	guint eligible;        /* how many of them may be taken so far */
	guint slots[ORIGINS];  /* still to fill */
	int *family_quota;
} Selection;

/*
 * Gives each origin the whole part of its share of the list. The slots left over go to the origins that will
 * soonest be a whole rating behind. The loads include earlier rounding, so fractions carry from rater to
 * rater, and an origin that lost ratings to skips or drop-outs catches up.
 */
static void
share_among_origins(const Pool *pool, const guint *load, guint trials, guint slots[ORIGINS])
{
	gint64 size[ORIGINS] = { 0 };
	gint64 origin_load[ORIGINS] = { 0 };
	gint64 total = trials;
	guint spare = trials;
	gint64 count = pool->count;
	double urgency[ORIGINS];

	for (gint64 i = 0; i < count; i++) {
		size[pool->items[i].origin]++;
		origin_load[pool->items[i].origin] += load[i];
		total += load[i];
	}
	for (Origin origin = 0; origin < ORIGINS; origin++) {
		slots[origin] = size[origin] * trials / count;
		spare -= slots[origin];

		/* Both in units of 1 / count of a slot. */
		gint64 fraction = size[origin] * trials % count;
		gint64 deficit = size[origin] * total - (origin_load[origin] + slots[origin]) * count;

		if (fraction == 0)
			urgency[origin] = -G_MAXDOUBLE;
		else if (deficit <= 0)
			urgency[origin] = (double)deficit - 2.0 * count; /* after all that are behind */
		else
			urgency[origin] = (double)(deficit - count) / fraction;
	}
	for (; spare > 0; spare--) {
		Origin most_urgent = 0;

		for (Origin origin = 1; origin < ORIGINS; origin++) {
			if (urgency[origin] > urgency[most_urgent])
				most_urgent = origin;
		}
		slots[most_urgent]++;
		urgency[most_urgent] = -G_MAXDOUBLE;
	}
}

/*
 * One item of a family per list. A family gets its fair share instead where there are too few families to
 * fill a list, where its items would get under half the ratings of the others, or where they would hold up a
 * target.
 */
static int *
family_quota_new(const Pool *pool, guint trials)
{
	int *quota = g_new0(int, pool->count);
	guint families = 0;

	for (guint i = 0; i < pool->count; i++)
		families += quota[pool->items[i].family]++ == 0;
	for (guint family = 0; family < pool->count; family++) {
		int fair_share = ((gint64)quota[family] * trials + pool->count - 1) / pool->count;

		quota[family] = families >= trials && fair_share <= 2 && !pool->must_fill_evenly ? 1 : fair_share;
	}
	return quota;
}

static int
compare_priority(const Candidate *a, const Candidate *b)
{
	return a->load != b->load ? (a->load < b->load ? -1 : 1) : b->urgent - a->urgent;
}

static int
compare_candidates(const void *left, const void *right)
{
	const Candidate *a = left;
	const Candidate *b = right;
	int by_priority = compare_priority(a, b);

	return by_priority != 0 ? by_priority : (a->tie_break > b->tie_break) - (a->tie_break < b->tie_break);
}

/* A family is urgent when it has an item waiting for each list that it takes to even out the loads. */
static Candidate *
candidates_new(const Pool *pool, const guint *load, guint trials, GRand *random)
{
	Candidate *candidates = g_new(Candidate, pool->count);
	g_autofree guint *family_waiting = g_new0(guint, pool->count);
	guint least = G_MAXUINT;
	guint waiting = 0;

	for (guint i = 0; i < pool->count; i++)
		least = MIN(least, load[i]);
	for (guint i = 0; i < pool->count; i++) {
		family_waiting[pool->items[i].family] += load[i] == least;
		waiting += load[i] == least;
	}
	for (guint i = 0; i < pool->count; i++) {
		bool urgent = load[i] == least && family_waiting[pool->items[i].family] * trials >= waiting;

		candidates[i] =
		    (Candidate){ .item = i, .load = load[i], .tie_break = g_rand_int(random), .urgent = urgent };
	}
	qsort(candidates, pool->count, sizeof *candidates, compare_candidates);
	return candidates;
}

static const PoolItem *
item_of(const Selection *selection, const Candidate *candidate)
{
	return &selection->pool->items[candidate->item];
}

static void
set_taken(Selection *selection, Candidate *candidate, bool taken)
{
	const PoolItem *item = item_of(selection, candidate);

	candidate->taken = taken;
	selection->slots[item->origin] += taken ? -1 : 1;
	selection->family_quota[item->family] += taken ? -1 : 1;
}

/*
 * Fills one slot of an origin. If all its candidates' families have used their quota, one candidate replaces
 * an item of its family from another origin. That origin then fills its slot in the same way: an augmenting
 * path, at most ORIGINS long.
 */
static bool
fill_slot(Selection *selection, Origin origin, bool tried[ORIGINS])
{
	g_autoptr(GHashTable) blocked = g_hash_table_new(NULL, NULL); /* family -> its best candidate */

	tried[origin] = true;
	for (Candidate *candidate = selection->candidates;
	     candidate < selection->candidates + selection->eligible; candidate++) {
		const PoolItem *item = item_of(selection, candidate);

		if (candidate->taken || item->origin != origin)
			continue;
		if (selection->family_quota[item->family] > 0) {
			set_taken(selection, candidate, true);
			return true;
		}
		if (!g_hash_table_contains(blocked, GUINT_TO_POINTER(item->family)))
			g_hash_table_insert(blocked, GUINT_TO_POINTER(item->family), candidate);
	}
	if (g_hash_table_size(blocked) == 0)
		return false;

	for (Candidate *relative = selection->candidates; relative < selection->candidates + selection->eligible;
	     relative++) {
		const PoolItem *item = item_of(selection, relative);

		if (!relative->taken || tried[item->origin])
			continue;

		Candidate *candidate = g_hash_table_lookup(blocked, GUINT_TO_POINTER(item->family));
		if (candidate == NULL)
			continue;
		set_taken(selection, relative, false);
		set_taken(selection, candidate, true);
		if (fill_slot(selection, item->origin, tried))
			return true;
		set_taken(selection, candidate, false);
		set_taken(selection, relative, true);
	}
	return false;
}

/* Fills as many slots as it can from the eligible candidates, and tells whether that was all of them. */
static bool
fill_slots(Selection *selection)
{
	bool full = true;

	for (Candidate *candidate = selection->candidates;
	     candidate < selection->candidates + selection->eligible; candidate++) {
		const PoolItem *item = item_of(selection, candidate);

		if (!candidate->taken && selection->slots[item->origin] > 0 &&
		    selection->family_quota[item->family] > 0)
			set_taken(selection, candidate, true);
	}
	for (Origin origin = 0; origin < ORIGINS; origin++) {
		while (selection->slots[origin] > 0 && fill_slot(selection, origin, (bool[ORIGINS]){ false }))
			continue;
		full = full && selection->slots[origin] == 0;
	}
	return full;
}

GArray *
list_balanced(const Pool *pool, const guint *load, guint trials, GRand *random)
{
	trials = MIN(trials, pool->count);

	GArray *list = g_array_sized_new(false, false, sizeof(guint), trials);
	if (pool->count == 0)
		return list;

	g_autofree Candidate *candidates = candidates_new(pool, load, trials, random);
	g_autofree int *family_quota = family_quota_new(pool, trials);
	Selection selection = { .pool = pool, .candidates = candidates, .family_quota = family_quota };

	/*
	 * If slots stay empty, make the next group of candidates eligible. Once all are, raise the families'
	 * quotas.
	 */
	share_among_origins(pool, load, trials, selection.slots);
	while (!fill_slots(&selection)) {
		if (selection.eligible == pool->count) {
			for (guint family = 0; family < pool->count; family++)
				family_quota[family]++;
			continue;
		}
		for (const Candidate *first = &candidates[selection.eligible];
		     selection.eligible < pool->count &&
		     compare_priority(first, &candidates[selection.eligible]) == 0;)
			selection.eligible++;
	}
	for (guint i = 0; i < selection.eligible; i++) {
		if (candidates[i].taken)
			g_array_append_val(list, candidates[i].item);
	}
	return list;
}
