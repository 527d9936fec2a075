/* Is the study large enough? */
#include "analysis/icc.h"
#include "analysis/summary_parts.h"

#define EQUIVALENCE_POWER 0.8
#define MOST_PER_ITEM 10000 /* ratings, in a plan worth stating */
#define CURVE_POINTS 40
#define CURVE_LONGEST 1000 /* ratings per item */

/* So that 9.000000000000002 raters are 9. */
static double
round_up(double count)
{
	return ceil(count * (1 - 1e-9));
}

static double
ratings_per_item_for(double target, double icc)
{
	return icc > 0 ? fmax(1, round_up(target * (1 - icc) / (icc * (1 - target)))) : NAN;
}

/* If further raters rate as many items as these did. */
static double
raters_for(const Sample *sample, double ratings_per_item)
{
	return round_up(ratings_per_item * sample->item_count * sample->rater_count / sample->count);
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
		cJSON *point = append_object(curve);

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
	put_verdict(size, "reached", icc_of_mean(single, k).value >= target - 1e-9,
	            isnan(single.value) ? single.reason : NULL);
	put_needed(size, "needed", sample, target, single.value, single.reason);
	put_needed(size, "needed_at_lower", sample, target, single.lower, single.reason);
	put_needed(size, "needed_at_upper", sample, target, single.upper, single.reason);
	put_curve(size, sample, target, single);
	return size;
}

/* A quantity at today's ratings per item, and with so many that only the items' own spread is left. */
typedef struct {
	double today, unlimited;
	const char *reason;
} Outlook;

static Outlook
item_variance(const Dataset *data, const Group *group, Score score)
{
	g_autofree double *scores = group_scores(data, group, score);
	g_autoptr(Sample) sample = group_sample(data, group, score);
	g_autoptr(Model) model = model_new(sample, FIT_MOMENTS);
	double today = variance_of(scores, group->count), unlimited = model->variances.item;

	return (Outlook){ today, unlimited > today ? today : unlimited,
		              group->count < 2 ? "It takes two items of each origin to see how items vary."
		                               : model->reason };
}

/* For two one-sided tests and a true difference of 0. The last term allows for estimating the variance. */
static double
items_for(double variances, double margin)
{
	double z = normal_quantile(1 - ALPHA), reach = z + normal_quantile((1 + EQUIVALENCE_POWER) / 2);

	return round_up(square(reach / margin) * variances + square(z) / 2);
}

static Outlook
items_needed(const Dataset *data, Score score, double margin)
{
	if (score != SCORE_RATING && data->level_count == 0)
		return (Outlook){ NAN, NAN, NO_LEVELS };
	Outlook a = item_variance(data, data->main_a, score), b = item_variance(data, data->main_b, score);

	if (a.today + b.today == 0)
		return (Outlook){ NAN, NAN, "The items do not vary here, so there is nothing to plan from." };
	return (Outlook){ items_for(a.today + b.today, margin), items_for(a.unlimited + b.unlimited, margin),
		              isnan(b.today) || a.reason == NULL ? b.reason : a.reason };
}

static void
put_outlook(cJSON *object, Outlook items)
{
	put_number(object, "items_needed", items.today, items.reason);
	put_number(object, "items_needed_unlimited_raters", items.unlimited, items.reason);
}

static double
larger(double a, double b)
{
	return isnan(a) || a > b ? a : b;
}

void
summary_put_items_needed(cJSON *size, const Dataset *data)
{
	if (data->main_a == NULL) {
		put_null(size, "equivalence",
		         data->faulty_origin_count < 2
		             ? "There are fewer than two origins to compare."
		             : "No origin is the reference. Name one with the setting \"reference\".");
		return;
	}
	cJSON *object = put_object(size, "equivalence");
	Outlook mean = items_needed(data, SCORE_RATING, data->settings->mean_margin);
	Outlook severe = items_needed(data, SCORE_SEVERE, data->settings->share_margin);

	put_text(object, "a", data->main_a->name);
	put_text(object, "b", data->main_b->name);
	put_count(object, "items_a", data->main_a->count);
	put_count(object, "items_b", data->main_b->count);
	put_number(object, "power", EQUIVALENCE_POWER, NULL);
	put_outlook(object, (Outlook){ larger(mean.today, severe.today), larger(mean.unlimited, severe.unlimited),
	                               severe.reason != NULL ? severe.reason : mean.reason });
	put_outlook(put_object(object, "mean"), mean);
	put_outlook(put_object(object, "severe"), severe);
}
