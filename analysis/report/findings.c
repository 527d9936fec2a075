#include "analysis/report/findings.h"

#include "analysis/report/prose.h"
#include "base/json_path.h"
#include "base/render/template.h"

static GStrv
lines_of(const cJSON *view, const char *template_name)
{
	g_autoptr(GString) text = template_render(template_name, view);

	return g_strsplit(g_strchomp(text->str), "\n", -1);
}

/* `terms` holds lines of "word: explanation". Those that are used are emptied. */
static void
explain_new_terms(cJSON *finding, GStrv terms)
{
	const char *detail = json_text(finding, "detail");
	cJSON *explanations = cJSON_AddArrayToObject(finding, "terms");

	for (char **term = terms; detail != NULL && *term != NULL; term++) {
		if (**term == '\0')
			continue;
		g_auto(GStrv) parts = g_strsplit(*term, ": ", 2);
		g_autofree char *pattern = g_strdup_printf("\\b%s\\b", parts[0]);

		if (g_regex_match_simple(pattern, detail, 0, 0)) {
			json_append_text(explanations, parts[1]);
			**term = '\0';
		}
	}
}

void
findings_add(cJSON *view, bool has_ratings)
{
	static const char *const PARTS[][2] = { { "answer", "" }, { "detail", "-detail" }, { "more", "-more" } };
	g_auto(GStrv) questions = lines_of(view, "report/questions.txt");
	g_auto(GStrv) terms = lines_of(view, "report/terms.txt");
	cJSON *findings = cJSON_AddArrayToObject(view, "findings");

	for (int i = 0; questions[i] != NULL; i++) {
		g_autofree char *key = g_strdup_printf("q%d", i + 1);
		cJSON *finding = json_append_object(findings);

		cJSON_AddNumberToObject(finding, "number", i + 1);
		json_set_text(finding, "question", questions[i]);
		for (size_t part = 0; part < G_N_ELEMENTS(PARTS); part++) {
			g_autofree char *name = g_strdup_printf("report/answers/%s%s.txt", key, PARTS[part][1]);

			json_set(finding, PARTS[part][0], NULL);
			if (has_ratings)
				prose_set(finding, PARTS[part][0], view, name);
		}
		explain_new_terms(finding, terms);
		json_set(view, key, cJSON_Duplicate(finding, true));
	}
}
