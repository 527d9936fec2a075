/* Has the study enough raters for the target ICC(A,k)? */
#include "analysis/agreement/icc.h"
#include "analysis/summary/parts.h"

#define MOST_PER_ITEM 10000 /* ratings, in a plan worth stating */
#define CURVE_POINTS 40
#define CURVE_LONGEST 1000 /* ratings per item */

static double
ratings_per_item_for(double target, double icc)
{
	return icc > 0 ? fmax(1, round_up(target * (1 - icc) / (icc * (1 - target)))) : NAN;
}

/* The ratings to add, each to an item that has the fewest, until the harmonic mean is `ratings_per_item`. */
static double
ratings_to_add(const Sample *sample, double ratings_per_item)
{
	g_autofree guint *items_of_size = g_new0(guint, sample->rater_count + 1);
	double excess = sample->item_count * (1 / sample_harmonic_size(sample) - 1 / ratings_per_item);
	double added = 0, fewest = 0; /* the items that have just `size` ratings by now */

	for (guint item = 0; item < sample->item_count; item++)
		items_of_size[sample_item_size(sample, item)]++;
	for (guint size = 1;; size++) {
		double gain = 1.0 / size - 1.0 / (size + 1);

		fewest += size <= sample->rater_count ? items_of_size[size] : 0;
		if (fewest > 0 && fewest * gain >= excess)
			return added + excess / gain;
		excess -= fewest * gain;
		added += fewest;
	}
}

/* If each rates as many items as these did. Reliability goes by the harmonic mean, which uneven counts lower.
 */
static double
raters_for(const Sample *sample, double ratings_per_item)
{
	double now = sample_harmonic_size(sample);

	if (ratings_per_item <= now)
		return round_up(sample->rater_count * ratings_per_item / now);
	return round_up(sample->rater_count * (1 + ratings_to_add(sample, ratings_per_item) / sample->count));
}

static bool
is_reached(const Sample *sample, double target, double icc)
{
	return icc_of_mean((Interval){ icc }, sample_harmonic_size(sample)).value >= target - 1e-9;
}

static void
put_needed(cJSON *size, const char *key, const Sample *sample, double target, double icc, const char *reason)
{
	double per_item = ratings_per_item_for(target, icc);

	if (!(per_item <= MOST_PER_ITEM)) {
		put_null(size, key,
		         isnan(icc) ? reason
		                    : "Agreement is so near 0 that no feasible number of raters reaches the target.");
		return;
	}
	cJSON *needed = put_object(size, key);
	double raters = raters_for(sample, per_item);

	if (is_reached(sample, target, icc)) /* though `per_item` is rounded up */
		raters = fmin(raters, sample->rater_count);
	put_count(needed, "ratings_per_item", per_item);
	put_count(needed, "raters", raters);
	put_count(needed, "more_raters", fmax(0, raters - sample->rater_count));
}

static void
put_curve(cJSON *size, const Sample *sample, double target, Interval single)
{
	cJSON *curve = put_array(size, "curve");
	double needed = fmin(CURVE_LONGEST, ratings_per_item_for(target, single.value));
	double longest = fmax(10, 1.25 * fmax(single.value > 0 ? needed : 0, sample_harmonic_size(sample)));
	guint previous = 0;

	/* Closer together at the start, where the curve bends. */
	for (guint i = 0; i <= CURVE_POINTS && !isnan(single.value); i++) {
		guint per_item = round_up(1 + (longest - 1) * square((double)i / CURVE_POINTS));
		Interval average = icc_of_mean(single, per_item);

		if (per_item == previous)
			continue;
		cJSON *point = json_append_object(curve);

		previous = per_item;
		put_count(point, "ratings_per_item", per_item);
		put_count(point, "raters", raters_for(sample, per_item));
		put_number(point, "icc", average.value, average.reason);
		put_number(point, "lower", average.lower, average.reason);
		put_number(point, "upper", average.upper, average.reason);
	}
}

cJSON *
summary_put_size(cJSON *summary, const Dataset *data, const Sample *sample, const Model *model)
{
	cJSON *size = put_object(summary, "size");
	double target = data->settings->target_icc, k = sample_harmonic_size(sample);
	Interval single = icc_single(sample, model);

	put_number(size, "target_icc", target, NULL);
	put_count(size, "raters", sample->rater_count);
	put_number(size, "ratings_per_item", k, model->reason);
	put_verdict(size, "reached", is_reached(sample, target, single.value),
	            isnan(single.value) ? single.reason : NULL);
	put_needed(size, "needed", sample, target, single.value, single.reason);
	put_needed(size, "needed_at_lower", sample, target, single.lower, single.reason);
	put_needed(size, "needed_at_upper", sample, target, single.upper, single.reason);
	put_curve(size, sample, target, single);
	return size;
}
