#include "study/wording.h"

#include "base/escape.h"
#include "base/markdown.h"

#define SECONDS_PER_TRIAL 18 /* 50 trials took 15 minutes in Dobolyi's study */

static const char *const MARKDOWN_KEYS[] = { "about", "contact", "closing", "consent", "instructions", NULL };

void
wording_fill(GString *text, const char *placeholder, int number)
{
	g_autofree char *digits = g_strdup_printf("%d", number);

	g_string_replace(text, placeholder, digits, 0);
}

static void
add_text(cJSON *wording, const char *key, const char *source, const Settings *settings, int trials)
{
	g_autoptr(GString) text = g_string_new(source);

	wording_fill(text, "{trials}", trials);
	wording_fill(text, "{minutes}", MAX(2, (trials * SECONDS_PER_TRIAL + 59) / 60));
	wording_fill(text, "{width}", settings->minimum_width);
	if (g_strv_contains(MARKDOWN_KEYS, key)) {
		g_autofree char *html = markdown_to_html(text->str);

		cJSON_AddRawToObject(wording, key, html);
	} else {
		g_autoptr(GString) html = g_string_new(NULL);

		escape_markup(html, text->str);
		cJSON_AddRawToObject(wording, key, html->str);
	}
}

cJSON *
wording_new(const Settings *settings, int trials, const char *consent, const char *instructions)
{
	cJSON *wording = cJSON_CreateObject();

	for (const cJSON *text = settings->wording->child; text != NULL; text = text->next)
		add_text(wording, text->string, text->valuestring, settings, trials);
	add_text(wording, "consent", consent, settings, trials);
	add_text(wording, "instructions", instructions, settings, trials);
	return wording;
}
