#include "study/activity_log.h"

bool
activity_log_add(Db *db, int study_id, GError **error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *deed = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return db_run(db, error, "INSERT INTO journal (study_id, actor, deed) VALUES ($1, $2, $3)",
	              db_int(study_id), db_text(db_actor(db)), db_text(deed));
}

cJSON *
activity_log_read(Db *db, int study_id, int64_t before, int count, GError **error)
{
	return db_list(
	    db, error,
	    "SELECT id, " SQL_MINUTE("at") " AS at, actor, deed FROM journal"
	                                   " WHERE study_id = $1 AND id < $2 ORDER BY id DESC LIMIT $3",
	    db_int(study_id), db_int(before), db_int(count));
}
