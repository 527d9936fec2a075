#include "analysis/report/view_values.h"

#include <math.h>

void
set_number(cJSON *object, const char *key, double number)
{
	json_set(object, key, isfinite(number) ? cJSON_CreateNumber(number) : NULL);
}

void
set_flag(cJSON *object, const char *key, bool flag)
{
	json_set(object, key, cJSON_CreateBool(flag));
}

cJSON *
add_part(cJSON *parent, const char *key, bool exists)
{
	cJSON *part = exists ? cJSON_CreateObject() : NULL;

	json_set(parent, key, part);
	return part;
}

void
set_formatted(cJSON *object, const char *key, double number, Precision precision)
{
	g_autofree char *text = isfinite(number) ? precision_format(precision, number, NAN, NAN) : NULL;

	json_set_text(object, key, text);
}

cJSON *
add_interval(cJSON *parent, const char *key, Interval interval, Precision precision)
{
	cJSON *figure = add_part(parent, key, true);

	set_formatted(figure, "value", interval.value, precision);
	set_formatted(figure, "lower", interval.lower, precision);
	set_formatted(figure, "upper", interval.upper, precision);
	set_flag(figure, "is_negative", interval.value < 0);
	json_set_text(figure, "reason", isnan(interval.lower) ? interval.reason : NULL);
	return figure;
}

cJSON *
add_test(cJSON *parent, const char *key, Estimate estimate, Precision precision)
{
	cJSON *figure = add_interval(parent, key, estimate_interval(estimate), precision);

	set_formatted(figure, "p", estimate_p_holm(estimate), AS(FORMAT_P_IS));
	set_flag(figure, "is_corrected", estimate.holm > 1);
	return figure;
}
