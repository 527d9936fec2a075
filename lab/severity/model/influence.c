#include "lab/severity/model/influence.h"

#include "analysis/math/cholesky.h"
#include "analysis/math/numbers.h"

#define APPLICATION_VALUE 30 /* in place of 1, so that the ridge leaves the applications all but free */

static guint
size_of(const Influences *influences)
{
	return influences->data.levels - 1 + influences->data.terms;
}

static OrdinalData
data_with_applications(const Training *training, const GArray *terms)
{
	guint items = training->ratings->item_count;
	guint width = terms->len + (training->application_count > 1 ? training->application_count : 0);
	double *values = g_new0(double, (size_t)items *width);

	for (size_t item = 0; item < items; item++) {
		training_scale_item(training, terms, item, values + item * width);
		if (width > terms->len)
			values[item * width + terms->len + training->application_of[item]] = APPLICATION_VALUE;
	}
	return (OrdinalData){ items, width, scale_levels(training->scale), values,
		                  training_counts(training, NULL) };
}

static void
list_items(Influences *influences, const Training *training)
{
	g_autofree double *families = g_new(double, influences->data.items);

	for (guint item = 0; item < influences->data.items; item++)
		families[item] = training->is_faulty[item] ? (double)training->ratings->items[item].family : INFINITY;
	influences->items = order_of(families, influences->data.items);
	influences->count = training->faulty_count;
}

guint
influences_family_end(const Influences *influences, guint first)
{
	const RatedItem *rated = influences->ratings->items;
	guint end = first;

	while (end < influences->count &&
	       rated[influences->items[end]].family == rated[influences->items[first]].family)
		end++;
	return end;
}

/*
 * One step of Fisher scoring from the whole fit stands for each refit. The ridge keeps that step finite where
 * one family alone carries a term.
 */
static void
leave_out_families(Influences *influences, const double *information)
{
	guint size = size_of(influences), cuts = influences->data.levels - 1;
	g_autofree double *rest = g_new(double, size *size), *step = g_new(double, size);

	for (guint first = 0, end; first < influences->count; first = end) {
		end = influences_family_end(influences, first);
		ordinal_sum_items(&influences->data, influences->parameters, influences->items + first, end - first,
		                  step, rest);
		for (guint i = 0; i < size * size; i++)
			rest[i] = information[i] - rest[i];

		bool is_solved = cholesky_solve(rest, size, step, 1, size);
		for (guint term = 0; term < influences->data.terms; term++)
			influences->jackknife[term] += is_solved ? square(step[cuts + term]) : NAN;
	}
}

Influences *
influences_new(const Training *training, const GArray *terms)
{
	Influences *influences = g_new0(Influences, 1);
	const OrdinalData *data = &influences->data;

	influences->data = data_with_applications(training, terms);
	influences->parameters = ordinal_fit(data);
	influences->free_parameters = terms->len + training->application_count;
	influences->ratings = training->ratings;
	list_items(influences, training);
	influences->gradients = g_new(LevelGradient, (size_t)data->items * data->levels);
	for (guint item = 0; item < data->items; item++)
		ordinal_level_gradients(data, influences->parameters, item, influences_level(influences, item, 0));

	guint size = size_of(influences);
	g_autofree double *gradient = g_new(double, size), *information = g_new(double, size *size);
	double ridge = ordinal_ridge(data);

	ordinal_sum_items(data, influences->parameters, influences->items, influences->count, gradient,
	                  information);
	for (guint i = data->levels - 1; i < size; i++)
		information[i * size + i] += ridge;
	influences->jackknife = g_new0(double, data->terms);
	leave_out_families(influences, information);

	influences->inverse = g_new0(double, size *size);
	for (guint i = 0; i < size; i++)
		influences->inverse[i * size + i] = 1;
	cholesky_solve(information, size, influences->inverse, size,
	               size); /* had it failed, so had the jackknife */
	return influences;
}

void
influences_free(Influences *influences)
{
	g_free((void *)influences->data.values);
	g_free((void *)influences->data.counts);
	g_free(influences->parameters);
	g_free(influences->items);
	g_free(influences->gradients);
	g_free(influences->inverse);
	g_free(influences->jackknife);
	g_free(influences);
}

static const double *
inverse_row(const Influences *influences, guint term)
{
	return influences->inverse + (size_t)(influences->data.levels - 1 + term) * size_of(influences);
}

ItemInfluence *
influences_on_weight(const Influences *influences, guint term)
{
	const OrdinalData *data = &influences->data;
	const double *row = inverse_row(influences, term);
	ItemInfluence *of_item = g_new0(ItemInfluence, data->items);
	guint cuts = data->levels - 1;

	for (size_t item = 0; item < data->items; item++) {
		ItemInfluence *sums = &of_item[item];
		double information = 0, covariance = 0;
		double by_score = ordinal_score(row + cuts, data->values + item * data->terms, data->terms);

		for (guint level = 0; level < data->levels; level++) {
			const LevelGradient *gradient = influences_level(influences, item, level);
			double influence = by_score * gradient->score +
			                   (level > 0 ? row[level - 1] * gradient->lower : 0) +
			                   (level < cuts ? row[level] * gradient->upper : 0);

			sums->of_level[level] = influence;
			sums->ratings += data->counts[item][level];
			sums->total += data->counts[item][level] * influence;
			sums->variance += gradient->expected * square(influence);
			information += gradient->expected * square(gradient->score);
			covariance += gradient->expected * influence * gradient->score;
		}
		sums->pull = information > 0 ? covariance * sqrt(sums->ratings / information) : 0;
	}
	return of_item;
}

double
influences_ridge_bias(const Influences *influences, guint term)
{
	guint cuts = influences->data.levels - 1;

	return -ordinal_ridge(&influences->data) * ordinal_score(inverse_row(influences, term) + cuts,
	                                                         influences->parameters + cuts,
	                                                         influences->data.terms);
}
