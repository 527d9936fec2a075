/* Every table of the report: its caption, its rows and its columns. */
#include "analysis/report/tables/column_macros.h"
#include "analysis/report/tables/result_rows.h"

#define USUAL_ROWS 30
#define APPENDIX_ROWS 100

/* clang-format off */
#define ESTIMATE(heading, name, path, ...) INTERVAL(heading, name, path ".value", path ".lower", path ".upper", __VA_ARGS__)
#define ESTIMATE90(heading, name, path, ...) \
	INTERVAL(heading, name, path ".value", path ".lower90", path ".upper90", __VA_ARGS__)

/* Formats that follow the scale of the ratings. */
#define IN_RATINGS FORMAT_TWO, .unit = UNIT_RATING
#define IN_SQUARES(format) format, .unit = UNIT_SQUARED_RATING

#define P_HOLM(path) NUMBER("p (Holm)", "p_holm", path, FORMAT_P)
#define ITEMS_USED TEXT("Items used", "items_used", "items_used")
#define RATERS_USED TEXT("Raters used", "raters_used", "raters_used")
#define ORIGIN TEXT("Origin", "origin", "origin")
#define APPLICATION TEXT("Application", "application", "application")
#define PAIR TEXT("A", "a", "a"), TEXT("B", "b", "b")
#define PAIR_SIZES COUNT("Items A", "items_a", "n_a"), COUNT("Items B", "items_b", "n_b")
#define METHOD { "Method", "method", SHOW_METHOD, "method" },  IN_CSV("Whether it is the headline", "headline", "is_headline")

#define ANOVA \
	TEXT("Source", "source", "label"), \
	NUMBER("Sum of squares", "ss", "part.ss", IN_SQUARES(FORMAT_TWO)), \
	COUNT("df", "df", "part.df"), \
	NUMBER("Mean square", "ms", "part.ms", IN_SQUARES(FORMAT_THREE)), \
	NUMBER("F", "f", "part.f", FORMAT_TWO), \
	NUMBER("p", "p", "part.p", FORMAT_P)

#define GROUP \
	ORIGIN, \
	COUNT("Items", "items", "items"), \
	COUNT("Ratings", "ratings", "ratings"), \
	ESTIMATE("Mean rating", "mean", "mean", IN_RATINGS), \
	ESTIMATE("Severe share", "severe", "severe", FORMAT_PERCENT), \
	IN_CSV("Share at level 0", "level0", "shares.0"), \
	IN_CSV("Share at level 1", "level1", "shares.1"), \
	IN_CSV("Share at level 2", "level2", "shares.2"), \
	IN_CSV("Share at level 3", "level3", "shares.3"), \
	IN_CSV("Share at level 4", "level4", "shares.4")

#define SPREAD(p) \
	ORIGIN, \
	SUFFIXED("SD of true severity", "sd", "constant.sd", IN_RATINGS), \
	NUMBER("F", "f", "constant.f", FORMAT_TWO), \
	IN_CSV("df of the items", "df1", "constant.df1"), \
	IN_CSV("df of the residual", "df2", "constant.df2"), \
	NUMBER("p, equal", "constant_" p, "constant." p, FORMAT_P), \
	ESTIMATE("Gap to even (points)", "gap", "uniform.gap", FORMAT_POINTS), \
	COUNT("At level", "level", "uniform.level"), \
	NUMBER("p, even", "uniform_" p, "uniform." p, FORMAT_P)

#define ITEM \
	{ "Item", "item", SHOW_ITEM, "item" }, \
	ORIGIN, \
	APPLICATION, \
	COUNT("Ratings", "ratings", "ratings"), \
	INTERVAL("Mean rating", "mean", "mean", "lower", "upper", IN_RATINGS), \
	NUMBER("SD", "sd", "sd", IN_RATINGS)
#define ADJUSTED_MEAN NUMBER("Adjusted mean", "adjusted", "adjusted", IN_RATINGS)

#define RATER \
	TEXT("Rater", "rater", "rater"), \
	COUNT("Ratings", "ratings", "ratings"), \
	NUMBER("Mean rating", "mean", "mean", IN_RATINGS), \
	INTERVAL("Bias", "bias", "bias", "lower", "upper", IN_RATINGS), \
	NUMBER("Correlation", "correlation", "correlation", FORMAT_TWO)

#define CI95 "Brackets hold 95% confidence intervals."
#define CI90 "Differences are A minus B. Brackets hold 90% confidence intervals."
#define HEADLINE " The headline of each pair is marked with a dagger."
#define HOLM "p is corrected by Holm’s method."
#define RATERS_NOTE \
	"Bias is the mean distance above the other raters of the same items, and the correlation is with their means. " CI95
#define CLEAREST " It is given at the level where it is clearest, and its interval and p allow for that choice."
#define SEVERE "Severe is level 3 or 4."

const ResultTable RESULT_TABLES[] = {
	{ "agreement", "Agreement between raters",
	  CI95 " k is the harmonic mean of the ratings per item. Alpha is Krippendorff’s ordinal alpha.",
	  COLUMNS(ITEMS_USED,
	          COUNT("Items", "items", "counts.items"),
	          COUNT("Raters", "raters", "counts.raters"),
	          NUMBER("k", "k", "reml.k_harmonic", FORMAT_ONE),
	          SUFFIXED("ICC(A,1)", "icc_single", "reml.icc_single", FORMAT_THREE),
	          SUFFIXED("ICC(A,k)", "icc_average", "reml.icc_average", FORMAT_THREE),
	          NUMBER("Alpha", "alpha", "alpha_ordinal", FORMAT_THREE)),
	  NULL, rows_of_agreement, USUAL_ROWS },

	{ "variance", "Variance components", "Estimated by REML, for rating = mean + item + rater + residual.",
	  COLUMNS(ITEMS_USED,
	          NUMBER("Item", "item", "reml.item", IN_SQUARES(FORMAT_THREE)),
	          NUMBER("Rater", "rater", "reml.rater", IN_SQUARES(FORMAT_THREE)),
	          NUMBER("Residual", "residual", "reml.residual", IN_SQUARES(FORMAT_THREE))),
	  NULL, rows_of_agreement, USUAL_ROWS },

	{ "anova", "Two-way analysis of variance, item by rater", "Additive model with Type II sums of squares.",
	  COLUMNS(ITEMS_USED, ANOVA),
	  NULL, rows_of_anova, USUAL_ROWS },

	{ "classical", "The classical forms of the ICC",
	  CI95 " Each form has the names of Shrout and Fleiss, and of McGraw and Wong.",
	  COLUMNS(ITEMS_USED,
	          TEXT("Form", "form", "label"),
	          ESTIMATE("ICC", "icc", "part", FORMAT_THREE),
	          NUMBER("F", "f", "part.f", FORMAT_TWO),
	          COUNT("df1", "df1", "part.df1"),
	          COUNT("df2", "df2", "part.df2"),
	          NUMBER("p", "p", "part.p", FORMAT_P)),
	  NULL, rows_of_classical, USUAL_ROWS },

	{ "raters-needed", "Raters needed for the target ICC(A,k)",
	  "More raters raise ICC(A,k) and narrow the intervals. They do not raise ICC(A,1). "
	  "Further ratings are taken to go to the items that have the fewest.",
	  COLUMNS(TEXT("If ICC(A,1) is", "plan", "label"),
	          COUNT("Ratings per item", "ratings_per_item", "part.ratings_per_item"),
	          COUNT("Raters in all", "raters", "part.raters"),
	          COUNT("More than now", "more_raters", "part.more_raters")),
	  NULL, rows_of_raters_needed, USUAL_ROWS },

	{ "items-needed", "Items needed in each of two origins to show equivalence",
	  "For 80% power, if the origins do not differ at all.",
	  COLUMNS(TEXT("Within the margin for", "margin", "label"),
	          COUNT("At today’s ratings per item", "items", "part.items_needed"),
	          COUNT("With unlimited raters", "items_unlimited_raters", "part.items_needed_unlimited_raters")),
	  NULL, rows_of_items_needed, USUAL_ROWS },

	{ "origins", "Ratings by origin", CI95 " Each item counts once. " SEVERE,
	  COLUMNS(GROUP),
	  NULL, rows_of_groups, USUAL_ROWS },

	{ "ks", "Exact Kolmogorov–Smirnov tests on the items’ mean ratings",
	  "P(A > B) is the chance that an item of A has a higher mean than one of B, with ties as half.",
	  COLUMNS(PAIR, PAIR_SIZES,
	          NUMBER("D", "d", "ks.d", FORMAT_THREE),
	          NUMBER("p", "p", "ks.p", FORMAT_P),
	          P_HOLM("ks.p_holm"),
	          NUMBER("P(A > B)", "superiority", "superiority", FORMAT_TWO)),
	  "comparisons", NULL, USUAL_ROWS },

	{ "kruskal", "Test of all origins at once, on the items’ mean ratings",
	  "It can be trusted only if the origins have five items each, the same applications and raters, and about as "
	  "many ratings per item.",
	  COLUMNS(TEXT("Test", "test", "label"),
	          NUMBER("H", "h", "h", FORMAT_TWO),
	          COUNT("df", "df", "df"),
	          NUMBER("p", "p", "p", FORMAT_P)),
	  NULL, rows_of_kruskal, USUAL_ROWS },

	{ "differences", "Differences in mean rating, pooled and adjusted for application",
	  "Differences are A minus B. " CI95 " The adjusted ones use the applications that both origins have."
	  HEADLINE,
	  COLUMNS(PAIR, METHOD, PAIR_SIZES,
	          ESTIMATE("Difference", "difference", "mean", IN_RATINGS),
	          P_HOLM("mean.p_holm")),
	  NULL, rows_of_contrasts, USUAL_ROWS },

	{ "equivalence", "Equivalence of origins",
	  CI90 " Origins are shown equivalent if both lie within their margins." HEADLINE,
	  COLUMNS(PAIR, METHOD,
	          ESTIMATE90("Mean rating", "mean", "mean", IN_RATINGS),
	          ESTIMATE90("Severe share (points)", "severe", "severe", FORMAT_POINTS),
	          TEXT("Shown", "equivalent", "equivalent")),
	  NULL, rows_of_contrasts, USUAL_ROWS },

	{ "origin-by-application", "Analysis of variance of the items’ mean ratings, origin by application",
	  "Type II sums of squares.",
	  COLUMNS(ANOVA),
	  NULL, rows_of_origin_by_application, USUAL_ROWS },

	{ "spread", "Tests of equal severity and of an even spread over the levels",
	  CI95 " A small p speaks against the hypothesis. The F test is one-sided, so its p can be just below 0.05 "
	  "where the interval of the SD reaches 0. The gap is the share of ratings at or below a level, minus the share "
	  "that an even spread gives." CLEAREST,
	  COLUMNS(SPREAD("p")),
	  NULL, rows_of_faulty_groups, USUAL_ROWS },

	{ "severe", "Differences in the share of severe ratings",
	  CI90 " That A has as large a share as B is supported if the lower limit is above minus the margin, and "
	  "otherwise refuted if the upper limit is below 0." HEADLINE,
	  COLUMNS(PAIR, METHOD,
	          ESTIMATE90("Difference (points)", "difference", "severe", FORMAT_POINTS),
	          TEXT("As large a share", "at_least_as_severe", "at_least_as_severe")),
	  NULL, rows_of_contrasts, USUAL_ROWS },

	{ "survey", "Ratings against the developers’ reports",
	  "Differences are the ratings minus the survey, in percentage points. " CI95 " The gap is between "
	  "the two shares at or below a level, so it is negative where the ratings are more severe." CLEAREST,
	  COLUMNS(ORIGIN,
	          ESTIMATE("Gap", "gap", "gap", FORMAT_POINTS),
	          COUNT("At level", "level", "level"),
	          NUMBER("p", "p", "p", FORMAT_P),
	          P_HOLM("p_holm"),
	          ESTIMATE("Severe share", "severe", "severe", FORMAT_POINTS)),
	  "survey.comparisons", NULL, USUAL_ROWS },

	{ "attributes", "Attributes, ranked by the difference from the other items",
	  "Brackets hold 95% confidence intervals, each by itself. " HOLM,
	  COLUMNS(TEXT("Attribute", "attribute", "attribute"),
	          TEXT("Value", "value", "value"),
	          COUNT("Items", "items", "items"),
	          IN_CSV("Other items", "other_items", "other_items"),
	          NUMBER("Mean", "mean", "mean", IN_RATINGS),
	          IN_CSV("Mean of the others", "other_mean", "other_mean"),
	          ESTIMATE("Difference", "difference", "difference", IN_RATINGS),
	          P_HOLM("difference.p_holm"),
	          ESTIMATE("Severe share (points)", "severe", "severe", FORMAT_POINTS)),
	  "attributes.ranked", NULL, USUAL_ROWS },

	{ "worst-items", "The worst items",
	  CI95 " The adjusted mean allows for who rated the item, and leans to the overall mean when ratings are few.",
	  COLUMNS(ITEM, ADJUSTED_MEAN),
	  "items.worst", NULL, USUAL_ROWS },

	{ "disputed-items", "The most disputed items", CI95,
	  COLUMNS(ITEM),
	  "items.disputed", NULL, USUAL_ROWS },

	{ "mistaken-controls", "Fault-free controls that most raters took for faults", CI95,
	  COLUMNS(ITEM, ESTIMATE("Rated above 0", "false_alarms", "false_alarms", FORMAT_PERCENT)),
	  "items.controls.mistaken", NULL, USUAL_ROWS },

	{ "strict-raters", "Strict raters", RATERS_NOTE, COLUMNS(RATER, P_HOLM("p_holm")), "raters.strict", NULL, 10 },
	{ "lenient-raters", "Lenient raters", RATERS_NOTE, COLUMNS(RATER, P_HOLM("p_holm")), "raters.lenient", NULL, 10 },

	{ "flagged-raters", "Flagged raters",
	  "Seconds are those of a typical answer, and the correlation is with the other raters’ means.",
	  COLUMNS(TEXT("Rater", "rater", "rater"),
	          TEXT("Flags", "flags", "flags"),
	          COUNT("Ratings", "ratings", "ratings"),
	          COUNT("Skips", "skips", "skips"),
	          NUMBER("Seconds", "seconds", "seconds", FORMAT_ONE),
	          COUNT("Checks", "checks_shown", "checks_shown"),
	          COUNT("Failed", "checks_failed", "checks_failed"),
	          NUMBER("Correlation", "correlation", "correlation", FORMAT_TWO)),
	  "screening.flagged", NULL, USUAL_ROWS },

	{ "flagged-agreement", "Agreement with and without the flagged raters", CI95,
	  COLUMNS(RATERS_USED,
	          COUNT("Raters", "raters", "counts.raters"),
	          COUNT("Ratings", "ratings", "counts.ratings"),
	          SUFFIXED("ICC(A,1)", "icc_single", "reml.icc_single", FORMAT_THREE),
	          SUFFIXED("ICC(A,k)", "icc_average", "reml.icc_average", FORMAT_THREE),
	          NUMBER("Alpha", "alpha", "alpha_ordinal", FORMAT_THREE)),
	  NULL, rows_of_flagged_agreement, USUAL_ROWS },

	{ "flagged-origins", "Ratings by origin with and without the flagged raters", CI95 " " SEVERE,
	  COLUMNS(ORIGIN, RATERS_USED,
	          COUNT("Items", "items", "items"),
	          ESTIMATE("Mean rating", "mean", "mean", IN_RATINGS),
	          ESTIMATE("Severe share", "severe", "severe", FORMAT_PERCENT)),
	  NULL, rows_of_flagged_groups, USUAL_ROWS },

	{ "flagged-comparison", "The main comparison with and without the flagged raters",
	  "Differences are A minus B, by the headline method. " CI95 " D and p are from the Kolmogorov–Smirnov test.",
	  COLUMNS(RATERS_USED, PAIR,
	          ESTIMATE("Difference in mean", "difference", "contrast.mean", IN_RATINGS),
	          ESTIMATE("Severe share (points)", "severe", "contrast.severe", FORMAT_POINTS),
	          NUMBER("D", "d", "ks.d", FORMAT_THREE),
	          NUMBER("p", "p", "ks.p", FORMAT_P),
	          TEXT("Shown to differ", "different", "different"),
	          TEXT("Shown equivalent", "equivalent", "contrast.equivalent"),
	          TEXT("As large a severe share", "at_least_as_severe", "contrast.at_least_as_severe")),
	  NULL, rows_of_flagged_comparison, USUAL_ROWS },

	{ "application-origins", "Ratings by application and origin", CI95 " " SEVERE,
	  COLUMNS(APPLICATION, GROUP),
	  NULL, rows_of_application_groups, APPENDIX_ROWS },

	{ "application-ks", "Comparisons of origins within each application",
	  "D and p are from exact Kolmogorov–Smirnov tests. " HOLM " Differences are A minus B. " CI95,
	  COLUMNS(APPLICATION, PAIR,
	          IN_CSV("Items A", "items_a", "n_a"),
	          IN_CSV("Items B", "items_b", "n_b"),
	          NUMBER("D", "d", "ks.d", FORMAT_THREE),
	          IN_CSV("p", "p", "ks.p"),
	          P_HOLM("ks.p_holm"),
	          NUMBER("P(A > B)", "superiority", "superiority", FORMAT_TWO),
	          ESTIMATE("Difference in mean", "difference", "pooled.mean", IN_RATINGS)),
	  NULL, rows_of_application_comparisons, APPENDIX_ROWS },

	{ "application-severe", "Severe shares and equivalence within each application", CI90,
	  COLUMNS(APPLICATION, PAIR,
	          ESTIMATE90("Severe share (points)", "severe", "pooled.severe", FORMAT_POINTS),
	          TEXT("As large a share", "at_least_as_severe", "pooled.at_least_as_severe"),
	          TEXT("Shown equivalent", "equivalent", "pooled.equivalent")),
	  NULL, rows_of_application_comparisons, APPENDIX_ROWS },

	{ "application-spread", "Equal severity and even spread within each application", CI95 " " HOLM,
	  COLUMNS(APPLICATION, SPREAD("p_holm")),
	  NULL, rows_of_application_groups, APPENDIX_ROWS },

	{ "item-scores", "Every item", CI95, COLUMNS(ITEM, ADJUSTED_MEAN), "items.all" },
	{ "rater-scores", "Every rater", CI95, COLUMNS(RATER), "raters.all" },
	{ 0 },
};
/* clang-format on */
