/* Where an item's fault came from. */
#pragma once

#include <stdbool.h>

typedef enum {
	ORIGIN_REAL,
	ORIGIN_MANUAL,
	ORIGIN_MUTANT,
	ORIGIN_NONE, /* a fault-free control */
	ORIGINS,
} Origin;

const char *origin_name(Origin origin);

/* Accepts the names in any letter case. */
bool origin_parse(const char *name, Origin *origin);
