/* Splits labelled pairs for cross-validation, so that no fault is both learned from and tested on. */
#pragma once

#include "lab/oracles/evaluation/pairs.h"

#define FOLDS 10

typedef struct {
	guint fault_count;
	guint *fault_of;  /* for each pair, from 0 */
	guint fold_count; /* FOLDS, unless there are fewer faults */
	guint *fold_of;   /* for each pair, from 0 */
} Folds;

/* Shuffles the faults and assigns them to folds in turn, kind by kind, so that each fold has all kinds. */
Folds *folds_new(const Pairs *pairs, GRand *random);
void folds_free(Folds *folds);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Folds, folds_free)
