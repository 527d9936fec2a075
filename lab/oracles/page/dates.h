/* Dates and times as pages print them, in digits or in English. */
#pragma once

#include <stddef.h>

/* The length of the date, time or both that `text` starts with, or 0. */
size_t date_length(const char *text);
