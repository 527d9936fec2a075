#include "study/configure.h"

#include "base/render/markdown.h"
#include "base/text.h"
#include "study/activity_log.h"
#include "study/amendment.h"
#include "study/assignment/blocks.h"
#include "study/lifecycle.h"
#include "study/limit.h"
#include "study/rewards/reward.h"
#include "study/wording.h"

typedef struct {
	Db *db;
	const Study *study;
	const cJSON *frozen;
	GString *changed; /* the names, for the log */
} Review;

cJSON *
configuration_new(const Settings *settings, const char *consent, const char *instructions)
{
	cJSON *configuration = settings_to_json(settings);

	cJSON_AddStringToObject(configuration, "consent", consent);
	cJSON_AddStringToObject(configuration, "instructions", instructions);
	return configuration;
}

cJSON *
study_configuration(const Study *study)
{
	return configuration_new(study->settings, study->consent, study->instructions);
}

/* Takes a text out of the changes, which leaves what study.json may hold. */
static char *
take_text(cJSON *changes, const char *key, const char *present, Problems *problems)
{
	g_autoptr(cJSON) given = cJSON_DetachItemFromObjectCaseSensitive(changes, key);
	const char *text = cJSON_GetStringValue(given);

	if (given != NULL && (text == NULL || text_is_blank(text)))
		problems_add(problems, key, 0, "this must be a text that is not empty.");
	else if (given != NULL)
		markdown_check(text, key, problems);
	return g_strdup(text != NULL ? text : present);
}

/* A study's settings and texts with the changes made. */
typedef struct {
	Settings *settings;
	char *consent;
	char *instructions;
} Proposal;

static void
proposal_clear(Proposal *proposal)
{
	settings_free(proposal->settings);
	g_free(proposal->consent);
	g_free(proposal->instructions);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Proposal, proposal_clear)

static Proposal
propose(const Study *study, const cJSON *changes, Problems *problems)
{
	g_autoptr(cJSON) rest = cJSON_Duplicate(changes, true);
	Proposal proposal = { settings_copy(study->settings) };

	proposal.consent = take_text(rest, "consent", study->consent, problems);
	proposal.instructions = take_text(rest, "instructions", study->instructions, problems);
	wording_check_consent(proposal.consent, "consent", problems);
	settings_apply(proposal.settings, rest, problems);
	return proposal;
}

void
study_check_changes(const Study *study, const cJSON *changes, Problems *problems)
{
	Proposal proposal = propose(study, changes, problems);

	proposal_clear(&proposal);
}

static char *
spell(const cJSON *value)
{
	return cJSON_IsString(value) ? g_strdup(value->valuestring) : cJSON_PrintUnformatted(value);
}

static AmendmentKind
kind_of(const char *path)
{
	if (g_str_equal(path, "consent"))
		return AMENDED_CONSENT;
	if (g_str_equal(path, "instructions") || g_str_has_prefix(path, "wording."))
		return AMENDED_TEXT;
	return g_str_has_prefix(path, "analysis.") ? AMENDED_ANALYSIS : AMENDED_SETTING;
}

static bool
review_change(Review *review, const char *path, const cJSON *old, const cJSON *new, GError **error)
{
	if (json_get(review->frozen, path) != NULL)
		return error_set(error, ERROR_CONFLICT,
		                 "\"%s\" is frozen, because raters have started. To change it, copy the study.",
		                 new->string);

	g_autofree char *before = spell(old);
	g_autofree char *after = spell(new);
	g_autofree char *version = g_strdup_printf("%d", review->study->consent_version + 1);
	AmendmentKind kind = kind_of(path);
	Amendment amendment = { kind, kind == AMENDED_CONSENT ? version : new->string, before, after };

	g_string_append_printf(review->changed, "%s%s", review->changed->len > 0 ? ", " : "", new->string);
	if (g_str_equal(path, "return_url"))
		return true; /* it bears on no result, and the report is public */
	if (kind == AMENDED_ANALYSIS || kind == AMENDED_SETTING) {
		g_autofree char *change = amendment_describe(before, after);

		g_string_append_printf(review->changed, " %s", change);
	}
	return amendment_add(review->db, review->study, &amendment, error);
}

static bool
review_members(Review *review, const cJSON *before, const cJSON *after, GError **error)
{
	for (const cJSON *new = after->child; new != NULL; new = new->next) {
		const cJSON *old = json_get(before, new->string);
		g_autofree char *path =
		    after->string != NULL ? g_strjoin(".", after->string, new->string, NULL) : g_strdup(new->string);

		if (cJSON_Compare(old, new, true))
			continue;
		if (cJSON_IsObject(new) ? !review_members(review, old, new, error)
		                        : !review_change(review, path, old, new, error))
			return false;
	}
	return true;
}

static bool
keeps_disclosures(const Study *study, const Settings *settings, GError **error)
{
	if (study_is_draft(study) || (study_has_contact(settings) >= study_has_contact(study->settings) &&
	                              study_has_ethics(settings) >= study_has_ethics(study->settings)))
		return true;
	return error_set(error, ERROR_CONFLICT,
	                 "A study that has opened keeps a contact and an ethics approval. You can reword them.");
}

/* Only pilots can have seen a draft's text, so the first real version is 1. */
static bool
store_consent(Db *db, const Study *study, const char *consent, GError **error)
{
	return g_str_equal(consent, study->consent) ||
	       db_run(db, error,
	              "WITH stored AS (INSERT INTO consent VALUES ($1, $2, $3)"
	              "  ON CONFLICT (study_id, version) DO UPDATE SET markdown = $3)"
	              " UPDATE study SET consent_version = $2 WHERE id = $1",
	              db_int(study->id), db_int(study->consent_version + !study_is_draft(study)),
	              db_text(consent));
}

static bool
store_settings(Db *db, const Study *study, const Settings *settings, const char *instructions, GError **error)
{
	g_autofree char *json = settings_print(settings);
	bool is_new_design =
	    settings->design != study->settings->design || settings->trials != study->settings->trials;

	return db_run(db, error, "UPDATE study SET settings = $2, instructions = $3 WHERE id = $1",
	              db_int(study->id), db_text(json), db_text(instructions)) &&
	       (!is_new_design || blocks_form_again(db, study->id, error));
}

bool
study_configure(Db *db, int study_id, const cJSON *changes, GError **error)
{
	g_autoptr(Study) study = study_lock(db, study_id, error);
	g_autoptr(cJSON) frozen = study != NULL ? study_frozen_settings(db, study, error) : NULL;
	if (frozen == NULL || !study_check_real(study, error))
		return false;

	g_autoptr(Problems) problems = problems_new();
	g_auto(Proposal) proposal = propose(study, changes, problems);

	if (!problems_check(problems, error) || !keeps_disclosures(study, proposal.settings, error) ||
	    !reward_check_promises(db, study, proposal.settings, error))
		return false;

	g_autoptr(cJSON) before = study_configuration(study);
	g_autoptr(cJSON) after = configuration_new(proposal.settings, proposal.consent, proposal.instructions);
	g_autoptr(GString) changed = g_string_new(NULL);

	if (!review_members(&(Review){ db, study, frozen, changed }, before, after, error))
		return false;
	return changed->len == 0 || (store_consent(db, study, proposal.consent, error) &&
	                             store_settings(db, study, proposal.settings, proposal.instructions, error) &&
	                             activity_log_add(db, study_id, error, "changed %s", changed->str) &&
	                             limit_enforce(db, study_id, error));
}
