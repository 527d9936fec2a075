#include "analysis/math/midranks.h"

#include "analysis/math/numbers.h"

/* Some releases of g_double_hash drop the fraction, so all values between 0 and 1 would collide. */
static guint
hash_double(const void *value)
{
	guint64 bits;

	memcpy(&bits, value, sizeof bits);
	return (bits * 0x9e3779b97f4a7c15U) >> 32 ^ bits >> 32;
}

/* Ratings have few distinct values, so counting them and sorting those is much faster than sorting all. */
void
replace_by_midranks(double *values, guint count)
{
	g_autoptr(GHashTable) kinds = g_hash_table_new(hash_double, g_double_equal); /* value -> its kind + 1 */
	g_autofree guint *kind_of = g_new0(guint, count + 1);
	g_autofree guint *ties = g_new0(guint, count + 1);
	g_autofree double *distinct = g_new0(double, count + 1);
	guint kind_count = 0;

	for (guint i = 0; i < count; i++) {
		guint known = GPOINTER_TO_UINT(g_hash_table_lookup(kinds, &values[i]));

		if (known == 0) {
			distinct[kind_count] = values[i];
			known = ++kind_count;
			g_hash_table_insert(kinds, &values[i], GUINT_TO_POINTER(known));
		}
		kind_of[i] = known - 1;
		ties[known - 1]++;
	}
	g_autofree guint *order = order_of(distinct, kind_count);
	g_autofree double *ranks = g_new0(double, kind_count + 1);

	for (guint i = 0, below = 0; i < kind_count; below += ties[order[i++]])
		ranks[order[i]] = below + (ties[order[i]] + 1) / 2.0;
	for (guint i = 0; i < count; i++)
		values[i] = ranks[kind_of[i]];
}
