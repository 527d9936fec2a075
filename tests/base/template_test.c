#include "base/render/template.h"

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
test_number_formats(void)
{
	assert_renders("{{n|count}} {{x|1}} {{x|2}} {{x|3}} {{x|percent}} {{x|points}} {{tiny|2}} {{none.x|2}}",
	               "{\"n\": 1234567, \"x\": -0.1712, \"tiny\": -0.001, \"none\": null}",
	               "1,234,567 −0.2 −0.17 −0.171 −17.1% −17.1 0.00 –");
	assert_renders("{{#p}}{{.|p}};{{/p}}", "{\"p\": [0, 0.001, 0.04999, 0.05, 1]}",
	               "&lt;\u00A00.001;0.001;0.0499;0.050;1.000;");
}

static void
test_each_language_has_its_escaping(void)
{
	static const char *const CASES[][2] = {
		{ "a.svg", "[\\a{}&amp;%$&lt;\n é" },
		{ "a.tex", "{[}\\textbackslash{}a\\{\\}\\&\\%\\$\\textless{}  é" },
		{ "a.txt", "[\\a{}&%$<  é" },
	};
	g_autoptr(cJSON) text = cJSON_CreateString("[\\a{}&%$<\n\033é");

	for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
		g_autoptr(Template) template = template_parse(CASES[i][0], "{{.}}", NULL);
		g_autoptr(GString) out = g_string_new(NULL);

		template_append(template, text, out);
		g_assert_cmpstr(out->str, ==, CASES[i][1]);
	}
}

static void
test_sections_on_a_value(void)
{
	assert_renders(
	    "{{#a=x}}1{{/a=x}}{{#a=y}}2{{/a=y}}{{^a=y}}3{{/a=y}}{{#n=0}}4{{/n=0}}{{#n=x}}5{{/n=x}} {{list|count}} item{{^list=1}}s{{/list=1}}",
	    "{\"a\": \"x\", \"n\": 0, \"list\": [5, 6]}", "134 2 items");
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
	g_test_add_func("/template/number-formats", test_number_formats);
	g_test_add_func("/template/each-language-has-its-escaping", test_each_language_has_its_escaping);
	g_test_add_func("/template/sections-on-a-value", test_sections_on_a_value);
	return g_test_run();
}
