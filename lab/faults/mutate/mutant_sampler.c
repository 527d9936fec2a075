#include "lab/faults/mutate/mutant_sampler.h"

#include "base/folder.h"
#include "base/shuffle.h"
#include "base/text.h"

static GRand *
random_new(guint32 seed, const char *purpose)
{
	return g_rand_new_with_seed_array((const guint32[]){ seed, g_str_hash(purpose) }, 2);
}

guint *
random_order(guint count, guint32 seed, const char *purpose)
{
	g_autoptr(GRand) random = random_new(seed, purpose);

	return shuffled_indexes(count, random);
}

static void
source_file_free(void *data)
{
	SourceFile *file = data;

	g_free(file->path);
	g_free(file->text);
	g_free(file);
}

static bool
is_in_language(const Language *language, const char *path)
{
	const char *ending = strrchr(path, '.');

	return ending != NULL && g_strv_contains(language->endings, ending) && strpbrk(path, "\t\n") == NULL;
}

typedef struct {
	Urn *urn;
	const Subject *subject;
	const Coverage *executed; /* NULL for all files */
} SourceWalk;

static WalkStep
add_source_file(const FolderEntry *entry, void *data, GError **error G_GNUC_UNUSED)
{
	const SourceWalk *walk = data;
	const char *path = entry->relative;

	if (!is_in_language(walk->urn->language, path) || !subject_may_mutate(walk->subject, path) ||
	    (walk->executed != NULL && coverage_file(walk->executed, path) == NULL))
		return WALK_CONTINUE;

	g_autoptr(GBytes) content = text_load(entry->path, LANGUAGE_MOST_FILE_BYTES, NULL);
	g_autofree char *text = content != NULL ? text_from_bytes(content) : NULL;
	if (text != NULL && strlen(text) == g_bytes_get_size(content)) {
		const SourceFile file = { g_strdup(path), g_steal_pointer(&text) };

		g_ptr_array_add(walk->urn->files, g_memdup2(&file, sizeof file));
	}
	return WALK_CONTINUE;
}

static const Coverage *
session_coverage(const Urn *urn, const Session *session)
{
	for (guint i = 0; urn->coverages != NULL && i < urn->coverages->len; i++) {
		const Coverage *coverage = urn->coverages->pdata[i];

		if (g_str_equal(coverage->name, session->name))
			return coverage;
	}
	return NULL;
}

bool
urn_session_reaches(const Urn *urn, const Session *session, const Fault *fault)
{
	const Coverage *coverage = *fault->file != '\0' ? session_coverage(urn, session) : NULL;

	return coverage == NULL || coverage_reaches(coverage, fault->file, fault->first_line, fault->last_line);
}

/* What the chosen sessions executed or, if the coverage does not name them all, what anything did. */
static Coverage *
read_coverage(Urn *urn, const Replay *replay, GError **error)
{
	g_autoptr(GPtrArray) chosen = g_ptr_array_new();

	if ((urn->coverages = lcov_read(urn->options.coverage, error)) == NULL)
		return NULL;
	for (guint i = 0; i < urn->coverages->len; i++)
		coverage_make_relative(urn->coverages->pdata[i], replay->subject->source);
	for (guint nth = 0; nth < replay->chosen->len; nth++) {
		const Coverage *own = session_coverage(urn, replay_chosen(replay, nth));

		if (own == NULL)
			return coverage_sum(urn->coverages);
		g_ptr_array_add(chosen, (Coverage *)own);
	}
	return coverage_sum(chosen);
}

typedef struct {
	double place;
	const Mutation *mutation;
} Lot;

static int
compare_lots(const void *a, const void *b)
{
	double difference = ((const Lot *)a)->place - ((const Lot *)b)->place;

	return (difference > 0) - (difference < 0);
}

/* Each operator's mutants are shuffled and spread evenly from 0 to 1, so each has the same chance to come
 * first. */
static void
fill(Urn *urn, const GArray *all, const Coverage *executed)
{
	g_autoptr(GArray) lots = g_array_new(false, false, sizeof(Lot));

	for (Operator kind = 0; kind < OPERATORS; kind++) {
		guint first = lots->len;

		for (guint i = 0; i < all->len && (urn->options.operators & 1U << kind); i++) {
			const Lot lot = { 0, &g_array_index(all, Mutation, i) };
			const Mutation *m = lot.mutation;

			if (m->kind == kind &&
			    (executed == NULL || coverage_reaches(executed, m->file->path, m->first_line, m->last_line)))
				g_array_append_val(lots, lot);
		}

		guint count = urn->possible[kind] = lots->len - first;
		g_autofree guint *ranks = random_order(count, urn->options.seed, OPERATOR_NAMES[kind]);
		g_autoptr(GRand) random = random_new(urn->options.seed + kind, "offset");
		double offset = g_rand_double(random);

		for (guint i = 0; i < count; i++)
			g_array_index(lots, Lot, first + i).place = (ranks[i] + offset) / count;
	}
	g_array_sort(lots, compare_lots);
	for (guint i = 0; i < lots->len; i++)
		g_array_append_vals(urn->mutations, g_array_index(lots, Lot, i).mutation, 1);
}

static bool
find_mutations(Urn *urn, const Replay *replay, GError **error)
{
	g_autoptr(GArray) all = g_array_new(false, false, sizeof(Mutation));
	g_autoptr(Coverage) executed = urn->options.coverage != NULL ? read_coverage(urn, replay, error) : NULL;

	if ((urn->options.coverage != NULL && executed == NULL) ||
	    (urn->language = language_find(replay->subject->language, error)) == NULL)
		return false;
	folder_walk(replay->app->copy, WALK_FOLLOW_LINKS, add_source_file,
	            &(SourceWalk){ urn, replay->subject, executed }, NULL);
	if (!urn->language->find_mutations(urn->files, all, error))
		return false;
	fill(urn, all, executed);
	return urn->mutations->len > 0 ||
	       error_set(error, ERROR_INVALID,
	                 "There is nothing to mutate in %s. Check \"mutate\" and \"exclude\"%s.",
	                 replay->subject->source,
	                 executed != NULL ? ", and that the coverage names files of that folder" : "");
}

Urn *
urn_new(const Replay *replay, const UrnOptions *options, GError **error)
{
	g_autoptr(Urn) urn = g_new(Urn, 1);

	*urn = (Urn){ .options = *options,
		          .files = g_ptr_array_new_with_free_func(source_file_free),
		          .mutations = g_array_new(false, false, sizeof(Mutation)),
		          .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
	return options->operators == 0 || find_mutations(urn, replay, error) ? g_steal_pointer(&urn) : NULL;
}

void
urn_free(Urn *urn)
{
	g_ptr_array_unref(urn->files);
	g_array_unref(urn->mutations);
	g_clear_pointer(&urn->coverages, g_ptr_array_unref);
	g_hash_table_unref(urn->names);
	g_free(urn);
}

Fault *
urn_draw(Urn *urn, const guint *quotas)
{
	while (urn->next < urn->mutations->len && process_go_on(NULL)) {
		const Mutation *mutation = &g_array_index(urn->mutations, Mutation, urn->next++);
		if (quotas != NULL && urn->drawn[mutation->kind] >= quotas[mutation->kind])
			continue;

		g_autoptr(Fault) fault = fault_from_mutation(mutation, urn->language);
		if (fault != NULL && g_hash_table_add(urn->names, g_strdup(fault->name))) {
			urn->drawn[mutation->kind]++;
			return g_steal_pointer(&fault);
		}
		urn->discarded++;
	}
	return NULL;
}
