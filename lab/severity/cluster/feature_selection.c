#include "lab/severity/cluster/feature_selection.h"

#include "analysis/math/distributions.h"
#include "analysis/math/moments.h"

/* Of one feature. */
typedef struct {
	Moments passes, failures;
} Groups;

/* Of the values or, given their own result as `around`, of their distances from the passes' mean. */
static Groups *
measure(const Profiles *profiles, const Groups *around)
{
	Groups *groups = g_new0(Groups, profiles->width);

	for (guint row = 0; row < profiles->count; row++) {
		const double *values = profiles_row(profiles, row);

		for (guint i = 0; i < profiles->width; i++)
			moments_add(profiles->failed[row] ? &groups[i].failures : &groups[i].passes,
			            around != NULL ? fabs(values[i] - around[i].passes.mean) : values[i]);
	}
	return groups;
}

/* The variance is pooled, so that a few failures stand out where all passes are alike. */
static double
p_value(const Groups *groups)
{
	const Moments *a = &groups->passes, *b = &groups->failures;
	double freedom = a->count + b->count - 2;
	double gap = fabs(a->mean - b->mean);
	double error = sqrt((a->ss + b->ss) / freedom * (1 / a->count + 1 / b->count));

	if (freedom == 0 || gap <= 1e-12 * fabs(a->mean))
		return 1;
	return error > 0 ? t_two_sided(gap / error, freedom) : 0;
}

guint
feature_selection_mark(const Profiles *profiles, bool *kept)
{
	g_autofree Groups *values = measure(profiles, NULL);
	g_autofree Groups *spreads = measure(profiles, values);
	g_autofree double *p = g_new(double, profiles->width);
	guint count = profiles->width;

	for (guint i = 0; i < profiles->width; i++)
		p[i] = 2 * MIN(p_value(&values[i]), p_value(&spreads[i]));

	g_autofree guint *order = order_of(p, profiles->width);
	while (count > 0 && p[order[count - 1]] > SELECTION_FALSE_DISCOVERIES * count / profiles->width)
		count--;
	for (guint i = 0; i < profiles->width; i++)
		kept[order[i]] = i < count;
	return count;
}
