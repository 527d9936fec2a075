/*
 * With indicator matrices Zo and Zi and variance ratios go and gi, the covariance is H = I + go Zo Zo' + gi
 * Zi Zi'. Eliminating the outer factor gives K = (I + go Zo Zo')^-1, which takes a share of each outer
 * level's mean from its rows, and leaves M = I + gi Zi' K Zi to be factored. Least squares is the limit of
 * infinite ratios.
 */
#include "analysis/agreement/solver.h"

#include "analysis/math/cholesky.h"
#include "analysis/math/numbers.h"

struct Solver {
	const Layout *layout;
	double count;
	double *outer_sizes, *outer_means;
	gsize *offsets; /* of each block in `matrices` */

	/* What the elimination leaves, at `outer_ratio`. */
	double outer_ratio;
	double *kept;          /* the share of each outer level's mean that K keeps: 1 / (1 + go n) */
	double *matrices;      /* Zi' K Zi above the diagonals; the factor of M takes the rest */
	double *diagonal;      /* of Zi' K Zi */
	double *right;         /* Zi' K y, then Zi' K 1 */
	double one_y, one_one; /* 1' K y and 1' K 1 */
	double outer_log_det;

	/* The last fit. */
	double *solved; /* M^-1 right; its first half becomes the inner effects */
	double *outer_effects;
	double intercept;
};

static guint
block_size(const Layout *layout, guint block)
{
	return layout->block_starts[block + 1] - layout->block_starts[block];
}

Solver *
solver_new(const Layout *layout)
{
	Solver *solver = g_new(Solver, 1);

	*solver = (Solver){
		.layout = layout,
		.outer_sizes = g_new0(double, layout->outer_count),
		.outer_means = g_new0(double, layout->outer_count),
		.offsets = g_new0(gsize, layout->component_count + 1),
		.outer_ratio = NAN,
		.kept = g_new(double, layout->outer_count),
		.diagonal = g_new(double, layout->inner_count),
		.right = g_new(double, 2 * layout->inner_count),
		.solved = g_new(double, 2 * layout->inner_count),
		.outer_effects = g_new0(double, layout->outer_count),
	};
	for (guint outer = 0; outer < layout->outer_count; outer++) {
		for (guint i = layout->cell_starts[outer]; i < layout->cell_starts[outer + 1]; i++) {
			solver->outer_sizes[outer] += layout->cells[i].weight;
			solver->outer_means[outer] += layout->cells[i].weight * layout->cells[i].value;
		}
		solver->outer_means[outer] /= solver->outer_sizes[outer];
		solver->count += solver->outer_sizes[outer];
	}
	for (guint block = 0; block < layout->component_count; block++)
		solver->offsets[block + 1] = solver->offsets[block] + (gsize)square(block_size(layout, block));
	solver->matrices = g_new(double, solver->offsets[layout->component_count]);
	return solver;
}

void
solver_free(Solver *solver)
{
	g_free(solver->outer_sizes);
	g_free(solver->outer_means);
	g_free(solver->offsets);
	g_free(solver->kept);
	g_free(solver->matrices);
	g_free(solver->diagonal);
	g_free(solver->right);
	g_free(solver->solved);
	g_free(solver->outer_effects);
	g_free(solver);
}

static void
eliminate_level(Solver *solver, guint outer)
{
	const Layout *layout = solver->layout;
	const Cell *first = &layout->cells[layout->cell_starts[outer]];
	const Cell *end = &layout->cells[layout->cell_starts[outer + 1]];
	guint block = layout->blocks[outer], start = layout->block_starts[block];
	gsize size = block_size(layout, block);
	double kept = solver->kept[outer], taken = (1 - kept) / solver->outer_sizes[outer];
	double taken_mean = (1 - kept) * solver->outer_means[outer];

	for (const Cell *cell = first; cell < end; cell++) {
		double *column = solver->matrices + solver->offsets[block] + (cell->inner - start) * size;
		double share = taken * cell->weight;

		for (const Cell *above = first; above < cell; above++)
			column[above->inner - start] -= share * above->weight;
		solver->diagonal[cell->inner] += cell->weight * (1 - share);
		solver->right[cell->inner] += cell->weight * (cell->value - taken_mean);
		solver->right[layout->inner_count + cell->inner] += cell->weight * kept;
	}
}

static void
eliminate(Solver *solver, double outer_ratio)
{
	const Layout *layout = solver->layout;

	if (outer_ratio == solver->outer_ratio)
		return;
	solver->outer_ratio = outer_ratio;
	solver->one_y = solver->one_one = solver->outer_log_det = 0;
	memset(solver->matrices, 0, solver->offsets[layout->component_count] * sizeof(double));
	memset(solver->diagonal, 0, layout->inner_count * sizeof(double));
	memset(solver->right, 0, 2 * layout->inner_count * sizeof(double));
	for (guint outer = 0; outer < layout->outer_count; outer++) {
		double size = solver->outer_sizes[outer], kept = solver->kept[outer] = 1 / (1 + outer_ratio * size);

		solver->one_y += kept * size * solver->outer_means[outer];
		solver->one_one += kept * size;
		solver->outer_log_det -= log(kept);
		eliminate_level(solver, outer);
	}
}

/* In tiles, because a plain transpose of a large block misses the cache at every step. */
static void
mirror_scaled(double *matrix, gsize size, double scale)
{
	const gsize tile = 32;

	for (gsize top = 0; top < size; top += tile) {
		gsize bottom = MIN(top + tile, size);

		for (gsize column = 0; column < bottom; column++) {
			for (gsize row = MAX(top, column + 1); row < bottom; row++)
				matrix[column * size + row] = scale * matrix[row * size + column];
		}
	}
}

/*
 * Solves (ridge I + scale Zi' K Zi) solved = right, and returns that matrix's log determinant, or NAN.
 * Without a ridge each block lacks one rank, and adding to one diagonal entry holds that level at 0.
 */
static double
solve_blocks(Solver *solver, double ridge, double scale)
{
	const Layout *layout = solver->layout;
	double log_det = 0;

	memcpy(solver->solved, solver->right, 2 * layout->inner_count * sizeof(double));
	for (guint block = 0; block < layout->component_count; block++) {
		double *matrix = solver->matrices + solver->offsets[block];
		gsize start = layout->block_starts[block], size = block_size(layout, block);

		mirror_scaled(matrix, size, scale);
		for (gsize i = 0; i < size; i++)
			matrix[i * size + i] = ridge + scale * solver->diagonal[start + i];
		if (ridge == 0)
			matrix[0] += 1 + matrix[0];
		if (!cholesky_solve(matrix, size, solver->solved + start, 2, layout->inner_count))
			return NAN;
		for (gsize i = 0; i < size; i++)
			log_det += 2 * log(matrix[i * size + i]);
	}
	return log_det;
}

/*
 * Finds the outer effects from the inner ones, and returns r' K r for r = y - intercept - inner effect.
 * Summing the residuals themselves keeps a small result exact, where a difference of large sums would not.
 */
static double
back_substitute(Solver *solver)
{
	const Layout *layout = solver->layout;
	const double *effects = solver->solved;
	double total = layout->within_cells_ss;

	for (guint outer = 0; outer < layout->outer_count; outer++) {
		const Cell *first = &layout->cells[layout->cell_starts[outer]];
		const Cell *end = &layout->cells[layout->cell_starts[outer + 1]];
		double size = solver->outer_sizes[outer], sum = 0, ss = 0;

		for (const Cell *cell = first; cell < end; cell++)
			sum += cell->weight * effects[cell->inner];
		double mean = solver->outer_means[outer] - sum / size;

		for (const Cell *cell = first; cell < end; cell++)
			ss += cell->weight * square(cell->value - effects[cell->inner] - mean);
		total += ss + solver->kept[outer] * size * square(mean - solver->intercept);
		solver->outer_effects[outer] = (1 - solver->kept[outer]) * (mean - solver->intercept);
	}
	return total;
}

double
solver_least_squares(Solver *solver)
{
	eliminate(solver, INFINITY);
	solver->intercept = 0;
	return isnan(solve_blocks(solver, 0, 1)) ? NAN : back_substitute(solver);
}

MixedFit
solver_mixed(Solver *solver, double outer_ratio, double inner_ratio)
{
	guint inner_count = solver->layout->inner_count;
	double *solved_y = solver->solved, *solved_one = solver->solved + inner_count;

	eliminate(solver, outer_ratio);
	double log_det = solver->outer_log_det + solve_blocks(solver, 1, inner_ratio);
	double one_y = solver->one_y, one_one = solver->one_one, penalty = 0;

	for (guint inner = 0; inner < inner_count; inner++) {
		one_y -= inner_ratio * solver->right[inner_count + inner] * solved_y[inner];
		one_one -= inner_ratio * solver->right[inner_count + inner] * solved_one[inner];
	}
	solver->intercept = one_y / one_one;
	for (guint inner = 0; inner < inner_count; inner++) {
		double unscaled = solved_y[inner] - solver->intercept * solved_one[inner];

		solved_y[inner] = inner_ratio * unscaled;
		penalty += inner_ratio * square(unscaled);
	}
	double residual = (back_substitute(solver) + penalty) / (solver->count - 1);
	double deviance = log_det + log(one_one) + (solver->count - 1) * log(residual);

	return (MixedFit){ isfinite(deviance) ? deviance : INFINITY, residual };
}

double *
solver_effects(const Solver *solver, bool of_items)
{
	const Layout *layout = solver->layout;
	bool outer = of_items == layout->items_are_outer;
	guint count = outer ? layout->outer_count : layout->inner_count;
	double base = of_items ? layout->mean + solver->intercept : 0;
	double *effects = g_new(double, count);

	for (guint i = 0; i < count; i++)
		effects[i] = base + (outer ? solver->outer_effects[i] : solver->solved[layout->inner_places[i]]);
	return effects;
}
