#include "analysis/results/unflagged.h"

/* What excluding them would leave. */
static Ratings *
ratings_without(const Ratings *ratings, const RaterFlags *flags)
{
	g_autoptr(RatingsBuilder) builder = ratings_builder_new(NULL);

	for (const RatedItem *item = ratings->items; item < ratings->items + ratings->item_count; item++) {
		guint number = ratings_builder_item(builder, item->name);
		g_autofree char *family = g_strdup_printf("%u", item->family);

		ratings_builder_describe(builder, number, item->origin, item->application, NULL);
		ratings_builder_relate(builder, number, "family", family);
	}
	for (guint rater = 0; rater < ratings->rater_count; rater++)
		ratings_builder_rater(builder, ratings->raters[rater]);
	for (const Rating *row = ratings->rows; row != ratings->rows + ratings->count; row++) {
		if (flags->flags[row->rater] == 0)
			ratings_builder_add(builder, row->rater, row->item, row->value, 0);
	}
	return ratings_builder_finish(builder, NULL); /* a part of sound ratings is sound */
}

static void
analyse(Unflagged *unflagged)
{
	const Dataset *data = unflagged->data;
	g_autoptr(Sample) faulty = group_sample(data, &data->faulty, SCORE_RATING);
	g_autoptr(Model) model = model_new(faulty, FIT_REML);

	unflagged->faulty = agreement_of(faulty, model);
	unflagged->overall = group_summary_from(data, &data->faulty, faulty, NULL);
	unflagged->origins = g_new(GroupSummary, data->origins->len);
	for (guint i = 0; i < data->origins->len; i++)
		unflagged->origins[i] = group_summary_of(data, dataset_origin(data, i));
	if (data->main_a != NULL) {
		unflagged->main = g_new(Pair, 1);
		*unflagged->main = pair_of(data, data->main_a, data->main_b, ALL_APPLICATIONS);
	}
}

Unflagged *
unflagged_new(const Dataset *data, const RaterFlags *flags)
{
	g_autoptr(Ratings) ratings = flags->flagged > 0 ? ratings_without(data->ratings, flags) : NULL;

	if (ratings == NULL || ratings->count == 0)
		return NULL;
	Unflagged *unflagged = g_new(Unflagged, 1);

	*unflagged = (Unflagged){ g_steal_pointer(&ratings), *data->settings };
	unflagged->settings.mean_margin = data->mean_margin;
	unflagged->settings.mean_margin_chosen = true;
	unflagged->data = dataset_new(unflagged->ratings, &unflagged->settings, NULL);
	analyse(unflagged);
	return unflagged;
}

void
unflagged_free(Unflagged *unflagged)
{
	g_free(unflagged->main);
	g_free(unflagged->origins);
	dataset_free(unflagged->data);
	ratings_free(unflagged->ratings);
	g_free(unflagged);
}

const Pair *
unflagged_counterpart(const Unflagged *unflagged, const Pair *main)
{
	const Pair *other = unflagged != NULL ? unflagged->main : NULL;
	bool is_same = main != NULL && other != NULL && g_str_equal(main->test.a.name, other->test.a.name) &&
	               g_str_equal(main->test.b.name, other->test.b.name);

	return is_same ? other : NULL;
}
