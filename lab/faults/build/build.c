#include "lab/faults/build/build.h"

#include "base/fault_set/fault_set.h"
#include "base/folder.h"
#include "base/json_path.h"
#include "base/render/template.h"
#include "lab/faults/build/fault_search.h"
#include "lab/faults/build/set_folder.h"
#include "lab/faults/build/work.h"

#include <stdio.h>

typedef struct {
	const BuildOptions *options;
	Replay *replay;
	Urn *urn;
	Work *work;
	Hunt *hunt;
	GPtrArray *findings; /* Finding: manual faults, mutants and controls */
	GPtrArray *visible;  /* the mutants among them that can be seen, as drawn */
	guint drawn;
	guint recalled;
} Build;

static const char *
word_for(const Finding *finding)
{
	return finding_is_visible(finding) ? "visible" : "not visible";
}

/* Takes over the fault. */
static Finding *
try_fault(Build *build, Fault *fault, GError **error)
{
	Finding *finding = work_recall(build->work, fault->name, fault);

	g_ptr_array_add(build->findings, finding);
	build->recalled += finding->outcome != NULL;
	return finding->outcome != NULL ||
	               work_remember(finding, hunt_fault(build->hunt, fault, finding->folder, error), error)
	           ? finding
	           : NULL;
}

static bool
try_patches(Build *build, GError **error)
{
	g_autoptr(GPtrArray) faults = faults_new();

	if (!faults_add_patches(faults, build->replay->subject->patches, error) ||
	    !faults_check(faults, build->replay, error))
		return false;
	while (faults->len > 0) {
		Finding *finding = try_fault(build, g_ptr_array_steal_index(faults, 0), error);
		if (finding == NULL)
			return false;

		finding->is_kept = finding_is_visible(finding);
		fprintf(stderr, "Manual fault %s: %s\n", finding->name, word_for(finding));
	}
	return true;
}

static bool
needs_more(const Build *build)
{
	const BuildOptions *options = build->options;

	return options->draw > 0 ? build->drawn < options->draw
	                         : build->visible->len < choice_candidates(options->choice, options->keep);
}

static bool
try_mutants(Build *build, GError **error)
{
	for (Fault *fault; needs_more(build) && (fault = urn_draw(build->urn, NULL)) != NULL;) {
		Finding *finding = try_fault(build, fault, error);
		if (finding == NULL)
			return false;

		if (finding_is_visible(finding))
			g_ptr_array_add(build->visible, finding);
		fprintf(stderr, "%u drawn, %u visible, %u wanted. %s, %s:%u, %s: %s\n", ++build->drawn,
		        build->visible->len, choice_candidates(build->options->choice, build->options->keep),
		        fault->name, fault->file, fault->first_line, fault->kind, word_for(finding));
	}
	return process_go_on(error);
}

static bool
add_control(Build *build, guint nth, guint step, GError **error)
{
	const char *session = replay_chosen(build->replay, nth)->name;
	g_autofree char *place = g_strdup_printf("%s %s %u", build->replay->subject->name, session, step);
	g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, place, -1);
	g_autofree char *name = g_strdup_printf("c-%.10s", digest);
	Finding *finding = work_recall(build->work, name, NULL);

	g_ptr_array_add(build->findings, finding);
	finding->is_kept = true;
	fprintf(stderr, "Control %s: %s, step %u\n", name, session, step + 1);
	if (finding->outcome != NULL)
		return true;
	if (!hunt_control(build->hunt, nth, step, finding->folder, error))
		return false;

	cJSON *outcome = cJSON_CreateObject();
	cJSON_AddStringToObject(outcome, "session", session);
	cJSON_AddNumberToObject(outcome, "step", step + 1);
	return work_remember(finding, outcome, error);
}

static bool
add_controls(Build *build, const Baseline *baseline, GError **error)
{
	typedef struct {
		guint nth, step;
	} Place;
	g_autoptr(GArray) places = g_array_new(false, false, sizeof(Place));

	for (Place place = { 0 }; place.nth < build->replay->chosen->len; place.nth++) {
		const Visit *visit = baseline_visit(baseline, place.nth);

		for (place.step = 0; place.step < visit->replies->len; place.step++) {
			if (studio_can_show(visit, place.step))
				g_array_append_val(places, place);
		}
	}
	if (places->len == 0)
		return error_set(error, ERROR_INVALID, "No session leads from one page to another, as an item must.");

	g_autofree guint *order = random_order(places->len, build->urn->options.seed, "controls");
	for (guint i = 0; i < MIN(build->options->controls, places->len); i++) {
		const Place *place = &g_array_index(places, Place, order[i]);

		if (!add_control(build, place->nth, place->step, error))
			return false;
	}
	return true;
}

static Origin
origin_of(const Finding *finding)
{
	return finding->fault != NULL ? finding->fault->origin : ORIGIN_NONE;
}

static bool
add_item(const Build *build, SetFolder *set, const Finding *finding, GError **error)
{
	const Fault *fault = finding->fault;
	g_autofree char *source =
	    origin_of(finding) == ORIGIN_MUTANT ? g_strdup_printf("%s:%u", fault->file, fault->first_line) : NULL;
	const NewItem item = { .name = finding->name,
		                   .origin = origin_of(finding),
		                   .application = build->replay->subject->name,
		                   .session = json_text_at(finding->outcome, "session"),
		                   .step = json_number_at(finding->outcome, "step"),
		                   .kind = fault != NULL ? fault->kind : NULL,
		                   .source = source,
		                   .folder = finding->folder };

	return set_folder_add(set, &item, error);
}

/* What an earlier run kept and this one does not is taken out. Items from elsewhere stay. */
static bool
fill_set(const Build *build, SetFolder *set, GError **error)
{
	g_auto(GStrv) tried = work_names(build->work);
	g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < build->findings->len; i++) {
		const Finding *finding = build->findings->pdata[i];

		if (finding->is_kept && g_hash_table_add(kept, finding->name) &&
		    !add_item(build, set, finding, error))
			return false;
	}
	for (char **name = tried; *name != NULL; name++) {
		if (!g_hash_table_contains(kept, *name))
			set_folder_remove(set, *name);
	}
	return set_folder_save(set, error);
}

static void
add_counts(cJSON *record, const char *name, const Build *build, Origin origin)
{
	cJSON *counts = cJSON_AddObjectToObject(record, name);
	guint drawn = 0, visible = 0, kept = 0;

	for (guint i = 0; i < build->findings->len; i++) {
		const Finding *finding = build->findings->pdata[i];

		drawn += origin_of(finding) == origin;
		visible += origin_of(finding) == origin && finding_is_visible(finding);
		kept += origin_of(finding) == origin && finding->is_kept;
	}
	if (origin != ORIGIN_NONE) {
		cJSON_AddNumberToObject(counts, "drawn", drawn);
		cJSON_AddNumberToObject(counts, "visible", visible);
	}
	cJSON_AddNumberToObject(counts, "kept", kept);
}

static cJSON *
record_of(const Build *build, const cJSON *method, const Baseline *baseline)
{
	cJSON *record = cJSON_Duplicate(method, true);
	const Urn *urn = build->urn;

	cJSON_AddStringToObject(record, "subject", build->replay->subject->name);
	cJSON_AddStringToObject(record, "version", FLINCH_VERSION);
	cJSON_AddNumberToObject(record, "seed", urn->options.seed);
	cJSON_AddNumberToObject(record, "sessions", build->replay->chosen->len);
	cJSON_AddNumberToObject(record, "unsteady", baseline_unsteady(baseline));
	cJSON *operators = cJSON_AddArrayToObject(record, "operators");
	for (Operator kind = 0; kind < OPERATORS; kind++) {
		if (urn->options.operators & 1U << kind)
			json_append_text(operators, OPERATOR_NAMES[kind]);
	}
	cJSON_AddBoolToObject(record, "executed_lines_only", urn->coverages != NULL);
	cJSON_AddNumberToObject(record, "possible", urn->mutations->len);
	cJSON_AddBoolToObject(record, "fell_short", build->visible->len < build->options->keep);
	add_counts(record, "mutants", build, ORIGIN_MUTANT);
	add_counts(record, "manual", build, ORIGIN_MANUAL);
	add_counts(record, "controls", build, ORIGIN_NONE);
	return record;
}

static cJSON *
write_set(const Build *build, const cJSON *method, const Baseline *baseline, GError **error)
{
	const char *path = build->options->set;
	g_autoptr(SetFolder) set = set_folder_open(path, error);
	g_autoptr(cJSON) record = record_of(build, method, baseline);
	g_autoptr(GString) words = template_render("lab/method.txt", record);

	if (set == NULL || !fill_set(build, set, error) ||
	    !folder_write_json(path, "build.json", record, error) ||
	    !folder_write_text(path, SET_METHOD_FILE, words->str, error))
		return NULL;
	cJSON_AddStringToObject(record, "set", path);
	cJSON_AddNumberToObject(record, "items", set_folder_count(set));
	cJSON_AddNumberToObject(record, "resumed", build->recalled);
	return g_steal_pointer(&record);
}

cJSON *
build_set(const BuildOptions *options, Replay *replay, Urn *urn, GError **error)
{
	g_autoptr(SetFolder) readable = set_folder_open(options->set, error);
	g_autoptr(Work) work =
	    readable != NULL ? work_open(options->set, replay, urn->options.seed, error) : NULL;
	if (work == NULL)
		return NULL;

	g_autoptr(Hunt) hunt = hunt_new(replay, urn);
	g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func((GDestroyNotify)finding_free);
	g_autoptr(GPtrArray) visible = g_ptr_array_new();
	Build build = { options, replay, urn, work, hunt, findings, visible };
	const Baseline *baseline = hunt_baseline(hunt, error);

	if (baseline == NULL || !add_controls(&build, baseline, error) || !try_patches(&build, error) ||
	    !try_mutants(&build, error)) {
		if (!process_go_on(NULL))
			fprintf(stderr, "The same command goes on from here.\n");
		return NULL;
	}

	g_autoptr(cJSON) method = cJSON_CreateObject();
	return choice_apply(options->choice, findings, visible, options->keep, urn->options.seed, method,
	                    error) &&
	               work_write_tables(work, findings, replay->subject->name, error)
	           ? write_set(&build, method, baseline, error)
	           : NULL;
}
