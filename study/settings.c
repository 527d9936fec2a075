#include "study/settings.h"

#include "base/embedded.h"
#include "base/render/markdown.h"
#include "base/suggest.h"
#include "base/text.h"
#include "study/questions.h"

#include <math.h>

#define FILE_NAME "study.json"
#define LONGEST_TEXT 20000
#define MOST_VALUES 2000

static const char *const DESIGNS[] = { "balanced", "blocks", NULL };
static const char *const SURVEY_OPENINGS[] = { "with_study", "always", "off", NULL };
static const char *const SURVEY_EMAILS[] = { "ask", "omit", NULL };
static const char *const DIRECTIONS[] = { "ltr", "rtl", NULL };
static const char *const PANELS[] = { "none", "prolific", "sona", "connect", "custom", NULL };

typedef struct Field Field;
typedef void Apply(Settings *settings, const Field *field, const cJSON *value, Problems *problems);

static Apply apply_number, apply_money, apply_word, apply_string, apply_questions;

struct Field {
	const char *key;
	size_t offset;
	Apply *apply;
	int initial, least, most; /* of a number */
	const char *const *words; /* of a word, which is kept as its index */
	const char *text;         /* a string's default */
	const char *pattern;
	const char *shape; /* the pattern in words */
};

#define FIELD(name, kind) #name, offsetof(Settings, name), apply_##kind
#define PRIZE .text = "", .pattern = "^.{0,200}\\z", .shape = "one line of up to 200 characters"

static const Field FIELDS[] = {
	{ FIELD(trials, number), .initial = 50, .least = 1, .most = 1000 },
	{ FIELD(design, word), .words = DESIGNS },
	{ FIELD(target_ratings, number), .most = 100000 },
	{ FIELD(close_at_raters, number), .most = 100000 },
	{ FIELD(close_at_ratings, number), .most = 100000 },
	{ FIELD(idle_minutes, number), .initial = 30, .least = 1, .most = 7 * 24 * 60 },
	{ FIELD(minimum_width, number), .most = 4000 },
	{ FIELD(direction, word), .words = DIRECTIONS },
	{ FIELD(survey, word), .words = SURVEY_OPENINGS },
	{ FIELD(survey_email, word), .words = SURVEY_EMAILS },
	{ FIELD(language, string), .text = "en", .pattern = "^[a-zA-Z]{2,3}(-[a-zA-Z0-9]{2,8}){0,4}\\z",
	  .shape = "a language tag such as \"de\" or \"pt-BR\"" },
	{ FIELD(questions, questions), .text = "",
	  .shape = "one text, with a line for each question and choice" },
	{ FIELD(payment, money), .most = 1000000 },
	{ FIELD(budget, money), .most = 20000000 },
	{ FIELD(currency, string), .text = "USD", .pattern = "^\\S.{0,19}\\z",
	  .shape = "a short name such as \"EUR\"" },
	{ FIELD(prize, string), PRIZE },
	{ FIELD(accuracy_prize, string), PRIZE },
	{ FIELD(panel, word), .words = PANELS },
	{ FIELD(panel_parameter, string), .text = "", .pattern = "^[a-zA-Z0-9_.-]{0,60}\\z",
	  .shape = "a parameter's name, such as \"workerId\", or empty" },
	{ FIELD(return_url, string), .text = "",
	  .pattern = "^(https?://(?=.{1,2000}\\z)[^\\s/{}]+([^\\s{}]|\\{id\\}|\\{code\\})*)?\\z",
	  .shape = "an address that starts with https://, whose only placeholders are {id} and {code}" },
};

#define FIELD_VALUE(settings, field) G_STRUCT_MEMBER(int, settings, (field)->offset)
#define FIELD_TEXT(settings, field) G_STRUCT_MEMBER(char *, settings, (field)->offset)
#define END_OF_FIELDS (FIELDS + G_N_ELEMENTS(FIELDS))

Settings *
settings_new(void)
{
	Settings *settings = g_new0(Settings, 1);

	for (const Field *field = FIELDS; field < END_OF_FIELDS; field++) {
		if (field->text != NULL)
			FIELD_TEXT(settings, field) = g_strdup(field->text);
		else
			FIELD_VALUE(settings, field) = field->initial;
	}
	settings->wording = cJSON_Parse(embedded_text("templates/defaults/wording.json"));
	settings->analysis = analysis_settings_new();
	return settings;
}

void
settings_free(Settings *settings)
{
	analysis_settings_free(settings->analysis);
	cJSON_Delete(settings->wording);
	for (const Field *field = FIELDS; field < END_OF_FIELDS; field++) {
		if (field->text != NULL)
			g_free(FIELD_TEXT(settings, field));
	}
	g_free(settings);
}

static cJSON *
field_to_json(const Settings *settings, const Field *field)
{
	if (field->text != NULL)
		return cJSON_CreateString(FIELD_TEXT(settings, field));
	if (field->words != NULL)
		return cJSON_CreateString(field->words[FIELD_VALUE(settings, field)]);
	return cJSON_CreateNumber(FIELD_VALUE(settings, field) / (field->apply == apply_money ? 100.0 : 1));
}

cJSON *
settings_to_json(const Settings *settings)
{
	cJSON *object = cJSON_CreateObject();

	for (const Field *field = FIELDS; field < END_OF_FIELDS; field++)
		cJSON_AddItemToObject(object, field->key, field_to_json(settings, field));
	cJSON_AddItemToObject(object, "analysis", analysis_settings_to_json(settings->analysis));
	cJSON_AddItemToObject(object, "wording", cJSON_Duplicate(settings->wording, true));
	return object;
}

Settings *
settings_copy(const Settings *settings)
{
	Settings *copy = settings_new();
	g_autoptr(cJSON) object = settings_to_json(settings);
	g_autoptr(Problems) none = problems_new();

	settings_apply(copy, object, none);
	return copy;
}

char *
settings_print(const Settings *settings)
{
	g_autoptr(cJSON) object = settings_to_json(settings);

	return cJSON_Print(object);
}

char *
settings_print_public(const Settings *settings)
{
	Settings public = *settings;

	public.return_url = "";
	return settings_print(&public);
}

const char *
settings_direction(const Settings *settings)
{
	return DIRECTIONS[settings->direction];
}

static void
report_unknown(const char *key, const char *kind, const cJSON *known, Problems *problems)
{
	g_autoptr(GPtrArray) keys = g_ptr_array_new();

	for (const cJSON *member = known->child; member != NULL; member = member->next)
		g_ptr_array_add(keys, member->string);
	g_ptr_array_add(keys, NULL);

	const char *closest = suggest_closest(key, (const char *const *)keys->pdata);
	if (closest != NULL)
		problems_add(problems, FILE_NAME, 0, "there is no %s \"%s\". Did you mean \"%s\"?", kind, key,
		             closest);
	else
		problems_add(problems, FILE_NAME, 0, "there is no %s \"%s\".", kind, key);
}

static void
apply_number(Settings *settings, const Field *field, const cJSON *value, Problems *problems)
{
	double number = cJSON_GetNumberValue(value); /* NaN if it is none */

	if (number >= field->least && number <= field->most && number == floor(number))
		FIELD_VALUE(settings, field) = number;
	else
		problems_add(problems, FILE_NAME, 0, "\"%s\" must be a whole number from %d to %d%s.", field->key,
		             field->least, field->most, cJSON_IsString(value) ? ", without quotes" : "");
}

static void
apply_word(Settings *settings, const Field *field, const cJSON *value, Problems *problems)
{
	for (int i = 0; cJSON_IsString(value) && field->words[i] != NULL; i++) {
		if (g_ascii_strcasecmp(value->valuestring, field->words[i]) == 0) {
			FIELD_VALUE(settings, field) = i;
			return;
		}
	}

	g_autofree char *words = g_strjoinv("\" or \"", (char **)field->words);
	problems_add(problems, FILE_NAME, 0, "\"%s\" must be \"%s\".", field->key, words);
}

static void
apply_money(Settings *settings, const Field *field, const cJSON *value, Problems *problems)
{
	double amount = cJSON_GetNumberValue(value);

	if (amount >= 0 && amount <= field->most && fabs(amount * 100 - round(amount * 100)) < 1e-6)
		FIELD_VALUE(settings, field) = round(amount * 100);
	else
		problems_add(problems, FILE_NAME, 0,
		             "\"%s\" must be a number from 0 to %d, with at most two decimals.", field->key,
		             field->most);
}

static void
apply_string(Settings *settings, const Field *field, const cJSON *value, Problems *problems)
{
	if (!cJSON_IsString(value) ||
	    (field->pattern != NULL && !g_regex_match_simple(field->pattern, value->valuestring, 0, 0))) {
		problems_add(problems, FILE_NAME, 0, "\"%s\" must be %s.", field->key, field->shape);
		return;
	}
	g_free(FIELD_TEXT(settings, field));
	FIELD_TEXT(settings, field) = g_strdup(value->valuestring);
}

static void
apply_questions(Settings *settings, const Field *field, const cJSON *value, Problems *problems)
{
	g_autoptr(GError) error = NULL;

	if (cJSON_IsString(value) && strlen(value->valuestring) > LONGEST_TEXT)
		error_set(&error, ERROR_INVALID, "must be at most %d bytes long", LONGEST_TEXT);
	else if (cJSON_IsString(value))
		cJSON_Delete(questions_parse(value->valuestring, &error));
	if (error != NULL)
		problems_add(problems, FILE_NAME, 0, "\"%s\" %s.", field->key, error->message);
	else
		apply_string(settings, field, value, problems);
}

static void
apply_text(Settings *settings, const cJSON *value, Problems *problems)
{
	const char *text = cJSON_GetStringValue(value);
	bool may_be_empty = g_str_equal(value->string, "ethics"); /* it has no sensible default */

	if (json_get(settings->wording, value->string) == NULL)
		report_unknown(value->string, "wording", settings->wording, problems);
	else if (text == NULL || (text_is_blank(text) && !may_be_empty) || strlen(text) > LONGEST_TEXT)
		problems_add(problems, FILE_NAME, 0, "the wording \"%s\" must be a text of 1 to %d bytes.",
		             value->string, LONGEST_TEXT);
	else
		cJSON_ReplaceItemInObjectCaseSensitive(settings->wording, value->string, cJSON_CreateString(text));
	if (text != NULL)
		markdown_check(text, FILE_NAME, problems);
}

static void
apply_wording(Settings *settings, const cJSON *object, Problems *problems)
{
	if (!cJSON_IsObject(object)) {
		problems_add(problems, FILE_NAME, 0, "\"wording\" must be an object, as in {\"start\": \"Begin\"}.");
		return;
	}
	for (const cJSON *value = object->child; value != NULL; value = value->next)
		apply_text(settings, value, problems);
}

static void
apply_analysis(AnalysisSettings *analysis, const cJSON *object, Problems *problems)
{
	g_autoptr(GError) error = NULL;
	bool fits_scale = true;

	if (!analysis_settings_apply(analysis, object, &error)) {
		problems_add(problems, FILE_NAME, 0, "in \"analysis\": %s", error->message);
		return;
	}
	for (int level = 0; analysis->levels_named && level < LEVELS; level++)
		fits_scale &= analysis->levels[level] == level;
	if (!fits_scale)
		problems_add(problems, FILE_NAME, 0,
		             "in \"analysis\": \"levels\" must be [0, 1, 2, 3, 4] or left out, because a study's "
		             "ratings run from 0 to 4.");
}

static void
apply_member(Settings *settings, const cJSON *value, Problems *problems)
{
	const char *key = value->string;

	for (const Field *field = FIELDS; field < END_OF_FIELDS; field++) {
		if (g_str_equal(key, field->key)) {
			field->apply(settings, field, value, problems);
			return;
		}
	}
	if (g_str_equal(key, "wording")) {
		apply_wording(settings, value, problems);
	} else if (g_str_equal(key, "analysis")) {
		apply_analysis(settings->analysis, value, problems);
	} else if (json_get(settings->wording, key) != NULL) {
		problems_add(problems, FILE_NAME, 0,
		             "\"%s\" belongs inside \"wording\": {\"wording\": {\"%s\": ...}}.", key, key);
	} else {
		g_autoptr(cJSON) known = settings_to_json(settings);

		report_unknown(key, "setting", known, problems);
	}
}

static guint
count_values(const cJSON *json)
{
	guint count = 0;

	for (const cJSON *value = json->child; value != NULL; value = value->next)
		count += 1 + count_values(value);
	return count;
}

void
settings_apply(Settings *settings, const cJSON *object, Problems *problems)
{
	if (!cJSON_IsObject(object)) {
		problems_add(problems, FILE_NAME, 0, "this must be an object, as in {\"trials\": 30}.");
		return;
	}
	if (count_values(object) > MOST_VALUES) {
		problems_add(problems, FILE_NAME, 0, "there are more values than the limit of %d.", MOST_VALUES);
		return;
	}
	for (const cJSON *value = object->child; value != NULL; value = value->next) {
		if (json_get(object, value->string) != value)
			problems_add(problems, FILE_NAME, 0, "\"%s\" is given twice.", value->string);
		else
			apply_member(settings, value, problems);
	}
}

void
settings_parse(Settings *settings, const char *text, Problems *problems)
{
	guint line;
	g_autoptr(cJSON) object = json_parse(text, &line);

	if (object != NULL) {
		settings_apply(settings, object, problems);
		return;
	}
	problems_add(
	    problems, FILE_NAME, 0,
	    "the JSON breaks off at line %u. Look there for a missing quote, or a comma too many or too few.",
	    line);
}

char *
settings_amount(const Settings *settings, int64_t cents)
{
	return g_strdup_printf("%.*f %s", cents % 100 == 0 ? 0 : 2, cents / 100.0, settings->currency);
}
