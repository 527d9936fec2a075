#include "analysis/agreement/model.h"

#include "analysis/agreement/reml.h"
#include "analysis/math/distributions.h"

#define PRECISION 5e-7

AnovaTerm
anova_residual(double ss, double df)
{
	return (AnovaTerm){ ss,
		                df,
		                ratio(ss, df),
		                NAN,
		                NAN,
		                df == 0 ? "There are too few ratings to leave any for estimating the error."
		                        : "The model fits exactly, so there is no error to test against." };
}

AnovaTerm
anova_term(double ss, double df, const AnovaTerm *residual)
{
	double ms = ratio(ss, df), f = ratio(ms, residual->ms);

	return (AnovaTerm){ ss,
		                df,
		                ms,
		                f,
		                f_above(f, df, residual->df),
		                df == 0 ? "The design allows no comparison for this term." : residual->reason };
}

/* Each sum of squares is a difference of two residual sums, and each df comes from a rank. */
static Anova
fit_anova(const Sample *sample, const Layout *layout, Solver *solver)
{
	double total = sample_total_ss(sample), rss = snap(solver_least_squares(solver), total);
	double item_df = sample->item_count - layout->component_count;
	double rater_df = sample->rater_count - layout->component_count;
	Anova anova = { .residual = anova_residual(rss, sample->count - item_df - sample->rater_count),
		            .components = layout->component_count };

	anova.item = anova_term(snap(sample_within_raters_ss(sample) - rss, total), item_df, &anova.residual);
	anova.rater = anova_term(snap(sample_within_items_ss(sample) - rss, total), rater_df, &anova.residual);
	return anova;
}

Anova
anova_of(const Sample *sample)
{
	g_autoptr(Layout) layout = layout_new(sample);
	g_autoptr(Solver) solver = solver_new(layout, solver_method_for(layout));

	return fit_anova(sample, layout, solver);
}

/* Henderson's third method, which equals REML on a complete table. */
static Variances
moment_estimates(const Sample *sample, const Anova *anova)
{
	double error = anova->residual.ms;
	double item = (anova->item.ms - error) * anova->item.df / (sample->count - sample->rater_count);
	double rater = (anova->rater.ms - error) * anova->rater.df / (sample->count - sample->item_count);

	return (Variances){ fmax(0, item), fmax(0, rater), error };
}

/* The limit of REML as the residual goes to 0. The solver holds the least-squares fit. */
static void
fit_without_error(Model *model, const Sample *sample, const Solver *solver)
{
	bool unanimous = sample_within_items_ss(sample) == 0;

	if (!unanimous && model->anova.components > 1) {
		model->reason = "The ratings fit exactly in groups of raters that share no item, so items and raters "
		                "cannot be told apart.";
		return;
	}
	g_autofree double *rater_effects = solver_effects(solver, false);
	double average_rater = mean_of(rater_effects, sample->rater_count);

	model->item_values = solver_effects(solver, true);
	for (guint item = 0; item < sample->item_count; item++)
		model->item_values[item] =
		    unanimous ? sample_item_mean(sample, item) : model->item_values[item] + average_rater;
	model->variances = (Variances){
		.item =
		    model->anova.item.ss == 0 && !unanimous ? 0 : variance_of(model->item_values, sample->item_count),
		.rater = unanimous ? 0 : variance_of(rater_effects, sample->rater_count),
	};
}

static const char *
why_no_variances(const Sample *sample)
{
	if (sample->rater_count == 1)
		return "There is only one rater.";
	if (sample->item_count == 1)
		return "There is only one item.";
	if (sample->count == sample->item_count)
		return "No item has more than one rating.";
	return "Raters share too few items to tell items, raters and error apart.";
}

Model *
model_new(const Sample *sample, FitMethod method)
{
	Model *model = g_new(Model, 1);

	*model = (Model){ .variances = { NAN, NAN, NAN } };
	if (sample->count == 0) {
		model->reason = "No item with a fault has a rating.";
		model->anova.item = model->anova.rater = model->anova.residual =
		    (AnovaTerm){ NAN, 0, NAN, NAN, NAN, model->reason };
		return model;
	}
	g_autoptr(Layout) layout = layout_new(sample);
	g_autoptr(Solver) solver = solver_new(layout, solver_method_for(layout));

	model->anova = fit_anova(sample, layout, solver);
	if (model->anova.residual.df == 0) {
		model->reason = why_no_variances(sample);
	} else if (model->anova.residual.ss == 0) {
		fit_without_error(model, sample, solver);
	} else if (method == FIT_MOMENTS) {
		model->variances = moment_estimates(sample, &model->anova);
	} else {
		model->variances = reml_fit(solver, layout, moment_estimates(sample, &model->anova), PRECISION);
		if (isnan(model->variances.residual))
			model->reason = "No single set of variances fits these ratings best.";
		else
			model->item_values = solver_effects(solver, true);
	}
	return model;
}

void
model_free(Model *model)
{
	g_free(model->item_values);
	g_free(model);
}
