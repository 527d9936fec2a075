/* How many decimals a number gets, where that depends on the scale of the ratings. */
#pragma once

#include "base/json.h"
#include "base/render/number_format.h"

typedef enum {
	UNIT_NONE,
	UNIT_RATING,
	UNIT_SQUARED_RATING,
} Unit;

typedef struct {
	NumberFormat format;
	int decimals; /* to round to, where that is more than any fixed format has */
} Precision;

/* `usual` is the format on the 0-4 scale: FORMAT_TWO or FORMAT_THREE, unless there is no unit. */
Precision precision_of(const cJSON *view, Unit unit, NumberFormat usual);

/* As number_format_interval. */
char *precision_format(Precision precision, double estimate, double lower, double upper);
