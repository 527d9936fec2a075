#include "study/scale_wording.h"

#include "base/json_path.h"
#include "base/text.h"
#include "study/wording_table.h"

#define FOR_RATERS ""
#define FOR_DEVELOPERS "survey_"

static const char *const AUDIENCES[] = { FOR_RATERS, FOR_DEVELOPERS };

/* What stands in for the usual sentences where they would be wrong. */
static const struct {
	const char *key;
	bool quotes_labels;
	const char *text;
} SENTENCES[] = {
	{ "keys", false, "Type a number from {lowest} to {highest}. Enter confirms." },
	{ "choose", false, "Choose a rating from {lowest} to {highest}, or skip this pair." },
	{ "example_verdict", true,
	  "You would expect a page where you can pay. The next page shows an error instead, so it has a fault. "
	  "Choose the rating that fits it best. Had the payment page appeared as expected, you would choose {lowest}." },
	{ "survey_about", false, SURVEY_ABOUT("{levels}") },
};

static char *
level_key(const char *audience, int rating)
{
	return g_strconcat(audience, scale_level_name(rating), NULL);
}

static const char *
usual_text(const char *key)
{
	return settings_table_find(&WORDING_TABLE, key)->initial_text;
}

static bool
has_usual_text(const cJSON *wording, const char *key)
{
	return g_strcmp0(json_text(wording, key), usual_text(key)) == 0;
}

static bool
has_words(const cJSON *wording, const char *key)
{
	return !text_is_blank(json_text_at(wording, key));
}

static bool
has_usual_labels(const cJSON *wording, const char *audience)
{
	bool is_usual = true;

	for (int rating = USUAL_SCALE.lowest; rating <= USUAL_SCALE.highest; rating++) {
		g_autofree char *key = level_key(audience, rating);

		is_usual &= has_usual_text(wording, key);
	}
	return is_usual;
}

static bool
is_usual(ScaleWording state)
{
	return scale_same_range(state.scale, USUAL_SCALE) && has_usual_labels(state.wording, FOR_RATERS);
}

/* An edited copy of a whole study.json repeats the usual labels without meaning them, unless it adds to them.
 */
static bool
repeats_defaults(const cJSON *named, const char *audience, Scale scale)
{
	g_autofree char *next = level_key(audience, USUAL_SCALE.highest + 1);

	return has_usual_labels(named, audience) &&
	       !(scale.lowest == USUAL_SCALE.lowest && has_words(named, next));
}

/* Labels that nobody chose become the usual ones, or empty. */
static void
reset_labels(ScaleWording state, const char *audience, bool to_usual, const cJSON *named)
{
	bool is_repeat = repeats_defaults(named, audience, state.scale);

	for (int rating = USUAL_SCALE.lowest; rating <= USUAL_SCALE.highest; rating++) {
		g_autofree char *key = level_key(audience, rating);
		bool is_chosen = json_get(named, key) != NULL && !is_repeat;

		if (!is_chosen && (has_usual_text(state.wording, key) || !has_words(state.wording, key)))
			json_set_text(state.wording, key, to_usual ? usual_text(key) : "");
	}
}

void
scale_wording_follow(ScaleWording after, ScaleWording before, const cJSON *named)
{
	bool is_usual_range = scale_same_range(after.scale, USUAL_SCALE);
	bool has_moved = !scale_same_range(after.scale, before.scale);

	if (has_moved || (!is_usual_range && repeats_defaults(named, FOR_RATERS, after.scale) &&
	                  !has_usual_labels(before.wording, FOR_RATERS)))
		reset_labels(after, FOR_RATERS, is_usual_range, named);
	has_moved |= is_usual(after) != is_usual(before);
	if (has_moved || (!is_usual_range && repeats_defaults(named, FOR_DEVELOPERS, after.scale)))
		reset_labels(after, FOR_DEVELOPERS, is_usual(after), named);
	for (size_t i = 0; i < G_N_ELEMENTS(SENTENCES) && (has_moved || !is_usual_range); i++) {
		const char *key = SENTENCES[i].key;
		bool fits = SENTENCES[i].quotes_labels ? is_usual(after) : is_usual_range;

		if (has_usual_text(after.wording, key) ||
		    g_str_equal(json_text(after.wording, key), SENTENCES[i].text))
			json_set_text(after.wording, key, fits ? usual_text(key) : SENTENCES[i].text);
	}
}

void
scale_wording_check(Scale scale, const cJSON *named, const char *file, Problems *problems)
{
	for (size_t i = 0; i < G_N_ELEMENTS(AUDIENCES); i++) {
		for (int rating = 0; rating <= GREATEST_RATING; rating++) {
			g_autofree char *key = level_key(AUDIENCES[i], rating);

			if (!scale_has(scale, rating) && has_words(named, key) && !has_usual_text(named, key))
				problems_add(problems, file, 0,
				             "the wording \"%s\" is for the rating %d, but the scale runs from %d to %d. "
				             "Remove it, or set \"scale\".",
				             key, rating, scale.lowest, scale.highest);
		}
	}
}

void
scale_wording_trim(cJSON *wording, Scale scale)
{
	for (size_t i = 0; i < G_N_ELEMENTS(AUDIENCES); i++) {
		for (int rating = 0; rating <= GREATEST_RATING; rating++) {
			g_autofree char *key = level_key(AUDIENCES[i], rating);

			if (!scale_has(scale, rating))
				cJSON_DeleteItemFromObjectCaseSensitive(wording, key);
		}
	}
}

GStrv
scale_wording_labels(const cJSON *wording, Scale scale)
{
	GStrv labels = g_new0(char *, scale_levels(scale) + 1);

	for (int level = 0; level < scale_levels(scale); level++)
		labels[level] = g_strstrip(g_strdup(json_text(wording, scale_level_name(scale.lowest + level))));
	return labels;
}

bool
scale_wording_is_complete(const cJSON *wording, Scale scale)
{
	return has_words(wording, scale_level_name(scale.lowest)) &&
	       has_words(wording, scale_level_name(scale.highest));
}
