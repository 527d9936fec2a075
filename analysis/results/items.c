#include "analysis/results/items.h"

#include "analysis/comparison/estimator.h"
#include "analysis/math/distributions.h"

#define LISTED 10
#define PRIOR_RATINGS 4          /* how far an item's variance is shrunk towards the usual one, for ranking */
#define FEWEST_CONTROL_RATINGS 3 /* before a control counts as mistaken */

const char ONE_RATING[] = "The item has one rating.";

typedef struct {
	const Dataset *data;
	const Model *model;
	double usual_variance; /* of one item's ratings */
	double usual_t;
	Arena *arena;
	ItemScore *all;
} Items;

/*
 * A few ratings often agree by luck, and would give an interval of no width. So this is the wider of two:
 * from the item's own variance, and from the usual one.
 */
static Interval
mean_of_item(const Items *items, guint item, double variance)
{
	const Dataset *data = items->data;
	double mean = data->means[item];
	double reach =
	    items->usual_t * sqrt(fmax(variance, items->usual_variance) / sample_item_size(data->sample, item));

	if (!(reach > 0))
		return (Interval){ mean, NAN, NAN,
			               isnan(reach) ? "No item has more than one rating."
			                            : "No two raters ever differ." };
	return (Interval){ mean, fmax(data->floor, mean - reach), fmin(data->ceiling, mean + reach) };
}

static ItemScore
score_item(const Items *items, guint item)
{
	const Dataset *data = items->data;
	guint size = sample_item_size(data->sample, item);
	double variance = ratio(sample_item_ss(data->sample, item), size - 1);
	double adjusted = items->model->item_values != NULL ? items->model->item_values[item] : NAN;

	return (ItemScore){
		.item = &data->ratings->items[item],
		.ratings = size,
		.level_counts = data->level_count > 0 ? data->level_counts[item] : NULL,
		.mean = mean_of_item(items, item, variance),
		.sd = sqrt(variance),
		.adjusted = CLAMP(adjusted, data->floor, data->ceiling),
	};
}

static bool
is_informative(const Model *model)
{
	return model->item_values != NULL && model->variances.item > 0;
}

/* Higher comes first, and -INFINITY is not listed. */
typedef double ItemRank(const Items *items, guint item);

static double
severity(const Items *items, guint item)
{
	return is_informative(items->model) ? items->model->item_values[item] : items->data->means[item];
}

static double
dispute(const Items *items, guint item)
{
	double ss = sample_item_ss(items->data->sample, item), size = sample_item_size(items->data->sample, item);

	return ss == 0 ? -INFINITY : (ss + PRIOR_RATINGS * items->usual_variance) / (size - 1 + PRIOR_RATINGS);
}

static double
false_alarms(const Items *items, guint item)
{
	double share = dataset_item_score(items->data, item, score_noticed(items->data));

	return share > 0.5 && sample_item_size(items->data->sample, item) >= FEWEST_CONTROL_RATINGS ? share
	                                                                                            : -INFINITY;
}

static ItemList
list_by(const Items *items, const Group *group, ItemRank *rank, guint most)
{
	g_autofree double *negated = g_new0(double, group->count + 1);
	ItemList list = { arena_array(items->arena, const ItemScore *, MIN(most, group->count)) };

	for (guint i = 0; i < group->count; i++)
		negated[i] = -rank(items, group->items[i]);
	g_autofree guint *order = order_of(negated, group->count);

	for (; list.count < MIN(most, group->count) && isfinite(negated[order[list.count]]); list.count++)
		list.at[list.count] = &items->all[group->items[order[list.count]]];
	return list;
}

static void
score_controls(ItemScores *scores, const Items *items)
{
	const Dataset *data = items->data;

	if (data->controls == NULL || data->level_count == 0) {
		scores->why_no_controls = data->controls == NULL ? "No fault-free control was rated." : NO_LEVELS;
		return;
	}
	g_autoptr(Weights) weights = weights_of_mean(data, data->controls);

	scores->false_alarms = estimate_of(weights, score_noticed(data));
	scores->mistaken = list_by(items, data->controls, false_alarms, G_MAXUINT);
	for (guint i = 0; i < scores->mistaken.count; i++) {
		ItemScore *control = &scores->all[scores->mistaken.at[i] - scores->all];
		guint alarms = control->ratings - control->level_counts[0];

		control->false_alarms.value = (double)alarms / control->ratings;
		proportion_limits(alarms, control->ratings, &control->false_alarms.lower,
		                  &control->false_alarms.upper);
	}
}

ItemScores
item_scores_of(Arena *arena, const Dataset *data, const Model *model)
{
	const Sample *sample = data->sample;
	double freedom = sample->count - sample->item_count;
	Items items = { data,
		            model,
		            ratio(sample_within_items_ss(sample), freedom),
		            t_quantile(1 - ALPHA / 2, freedom),
		            arena,
		            arena_array(arena, ItemScore, sample->item_count) };

	for (guint item = 0; item < sample->item_count; item++)
		items.all[item] = score_item(&items, item);
	ItemScores scores = {
		.all = items.all,
		.worst = list_by(&items, &data->faulty, severity, LISTED),
		.disputed = list_by(&items, &data->faulty, dispute, LISTED),
		.is_ranked_by_model = is_informative(model),
		.why_not_adjusted = model->reason,
	};

	score_controls(&scores, &items);
	return scores;
}
