#include "analysis/agreement/equations.h"

Equations *
equations_new(const Layout *layout)
{
	Equations *equations = g_new(Equations, 1);

	*equations = (Equations){ .layout = layout,
		                      .ridge = g_new(double, layout->inner_count),
		                      .kept = g_new(double, layout->outer_count),
		                      .taken = g_new(double, layout->outer_count) };
	return equations;
}

void
equations_free(Equations *equations)
{
	g_free(equations->ridge);
	g_free(equations->kept);
	g_free(equations->taken);
	g_free(equations);
}

static void
set(Equations *equations, double outer_ratio, double ridge, double scale)
{
	const Layout *layout = equations->layout;

	equations->scale = scale;
	for (guint inner = 0; inner < layout->inner_count; inner++)
		equations->ridge[inner] = ridge;
	for (guint outer = 0; outer < layout->outer_count; outer++) {
		equations->kept[outer] = 1 / (1 + outer_ratio * layout->outer_sizes[outer]);
		equations->taken[outer] = (1 - equations->kept[outer]) / layout->outer_sizes[outer];
	}
}

void
equations_set_ratios(Equations *equations, Pair ratios)
{
	set(equations, ratios[OUTER], 1, ratios[INNER]);
}

/* Each block lacks one rank, and a ridge on one of its levels holds that level at 0. */
void
equations_set_least_squares(Equations *equations)
{
	const Layout *layout = equations->layout;

	set(equations, INFINITY, 0, 1);
	for (guint block = 0; block < layout->component_count; block++)
		equations->ridge[layout->block_starts[block]] = layout->inner_sizes[layout->block_starts[block]];
}

void
equations_multiply(const Equations *equations, const Pair *restrict x, Pair *restrict product)
{
	const Layout *layout = equations->layout;

	for (guint inner = 0; inner < layout->inner_count; inner++)
		product[inner] = (equations->ridge[inner] + equations->scale * layout->inner_sizes[inner]) * x[inner];
	for (guint outer = 0; outer < layout->outer_count; outer++)
		scatter(layout, outer, -equations->scale * equations->taken[outer] * gather(layout, outer, x),
		        product);
}

Pair
equations_log_det_slopes(const Equations *equations, const double *diagonal, const double *forms)
{
	const Layout *layout = equations->layout;
	Pair slopes = { 0, 0 };

	for (guint inner = 0; inner < layout->inner_count; inner++)
		slopes[INNER] += layout->inner_sizes[inner] * diagonal[inner];
	for (guint outer = 0; outer < layout->outer_count; outer++)
		slopes -= forms[outer] *
		          (Pair){ equations->scale * square(equations->kept[outer]), equations->taken[outer] };
	return slopes;
}
