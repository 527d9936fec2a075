#include "analysis/results/applications.h"

static void
add_origin(Applications applications, const Dataset *data, const Group *origin)
{
	g_autofree GroupSummary **added = g_new0(GroupSummary *, applications.count);
	guint count = 0;

	for (guint i = 0; i < applications.count; i++) {
		Application *application = &applications.at[i];
		Group group = group_within(data, origin, i);

		if (group.count == 0)
			continue;
		added[count] = &application->origins[application->origin_count++];
		*added[count++] = group_summary_fitted(data, &group, FIT_MOMENTS);
	}
	group_summaries_correct(added, count);
}

static void
find_groups(Applications applications, const Dataset *data)
{
	if (data->faulty_origin_count == 0)
		add_origin(applications, data, &data->faulty);
	for (guint i = 0; i < data->origins->len; i++) {
		if (dataset_origin(data, i)->role != ROLE_CONTROL)
			add_origin(applications, data, dataset_origin(data, i));
	}
}

static void
find_pairs(Applications applications, Arena *arena, const Dataset *data)
{
	g_autofree Pairs *lists = g_new0(Pairs, applications.count);

	for (guint i = 0; i < applications.count; i++)
		lists[i] = applications.at[i].pairs = pairs_within(arena, data, i);
	pairs_correct(data, lists, applications.count);
}

/* By item. Those without an origin make one more. */
static guint *
origins_by_item(const Dataset *data)
{
	guint *origin_of = g_new0(guint, data->sample->item_count);

	for (guint i = 0; i < data->faulty_origin_count; i++) {
		for (guint item = 0; item < dataset_origin(data, i)->count; item++)
			origin_of[dataset_origin(data, i)->items[item]] = i + 1;
	}
	return origin_of;
}

static Estimate
severity_of(const Dataset *data, guint application, const guint *origin_of)
{
	Group inside = group_within(data, &data->faulty, application);
	g_auto(Group) outside = group_without(data, &data->faulty, application);
	g_autoptr(Weights) weights = weights_of_difference(data, &inside, &outside, origin_of);

	return weights->count > 0 ? estimate_of(weights, SCORE_RATING)
	                          : estimate_undefined("It has no origin in common with the other applications.");
}

static Estimate
departure_of(const Dataset *data, guint application, const Pair *inside)
{
	if (inside == NULL)
		return estimate_undefined("It does not have both origins of the main comparison.");
	g_auto(Group) a = group_without(data, data->main_a, application);
	g_autoptr(Weights) weights = weights_of_difference(data, &a, data->main_b, data->application_of);

	if (weights->count == 0)
		return estimate_undefined("No other application has both origins of the main comparison.");
	return estimate_subtract(inside->test.mean, estimate_of(weights, SCORE_RATING));
}

/* Returns the index of the clearest that is shown to differ from 0, the higher of two that tie; or -1. */
static int
correct_and_pick(Estimate *const *estimates, guint count)
{
	guint testable = 0;
	int clearest = -1;

	for (guint i = 0; i < count; i++)
		testable += estimates[i]->reason == NULL;
	estimates_correct(estimates, count);
	for (guint i = 0; i < count; i++) {
		if (testable == 2) /* each is the other with its sign turned, so this is one test */
			estimates[i]->holm = 1;
		if (estimate_differs_from_zero(*estimates[i]) != FINDING_YES ||
		    (testable == 2 && estimates[i]->value < 0))
			continue;
		if (clearest < 0 || estimate_p(*estimates[i]) < estimate_p(*estimates[clearest]))
			clearest = i;
	}
	return clearest;
}

static void
compare_applications(Applications *applications, const Dataset *data)
{
	g_autofree guint *origin_of = origins_by_item(data);
	g_autofree Estimate **severities = g_new0(Estimate *, applications->count);
	g_autofree Estimate **departures = g_new0(Estimate *, applications->count);

	for (guint i = 0; i < applications->count; i++) {
		Application *application = &applications->at[i];

		application->severity = severity_of(data, i, origin_of);
		application->departure = departure_of(data, i, pairs_main(application->pairs));
		severities[i] = &application->severity;
		departures[i] = &application->departure;
	}
	int by_severity = correct_and_pick(severities, applications->count);
	int by_departure = correct_and_pick(departures, applications->count);

	applications->by_severity = by_severity >= 0 ? &applications->at[by_severity] : NULL;
	applications->by_departure = by_departure >= 0 ? &applications->at[by_departure] : NULL;
}

Applications
applications_of(Arena *arena, const Dataset *data)
{
	if (data->applications->len < 2)
		return (Applications){ 0 };
	Applications applications = { arena_array(arena, Application, data->applications->len),
		                          data->applications->len };

	for (guint i = 0; i < applications.count; i++)
		applications.at[i] = (Application){ data->applications->pdata[i],
			                                arena_array(arena, GroupSummary, data->origins->len + 1) };
	find_groups(applications, data);
	find_pairs(applications, arena, data);
	compare_applications(&applications, data);
	return applications;
}
