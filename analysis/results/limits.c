#include "analysis/results/limits.h"

#define MAX_ITEMS 50000
#define MAX_RATERS 100000
#define MAX_ORIGINS 50
#define MAX_APPLICATIONS 1000
#define MAX_APPLICATION_PAIRS 10000
#define MAX_ATTRIBUTES 100

static bool
check_count(guint count, guint limit, const char *things, const char *remedy, GError **error)
{
	return count <= limit ||
	       error_set(error, ERROR_TOO_LARGE, "There are %u %s, and an analysis takes at most %u. %s", count,
	                 things, limit, remedy);
}

static guint
count_application_pairs(const Dataset *data)
{
	guint pairs = 0;

	for (guint application = 0; application < data->applications->len; application++) {
		guint present = 0;

		for (guint origin = 0; origin < data->faulty_origin_count; origin++) {
			if (group_within(data, dataset_origin(data, origin), application).count > 0)
				pairs += present++;
		}
	}
	return pairs;
}

bool
analysis_check_model_size(const Ratings *ratings, GError **error)
{
	const char *split = "Analyse the table in parts.";

	return check_count(ratings->item_count, MAX_ITEMS, "items", split, error) &&
	       check_count(ratings->rater_count, MAX_RATERS, "raters", split, error);
}

bool
analysis_check_size(const Dataset *data, GError **error)
{
	const Ratings *ratings = data->ratings;
	const char *merge = "Merge some, or leave that column out.";

	return analysis_check_model_size(ratings, error) &&
	       check_count(ratings->attribute_count, MAX_ATTRIBUTES, "attributes", "Remove some columns.",
	                   error) &&
	       check_count(data->faulty_origin_count, MAX_ORIGINS, "origins", merge, error) &&
	       check_count(data->applications->len, MAX_APPLICATIONS, "applications", merge, error) &&
	       check_count(count_application_pairs(data), MAX_APPLICATION_PAIRS,
	                   "pairs of origins to compare within applications", merge, error);
}
