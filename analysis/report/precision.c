#include "analysis/report/precision.h"

#include <math.h>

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
