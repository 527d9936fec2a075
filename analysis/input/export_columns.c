#include "analysis/input/export_columns.h"

#include "base/table/table.h"

const char *const EXPORT_COLUMNS[] = {
	"rater",    "item",           "rating",        "origin",    "application", "position",  "response_ms",
	"enlarged", "viewport_width", "answered_at",   "finished",  "excluded",    "simulated", "block",
	"family",   "checks_shown",   "checks_failed", "relatives", NULL,
};

char *
export_attribute_column(const char *attribute)
{
	/* items.csv has these too */
	static const char *const COUNTS[] = { "ratings", "skips", "mean", "retired", NULL };
	bool is_taken = table_name_is_among(attribute, EXPORT_COLUMNS) || table_name_is_among(attribute, COUNTS);

	return g_strconcat(is_taken ? "item_" : "", attribute, NULL);
}
