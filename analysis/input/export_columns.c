#include "analysis/input/export_columns.h"

#include "base/table/table.h"

const char *const EXPORT_COLUMNS[] = {
	"rater",    "item",           "rating",        "origin",    "application", "position",  "response_ms",
	"enlarged", "viewport_width", "answered_at",   "finished",  "excluded",    "simulated", "block",
	"family",   "checks_shown",   "checks_failed", "relatives", NULL,
};

static bool
is_fixed(const char *column)
{
	static const char *const OTHERS[] = { "scenario", "ratings",          "skips", "mean",
		                                  "retired",  RATER_GROUP_COLUMN, NULL };

	return table_name_is_among(column, EXPORT_COLUMNS) || table_name_is_among(column, OTHERS);
}

GStrv
export_attribute_columns(const char *const *attributes)
{
	GStrv columns = g_strdupv((GStrv)attributes);

	for (char **column = columns; *column != NULL; column++) {
		for (bool is_taken = is_fixed(*column); is_taken;) {
			char *longer = g_strconcat("item_", *column, NULL);

			is_taken = table_name_is_among(longer, (const char *const *)columns);
			g_free(*column);
			*column = longer;
		}
	}
	return columns;
}
