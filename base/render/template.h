/*
 * Logic-less templates, filled from a cJSON tree.
 *
 *   {{name}} {{a.b}} {{.}}   a string or number, escaped; null, or a name within null, gives nothing
 *   {{name|percent}}         a number in a format of base/render/number_format.h; null gives a dash
 *   {{#name}} ... {{/name}}  once for each element of an array, or once for any other value but
 *                            false, null and ""; names inside are looked up in that value first
 *   {{^name}} ... {{/name}}  only if {{#name}} would give nothing
 *   {{#name=word}} ... {{/name=word}}   only if the value is that word or number; ^ gives the opposite
 *   {{>file.html}}           another template of templates/, which is escaped the same way
 *   {{! a comment }}
 *
 * An array, taken as a number, is its length.
 * A line that holds one tag alone, other than a value, is left out whole. No syntax turns escaping off: only
 * a cJSON_Raw value is trusted as markup. An unknown name is a bug: it logs a critical, which fails tests.
 * Values are escaped for HTML, but for LaTeX in a .tex template and as plain text in .txt and .R.
 */
#pragma once

#include "base/json.h"

typedef struct Template Template;

Template *template_parse(const char *name, const char *source, GError **error);
void template_free(Template *template);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Template, template_free)

void template_append(const Template *template, const cJSON *context, GString *out);

/* Fills the built-in templates/NAME, which is parsed on first use. Safe on any thread. */
GString *template_render(const char *name, const cJSON *context);
