#include "analysis/summary/json_values.h"

static cJSON *
put(cJSON *object, const char *key, cJSON *value)
{
	cJSON_AddItemToObjectCS(object, key, value);
	return value;
}

cJSON *
put_object(cJSON *parent, const char *key)
{
	return put(parent, key, cJSON_CreateObject());
}

cJSON *
put_array(cJSON *parent, const char *key)
{
	return put(parent, key, cJSON_CreateArray());
}

void
put_null(cJSON *object, const char *key, const char *reason)
{
	g_autofree char *reason_key = g_strconcat(key, "_reason", NULL);

	put(object, key, cJSON_CreateNull());
	cJSON_AddStringToObject(object, reason_key,
	                        reason != NULL ? reason : "The ratings are too extreme for it.");
}

cJSON *
put_object_unless(cJSON *parent, const char *key, const char *reason)
{
	if (reason == NULL)
		return put_object(parent, key);
	put_null(parent, key, reason);
	return NULL;
}

void
put_flag(cJSON *object, const char *key, bool flag)
{
	put(object, key, cJSON_CreateBool(flag));
}

void
put_count(cJSON *object, const char *key, double count)
{
	put(object, key, cJSON_CreateNumber(count));
}

void
put_number(cJSON *object, const char *key, double value, const char *reason)
{
	if (isfinite(value))
		put(object, key, cJSON_CreateNumber(value + 0.0)); /* never -0 */
	else
		put_null(object, key, reason);
}

void
put_finding(cJSON *object, const char *key, Finding finding, const char *reason)
{
	if (finding == FINDING_UNKNOWN)
		put_null(object, key, reason);
	else
		put_flag(object, key, finding == FINDING_YES);
}

void
put_text(cJSON *object, const char *key, const char *text)
{
	if (text != NULL)
		put(object, key, cJSON_CreateString(text));
}

void
put_interval(cJSON *object, const char *value, const char *lower, const char *upper, Interval interval)
{
	put_number(object, value, interval.value, interval.reason);
	put_number(object, lower, interval.lower, interval.reason);
	put_number(object, upper, interval.upper, interval.reason);
}

/* NULL if it has no value. */
static cJSON *
put_estimate_object(cJSON *parent, const char *key, Estimate estimate)
{
	cJSON *object = put_object_unless(parent, key, isnan(estimate.value) ? estimate.reason : NULL);

	if (object != NULL) {
		put_interval(object, "value", "lower", "upper", estimate_interval(estimate));
		put_number(object, "se", estimate.se, estimate.reason);
		put_number(object, "df", estimate.df, estimate.reason);
	}
	return object;
}

static void
put_p(cJSON *object, Estimate estimate)
{
	put_number(object, "p", estimate_p(estimate), estimate.reason);
	if (estimate.holm > 0)
		put_number(object, "p_holm", estimate_p_holm(estimate), estimate.reason);
}

void
put_estimate(cJSON *parent, const char *key, Estimate estimate)
{
	put_estimate_object(parent, key, estimate);
}

void
put_difference(cJSON *parent, const char *key, Estimate difference)
{
	cJSON *object = put_estimate_object(parent, key, difference);
	Interval limits = estimate_interval90(difference);

	if (object != NULL) {
		put_number(object, "lower90", limits.lower, difference.reason);
		put_number(object, "upper90", limits.upper, difference.reason);
		put_p(object, difference);
	}
}

void
put_gap_test(cJSON *object, const Dataset *data, const GapTest *test)
{
	put_number(object, "d", test->d, test->gap.reason);
	put_count(object, "level", test->cut);
	put_number(object, "below", data->cut_count > 0 ? data->cuts[test->cut] : NAN, test->gap.reason);
	put_estimate(object, "gap", test->gap);
	put_p(object, test->gap);
}

static cJSON *
put_squares(cJSON *parent, const char *key, const AnovaTerm *term)
{
	cJSON *object = put_object(parent, key);

	put_number(object, "ss", term->ss, term->reason);
	put_count(object, "df", term->df);
	put_number(object, "ms", term->ms, term->reason);
	return object;
}

void
put_anova_term(cJSON *parent, const char *key, const AnovaTerm *term)
{
	cJSON *object = put_squares(parent, key, term);

	put_number(object, "f", term->f, term->reason);
	put_number(object, "p", term->p, term->reason);
}

void
put_anova_residual(cJSON *parent, const AnovaTerm *residual)
{
	put_squares(parent, "residual", residual);
}
