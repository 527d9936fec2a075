/* Do raters agree, and is the study large enough? */
#include "analysis/report/tables/tables.h"

typedef void AgreementRows(ReportTable *table, const Results *results, const Agreement *agreement);

static void
for_faulty_and_all(ReportTable *table, const Results *results, AgreementRows *add_rows)
{
	if (results->data->controls != NULL)
		add_rows(table, results, &results->faulty);
	add_rows(table, results, &results->all);
}

/* Without controls, only the tables of one row name their items. */
static void
begin_row(ReportTable *table, const Results *results, const Agreement *agreement, bool is_only_row)
{
	const char *items = agreement == &results->faulty ? "Faulty" : "All";

	report_table_add_row(table);
	cell_text(table, "Items used", "items_used",
	          is_only_row || results->data->controls != NULL ? items : NULL, NULL);
}

static void
cells_of_agreement(ReportTable *table, const Agreement *agreement)
{
	cell_interval(table, "ICC(A,1)", "icc_single", agreement->single, AS(FORMAT_THREE));
	cell_interval(table, "ICC(A,k)", "icc_average", agreement->average, AS(FORMAT_THREE));
	cell_interval(table, "Alpha", "alpha", agreement->alpha, AS(FORMAT_THREE));
}

static void
agreement_row(ReportTable *table, const Results *results, const Agreement *agreement)
{
	begin_row(table, results, agreement, true);
	cell_count(table, "Items", "items", agreement->items);
	cell_count(table, "Raters", "raters", agreement->raters);
	cell_number(table, "k", "k", agreement->k, AS(FORMAT_ONE), agreement->reason);
	cells_of_agreement(table, agreement);
}

static void
variance_row(ReportTable *table, const Results *results, const Agreement *agreement)
{
	Precision precision = precision_of_squares(results->data, 3);

	begin_row(table, results, agreement, true);
	cell_number(table, "Item", "item", agreement->variances.item, precision, agreement->reason);
	cell_number(table, "Rater", "rater", agreement->variances.rater, precision, agreement->reason);
	cell_number(table, "Residual", "residual", agreement->variances.residual, precision, agreement->reason);
}

static void
anova_rows(ReportTable *table, const Results *results, const Agreement *agreement)
{
	static const char *const SOURCES[] = { "Item", "Rater", "Residual" };
	const AnovaTerm *terms[] = { &agreement->anova.item, &agreement->anova.rater,
		                         &agreement->anova.residual };

	for (size_t i = 0; i < G_N_ELEMENTS(terms); i++) {
		bool is_residual = terms[i] == &agreement->anova.residual;

		begin_row(table, results, agreement, false);
		cells_of_anova(table, results->data, SOURCES[i], terms[i], is_residual);
		cell_p(table, "p", "p", terms[i]->p, is_residual ? NULL : terms[i]->reason);
	}
}

static void
classical_rows(ReportTable *table, const Results *results, const Agreement *agreement)
{
	static const char *const FORMS[] = { "ICC1, ICC(1)",  "ICC2, ICC(A,1)",  "ICC3, ICC(C,1)",
		                                 "ICC1k, ICC(k)", "ICC2k, ICC(A,k)", "ICC3k, ICC(C,k)" };

	for (size_t i = 0; agreement->is_complete && i < G_N_ELEMENTS(FORMS); i++) {
		const ClassicalIcc *form = &agreement->classical[i % CLASSICAL_FORMS];

		begin_row(table, results, agreement, false);
		cell_text(table, "Form", "form", FORMS[i], NULL);
		cell_interval(table, "ICC", "icc",
		              i < CLASSICAL_FORMS ? form->single : agreement->classical_averages[i - CLASSICAL_FORMS],
		              AS(FORMAT_THREE));
		cell_number(table, "F", "f", form->test.f, AS(FORMAT_TWO), form->test.reason);
		cell_count(table, "df1", "df1", form->test.df);
		cell_count(table, "df2", "df2", form->error_df);
		cell_p(table, "p", "p", form->test.p, form->test.reason);
	}
}

static void
fill_agreement(ReportTable *table, const Results *results)
{
	for_faulty_and_all(table, results, agreement_row);
}

static void
fill_variance(ReportTable *table, const Results *results)
{
	for_faulty_and_all(table, results, variance_row);
}

static void
fill_anova(ReportTable *table, const Results *results)
{
	for_faulty_and_all(table, results, anova_rows);
}

static void
fill_classical(ReportTable *table, const Results *results)
{
	for_faulty_and_all(table, results, classical_rows);
}

static void
fill_flagged_agreement(ReportTable *table, const Results *results)
{
	for (int is_unflagged = 0; results->unflagged != NULL && is_unflagged <= 1; is_unflagged++) {
		const Agreement *agreement = is_unflagged ? &results->unflagged->faulty : &results->faulty;

		report_table_add_row(table);
		cell_raters_used(table, is_unflagged);
		cell_count(table, "Raters", "raters", agreement->raters);
		cell_count(table, "Ratings", "ratings", agreement->ratings);
		cells_of_agreement(table, agreement);
	}
}

static void
rater_plan_row(ReportTable *table, const char *label, RaterPlan plan)
{
	report_table_add_row(table);
	cell_text(table, "If ICC(A,1) is", "plan", label, NULL);
	cell_number(table, "Ratings per item", "ratings_per_item", plan.ratings_per_item, AS(FORMAT_COUNT),
	            plan.reason);
	cell_number(table, "Raters in all", "raters", plan.raters, AS(FORMAT_COUNT), plan.reason);
	cell_number(table, "More than now", "more_raters", plan.more_raters, AS(FORMAT_COUNT), plan.reason);
}

static void
fill_raters_needed(ReportTable *table, const Results *results)
{
	rater_plan_row(table, "at its lower limit (the cautious plan)", results->raters_needed.at_lower);
	rater_plan_row(table, "as estimated", results->raters_needed.as_estimated);
	rater_plan_row(table, "at its upper limit", results->raters_needed.at_upper);
}

static void
item_plan_row(ReportTable *table, const char *label, ItemPlan plan)
{
	report_table_add_row(table);
	cell_text(table, "Within the margin for", "margin", label, NULL);
	cell_number(table, "At today’s ratings per item", "items", plan.today, AS(FORMAT_COUNT), plan.reason);
	cell_number(table, "With unlimited raters", "items_unlimited_raters", plan.unlimited, AS(FORMAT_COUNT),
	            plan.reason);
}

static void
fill_items_needed(ReportTable *table, const Results *results)
{
	if (results->main == NULL)
		return;
	item_plan_row(table, "Mean rating", results->items_needed.mean);
	item_plan_row(table, "Severe share", results->items_needed.severe);
	item_plan_row(table, "Both", results->items_needed.both);
}

/* clang-format off */
const TableDefinition AGREEMENT_TABLES[] = {
	{ { "agreement", "Agreement between raters",
	    CI95 " k is the harmonic mean of the ratings per item. Alpha is Krippendorff’s ordinal alpha.", USUAL_ROWS },
	  fill_agreement },
	{ { "variance", "Variance components", "Estimated by REML, for rating = mean + item + rater + residual.", USUAL_ROWS },
	  fill_variance },
	{ { "anova", "Two-way analysis of variance, item by rater", "Additive model with Type II sums of squares.", USUAL_ROWS },
	  fill_anova },
	{ { "classical", "The classical forms of the ICC",
	    CI95 " Each form has the names of Shrout and Fleiss, and of McGraw and Wong. These intervals hold only for "
	    "normal ratings of unrelated items; the headline’s do not assume that.", USUAL_ROWS },
	  fill_classical },
	{ { "raters-needed", "Raters needed for the target ICC(A,k)",
	    "More raters raise ICC(A,k) and narrow the intervals. They do not raise ICC(A,1). "
	    "Further ratings are taken to go to the items that have the fewest.", USUAL_ROWS },
	  fill_raters_needed },
	{ { "items-needed", "Items needed in each of two origins to show equivalence",
	    "For 80% power, if the origins do not differ at all, and further items come in families like the present ones.",
	    USUAL_ROWS },
	  fill_items_needed },
	{ { "flagged-agreement", "Agreement with and without the flagged raters", CI95, USUAL_ROWS },
	  fill_flagged_agreement },
	{ .fill = NULL },
};
/* clang-format on */
