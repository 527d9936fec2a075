#include "analysis/agreement/factoring.h"

#include "analysis/math/cholesky.h"

struct Factoring {
	const Equations *equations;
	double *entries; /* the blocks' lower triangles, each in a square that is stored by column */
	gsize entry_count;
	gsize *columns; /* M's entry in row r and column c, for r >= c in one block, is entries[columns[c] + r] */
};

Factoring *
factoring_new(const Equations *equations)
{
	const Layout *layout = equations->layout;
	Factoring *factoring = g_new(Factoring, 1);

	*factoring = (Factoring){ .equations = equations, .columns = g_new(gsize, layout->inner_count) };
	for (guint block = 0; block < layout->component_count; block++) {
		guint start = layout->block_starts[block], end = layout->block_starts[block + 1];

		for (guint inner = start; inner < end; inner++) {
			factoring->columns[inner] = factoring->entry_count - start;
			factoring->entry_count += end - start;
		}
	}
	factoring->entries = g_new(double, factoring->entry_count);
	return factoring;
}

void
factoring_free(Factoring *factoring)
{
	g_free(factoring->entries);
	g_free(factoring->columns);
	g_free(factoring);
}

static double *
column_of(const Factoring *factoring, guint inner)
{
	return factoring->entries + factoring->columns[inner];
}

static void
fill(Factoring *factoring)
{
	const Equations *equations = factoring->equations;
	const Layout *layout = equations->layout;

	memset(factoring->entries, 0, factoring->entry_count * sizeof(double));
	for (guint inner = 0; inner < layout->inner_count; inner++)
		column_of(factoring, inner)[inner] = equations->ridge[inner];
	for (guint outer = 0; outer < layout->outer_count; outer++) {
		FOR_EACH_CELL(cell, layout, outer) {
			double *column = column_of(factoring, cell->inner);
			double weight = equations->scale * cell->weight, share = weight * equations->taken[outer];

			column[cell->inner] += weight - share * cell->weight;
			for (const Cell *below = cell + 1; below < cell_end; below++)
				column[below->inner] -= share * below->weight;
		}
	}
}

double
factoring_update(Factoring *factoring)
{
	const Layout *layout = factoring->equations->layout;
	double log_det = 0;

	fill(factoring);
	for (const guint *start = layout->block_starts; *start < layout->inner_count; start++) {
		if (!cholesky_factor(column_of(factoring, *start) + *start, start[1] - *start))
			return NAN;
	}
	for (guint inner = 0; inner < layout->inner_count; inner++)
		log_det += 2 * log(column_of(factoring, inner)[inner]);
	return log_det;
}

void
factoring_solve(const Factoring *factoring, Pair *values)
{
	const Layout *layout = factoring->equations->layout;

	for (guint block = 0; block < layout->component_count; block++) {
		guint start = layout->block_starts[block], end = layout->block_starts[block + 1];

		for (guint inner = start; inner < end; inner++) {
			const double *column = column_of(factoring, inner);
			Pair value = values[inner] /= column[inner];

			for (guint row = inner + 1; row < end; row++)
				values[row] -= column[row] * value;
		}
		for (guint inner = end; inner-- > start;) {
			const double *column = column_of(factoring, inner);
			Pair value = values[inner];

			for (guint row = inner + 1; row < end; row++)
				value -= column[row] * values[row];
			values[inner] = value / column[inner];
		}
	}
}

Pair
factoring_log_det_slopes(Factoring *factoring)
{
	const Layout *layout = factoring->equations->layout;
	g_autofree double *diagonal = g_new(double, layout->inner_count);
	g_autofree double *forms = g_new0(double, layout->outer_count);

	for (const guint *start = layout->block_starts; *start < layout->inner_count; start++)
		cholesky_invert(column_of(factoring, *start) + *start, start[1] - *start);
	for (guint inner = 0; inner < layout->inner_count; inner++)
		diagonal[inner] = column_of(factoring, inner)[inner];
	for (guint outer = 0; outer < layout->outer_count; outer++) {
		FOR_EACH_CELL(cell, layout, outer) {
			const double *column = column_of(factoring, cell->inner);
			double sum = 0;

			for (const Cell *below = cell + 1; below < cell_end; below++)
				sum += column[below->inner] * below->weight;
			forms[outer] += cell->weight * (cell->weight * column[cell->inner] + 2 * sum);
		}
	}
	return equations_log_det_slopes(factoring->equations, diagonal, forms);
}
