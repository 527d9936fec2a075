#include "cli/command.h"

bool
analyze_main(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv, GError **error)
{
	return error_set(error, ERROR_INTERNAL, "The statistics are not built yet.");
}
