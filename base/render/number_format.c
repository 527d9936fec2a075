#include "base/render/number_format.h"

#include <math.h>

static const char *const NAMES[FORMATS] = { "plain",   "count",  "1", "2",    "3",
	                                        "percent", "points", "p", "p-is", "digits" };

bool
number_format_parse(const char *name, NumberFormat *format)
{
	for (NumberFormat candidate = 0; candidate < FORMATS; candidate++) {
		if (g_str_equal(name, NAMES[candidate])) {
			*format = candidate;
			return true;
		}
	}
	return false;
}

static char *
fixed(const char *before, double number, const char *precision, const char *after)
{
	char digits[DBL_MAX_10_EXP + 8];
	GString *text = g_string_new(g_ascii_formatd(digits, sizeof digits, precision, fabs(number)));

	for (int comma = (int)strcspn(digits, ".") - 3; comma > 0; comma -= 3)
		g_string_insert_c(text, comma, ',');
	if (number < 0 && strpbrk(digits, "123456789") != NULL)
		g_string_prepend(text, "\u2212");
	return g_string_free(g_string_append(g_string_prepend(text, before), after), false);
}

/* A p just below 0.05 gets the decimals that it needs to stay below. */
static char *
p_value(double p, bool with_letter)
{
	if (p < 0.001)
		return g_strdup(with_letter ? "p\u00A0<\u00A00.001" : "<\u00A00.001");
	if (p < 0.05 && p >= 0.0495)
		return fixed(with_letter ? "p\u00A0=\u00A0" : "", MIN(p, 0.0499), "%.4f", "");
	return fixed(with_letter ? "p\u00A0=\u00A0" : "", p, "%.3f", "");
}

char *
number_format(double number, NumberFormat format)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];

	if (!isfinite(number))
		return g_strdup("\u2013");
	switch (format) {
	case FORMAT_COUNT:
		return fixed("", number, "%.0f", "");
	case FORMAT_ONE:
		return fixed("", number, "%.1f", "");
	case FORMAT_TWO:
		return fixed("", number, "%.2f", "");
	case FORMAT_THREE:
		return fixed("", number, "%.3f", "");
	case FORMAT_PERCENT:
	case FORMAT_POINTS:
		return fixed("", number * 100, "%.1f", format == FORMAT_PERCENT ? "%" : "");
	case FORMAT_P:
	case FORMAT_P_IS:
		return p_value(number, format == FORMAT_P_IS);
	case FORMAT_DIGITS:
		g_ascii_formatd(digits, sizeof digits, "%.5g", fabs(number));
		return g_strconcat(number < 0 ? "\u2212" : "", digits, NULL);
	default:
		/* Most are whole, and printf is several times slower with a double. */
		if (fabs(number) <= G_MAXINT && number == (int)number)
			return g_strdup_printf("%d", (int)number);
		return g_strdup(g_ascii_formatd(digits, sizeof digits, "%.15g", number));
	}
}

char *
number_format_interval(double estimate, double lower, double upper, NumberFormat format)
{
	NumberFormat bare = format == FORMAT_PERCENT ? FORMAT_POINTS : format;
	g_autofree char *middle = number_format(estimate, format);
	g_autofree char *from = number_format(lower, bare);
	g_autofree char *to = number_format(upper, bare);

	return isfinite(lower) && isfinite(upper) ? g_strdup_printf("%s [%s,\u00A0%s]", middle, from, to)
	                                          : g_steal_pointer(&middle);
}
