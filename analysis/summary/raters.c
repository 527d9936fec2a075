/* Which raters are strict or lenient? Each is set against the other raters of the same items. */
#include "analysis/summary/parts.h"

static cJSON *
append_rater(cJSON *list, const char *name, const RaterFit *rater)
{
	cJSON *row = json_append_object(list);
	Limits limits = estimate_limits(rater->bias, 1 - ALPHA);

	put_text(row, "rater", name);
	put_count(row, "ratings", rater->ratings);
	put_number(row, "mean", rater->sum / rater->ratings, NULL);
	put_number(row, "bias", rater->bias.value, rater->bias.reason);
	put_number(row, "lower", limits.lower, rater->bias.reason);
	put_number(row, "upper", limits.upper, rater->bias.reason);
	put_number(row, "correlation", rater->correlation, rater_why_no_correlation(rater));
	return row;
}

/* Lists those with a significant p and a key below 0, the lowest key first. */
static void
put_marked(cJSON *list, const Dataset *data, const RaterFit *raters, const double *p, const double *keys)
{
	guint count = data->sample->rater_count;
	g_autofree double *marked = g_new0(double, count + 1);

	for (guint i = 0; i < count; i++)
		marked[i] = p[i] < ALPHA && keys[i] < 0 ? keys[i] : INFINITY;
	g_autofree guint *order = order_of(marked, count);

	for (const guint *i = order; i < order + count && isfinite(marked[*i]); i++)
		put_number(append_rater(list, data->ratings->raters[*i], &raters[*i]), "p_holm", p[*i], NULL);
}

static void
put_biased(cJSON *object, const Dataset *data, const RaterFit *raters)
{
	guint count = data->sample->rater_count;
	g_autofree double *p = g_new0(double, count + 1);
	g_autofree double *biases = g_new0(double, count + 1);
	g_autofree double *negated = g_new0(double, count + 1);

	for (guint i = 0; i < count; i++) {
		p[i] = estimate_p(raters[i].bias);
		biases[i] = raters[i].bias.value;
		negated[i] = -biases[i];
	}
	holm_correct(p, count);
	put_marked(put_array(object, "strict"), data, raters, p, negated);
	put_marked(put_array(object, "lenient"), data, raters, p, biases);
}

void
summary_put_raters(cJSON *summary, const Dataset *data, const RaterFit *raters)
{
	cJSON *object = put_object(summary, "raters");

	put_biased(object, data, raters);
	put_number(object, "typical_correlation", rater_typical_correlation(raters, data->sample->rater_count),
	           "No rater shares enough items with varied ratings.");

	cJSON *all = put_array(object, "all");
	for (guint i = 0; i < data->sample->rater_count; i++)
		append_rater(all, data->ratings->raters[i], &raters[i]);
}
