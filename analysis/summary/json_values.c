#include "analysis/summary/json_values.h"

#include "analysis/math/distributions.h"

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

static cJSON *
put_interval(cJSON *parent, const char *key, Estimate estimate, double confidence)
{
	if (isnan(estimate.value)) {
		put_null(parent, key, estimate.reason);
		return NULL;
	}
	cJSON *object = put_object(parent, key);
	Limits limits = estimate_limits(estimate, confidence);

	put_number(object, "value", estimate.value, estimate.reason);
	put_number(object, "se", estimate.se, estimate.reason);
	put_number(object, "df", estimate.df, estimate.reason);
	put_number(object, "lower", limits.lower, estimate.reason);
	put_number(object, "upper", limits.upper, estimate.reason);
	return object;
}

cJSON *
put_estimate(cJSON *parent, const char *key, Estimate estimate)
{
	return put_interval(parent, key, estimate, 1 - ALPHA);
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

/* By p, and then by size. The margins keep rounding from deciding. */
static bool
is_clearer(Estimate a, Estimate b)
{
	double p_a = fmin(2, estimate_p(a)), p_b = fmin(2, estimate_p(b)); /* 2 if undefined */

	if (fabs(p_a - p_b) > 1e-9 * p_b)
		return p_a < p_b;
	return fabs(a.value) > fabs(b.value) + 1e-12;
}

void
put_gaps(cJSON *object, const Estimate *gaps, guint count)
{
	guint clearest = 0;
	double largest = 0;

	for (guint level = 0; level < count; level++) {
		largest = fmax(largest, fabs(gaps[level].value));
		if (is_clearer(gaps[level], gaps[clearest]))
			clearest = level;
	}
	double p = count * estimate_p(gaps[clearest]);

	put_number(object, "d", largest, NULL);
	put_count(object, "level", clearest);
	put_interval(object, "gap", gaps[clearest], 1 - ALPHA / count);
	put_number(object, "p", p > 1 ? 1 : p, gaps[clearest].reason);
}

void
put_holm(const GPtrArray *family)
{
	g_autofree double *p = g_new0(double, family->len + 1);

	for (guint i = 0; i < family->len; i++)
		p[i] = json_number(family->pdata[i], "p");
	holm_correct(p, family->len);
	for (guint i = 0; i < family->len; i++)
		put_number(family->pdata[i], "p_holm", p[i], json_text(family->pdata[i], "p_reason"));
}

void
put_significance(cJSON *object, const char *key, const cJSON *test)
{
	put_verdict(object, key, json_number(test, "p_holm") < ALPHA, json_text(test, "p_holm_reason"));
}
