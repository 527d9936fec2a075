/* Who is flagged, and what are the headline figures without them? */
#include "analysis/summary/parts.h"

static void
append_flagged(cJSON *list, const Conduct *conduct, guint flags, const RaterFit *fit)
{
	cJSON *row = json_append_object(list);
	g_autoptr(GString) names = g_string_new(NULL);

	for (Flag flag = 0; flag < FLAGS; flag++) {
		if (flags & 1U << flag)
			g_string_append_printf(names, "%s%s", names->len > 0 ? " " : "", FLAG_NAMES[flag]);
	}
	put_text(row, "rater", conduct->rater);
	put_text(row, "flags", names->str);
	put_count(row, "ratings", conduct->ratings);
	put_count(row, "skips", conduct->skips);
	put_number(row, "seconds", conduct->seconds, "The time of this rater's answers is not known.");
	put_count(row, "checks_shown", conduct->checks_shown);
	put_count(row, "checks_failed", conduct->checks_failed);
	put_number(row, "correlation", fit != NULL ? fit->correlation : NAN,
	           fit != NULL ? rater_why_no_correlation(fit) : "This rater gave no rating.");
}

static void
put_flag_counts(cJSON *object, const RaterFlags *rater_flags, guint raters)
{
	cJSON *counts = put_object(object, "counts");

	for (Flag flag = 0; flag < FLAGS; flag++) {
		guint count = 0;

		for (guint rater = 0; rater < raters; rater++)
			count += rater_flags->flags[rater] >> flag & 1;
		put_count(counts, FLAG_NAMES[flag], count);
	}
}

/* What excluding them would leave. */
static Ratings *
unflagged_ratings(const Ratings *ratings, const RaterFlags *rater_flags)
{
	g_autoptr(RatingsBuilder) builder = ratings_builder_new(NULL);

	for (const RatedItem *item = ratings->items; item < ratings->items + ratings->item_count; item++)
		ratings_builder_describe(builder, ratings_builder_item(builder, item->name), item->origin,
		                         item->application, NULL);
	for (guint rater = 0; rater < ratings->rater_count; rater++)
		ratings_builder_rater(builder, ratings->raters[rater]);
	for (const Rating *row = ratings->rows; row != ratings->rows + ratings->count; row++) {
		if (rater_flags->flags[row->rater] == 0)
			ratings_builder_add(builder, row->rater, row->item, row->value, 0);
	}
	return ratings_builder_finish(builder, NULL); /* a part of sound ratings is sound */
}

struct FlagsJob {
	const Dataset *data;
	const RaterFit *fits;
	const Model *model;
	RaterFlags *rater_flags;
	GThread *thread; /* NULL if nobody is flagged */
};

/* NULL if no rating is left. */
static void *
analyse_without_flagged(void *argument)
{
	const FlagsJob *job = argument;
	g_autoptr(Ratings) ratings = unflagged_ratings(job->data->ratings, job->rater_flags);
	AnalysisSettings settings = *job->data->settings;

	if (ratings->count == 0)
		return NULL;
	settings.mean_margin = job->data->mean_margin;
	settings.mean_margin_chosen = true;

	g_autoptr(Dataset) data = dataset_new(ratings, &settings, NULL);
	g_autoptr(Sample) faulty = group_sample(data, &data->faulty, SCORE_RATING);
	g_autoptr(Model) model = model_new_near(faulty, job->model);
	cJSON *figures = cJSON_CreateObject();

	summary_put_agreement(put_object(figures, "faulty"), faulty, model);
	summary_put_group_means(figures, data);
	summary_put_main_comparison(figures, data);
	return figures;
}

FlagsJob *
summary_begin_flags(const Dataset *data, const RaterFit *fits, const Model *model)
{
	FlagsJob *job = g_new(FlagsJob, 1);

	*job = (FlagsJob){ data, fits, model, rater_flags_new(data, fits) };
	if (job->rater_flags->flagged > 0)
		job->thread = g_thread_new("unflagged", analyse_without_flagged, job);
	return job;
}

void
summary_put_flags(cJSON *summary, FlagsJob *taken)
{
	g_autofree FlagsJob *job = taken;
	cJSON *without = job->thread != NULL ? g_thread_join(job->thread) : NULL;
	g_autoptr(RaterFlags) rater_flags = job->rater_flags;
	const Ratings *ratings = job->data->ratings;
	cJSON *object = put_object(summary, "screening");

	put_count(object, "raters", ratings->conduct_count);
	put_number(object, "speeding_seconds", rater_flags->speeding_seconds, NULL);
	put_flag_counts(object, rater_flags, ratings->conduct_count);

	cJSON *flagged = put_array(object, "flagged");
	for (guint rater = 0; rater < ratings->conduct_count; rater++) {
		if (rater_flags->flags[rater] != 0)
			append_flagged(flagged, &ratings->conduct[rater], rater_flags->flags[rater],
			               rater < ratings->rater_count ? &job->fits[rater] : NULL);
	}
	if (without != NULL)
		cJSON_AddItemToObject(object, "without_flagged", without);
	else
		put_null(object, "without_flagged",
		         rater_flags->flagged == 0 ? "No rater is flagged."
		                                   : "No rating is left without the flagged raters.");
}
