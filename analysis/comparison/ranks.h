/* Statistics of order alone, which assume no equal spacing of the levels. */
#pragma once

#include <glib.h>

/* Kruskal and Wallis's H, allowing for ties. The values stand group after group. NAN if all are equal. */
double kruskal_wallis(const double *values, const guint *group_sizes, guint group_count);

typedef struct {
	double d, p;
	double at, share_a,
	    share_b;        /* the lowest value at which the gap is d, and both cumulative shares there */
	double superiority; /* P(a > b) + P(a = b) / 2 */
} KsTest;

/* The two-sided Kolmogorov-Smirnov test, exact given the ties. Both samples are sorted and not empty. O(mn).
 */
KsTest ks_test(const double *a, guint m, const double *b, guint n);
