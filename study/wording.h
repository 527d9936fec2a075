/* The words of a study's pages. */
#pragma once

#include "study/settings.h"

/* Replaces each `placeholder`, such as "{total}", by the number. */
void wording_fill(GString *text, const char *placeholder, int number);

/* The settings' wording, the consent and the instructions as HTML, with their placeholders filled. */
cJSON *wording_new(const Settings *settings, int trials, const char *consent, const char *instructions);
