/* Tries a model on ratings that it did not learn from, by cross-validation. */
#pragma once

#include "lab/severity/model/training.h"

#define HELD_OUT_FOLDS 5

typedef enum {
	HOLD_ITEMS = 1 << 0, /* a family stays together */
	HOLD_RATERS = 1 << 1,
} Held;

/* What was guessed of one rating, by a model and by a constant that both never saw its item, its rater, or
 * either. */
typedef struct {
	float severity;
	guint8 level, constant_level; /* the constant is the commonest rating, or the commonest kind of fault */
	bool is_severe, constant_is_severe;
} Guess;

/* A guess for each rating. NULL if there is but one rater or family to hold out. */
Guess *held_out_guess(const Training *training, Held held, double catch, guint seed);

/* Adds the figures for one origin's items, or for NULL all faulty ones. docs/lab/severity.md defines them. */
void held_out_score(cJSON *row, const Training *training, const Guess *guesses, const char *origin);
