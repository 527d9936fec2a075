#include "base/fault_set/answer_key.h"

#include "base/text.h"

#include <math.h>

static const char *const NAMES[] = { "", "practice", "check" };

const char *
screening_name(ScreeningKind kind)
{
	return kind != SCREENING_NONE ? NAMES[kind] : NULL;
}

/* pandas writes 3.0 in a column that has gaps. */
static bool
parse_rating(const char *text, int *rating, GError **error)
{
	if (text == NULL || *text == '\0')
		return true;

	double number = text_to_number(text);

	if (number != floor(number) || number < 0 || number > HIGHEST_RATING)
		return error_set(error, ERROR_INVALID, "\"%s\" is not a rating. Write a number from 0 to 4.", text);
	*rating = number;
	return true;
}

bool
answer_key_parse(const char *kind, const char *lowest, const char *highest, Origin origin, AnswerKey *key,
                 GError **error)
{
	bool is_fault = origin != ORIGIN_NONE;

	*key = (AnswerKey){ SCREENING_NONE, is_fault, is_fault ? HIGHEST_RATING : 0 };
	while (g_ascii_strcasecmp(kind, NAMES[key->kind]) != 0) {
		if (key->kind++ == SCREENING_CHECK)
			return error_set(error, ERROR_INVALID,
			                 "\"%s\" is no kind of screening. Write practice, check, or nothing.", kind);
	}
	if (key->kind == SCREENING_NONE)
		return true;
	if (!parse_rating(lowest, &key->lowest_right, error) ||
	    !parse_rating(highest, &key->highest_right, error))
		return false;
	return key->lowest_right <= key->highest_right ||
	       error_set(error, ERROR_INVALID, "No rating would be right: the lowest is %d, and the highest %d.",
	                 key->lowest_right, key->highest_right);
}
