#include "base/origin.h"

#include <glib.h>

static const char *const NAMES[ORIGINS] = { "real", "manual", "mutant", "none" };

const char *
origin_name(Origin origin)
{
	return NAMES[origin];
}

bool
origin_parse(const char *name, Origin *origin)
{
	for (Origin candidate = 0; candidate < ORIGINS; candidate++) {
		if (g_ascii_strcasecmp(name, NAMES[candidate]) == 0) {
			*origin = candidate;
			return true;
		}
	}
	return false;
}
