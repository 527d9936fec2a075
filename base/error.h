/*
 * Flinch's errors. A message gives the place, the cause and the remedy, and is reported once, by the command
 * or the request.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define FLINCH_ERROR (flinch_error_quark())

typedef enum {
	ERROR_USAGE,        /* the command line makes no sense */
	ERROR_INVALID,      /* the user's input is wrong */
	ERROR_TOO_LARGE,    /* the input is past a stated limit */
	ERROR_UNKNOWN_USER, /* nobody is signed in */
	ERROR_FORBIDDEN,
	ERROR_RATE_LIMITED,
	ERROR_WRONG_METHOD,
	ERROR_NOT_FOUND,   /* no such study, rater or file */
	ERROR_CONFLICT,    /* the state of things does not allow it */
	ERROR_UNAVAILABLE, /* trying again later may work */
	ERROR_INTERNAL,
} ErrorCode;

GQuark flinch_error_quark(void);

/* Sets the error and returns false, for `return error_set(...)`. */
bool error_set(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
