/*
 * Gumbo has no limits and no way to stop, but it takes an allocator. Ours checks the tree as it grows and
 * jumps out of the parse when a limit is passed. All memory is in a few blocks, so the jump leaks nothing.
 */
#include "lab/oracles/page/html_tree.h"
#include "lab/oracles/page/page_node.h"

#include <assert.h>
#include <setjmp.h>
#include <time.h>

#define BLOCK_BYTES (64 << 10)
#define ALLOCATIONS_PER_CHECK 2048

/* Each is several times what the densest real markup needs. */
#define MOST_MEMORY(size) MIN((8U << 20) + 200 * (size), 1U << 30)
#define MOST_SECONDS(size, memory)                                                                           \
	(1 + MIN(1e-6 * (size), 1e-7 * (memory))) /* memory stands for progress                                  \
	                                           */

typedef enum {
	PARSED,
	TOO_DEEP,
	TOO_BIG,
	TOO_SLOW,
	PARSER_FAILED
} Outcome;

static const char *const CAUSES[] = {
	[TOO_DEEP] = ("nests its elements deeper than the limit of " G_STRINGIFY(PAGE_MOST_DEPTH)),
	[TOO_BIG] = "unfolds into too many elements, as when formatting tags are never closed",
	[TOO_SLOW] = "takes too long to parse, as when a tag has many thousands of attributes",
	[PARSER_FAILED] = "has tags so tangled that the HTML parser gives up",
};

struct HtmlTree {
	GumboOutput *output;
	GPtrArray *blocks;
	char *free;
	size_t left, memory, size;
	guint allocations;
	double start;
	Outcome outcome;
	jmp_buf escape;
};

static _Thread_local HtmlTree *being_parsed;

static G_NORETURN void
give_up(HtmlTree *tree, Outcome outcome)
{
	tree->outcome = outcome;
	longjmp(tree->escape, 1);
}

/* Replaces the C library's, since Gumbo's assertions fail on markup such as <table><svg><select>. */
void
__assert_fail(const char *assertion, const char *file, unsigned line, const char *function) /* NOLINT */
{
	if (being_parsed != NULL)
		give_up(being_parsed, PARSER_FAILED);
	g_assertion_message_expr(NULL, file, line, function, assertion);
}

static double
processor_seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec + now.tv_nsec * 1e-9;
}

const GumboVector *
html_children(const GumboNode *node)
{
	if (node->type == GUMBO_NODE_DOCUMENT)
		return &node->v.document.children;
	return node->type == GUMBO_NODE_ELEMENT || node->type == GUMBO_NODE_TEMPLATE ? &node->v.element.children
	                                                                             : NULL;
}

/* Gumbo adds to the last child or, if that is a table, puts misplaced content into the child before it. */
static guint
first_growing(const GumboVector *children)
{
	if (children->length < 2)
		return 0;

	const GumboNode *last = children->data[children->length - 1];
	bool is_table = last->type == GUMBO_NODE_ELEMENT && last->v.element.tag == GUMBO_TAG_TABLE;
	return children->length - (is_table ? 2 : 1);
}

static bool
fits(const GumboNode *node, guint depth, bool where_growing)
{
	const GumboVector *children = html_children(node);

	if (children == NULL || depth > PAGE_MOST_DEPTH)
		return children == NULL;
	for (guint i = where_growing ? first_growing(children) : 0; i < children->length; i++)
		if (!fits(children->data[i], depth + 1, where_growing))
			return false;
	return true;
}

static void *
allocate(void *data, size_t size)
{
	HtmlTree *tree = data;

	if (++tree->allocations % ALLOCATIONS_PER_CHECK == 0) {
		if (!fits(tree->output->document, 0, true))
			give_up(tree, TOO_DEEP);
		if (processor_seconds() - tree->start > MOST_SECONDS(tree->size, tree->memory))
			give_up(tree, TOO_SLOW);
	}
	size = (size + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
	if (size > tree->left) {
		tree->left = MAX(size, BLOCK_BYTES);
		tree->memory += tree->left;
		if (tree->memory > MOST_MEMORY(tree->size))
			give_up(tree, TOO_BIG);
		tree->free = g_malloc(tree->left);
		g_ptr_array_add(tree->blocks, tree->free);
	}

	void *memory = tree->free;
	tree->free += size;
	tree->left -= size;
	if (tree->output == NULL && size == sizeof(GumboOutput))
		tree->output = memory; /* Gumbo makes this before any node */
	return memory;
}

static void
skip_free(G_GNUC_UNUSED void *data, G_GNUC_UNUSED void *memory)
{
}

static void
parse(HtmlTree *tree, const char *html, size_t size)
{
	GumboOptions options = kGumboDefaultOptions;

	options.allocator = allocate;
	options.deallocator = skip_free;
	options.userdata = tree;
	options.max_errors = 0; /* each would hold a copy of all the open elements */
	being_parsed = tree;
	if (setjmp(tree->escape) == 0) {
		const GumboOutput *output = gumbo_parse_with_options(&options, html, size);

		g_assert(output == tree->output);
		tree->outcome = fits(output->document, 0, false) ? PARSED : TOO_DEEP;
	}
	being_parsed = NULL;
}

HtmlTree *
html_tree_parse(const char *name, const char *html, size_t size, GError **error)
{
	g_autoptr(HtmlTree) tree = g_new0(HtmlTree, 1);

	tree->blocks = g_ptr_array_new_with_free_func(g_free);
	tree->size = size;
	tree->start = processor_seconds();
	parse(tree, html, size);
	if (tree->outcome == PARSED)
		return g_steal_pointer(&tree);
	error_set(error, ERROR_TOO_LARGE, "%s %s.", name, CAUSES[tree->outcome]);
	return NULL;
}

void
html_tree_free(HtmlTree *tree)
{
	g_ptr_array_unref(tree->blocks);
	g_free(tree);
}

const GumboNode *
html_tree_document(const HtmlTree *tree)
{
	return tree->output->document;
}
