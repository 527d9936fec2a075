/* Which attributes, items and raters stand out? */
#include "analysis/report/tables/tables.h"

#define RATERS_LISTED 10

static void
fill_attributes(ReportTable *table, const Results *results)
{
	for (guint i = 0; i < results->attributes.count; i++) {
		const AttributeEffect *effect = &results->attributes.ranked[i];

		report_table_add_row(table);
		cell_text(table, "Attribute", "attribute", effect->attribute, NULL);
		cell_text(table, "Value", "value", effect->value, NULL);
		cell_count(table, "Items", "items", effect->items);
		cell_hidden(table, "Other items", "other_items", effect->other_items);
		cell_number(table, "Mean", "mean", effect->mean, precision_of_ratings(results->data), NULL);
		cell_hidden(table, "Mean of the others", "other_mean", effect->other_mean);
		cell_rating(table, results->data, "Difference", "difference", estimate_interval(effect->difference));
		cell_p(table, "p (Holm)", "p_holm", estimate_p_holm(effect->difference), effect->difference.reason);
		cell_interval(table, "Difference in the severe share, with its interval by itself", "severe",
		              estimate_interval(effect->severe), AS(FORMAT_POINTS));
		cell_only_in_csv(table);
	}
}

static void
item_row(ReportTable *table, const Dataset *data, const ItemScore *score)
{
	report_table_add_row(table);
	cell_item(table, score->item->name);
	cell_text(table, "Origin", "origin", score->item->origin, NULL);
	cell_application(table, score->item->application);
	cell_count(table, "Ratings", "ratings", score->ratings);
	cell_rating(table, data, "Mean rating", "mean", score->mean);
	cell_number(table, "SD", "sd", score->sd, precision_of_ratings(data), ONE_RATING);
}

static void
adjusted_item_row(ReportTable *table, const Results *results, const ItemScore *score)
{
	item_row(table, results->data, score);
	cell_number(table, "Adjusted mean", "adjusted", score->adjusted, precision_of_ratings(results->data),
	            results->items.why_not_adjusted);
}

static void
fill_worst(ReportTable *table, const Results *results)
{
	for (guint i = 0; i < results->items.worst.count; i++)
		adjusted_item_row(table, results, results->items.worst.at[i]);
}

static void
fill_disputed(ReportTable *table, const Results *results)
{
	for (guint i = 0; i < results->items.disputed.count; i++)
		item_row(table, results->data, results->items.disputed.at[i]);
}

static void
fill_mistaken(ReportTable *table, const Results *results)
{
	for (guint i = 0; i < results->items.mistaken.count; i++) {
		item_row(table, results->data, results->items.mistaken.at[i]);
		cell_interval(table, "Above the lowest level", "false_alarms",
		              results->items.mistaken.at[i]->false_alarms, AS(FORMAT_PERCENT));
	}
}

static void
fill_all_items(ReportTable *table, const Results *results)
{
	for (guint item = 0; item < results->all.items; item++)
		adjusted_item_row(table, results, &results->items.all[item]);
}

static void
rater_row(ReportTable *table, const Dataset *data, const RaterScore *rater)
{
	report_table_add_row(table);
	cell_text(table, "Rater", "rater", rater->name, NULL);
	cell_count(table, "Ratings", "ratings", rater->fit->ratings);
	cell_number(table, "Mean rating", "mean", rater->fit->sum / rater->fit->ratings,
	            precision_of_ratings(data), NULL);
	cell_rating(table, data, "Bias", "bias", estimate_interval(rater->fit->bias));
	cell_number(table, "Correlation", "correlation", rater->fit->correlation, AS(FORMAT_TWO),
	            rater_why_no_correlation(rater->fit));
}

static void
biased_rows(ReportTable *table, const Dataset *data, RaterList raters)
{
	for (guint i = 0; i < raters.count; i++) {
		rater_row(table, data, raters.at[i]);
		cell_p(table, "p (Holm)", "p_holm", raters.at[i]->p_holm, NULL);
	}
}

static void
fill_strict(ReportTable *table, const Results *results)
{
	biased_rows(table, results->data, results->raters.strict);
}

static void
fill_lenient(ReportTable *table, const Results *results)
{
	biased_rows(table, results->data, results->raters.lenient);
}

static void
fill_all_raters(ReportTable *table, const Results *results)
{
	for (guint rater = 0; rater < results->all.raters; rater++)
		rater_row(table, results->data, &results->raters.all[rater]);
}

static void
fill_flagged(ReportTable *table, const Results *results)
{
	for (guint i = 0; i < results->flagged.count; i++) {
		const FlaggedRater *rater = &results->flagged.at[i];

		report_table_add_row(table);
		cell_text(table, "Rater", "rater", rater->conduct->rater, NULL);
		cell_text(table, "Flags", "flags", rater->flags, NULL);
		cell_count(table, "Ratings", "ratings", rater->conduct->ratings);
		cell_count(table, "Skips", "skips", rater->conduct->skips);
		cell_number(table, "Seconds", "seconds", rater->conduct->seconds, AS(FORMAT_ONE), TIME_UNKNOWN);
		cell_count(table, "Checks", "checks_shown", rater->conduct->checks_shown);
		cell_count(table, "Failed", "checks_failed", rater->conduct->checks_failed);
		cell_number(table, "Correlation", "correlation", rater->correlation, AS(FORMAT_TWO),
		            rater->why_no_correlation);
	}
}

#define RATERS_NOTE                                                                                          \
	"Bias is the mean distance above the other raters of the same items, and the correlation is with their means. " CI95

/* clang-format off */
const TableDefinition ITEM_TABLES[] = {
	{ { "attributes", "Attributes, ranked by the difference from the other items",
	    "Differences are in the mean rating, within applications. " CI95 WIDENED, USUAL_ROWS },
	  fill_attributes },
	{ { "worst-items", "The worst items",
	    CI95 " The adjusted mean allows for who rated the item, and leans to the overall mean when ratings are few.",
	    USUAL_ROWS },
	  fill_worst },
	{ { "disputed-items", "The most disputed items", CI95, USUAL_ROWS }, fill_disputed },
	{ { "mistaken-controls", "Fault-free controls that most raters took for faults", CI95, USUAL_ROWS }, fill_mistaken },
	{ { "strict-raters", "Strict raters", RATERS_NOTE, RATERS_LISTED }, fill_strict },
	{ { "lenient-raters", "Lenient raters", RATERS_NOTE, RATERS_LISTED }, fill_lenient },
	{ { "flagged-raters", "Flagged raters",
	    "Seconds are those of a typical answer, and the correlation is with the other raters’ means.", USUAL_ROWS },
	  fill_flagged },
	{ { "item-scores", "Every item", CI95 }, fill_all_items },
	{ { "rater-scores", "Every rater", CI95 }, fill_all_raters },
	{ .fill = NULL },
};
/* clang-format on */
