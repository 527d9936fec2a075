#include "analysis/comparison/ranks.h"

#include "analysis/math/midranks.h"
#include "analysis/math/numbers.h"

double
kruskal_wallis(const double *values, const guint *group_sizes, guint group_count)
{
	guint count = 0;
	double between = 0;

	for (guint group = 0; group < group_count; group++)
		count += group_sizes[group];
	g_autofree double *ranks = g_memdup2(values, count * sizeof *values);

	replace_by_midranks(ranks, count);
	for (guint group = 0, start = 0; group < group_count; start += group_sizes[group++])
		between +=
		    group_sizes[group] * square(mean_of(ranks + start, group_sizes[group]) - (count + 1) / 2.0);
	return ratio(between, variance_of(ranks, count));
}

/* The gap between the cumulative shares, times mn, once i of the lowest `seen` values are from a. */
static gint64
scaled_gap(gint64 i, gint64 seen, gint64 m, gint64 n)
{
	return ABS(i * n - (seen - i) * m);
}

/*
 * Assigns the labels at random, value by value. `alive[i]` is the chance of having given i to a without yet
 * reaching the observed gap. Summing what does reach it keeps tiny p-values exact.
 */
static double
ks_tail(const bool *ends_run, guint m, guint n, gint64 observed)
{
	g_autofree double *alive = g_new0(double, m + 2);
	gint64 low = 0, high = 0;
	double p = 0;

	alive[0] = 1;
	for (gint64 seen = 0; seen < m + n && low <= high; seen++) {
		double each = 1.0 / (m + n - seen), moved = 0;

		for (gint64 i = low; i <= high; i++) {
			double chance = alive[i] * each;

			alive[i] = moved + chance * (n - (seen - i));
			moved = chance * (m - i);
		}
		alive[++high] = moved;

		/* The gap is largest at the edges. Dropping what has underflowed spares slow arithmetic. */
		gint64 limit = ends_run[seen] ? observed : G_MAXINT64;
		while (low <= high && (alive[low] < DBL_MIN || scaled_gap(low, seen + 1, m, n) >= limit))
			p += alive[low++];
		while (low <= high && (alive[high] < DBL_MIN || scaled_gap(high, seen + 1, m, n) >= limit))
			p += alive[high--];
	}
	if (low > high) /* every assignment reaches the gap */
		return 1;
	return p < 1e-300 ? 0 : fmin(p, 1);
}

KsTest
ks_test(const double *a, guint m, const double *b, guint n)
{
	g_autofree bool *ends_run = g_new0(bool, m + n);
	KsTest test = { 0 };
	gint64 largest = -1;
	double wins = 0;

	for (guint i = 0, j = 0; i < m || j < n;) {
		double value = j == n || (i < m && a[i] < b[j]) ? a[i] : b[j];
		guint i_before = i, j_before = j;

		while (i < m && a[i] == value)
			i++;
		while (j < n && b[j] == value)
			j++;
		ends_run[i + j - 1] = true;
		wins += (i - i_before) * ((j + j_before) / 2.0);
		if (scaled_gap(i, i + j, m, n) > largest) {
			largest = scaled_gap(i, i + j, m, n);
			test = (KsTest){ .at = value, .share_a = (double)i / m, .share_b = (double)j / n };
		}
	}
	test.d = largest / ((double)m * n);
	test.p = ks_tail(ends_run, m, n, largest);
	test.superiority = wins / ((double)m * n);
	return test;
}
