/* How severe is each origin's share of the faults, overall and in each application? */
#include "analysis/agreement/icc.h"
#include "analysis/summary/parts.h"

void
summary_put_origin_and_role(cJSON *object, const Group *group)
{
	static const char *const roles[] = { "reference", "seeded", "other", "pooled", "control", "overall" };

	put_text(object, "origin", group->name);
	put_text(object, "role", roles[group->role]);
}

static const char *
why_no_shares(const Dataset *data, const Group *group)
{
	return group->count == 0 ? "There are no such items." : data->level_count == 0 ? NO_LEVELS : NULL;
}

static void
put_shares(cJSON *object, const Dataset *data, const Group *group)
{
	double shares[LEVELS] = { 0 };

	if (why_no_shares(data, group) != NULL) {
		put_null(object, "shares", why_no_shares(data, group));
		return;
	}
	for (guint level = 0; level < data->level_count; level++) {
		for (const guint *item = group->items; item < group->items + group->count; item++)
			shares[level] += (double)data->level_counts[*item][level] / sample_item_size(data->sample, *item);
		shares[level] /= group->count;
	}
	cJSON_AddItemToObject(object, "shares", cJSON_CreateDoubleArray(shares, data->level_count));
}

static void
put_curve(cJSON *object, const Dataset *data, const Group *group)
{
	g_autofree double *means = group_sorted_means(data, group);
	cJSON *curve = put_array(object, "curve");

	for (guint i = 0; i < group->count; i++) {
		if (i + 1 < group->count && means[i + 1] == means[i])
			continue;
		cJSON *point = json_append_object(curve);

		put_number(point, "mean", means[i], NULL);
		put_number(point, "share", (i + 1.0) / group->count, NULL);
	}
}

static void
put_constant(cJSON *object, const Sample *sample, const Model *model)
{
	cJSON *constant = put_object(object, "constant");
	const AnovaTerm *test = &model->anova.item;
	const char *reason = model->anova.residual.df == 0 ? model->reason : test->reason;
	Interval spread = item_spread(sample, model);

	put_number(constant, "f", test->f, reason);
	put_count(constant, "df1", test->df);
	put_count(constant, "df2", model->anova.residual.df);
	put_number(constant, "p", test->p, reason);
	put_number(constant, "sd", spread.value, spread.reason);
	put_number(constant, "sd_lower", spread.lower, spread.reason);
	put_number(constant, "sd_upper", spread.upper, spread.reason);
}

static void
put_uniform(cJSON *object, const Dataset *data, const Group *group)
{
	Estimate gaps[LEVELS];

	if (why_no_shares(data, group) != NULL) {
		put_null(object, "uniform", why_no_shares(data, group));
		return;
	}
	for (guint level = 0; level + 1 < data->level_count; level++) {
		double even = (level + 1.0) / data->level_count;

		gaps[level] = estimate_share_up_to(data, group, level, even);
		gaps[level].value -= even;
		gaps[level].floor -= even;
		gaps[level].ceiling -= even;
	}
	put_gaps(put_object(object, "uniform"), gaps, data->level_count - 1);
}

static void
put_means(cJSON *object, const Dataset *data, const Group *group)
{
	summary_put_origin_and_role(object, group);
	put_count(object, "items", group->count);
	put_estimate(object, "mean", estimate_mean(data, group, SCORE_RATING));
	put_estimate(object, "severe", estimate_mean(data, group, SCORE_SEVERE));
}

/* Controls have no model. */
static void
describe(cJSON *object, const Dataset *data, const Group *group, const Sample *sample, const Model *model)
{
	put_means(object, data, group);
	put_count(object, "ratings", sample->count);
	put_count(object, "raters", sample->rater_count);
	put_number(object, "ratings_per_item", sample_harmonic_size(sample), "There are no such items.");
	put_shares(object, data, group);
	if (model != NULL) {
		put_constant(object, sample, model);
		put_uniform(object, data, group);
	}
}

static cJSON *
append_group(cJSON *list, const Dataset *data, const Group *group, FitMethod method)
{
	g_autoptr(Sample) sample = group_sample(data, group, SCORE_RATING);
	g_autoptr(Model) model = group->role == ROLE_CONTROL ? NULL : model_new(sample, method);
	cJSON *object = json_append_object(list);

	describe(object, data, group, sample, model);
	return object;
}

/* One origin's tests in all applications are a family. */
static void
add_to_applications(cJSON *applications, const Dataset *data, const Group *origin)
{
	g_autoptr(GPtrArray) constant = g_ptr_array_new();
	g_autoptr(GPtrArray) uniform = g_ptr_array_new();
	guint index = 0;
	cJSON *application;

	cJSON_ArrayForEach(application, applications) {
		Group group = group_within(data, origin, index++);

		if (group.count == 0)
			continue;
		cJSON *object = append_group(json_get(application, "origins"), data, &group, FIT_MOMENTS);

		g_ptr_array_add(constant, json_get(object, "constant"));
		if (data->level_count > 0)
			g_ptr_array_add(uniform, json_get(object, "uniform"));
	}
	put_holm(constant);
	put_holm(uniform);
}

static cJSON *
put_applications(cJSON *summary, const Dataset *data)
{
	cJSON *applications = put_array(summary, "applications");

	for (guint i = 0; data->applications->len > 1 && i < data->applications->len; i++) {
		cJSON *application = json_append_object(applications);

		put_text(application, "application", data->applications->pdata[i]);
		put_array(application, "origins");
	}
	if (data->faulty_origin_count == 0)
		add_to_applications(applications, data, &data->faulty);
	for (guint i = 0; i < data->origins->len; i++) {
		if (dataset_origin(data, i)->role != ROLE_CONTROL)
			add_to_applications(applications, data, dataset_origin(data, i));
	}
	return applications;
}

cJSON *
summary_put_groups(cJSON *summary, const Dataset *data, const Sample *faulty, const Model *model)
{
	cJSON *overall = put_object(summary, "overall"), *origins = put_array(summary, "origins");

	describe(overall, data, &data->faulty, faulty, model);
	put_curve(overall, data, &data->faulty);
	for (guint i = 0; i < data->origins->len; i++)
		put_curve(append_group(origins, data, dataset_origin(data, i), FIT_REML), data,
		          dataset_origin(data, i));
	return put_applications(summary, data);
}

void
summary_put_group_means(cJSON *object, const Dataset *data)
{
	put_means(put_object(object, "overall"), data, &data->faulty);

	cJSON *origins = put_array(object, "origins");
	for (guint i = 0; i < data->origins->len; i++)
		put_means(json_append_object(origins), data, dataset_origin(data, i));
}
