/* Owns many small allocations that end together. For one thread at a time. */
#pragma once

#include <glib.h>

typedef GPtrArray Arena;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, g_ptr_array_unref)

static inline Arena *
arena_new(void)
{
	return g_ptr_array_new_with_free_func(g_free);
}

/* Takes over memory from g_malloc(), and returns it. */
static inline void *
arena_keep(Arena *arena, void *memory)
{
	g_ptr_array_add(arena, memory);
	return memory;
}

/* Zeroed, and never NULL. */
#define arena_array(arena, Type, count) ((Type *)arena_keep(arena, g_new0(Type, (gsize)(count) + 1)))
#define arena_printf(arena, ...) ((const char *)arena_keep(arena, g_strdup_printf(__VA_ARGS__)))
