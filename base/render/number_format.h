/* Numbers as a paper prints them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
	FORMAT_PLAIN,   /* 0.25, in full */
	FORMAT_COUNT,   /* 18,204 */
	FORMAT_ONE,     /* 18.5 */
	FORMAT_TWO,     /* 1.84 */
	FORMAT_THREE,   /* 0.556 */
	FORMAT_PERCENT, /* 38.7% */
	FORMAT_POINTS,  /* a difference of shares, in percentage points: 17.1 */
	FORMAT_P,       /* 0.032 or < 0.001 */
	FORMAT_P_IS,    /* p = 0.032 or p < 0.001 */
	FORMAT_DIGITS,  /* five significant digits: 142.88 or 3.4204e-05 */
	FORMATS,
} NumberFormat;

/* By its name in a template: plain, count, 1, 2, 3, percent, points, p, p-is or digits. */
bool number_format_parse(const char *name, NumberFormat *format);

/* All but FORMAT_PLAIN use a true minus sign, and never give "-0.00". NaN gives a dash. */
char *number_format(double number, NumberFormat format);

/* 0.56 [0.53, 0.58], or the estimate alone if a limit is NaN. */
char *number_format_interval(double estimate, double lower, double upper, NumberFormat format);
