/* Evaluates a model on ratings that it did not learn from, by cross-validation. */
#pragma once

#include "lab/severity/model/training.h"

#define HELD_OUT_FOLDS 5

typedef enum {
	HOLD_ITEMS = 1 << 0, /* a family stays together */
	HOLD_RATERS = 1 << 1,
} HoldOut;

/*
 * The predictions of one rating by the model and by a constant baseline, made without its item, its rater, or
 * both.
 */
typedef struct {
	float severity;
	guint8 level, constant_level; /* the constant is the commonest rating, or the commonest kind of fault */
	bool is_severe, constant_is_severe;
} HeldOutPrediction;

/* A prediction for each rating. NULL if there is only one rater or family to hold out. */
HeldOutPrediction *held_out_predict(const Training *training, HoldOut held, double recall, guint seed);

/* Adds the figures for one origin's items, or for NULL all faulty ones. docs/lab/severity.md defines them. */
void held_out_score(cJSON *row, const Training *training, const HeldOutPrediction *predictions,
                    const char *origin);
