#include "study/assignment/list.h"

typedef struct {
	guint item;
	guint load;
	guint32
	    lot; /* breaks ties; ties broken by id would split the raters into groups with no item in common */
	bool urgent;
	bool taken;
} Candidate;

typedef struct {
	const Pool *pool;
	Candidate *candidates; /* best first */
	guint reach;           /* how many of them may be taken so far */
	guint seats[ORIGINS];  /* still to fill */
	int *family_room;
} Draw;

/*
 * Gives each origin the whole part of its share of the list. The seats left over go to the origins that will
 * soonest be a whole rating behind. Loads remember past rounding, so fractions carry from rater to rater, and
 * an origin that lost ratings to skips or drop-outs catches up.
 */
static void
apportion(const Pool *pool, const guint *load, guint trials, guint seats[ORIGINS])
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
		seats[origin] = size[origin] * trials / count;
		spare -= seats[origin];

		/* Both in units of 1 / count of a seat. */
		gint64 fraction = size[origin] * trials % count;
		gint64 owed = size[origin] * total - (origin_load[origin] + seats[origin]) * count;

		if (fraction == 0)
			urgency[origin] = -G_MAXDOUBLE;
		else if (owed <= 0)
			urgency[origin] = (double)owed - 2.0 * count; /* after all that are owed something */
		else
			urgency[origin] = (double)(owed - count) / fraction;
	}
	for (; spare > 0; spare--) {
		Origin neediest = 0;

		for (Origin origin = 1; origin < ORIGINS; origin++) {
			if (urgency[origin] > urgency[neediest])
				neediest = origin;
		}
		seats[neediest]++;
		urgency[neediest] = -G_MAXDOUBLE;
	}
}

/*
 * One item of a family per list. A family gets its fair share instead where there are too few families to
 * fill a list, where its items would get under half the ratings of the others, or where they would hold up a
 * target.
 */
static int *
family_room_new(const Pool *pool, guint trials)
{
	int *room = g_new0(int, pool->count);
	guint families = 0;

	for (guint i = 0; i < pool->count; i++)
		families += room[pool->items[i].family]++ == 0;
	for (guint family = 0; family < pool->count; family++) {
		int fair_share = ((gint64)room[family] * trials + pool->count - 1) / pool->count;

		room[family] = families >= trials && fair_share <= 2 && !pool->must_fill_evenly ? 1 : fair_share;
	}
	return room;
}

static int
compare_need(const Candidate *a, const Candidate *b)
{
	return a->load != b->load ? (a->load < b->load ? -1 : 1) : b->urgent - a->urgent;
}

static int
compare_candidates(const void *left, const void *right)
{
	const Candidate *a = left;
	const Candidate *b = right;
	int by_need = compare_need(a, b);

	return by_need != 0 ? by_need : (a->lot > b->lot) - (a->lot < b->lot);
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
		    (Candidate){ .item = i, .load = load[i], .lot = g_rand_int(random), .urgent = urgent };
	}
	qsort(candidates, pool->count, sizeof *candidates, compare_candidates);
	return candidates;
}

static const PoolItem *
item_of(const Draw *draw, const Candidate *candidate)
{
	return &draw->pool->items[candidate->item];
}

static void
set_taken(Draw *draw, Candidate *candidate, bool taken)
{
	const PoolItem *item = item_of(draw, candidate);

	candidate->taken = taken;
	draw->seats[item->origin] += taken ? -1 : 1;
	draw->family_room[item->family] += taken ? -1 : 1;
}

/*
 * Fills one seat of an origin. If all its candidates' families are full, one of them displaces a relative of
 * another origin, which then looks for a seat in the same way: an augmenting path, at most ORIGINS long.
 */
static bool
fill_seat(Draw *draw, Origin origin, bool tried[ORIGINS])
{
	g_autoptr(GHashTable) blocked = g_hash_table_new(NULL, NULL); /* family -> its best candidate */

	tried[origin] = true;
	for (Candidate *candidate = draw->candidates; candidate < draw->candidates + draw->reach; candidate++) {
		const PoolItem *item = item_of(draw, candidate);

		if (candidate->taken || item->origin != origin)
			continue;
		if (draw->family_room[item->family] > 0) {
			set_taken(draw, candidate, true);
			return true;
		}
		if (!g_hash_table_contains(blocked, GUINT_TO_POINTER(item->family)))
			g_hash_table_insert(blocked, GUINT_TO_POINTER(item->family), candidate);
	}
	if (g_hash_table_size(blocked) == 0)
		return false;

	for (Candidate *relative = draw->candidates; relative < draw->candidates + draw->reach; relative++) {
		const PoolItem *item = item_of(draw, relative);

		if (!relative->taken || tried[item->origin])
			continue;

		Candidate *candidate = g_hash_table_lookup(blocked, GUINT_TO_POINTER(item->family));
		if (candidate == NULL)
			continue;
		set_taken(draw, relative, false);
		set_taken(draw, candidate, true);
		if (fill_seat(draw, item->origin, tried))
			return true;
		set_taken(draw, candidate, false);
		set_taken(draw, relative, true);
	}
	return false;
}

/* Fills what seats it can from the candidates within reach, and tells whether that was all of them. */
static bool
fill_seats(Draw *draw)
{
	bool full = true;

	for (Candidate *candidate = draw->candidates; candidate < draw->candidates + draw->reach; candidate++) {
		const PoolItem *item = item_of(draw, candidate);

		if (!candidate->taken && draw->seats[item->origin] > 0 && draw->family_room[item->family] > 0)
			set_taken(draw, candidate, true);
	}
	for (Origin origin = 0; origin < ORIGINS; origin++) {
		while (draw->seats[origin] > 0 && fill_seat(draw, origin, (bool[ORIGINS]){ false }))
			continue;
		full = full && draw->seats[origin] == 0;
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
	g_autofree int *family_room = family_room_new(pool, trials);
	Draw draw = { .pool = pool, .candidates = candidates, .family_room = family_room };

	/* Reach for less needy items only when the needier cannot do, and for relatives only after that. */
	apportion(pool, load, trials, draw.seats);
	while (!fill_seats(&draw)) {
		if (draw.reach == pool->count) {
			for (guint family = 0; family < pool->count; family++)
				family_room[family]++;
			continue;
		}
		for (const Candidate *first = &candidates[draw.reach];
		     draw.reach < pool->count && compare_need(first, &candidates[draw.reach]) == 0;)
			draw.reach++;
	}
	for (guint i = 0; i < draw.reach; i++) {
		if (candidates[i].taken)
			g_array_append_val(list, candidates[i].item);
	}
	return list;
}
