/* The options that choose how a lab command prints its result. */
#pragma once

#include "cli/command.h"
#include "lab/result/result.h"

/* For a CommandSyntax's shared_options: --json and --out, or --json alone where --out means something else.
 */
extern const GOptionEntry OUTPUT_OPTIONS[];
extern const GOptionEntry OUTPUT_JSON_OPTION[];

/* What --out names, or NULL. Without it, no chart needs to be drawn. */
const char *output_path(void);

bool output_is_json(void);

/* Writes what --out asks for, then prints the JSON or the text. */
bool output_result(const Result *result, GError **error);
