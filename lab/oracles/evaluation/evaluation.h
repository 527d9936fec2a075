/* Scores oracles on labelled pairs, and trains the learned comparator on them. */
#pragma once

#include "lab/oracles/evaluation/pairs.h"
#include "lab/result/result.h"

/* Lists of paths or names end in NULL, and may be NULL. */
typedef struct {
	const char *pairs;
	char **oracles; /* "learned" is the one trained here; NULL gives it and all named oracles */
	char **train;   /* other applications' pairs. With them, it learns nothing from `pairs`. */
	char **mutants; /* their faults are added to whatever it learns from */
	guint32 seed;
} EvaluationOptions;

Result *evaluation_run(const EvaluationOptions *options, GError **error);

/* Trains on all the pairs and the mutants' faults, and saves the comparator. */
Result *evaluation_learn(char **pairs, char **mutants, const char *path, GError **error);
