#include "lab/oracles/page/page_node.h"

static const struct {
	Trait trait;
	const char *names;
} ELEMENTS[] = {
	{ TRAIT_INLINE, "a abbr b bdi bdo big cite code data del dfn em font i ins kbd label mark nobr q s samp "
	                "script small span strike strong sub sup time tt u var wbr" },
	{ TRAIT_STYLE, "b basefont big blink em font i mark s small strike strong style tt u" },
	{ TRAIT_LAYOUT, "br center col colgroup div hr nobr p span table tbody td tfoot th thead tr wbr" },
	{ TRAIT_CONTROL, "button datalist form input optgroup option select textarea" },
	{ TRAIT_OPTION, "optgroup option" },
	{ TRAIT_MEDIA, "audio canvas embed iframe img object svg video" },
	{ TRAIT_LINK, "a area" },
	{ TRAIT_META, "meta script style" },
	{ TRAIT_UNSEEN, "datalist head link meta noscript script style template title" },
};

static gpointer
index_elements(G_GNUC_UNUSED gpointer nothing)
{
	GHashTable *traits = g_hash_table_new(g_str_hash, g_str_equal);

	for (size_t i = 0; i < G_N_ELEMENTS(ELEMENTS); i++) {
		g_auto(GStrv) names = g_strsplit(ELEMENTS[i].names, " ", -1);

		for (char **name = names; *name != NULL; name++) {
			guint known = GPOINTER_TO_UINT(g_hash_table_lookup(traits, *name));

			g_hash_table_insert(traits, (char *)g_intern_string(*name),
			                    GUINT_TO_POINTER(known | ELEMENTS[i].trait));
		}
	}
	return traits;
}

static bool
hides(const Attribute *attribute)
{
	const char *display = NULL;

	if (g_str_equal(attribute->name, "type"))
		return g_ascii_strcasecmp(attribute->value, "hidden") == 0;
	if (g_str_equal(attribute->name, "style") &&
	    (display = strcasestr(attribute->value, "display:")) != NULL) {
		display += strlen("display:");
		return g_ascii_strncasecmp(display + strspn(display, " "), "none", strlen("none")) == 0;
	}
	return g_str_equal(attribute->name, "hidden");
}

Trait
traits_of(const PageNode *element)
{
	static GOnce indexed = G_ONCE_INIT;
	GHashTable *known = g_once(&indexed, index_elements, NULL);
	Trait traits = GPOINTER_TO_UINT(g_hash_table_lookup(known, element->name));

	for (guint i = 0; i < element->attribute_count; i++)
		if (hides(&element->attributes[i]))
			traits |= TRAIT_UNSEEN;
	if (g_str_equal(element->name, "link") && g_strcmp0(page_attribute(element, "rel"), "stylesheet") == 0)
		traits |= TRAIT_STYLE;
	return traits;
}

const char *
page_attribute(const PageNode *node, const char *name)
{
	for (guint i = 0; i < node->attribute_count; i++)
		if (g_str_equal(node->attributes[i].name, name))
			return node->attributes[i].value;
	return NULL;
}
