#include "study/import.h"

#include "base/embedded.h"
#include "base/fault_set.h"

#include <sodium.h>

typedef struct {
	Db *db;
	const Problems *problems;
	int *file_ids; /* by SetFile.index */
} Import;

bool
study_check_name(const char *name, GError **error)
{
	if (g_regex_match_simple("^[a-zA-Z0-9][a-zA-Z0-9_-]{0,62}\\z", name, 0, 0))
		return true;
	return error_set(
	    error, ERROR_INVALID,
	    "\"%s\" cannot name a study, because the name becomes part of its link. Use up to 63 letters "
	    "(a-z), digits, - and _, and begin with a letter or digit.",
	    name);
}

static int
insert_study(Db *db, const char *name, const FaultSet *set, Problems *problems, GError **error)
{
	g_autoptr(Settings) settings = settings_new();

	if (set->study_json != NULL)
		settings_parse(settings, set->study_json, problems);

	g_autofree char *json = settings_print(settings);
	const char *consent =
	    set->consent != NULL ? set->consent : embedded_text("templates/defaults/consent.md");
	const char *instructions =
	    set->instructions != NULL ? set->instructions : embedded_text("templates/defaults/instructions.md");
	g_autoptr(Rows) rows =
	    db_query(db, error,
	             "WITH made AS (INSERT INTO study (name, settings, instructions) VALUES (lower($1), $2, $3)"
	             "              ON CONFLICT (name) DO NOTHING RETURNING id, consent_version)"
	             " INSERT INTO consent SELECT id, consent_version, $4 FROM made RETURNING study_id",
	             db_text(name), db_text(json), db_text(instructions), db_text(consent));

	if (rows == NULL)
		return 0;
	if (rows_count(rows) == 0)
		return error_set(error, ERROR_CONFLICT, "There is a study \"%s\" already. Choose another name.",
		                 name);
	return rows_int(rows, 0, 0);
}

static bool
insert_file(const SetFile *file, GBytes *content, void *data, GError **error)
{
	Import *import = data;

	if (import->problems->count > 0)
		return true; /* the rest is read only to list its problems too */

	size_t size;
	const void *bytes = g_bytes_get_data(content, &size);
	unsigned char digest[crypto_generichash_BYTES];

	crypto_generichash(digest, sizeof digest, bytes, size, NULL, 0);

	g_autoptr(Rows) rows =
	    db_query(import->db, error,
	             "INSERT INTO file (media_type, width, height, digest, content)"
	             " VALUES (coalesce($1, 'text/html'), $2, $3, $4, $5) RETURNING id",
	             db_text(file->image.media_type), db_int(file->image.width), db_int(file->image.height),
	             db_bytes(digest, sizeof digest), db_bytes(bytes, size));
	if (rows == NULL)
		return false;
	import->file_ids[file->index] = rows_int(rows, 0, 0);
	return true;
}

static Param
file_id(const Import *import, const SetItem *item, FileRole role)
{
	return item->files[role] != NULL ? db_int(import->file_ids[item->files[role]->index]) : db_text(NULL);
}

static bool
insert_item(const Import *import, int study_id, const SetItem *item, GStrv attribute_names, GError **error)
{
	g_autoptr(cJSON) attributes = cJSON_CreateObject();

	for (size_t i = 0; attribute_names[i] != NULL; i++)
		cJSON_AddStringToObject(attributes, attribute_names[i], item->attributes[i]);

	g_autofree char *json = cJSON_PrintUnformatted(attributes);
	return db_run(
	    import->db, error,
	    "WITH made AS (INSERT INTO item (study_id, name, scenario, origin, application, block, family,"
	    "   attributes, current_image, next_image, expected_image, next_html, expected_html)"
	    "   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) RETURNING id, study_id)"
	    " INSERT INTO tally (item_id, study_id) TABLE made",
	    db_int(study_id), db_text(item->name), db_text(item->scenario), db_text(origin_name(item->origin)),
	    db_text(item->application), db_text(item->block), db_text(item->family), db_text(json),
	    file_id(import, item, FILE_CURRENT), file_id(import, item, FILE_NEXT),
	    file_id(import, item, FILE_EXPECTED), file_id(import, item, FILE_NEXT_HTML),
	    file_id(import, item, FILE_EXPECTED_HTML));
}

static bool
insert_items(Db *db, int study_id, FaultSet *set, Problems *problems, GError **error)
{
	g_autofree int *file_ids = g_new0(int, set->files->len);
	Import import = { db, problems, file_ids };

	if (!fault_set_read_files(set, problems, insert_file, &import, error) || !problems_check(problems, error))
		return false;
	for (guint i = 0; i < set->items->len; i++) {
		if (!insert_item(&import, study_id, set->items->pdata[i], set->attribute_names, error))
			return false;
	}
	return true;
}

int
study_import(Db *db, const char *path, const char *name, GError **error)
{
	if (!study_check_name(name, error))
		return 0;

	g_autoptr(Problems) problems = problems_new();
	g_autoptr(FaultSet) set = fault_set_open(path, problems, error);
	if (set == NULL)
		return 0;

	int study_id = insert_study(db, name, set, problems, error);
	return study_id != 0 && insert_items(db, study_id, set, problems, error) ? study_id : 0;
}
