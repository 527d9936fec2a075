#include "study/lifecycle.h"

#include "study/db_array.h"
#include "study/token.h"

static bool
deal_blocks(Db *db, const Study *study, GError **error)
{
	guint count = study->pool->count;
	g_autofree PoolItem *items = g_memdup2(study->pool->items, count * sizeof *items);
	g_autoptr(GRand) random = unpredictable_random();
	g_autoptr(GString) ids = db_array_new();
	g_autoptr(GString) blocks = db_array_new();

	pool_deal_blocks(&(Pool){ items, count }, study->settings->trials, random);
	for (guint i = 0; i < count; i++) {
		db_array_add_int(ids, study->items[i].id);
		db_array_add_int(blocks, items[i].block + 1);
	}
	return db_run(db, error,
	              "UPDATE item SET block = dealt.block"
	              " FROM unnest($1::int[], $2::text[]) AS dealt (id, block) WHERE item.id = dealt.id",
	              db_text(ids->str), db_text(blocks->str));
}

static bool
set_state(Db *db, int study_id, const char *state, GError **error)
{
	return db_run(db, error, "UPDATE study SET state = $2 WHERE id = $1", db_int(study_id), db_text(state));
}

bool
study_open(Db *db, int study_id, GError **error)
{
	g_autoptr(Study) study = study_lock(db, study_id, error);

	if (study == NULL)
		return false;
	if (study->settings->design == DESIGN_BLOCKS && !study->has_blocks && !deal_blocks(db, study, error))
		return false;
	return set_state(db, study_id, "open", error);
}

bool
study_close(Db *db, int study_id, GError **error)
{
	return set_state(db, study_id, "closed", error);
}

bool
studies_visit(Db *db, StudyVisitor *visit, void *data, GError **error)
{
	g_autoptr(Rows) rows = db_query(
	    db, error,
	    "SELECT name, state, items, started, finished, ratings FROM study,"
	    " LATERAL (SELECT count(*) items, sum(ratings) ratings FROM tally WHERE study_id = study.id) t,"
	    " LATERAL (SELECT count(number) started, count(code) finished FROM rater WHERE study_id = study.id) r"
	    " ORDER BY name");

	for (int i = 0; rows != NULL && i < rows_count(rows); i++) {
		StudyOverview study = {
			rows_text(rows, i, 0), rows_text(rows, i, 1), rows_int(rows, i, 2),
			rows_int(rows, i, 3),  rows_int(rows, i, 4),  rows_int(rows, i, 5),
		};

		visit(&study, data);
	}
	return rows != NULL;
}
