/* libFuzzer's way into the target that FUZZ_TARGET names. */
#include "tests/fuzz/targets.h"

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

int
LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
	static const FuzzTarget *target = FUZZ_TARGETS;
	g_autoptr(GBytes) input = g_bytes_new_static(data, size);

	while (g_strcmp0(target->name, g_getenv("FUZZ_TARGET")) != 0) {
		g_assert(target->name != NULL);
		target++;
	}
	target->feed(input);
	return 0;
}
