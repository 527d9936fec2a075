/* Do raters agree? */
#include "analysis/agreement/icc.h"
#include "analysis/comparison/ranks.h"
#include "analysis/summary/parts.h"

static void
put_counts(cJSON *object, const Sample *sample)
{
	cJSON *counts = put_object(object, "counts");

	put_count(counts, "ratings", sample->count);
	put_count(counts, "items", sample->item_count);
	put_count(counts, "raters", sample->rater_count);
}

static void
put_reml(cJSON *object, const Sample *sample, const Model *model)
{
	cJSON *reml = put_object(object, "reml");
	double k = sample_harmonic_size(sample);
	Interval single = icc_single(sample, model), average = icc_of_mean(single, k);

	put_number(reml, "item", model->variances.item, model->reason);
	put_number(reml, "rater", model->variances.rater, model->reason);
	put_number(reml, "residual", model->variances.residual, model->reason);
	put_number(reml, "k_harmonic", k, model->reason);
	put_number(reml, "icc_single", single.value, single.reason);
	put_number(reml, "icc_single_lower", single.lower, single.reason);
	put_number(reml, "icc_single_upper", single.upper, single.reason);
	put_number(reml, "icc_average", average.value, average.reason);
	put_number(reml, "icc_average_lower", average.lower, average.reason);
	put_number(reml, "icc_average_upper", average.upper, average.reason);
}

static void
put_anova(cJSON *object, const Anova *anova)
{
	cJSON *table = put_object(object, "anova");

	put_anova_term(table, "item", &anova->item);
	put_anova_term(table, "rater", &anova->rater);
	put_anova_residual(table, &anova->residual);
}

static void
put_form(cJSON *classical, const char *name, const ClassicalIcc *form, Interval icc)
{
	cJSON *object = put_object(classical, name);

	put_number(object, "value", icc.value, icc.reason);
	put_number(object, "f", form->test.f, form->test.reason);
	put_count(object, "df1", form->test.df);
	put_count(object, "df2", form->error_df);
	put_number(object, "p", form->test.p, form->test.reason);
	put_number(object, "lower", icc.lower, icc.reason);
	put_number(object, "upper", icc.upper, icc.reason);
}

static void
put_classical(cJSON *object, const Sample *sample, const Anova *anova)
{
	static const char *const singles[] = { "ICC1", "ICC2", "ICC3" };
	static const char *const averages[] = { "ICC1k", "ICC2k", "ICC3k" };
	ClassicalIcc forms[CLASSICAL_FORMS];

	if (sample->item_count < 2 || sample->rater_count < 2 ||
	    sample->count != (guint64)sample->item_count * sample->rater_count) {
		put_null(object, "classical",
		         "The classical forms need two or more raters who all rated the same two or more items.");
		return;
	}
	cJSON *classical = put_object(object, "classical");

	icc_classical(sample, anova, forms);
	for (int i = 0; i < CLASSICAL_FORMS; i++)
		put_form(classical, singles[i], &forms[i], forms[i].single);
	for (int i = 0; i < CLASSICAL_FORMS; i++)
		put_form(classical, averages[i], &forms[i], icc_of_mean(forms[i].single, sample->rater_count));
}

void
summary_put_agreement(cJSON *object, const Sample *sample, const Model *model)
{
	put_counts(object, sample);
	put_count(object, "components", model->anova.components);
	put_reml(object, sample, model);
	put_anova(object, &model->anova);
	put_number(object, "alpha_ordinal", krippendorff_alpha(sample),
	           sample->count == sample->item_count ? "No item has more than one rating."
	                                               : "The ratings of items with several are all the same.");
	put_classical(object, sample, &model->anova);
}
