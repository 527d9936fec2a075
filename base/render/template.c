#include "base/render/template.h"

#include "base/embedded.h"
#include "base/error.h"
#include "base/render/escape.h"
#include "base/render/number_format.h"

typedef enum {
	NODE_TEXT,
	NODE_VALUE,
	NODE_SECTION = '#',
	NODE_INVERTED = '^',
	NODE_PARTIAL = '>',
	NODE_END = '/',
	NODE_COMMENT = '!',
} NodeKind;

typedef struct {
	NodeKind kind;
	char *text; /* the literal text, or the name in the tag */
	size_t length;
	GStrv path; /* the name, split at its dots */
	NumberFormat format;
	const char *wanted; /* in {{#name=wanted}}; points into `text` */

	guint end; /* of a section: the index of its NODE_END */
} Node;

struct Template {
	char *name;
	Escape *escape;
	GArray *nodes;
};

/* The values of the enclosing sections, innermost first. */
typedef struct Scope {
	const cJSON *value;
	const struct Scope *outer;
} Scope;

static Node *
node_at(const Template *template, guint index)
{
	return &g_array_index(template->nodes, Node, index);
}

static void
node_clear(void *data)
{
	Node *node = data;

	g_free(node->text);
	g_strfreev(node->path);
}

void
template_free(Template *template)
{
	g_array_unref(template->nodes);
	g_free(template->name);
	g_free(template);
}

static void
add_text(Template *template, const char *start, const char *end)
{
	Node node = { .kind = NODE_TEXT, .text = g_strndup(start, end - start), .length = end - start };

	g_array_append_val(template->nodes, node);
}

static bool
add_tag(Template *template, NodeKind kind, const char *start, const char *end, GError **error)
{
	Node node = { .kind = kind, .text = g_strstrip(g_strndup(start, end - start)) };
	const char *suffix = node.text + strcspn(node.text, kind == NODE_VALUE ? "|" : "=");
	g_autofree char *name = g_strndup(node.text, suffix - node.text);
	bool is_valid = *suffix != '|' || number_format_parse(suffix + 1, &node.format);

	node.wanted = *suffix == '=' ? suffix + 1 : NULL;
	node.path = g_strsplit(g_str_equal(name, ".") ? "" : name, ".", -1);
	g_array_append_val(template->nodes, node);
	return is_valid ||
	       error_set(error, ERROR_INVALID, "%s: there is no format \"%s\"", template->name, suffix + 1);
}

static Escape *
escape_for(const char *name)
{
	if (g_str_has_suffix(name, ".tex"))
		return escape_latex;
	if (g_str_has_suffix(name, ".txt") || g_str_has_suffix(name, ".R"))
		return escape_plain;
	return escape_markup;
}

/* Widens a tag to its whole line, if nothing else stands there. */
static void
take_lone_line(const char *source, const char **start, const char **end)
{
	const char *before = *start;

	while (before > source && (before[-1] == ' ' || before[-1] == '\t'))
		before--;
	if ((before == source || before[-1] == '\n') && **end == '\n') {
		*start = before;
		*end += 1;
	}
}

static bool
match_sections(Template *template, GError **error)
{
	g_autoptr(GPtrArray) open = g_ptr_array_new();

	for (guint i = 0; i < template->nodes->len; i++) {
		Node *node = node_at(template, i);

		if (node->kind == NODE_SECTION || node->kind == NODE_INVERTED)
			g_ptr_array_add(open, node);
		if (node->kind != NODE_END)
			continue;

		Node *section = open->len > 0 ? g_ptr_array_steal_index(open, open->len - 1) : NULL;
		if (section == NULL || !g_str_equal(section->text, node->text))
			return error_set(error, ERROR_INVALID, "%s: {{/%s}} does not close the open section",
			                 template->name, node->text);
		section->end = i;
	}
	if (open->len > 0)
		return error_set(error, ERROR_INVALID, "%s: the section \"%s\" is never closed", template->name,
		                 ((Node *)open->pdata[0])->text);
	return true;
}

Template *
template_parse(const char *name, const char *source, GError **error)
{
	g_autoptr(Template) template = g_new(Template, 1);
	const char *rest = source;

	template->name = g_strdup(name);
	template->escape = escape_for(name);
	template->nodes = g_array_new(false, false, sizeof(Node));
	g_array_set_clear_func(template->nodes, node_clear);

	for (const char *open; (open = strstr(rest, "{{")) != NULL;) {
		while (open[2] == '{') /* of "{{{", the first is text */
			open++;

		const char *close = strstr(open, "}}");
		if (close == NULL) {
			error_set(error, ERROR_INVALID, "%s: a tag is never closed", name);
			return NULL;
		}

		NodeKind kind = strchr("#^>/!", open[2]) != NULL ? (NodeKind)open[2] : NODE_VALUE;
		const char *start = open;
		const char *end = close + 2;
		if (kind != NODE_VALUE)
			take_lone_line(source, &start, &end);
		add_text(template, rest, start);
		if (!add_tag(template, kind, open + (kind == NODE_VALUE ? 2 : 3), close, error))
			return NULL;
		rest = end;
	}
	add_text(template, rest, rest + strlen(rest));
	return match_sections(template, error) ? g_steal_pointer(&template) : NULL;
}

static const Template *
built_in(const char *name)
{
	static GMutex mutex;
	static GHashTable *parsed;

	g_mutex_lock(&mutex);
	if (parsed == NULL)
		parsed = g_hash_table_new(g_str_hash, g_str_equal);

	Template *template = g_hash_table_lookup(parsed, name);
	if (template == NULL) {
		g_autofree char *path = g_strconcat("templates/", name, NULL);
		g_autoptr(GError) error = NULL;

		template = template_parse(name, embedded_text(path), &error);
		if (template == NULL)
			g_error("%s", error->message);
		g_hash_table_insert(parsed, template->name, template);
	}
	g_mutex_unlock(&mutex);
	return template;
}

static const cJSON *
look_up(const Template *template, const Node *node, const Scope *scope)
{
	if (node->path[0] == NULL)
		return scope->value;

	const cJSON *value = NULL;
	for (; scope != NULL && value == NULL; scope = scope->outer)
		value = json_get(scope->value, node->path[0]);
	for (char **step = node->path + 1; *step != NULL && !cJSON_IsNull(value); step++)
		value = json_get(value, *step);
	if (value == NULL)
		g_critical("%s: nothing is named \"%s\"", template->name, node->text);
	return value;
}

static bool
is_blank(const cJSON *value)
{
	if (value == NULL || cJSON_IsNull(value) || cJSON_IsFalse(value))
		return true;
	if (cJSON_IsArray(value))
		return value->child == NULL;
	return value->valuestring != NULL && *value->valuestring == '\0';
}

static double
number_of(const cJSON *value)
{
	return cJSON_IsArray(value) ? cJSON_GetArraySize(value) : cJSON_GetNumberValue(value);
}

static bool
section_applies(const Node *section, const cJSON *value)
{
	if (section->wanted == NULL)
		return !is_blank(value);
	if (cJSON_IsString(value))
		return g_str_equal(value->valuestring, section->wanted);
	return g_ascii_isdigit(*section->wanted) && number_of(value) == g_ascii_strtod(section->wanted, NULL);
}

static void
append_value(const Template *template, const cJSON *value, NumberFormat format, GString *out)
{
	if (cJSON_IsRaw(value)) {
		g_string_append(out, value->valuestring);
	} else if (cJSON_IsString(value)) {
		template->escape(out, value->valuestring);
	} else if (cJSON_IsNumber(value) || format != FORMAT_PLAIN) {
		g_autofree char *number = number_format(number_of(value), format);

		template->escape(out, number);
	}
}

static void
append_nodes(const Template *template, guint from, guint to, const Scope *scope, GString *out)
{
	for (guint i = from; i < to; i++) {
		const Node *node = node_at(template, i);

		if (node->kind == NODE_TEXT) {
			g_string_append_len(out, node->text, node->length);
		} else if (node->kind == NODE_VALUE) {
			append_value(template, look_up(template, node, scope), node->format, out);
		} else if (node->kind == NODE_PARTIAL) {
			const Template *partial = built_in(node->text);

			g_return_if_fail(partial->escape == template->escape);
			append_nodes(partial, 0, partial->nodes->len, scope, out);
		} else if (node->kind == NODE_INVERTED || (node->kind == NODE_SECTION && node->wanted != NULL)) {
			if (section_applies(node, look_up(template, node, scope)) == (node->kind == NODE_INVERTED))
				i = node->end;
		} else if (node->kind == NODE_SECTION) {
			const cJSON *value = look_up(template, node, scope);

			if (cJSON_IsArray(value)) {
				for (const cJSON *element = value->child; element != NULL; element = element->next)
					append_nodes(template, i + 1, node->end, &(Scope){ element, scope }, out);
			} else if (!is_blank(value)) {
				append_nodes(template, i + 1, node->end, &(Scope){ value, scope }, out);
			}
			i = node->end;
		}
	}
}

void
template_append(const Template *template, const cJSON *context, GString *out)
{
	append_nodes(template, 0, template->nodes->len, &(Scope){ context, NULL }, out);
}

GString *
template_render(const char *name, const cJSON *context)
{
	GString *out = g_string_sized_new(4096);

	template_append(built_in(name), context, out);
	return out;
}
