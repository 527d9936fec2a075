/* Feeds each parser its seeds, and every input with which `make fuzz` once broke it. */
#include "tests/fuzz/targets.h"

static void
test_inputs(const void *data)
{
	const FuzzTarget *target = data;
	g_autofree char *folder = g_build_filename("tests/fuzz/inputs", target->name, NULL);
	g_autoptr(GDir) names = g_dir_open(folder, 0, NULL);

	g_assert_nonnull(names);
	for (const char *name; (name = g_dir_read_name(names)) != NULL;) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		char *content;
		size_t size;

		g_test_message("%s", path);
		g_assert_true(g_file_get_contents(path, &content, &size, NULL));

		g_autoptr(GBytes) input = g_bytes_new_take(content, size);
		target->feed(input);
	}
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (const FuzzTarget *target = FUZZ_TARGETS; target->name != NULL; target++) {
		g_autofree char *name = g_strconcat("/fuzz/", target->name, NULL);

		g_test_add_data_func(name, target, test_inputs);
	}
	return g_test_run();
}
