#include "analysis/input/program_table.h"

#include "base/suggest.h"
#include "base/table/table.h"
#include "base/text.h"

#define LONGEST_NAME 100
#define ONLY_RUN "1"
#define MOST_SUGGESTIONS 20 /* each takes a look at all items */

#define NAME_RULE "must be one line of 1 to " G_STRINGIFY(LONGEST_NAME) " characters"

ProgramTable *
program_table_new(void)
{
	ProgramTable *table = g_new(ProgramTable, 1);

	*table = (ProgramTable){ g_array_new(false, false, sizeof(ProgramRating)), g_string_chunk_new(4096) };
	return table;
}

void
program_table_free(ProgramTable *table)
{
	g_array_unref(table->rows);
	g_string_chunk_free(table->text);
	g_free(table);
}

void
program_table_add(ProgramTable *table, ProgramRating rating)
{
	rating.program = g_string_chunk_insert_const(table->text, rating.program);
	rating.run = g_string_chunk_insert_const(table->text, rating.run);
	rating.item = g_string_chunk_insert_const(table->text, rating.item);
	g_array_append_val(table->rows, rating);
}

typedef struct {
	const Table *table;
	const ProgramRules *rules;
	Problems *problems;
	const char *given;
	int program, run, item, rating;
	GHashTable *spellings; /* of the programs, by their folded names */
	GHashTable *rows;      /* a program, a run and an item -> the row that has them */
} Reader;

static bool
is_name(const char *name)
{
	for (const char *at = name; *at != '\0'; at++) {
		if (g_ascii_iscntrl(*at))
			return false;
	}
	return *name != '\0' && g_utf8_strlen(name, -1) <= LONGEST_NAME;
}

static void
find_columns(Reader *reader)
{
	const Table *table = reader->table;

	reader->item = table_require(table, "item", reader->problems);
	reader->rating = table_require(table, "rating", reader->problems);
	reader->program = table_column(table, "program");
	reader->run = table_column(table, "run");
	if (reader->program == NO_COLUMN && reader->given == NULL)
		problems_add(reader->problems, table->name, table->header_number,
		             "the program has no name. Give it one, or add a column \"program\".");
}

static const char *
program_of(const Reader *reader, guint row)
{
	const char *name = table_label(reader->table, row, reader->program);

	return *name == '\0' && reader->given != NULL ? reader->given : name;
}

/* "GPT" and "gpt" are one program. */
static void
find_spellings(const Reader *reader)
{
	for (guint row = 0; row < reader->table->rows; row++) {
		const char *name = program_of(reader, row);
		char *folded = g_utf8_casefold(name, -1);

		g_hash_table_insert(
		    reader->spellings, folded,
		    (char *)item_label_preferred(g_hash_table_lookup(reader->spellings, folded), name));
	}
	if (reader->given != NULL)
		g_hash_table_insert(reader->spellings, g_utf8_casefold(reader->given, -1), (char *)reader->given);
}

static bool
check_item(const Reader *reader, guint row, const char *item)
{
	GHashTable *items = reader->rules->items;

	if (*item == '\0') {
		table_problem(reader->table, row, reader->problems,
		              "the item is empty. Fill it in, or remove the row.");
		return false;
	}
	if (items == NULL || g_hash_table_contains(items, item))
		return true;
	g_autofree const char **names = reader->problems->count < MOST_SUGGESTIONS
	                                    ? (const char **)g_hash_table_get_keys_as_array(items, NULL)
	                                    : NULL;
	g_autofree char *suggestion = names != NULL ? suggest_sentence(item, names) : g_strdup("");

	table_problem(reader->table, row, reader->problems, "the study has no item \"%s\".%s", item, suggestion);
	return false;
}

static bool
check_names(const Reader *reader, guint row, const ProgramRating *rating)
{
	if (!is_name(rating->program))
		table_problem(reader->table, row, reader->problems, "the program's name " NAME_RULE ".");
	else if (reader->given != NULL && rating->program != reader->given)
		table_problem(reader->table, row, reader->problems,
		              "the program is \"%s\" here, but the name \"%s\" was given. Leave one of the two out.",
		              rating->program, reader->given);
	else if (!is_name(rating->run))
		table_problem(reader->table, row, reader->problems, "the run's name " NAME_RULE ".");
	else
		return check_item(reader, row, rating->item);
	return false;
}

static bool
check_rating(const Reader *reader, guint row, double rating)
{
	const Scale *scale = reader->rules->scale;

	if (scale != NULL && !scale_has(*scale, rating))
		table_problem(reader->table, row, reader->problems,
		              "the rating %g is not on the scale, which has the whole numbers from %d to %d.", rating,
		              scale->lowest, scale->highest);
	else if (fabs(rating) > RATING_MAX_MAGNITUDE)
		table_problem(reader->table, row, reader->problems,
		              "the rating %g is too far from 0; the limit is %g.", rating, RATING_MAX_MAGNITUDE);
	else
		return true;
	return false;
}

static bool
check_once(const Reader *reader, guint row, const ProgramRating *rating)
{
	g_autofree char *key = g_strjoin("\n", rating->program, rating->run, rating->item, NULL);
	guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(reader->rows, key));

	if (earlier > 0)
		table_problem(
		    reader->table, row, reader->problems,
		    "\"%s\" already rated item \"%s\" in row %u. Keep one of the two, or tell them apart in the "
		    "column \"run\".",
		    rating->program, rating->item, earlier);
	else
		g_hash_table_insert(reader->rows, g_steal_pointer(&key),
		                    GUINT_TO_POINTER(table_row_number(reader->table, row)));
	return earlier == 0;
}

/* An empty rating is an item that the program gave no answer for. */
static void
read_row(const Reader *reader, guint row, ProgramTable *read)
{
	const Table *table = reader->table;
	g_autofree char *folded = g_utf8_casefold(program_of(reader, row), -1);
	ProgramRating rating = { g_hash_table_lookup(reader->spellings, folded),
		                     reader->run != NO_COLUMN ? table_label(table, row, reader->run) : ONLY_RUN,
		                     table_label(table, row, reader->item), NAN };
	bool is_named = check_names(reader, row, &rating);

	if (table_number(table, row, reader->rating, &rating.rating, reader->problems) && !isnan(rating.rating) &&
	    check_rating(reader, row, rating.rating) && is_named && check_once(reader, row, &rating))
		program_table_add(read, rating);
}

ProgramTable *
program_table_read(const char *name, GBytes *content, const ProgramRules *rules, Problems *problems,
                   GError **error)
{
	g_autofree char *given = rules->program != NULL ? g_strstrip(text_compose(rules->program)) : NULL;

	if (given != NULL && !is_name(given)) {
		error_set(error, ERROR_INVALID, "A program's name " NAME_RULE ".");
		return NULL;
	}
	g_autoptr(Table) table = table_read(
	    name, content, (const char *[]){ "item", "rating", "program", "run", NULL }, problems, error);
	if (table == NULL)
		return NULL;

	g_autoptr(GHashTable) spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(ProgramTable) read = program_table_new();
	Reader reader = { table, rules, problems, given, .spellings = spellings, .rows = rows };
	guint ragged_rows = problems->count;

	find_columns(&reader);
	if (problems->count == ragged_rows) {
		find_spellings(&reader);
		for (guint row = 0; row < table->rows; row++)
			read_row(&reader, row, read);
	}
	if (problems->count == 0 && read->rows->len == 0)
		problems_add(problems, name, 0, "there is no rating in it.");
	return problems_check(problems, error) ? g_steal_pointer(&read) : NULL;
}

Ratings *
program_table_ratings(const ProgramTable *table)
{
	g_autoptr(RatingsBuilder) builder = ratings_builder_new(NULL);

	for (guint i = 0; i < table->rows->len; i++) {
		const ProgramRating *row = &g_array_index(table->rows, ProgramRating, i);
		g_autofree char *name = g_strdup_printf("%s\n%s", row->program, row->run);
		guint rater = ratings_builder_rater(builder, name);

		ratings_builder_set_group(builder, rater, row->program);
		ratings_builder_add(builder, rater, ratings_builder_item(builder, row->item), row->rating, i);
	}
	Ratings *ratings = ratings_builder_finish(builder, NULL); /* a table is smaller than RATINGS_MAX */

	ratings->is_of_programs = true;
	return ratings;
}
