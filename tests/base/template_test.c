#include "base/template.h"

#include "base/error.h"

static void
assert_renders(const char *source, const char *json, const char *expected)
{
	g_autoptr(cJSON) context = cJSON_Parse(json);
	g_autoptr(Template) template = template_parse("test.html", source, NULL);
	g_autoptr(GString) out = g_string_new(NULL);

	cJSON_AddRawToObject(context, "markup", "<b>bold</b>");
	template_append(template, context, out);
	g_assert_cmpstr(out->str, ==, expected);
}

static void
test_only_raw_values_are_markup(void)
{
	assert_renders("{{a}} {{markup}}", "{\"a\": \"<i x='1' y=\\\"&\\\">{{a}}\"}",
	               "&lt;i x=&apos;1&apos; y=&quot;&amp;&quot;&gt;{{a}} <b>bold</b>");
	assert_renders("{{{a}}}", "{\"a\": \"<\"}", "{&lt;}");
}

static void
test_values(void)
{
	assert_renders("{{ a.b }} {{n}} {{half}} [{{none}}]",
	               "{\"a\": {\"b\": \"x\"}, \"n\": 1234567, \"half\": 0.5, \"none\": null}",
	               "x 1234567 0.5 []");
}

static void
test_sections(void)
{
	assert_renders("{{#rows}}{{#cells}}{{.}}{{unit}}{{/cells}};{{/rows}}",
	               "{\"unit\": \"m\", \"rows\": [{\"cells\": [0, 1]}, {\"cells\": [2], \"unit\": \"s\"}]}",
	               "0m1m;2s;");

	const char *either = "{{#x}}yes{{/x}}{{^x}}no{{/x}}";
	assert_renders(either, "{\"x\": 0}", "yes");
	assert_renders(either, "{\"x\": true}", "yes");
	assert_renders(either, "{\"x\": false}", "no");
	assert_renders(either, "{\"x\": null}", "no");
	assert_renders(either, "{\"x\": \"\"}", "no");
	assert_renders(either, "{\"x\": []}", "no");
}

static void
test_lone_tags_leave_no_line(void)
{
	assert_renders("{{! why }}\na\n\t{{#x}}\n\t{{x}}\n\t{{/x}}\nb\n", "{\"x\": 1}", "a\n\t1\nb\n");
}

static void
test_unknown_name_is_critical(void)
{
	g_test_expect_message(G_LOG_DOMAIN, G_LOG_LEVEL_CRITICAL, "*nothing is named \"a.typo\"");
	assert_renders("{{a.typo}}", "{\"a\": {}}", "");
	g_test_assert_expected_messages();
}

static void
test_malformed(void)
{
	const char *sources[] = { "{{a", "{{", "{{#a}}", "{{/a}}", "{{#a}}{{#b}}{{/a}}{{/b}}" };

	for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
		g_autoptr(GError) error = NULL;

		g_assert_null(template_parse("test.html", sources[i], &error));
		g_assert_error(error, FLINCH_ERROR, ERROR_INVALID);
	}
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/template/only-raw-values-are-markup", test_only_raw_values_are_markup);
	g_test_add_func("/template/values", test_values);
	g_test_add_func("/template/sections", test_sections);
	g_test_add_func("/template/lone-tags-leave-no-line", test_lone_tags_leave_no_line);
	g_test_add_func("/template/unknown-name-is-critical", test_unknown_name_is_critical);
	g_test_add_func("/template/malformed", test_malformed);
	return g_test_run();
}
