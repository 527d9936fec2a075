#include "lab/faults/build/fault_search.h"

#include "base/folder.h"
#include "base/json_path.h"
#include "lab/faults/capture/pixels.h"
#include "lab/faults/mutate/mutation_analysis.h"
#include "lab/oracles/page/view.h"

/* The correct page after a step, which faulty pages are compared with. */
typedef struct {
	CapturedPage *captured; /* the latest */
	Noise *noise;
	bool is_stable; /* two screenshots were equal, so no more are needed until its text changes */
} Reference;

struct FaultSearch {
	Replay *replay;
	const MutantSampler *sampler;
	Oracle *oracle;
	Baseline *baseline;
	ItemCapture *capture;
	GHashTable *references; /* by session and step */
};

/* The search for one fault. */
typedef struct {
	FaultSearch *search;
	const Fault *fault;
	const char *folder;
	cJSON *outcome;
	GHashTable *signatures; /* the signatures of changes that did not show */
	guint invisible_changes;
	double seconds_left;
	bool is_over;
} Attempt;

static void
reference_free(void *data)
{
	Reference *reference = data;

	captured_page_free(reference->captured);
	noise_free(reference->noise);
	g_free(reference);
}

FaultSearch *
fault_search_new(Replay *replay, const MutantSampler *sampler)
{
	FaultSearch *search = g_new(FaultSearch, 1);

	/* The pixels decide what is visible. The strictest oracle only saves screenshots of equal pages. */
	*search = (FaultSearch){ replay,
		                     sampler,
		                     oracle_parse("document", NULL),
		                     NULL,
		                     item_capture_new(replay),
		                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, reference_free) };
	return search;
}

void
fault_search_free(FaultSearch *search)
{
	g_hash_table_unref(search->references);
	item_capture_free(search->capture);
	g_clear_pointer(&search->baseline, baseline_free);
	oracle_free(search->oracle);
	g_free(search);
}

Baseline *
fault_search_baseline(FaultSearch *search, GError **error)
{
	if (search->baseline == NULL)
		search->baseline = baseline_new(search->replay, search->oracle, error);
	return search->baseline;
}

static bool
have_same_text(const Reply *a, const Reply *b)
{
	g_autoptr(Page) first = page_parse("page.html", a->body, NULL);
	g_autoptr(Page) second = page_parse("page.html", b->body, NULL);
	g_autofree char *first_text = first != NULL ? page_text(first) : NULL;
	g_autofree char *second_text = second != NULL ? page_text(second) : NULL;

	return first_text != NULL && g_strcmp0(first_text, second_text) == 0;
}

static Reference *
find_reference(FaultSearch *search, guint nth, guint step, GError **error)
{
	g_autofree char *key = g_strdup_printf("%u %u", nth, step);
	Reference *reference = g_hash_table_lookup(search->references, key);
	if (reference != NULL)
		return reference;

	CapturedPage *captured = replay_set_fault(search->replay, NULL, error)
	                             ? item_capture_step(search->capture, nth, step, error)
	                             : NULL;
	if (captured == NULL)
		return NULL;
	reference = g_new(Reference, 1);
	*reference = (Reference){ captured, noise_new() };
	g_hash_table_insert(search->references, g_steal_pointer(&key), reference);
	return reference;
}

/* Takes a clean screenshot after the faulty one. Any clock that moved since the first is then known noise. */
static bool
renew_reference(FaultSearch *search, Reference *reference, guint nth, guint step, GError **error)
{
	Replay *replay = search->replay;
	g_autoptr(Visit) visit = replay_set_fault(replay, NULL, error)
	                             ? replay_visit(replay, nth, step + 1, replay->subject->time_limit, error)
	                             : NULL;
	if (visit == NULL)
		return false;

	g_autoptr(Reply) reply = item_capture_last_page(search->capture, visit);
	bool has_same_text = have_same_text(reference->captured->reply, reply);
	if (has_same_text && reference->is_stable) {
		reply_unref(reference->captured->reply);
		reference->captured->reply = g_rc_box_acquire(reply);
		return true;
	}

	CapturedPage *captured = item_capture_visit(search->capture, visit, error);
	if (captured == NULL)
		return false;
	if (noise_learn(reference->noise, reference->captured->png, captured->png) == 0)
		reference->is_stable = true;
	captured_page_free(reference->captured);
	reference->captured = captured;
	return true;
}

static bool
record_comparison(Attempt *attempt, guint nth, guint step, const Reply *expected, const Reply *actual,
                  guint changed, GError **error)
{
	cJSON *comparisons = json_get(attempt->outcome, "looks");
	cJSON *comparison = json_append_object(comparisons);
	g_autofree char *expected_name =
	    g_strdup_printf("look-%d-expected.html", cJSON_GetArraySize(comparisons));
	g_autofree char *actual_name = g_strdup_printf("look-%d-actual.html", cJSON_GetArraySize(comparisons));

	cJSON_AddStringToObject(comparison, "session", replay_chosen(attempt->search->replay, nth)->name);
	cJSON_AddNumberToObject(comparison, "step", step + 1);
	cJSON_AddBoolToObject(comparison, "visible", changed >= PIXELS_LEAST_CHANGED);
	cJSON_AddNumberToObject(comparison, "changed_pixels", changed);
	cJSON_AddStringToObject(comparison, "expected", expected_name);
	cJSON_AddStringToObject(comparison, "actual", actual_name);
	cJSON_AddNumberToObject(comparison, "expected_status", expected->status);
	cJSON_AddNumberToObject(comparison, "actual_status", actual->status);
	return folder_write(attempt->folder, expected_name, expected->body, error) &&
	       folder_write(attempt->folder, actual_name, actual->body, error);
}

static bool
keep_item(Attempt *attempt, guint nth, guint step, const CapturedPage *expected, const CapturedPage *actual,
          GError **error)
{
	attempt->is_over = true;
	json_set(attempt->outcome, "visible", cJSON_CreateTrue());
	json_set_text(attempt->outcome, "session", replay_chosen(attempt->search->replay, nth)->name);
	json_set(attempt->outcome, "step", cJSON_CreateNumber(step + 1));
	return captured_page_write(expected, attempt->folder, "expected", error) &&
	       captured_page_write(actual, attempt->folder, "next", error) &&
	       item_capture_write_current(attempt->search->capture, nth, step, attempt->folder, error);
}

/* If the request timed out, uses that visit, so as not to wait for the timeout twice. */
static CapturedPage *
capture_faulty(Attempt *attempt, guint nth, const Visit *visit, guint step, GError **error)
{
	FaultSearch *search = attempt->search;

	if (visit->is_late && step + 1 == visit->replies->len)
		return item_capture_visit(search->capture, visit, error);
	return fault_seed(attempt->fault, search->replay, error)
	           ? item_capture_step(search->capture, nth, step, error)
	           : NULL;
}

static bool
compare_step(Attempt *attempt, guint nth, const Visit *visit, guint step, GError **error)
{
	Reference *reference = find_reference(attempt->search, nth, step, error);
	g_autoptr(GError) cause = NULL;
	g_autoptr(CapturedPage) actual =
	    reference != NULL ? capture_faulty(attempt, nth, visit, step, &cause) : NULL;

	if (g_error_matches(cause, FLINCH_ERROR, ERROR_RATE_LIMITED)) {
		attempt->is_over = true; /* the fault hangs the browser, so there is no picture to show */
		return true;
	}
	if (cause != NULL)
		g_propagate_error(error, g_steal_pointer(&cause));
	if (actual == NULL)
		return false;

	guint changed = pixels_changed(reference->noise, reference->captured->png, actual->png);
	if (changed >= PIXELS_LEAST_CHANGED) {
		if (!renew_reference(attempt->search, reference, nth, step, error))
			return false;
		changed = pixels_changed(reference->noise, reference->captured->png, actual->png);
	}
	return record_comparison(attempt, nth, step, reference->captured->reply, actual->reply, changed, error) &&
	       (changed < PIXELS_LEAST_CHANGED ||
	        keep_item(attempt, nth, step, reference->captured, actual, error));
}

static bool
is_worth_comparing(Attempt *attempt, guint nth, const Visit *visit, guint step)
{
	Baseline *baseline = attempt->search->baseline;
	const Visit *clean = baseline_visit(baseline, nth);

	if (!step_can_be_item(clean, step))
		return false;

	bool has_same_text = have_same_text(clean->replies->pdata[step], visit->replies->pdata[step]);
	if (has_same_text && attempt->invisible_changes >= MOST_INVISIBLE_CHANGES)
		return false;
	if (!g_hash_table_add(attempt->signatures, baseline_signature(baseline, nth, visit, step)))
		return false;
	attempt->invisible_changes += has_same_text;
	return true;
}

static bool
try_session(Attempt *attempt, guint nth, GError **error)
{
	FaultSearch *search = attempt->search;
	g_autoptr(Visit) visit = fault_seed(attempt->fault, search->replay, error)
	                             ? replay_visit(search->replay, nth, ALL_STEPS, attempt->seconds_left, error)
	                             : NULL;
	g_autoptr(GArray) steps =
	    visit != NULL ? baseline_differences(search->baseline, nth, visit, G_MAXUINT, error) : NULL;

	if (steps == NULL)
		return false;
	for (guint i = 0; i < steps->len && !attempt->is_over; i++) {
		guint step = g_array_index(steps, guint, i);

		if (is_worth_comparing(attempt, nth, visit, step) && !compare_step(attempt, nth, visit, step, error))
			return false;
	}
	attempt->seconds_left -= visit->seconds;
	attempt->is_over |= visit->is_late;
	return true;
}

cJSON *
fault_search_run(FaultSearch *search, const Fault *fault, const char *folder, GError **error)
{
	Replay *replay = search->replay;
	g_autoptr(cJSON) outcome = cJSON_CreateObject();
	g_autoptr(GHashTable) signatures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree guint *order = random_order(replay->chosen->len, search->sampler->options.seed, fault->name);
	Attempt attempt = { search,  fault,      folder,
		                outcome, signatures, .seconds_left = replay->subject->time_limit };

	if (fault_search_baseline(search, error) == NULL)
		return NULL;
	cJSON_AddFalseToObject(outcome, "visible");
	cJSON_AddArrayToObject(outcome, "looks");
	for (guint i = 0; i < replay->chosen->len && !attempt.is_over; i++) {
		if (mutant_sampler_session_reaches(search->sampler, replay_chosen(replay, order[i]), fault) &&
		    !try_session(&attempt, order[i], error))
			return NULL;
	}
	return g_steal_pointer(&outcome);
}

/* The expected page comes from a separate run, as it does for a fault. */
bool
fault_search_capture_control(FaultSearch *search, guint nth, guint step, const char *folder, GError **error)
{
	Reference *reference = find_reference(search, nth, step, error);

	return reference != NULL && item_capture_write_unmodified(search->capture, nth, step, folder, error) &&
	       renew_reference(search, reference, nth, step, error) &&
	       captured_page_write(reference->captured, folder, "expected", error);
}
