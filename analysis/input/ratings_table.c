#include "analysis/input/ratings_table.h"

#include "analysis/input/conduct_columns.h"
#include "analysis/input/export_columns.h"
#include "analysis/input/item_facts.h"

#include <math.h>

#define MOST_ATTRIBUTES 200

/* Items that share a value in one of these columns are relatives. An export has the last, of items' names. */
static const char *const FAMILY_COLUMNS[] = { "family", "scenario", "relatives" };

typedef struct {
	const RatingsLayout *layout;
	const Table *table;
	Problems *problems;
	bool wide;
	int rater, item, rating, rater_group, origin, application, excluded, finished, simulated;
	int families[G_N_ELEMENTS(FAMILY_COLUMNS)];
	GArray *attributes; /* int: columns */
	GArray *raters;     /* the same, in a wide table */
} Reader;

static const char *
name_or(const char *given, const char *usual)
{
	return given != NULL ? given : usual;
}

/* A column that the user named must be there. */
static int
optional_column(const Reader *reader, const char *given, const char *usual)
{
	return given != NULL ? table_require(reader->table, given, reader->problems)
	                     : table_column(reader->table, usual);
}

/* A column of words, with no number among them. */
static bool
holds_text(const Table *table, int column)
{
	bool has_text = false;

	for (guint row = 0; row < table->rows; row++) {
		double number = NAN;

		if (!table_number(table, row, column, &number, NULL))
			has_text = true;
		else if (!isnan(number))
			return false;
	}
	return has_text;
}

static bool
has_repeats(const Table *table, int column)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint row = 0; row < table->rows; row++) {
		if (!g_hash_table_add(seen, (char *)table_cell(table, row, column)))
			return true;
	}
	return false;
}

/* Taken for wide only where it cannot be a long table under other names: no item has two rows. */
static bool
looks_wide(const Reader *reader)
{
	const Table *table = reader->table;
	int item = table_column(table, name_or(reader->layout->item, "item"));

	return reader->layout->rater == NULL && reader->layout->rating == NULL &&
	       table_column(table, "rater") == NO_COLUMN && table_column(table, "rating") == NO_COLUMN &&
	       item != NO_COLUMN && table->rows > 1 && !has_repeats(table, item);
}

static int
find_wide_item_column(const Reader *reader)
{
	const Table *table = reader->table;
	int named = optional_column(reader, reader->layout->item, "item");

	if (named != NO_COLUMN || reader->layout->item != NULL)
		return named;
	if (*table->names[0] == '\0' || g_str_equal(table->names[0], "id") || holds_text(table, 0))
		return 0;
	problems_add(
	    reader->problems, table->name, table->header_number,
	    "the first column, \"%s\", could hold items or ratings. Name the items' column with --item, or add a "
	    "column \"item\".",
	    table->headings[0]);
	return NO_COLUMN;
}

static void
sort_other_column(Reader *reader, int column)
{
	const Table *table = reader->table;
	const char *name = table->headings[column];
	const char *const *declared = (const char *const *)reader->layout->attributes;

	if (*name == '\0' || table_name_is_among(name, EXPORT_COLUMNS) ||
	    (reader->wide && table_name_is_among(name, (const char *[]){ "id", "index", NULL })))
		return;
	if (!reader->wide || (declared != NULL && table_name_is_among(name, declared)) ||
	    holds_text(table, column))
		g_array_append_val(reader->attributes, column);
	else if (table_is_margin(name))
		problems_add(
		    reader->problems, table->name, table->header_number,
		    "the column \"%s\" seems to sum up the raters. Remove it, or rename it if it is a rater.", name);
	else
		g_array_append_val(reader->raters, column);
}

/* A column that the user names replaces the usual ones. */
static void
find_family_columns(Reader *reader)
{
	const char *given = reader->layout->family;

	for (size_t i = 0; i < G_N_ELEMENTS(FAMILY_COLUMNS); i++)
		reader->families[i] =
		    given != NULL && i > 0 ? NO_COLUMN : optional_column(reader, given, FAMILY_COLUMNS[i]);
}

static bool
is_family_column(const Reader *reader, int column)
{
	for (size_t i = 0; i < G_N_ELEMENTS(FAMILY_COLUMNS); i++) {
		if (reader->families[i] == column)
			return true;
	}
	return false;
}

static void
find_columns(Reader *reader)
{
	const RatingsLayout *layout = reader->layout;
	const Table *table = reader->table;
	guint problems_before = reader->problems->count;

	reader->wide = layout->wide || looks_wide(reader);
	if (reader->wide) {
		reader->item = find_wide_item_column(reader);
	} else {
		reader->rater = table_require(table, name_or(layout->rater, "rater"), reader->problems);
		reader->item = table_require(table, name_or(layout->item, "item"), reader->problems);
		reader->rating = table_require(table, name_or(layout->rating, "rating"), reader->problems);
		if (reader->problems->count > problems_before)
			problems_add(
			    reader->problems, table->name, table->header_number,
			    "name the columns with --rater, --item and --rating, or give --wide if each rater has a column.");
		else if (reader->rater == reader->item || reader->rater == reader->rating ||
		         reader->item == reader->rating)
			problems_add(reader->problems, table->name, table->header_number,
			             "the rater, the item and the rating each need a column of their own.");
	}
	reader->origin = optional_column(reader, layout->origin, "origin");
	reader->application = optional_column(reader, layout->application, "application");
	reader->rater_group =
	    reader->wide ? NO_COLUMN : optional_column(reader, layout->rater_group, RATER_GROUP_COLUMN);
	if (reader->wide && layout->rater_group != NULL)
		problems_add(reader->problems, table->name, table->header_number,
		             "groups of raters need a row for each rating, and here each rater has a column.");
	find_family_columns(reader);
	reader->excluded = table_column(table, "excluded");
	reader->finished = reader->wide ? NO_COLUMN : table_column(table, "finished");
	if (layout->exclude_unfinished && reader->finished == NO_COLUMN)
		problems_add(
		    reader->problems, table->name, table->header_number,
		    "leaving out unfinished raters needs a row for each rating, and a column \"finished\" of 0 and 1.");
	reader->simulated = table_column(table, "simulated");
	for (char **name = layout->attributes; name != NULL && *name != NULL; name++)
		table_require(table, *name, reader->problems);
	for (int column = 0; column < (int)table->columns; column++) {
		if (column != reader->rater && column != reader->item && column != reader->rating &&
		    column != reader->rater_group && column != reader->origin && column != reader->application &&
		    !is_family_column(reader, column))
			sort_other_column(reader, column);
	}
	if (reader->wide && reader->raters->len == 0)
		problems_add(reader->problems, table->name, table->header_number,
		             "no column holds ratings, which must be numbers.");
	if (reader->attributes->len > MOST_ATTRIBUTES)
		problems_add(reader->problems, table->name, table->header_number,
		             "%u columns describe the items. The limit is %d.", reader->attributes->len,
		             MOST_ATTRIBUTES);
}

static const char *
read_name(const Reader *reader, guint row, int column, const char *what)
{
	const char *name = (column == reader->item ? table_label : table_value)(reader->table, row, column);

	if (*name == '\0')
		table_problem(reader->table, row, reader->problems, "the %s is %s. Fill it in, or remove the row.",
		              what, *table_cell(reader->table, row, column) == '\0' ? "empty" : "marked as missing");
	return name;
}

static void
read_rating(const Reader *reader, RatingsBuilder *builder, guint row, int column, guint rater, guint item)
{
	double value = NAN;

	/* In a wide table, a gap is an item that the rater never saw, and no skip. */
	if (table_number(reader->table, row, column, &value, reader->problems) && !(reader->wide && isnan(value)))
		ratings_builder_add(builder, rater, item, value, table_row_number(reader->table, row));
}

static RaterStanding
read_standing(const Reader *reader, guint row)
{
	const Table *table = reader->table;

	if (table_flag(table, row, reader->excluded, reader->problems))
		return RATER_EXCLUDED;
	if (reader->layout->exclude_unfinished)
		return table_flag(table, row, reader->finished, reader->problems) ? RATER_COUNTS
		                                                                  : RATER_OUT_UNFINISHED;

	/* Where it decides nothing, the column may hold anything, such as dates. */
	return table_says_no(table, row, reader->finished) ? RATER_COUNTS_UNFINISHED : RATER_COUNTS;
}

/* `known` is the group that the rater's earlier rows gave, if any. */
static const char *
read_group(const Reader *reader, guint row, const char *rater, const char *known)
{
	const char *group = table_label(reader->table, row, reader->rater_group);

	if (*group == '\0' || g_strcmp0(group, known) == 0)
		return known;
	g_autofree char *folded = g_utf8_casefold(group, -1),
	                *folded_known = g_utf8_casefold(name_or(known, group), -1);

	if (g_str_equal(folded, folded_known))
		return item_label_preferred(known, group);
	table_problem(
	    reader->table, row, reader->problems,
	    "the rater \"%s\" is in the group \"%s\" here, and in \"%s\" above. Give each rater one group, "
	    "and raters of different groups different names.",
	    rater, group, known);
	return known;
}

static void
read_long(const Reader *reader, const guint *items, bool simulated, RatingsBuilder *builder)
{
	const Table *table = reader->table;
	ConductColumns conduct = conduct_columns_find(table, simulated);
	g_autofree RaterStanding *standings = g_new0(RaterStanding, table->rows);
	g_autofree const char **groups = g_new0(const char *, table->rows);
	guint raters_seen = 0;

	for (guint row = 0; row < table->rows; row++) {
		const char *name = read_name(reader, row, reader->rater, "rater");
		guint rater = ratings_builder_rater(builder, name);
		RaterStanding standing = read_standing(reader, row), highest = MAX(standing, standings[rater]);

		if (rater < raters_seen && standing != standings[rater] && highest >= RATER_OUT_UNFINISHED)
			table_problem(table, row, reader->problems,
			              "the rater \"%s\" is %s in some rows only. Mark all of a rater's rows, or none.",
			              name, highest == RATER_EXCLUDED ? "excluded" : "finished");
		else
			standings[rater] = highest;
		raters_seen = MAX(raters_seen, rater + 1);
		ratings_builder_set_standing(builder, rater, standings[rater]);
		groups[rater] = read_group(reader, row, name, groups[rater]);
		read_rating(reader, builder, row, reader->rating, rater, items[row]);
		conduct_columns_read(&conduct, table, row, ratings_builder_log(builder, rater), reader->problems);
	}
	for (guint rater = 0; rater < raters_seen; rater++)
		ratings_builder_set_group(builder, rater, groups[rater]);
}

static void
read_wide(const Reader *reader, const guint *items, RatingsBuilder *builder)
{
	const Table *table = reader->table;

	for (guint i = 0; i < reader->raters->len; i++) /* so that their numbers count up in this order */
		ratings_builder_rater(builder, table->headings[g_array_index(reader->raters, int, i)]);
	for (guint row = 0; row < table->rows; row++) {
		const char *item = table_cell(table, row, reader->item);

		if (table_is_margin(item))
			table_problem(
			    table, row, reader->problems,
			    "the row \"%s\" seems to sum up the items. Remove it, or rename it if it is an item.", item);
		if (table_flag(table, row, reader->excluded, reader->problems))
			table_problem(
			    table, row, reader->problems,
			    "\"excluded\" marks raters, who are columns here. Remove the row to leave its item out.");
		for (guint rater = 0; rater < reader->raters->len; rater++)
			read_rating(reader, builder, row, g_array_index(reader->raters, int, rater), rater, items[row]);
	}
}

/* A column that the user compares or adjusts for is no family, whatever its name. */
static void
read_families(const Reader *reader, const guint *items, RatingsBuilder *builder)
{
	for (size_t i = 0; i < G_N_ELEMENTS(FAMILY_COLUMNS); i++) {
		g_autofree const char **latest = g_new0(const char *, reader->table->rows + 1); /* by item */
		int column = reader->families[i];
		bool names_items = i == G_N_ELEMENTS(FAMILY_COLUMNS) - 1;

		if (column == NO_COLUMN || column == reader->origin || column == reader->application ||
		    column == reader->rater)
			continue;
		for (guint row = 0; row < reader->table->rows; row++) {
			const char *label = (names_items ? table_label : table_value)(reader->table, row, column);

			if (g_strcmp0(label, latest[items[row]]) == 0)
				continue;
			if (names_items)
				ratings_builder_relate_to(builder, items[row], label);
			else
				ratings_builder_relate(builder, items[row], FAMILY_COLUMNS[i], label);
			latest[items[row]] = label;
		}
	}
}

static RatingsBuilder *
read_rows(const Reader *reader, GStrvBuilder *unused)
{
	const Table *table = reader->table;
	g_autoptr(ItemFacts) facts =
	    item_facts_new(table, reader->origin, reader->application, reader->attributes);
	g_autofree guint *items = g_new0(guint, table->rows + 1);
	bool simulated = false;

	table_check_names(table, reader->item, reader->problems);
	table_check_names(table, reader->rater, reader->problems);
	table_check_names(table, reader->rater_group, reader->problems);
	for (guint row = 0; row < table->rows; row++) {
		items[row] =
		    item_facts_add(facts, row, read_name(reader, row, reader->item, "item"), reader->problems);
		simulated |= table_flag(table, row, reader->simulated, reader->problems);
	}

	RatingsBuilder *builder = item_facts_to_builder(facts, unused, reader->problems);
	if (simulated)
		ratings_builder_mark_simulated(builder);
	read_families(reader, items, builder);
	if (reader->wide)
		read_wide(reader, items, builder);
	else
		read_long(reader, items, simulated, builder);
	return builder;
}

Ratings *
ratings_read(const char *name, GBytes *content, const RatingsLayout *layout, GStrv *unused, GError **error)
{
	const char *const expected[] = {
		name_or(layout->rater, "rater"),
		name_or(layout->item, "item"),
		name_or(layout->rating, "rating"),
		name_or(layout->origin, "origin"),
		name_or(layout->application, "application"),
		NULL,
	};
	g_autoptr(Problems) problems = problems_new();
	g_autoptr(Table) table = table_read(name, content, expected, problems, error);
	g_autoptr(GArray) attributes = g_array_new(false, false, sizeof(int));
	g_autoptr(GArray) raters = g_array_new(false, false, sizeof(int));
	g_autoptr(GStrvBuilder) unused_names = g_strv_builder_new();
	Reader reader = {
		layout,          table, problems, .rater = NO_COLUMN, .rating = NO_COLUMN, .attributes = attributes,
		.raters = raters
	};

	if (table == NULL)
		return NULL;

	guint ragged_rows = problems->count;
	find_columns(&reader);

	g_autoptr(RatingsBuilder) builder =
	    problems->count == ragged_rows ? read_rows(&reader, unused_names) : NULL;
	if (!problems_check(problems, error))
		return NULL;

	Ratings *ratings = ratings_builder_finish(builder, error);
	if (ratings == NULL)
		g_prefix_error(error, "%s, ", name);
	else if (unused != NULL)
		*unused = g_strv_builder_end(unused_names);
	return ratings;
}
