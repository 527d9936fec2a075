#include "analysis/report/outputs.h"

#include "base/file.h"

#include <errno.h>
#include <unistd.h>

static void
file_free(void *data)
{
	OutputFile *file = data;

	g_free(file->name);
	g_bytes_unref(file->content);
	g_free(file);
}

Outputs *
outputs_new(void)
{
	Outputs *outputs = g_new(Outputs, 1);

	*outputs = (Outputs){ g_ptr_array_new_with_free_func(file_free), g_ptr_array_new_with_free_func(g_free) };
	return outputs;
}

void
outputs_free(Outputs *outputs)
{
	g_ptr_array_unref(outputs->files);
	g_ptr_array_unref(outputs->absent);
	g_free(outputs);
}

void
outputs_add(Outputs *outputs, const char *name, GBytes *content)
{
	if (content == NULL)
		g_ptr_array_add(outputs->absent, g_strdup(name));
	else
		g_ptr_array_add(outputs->files,
		                g_memdup2(&(OutputFile){ g_strdup(name), content }, sizeof(OutputFile)));
}

GBytes *
outputs_find(const Outputs *outputs, const char *name)
{
	for (guint i = 0; i < outputs->files->len; i++) {
		const OutputFile *file = outputs->files->pdata[i];

		if (g_str_equal(file->name, name))
			return file->content;
	}
	return NULL;
}

GStrv
outputs_names(const Outputs *outputs)
{
	GStrv names = g_new0(char *, outputs->files->len + 1);

	for (guint i = 0; i < outputs->files->len; i++)
		names[i] = g_strdup(((OutputFile *)outputs->files->pdata[i])->name);
	return names;
}

bool
outputs_protect_input(const Outputs *outputs, const char *folder, const char *input, GError **error)
{
	guint written = outputs->files->len;

	for (guint i = 0; i < written + outputs->absent->len; i++) {
		const char *name = i < written ? ((OutputFile *)outputs->files->pdata[i])->name
		                               : outputs->absent->pdata[i - written];
		g_autofree char *path = g_build_filename(folder, name, NULL);

		if (file_is_same(input, path))
			return error_set(error, ERROR_CONFLICT,
			                 "The results would replace %s, which is being read. Choose another folder.",
			                 path);
	}
	return true;
}

bool
outputs_write(const Outputs *outputs, const char *folder, GError **error)
{
	if (*folder == '\0')
		return error_set(error, ERROR_USAGE, "The folder's name is empty.");
	for (guint i = 0; i < outputs->files->len; i++) {
		const OutputFile *file = outputs->files->pdata[i];
		g_autofree char *path = g_build_filename(folder, file->name, NULL);

		if (!file_save(path, file->content, error))
			return false;
	}
	for (guint i = 0; i < outputs->absent->len; i++) {
		g_autofree char *path = g_build_filename(folder, outputs->absent->pdata[i], NULL);

		if (unlink(path) != 0 && errno != ENOENT && errno != ENOTDIR)
			return error_set(error, ERROR_INVALID, "%s is out of date but cannot be removed: %s.", path,
			                 g_strerror(errno));
	}
	return true;
}
