#include "lab/faults/build/work.h"

#include "base/fault_set/fault_set.h"
#include "base/folder.h"
#include "base/json_path.h"
#include "base/table/csv.h"
#include "base/text.h"

#include <fcntl.h>
#include <sys/file.h>

#define FAULTS "faults"
#define PLAN "plan"
#define OUTCOME "outcome.json"
#define PATCH "fault.patch"

struct Work {
	char *folder;
	int lock;
};

void
finding_free(Finding *finding)
{
	g_clear_pointer(&finding->fault, fault_free);
	g_free(finding->name);
	g_free(finding->folder);
	cJSON_Delete(finding->outcome);
	g_free(finding);
}

bool
finding_is_visible(const Finding *finding)
{
	return json_is_true(finding->outcome, "visible");
}

static void
digest_text(GChecksum *digest, const char *text)
{
	g_checksum_update(digest, (const guchar *)(text ?: ""), strlen(text ?: "") + 1);
}

static WalkStep
digest_entry(const FolderEntry *entry, void *digest, GError **error G_GNUC_UNUSED)
{
	if (entry->depth > 0)
		digest_text(digest, entry->name);
	if (g_str_equal(entry->name, ".git"))
		return WALK_SKIP;

	g_autoptr(GMappedFile) file =
	    S_ISREG(entry->status.st_mode) ? g_mapped_file_new(entry->path, false, NULL) : NULL;
	if (file != NULL && g_mapped_file_get_length(file) > 0)
		g_checksum_update(digest, (guchar *)g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
	return WALK_CONTINUE;
}

/* Stands for all that a fault's outcome depends on, but for the fault. */
static char *
plan_of(const Replay *replay, guint32 seed)
{
	g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);

	digest_text(digest, replay->subject->address);
	folder_walk(replay->app->copy, WALK_FOLLOW_LINKS, digest_entry, digest, NULL);
	for (guint nth = 0; nth < replay->chosen->len; nth++) {
		const Session *session = replay_chosen(replay, nth);

		digest_text(digest, session->name);
		for (guint i = 0; i < session->steps->len; i++) {
			const Step *step = session->steps->pdata[i];
			g_autofree char *fields = fields_encode(step->fields);

			digest_text(digest, step->target);
			digest_text(digest, step->body ?: fields);
		}
	}
	return g_strdup_printf("seed %u, %s state, %s\n", seed, STATE_NAMES[replay->mode],
	                       g_checksum_get_string(digest));
}

static bool
check_plan(const Work *work, const char *plan, GError **error)
{
	g_autofree char *path = g_build_filename(work->folder, PLAN, NULL);
	g_autofree char *earlier = NULL;
	g_auto(GStrv) tried = work_names(work);

	if (*tried == NULL || !g_file_get_contents(path, &earlier, NULL, NULL))
		return folder_write_text(work->folder, PLAN, plan, error);
	return g_str_equal(earlier, plan) ||
	       error_set(
	           error, ERROR_CONFLICT,
	           "%s holds the work of a build with another seed, state, source or sessions. Go on with the same "
	           "ones, or name a new folder.",
	           work->folder);
}

Work *
work_open(const char *set, const Replay *replay, guint32 seed, GError **error)
{
	g_autoptr(Work) work = g_new(Work, 1);
	g_autofree char *plan = plan_of(replay, seed);

	*work = (Work){ g_build_filename(set, WORK_FOLDER, NULL), -1 };
	if ((!folder_claim(set, SET_ITEMS_FILE, NULL) && !folder_claim(set, WORK_FOLDER, error)) ||
	    !folder_claim(work->folder, PLAN, error))
		return NULL;
	work->lock = open(work->folder, O_RDONLY | O_CLOEXEC);
	if (flock(work->lock, LOCK_EX | LOCK_NB) != 0) {
		error_set(error, ERROR_CONFLICT, "Another build is at work in %s.", set);
		return NULL;
	}
	return check_plan(work, plan, error) ? g_steal_pointer(&work) : NULL;
}

void
work_free(Work *work)
{
	if (work->lock >= 0)
		close(work->lock);
	g_free(work->folder);
	g_free(work);
}

Finding *
work_recall(const Work *work, const char *name, Fault *fault)
{
	Finding *finding = g_new(Finding, 1);

	*finding = (Finding){ fault, g_strdup(name), g_build_filename(work->folder, FAULTS, name, NULL) };

	g_autofree char *patch_path = g_build_filename(finding->folder, PATCH, NULL);
	g_autofree char *outcome_path = g_build_filename(finding->folder, OUTCOME, NULL);
	g_autoptr(GBytes) patch = text_load(patch_path, SUBJECT_PATCH_MOST_BYTES, NULL);

	if (fault == NULL || (patch != NULL && g_bytes_equal(patch, fault->patch)))
		finding->outcome = folder_read_json(outcome_path, SESSION_FILE_MOST_BYTES, NULL);
	if (finding->outcome == NULL)
		folder_remove(finding->folder);
	return finding;
}

/* The outcome comes last, so that it vouches for the other files. */
bool
work_remember(Finding *finding, cJSON *outcome, GError **error)
{
	finding->outcome = outcome;
	return outcome != NULL && process_go_on(error) &&
	       (finding->fault == NULL || folder_write(finding->folder, PATCH, finding->fault->patch, error)) &&
	       folder_write_json(finding->folder, OUTCOME, outcome, error);
}

GStrv
work_names(const Work *work)
{
	g_autofree char *faults = g_build_filename(work->folder, FAULTS, NULL);

	return folder_list(faults);
}

static void
add_pairs(GString *csv, const Finding *finding, const char *application)
{
	const cJSON *look;

	cJSON_ArrayForEach(look, json_get(finding->outcome, "looks")) {
		g_autofree char *expected =
		    g_build_filename(FAULTS, finding->name, json_text_at(look, "expected"), NULL);
		g_autofree char *actual = g_build_filename(FAULTS, finding->name, json_text_at(look, "actual"), NULL);
		bool is_visible = json_is_true(look, "visible");

		csv_add_texts(csv, (const char *[]){ expected, actual, finding->name, is_visible ? "yes" : "no",
		                                     is_visible ? "1" : "other", application,
		                                     json_text_at(look, "session"), NULL });
		for (const char *const *name =
		         (const char *[]){ "step", "changed_pixels", "expected_status", "actual_status", NULL };
		     *name != NULL; name++)
			csv_add_number(csv, json_number_at(look, *name));
		csv_end_row(csv);
	}
}

bool
work_write_tables(const Work *work, const GPtrArray *findings, const char *application, GError **error)
{
	g_autoptr(GString) mutants = g_string_new(NULL);
	g_autoptr(GString) pairs = g_string_new(NULL);

	fault_add_headings(mutants);
	csv_add_texts(mutants, (const char *[]){ "visible", "kept", NULL });
	csv_end_row(mutants);
	csv_add_texts(pairs, (const char *[]){ "expected", "actual", "fault", "visible", "label", "application",
	                                       "session", "step", "changed_pixels", "expected_status",
	                                       "actual_status", NULL });
	csv_end_row(pairs);
	for (guint i = 0; i < findings->len; i++) {
		const Finding *finding = findings->pdata[i];
		if (finding->fault == NULL || finding->outcome == NULL)
			continue;

		fault_add_cells(mutants, finding->fault);
		csv_add_texts(mutants, (const char *[]){ finding_is_visible(finding) ? "yes" : "no",
		                                         finding->is_kept ? "yes" : "no", NULL });
		csv_end_row(mutants);
		add_pairs(pairs, finding, application);
	}
	return folder_write_csv(work->folder, MUTANTS_FILE, g_steal_pointer(&mutants), error) &&
	       folder_write_csv(work->folder, "pairs.csv", g_steal_pointer(&pairs), error);
}
