#include "analysis/agreement/concordance.h"

#include "analysis/math/distributions.h"
#include "analysis/math/moments.h"

/*
 * A sample may lack the rare rater who guesses and the rare item in dispute, and then it shows too much
 * agreement and too small an error at once. These allow for that. They were found by simulation.
 */
#define RATER_UNCERTAINTY 0.1 /* the least relative variance of one person's disagreement */
#define GAP_ALLOWANCE(families) (1.15 + 24 / (families)) /* multiplies the gap's variance by families */

/* Of one group's ratings of one item. */
typedef struct {
	double count, sum, squares;
} ItemSums;

/* Over items, of the means over an item's pairs of ratings x and y. */
typedef struct {
	double items, x, y, squares, products;
} PairSums;

typedef struct {
	PairSums between, within[2];
} Totals;

typedef enum {
	BETWEEN,
	WITHIN,
	GAP,
	STATISTICS,
} Statistic;

typedef struct {
	RaterSide sides[2];
	guint item_count;
	double centre; /* is taken off all ratings, so that their squares lose no digits */
	ItemSums (*items)[2];
	Totals all;
	bool is_within[2];
} Table;

static void
pairs_add(PairSums *sums, PairSums part, double sign)
{
	sums->items += sign * part.items;
	sums->x += sign * part.x;
	sums->y += sign * part.y;
	sums->squares += sign * part.squares;
	sums->products += sign * part.products;
}

static void
totals_add(Totals *totals, const Totals *part, double sign)
{
	pairs_add(&totals->between, part->between, sign);
	for (int side = 0; side < 2; side++)
		pairs_add(&totals->within[side], part->within[side], sign);
}

static Totals
totals_of_item(const ItemSums item[2])
{
	Totals totals = { 0 };
	double means[2], squares[2];

	if (item[0].count == 0 || item[1].count == 0)
		return totals;
	for (int side = 0; side < 2; side++) {
		ItemSums own = item[side];

		means[side] = own.sum / own.count;
		squares[side] = own.squares / own.count;
		if (own.count > 1)
			totals.within[side] = (PairSums){ 1, means[side], means[side], squares[side],
				                              (square(own.sum) - own.squares) / own.count / (own.count - 1) };
	}
	totals.between = (PairSums){ 1, means[0], means[1], (squares[0] + squares[1]) / 2, means[0] * means[1] };
	return totals;
}

/* The covariance of the pairs over the variance about their common mean, each summed over the kinds. */
static double
concordance_of_pairs(const PairSums *kinds, const bool *is_used, int count)
{
	double covariance = 0, variance = 0;

	for (const PairSums *sums = kinds; sums < kinds + count; sums++) {
		if (!is_used[sums - kinds])
			continue;
		double by_chance = ratio(sums->x * sums->y, sums->items);

		covariance += (sums->products - by_chance) / sums->items;
		variance += snap(sums->squares - by_chance, sums->squares) / sums->items;
	}
	return ratio(covariance, variance);
}

static void
statistics_without(const Table *table, const Totals *part, double values[STATISTICS])
{
	Totals rest = table->all;

	totals_add(&rest, part, -1);
	values[BETWEEN] = concordance_of_pairs(&rest.between, &(bool){ true }, 1);
	values[WITHIN] = concordance_of_pairs(rest.within, table->is_within, 2);
	values[GAP] = values[BETWEEN] - values[WITHIN];
}

static void
table_fill(Table *table)
{
	for (int side = 0; side < 2; side++) {
		const Sample *sample = table->sides[side].sample;

		for (const Rating *row = sample->rows; row != sample->rows + sample->count; row++) {
			ItemSums *sums = &table->items[row->item][side];

			sums->count++;
			sums->sum += row->value - table->centre;
			sums->squares += square(row->value - table->centre);
		}
	}
	for (guint item = 0; item < table->item_count; item++) {
		Totals of_item = totals_of_item(table->items[item]);

		totals_add(&table->all, &of_item, 1);
	}
	for (int side = 0; side < 2; side++)
		table->is_within[side] =
		    !table->sides[side].is_program && table->all.within[side].items >= CONCORDANCE_LEAST_ITEMS;
}

/* What leaving out one family, rater or rating takes away. */
typedef struct {
	Totals totals;
	double size;
} Unit;

typedef struct {
	Moments estimates[STATISTICS];
	double sizes, squared_sizes;
} Jackknife;

static void
jackknife_add(Jackknife *jackknife, const Table *table, const Unit *unit)
{
	double values[STATISTICS];

	if (unit->size == 0)
		return;
	statistics_without(table, &unit->totals, values);
	for (Statistic statistic = 0; statistic < STATISTICS; statistic++)
		moments_add(&jackknife->estimates[statistic], values[statistic]);
	jackknife->sizes += unit->size;
	jackknife->squared_sizes += square(unit->size);
}

static double
jackknife_variance(const Jackknife *jackknife, Statistic statistic)
{
	const Moments *estimates = &jackknife->estimates[statistic];

	return (estimates->count - 1) / estimates->count * estimates->ss;
}

/* As many units of one size as these are worth (Kish 1965). */
static double
jackknife_worth(const Jackknife *jackknife)
{
	return square(jackknife->sizes) / jackknife->squared_sizes;
}

static Jackknife
leave_out_families(const Table *table)
{
	g_autofree Unit *families = g_new0(Unit, table->item_count);
	Jackknife jackknife = { 0 };

	for (guint item = 0; item < table->item_count; item++) {
		Unit *family = &families[table->sides[0].sample->families[item]];
		Totals of_item = totals_of_item(table->items[item]);

		totals_add(&family->totals, &of_item, 1);
		family->size++;
	}
	for (guint family = 0; family < table->item_count; family++)
		jackknife_add(&jackknife, table, &families[family]);
	return jackknife;
}

static Unit
unit_of_row(const Table *table, int side, const Rating *row)
{
	ItemSums rest[2] = { table->items[row->item][0], table->items[row->item][1] };
	Unit unit = { totals_of_item(rest), 1 / rest[side].count };

	rest[side].count--;
	rest[side].sum -= row->value - table->centre;
	rest[side].squares -= square(row->value - table->centre);

	Totals left = totals_of_item(rest);
	totals_add(&unit.totals, &left, -1);
	return unit;
}

typedef struct {
	Jackknife families, raters[2], rows[2];
} Jackknives;

static void
leave_out_raters(const Table *table, int side, Jackknives *jackknives)
{
	const Sample *sample = table->sides[side].sample;
	g_autofree Unit *raters = g_new0(Unit, sample->rater_count);

	for (const Rating *row = sample->rows; row != sample->rows + sample->count; row++) {
		Unit unit = unit_of_row(table, side, row);

		jackknife_add(&jackknives->rows[side], table, &unit);
		totals_add(&raters[row->rater].totals, &unit.totals, 1);
		raters[row->rater].size += unit.size;
	}
	for (guint rater = 0; rater < sample->rater_count; rater++)
		jackknife_add(&jackknives->raters[side], table, &raters[rater]);
}

/* The noise of single ratings is left to the families' part. fmax passes over a program's only run. */
static double
variance_by_raters(const Table *table, const Jackknives *jackknives, int side, Statistic statistic,
                   double disagreement)
{
	const Jackknife *raters = &jackknives->raters[side];
	double seen =
	    jackknife_variance(raters, statistic) - jackknife_variance(&jackknives->rows[side], statistic);
	double share =
	    statistic == WITHIN ? ratio(table->is_within[side], table->is_within[0] + table->is_within[1]) : 0.5;

	if (table->sides[side].is_program)
		return fmax(0, seen);
	return fmax(seen, RATER_UNCERTAINTY * square(share * disagreement) / jackknife_worth(raters));
}

static const char *
why_no_error(const Table *table)
{
	for (int side = 0; side < 2; side++) {
		if (!table->sides[side].is_program &&
		    table->sides[side].sample->rater_count < CONCORDANCE_LEAST_PEOPLE)
			return "A group of fewer than three people is too small to tell.";
	}
	return NULL;
}

static Estimate
estimate_of_statistic(const Table *table, const Jackknives *jackknives, const double *values,
                      Statistic statistic)
{
	double reach = statistic == GAP ? 2 : 1;
	Estimate estimate = { values[statistic], NAN, NAN, -reach, reach, why_no_error(table) };

	if (isnan(values[statistic]))
		return estimate_undefined(
		    statistic == BETWEEN || table->is_within[0] || table->is_within[1]
		        ? "The ratings do not vary here."
		        : "Fewer than ten of these items have ratings by two people of one group.");
	if (estimate.reason != NULL)
		return estimate;
	double families = jackknife_worth(&jackknives->families);
	double variance = jackknife_variance(&jackknives->families, statistic) *
	                  (statistic == GAP ? GAP_ALLOWANCE(families) : 1);
	double uncertainty = square(variance) / fmax(1, families - 1);

	for (int side = 0; side < 2; side++) {
		double part = variance_by_raters(table, jackknives, side, statistic,
		                                 1 - values[statistic == BETWEEN ? BETWEEN : WITHIN]);

		variance += part;
		uncertainty += square(part) / fmax(1, jackknife_worth(&jackknives->raters[side]) - 1);
	}
	if (jackknives->families.estimates->count < 2 || !(variance > 1e-20)) {
		estimate.reason = "The items are too alike, or of too few families, for an interval.";
		return estimate;
	}
	estimate.se = sqrt(variance);
	estimate.df = square(variance) / uncertainty;
	return estimate;
}

/* On Fisher's scale, where the error does not shrink towards 1. */
static Interval
interval_of(Estimate estimate)
{
	double z = atanh(estimate.value);
	double reach = -t_quantile(ALPHA / 2, estimate.df) * ratio(estimate.se, 1 - square(estimate.value));

	return (Interval){ estimate.value, tanh(z - reach), tanh(z + reach),
		               estimate.reason != NULL ? estimate.reason : "The ratings agree exactly." };
}

Concordance
concordance_of(RaterSide a, RaterSide b)
{
	guint count = a.sample->item_count;

	if (count < CONCORDANCE_LEAST_ITEMS) {
		Estimate none = estimate_undefined("The two groups have rated fewer than ten items in common.");

		return (Concordance){ estimate_interval(none), estimate_interval(none), none };
	}
	g_autofree ItemSums(*items)[2] = g_malloc0_n(count, sizeof *items);
	Table table = { { a, b }, count, a.sample->rows[0].value, items };
	double values[STATISTICS];

	table_fill(&table);
	statistics_without(&table, &(Totals){ 0 }, values);

	Jackknives jackknives = { leave_out_families(&table) };
	for (int side = 0; side < 2; side++)
		leave_out_raters(&table, side, &jackknives);
	return (Concordance){ interval_of(estimate_of_statistic(&table, &jackknives, values, BETWEEN)),
		                  interval_of(estimate_of_statistic(&table, &jackknives, values, WITHIN)),
		                  estimate_of_statistic(&table, &jackknives, values, GAP),
		                  { table.is_within[0], table.is_within[1] } };
}
