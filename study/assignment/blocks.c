#include "study/assignment/blocks.h"

#include "base/token.h"
#include "db/array.h"

static bool
form_blocks(Db *db, const Study *study, GRand *random, GError **error)
{
	guint count = study->pool->count;
	g_autofree PoolItem *items = g_memdup2(study->pool->items, count * sizeof *items);
	g_autoptr(GString) ids = db_array_new();
	g_autoptr(GString) blocks = db_array_new();

	pool_split_into_blocks(&(Pool){ items, count }, study->settings->trials, random);
	for (guint i = 0; i < study->item_count; i++) {
		db_array_add_int(ids, study->items[i].id);
		/* A retired item needs a block too, in case it is restored. */
		db_array_add_int(blocks, items[i % count].block + 1);
	}
	return db_run(db, error,
	              "UPDATE item SET block = formed.block"
	              " FROM unnest($1::int[], $2::text[]) AS formed (id, block) WHERE item.id = formed.id",
	              db_text(ids->str), db_text(blocks->str));
}

bool
blocks_form_with(Db *db, int study_id, GRand *random, GError **error)
{
	g_autoptr(Study) study = study_lock(db, study_id, error);

	if (study == NULL)
		return false;
	if (study_is_draft(study) || study->settings->design != DESIGN_BLOCKS || study->has_blocks ||
	    study->pool->count == 0)
		return true;
	return form_blocks(db, study, random, error) &&
	       db_run(db, error, "UPDATE study SET blocks_formed = true WHERE id = $1", db_int(study_id));
}

bool
blocks_form_if_needed(Db *db, int study_id, GError **error)
{
	g_autoptr(GRand) random = unpredictable_random();

	return blocks_form_with(db, study_id, random, error);
}

bool
blocks_form_again(Db *db, int study_id, GError **error)
{
	return db_run(db, error,
	              "WITH cleared AS (UPDATE study SET blocks_formed = false"
	              "  WHERE id = $1 AND blocks_formed AND raters_started(id) = 0 RETURNING id)"
	              " UPDATE item SET block = '' WHERE study_id IN (TABLE cleared)",
	              db_int(study_id)) &&
	       blocks_form_if_needed(db, study_id, error);
}
