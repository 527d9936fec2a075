#include "lab/oracles/page/alignment.h"
#include "base/text.h"
#include "lab/oracles/page/hash.h"

/* From the strictest to the loosest. */
enum {
	BY_SUBTREE,
	BY_NODE,
	BY_NAME,
	LEVELS
};

typedef struct {
	guint count;
	guint *nodes; /* those that take part */
	guint64 *keys[LEVELS];
} Side;

bool
alignment_counts(const PageNode *node)
{
	return node->kind == NODE_ELEMENT || node->kind == NODE_ROOT ||
	       (node->kind != NODE_COMMENT && !text_is_blank(node->text));
}

static guint64
node_key(const PageNode *node, guint64 name_key)
{
	guint64 key = hash_unspaced(name_key, node->text, strlen(node->text));

	for (guint i = 0; i < node->attribute_count; i++)
		key = hash_text(hash_text(key, node->attributes[i].name), node->attributes[i].value);
	return key;
}

static Side
side_of(const Page *page)
{
	Side side = { .nodes = g_new(guint, page->count) };
	g_autofree guint64 *children = g_new0(guint64, page->count);

	for (guint i = 0; i < page->count; i++)
		if (alignment_counts(&page->nodes[i]))
			side.nodes[side.count++] = i;
	for (int level = 0; level < LEVELS; level++)
		side.keys[level] = g_new(guint64, side.count);
	for (guint i = side.count; i-- > 0;) {
		const PageNode *node = &page->nodes[side.nodes[i]];

		side.keys[BY_NAME][i] = hash_text(hash_byte(HASH_START, node->kind), node->name);
		side.keys[BY_NODE][i] = node_key(node, side.keys[BY_NAME][i]);
		side.keys[BY_SUBTREE][i] = hash_number(side.keys[BY_NODE][i], children[side.nodes[i]]);
		children[node->parent] = hash_number(children[node->parent], side.keys[BY_SUBTREE][i]);
	}
	return side;
}

static void
pair(Alignment *alignment, guint first, guint second)
{
	alignment->partner[0][first] = second;
	alignment->partner[1][second] = first;
}

/* Pairs equal subtrees that are left over. They get keys that match nothing, so that they stay out of the
 * rest. */
static void
match_moved(Alignment *alignment, const Matching *in_order, Side sides[2])
{
	g_autoptr(GHashTable) waiting = g_hash_table_new(g_int64_hash, g_int64_equal);
	g_autofree guint64 **next = g_new(guint64 *, sides[1].count);
	guint64 *subtrees = sides[1].keys[BY_SUBTREE];

	for (guint j = sides[1].count; j-- > 0;)
		if (in_order->partner[1][j] == UNMATCHED) {
			next[j] = g_hash_table_lookup(waiting, &subtrees[j]);
			g_hash_table_add(waiting, &subtrees[j]);
		}
	for (guint i = 0; i < sides[0].count; i++) {
		guint64 *key = &sides[0].keys[BY_SUBTREE][i];
		guint64 *equal = in_order->partner[0][i] == UNMATCHED ? g_hash_table_lookup(waiting, key) : NULL;
		if (equal == NULL)
			continue;

		guint j = equal - subtrees;
		g_hash_table_remove(waiting, equal);
		if (next[j] != NULL)
			g_hash_table_add(waiting, next[j]);
		pair(alignment, sides[0].nodes[i], sides[1].nodes[j]);
		alignment->is_moved[sides[0].nodes[i]] = true;
		for (int level = BY_NODE; level < LEVELS; level++) {
			sides[0].keys[level][i] = 0;
			sides[1].keys[level][j] = 1;
		}
	}
}

Alignment *
alignment_new(const Page *first, const Page *second)
{
	Alignment *alignment = g_new(Alignment, 1);
	Side sides[2] = { side_of(first), side_of(second) };
	g_autoptr(Matching) in_order = matching_new(sides[0].count, sides[1].count);

	*alignment = (Alignment){ { first, second }, .is_moved = g_new0(bool, first->count) };
	for (int side = 0; side < 2; side++) {
		guint count = alignment->pages[side]->count;

		alignment->partner[side] = memset(g_new(guint, count), 0xff, count * sizeof(guint));
	}
	for (int level = 0; level < LEVELS; level++) {
		matching_extend(in_order, sides[0].keys[level], sides[1].keys[level]);
		if (level == BY_SUBTREE)
			match_moved(alignment, in_order, sides);
	}
	for (guint i = 0; i < sides[0].count; i++)
		if (in_order->partner[0][i] != UNMATCHED)
			pair(alignment, sides[0].nodes[i], sides[1].nodes[in_order->partner[0][i]]);
	for (int side = 0; side < 2; side++) {
		g_free(sides[side].nodes);
		for (int level = 0; level < LEVELS; level++)
			g_free(sides[side].keys[level]);
	}
	return alignment;
}

void
alignment_free(Alignment *alignment)
{
	g_free(alignment->partner[0]);
	g_free(alignment->partner[1]);
	g_free(alignment->is_moved);
	g_free(alignment);
}
