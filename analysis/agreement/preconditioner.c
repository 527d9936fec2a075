/*
 * Approximate Gaussian elimination (Kyng and Sachdeva 2016). The matrix is a weighted graph's Laplacian plus
 * a diagonal. Eliminating a level would link all pairs of its neighbours. A random tree on them, with the
 * same weights on average, stands in for those links, so the graph never grows.
 */
#include "analysis/agreement/preconditioner.h"

typedef struct {
	guint level;
	double weight;
} Link;

typedef struct {
	guint level, start, end; /* the last two are in `links` */
} Column;

struct Preconditioner {
	guint count;
	double *pivots;  /* D. Until a level's turn, what its diagonal entry has beyond its links' weight */
	GArray *columns; /* of L, in the order of elimination */
	GArray *links;   /* minus L's entries below the diagonal */
};

#define ELIMINATED G_MAXUINT

typedef struct {
	GArray **links; /* by level; they may repeat a neighbour, or name one that is eliminated */
	guint *degrees; /* by level: its links to those that are not, or ELIMINATED */
	double *merged; /* by level: 0, except while links are merged */
	GRand *random;
} Graph;

static Preconditioner *
preconditioner_new(const Equations *equations)
{
	guint count = equations->layout->inner_count;
	Preconditioner *preconditioner = g_new(Preconditioner, 1);

	*preconditioner = (Preconditioner){ count, g_memdup2(equations->ridge, count * sizeof(double)),
		                                g_array_new(false, false, sizeof(Column)),
		                                g_array_new(false, false, sizeof(Link)) };
	return preconditioner;
}

void
preconditioner_free(Preconditioner *preconditioner)
{
	g_free(preconditioner->pivots);
	g_array_unref(preconditioner->columns);
	g_array_unref(preconditioner->links);
	g_free(preconditioner);
}

Preconditioner *
preconditioner_new_diagonal(const Equations *equations)
{
	const Layout *layout = equations->layout;
	Preconditioner *preconditioner = preconditioner_new(equations);

	for (guint outer = 0; outer < layout->outer_count; outer++) {
		FOR_EACH_CELL(cell, layout, outer)
			preconditioner->pivots[cell->inner] +=
			    equations->scale * cell->weight * (1 - equations->taken[outer] * cell->weight);
	}
	return preconditioner;
}

/* The first of the sums that is at least the value, or else the last. */
static guint
find_sum(const double *sums, guint count, double value)
{
	guint low = 0;

	for (; count > 1; count -= count / 2)
		low += sums[low + count / 2 - 1] < value ? count / 2 : 0;
	return low;
}

static void
add_link(Graph *graph, guint from, Link link)
{
	g_array_append_val(graph->links[from], link);
	graph->degrees[from]++;
}

/* Stands in for links of scale * a * b between all neighbours of weights a and b. The heaviest come first. */
static void
link_neighbours(Graph *graph, const GArray *neighbours, double scale)
{
	const Link *links = (const Link *)neighbours->data;
	g_autofree double *sums = g_new(double, neighbours->len);

	for (guint i = 0; i < neighbours->len; i++)
		sums[i] = links[i].weight + (i > 0 ? sums[i - 1] : 0);
	for (guint i = 1; i < neighbours->len; i++) {
		guint other = links[find_sum(sums, i, sums[i - 1] * g_rand_double(graph->random))].level;
		double weight = scale * links[i].weight * sums[i - 1];

		add_link(graph, links[i].level, (Link){ other, weight });
		add_link(graph, other, (Link){ links[i].level, weight });
	}
}

static void
eliminate_outer_levels(Graph *graph, const Equations *equations, double *pivots)
{
	const Layout *layout = equations->layout;
	g_autoptr(GArray) neighbours = g_array_new(false, false, sizeof(Link));

	for (guint outer = 0; outer < layout->outer_count; outer++) {
		g_array_set_size(neighbours, 0);
		FOR_EACH_CELL(cell, layout, outer) {
			g_array_append_vals(neighbours, &(Link){ cell->inner, cell->weight }, 1);
			pivots[cell->inner] += equations->scale * cell->weight * equations->kept[outer];
		}
		link_neighbours(graph, neighbours, equations->scale * equations->taken[outer]);
	}
}

static int
compare_heaviest_first(const void *a, const void *b)
{
	return compare_doubles(&((const Link *)b)->weight, &((const Link *)a)->weight);
}

/* Takes the level out of the graph and leaves it one link to each neighbour. Returns their total weight. */
static double
detach(Graph *graph, guint level)
{
	GArray *neighbours = graph->links[level];
	Link *links = (Link *)neighbours->data;
	guint count = 0;
	double total = 0;

	graph->degrees[level] = ELIMINATED;
	for (guint i = 0; i < neighbours->len; i++) {
		if (graph->degrees[links[i].level] != ELIMINATED) {
			graph->degrees[links[i].level]--;
			graph->merged[links[i].level] += links[i].weight;
		}
	}
	for (guint i = 0; i < neighbours->len; i++) {
		Link link = { links[i].level, graph->merged[links[i].level] };

		if (link.weight > 0)
			links[count++] = link;
		graph->merged[link.level] = 0;
		total += link.weight;
	}
	g_array_sort(g_array_set_size(neighbours, count), compare_heaviest_first);
	return total;
}

static void
eliminate(Preconditioner *preconditioner, Graph *graph, guint level)
{
	g_autoptr(GArray) neighbours = graph->links[level];
	double *pivots = preconditioner->pivots, excess = pivots[level];
	guint start = preconditioner->links->len;

	pivots[level] += detach(graph, level);
	link_neighbours(graph, neighbours, 1 / pivots[level]);
	for (guint i = 0; i < neighbours->len; i++) {
		Link *link = &g_array_index(neighbours, Link, i);

		link->weight /= pivots[level];
		pivots[link->level] += link->weight * excess;
	}
	g_array_append_vals(preconditioner->links, neighbours->data, neighbours->len);
	g_array_append_vals(preconditioner->columns, &(Column){ level, start, start + neighbours->len }, 1);
}

static int
compare_degrees(const void *a, const void *b, void *degrees)
{
	guint of_a = ((const guint *)degrees)[*(const guint *)a],
	      of_b = ((const guint *)degrees)[*(const guint *)b];

	return (of_a > of_b) - (of_a < of_b);
}

/* Each round takes the quarter with the fewest links. With two neighbours or fewer, elimination is exact. */
Preconditioner *
preconditioner_new_eliminated(const Equations *equations)
{
	Preconditioner *preconditioner = preconditioner_new(equations);
	guint count = preconditioner->count;
	g_autofree guint *order = g_new(guint, count);
	g_autofree GArray **links = g_new(GArray *, count);
	g_autofree guint *degrees = g_new0(guint, count);
	g_autofree double *merged = g_new0(double, count);
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	Graph graph = { links, degrees, merged, random };

	for (guint level = 0; level < count; level++) {
		order[level] = level;
		links[level] = g_array_new(false, false, sizeof(Link));
	}
	eliminate_outer_levels(&graph, equations, preconditioner->pivots);
	for (guint turn = 0; turn < count;) {
		g_qsort_with_data(order + turn, count - turn, sizeof(guint), compare_degrees, degrees);
		for (guint end = turn + (count - turn + 3) / 4; turn < end; turn++)
			eliminate(preconditioner, &graph, order[turn]);
	}
	return preconditioner;
}

void
preconditioner_solve(const Preconditioner *preconditioner, const Pair *right, Pair *solution)
{
	const Column *columns = (const Column *)preconditioner->columns->data;
	const Link *links = (const Link *)preconditioner->links->data;

	memcpy(solution, right, preconditioner->count * sizeof(Pair));
	for (guint turn = 0; turn < preconditioner->columns->len; turn++) {
		Column column = columns[turn];
		Pair value = solution[column.level];

		for (guint i = column.start; i < column.end; i++)
			solution[links[i].level] += links[i].weight * value;
	}
	for (guint level = 0; level < preconditioner->count; level++)
		solution[level] /= preconditioner->pivots[level];
	for (guint turn = preconditioner->columns->len; turn-- > 0;) {
		Column column = columns[turn];
		Pair sum = { 0, 0 };

		for (guint i = column.end; i-- > column.start;)
			sum += links[i].weight * solution[links[i].level];
		solution[column.level] += sum;
	}
}
