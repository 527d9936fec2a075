#include "base/embedded.h"

#include "base/text.h"

#include <gio/gio.h>
#include <stdlib.h>

#define PREFIX "/flinch/"

GBytes *
embedded_file(const char *path)
{
	g_autofree char *name = g_strconcat(PREFIX, path, NULL);

	return g_resources_lookup_data(name, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
}

const char *
embedded_text(const char *path)
{
	g_autoptr(GBytes) file = embedded_file(path);

	if (file == NULL)
		g_error("%s was not compiled in", path);
	return g_bytes_get_data(file, NULL); /* points into the program's image, which outlives `file` */
}

GStrv
embedded_list(const char *folder)
{
	g_autofree char *name = g_strconcat(PREFIX, folder, NULL);
	GStrv names = g_resources_enumerate_children(name, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

	qsort(names, g_strv_length(names), sizeof *names, compare_texts);
	return names;
}
