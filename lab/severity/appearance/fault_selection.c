#include "lab/severity/appearance/fault_selection.h"

#include "analysis/math/numbers.h"
#include "lab/severity/cluster/linkage.h"

#define MOST_ROUNDS 20 /* of swaps; they gain next to nothing after a few */
#define LEAST_GAIN 1e-12

bool
fault_selection_parse_target(const char *text, Scale scale, double target[MOST_LEVELS], GError **error)
{
	g_auto(GStrv) parts = g_strsplit(text, ",", -1);
	int levels = scale_levels(scale);
	double total = (int)g_strv_length(parts) == levels ? 0 : NAN;

	memset(target, 0, MOST_LEVELS * sizeof *target);
	for (int level = 0; level < levels && !isnan(total); level++) {
		char *end = NULL;

		target[level] = g_ascii_strtod(g_strstrip(parts[level]), &end);
		total += end > parts[level] && end[*end == '%'] == '\0' && target[level] >= 0 ? target[level] : NAN;
	}
	if (!(total > 0) || !isfinite(total))
		return error_set(
		    error, ERROR_USAGE,
		    "\"%s\" is no target. Give a share for each of the levels %d to %d, as in 10,20,30,25,15 for five.",
		    text, scale.lowest, scale.highest);
	for (int level = 0; level < MOST_LEVELS; level++)
		target[level] /= total;
	return true;
}

/* `surplus` is how far the chosen candidates exceed the target at each level. */
static void
add_surplus(double surplus[MOST_LEVELS], const double chances[MOST_LEVELS], const double target[MOST_LEVELS],
            double sign)
{
	for (int level = 0; level < MOST_LEVELS; level++)
		surplus[level] += sign * (chances[level] - target[level]);
}

static double
gap_with(const double surplus[MOST_LEVELS], const double chances[MOST_LEVELS],
         const double target[MOST_LEVELS])
{
	double cumulative = 0, squares = 0;

	for (int level = 0; level < MOST_LEVELS; level++) {
		cumulative += surplus[level] + chances[level] - target[level];
		squares += square(cumulative);
	}
	return squares;
}

/* The unchosen candidate that fits best. `best` is the first guess, and wins ties. */
static guint
best_fit(const double (*chances)[MOST_LEVELS], guint count, const double target[MOST_LEVELS],
         const double surplus[MOST_LEVELS], const bool *is_chosen, guint best)
{
	double least = gap_with(surplus, chances[best], target);

	for (guint i = 0; i < count; i++) {
		double gap = is_chosen[i] ? INFINITY : gap_with(surplus, chances[i], target);

		if (gap < least - LEAST_GAIN) {
			least = gap;
			best = i;
		}
	}
	return best;
}

void
fault_selection_match_target(const double (*chances)[MOST_LEVELS], guint count,
                             const double target[MOST_LEVELS], guint wanted, bool *is_chosen,
                             double reached[MOST_LEVELS])
{
	guint size = MIN(wanted, count);
	g_autofree guint *places = g_new0(guint, size + 1);
	double surplus[MOST_LEVELS] = { 0 };
	bool has_changed = true;

	memset(is_chosen, false, count);
	for (guint round = 0; round < MOST_ROUNDS && has_changed; round++) {
		has_changed = round == 0;
		for (guint *place = places; place < places + size; place++) {
			guint before = round > 0 ? *place : (bool *)memchr(is_chosen, false, count) - is_chosen;

			if (round > 0)
				add_surplus(surplus, chances[before], target, -1);
			is_chosen[before] = false;
			*place = best_fit(chances, count, target, surplus, is_chosen, before);
			is_chosen[*place] = true;
			add_surplus(surplus, chances[*place], target, 1);
			has_changed |= *place != before;
		}
	}
	for (int level = 0; level < MOST_LEVELS; level++)
		reached[level] = target[level] + ratio(surplus[level], size);
}

bool
fault_selection_vary(const Profiles *profiles, guint wanted, GRand *random, bool *is_chosen, GError **error)
{
	memset(is_chosen, false, profiles->count);
	if (profiles->count == 0 || wanted == 0)
		return true;

	g_autoptr(Linkage) linkage = linkage_new(profiles, METRIC_EUCLIDEAN, error);
	guint distinct = 1;
	if (linkage == NULL)
		return false;
	for (guint node = linkage->leaves; node <= linkage->root; node++)
		distinct += linkage->nodes[node].height > 0;

	g_autoptr(GArray) clusters = linkage_cut(linkage, MIN(wanted, distinct));
	for (guint i = 0; i < clusters->len; i++) {
		const LinkageNode *node = &linkage->nodes[g_array_index(clusters, guint, i)];

		is_chosen[linkage->order[node->first + g_rand_int_range(random, 0, node->size)]] = true;
	}
	return true;
}
