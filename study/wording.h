/* The words of a study's pages. */
#pragma once

#include "study/settings.h"

/* Replaces each `placeholder`, such as "{total}", by the number. */
void wording_fill(GString *text, const char *placeholder, int number);

/* Placeholders are not filled in the consent text, because everyone who agrees to a version must see the same
 * words. */
void wording_check_consent(const char *consent, const char *place, Problems *problems);

/* A digest of the instructions, scale, example and offers in a wording_new(), to notice when they change. */
char *wording_guide_stamp(const cJSON *wording);

/* One text as trusted HTML, with its placeholders filled. */
cJSON *wording_render(const char *key, const char *source, const Settings *settings, int trials);

/* The settings' wording, the consent and the instructions as HTML, with their placeholders filled. "scale"
 * lists the levels as { rating, label }. */
cJSON *wording_new(const Settings *settings, int trials, const char *consent, const char *instructions);
