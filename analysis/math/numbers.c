#include "analysis/math/numbers.h"

double
mean_of(const double *values, guint count)
{
	double sum = 0;

	for (guint i = 0; i < count; i++)
		sum += values[i] - values[0];
	return count == 0 ? NAN : values[0] + sum / count;
}

double
variance_of(const double *values, guint count)
{
	double mean = mean_of(values, count), ss = 0;

	for (guint i = 0; i < count; i++)
		ss += square(values[i] - mean);
	return ratio(ss, count - 1.0);
}

double
median_of(double *values, guint count)
{
	qsort(values, count, sizeof *values, compare_doubles);
	return count == 0 ? NAN : (values[(count - 1) / 2] + values[count / 2]) / 2;
}

int
compare_doubles(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

static int
compare_indexed(const void *a, const void *b, void *values)
{
	guint i = *(const guint *)a, j = *(const guint *)b;
	int order = compare_doubles((double *)values + i, (double *)values + j);

	return order != 0 ? order : (i > j) - (i < j);
}

guint *
order_of(const double *values, guint count)
{
	guint *order = g_new0(guint, count + 1);

	for (guint i = 0; i < count; i++)
		order[i] = i;
	qsort_r(order, count, sizeof *order, compare_indexed, (void *)values);
	return order;
}
