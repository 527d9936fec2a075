/* Replays user sessions on the subject, each from a known state (Sprenkle et al. 2005). */
#pragma once

#include "lab/faults/replay/client.h"
#include "lab/faults/subject/app.h"

#define ALL_STEPS G_MAXUINT

typedef enum {
	STATE_ORIGINAL, /* what all earlier sessions left, chosen or not, on the unmodified application */
	STATE_INITIAL,  /* the subject's own, for every session */
	STATE_CARRIED,  /* what the chosen session before it left */
	STATE_MODES,
} StateMode;

extern const char *const STATE_NAMES[STATE_MODES + 1];

typedef struct {
	const Subject *subject;
	App *app;
	GPtrArray *sessions; /* Session: all of the subject's */
	GArray *chosen;      /* guint: positions in `sessions`, rising */
	StateMode mode;
	guint saved_states;
	GBytes *patch; /* what is seeded, or NULL */
} Replay;

/* One session's replay. */
typedef struct {
	const Session *session;
	Client *client;     /* with the cookies that it ended with */
	GPtrArray *replies; /* Reply: one for each step, up to one that timed out */
	double seconds;
	bool is_late;
} Visit;

void visit_free(Visit *visit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Visit, visit_free)

/* The page that the user had in front of them when they took that step, or NULL. */
const Reply *visit_page_before(const Visit *visit, guint step);

/* `only` names the chosen sessions; NULL chooses all. Nothing is started yet. */
Replay *replay_new(const Subject *subject, char **only, StateMode mode, GError **error);
void replay_free(Replay *replay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Replay, replay_free)

/* The `nth` of the chosen sessions. */
const Session *replay_chosen(const Replay *replay, guint nth);

/* Seeds a fault, in place of any before it. NULL gives the unmodified application. */
bool replay_set_fault(Replay *replay, GBytes *patch, GError **error);

/* Restores the state of the `nth` chosen session and takes its first `steps`, within `seconds`. */
Visit *replay_visit(Replay *replay, guint nth, guint steps, double seconds, GError **error);
