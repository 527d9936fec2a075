#include "study/programs/programs.h"

#include "base/text.h"
#include "db/array.h"
#include "study/activity_log.h"

#define MOST_RATINGS 1000000 /* of all programs of a study */
#define MOST_RUNS 1000

/* Its keys are the items' names, which the rows hold. */
static GHashTable *
item_ids(const Rows *items)
{
	GHashTable *ids = g_hash_table_new(g_str_hash, g_str_equal);

	for (int i = 0; i < rows_count(items); i++)
		g_hash_table_insert(ids, (char *)rows_text(items, i, "name"),
		                    GINT_TO_POINTER(rows_int(items, i, "id")));
	return ids;
}

static int
compare_runs(const void *a, const void *b)
{
	const ProgramRating *first = a, *second = b;
	int order = strcmp(first->program, second->program);

	return order != 0 ? order : strcmp(first->run, second->run);
}

static char *
fold(const char *program)
{
	g_autofree char *composed = text_compose(program);

	return g_utf8_casefold(g_strstrip(composed), -1);
}

/* Returns how many runs it had, or -1. */
static int
delete_program(Db *db, const Study *study, const char *program, GError **error)
{
	g_autofree char *folded = fold(program);
	g_autoptr(Rows) rows =
	    db_query(db, error, "DELETE FROM program_run WHERE study_id = $1 AND folded = $2 RETURNING run",
	             db_int(study->id), db_text(folded));

	return rows != NULL ? rows_count(rows) : -1;
}

typedef struct {
	Db *db;
	const Study *study;
	GHashTable *item_ids;
	GString *outcome;
} Store;

static bool
insert_run(const Store *store, const ProgramRating *first, const ProgramRating *end, GError **error)
{
	g_autoptr(GString) items = db_array_new(), ratings = db_array_new();
	g_autofree char *folded = fold(first->program);

	for (const ProgramRating *row = first; row < end; row++) {
		g_autofree char *rating = g_strdup_printf("%d", (int)row->rating);

		db_array_add_int(items, GPOINTER_TO_INT(g_hash_table_lookup(store->item_ids, row->item)));
		db_array_add_text(ratings, rating);
	}
	return db_run(store->db, error,
	              "INSERT INTO program_run (study_id, program, folded, run, items, ratings)"
	              " VALUES ($1, $2, $3, $4, $5::int[], $6::smallint[])",
	              db_int(store->study->id), db_text(first->program), db_text(folded), db_text(first->run),
	              db_text(items->str), db_text(ratings->str));
}

static bool
replace_program(const Store *store, const ProgramRating *first, const ProgramRating *end, GError **error)
{
	int earlier_runs = delete_program(store->db, store->study, first->program, error), runs = 0;

	if (earlier_runs < 0)
		return false;
	for (const ProgramRating *run = first, *next = first; run < end; run = next, runs++) {
		while (next < end && next->run == run->run)
			next++;
		if (!insert_run(store, run, next, error))
			return false;
	}
	g_autofree char *what =
	    g_strdup_printf("the program \"%s\": %td rating%s in %d run%s", first->program, end - first,
	                    end - first == 1 ? "" : "s", runs, runs == 1 ? "" : "s");

	g_string_append_printf(store->outcome, "%s %s. ", earlier_runs > 0 ? "Replaced" : "Added", what);
	return activity_log_add(store->db, store->study->id, error, "%s %s",
	                        earlier_runs > 0 ? "replaced" : "added", what);
}

static bool
replace_programs(const Store *store, const GArray *rows, GError **error)
{
	const ProgramRating *next = (ProgramRating *)rows->data, *end = next + rows->len;

	for (const ProgramRating *first = next; first < end; first = next) {
		while (next < end && next->program == first->program)
			next++;
		if (!replace_program(store, first, next, error))
			return false;
	}
	return true;
}

static bool
check_limits(int64_t programs, int64_t runs, int64_t ratings, GError **error)
{
	return (programs <= MOST_RATER_GROUPS && runs <= MOST_RUNS && ratings <= MOST_RATINGS) ||
	       error_set(
	           error, ERROR_TOO_LARGE,
	           "A study takes at most %d programs, with %d runs and %d ratings in all. Nothing was added.",
	           MOST_RATER_GROUPS, MOST_RUNS, MOST_RATINGS);
}

/* Before the lock, so that a table of endless runs holds up nobody. The rows are sorted. */
static bool
check_table_size(const GArray *array, GError **error)
{
	const ProgramRating *rows = (ProgramRating *)array->data;
	int programs = 1, runs = 1;

	for (guint i = 1; i < array->len; i++) {
		programs += rows[i].program != rows[i - 1].program;
		runs += compare_runs(&rows[i], &rows[i - 1]) != 0;
	}
	return check_limits(programs, runs, array->len, error);
}

static bool
check_stored_size(Db *db, const Study *study, GError **error)
{
	g_autoptr(Rows) rows = db_query(
	    db, error,
	    "SELECT count(DISTINCT folded) AS programs, count(*) AS runs, sum(cardinality(items)) AS ratings"
	    " FROM program_run WHERE study_id = $1",
	    db_int(study->id));

	return rows != NULL && check_limits(rows_int(rows, 0, "programs"), rows_int(rows, 0, "runs"),
	                                    rows_int(rows, 0, "ratings"), error);
}

static bool
lock_with_same_scale(Db *db, const Study *study, GError **error)
{
	g_autoptr(Study) locked = study_lock(db, study->id, error);

	return locked != NULL && (scale_same_range(locked->settings->scale, study->settings->scale) ||
	                          error_set(error, ERROR_CONFLICT,
	                                    "The study's scale has just been changed. Send the table again."));
}

static ProgramTable *
read_table(const Study *study, const ProgramUpload *upload, GHashTable *ids, Problems *problems,
           GError **error)
{
	if (g_hash_table_size(ids) == 0)
		error_set(error, ERROR_CONFLICT, "The study has no items yet. Add a fault set first.");
	else if (g_bytes_get_size(upload->content) > PROGRAM_TABLE_MOST_BYTES)
		error_set(error, ERROR_TOO_LARGE,
		          "%s is larger than %d MB. Keep only the columns program, run, item and rating.",
		          upload->file, PROGRAM_TABLE_MOST_BYTES >> 20);
	else
		return program_table_read(upload->file, upload->content,
		                          &(ProgramRules){ upload->program, &study->settings->scale, ids }, problems,
		                          error);
	return NULL;
}

char *
programs_store(Db *db, const Study *study, const ProgramUpload *upload, Problems *problems, GError **error)
{
	g_autoptr(Rows) items =
	    study_check_real(study, error)
	        ? db_query(db, error, "SELECT id, name FROM item WHERE study_id = $1", db_int(study->id))
	        : NULL;
	g_autoptr(GHashTable) ids = items != NULL ? item_ids(items) : NULL;
	g_autoptr(ProgramTable) table = ids != NULL ? read_table(study, upload, ids, problems, error) : NULL;

	if (table == NULL)
		return NULL;
	g_array_sort(table->rows, compare_runs);

	g_autoptr(GString) outcome = g_string_new(NULL);
	g_autoptr(Transaction) transaction = check_table_size(table->rows, error) ? db_begin(db, error) : NULL;
	if (transaction == NULL || !lock_with_same_scale(db, study, error) ||
	    !replace_programs(&(Store){ db, study, ids, outcome }, table->rows, error) ||
	    !check_stored_size(db, study, error) || !study_revise(db, study->id, error) ||
	    !db_commit(transaction, error))
		return NULL;
	return g_strchomp(g_strdup(outcome->str));
}

bool
programs_remove(Db *db, const Study *study, const char *program, GError **error)
{
	g_autoptr(Transaction) transaction = db_begin(db, error);
	g_autoptr(Study) locked = transaction != NULL ? study_lock(db, study->id, error) : NULL;
	int runs = locked != NULL ? delete_program(db, study, program, error) : -1;

	if (runs == 0)
		return error_set(error, ERROR_NOT_FOUND, "The study \"%s\" has no program \"%s\".", study->name,
		                 program);
	return runs > 0 && activity_log_add(db, study->id, error, "removed the program \"%s\"", program) &&
	       study_revise(db, study->id, error) && db_commit(transaction, error);
}

cJSON *
programs_list(Db *db, const Study *study, GError **error)
{
	return db_list(
	    db, error,
	    "SELECT program AS name, false AS by_people, count(DISTINCT run) AS runs,"
	    "   count(DISTINCT item_id) FILTER (WHERE counts) AS items, count(*) FILTER (WHERE counts) AS ratings,"
	    "   avg(rating) FILTER (WHERE counts)::float8 AS mean, utc_minute(max(added_at)) AS added_at"
	    " FROM ("
	    "   SELECT program, run, added_at, item_id, rating,"
	    "     item_id IN (SELECT id FROM item WHERE study_id = $1 AND screening IS NULL) AS counts"
	    "   FROM program_run, unnest(items, ratings) AS rated (item_id, rating) WHERE study_id = $1"
	    " ) stored GROUP BY program ORDER BY program",
	    db_int(study->id));
}

Rows *
programs_select(Db *db, const Study *study, GError **error)
{
	return db_query(
	    db, error,
	    "SELECT program, run, name AS item, rating, 0 AS by_people"
	    " FROM program_run, unnest(items, ratings) AS rated (item_id, rating), item_by_id(item_id) item"
	    " WHERE program_run.study_id = $1 AND screening IS NULL ORDER BY folded, run, item.id",
	    db_int(study->id));
}

Ratings *
programs_ratings(Db *db, const Study *study, GError **error)
{
	g_autoptr(Rows) rows = programs_select(db, study, error);
	g_autoptr(ProgramTable) table = program_table_new();

	if (rows == NULL)
		return NULL;
	for (int i = 0; i < rows_count(rows); i++)
		program_table_add(table, (ProgramRating){ rows_text(rows, i, "program"), rows_text(rows, i, "run"),
		                                          rows_text(rows, i, "item"), rows_int(rows, i, "rating") });
	return program_table_ratings(table);
}

bool
programs_check_scale(Db *db, const Study *study, Scale scale, GError **error)
{
	if (scale_same_range(scale, study->settings->scale))
		return true;
	g_autoptr(Rows) rows =
	    db_query(db, error, "SELECT program FROM program_run WHERE study_id = $1 LIMIT 1", db_int(study->id));

	return rows != NULL &&
	       (rows_count(rows) == 0 ||
	        error_set(
	            error, ERROR_CONFLICT,
	            "The program \"%s\" has rated on the present scale. Remove its ratings to change the scale.",
	            rows_text(rows, 0, "program")));
}
