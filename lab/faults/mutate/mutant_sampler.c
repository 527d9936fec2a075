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
	MutantSampler *sampler;
	const Subject *subject;
	const Coverage *executed; /* NULL for all files */
} SourceWalk;

static WalkStep
add_source_file(const FolderEntry *entry, void *data, GError **error G_GNUC_UNUSED)
{
	const SourceWalk *walk = data;
	const char *path = entry->relative;

	if (!is_in_language(walk->sampler->language, path) || !subject_may_mutate(walk->subject, path) ||
	    (walk->executed != NULL && coverage_file(walk->executed, path) == NULL))
		return WALK_CONTINUE;

	g_autoptr(GBytes) content = text_load(entry->path, LANGUAGE_MOST_FILE_BYTES, NULL);
	g_autofree char *text = content != NULL ? text_from_bytes(content) : NULL;
	if (text != NULL && strlen(text) == g_bytes_get_size(content)) {
		const SourceFile file = { g_strdup(path), g_steal_pointer(&text) };

		g_ptr_array_add(walk->sampler->files, g_memdup2(&file, sizeof file));
	}
	return WALK_CONTINUE;
}

static const Coverage *
session_coverage(const MutantSampler *sampler, const Session *session)
{
	for (guint i = 0; sampler->coverages != NULL && i < sampler->coverages->len; i++) {
		const Coverage *coverage = sampler->coverages->pdata[i];

		if (g_str_equal(coverage->name, session->name))
			return coverage;
	}
	return NULL;
}

bool
mutant_sampler_session_reaches(const MutantSampler *sampler, const Session *session, const Fault *fault)
{
	const Coverage *coverage = *fault->file != '\0' ? session_coverage(sampler, session) : NULL;

	return coverage == NULL || coverage_reaches(coverage, fault->file, fault->first_line, fault->last_line);
}

/* What the chosen sessions executed or, if the coverage does not name them all, what anything did. */
static Coverage *
read_coverage(MutantSampler *sampler, const Replay *replay, GError **error)
{
	g_autoptr(GPtrArray) chosen = g_ptr_array_new();

	if ((sampler->coverages = lcov_read(sampler->options.coverage, error)) == NULL)
		return NULL;
	for (guint i = 0; i < sampler->coverages->len; i++)
		coverage_make_relative(sampler->coverages->pdata[i], replay->subject->source);
	for (guint nth = 0; nth < replay->chosen->len; nth++) {
		const Coverage *own = session_coverage(sampler, replay_chosen(replay, nth));

		if (own == NULL)
			return coverage_sum(sampler->coverages);
		g_ptr_array_add(chosen, (Coverage *)own);
	}
	return coverage_sum(chosen);
}

typedef struct {
	double place;
	const Mutation *mutation;
} PlacedMutation;

static int
compare_places(const void *a, const void *b)
{
	double difference = ((const PlacedMutation *)a)->place - ((const PlacedMutation *)b)->place;

	return (difference > 0) - (difference < 0);
}

/* Each operator's mutants are shuffled and spread evenly from 0 to 1, so each has the same chance to come
 * first. */
static void
order_mutations(MutantSampler *sampler, const GArray *all, const Coverage *executed)
{
	g_autoptr(GArray) entries = g_array_new(false, false, sizeof(PlacedMutation));

	for (Operator kind = 0; kind < OPERATORS; kind++) {
		guint first = entries->len;

		for (guint i = 0; i < all->len && (sampler->options.operators & 1U << kind); i++) {
			const PlacedMutation entry = { 0, &g_array_index(all, Mutation, i) };
			const Mutation *m = entry.mutation;

			if (m->kind == kind &&
			    (executed == NULL || coverage_reaches(executed, m->file->path, m->first_line, m->last_line)))
				g_array_append_val(entries, entry);
		}

		guint count = sampler->possible[kind] = entries->len - first;
		g_autofree guint *ranks = random_order(count, sampler->options.seed, OPERATOR_NAMES[kind]);
		g_autoptr(GRand) random = random_new(sampler->options.seed + kind, "offset");
		double offset = g_rand_double(random);

		for (guint i = 0; i < count; i++)
			g_array_index(entries, PlacedMutation, first + i).place = (ranks[i] + offset) / count;
	}
	g_array_sort(entries, compare_places);
	for (guint i = 0; i < entries->len; i++)
		g_array_append_vals(sampler->mutations, g_array_index(entries, PlacedMutation, i).mutation, 1);
}

static bool
find_mutations(MutantSampler *sampler, const Replay *replay, GError **error)
{
	g_autoptr(GArray) all = g_array_new(false, false, sizeof(Mutation));
	g_autoptr(Coverage) executed =
	    sampler->options.coverage != NULL ? read_coverage(sampler, replay, error) : NULL;

	if ((sampler->options.coverage != NULL && executed == NULL) ||
	    (sampler->language = language_find(replay->subject->language, error)) == NULL)
		return false;
	folder_walk(replay->app->copy, WALK_FOLLOW_LINKS, add_source_file,
	            &(SourceWalk){ sampler, replay->subject, executed }, NULL);
	if (!sampler->language->find_mutations(sampler->files, all, error))
		return false;
	order_mutations(sampler, all, executed);
	return sampler->mutations->len > 0 ||
	       error_set(error, ERROR_INVALID,
	                 "There is nothing to mutate in %s. Check \"mutate\" and \"exclude\"%s.",
	                 replay->subject->source,
	                 executed != NULL ? ", and that the coverage names files of that folder" : "");
}

MutantSampler *
mutant_sampler_new(const Replay *replay, const SamplerOptions *options, GError **error)
{
	g_autoptr(MutantSampler) sampler = g_new(MutantSampler, 1);

	*sampler = (MutantSampler){ .options = *options,
		                        .files = g_ptr_array_new_with_free_func(source_file_free),
		                        .mutations = g_array_new(false, false, sizeof(Mutation)),
		                        .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
	return options->operators == 0 || find_mutations(sampler, replay, error) ? g_steal_pointer(&sampler)
	                                                                         : NULL;
}

void
mutant_sampler_free(MutantSampler *sampler)
{
	g_ptr_array_unref(sampler->files);
	g_array_unref(sampler->mutations);
	g_clear_pointer(&sampler->coverages, g_ptr_array_unref);
	g_hash_table_unref(sampler->names);
	g_free(sampler);
}

Fault *
mutant_sampler_next(MutantSampler *sampler, const guint *quotas)
{
	while (sampler->next < sampler->mutations->len && process_may_continue(NULL)) {
		const Mutation *mutation = &g_array_index(sampler->mutations, Mutation, sampler->next++);
		if (quotas != NULL && sampler->sampled[mutation->kind] >= quotas[mutation->kind])
			continue;

		g_autoptr(Fault) fault = fault_from_mutation(mutation, sampler->language);
		if (fault != NULL && g_hash_table_add(sampler->names, g_strdup(fault->name))) {
			sampler->sampled[mutation->kind]++;
			return g_steal_pointer(&fault);
		}
		sampler->discarded++;
	}
	return NULL;
}
