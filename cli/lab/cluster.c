#include "lab/severity/cluster/cluster.h"
#include "cli/lab/commands.h"
#include "cli/lab/output.h"

static struct {
	char *distance;
	int clusters, splits;
	gboolean all_features;
} options = { .clusters = G_MININT, .splits = DEFAULT_SPLITS };

static const GOptionEntry OPTIONS[] = {
	{ "distance", 0, 0, G_OPTION_ARG_STRING, &options.distance, "euclidean (the default) or manhattan",
	  "NAME" },
	{ "clusters", 0, 0, G_OPTION_ARG_INT, &options.clusters,
	  "How many clusters (default: the best by Calinski-Harabasz)", "N" },
	{ "splits", 0, 0, G_OPTION_ARG_INT, &options.splits,
	  "With causes, how often a cluster may be split (default " G_STRINGIFY(DEFAULT_SPLITS) ")", "N" },
	{ "all-features", 0, 0, G_OPTION_ARG_NONE, &options.all_features,
	  "Also use the features that do not tell failures from passes" },
	{ 0 },
};

static const CommandSyntax SYNTAX = {
	"PROFILES.csv",
	"Groups failures by their profiles. The table has a row for each execution: id, numeric features, and\n"
	"optionally failed and cause.",
	"flinch lab cluster profiles.csv --distance manhattan --out clusters",
	OPTIONS,
	OUTPUT_OPTIONS,
};

bool
cluster_main(int argc, char **argv, GError **error)
{
	if (!command_parse(&SYNTAX, argc, argv, error))
		return false;

	const char *distance = options.distance != NULL ? options.distance : "euclidean";
	bool is_manhattan = g_ascii_strcasecmp(distance, "manhattan") == 0;
	if (!is_manhattan && g_ascii_strcasecmp(distance, "euclidean") != 0)
		return error_set(error, ERROR_USAGE, "--distance is euclidean or manhattan, not \"%s\".", distance);
	if (options.clusters != G_MININT && options.clusters < 1)
		return error_set(error, ERROR_USAGE, "--clusters must be at least 1.");
	if (options.splits < 0)
		return error_set(error, ERROR_USAGE, "--splits must be at least 0.");

	ClusterRequest request = { is_manhattan ? METRIC_MANHATTAN : METRIC_EUCLIDEAN, MAX(options.clusters, 0),
		                       options.splits, options.all_features, output_path() != NULL };
	g_autoptr(Profiles) profiles = profiles_load(argv[1], error);
	g_autoptr(Result) result = profiles != NULL ? cluster_failures(profiles, &request, error) : NULL;
	if (result == NULL)
		return false;
	result_protect_input(result, argv[1]);
	return output_result(result, error);
}
