#include "lab/suites/prioritize/set_cover.h"

#include <glpk.h>

#define MOST_ENTRIES 300000 /* of an integer program: a larger one would not get far in the time */
#define SLACK 1e-9

/* The weight that the chosen tests reach; all tests, for NULL. */
static double
weight_reached(const Goal *goal, const bool *chosen)
{
	double weight = 0;

	for (guint target = 0; target < goal->reaches->targets; target++) {
		const IndexList *tests = &goal->reaches->by_target[target];
		bool is_reached = false;

		for (guint i = 0; i < tests->count && !is_reached; i++)
			is_reached = chosen == NULL || chosen[tests->items[i]];
		weight += is_reached ? goal->weights[target] : 0;
	}
	return weight;
}

static double
cost_of(const Goal *goal, const bool *chosen)
{
	double cost = 0;

	for (guint test = 0; test < goal->reaches->tests; test++)
		cost += chosen[test] ? goal->costs[test] : 0;
	return cost;
}

/* The greedy order. Then drops each test, from the last, that the others make unnecessary. */
static bool *
choose_greedily(const Order *empty, const Goal *goal, double allowed_loss)
{
	g_autoptr(Order) order = order_new(empty->total, NULL);
	g_autofree guint *tests_reaching = g_new0(guint, goal->reaches->targets + 1);

	memcpy(order->preference, empty->preference, order->total * sizeof(guint));
	order_add_greedily(order, goal, 0, NULL);
	for (guint i = 0; i < order->count; i++) {
		const IndexList *targets = &goal->reaches->by_test[order->tests[i]];

		for (guint j = 0; j < targets->count; j++)
			tests_reaching[targets->items[j]]++;
	}
	for (guint i = order->count; i-- > 0;) {
		const IndexList *targets = &goal->reaches->by_test[order->tests[i]];
		double lost = 0;

		for (guint j = 0; j < targets->count; j++)
			lost += tests_reaching[targets->items[j]] == 1 ? goal->weights[targets->items[j]] : 0;
		if (lost > allowed_loss)
			continue;
		allowed_loss -= lost;
		order->is_placed[order->tests[i]] = false;
		for (guint j = 0; j < targets->count; j++)
			tests_reaching[targets->items[j]]--;
	}
	return g_steal_pointer(&order->is_placed);
}

/* Each target needs one of its tests, or else is given up, which uses the allowed loss in row 1. */
static void
add_target(glp_prob *program, const IndexList *tests, double weight, double allowed_loss)
{
	g_autofree int *columns = g_new0(int, tests->count + 2); /* GLPK counts from 1 */
	g_autofree double *ones = g_new0(double, tests->count + 2);
	int row = glp_add_rows(program, 1), count = 0;

	for (guint i = 0; i < tests->count; i++)
		columns[++count] = tests->items[i] + 1;
	if (weight <= allowed_loss) {
		columns[++count] = glp_add_cols(program, 1);
		glp_set_col_bnds(program, columns[count], GLP_DB, 0, 1);
		glp_set_mat_col(program, columns[count], 1, (int[]){ 0, 1 }, (double[]){ 0, weight / allowed_loss });
	}
	for (int i = 1; i <= count; i++)
		ones[i] = 1;
	glp_set_mat_row(program, row, count, columns, ones);
	glp_set_row_bnds(program, row, GLP_LO, 1, 0);
}

static glp_prob *
program_new(const Goal *goal, double allowed_loss, double unit_cost)
{
	glp_prob *program = glp_create_prob();

	glp_set_row_bnds(program, glp_add_rows(program, 1), GLP_UP, 0, 1);
	glp_add_cols(program, goal->reaches->tests);
	for (guint test = 0; test < goal->reaches->tests; test++) {
		glp_set_col_kind(program, test + 1, GLP_BV);
		glp_set_obj_coef(program, test + 1, goal->costs[test] / unit_cost);
	}
	for (guint target = 0; target < goal->reaches->targets; target++) {
		if (goal->weights[target] > 0)
			add_target(program, &goal->reaches->by_target[target], goal->weights[target], allowed_loss);
	}
	return program;
}

/* NULL if it found no subset. */
static bool *
choose_exactly(const Goal *goal, double allowed_loss, int milliseconds, bool *is_proved)
{
	size_t entries = 0;
	double least_cost = G_MAXDOUBLE;
	bool *chosen = NULL;
	glp_iocp settings;

	for (guint test = 0; test < goal->reaches->tests; test++) {
		entries += goal->reaches->by_test[test].count;
		least_cost = MIN(least_cost, goal->costs[test]);
	}
	if (entries > MOST_ENTRIES)
		return NULL;

	glp_prob *program = program_new(goal, allowed_loss, least_cost);
	glp_init_iocp(&settings);
	settings.msg_lev = GLP_MSG_OFF;
	settings.presolve = GLP_ON;
	settings.tm_lim = milliseconds;
	glp_intopt(program, &settings);
	*is_proved = glp_mip_status(program) == GLP_OPT;
	if (*is_proved || glp_mip_status(program) == GLP_FEAS) {
		chosen = g_new(bool, goal->reaches->tests);
		for (guint test = 0; test < goal->reaches->tests; test++)
			chosen[test] = glp_mip_col_val(program, test + 1) > 0.5;
	}
	glp_delete_prob(program);
	return chosen;
}

bool
order_add_cheapest(Order *order, const Goal *goal, double share, int milliseconds)
{
	double total = weight_reached(goal, NULL);
	double allowed_loss = total * (1 - share) * (1 + SLACK);
	bool is_proved = false;
	g_autofree bool *greedy = choose_greedily(order, goal, allowed_loss);
	g_autofree bool *exact = choose_exactly(goal, allowed_loss, milliseconds, &is_proved);
	/* The solver lets a bound be passed by a little. */
	bool is_feasible = exact != NULL && total - weight_reached(goal, exact) <= allowed_loss;
	bool is_better = is_feasible && cost_of(goal, exact) < cost_of(goal, greedy) * (1 - SLACK);

	order_add_greedily(order, goal, 0, is_better ? exact : greedy);
	return is_proved && is_feasible;
}
