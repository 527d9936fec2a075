/* The files of templates/, static/ and migrations/, which are compiled into every program. */
#pragma once

#include <glib.h>

/* The file at `path`, such as "static/flinch.css", followed by a NUL; or NULL if there is none. */
GBytes *embedded_file(const char *path);

/* The same as a string that lasts as long as the program. The file must exist. */
const char *embedded_text(const char *path);

/* The names in a folder, sorted. */
GStrv embedded_list(const char *folder);
