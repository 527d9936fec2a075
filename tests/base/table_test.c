#include "base/suggest.h"
#include "base/table/csv.h"
#include "base/table/table.h"
#include "base/text.h"

#include <math.h>

static const char *const EXPECTED[] = { "item", "mean_rating", NULL };

/* Each row as "item=number;", or the message. */
static char *
describe(const char *text)
{
	g_autoptr(GBytes) content = g_bytes_new(text, strlen(text));
	g_autoptr(Problems) problems = problems_new();
	g_autoptr(GError) error = NULL;
	g_autoptr(Table) table = table_read("t.csv", content, EXPECTED, problems, &error);
	g_autoptr(GString) rows = g_string_new(NULL);

	if (table == NULL)
		return g_strdup(error->message);

	int item = table_require(table, "item", problems);
	int rating = table_require(table, "mean_rating", problems);
	for (guint row = 0; row < table->rows; row++) {
		double number = 0;

		table_number(table, row, rating, &number, problems);
		g_string_append_printf(rows, "%s=%g;", table_cell(table, row, item), number);
	}
	return g_strdup(problems_check(problems, &error) ? rows->str : error->message);
}

static void
assert_reads(const char *text, const char *start)
{
	g_autofree char *result = describe(text);

	if (!g_str_has_prefix(result, start))
		g_assert_cmpstr(result, ==, start);
}

static void
test_files_as_people_save_them(void)
{
	const char *const files[] = {
		"item,mean_rating\né,3\nb,-1.5\nc,\n",
		(TEXT_BOM "Item;Mean Rating\r\né;3,0\r\nb;-1,5\r\nc;\r\n;\r\n"),
		" ITEM \tmean-rating\re\u0301\t3.0\rb\u00A0\t\u22121.5\rc",
		"Results, by item,,\nExported by,someone\n\nitem,mean_rating,\né, 3e0,\n\n  \n\" b \",-1.5,\nc,NaN,\n",
		"sep=;\nmean_rating;item\n3;é\n-1.5;b\nn/a;c\n",
		"\"\",\"item\",\"mean_rating\"\n\"1\",\"é\",3\n\"2\",\"b\",-1.5\n\"3\",\"c\",NA\n",
		"\"item\"\t\"mean_rating\"\n\"1\"\t\"é\"\t3\n\"2\"\t\"b\"\t-1.5\n\"3\"\t\"c\"\tNA\n",
		",Unnamed: 0,item,mean_rating\n0,0,é,3.0\n1,1,b,\"-1,5\"\n2,2,c,\n",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
		g_autofree char *result = describe(files[i]);

		g_assert_cmpstr(result, ==, "é=3;b=-1.5;c=nan;");
	}
	assert_reads("item,mean_rating\n5\" disk,1\n", "5\" disk=1;");
	assert_reads("item;mean_rating\na;3.125\nb;2.5\n", "a=3.125;b=2.5;");
}

static void
test_messages_name_the_row_and_the_cause(void)
{
	assert_reads("", "t.csv is empty");
	assert_reads("item,mean_rating\ncaf\xE9,1\n", "t.csv: line 2 is not UTF-8 text. Save it again");
	assert_reads("item,mean_ratnig\n",
	             "t.csv, row 1: there is no column \"mean_rating\". Is it \"mean_ratnig\"?");
	assert_reads("item,Item\n", "t.csv, row 1: two columns are named \"Item\"");
	assert_reads("item,mean_rating\r\n\r\n\"a\r\nb\",1\r\nc,inf\r\n", "t.csv, row 4: \"inf\" in the column");
	assert_reads("item,mean_rating\na,0x10\n", "t.csv, row 2: \"0x10\" in the column");
	assert_reads("item,mean_rating\na,1\nb,2,5\n",
	             "t.csv, row 3: \"5\" stands in column 3, which has no heading");
	assert_reads("item,mean_rating\n\"a\" b,1\nc,2\n", "t.csv, row 2: cell 1 starts with a quote");
	assert_reads("item,mean_rating\na,\"1\nc,2\n", "t.csv, row 2: cell 2 starts with a quote");
	assert_reads("item;mean_rating\na;1.250\n",
	             "t.csv, row 2: \"1.250\" in the column \"mean_rating\" could have");
	assert_reads("item,mean_rating\na,\"1,250\"\n",
	             "t.csv, row 2: \"1,250\" in the column \"mean_rating\" could have");
}

static void
test_limits(void)
{
	g_autofree char *columns = g_strnfill(TABLE_MOST_COLUMNS, ',');
	g_autofree char *cell = g_strnfill(TABLE_MOST_CELL_BYTES + 1, 'x');

	assert_reads(columns, "t.csv, row 1: there are more columns than the limit of 20000");
	assert_reads(cell, "t.csv, row 1: a cell is longer than the limit");
}

static void
test_header_of_unknown_names(void)
{
	const char *text = "Scores;;\nby;me;\n\n;ann;bob\nx;1,5;2,5\n";
	g_autoptr(GBytes) content = g_bytes_new(text, strlen(text));
	g_autoptr(Table) table = table_read("t.csv", content, EXPECTED, NULL, NULL);

	g_assert_cmpstrv(table->headings, ((const char *[]){ "", "ann", "bob", NULL }));
	g_assert_cmpuint(table_row_number(table, 0), ==, 5);
}

static void
test_writer_keeps_formulas_inert(void)
{
	GString *csv = g_string_new(NULL);

	csv_add_texts(csv, (const char *[]){ "=1+1", "-2+3", "-2.5", "@a", "a;=b", "say \"hi\"", "", NULL });
	csv_add_number(csv, -0.1);
	csv_add_number(csv, NAN);
	csv_end_row(csv);

	g_autoptr(GBytes) content = csv_finish(csv);
	g_autofree char *text = text_from_bytes(content);
	g_assert_cmpstr(text, ==, "'=1+1,'-2+3,-2.5,'@a,\"a;'=b\",\"say \"\"hi\"\"\",,-0.1,\n");
}

static void
test_every_formula_is_guarded_wherever_a_cell_may_start(void)
{
	for (const char *before = ";\t\r\n"; *before != '\0'; before++) {
		for (const char *sign = "=+-@"; *sign != '\0'; sign++) {
			g_autoptr(GString) csv = g_string_new(NULL);
			g_autofree char *text = g_strdup_printf("%ca%c%cb", *sign, *before, *sign);
			g_autofree char *guarded = g_strdup_printf("\"'%ca%c'%cb\",", *sign, *before, *sign);

			csv_add_text(csv, text);
			g_assert_cmpstr(csv->str, ==, guarded);
		}
	}
}

static void
test_written_text_comes_back(void)
{
	static const char *const PIECES[] = { "=", "+",  "-",  "@",  "'", "\"", ",",
		                                  ";", "\t", "\n", "\r", " ", "é",  "1" };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
	GString *csv = g_string_new("item,mean_rating\n");

	for (int i = 0; i < 5000; i++) {
		GString *text = g_string_new(NULL);

		for (int left = g_rand_int_range(random, 0, 6); left > 0; left--)
			g_string_append(text, PIECES[g_rand_int_range(random, 0, G_N_ELEMENTS(PIECES))]);
		g_string_append(
		    text, text->len > 0 && strchr("=+-@", *text->str) != NULL ? "" : "x"); /* else it is trimmed */
		csv_add_text(csv, text->str);
		csv_add_number(csv, i);
		csv_end_row(csv);
		g_ptr_array_add(texts, g_string_free(text, false));
	}

	g_autoptr(GBytes) content = csv_finish(csv);
	g_autoptr(Table) table = table_read("t.csv", content, EXPECTED, NULL, NULL);
	g_assert_cmpmem(g_bytes_get_data(content, NULL), 3, TEXT_BOM, 3);
	g_assert_cmpuint(table->rows, ==, texts->len);
	for (guint row = 0; row < table->rows; row++)
		g_assert_cmpstr(table_cell(table, row, 0), ==, texts->pdata[row]);
}

static void
test_suggestions(void)
{
	const char *const words[] = { "trials", "title", "target", NULL };

	g_assert_cmpstr(suggest_closest("trails", words), ==, "trials");
	g_assert_cmpstr(suggest_closest("TITEL", words), ==, "title");
	g_assert_null(suggest_closest("contact", words));
	g_assert_null(suggest_closest("", words));
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/table/files-as-people-save-them", test_files_as_people_save_them);
	g_test_add_func("/table/messages-name-the-row-and-the-cause", test_messages_name_the_row_and_the_cause);
	g_test_add_func("/table/limits", test_limits);
	g_test_add_func("/table/header-of-unknown-names", test_header_of_unknown_names);
	g_test_add_func("/table/writer-keeps-formulas-inert", test_writer_keeps_formulas_inert);
	g_test_add_func("/table/guards-everywhere", test_every_formula_is_guarded_wherever_a_cell_may_start);
	g_test_add_func("/table/written-text-comes-back", test_written_text_comes_back);
	g_test_add_func("/table/suggestions", test_suggestions);
	return g_test_run();
}
