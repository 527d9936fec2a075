#include "lab/oracles/evaluation/folds.h"

typedef struct {
	const Pair *representative; /* its first pair that is a fault, or else harmless, or else any */
	guint number;
	double random_key;
} FaultGroup;

static int
rank_of(const Pair *pair)
{
	return pair->label == LABEL_FAULT ? 0 : pair->label == LABEL_HARMLESS ? 1 : 2;
}

static int
by_kind_then_random(const void *left, const void *right)
{
	const FaultGroup *a = left, *b = right;

	return (rank_of(a->representative) - rank_of(b->representative)) ?: strcmp(a->representative->kind, b->representative->kind) ?: (a->random_key > b->random_key) - (a->random_key < b->random_key);
}

static GArray *
gather_faults(const Pairs *pairs, guint *fault_of, GRand *random)
{
	GArray *faults = g_array_new(false, false, sizeof(FaultGroup));
	g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < pairs->all->len; i++) {
		const Pair *pair = pairs_at(pairs, i);

		if (!g_hash_table_contains(numbers, pair->fault)) {
			FaultGroup fault = { pair, faults->len, g_rand_double(random) };

			g_hash_table_insert(numbers, (char *)pair->fault, GUINT_TO_POINTER(fault.number));
			g_array_append_val(faults, fault);
		}
		fault_of[i] = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, pair->fault));

		FaultGroup *fault = &g_array_index(faults, FaultGroup, fault_of[i]);
		if (rank_of(pair) < rank_of(fault->representative))
			fault->representative = pair;
	}
	return faults;
}

Folds *
folds_new(const Pairs *pairs, GRand *random)
{
	Folds *folds = g_new(Folds, 1);
	guint *fault_of = g_new(guint, pairs->all->len);
	g_autoptr(GArray) faults = gather_faults(pairs, fault_of, random);
	g_autofree guint *fold_of_fault = g_new(guint, faults->len);

	*folds = (Folds){ faults->len, fault_of, MIN(faults->len, FOLDS), g_new(guint, pairs->all->len) };
	g_array_sort(faults, by_kind_then_random);
	for (guint i = 0; i < faults->len; i++)
		fold_of_fault[g_array_index(faults, FaultGroup, i).number] = i % FOLDS;
	for (guint i = 0; i < pairs->all->len; i++)
		folds->fold_of[i] = fold_of_fault[fault_of[i]];
	return folds;
}

void
folds_free(Folds *folds)
{
	g_free(folds->fault_of);
	g_free(folds->fold_of);
	g_free(folds);
}
