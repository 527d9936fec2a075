/* "Did you mean ...?" */
#pragma once

#include <stdbool.h>

/* Whether the two differ in one letter at most, or in the order of two. */
bool suggest_is_typo(const char *word, const char *meant);

/* The candidate that `word` is most likely a typo of, or NULL if none is close. The list ends in NULL. */
const char *suggest_closest(const char *word, const char *const *candidates);

/* The sentence ` Did you mean "x"?` with its leading space, or "" if no candidate is close. */
char *suggest_sentence(const char *word, const char *const *candidates);
