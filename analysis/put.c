#include "analysis/put.h"

#include "analysis/distributions.h"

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

cJSON *
append_object(cJSON *array)
{
	cJSON *object = cJSON_CreateObject();

	cJSON_AddItemToArray(array, object);
	return object;
}

void
put_null(cJSON *object, const char *key, const char *reason)
{
	g_autofree char *reason_key = g_strconcat(key, "_reason", NULL);

	put(object, key, cJSON_CreateNull());
	cJSON_AddStringToObject(object, reason_key,
	                        reason != NULL ? reason : "The ratings are too extreme for it.");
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
put_verdict(cJSON *object, const char *key, bool value, const char *reason)
{
	if (reason == NULL)
		put(object, key, cJSON_CreateBool(value));
	else
		put_null(object, key, reason);
}

void
put_text(cJSON *object, const char *key, const char *text)
{
	if (text != NULL)
		put(object, key, cJSON_CreateString(text));
}

cJSON *
put_estimate(cJSON *parent, const char *key, Estimate estimate)
{
	if (isnan(estimate.value)) {
		put_null(parent, key, estimate.reason);
		return NULL;
	}
	cJSON *object = put_object(parent, key);
	Limits limits = estimate_limits(estimate, 1 - ALPHA);

	put_number(object, "value", estimate.value, estimate.reason);
	put_number(object, "se", estimate.se, estimate.reason);
	put_number(object, "df", estimate.df, estimate.reason);
	put_number(object, "lower", limits.lower, estimate.reason);
	put_number(object, "upper", limits.upper, estimate.reason);
	return object;
}

cJSON *
put_difference(cJSON *parent, const char *key, Estimate difference)
{
	cJSON *object = put_estimate(parent, key, difference);
	Limits limits = estimate_limits(difference, EQUIVALENCE_CONFIDENCE);

	if (object != NULL) {
		put_number(object, "lower90", limits.lower, difference.reason);
		put_number(object, "upper90", limits.upper, difference.reason);
		put_number(object, "p", estimate_p(difference), difference.reason);
	}
	return object;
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

void
put_largest_gap(cJSON *object, const Estimate *gaps, guint count)
{
	guint largest = 0;
	double p = NAN;

	for (guint level = 0; level < count; level++) {
		p = fmin(p, estimate_p(gaps[level]));
		if (fabs(gaps[level].value) > fabs(gaps[largest].value) + 1e-12)
			largest = level;
	}
	put_number(object, "d", fabs(gaps[largest].value), gaps[largest].reason);
	put_count(object, "level", largest);
	put_estimate(object, "gap", gaps[largest]);
	put_number(object, "p", isnan(p) ? NAN : fmin(1, count * p), gaps[largest].reason);
}

void
put_holm(const GPtrArray *family)
{
	g_autofree double *p = g_new0(double, family->len + 1);

	for (guint i = 0; i < family->len; i++)
		p[i] = cJSON_GetNumberValue(json_get(family->pdata[i], "p"));
	holm_correct(p, family->len);
	for (guint i = 0; i < family->len; i++)
		put_number(family->pdata[i], "p_holm", p[i], json_text(family->pdata[i], "p_reason"));
}

void
put_significance(cJSON *object, const char *key, const cJSON *test)
{
	put_verdict(object, key, cJSON_GetNumberValue(json_get(test, "p_holm")) < ALPHA,
	            json_text(test, "p_holm_reason"));
}
