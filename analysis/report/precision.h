/* How a number is printed in a sentence, a table or a chart. */
#pragma once

#include "base/render/number_format.h"

typedef struct {
	NumberFormat format;
	int decimals; /* to round to, where that is more than any fixed format has */
} Precision;

#define AS(format) ((Precision){ format })

/* As number_format_interval. */
char *precision_format(Precision precision, double estimate, double lower, double upper);
