#include "study/questions.h"

#include "base/json_path.h"
#include "base/text.h"

#define MOST_QUESTIONS 30

static bool
add_choice(cJSON *questions, const char *choice)
{
	cJSON *last = cJSON_GetArrayItem(questions, cJSON_GetArraySize(questions) - 1);

	return last != NULL && *choice != '\0' && g_utf8_strlen(choice, -1) <= LONGEST_BACKGROUND_ANSWER &&
	       cJSON_AddItemToArray(json_get(last, "choices"), cJSON_CreateString(choice));
}

static bool
add_question(cJSON *questions, const char *line)
{
	g_auto(GStrv) parts = g_regex_split_simple("^([a-zA-Z][a-zA-Z0-9_]{0,39}) *: *(?=\\S)", line, 0, 0);

	if (g_strv_length(parts) != 3)
		return false;

	g_autofree char *name = g_ascii_strdown(parts[1], -1);
	if (json_find(questions, "name", name) != NULL)
		return false;

	cJSON *question = json_append_object(questions);
	cJSON_AddStringToObject(question, "name", name);
	cJSON_AddStringToObject(question, "text", parts[2]);
	cJSON_AddArrayToObject(question, "choices");
	return true;
}

cJSON *
questions_parse(const char *source, GError **error)
{
	g_autofree char *tidy = text_tidy_lines(source);
	g_auto(GStrv) lines = g_strsplit(tidy, "\n", -1);
	g_autoptr(cJSON) questions = cJSON_CreateArray();

	for (int i = 0; lines[i] != NULL; i++) {
		char *line = g_strstrip(lines[i]);
		bool is_choice = *line == '-' || *line == '*';

		if (*line == '\0' ||
		    (is_choice ? add_choice(questions, g_strchug(line + 1)) : add_question(questions, line)))
			continue;
		error_set(error, ERROR_INVALID,
		          "questions, each with a name of its own (\"age: How old are you?\") and any choices "
		          "below it (\"- Under 30\"). Line %d is neither",
		          i + 1);
		return NULL;
	}
	if (cJSON_GetArraySize(questions) <= MOST_QUESTIONS)
		return g_steal_pointer(&questions);
	error_set(error, ERROR_INVALID, "at most %d questions", MOST_QUESTIONS);
	return NULL;
}

bool
question_accepts(const cJSON *question, const char *answer)
{
	const cJSON *choices = json_get(question, "choices");

	for (const cJSON *choice = choices->child; choice != NULL; choice = choice->next) {
		if (g_str_equal(choice->valuestring, answer))
			return true;
	}
	return choices->child == NULL && g_utf8_strlen(answer, -1) <= LONGEST_BACKGROUND_ANSWER;
}
