#include "analysis/comparison/contrast.h"

static bool
is_within(Limits limits, double margin)
{
	return limits.lower > -margin && limits.upper < margin;
}

Contrast
contrast_of(const Dataset *data, const Group *a, const Group *b, Differ *differ)
{
	Contrast contrast = { differ(data, a, b, SCORE_RATING), differ(data, a, b, SCORE_SEVERE) };

	if (data->level_count > 0 && !data->scale_is_known)
		contrast.severe = estimate_undefined(
		    "Nobody gave a severe rating. If the scale is 0-4 all the same, say so with the setting \"levels\".");
	Limits mean = estimate_limits(contrast.mean, EQUIVALENCE_CONFIDENCE);
	Limits severe = estimate_limits(contrast.severe, EQUIVALENCE_CONFIDENCE);

	contrast.mean_within_margin = is_within(mean, data->mean_margin);
	contrast.severe_within_margin = is_within(severe, data->settings->share_margin);
	if (severe.lower > -data->settings->share_margin)
		contrast.at_least_as_severe = CLAIM_SUPPORTED;
	else if (severe.upper < 0)
		contrast.at_least_as_severe = CLAIM_REFUTED;
	return contrast;
}

KsTest
contrast_ks(const Dataset *data, const Group *a, const Group *b)
{
	g_autofree double *means_a = group_sorted_means(data, a);
	g_autofree double *means_b = group_sorted_means(data, b);

	return ks_test(means_a, a->count, means_b, b->count);
}
