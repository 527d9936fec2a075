#include "study/items/warnings.h"

#define MOST_PAIRS_NAMED 5

G_GNUC_PRINTF(3, 4)
static void
warn(cJSON *warnings, const char *kind, const char *format, ...)
{
	cJSON *warning = json_append_object(warnings);
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	cJSON_AddStringToObject(warning, "kind", kind);
	cJSON_AddStringToObject(warning, "text", text);
}

static void
check_controls(const Pool *pool, cJSON *warnings)
{
	guint controls = 0;

	for (guint i = 0; i < pool->count; i++)
		controls += pool->items[i].origin == ORIGIN_NONE;
	if (controls == 0 && pool->count > 0)
		warn(
		    warnings, "no_controls",
		    "There are no controls. Without fault-free pairs (origin \"none\"), raters learn that every page is "
		    "faulty, and nothing shows how often they see a fault where there is none.");
}

static void
check_recruiting(const Settings *settings, cJSON *warnings)
{
	if (settings->budget < settings->payment)
		warn(warnings, "no_budget", "The budget does not cover one payment, so nobody is offered it.");
	if (settings->panel != PANEL_NONE && settings->panel != PANEL_CUSTOM && *settings->return_url == '\0')
		warn(warnings, "no_return",
		     "There is no return address, so the panel will not learn who has finished. Copy the panel's "
		     "completion link into the settings.");
}

/* Where the whole study has one application or block, or one origin, nothing can be mistaken for another. */
static bool
check_spread(Db *db, const Study *study, cJSON *warnings, GError **error)
{
	g_autoptr(Rows) rows = db_query(
	    db, error,
	    "WITH used AS (SELECT DISTINCT origin, application, lower(block) AS block FROM item"
	    "  WHERE study_id = $1 AND in_pool(item)),"
	    " placed AS (SELECT DISTINCT origin, kind, place FROM used,"
	    "  LATERAL (VALUES ('application', application), ('block', block)) AS places (kind, place))"
	    " SELECT 'one_' || kind, kind, origin, min(place) FROM placed WHERE kind IN (SELECT kind FROM placed"
	    "  GROUP BY kind HAVING count(DISTINCT place) > 1 AND count(DISTINCT origin) > 1)"
	    " GROUP BY kind, origin HAVING count(*) = 1 ORDER BY kind, origin",
	    db_int(study->id));

	for (int i = 0; rows != NULL && i < rows_count(rows); i++) {
		const char *kind = rows_text(rows, i, 1);

		warn(
		    warnings, rows_text(rows, i, 0),
		    "The origin \"%s\" is found only in the %s \"%s\". A difference between origins could then be one "
		    "between %ss. Spread each origin over several.",
		    rows_text(rows, i, 2), kind, rows_text(rows, i, 3), kind);
	}
	return rows != NULL;
}

static bool
check_pairs(Db *db, const Study *study, cJSON *warnings, GError **error)
{
	g_autoptr(Rows) rows = db_query(
	    db, error,
	    "SELECT (array_agg(name ORDER BY item.id))[1], (array_agg(name ORDER BY item.id))[2], count(*) - 2"
	    " FROM item JOIN file c ON c.id = current_image JOIN file n ON n.id = next_image"
	    " WHERE study_id = $1 AND in_pool(item)"
	    " GROUP BY c.digest, n.digest HAVING count(*) > 1 ORDER BY min(item.id)",
	    db_int(study->id));
	if (rows == NULL)
		return false;

	int count = rows_count(rows);
	for (int i = 0; i < MIN(count, MOST_PAIRS_NAMED); i++) {
		g_autofree char *more = rows_int(rows, i, 2) > 0
		                            ? g_strdup_printf(", and %s more,", rows_text(rows, i, 2))
		                            : g_strdup("");

		warn(warnings, "same_pair",
		     "The items \"%s\" and \"%s\"%s show the same pair of screenshots, which the analysis counts as "
		     "different faults.",
		     rows_text(rows, i, 0), rows_text(rows, i, 1), more);
	}
	if (count > MOST_PAIRS_NAMED)
		warn(warnings, "same_pair", "In all, %d pairs of screenshots occur more than once.", count);
	return true;
}

/*
 * A trait tells on an origin if it parts that origin from the rest perfectly. Short of that, it must go with
 * it beyond chance (chi-square, p < 0.001), and be that origin's alone or half its items more common there.
 */
static bool
check_traits(Db *db, const Study *study, cJSON *warnings, GError **error)
{
	g_autoptr(Rows) rows = db_query(
	    db, error,
	    "WITH looks AS (SELECT origin, c.media_type AS c_type, n.media_type AS n_type, c.width AS c_width,"
	    "   n.width AS n_width, count(*) AS items"
	    "  FROM item JOIN file c ON c.id = current_image JOIN file n ON n.id = next_image"
	    "  WHERE study_id = $1 AND in_pool(item) GROUP BY 1, 2, 3, 4, 5),"
	    " cells AS (SELECT kind, page, trait, origin, sum(items) AS hits FROM looks, LATERAL (VALUES"
	    "   ('format', 'current', upper(substr(c_type, 7))), ('width', 'current', c_width || ' pixels wide'),"
	    "   ('format', 'next', upper(substr(n_type, 7))), ('width', 'next', n_width || ' pixels wide')"
	    "  ) AS traits (kind, page, trait) GROUP BY 1, 2, 3, 4),"
	    " margins AS (SELECT *, sum(hits) OVER (PARTITION BY kind, page, origin) AS size,"
	    "   sum(hits) OVER (PARTITION BY kind, page, trait) AS holders,"
	    "   sum(hits) OVER (PARTITION BY kind, page) AS total FROM cells),"
	    " gaps AS (SELECT *, hits / size - (holders - hits) / nullif(total - size, 0) AS gap FROM margins)"
	    " SELECT DISTINCT ON (kind) kind, origin, page, trait, hits, size, holders - hits, total - size FROM gaps"
	    " WHERE hits > 1 AND (gap = 1 OR (gap >= 0.5 OR holders = hits) AND"
	    "   total * gap ^ 2 * size * (total - size) >= 10.83 * holders * (total - holders))"
	    " ORDER BY kind, gap DESC, page DESC, size, origin",
	    db_int(study->id));

	for (int i = 0; rows != NULL && i < rows_count(rows); i++) {
		const char *kind = rows_text(rows, i, 0);

		warn(
		    warnings, kind,
		    "The screenshots' %s gives the origin \"%s\" away: the %s page is %s in %s of its %s items, but in %s "
		    "of the other %s. Take all screenshots in the same way.",
		    kind, rows_text(rows, i, 1), rows_text(rows, i, 2), rows_text(rows, i, 3), rows_text(rows, i, 4),
		    rows_text(rows, i, 5), rows_text(rows, i, 6), rows_text(rows, i, 7));
	}
	return rows != NULL;
}

cJSON *
study_warnings(Db *db, const Study *study, GError **error)
{
	g_autoptr(cJSON) warnings = cJSON_CreateArray();

	check_controls(study->pool, warnings);
	check_recruiting(study->settings, warnings);
	if (!check_spread(db, study, warnings, error) || !check_pairs(db, study, warnings, error) ||
	    !check_traits(db, study, warnings, error))
		return NULL;
	return g_steal_pointer(&warnings);
}
