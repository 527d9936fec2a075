/* Flinch's own parsers, each behind a function that takes any bytes and asserts what must hold of the result.
 */
#pragma once

#include <glib.h>

typedef struct {
	const char *name; /* also that of its folder in tests/fuzz/inputs */
	void (*feed)(GBytes *input);
} FuzzTarget;

/* Ends in an empty one. */
extern const FuzzTarget FUZZ_TARGETS[];
