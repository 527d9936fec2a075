/* Has the study enough items to show that two origins are equivalent? */
#include "analysis/summary/parts.h"

#define EQUIVALENCE_POWER 0.8

/* A quantity at today's ratings per item, and with so many that only the items' own spread is left. */
typedef struct {
	double today, unlimited;
	const char *reason;
} Requirement;

static Requirement
item_variance(const Dataset *data, const Group *group, Score score)
{
	g_autofree double *scores = group_scores(data, group, score);
	g_autoptr(Sample) sample = group_sample(data, group, score);
	g_autoptr(Model) model = model_new(sample, FIT_MOMENTS);
	double today = variance_of(scores, group->count), unlimited = model->variances.item;

	return (Requirement){ today, unlimited > today ? today : unlimited,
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

static Requirement
items_needed(const Dataset *data, Score score, double margin)
{
	if (score != SCORE_RATING && data->level_count == 0)
		return (Requirement){ NAN, NAN, NO_LEVELS };
	Requirement a = item_variance(data, data->main_a, score), b = item_variance(data, data->main_b, score);

	if (a.today + b.today == 0)
		return (Requirement){ NAN, NAN, "The items do not vary here, so there is nothing to plan from." };
	return (Requirement){ items_for(a.today + b.today, margin), items_for(a.unlimited + b.unlimited, margin),
		                  isnan(b.today) || a.reason == NULL ? b.reason : a.reason };
}

static void
put_requirement(cJSON *object, Requirement items)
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
	Requirement mean = items_needed(data, SCORE_RATING, data->mean_margin);
	Requirement severe = items_needed(data, SCORE_SEVERE, data->settings->share_margin);

	put_text(object, "a", data->main_a->name);
	put_text(object, "b", data->main_b->name);
	put_count(object, "items_a", group_count_shared(data, data->main_a, data->main_b));
	put_count(object, "items_b", group_count_shared(data, data->main_b, data->main_a));
	put_number(object, "power", EQUIVALENCE_POWER, NULL);
	put_requirement(object,
	                (Requirement){ larger(mean.today, severe.today), larger(mean.unlimited, severe.unlimited),
	                               severe.reason != NULL ? severe.reason : mean.reason });
	put_requirement(put_object(object, "mean"), mean);
	put_requirement(put_object(object, "severe"), severe);
}
