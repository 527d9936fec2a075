#include "lab/faults/build/fault_search.h"

#include "base/folder.h"
#include "base/json_path.h"
#include "lab/faults/capture/pixels.h"
#include "lab/faults/mutate/campaign.h"
#include "lab/oracles/page/view.h"

/* The correct page after a step. */
typedef struct {
	Shot *shot; /* the latest */
	Noise *noise;
	bool is_still; /* two shots of it were alike, so it needs no other until its text changes */
} Reference;

struct Hunt {
	Replay *replay;
	const Urn *urn;
	Oracle *oracle;
	Baseline *baseline;
	Studio *studio;
	GHashTable *references; /* by session and step */
};

/* The search for one fault. */
typedef struct {
	Hunt *hunt;
	const Fault *fault;
	const char *folder;
	cJSON *outcome;
	GHashTable *unseen; /* the signatures of changes that did not show */
	guint vain_looks;
	double seconds_left;
	bool is_over;
} Search;

static void
reference_free(void *data)
{
	Reference *reference = data;

	shot_free(reference->shot);
	noise_free(reference->noise);
	g_free(reference);
}

Hunt *
hunt_new(Replay *replay, const Urn *urn)
{
	Hunt *hunt = g_new(Hunt, 1);

	/* The strictest oracle only spares the browser: whatever it flags, the pixels decide. */
	*hunt = (Hunt){ replay,
		            urn,
		            oracle_parse("document", NULL),
		            NULL,
		            studio_new(replay),
		            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, reference_free) };
	return hunt;
}

void
hunt_free(Hunt *hunt)
{
	g_hash_table_unref(hunt->references);
	studio_free(hunt->studio);
	g_clear_pointer(&hunt->baseline, baseline_free);
	oracle_free(hunt->oracle);
	g_free(hunt);
}

Baseline *
hunt_baseline(Hunt *hunt, GError **error)
{
	if (hunt->baseline == NULL)
		hunt->baseline = baseline_new(hunt->replay, hunt->oracle, error);
	return hunt->baseline;
}

static bool
read_alike(const Reply *a, const Reply *b)
{
	g_autoptr(Page) first = page_parse("page.html", a->body, NULL);
	g_autoptr(Page) second = page_parse("page.html", b->body, NULL);
	g_autofree char *first_text = first != NULL ? page_text(first) : NULL;
	g_autofree char *second_text = second != NULL ? page_text(second) : NULL;

	return first_text != NULL && g_strcmp0(first_text, second_text) == 0;
}

static Reference *
find_reference(Hunt *hunt, guint nth, guint step, GError **error)
{
	g_autofree char *key = g_strdup_printf("%u %u", nth, step);
	Reference *reference = g_hash_table_lookup(hunt->references, key);
	if (reference != NULL)
		return reference;

	Shot *shot = replay_set_fault(hunt->replay, NULL, error)
	                 ? studio_shoot_step(hunt->studio, nth, step, error)
	                 : NULL;
	if (shot == NULL)
		return NULL;
	reference = g_new(Reference, 1);
	*reference = (Reference){ shot, noise_new() };
	g_hash_table_insert(hunt->references, g_steal_pointer(&key), reference);
	return reference;
}

/* With a clean shot before the faulty one and another after it, every clock on the page has shown itself. */
static bool
renew_reference(Hunt *hunt, Reference *reference, guint nth, guint step, GError **error)
{
	Replay *replay = hunt->replay;
	g_autoptr(Visit) visit = replay_set_fault(replay, NULL, error)
	                             ? replay_visit(replay, nth, step + 1, replay->subject->time_limit, error)
	                             : NULL;
	if (visit == NULL)
		return false;

	g_autoptr(Reply) reply = studio_last_page(hunt->studio, visit);
	bool reads_alike = read_alike(reference->shot->reply, reply);
	if (reads_alike && reference->is_still) {
		reply_unref(reference->shot->reply);
		reference->shot->reply = g_rc_box_acquire(reply);
		return true;
	}

	Shot *shot = studio_shoot(hunt->studio, visit, error);
	if (shot == NULL)
		return false;
	if (noise_learn(reference->noise, reference->shot->png, shot->png) == 0)
		reference->is_still = true;
	shot_free(reference->shot);
	reference->shot = shot;
	return true;
}

static bool
note_look(Search *search, guint nth, guint step, const Reply *expected, const Reply *actual, guint changed,
          GError **error)
{
	cJSON *looks = json_get(search->outcome, "looks");
	cJSON *look = json_append_object(looks);
	g_autofree char *expected_name = g_strdup_printf("look-%d-expected.html", cJSON_GetArraySize(looks));
	g_autofree char *actual_name = g_strdup_printf("look-%d-actual.html", cJSON_GetArraySize(looks));

	cJSON_AddStringToObject(look, "session", replay_chosen(search->hunt->replay, nth)->name);
	cJSON_AddNumberToObject(look, "step", step + 1);
	cJSON_AddBoolToObject(look, "visible", changed >= PIXELS_LEAST_CHANGED);
	cJSON_AddNumberToObject(look, "changed_pixels", changed);
	cJSON_AddStringToObject(look, "expected", expected_name);
	cJSON_AddStringToObject(look, "actual", actual_name);
	cJSON_AddNumberToObject(look, "expected_status", expected->status);
	cJSON_AddNumberToObject(look, "actual_status", actual->status);
	return folder_write(search->folder, expected_name, expected->body, error) &&
	       folder_write(search->folder, actual_name, actual->body, error);
}

static bool
keep_item(Search *search, guint nth, guint step, const Shot *expected, const Shot *actual, GError **error)
{
	search->is_over = true;
	json_set(search->outcome, "visible", cJSON_CreateTrue());
	json_set_text(search->outcome, "session", replay_chosen(search->hunt->replay, nth)->name);
	json_set(search->outcome, "step", cJSON_CreateNumber(step + 1));
	return shot_write(expected, search->folder, "expected", error) &&
	       shot_write(actual, search->folder, "next", error) &&
	       studio_write_setting(search->hunt->studio, nth, step, search->folder, error);
}

/* A page that never came is not waited for twice. */
static Shot *
shoot_faulty(Search *search, guint nth, const Visit *visit, guint step, GError **error)
{
	Hunt *hunt = search->hunt;

	if (visit->is_late && step + 1 == visit->replies->len)
		return studio_shoot(hunt->studio, visit, error);
	return fault_seed(search->fault, hunt->replay, error) ? studio_shoot_step(hunt->studio, nth, step, error)
	                                                      : NULL;
}

static bool
look(Search *search, guint nth, const Visit *visit, guint step, GError **error)
{
	Reference *reference = find_reference(search->hunt, nth, step, error);
	g_autoptr(GError) trouble = NULL;
	g_autoptr(Shot) actual = reference != NULL ? shoot_faulty(search, nth, visit, step, &trouble) : NULL;

	if (g_error_matches(trouble, FLINCH_ERROR, ERROR_RATE_LIMITED)) {
		search->is_over = true; /* the fault hangs the browser, so there is no picture to show */
		return true;
	}
	if (trouble != NULL)
		g_propagate_error(error, g_steal_pointer(&trouble));
	if (actual == NULL)
		return false;

	guint changed = pixels_changed(reference->noise, reference->shot->png, actual->png);
	if (changed >= PIXELS_LEAST_CHANGED) {
		if (!renew_reference(search->hunt, reference, nth, step, error))
			return false;
		changed = pixels_changed(reference->noise, reference->shot->png, actual->png);
	}
	return note_look(search, nth, step, reference->shot->reply, actual->reply, changed, error) &&
	       (changed < PIXELS_LEAST_CHANGED || keep_item(search, nth, step, reference->shot, actual, error));
}

static bool
is_worth_a_look(Search *search, guint nth, const Visit *visit, guint step)
{
	Baseline *baseline = search->hunt->baseline;
	const Visit *clean = baseline_visit(baseline, nth);

	if (!studio_can_show(clean, step))
		return false;

	bool reads_alike = read_alike(clean->replies->pdata[step], visit->replies->pdata[step]);
	if (reads_alike && search->vain_looks >= HUNT_MOST_VAIN_LOOKS)
		return false;
	if (!g_hash_table_add(search->unseen, baseline_signature(baseline, nth, visit, step)))
		return false;
	search->vain_looks += reads_alike;
	return true;
}

static bool
search_session(Search *search, guint nth, GError **error)
{
	Hunt *hunt = search->hunt;
	g_autoptr(Visit) visit = fault_seed(search->fault, hunt->replay, error)
	                             ? replay_visit(hunt->replay, nth, ALL_STEPS, search->seconds_left, error)
	                             : NULL;
	g_autoptr(GArray) steps =
	    visit != NULL ? baseline_differences(hunt->baseline, nth, visit, G_MAXUINT, error) : NULL;

	if (steps == NULL)
		return false;
	for (guint i = 0; i < steps->len && !search->is_over; i++) {
		guint step = g_array_index(steps, guint, i);

		if (is_worth_a_look(search, nth, visit, step) && !look(search, nth, visit, step, error))
			return false;
	}
	search->seconds_left -= visit->seconds;
	search->is_over |= visit->is_late;
	return true;
}

cJSON *
hunt_fault(Hunt *hunt, const Fault *fault, const char *folder, GError **error)
{
	Replay *replay = hunt->replay;
	g_autoptr(cJSON) outcome = cJSON_CreateObject();
	g_autoptr(GHashTable) unseen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree guint *order = random_order(replay->chosen->len, hunt->urn->options.seed, fault->name);
	Search search = { hunt, fault, folder, outcome, unseen, .seconds_left = replay->subject->time_limit };

	if (hunt_baseline(hunt, error) == NULL)
		return NULL;
	cJSON_AddFalseToObject(outcome, "visible");
	cJSON_AddArrayToObject(outcome, "looks");
	for (guint i = 0; i < replay->chosen->len && !search.is_over; i++) {
		if (urn_session_reaches(hunt->urn, replay_chosen(replay, order[i]), fault) &&
		    !search_session(&search, order[i], error))
			return NULL;
	}
	return g_steal_pointer(&outcome);
}

/* Its expected page is a run of its own, as a fault's is. */
bool
hunt_control(Hunt *hunt, guint nth, guint step, const char *folder, GError **error)
{
	Reference *reference = find_reference(hunt, nth, step, error);

	return reference != NULL && studio_write_unmodified(hunt->studio, nth, step, folder, error) &&
	       renew_reference(hunt, reference, nth, step, error) &&
	       shot_write(reference->shot, folder, "expected", error);
}
