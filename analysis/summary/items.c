/* Which items are worst, most disputed, or controls that people took for faults? */
#include "analysis/summary/parts.h"

#define LISTED 10
#define PRIOR_RATINGS 4          /* how far an item's variance is shrunk towards the usual one, for ranking */
#define FEWEST_CONTROL_RATINGS 3 /* before a control counts as mistaken */

typedef struct {
	const Dataset *data;
	const Model *model;
	double usual_variance; /* of one item's ratings */
	double usual_t;
} Items;

/*
 * A few ratings often agree by luck, and would give an interval of no width. So this is the wider of two:
 * from the item's own variance, and from the usual one.
 */
static void
put_limits(cJSON *row, const Items *items, guint item, double variance)
{
	const Dataset *data = items->data;
	double reach =
	    items->usual_t * sqrt(fmax(variance, items->usual_variance) / sample_item_size(data->sample, item));
	const char *reason = isnan(reach) ? "No item has more than one rating." : "No two raters ever differ.";

	put_number(row, "lower", reach > 0 ? fmax(data->floor, data->means[item] - reach) : NAN, reason);
	put_number(row, "upper", reach > 0 ? fmin(data->ceiling, data->means[item] + reach) : NAN, reason);
}

static cJSON *
append_item(cJSON *list, const Items *items, guint item)
{
	const Dataset *data = items->data;
	const RatedItem *described = &data->ratings->items[item];
	guint size = sample_item_size(data->sample, item);
	double variance = ratio(sample_item_ss(data->sample, item), size - 1);
	double adjusted = items->model->item_values != NULL ? items->model->item_values[item] : NAN;
	cJSON *row = json_append_object(list);

	put_text(row, "item", described->name);
	put_text(row, "origin", described->origin);
	put_text(row, "application", described->application);
	put_count(row, "ratings", size);
	put_number(row, "mean", data->means[item], NULL);
	put_limits(row, items, item, variance);
	put_number(row, "sd", sqrt(variance), "The item has one rating.");
	put_number(row, "adjusted", CLAMP(adjusted, data->floor, data->ceiling), items->model->reason);
	return row;
}

/* Higher comes first, and -INFINITY is not listed. */
typedef double ItemRank(const Items *items, guint item);

static double
severity(const Items *items, guint item)
{
	const double *adjusted = items->model->item_values;
	bool informative = adjusted != NULL && items->model->variances.item > 0;

	return informative ? adjusted[item] : items->data->means[item];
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
	double share = dataset_item_score(items->data, item, SCORE_NOTICED);

	return share > 0.5 && sample_item_size(items->data->sample, item) >= FEWEST_CONTROL_RATINGS ? share
	                                                                                            : -INFINITY;
}

static void
put_level_counts(cJSON *row, const Dataset *data, guint item)
{
	if (data->level_count == 0) {
		put_null(row, "counts", NO_LEVELS);
		return;
	}
	cJSON *counts = put_array(row, "counts");
	for (guint level = 0; level < data->level_count; level++)
		cJSON_AddItemToArray(counts, cJSON_CreateNumber(data->level_counts[item][level]));
}

static void
put_false_alarms(cJSON *row, const Dataset *data, guint item)
{
	cJSON *object = put_object(row, "false_alarms");
	guint size = sample_item_size(data->sample, item), alarms = size - data->level_counts[item][0];
	double lower, upper;

	proportion_limits(alarms, size, &lower, &upper);
	put_number(object, "value", (double)alarms / size, NULL);
	put_number(object, "lower", lower, NULL);
	put_number(object, "upper", upper, NULL);
}

static void
put_ranking(cJSON *list, const Items *items, const Group *group, ItemRank *rank, guint most)
{
	g_autofree double *negated = g_new0(double, group->count + 1);

	for (guint i = 0; i < group->count; i++)
		negated[i] = -rank(items, group->items[i]);
	g_autofree guint *order = order_of(negated, group->count);

	for (guint place = 0; place < MIN(most, group->count) && isfinite(negated[order[place]]); place++) {
		guint item = group->items[order[place]];
		cJSON *row = append_item(list, items, item);

		put_level_counts(row, items->data, item);
		if (group->role == ROLE_CONTROL)
			put_false_alarms(row, items->data, item);
	}
}

static void
put_controls(cJSON *object, const Items *items)
{
	const Dataset *data = items->data;

	if (data->controls == NULL || data->level_count == 0) {
		put_null(object, "controls", data->controls == NULL ? "No fault-free control was rated." : NO_LEVELS);
		return;
	}
	cJSON *controls = put_object(object, "controls");

	put_count(controls, "items", data->controls->count);
	put_estimate(controls, "false_alarms", estimate_mean(data, data->controls, SCORE_NOTICED));
	put_ranking(put_array(controls, "mistaken"), items, data->controls, false_alarms, G_MAXUINT);
}

void
summary_put_items(cJSON *summary, const Dataset *data, const Model *model)
{
	const Sample *sample = data->sample;
	double freedom = sample->count - sample->item_count;
	Items items = { data, model, ratio(sample_within_items_ss(sample), freedom),
		            t_quantile(1 - ALPHA / 2, freedom) };
	cJSON *object = put_object(summary, "items");

	put_ranking(put_array(object, "worst"), &items, &data->faulty, severity, LISTED);
	put_ranking(put_array(object, "disputed"), &items, &data->faulty, dispute, LISTED);
	put_controls(object, &items);

	cJSON *all = put_array(object, "all");
	for (guint item = 0; item < sample->item_count; item++)
		append_item(all, &items, item);
}
