#include "base/families.h"

#include "base/disjoint_sets.h"

#include <stdbool.h>

struct Families {
	GArray *parents;     /* guint, by item: disjoint sets, each with its lowest item as the root */
	GHashTable *holders; /* a kind and a label -> an item that has it */
};

Families *
families_new(void)
{
	Families *families = g_new(Families, 1);

	*families = (Families){ g_array_new(false, false, sizeof(guint)),
		                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
	return families;
}

void
families_free(Families *families)
{
	g_array_unref(families->parents);
	g_hash_table_unref(families->holders);
	g_free(families);
}

guint
families_first(Families *families, guint item)
{
	for (guint added = families->parents->len; added <= item; added++)
		g_array_append_val(families->parents, added);
	return disjoint_sets_root((guint *)families->parents->data, item);
}

static void
relate(Families *families, guint item, const char *kind, const char *label)
{
	g_autofree char *key = g_strconcat(kind, ":", label, NULL);
	void *holder;

	if (g_hash_table_lookup_extended(families->holders, key, NULL, &holder)) {
		guint a = families_first(families, item), b = families_first(families, GPOINTER_TO_UINT(holder));

		g_array_index(families->parents, guint, MAX(a, b)) = MIN(a, b);
	} else {
		g_hash_table_insert(families->holders, g_steal_pointer(&key), GUINT_TO_POINTER(item));
	}
}

void
families_relate(Families *families, guint item, const char *kind, const char *label)
{
	if (label == NULL || *label == '\0')
		return;
	g_autofree char *folded = g_utf8_casefold(label, -1);

	relate(families, item, kind, folded);
}

void
families_relate_to(Families *families, guint item, const char *name)
{
	if (name != NULL && *name != '\0')
		relate(families, item, "", name);
}
