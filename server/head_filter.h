/*
 * Checks a request's head before Kore parses it. Kore drops headers after the 23rd, refuses a request over
 * any application's odd cookie, and buffers a body that is longer than declared; docs/architecture.md has the
 * list.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define LONGEST_HEAD 16384
#define USUAL_FORM_SIZE 4096 /* larger forms are refused first when the server is busy */
#define LARGEST_FORM (256 * 1024)
#define LARGEST_UPLOAD (G_GUINT64_CONSTANT(4) << 30)

typedef struct {
	int refusal; /* an HTTP status, or 0 */
	const char *reason;
	size_t length;    /* of the buffer's content afterwards */
	bool is_complete; /* the whole head has arrived; the next two are set only then */
	guint64 body_length;
	bool expects_continue;
} HeadCheck;

/*
 * `buffer` has room for LONGEST_HEAD bytes, and holds all that has arrived of one request. Once its head
 * is complete and valid, the head is cut down in place to the headers that Flinch reads. Only a PUT with a
 * token that `signing_key` signed may be larger than a form.
 */
HeadCheck head_filter_run(char *buffer, size_t length, const char *signing_key);
