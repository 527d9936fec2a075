#include "analysis/report/precision.h"

#include "base/json_path.h"

#include <math.h>

#define USUAL_SPAN 2.5 /* up to ten times this, a scale prints as 0-4 does */

/* The powers of ten by which the scale is wider than the usual one. */
static int
magnitude_of(const cJSON *view)
{
	double span = json_number_at(view, "scale.maximum") - json_number_at(view, "scale.minimum");
	bool is_usual = json_at(view, "scale.levels") != NULL && json_at(view, "settings.levels") == NULL;

	return is_usual || !(span > 0) ? 0 : (int)floor(log10(span / USUAL_SPAN));
}

Precision
precision_of(const cJSON *view, Unit unit, NumberFormat usual)
{
	static const NumberFormat FIXED[] = { FORMAT_COUNT, FORMAT_ONE, FORMAT_TWO, FORMAT_THREE };

	if (unit == UNIT_NONE)
		return (Precision){ usual };
	int decimals = (usual == FORMAT_THREE ? 3 : 2) - (unit == UNIT_RATING ? 1 : 2) * magnitude_of(view);

	return decimals < (int)G_N_ELEMENTS(FIXED) ? (Precision){ FIXED[MAX(decimals, 0)] }
	                                           : (Precision){ FORMAT_PLAIN, decimals };
}

static double
rounded(Precision precision, double number)
{
	double unit = pow(10, precision.decimals);

	return precision.decimals > 0 ? round(number * unit) / unit + 0.0 : number;
}

char *
precision_format(Precision precision, double estimate, double lower, double upper)
{
	g_autofree char *digits = number_format_interval(rounded(precision, estimate), rounded(precision, lower),
	                                                 rounded(precision, upper), precision.format);
	GString *text = g_string_new(digits);

	if (precision.format == FORMAT_PLAIN)
		g_string_replace(text, "-", "\u2212", 0); /* as the other formats have it */
	return g_string_free(text, false);
}
