#include "analysis/input/item_facts.h"

#include "analysis/rated_item.h"
#include "base/origin.h"
#include "base/suggest.h"
#include "base/text.h"

enum {
	FACT_ORIGIN,
	FACT_APPLICATION,
	FIRST_ATTRIBUTE
};

typedef struct {
	int column;
	bool varies;
	GPtrArray *values; /* by item; NULL where no row has one */
} Fact;

struct ItemFacts {
	const Table *table;
	GHashTable *numbers; /* an item's number + 1, by its name */
	GPtrArray *names;
	GArray *rows; /* guint: the first of each item */
	guint count;
	Fact facts[];
};

ItemFacts *
item_facts_new(const Table *table, int origin, int application, const GArray *attributes)
{
	guint count = FIRST_ATTRIBUTE + attributes->len;
	ItemFacts *facts = g_malloc0(sizeof *facts + count * sizeof(Fact));

	*facts = (ItemFacts){ table, g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new(),
		                  g_array_new(false, false, sizeof(guint)), count };
	facts->facts[FACT_ORIGIN].column = origin;
	facts->facts[FACT_APPLICATION].column = application;
	for (guint i = 0; i < attributes->len; i++)
		facts->facts[FIRST_ATTRIBUTE + i].column = g_array_index(attributes, int, i);
	for (guint i = 0; i < count; i++)
		facts->facts[i].values = g_ptr_array_new();
	return facts;
}

void
item_facts_free(ItemFacts *facts)
{
	for (guint i = 0; i < facts->count; i++)
		g_ptr_array_unref(facts->facts[i].values);
	g_hash_table_unref(facts->numbers);
	g_ptr_array_unref(facts->names);
	g_array_unref(facts->rows);
	g_free(facts);
}

static bool
differ_in_case_alone(const char *a, const char *b)
{
	g_autofree char *folded_a = g_utf8_casefold(a, -1);
	g_autofree char *folded_b = g_utf8_casefold(b, -1);

	return g_str_equal(folded_a, folded_b);
}

static guint
item_number(ItemFacts *facts, guint row, const char *name)
{
	guint known = GPOINTER_TO_UINT(g_hash_table_lookup(facts->numbers, name));

	if (known > 0)
		return known - 1;
	g_ptr_array_add(facts->names, (char *)name);
	g_array_append_val(facts->rows, row);
	g_hash_table_insert(facts->numbers, (char *)name, GUINT_TO_POINTER(facts->names->len));
	for (guint i = 0; i < facts->count; i++)
		g_ptr_array_add(facts->facts[i].values, NULL);
	return facts->names->len - 1;
}

guint
item_facts_add(ItemFacts *facts, guint row, const char *item, Problems *problems)
{
	guint number = item_number(facts, row, item);

	for (guint i = 0; i < facts->count && *item != '\0'; i++) {
		Fact *fact = &facts->facts[i];
		const char **known = (const char **)&fact->values->pdata[number];
		const char *value =
		    fact->varies ? ""
		                 : (i == FACT_ORIGIN ? table_value : table_label)(facts->table, row, fact->column);

		/* An NA is the item's value only if no row gives it another. */
		if (*value == '\0' ||
		    (*known != NULL && (g_str_equal(value, *known) || text_may_mean_nothing(value))))
			continue;
		if (*known == NULL || text_may_mean_nothing(*known))
			*known = value;
		else if (differ_in_case_alone(value, *known))
			*known = item_label_preferred(*known, value);
		else if (i >= FIRST_ATTRIBUTE)
			fact->varies = true;
		else
			table_problem(
			    facts->table, row, problems,
			    "the item \"%s\" has the %s \"%s\" here, but \"%s\" in an earlier row. An item has only one: "
			    "correct it, or give the two items their own names.",
			    item, facts->table->names[fact->column], value, *known);
	}
	return number;
}

/* Any group name is allowed, but a lone "reel" among "real" items would become a kind of seeded fault. */
static void
check_for_typos(const ItemFacts *facts, Problems *problems)
{
	const GPtrArray *origins = facts->facts[FACT_ORIGIN].values;
	g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) folded = g_ptr_array_new_full(origins->len, g_free);
	const char *ours[ORIGINS + 1] = { 0 };
	guint our_count = 0;
	Origin known;

	for (guint item = 0; item < origins->len; item++) {
		char *origin = g_utf8_casefold(origins->pdata[item] != NULL ? origins->pdata[item] : "", -1);
		guint earlier = GPOINTER_TO_UINT(g_hash_table_lookup(uses, origin));

		g_ptr_array_add(folded, origin);
		g_hash_table_insert(uses, origin, GUINT_TO_POINTER(earlier + 1));
		if (earlier == 0 && origin_parse(origin, &known))
			ours[our_count++] = origin;
	}
	for (guint item = 0; item < origins->len; item++) {
		const char *origin = origins->pdata[item];

		if (origin == NULL || GPOINTER_TO_UINT(g_hash_table_lookup(uses, folded->pdata[item])) > 1 ||
		    origin_parse(origin, &known))
			continue;

		g_autofree char *ascii = g_str_to_ascii(origin, "C");
		const char *meant = suggest_closest(ascii, ours);
		if (meant != NULL)
			table_problem(
			    facts->table, g_array_index(facts->rows, guint, item), problems,
			    "no other item has the origin \"%s\". Did you mean \"%s\"? If not, give it a name that differs more.",
			    origin, meant);
	}
}

RatingsBuilder *
item_facts_to_builder(ItemFacts *facts, GStrvBuilder *unused, Problems *problems)
{
	g_autofree const char **names = g_new0(const char *, facts->count);
	g_autofree const char **values = g_new0(const char *, facts->count);
	g_autoptr(GPtrArray) kept = g_ptr_array_new();

	for (guint i = 0; i < facts->count; i++) {
		const Fact *fact = &facts->facts[i];

		if (fact->varies) {
			g_strv_builder_add(unused, facts->table->names[fact->column]);
			continue;
		}
		if (i >= FIRST_ATTRIBUTE)
			names[kept->len - FIRST_ATTRIBUTE] = facts->table->names[fact->column];
		g_ptr_array_add(kept, fact->values);
	}

	check_for_typos(facts, problems);

	RatingsBuilder *builder = ratings_builder_new(names);
	for (guint item = 0; item < facts->names->len; item++) {
		for (guint i = 0; i < kept->len; i++)
			values[i] = ((GPtrArray *)kept->pdata[i])->pdata[item];
		ratings_builder_describe(builder, ratings_builder_item(builder, facts->names->pdata[item]),
		                         values[FACT_ORIGIN], values[FACT_APPLICATION], values + FIRST_ATTRIBUTE);
	}
	return builder;
}
