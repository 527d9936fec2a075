/* Labelled pairs of pages, from a table or a fault set. docs/lab/evaluate.md has the format. */
#pragma once

#include "lab/oracles/learned/regression.h"
#include "lab/oracles/oracle/oracle.h"

#define PAIRS_MOST_ORACLES 64

typedef enum {
	LABEL_HARMLESS,
	LABEL_FAULT,
	LABEL_OTHER, /* only counted: never scored or learned from */
	LABELS,
} Label;

extern const char *const LABEL_NAMES[LABELS];

typedef struct {
	Label label;
	const char *fault; /* interned, like `kind`; each pair that names none has its own */
	const char *kind;
	guint row;
	guint row_number; /* as a spreadsheet counts */
	bool taught_mask;
	bool bytes_differ;   /* what a plain diff would flag */
	bool status_differs; /* or no page came. Every oracle flags that. */
	guint64 alarms;      /* bit i for oracle i */
	double features[FEATURES];
} Pair;

typedef struct {
	char *path;  /* of the table */
	GArray *all; /* Pair */
	guint masked_places;
} Pairs;

/* Learns a mask for each application, then measures each pair and runs the oracles, which may be NULL. */
Pairs *pairs_read(const char *path, const GPtrArray *oracles, GError **error);
void pairs_free(Pairs *pairs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pairs, pairs_free)

static inline Pair *
pairs_at(const Pairs *pairs, guint index)
{
	return &g_array_index(pairs->all, Pair, index);
}

/* Appends it to an array of Example, unless its label is LABEL_OTHER. */
void pair_add_example(const Pair *pair, GArray *examples);

/* The same for each pair in each of the files, which may be NULL; or for their faults alone. */
bool pairs_read_examples(char **paths, bool faults_only, GArray *examples, GError **error);
