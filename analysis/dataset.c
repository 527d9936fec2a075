#include "analysis/dataset.h"

#include "analysis/math/numbers.h"

const char NO_LEVELS[] =
    "The ratings are not on the 0-4 scale, and the setting \"levels\" does not name its levels.";

static bool
is_plain_scale(const Sample *sample)
{
	for (guint i = 0; i < sample->count; i++) {
		double value = sample->rows[i].value;

		if (value < 0 || value >= LEVELS || value != (int)value)
			return false;
	}
	return true;
}

static bool
assign_levels(Dataset *data, const double lowest[LEVELS], GError **error)
{
	bool merged = data->settings->merge_top_levels;

	data->level_count = merged ? SEVERE_LEVEL + 1 : LEVELS;
	data->levels = g_new(guint8, data->sample->count);
	data->level_counts = g_malloc0_n(data->sample->item_count, sizeof *data->level_counts);
	for (guint i = 0; i < data->sample->count; i++) {
		Rating *row = &data->sample->rows[i];
		guint level = 0;

		if (row->value < lowest[0])
			return error_set(error, ERROR_INVALID,
			                 "Rater \"%s\" gave item \"%s\" %g, but the setting \"levels\" starts at %g.",
			                 data->ratings->raters[row->rater], data->ratings->items[row->item].name,
			                 row->value, lowest[0]);
		if (merged)
			row->value = fmin(row->value, lowest[SEVERE_LEVEL]);
		for (guint next = 1; next < LEVELS; next++)
			level += row->value >= lowest[next];
		data->levels[i] = level;
		data->level_counts[row->item][level]++;
	}
	return true;
}

static bool
apply_scale(Dataset *data, GError **error)
{
	static const double plain[LEVELS] = { 0, 1, 2, 3, 4 };

	data->floor = -INFINITY;
	data->ceiling = INFINITY;
	if (data->settings->levels_named)
		return assign_levels(data, data->settings->levels, error);
	if (is_plain_scale(data->sample)) {
		data->floor = 0;
		data->ceiling = data->settings->merge_top_levels ? SEVERE_LEVEL : LEVELS - 1;
		return assign_levels(data, plain, error);
	}
	return !data->settings->merge_top_levels ||
	       error_set(error, ERROR_INVALID, "Levels 3 and 4 cannot be merged. %s", NO_LEVELS);
}

static void
find_range(Dataset *data)
{
	data->least = data->most = data->sample->count == 0 ? NAN : data->sample->rows[0].value;
	for (guint i = 0; i < data->sample->count; i++) {
		data->least = MIN(data->least, data->sample->rows[i].value);
		data->most = MAX(data->most, data->sample->rows[i].value);
	}
}

/* Ratings of 0 and 1 fit the 0-4 scale, but its margin would call nearly any two groups of them alike. */
static void
find_margin(Dataset *data)
{
	const AnalysisSettings *settings = data->settings;
	double span = settings->levels_named ? settings->levels[LEVELS - 1] - settings->levels[0]
	                                     : data->most - data->least;

	data->scale_is_known = settings->levels_named || (data->level_count > 0 && data->most >= SEVERE_LEVEL);
	data->mean_margin = settings->mean_margin;
	if (settings->mean_margin_chosen || (data->scale_is_known && !settings->levels_named) || !(span > 1e-100))
		return;
	double margin = USUAL_MEAN_MARGIN * span / (LEVELS - 1), unit = pow(10, 2 - floor(log10(margin)));

	data->mean_margin = unit >= 1 ? round(margin * unit) / unit : round(margin); /* three digits are enough */
}

/*
 * The rank tests need ties to be exact, and 0.1 + 0.2 is not 0.3 + 0. So ratings are summed as whole numbers,
 * at twelve digits of the largest, and each fraction is divided in a way that depends only on its value.
 */
static void
find_means(Dataset *data)
{
	const Sample *sample = data->sample;
	double largest = fmax(1e-100, fmax(fabs(data->least), fabs(data->most)));
	double unit = pow(10, 12 - ceil(log10(largest)));

	data->means = g_new(double, sample->item_count);
	for (guint item = 0; item < sample->item_count; item++) {
		gint64 size = sample_item_size(sample, item), sum = 0;

		for (guint i = sample->starts[item]; i < sample->starts[item + 1]; i++)
			sum += llrint(sample->rows[i].value * unit);
		lldiv_t mean = lldiv(sum, size);

		data->means[item] = (mean.quot + (long double)mean.rem / size) / unit;
	}
}

/* It is 1 where raters always agree or it is unknown, and no less than the noise of single ratings makes it.
 */
static void
find_clustering(Dataset *data)
{
	double least = 1 / sample_harmonic_size(data->sample);

	for (guint level = 0; level < data->level_count; level++) {
		g_autofree double *shares = group_scores(data, &data->faulty, SCORE_UP_TO_LEVEL + level);
		double mean = mean_of(shares, data->faulty.count);

		data->clustering[level] =
		    fmax(least, fmin(1, ratio(variance_of(shares, data->faulty.count), mean * (1 - mean))));
	}
}

static double
variance_of_means(const Dataset *data, const Group *group)
{
	g_autofree double *means = group_scores(data, group, SCORE_RATING);

	return variance_of(means, group->count);
}

static void
find_item_variance(Dataset *data)
{
	double ss = 0, freedom = 0;

	for (guint origin = 0; origin < data->faulty_origin_count; origin++) {
		for (guint application = 0; application < data->applications->len; application++) {
			Group cell = group_within(data, dataset_origin(data, origin), application);

			if (cell.count > 1) {
				ss += (cell.count - 1) * variance_of_means(data, &cell);
				freedom += cell.count - 1;
			}
		}
	}
	data->item_variance = freedom > 0 ? ss / freedom : variance_of_means(data, &data->faulty);
}

Dataset *
dataset_new(const Ratings *ratings, const AnalysisSettings *settings, GError **error)
{
	g_autoptr(Dataset) data = g_new0(Dataset, 1);

	data->ratings = ratings;
	data->settings = settings;
	data->sample = sample_new(g_memdup2(ratings->rows, ratings->count * sizeof(Rating)), ratings->count);
	for (guint item = 0; item < ratings->item_count; item++)
		data->sample->families[item] = ratings->items[item].family;
	groups_find(data);
	if (!apply_scale(data, error))
		return NULL;
	find_range(data);
	find_margin(data);
	find_means(data);
	find_clustering(data);
	find_item_variance(data);
	return g_steal_pointer(&data);
}

void
dataset_free(Dataset *data)
{
	sample_free(data->sample);
	g_free(data->means);
	g_free(data->levels);
	g_free(data->level_counts);
	g_ptr_array_unref(data->applications);
	g_free(data->application_of);
	g_array_unref(data->origins);
	g_free(data->faulty.items);
	g_free(data);
}

double
dataset_item_score(const Dataset *data, guint item, Score score)
{
	guint hits = 0;

	if (score == SCORE_RATING)
		return data->means[item];
	for (guint level = 0; level < LEVELS; level++)
		hits += level_scores(level, score) ? data->level_counts[item][level] : 0;
	return (double)hits / sample_item_size(data->sample, item);
}
