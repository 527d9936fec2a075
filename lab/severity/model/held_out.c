#include "lab/severity/model/held_out.h"

#include "analysis/math/numbers.h"

typedef struct {
	guint count;
	guint *of;
} Folds;

/* Assigns groups to folds evenly, at random. `group_of` gives each member's group; NULL means no groups. */
static Folds
assign_folds(guint members, const guint *group_of, bool is_held, GRand *random)
{
	g_autofree double *random_keys = g_new(double, members);
	Folds folds = { 0, g_new0(guint, members) };
	guint groups = 0;

	for (guint i = 0; i < members; i++)
		random_keys[i] = g_rand_double(random);

	g_autofree guint *order = order_of(random_keys, members);
	for (guint i = 0; is_held && i < members; i++) {
		if (group_of == NULL || group_of[order[i]] == order[i])
			folds.of[order[i]] = groups++ % HELD_OUT_FOLDS;
	}
	for (guint i = 0; group_of != NULL && i < members; i++)
		folds.of[i] = folds.of[group_of[i]];
	folds.count = CLAMP(groups, 1, HELD_OUT_FOLDS);
	return folds;
}

/* Counts the levels of the item whose rows start at `start`, and returns where they end. */
static guint
count_item(const Ratings *ratings, guint start, const bool *is_used, double counts[MOST_LEVELS])
{
	guint end = start;

	for (; end < ratings->count && ratings->rows[end].item == ratings->rows[start].item; end++)
		counts[(int)ratings->rows[end].value] += is_used == NULL || is_used[end];
	return end;
}

static HeldOutPrediction
predict_constant(const Training *training, const bool *is_used)
{
	double totals[MOST_LEVELS] = { 0 }, lead_of_severe = 0;
	HeldOutPrediction predicted = { 0 };

	for (guint start = 0, end; start < training->ratings->count; start = end) {
		double counts[MOST_LEVELS] = { 0 };

		end = count_item(training->ratings, start, is_used, counts);
		if (!training->is_faulty[training->ratings->rows[start].item] || mean_of(counts, MOST_LEVELS) == 0)
			continue;
		lead_of_severe += counts_are_severe(training->scale, counts) ? 1 : -1;
		for (int level = 0; level < MOST_LEVELS; level++)
			totals[level] += counts[level];
	}
	for (int level = 0; level < MOST_LEVELS; level++) {
		if (totals[level] > totals[predicted.constant_level])
			predicted.constant_level = level;
	}
	predicted.constant_is_severe = lead_of_severe > 0;
	return predicted;
}

static void
predict_block(const Training *training, const Folds *items, guint item_fold, const Folds *raters,
              guint rater_fold, double recall, HeldOutPrediction *predictions)
{
	const Rating *rows = training->ratings->rows;
	g_autofree bool *is_used = g_new(bool, training->ratings->count);

	for (guint i = 0; i < training->ratings->count; i++)
		is_used[i] = (items->count == 1 || items->of[rows[i].item] != item_fold) &&
		             (raters->count == 1 || raters->of[rows[i].rater] != rater_fold);

	g_autoptr(SeverityModel) model = training_fit(training, is_used, recall);
	HeldOutPrediction constant = predict_constant(training, is_used);
	for (guint i = 0; i < training->ratings->count; i++) {
		if (items->of[rows[i].item] != item_fold || raters->of[rows[i].rater] != rater_fold)
			continue;

		Prediction prediction = training_predict(training, model, rows[i].item);
		predictions[i] = (HeldOutPrediction){ prediction.severity, prediction.level, constant.constant_level,
			                                  prediction.is_severe, constant.constant_is_severe };
	}
}

HeldOutPrediction *
held_out_predict(const Training *training, HoldOut held, double recall, guint seed)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	g_autofree guint *family_of = g_new(guint, training->ratings->item_count);

	for (guint item = 0; item < training->ratings->item_count; item++)
		family_of[item] = training->ratings->items[item].family;

	Folds items = assign_folds(training->ratings->item_count, family_of, held & HOLD_ITEMS, random);
	Folds raters = assign_folds(training->ratings->rater_count, NULL, held & HOLD_RATERS, random);
	bool is_possible = !(held & HOLD_ITEMS && items.count == 1) && !(held & HOLD_RATERS && raters.count == 1);
	HeldOutPrediction *predictions = is_possible ? g_new0(HeldOutPrediction, training->ratings->count) : NULL;

	for (guint block = 0; is_possible && block < items.count * raters.count; block++)
		predict_block(training, &items, block / raters.count, &raters, block % raters.count, recall,
		              predictions);
	g_free(items.of);
	g_free(raters.of);
	return predictions;
}

/* The accuracy of one predictor: the model, the constant or another rater. */
typedef struct {
	double exact, within_one; /* ratings */
	double missed, cleared;   /* items */
} Accuracy;

typedef struct {
	double items, ratings, severe;
	double paired; /* ratings of items that have another */
	Accuracy model, constant, people;
} Tally;

static void
add_agreement(Accuracy *accuracy, int predicted_level, int given, double weight)
{
	accuracy->exact += weight * (predicted_level == given);
	accuracy->within_one += weight * (abs(predicted_level - given) <= 1);
}

/* An item's raters fall into several folds, so it has several verdicts. The majority stands. */
static void
add_verdict(Accuracy *accuracy, double flags, double verdicts, bool is_severe)
{
	bool is_cleared = 2 * flags < verdicts;

	accuracy->missed += is_severe && is_cleared;
	accuracy->cleared += !is_severe && is_cleared;
}

static void
add_item(Tally *tally, Scale scale, const Rating *rows, const HeldOutPrediction *predictions, guint count,
         const double counts[MOST_LEVELS])
{
	double flags = 0, constant_flags = 0;
	bool is_severe = counts_are_severe(scale, counts);

	for (guint i = 0; i < count; i++) {
		int given = rows[i].value;

		add_agreement(&tally->model, predictions[i].level, given, 1);
		add_agreement(&tally->constant, predictions[i].constant_level, given, 1);
		for (int level = 0; count > 1 && level < scale_levels(scale); level++)
			add_agreement(&tally->people, level, given, (counts[level] - (level == given)) / (count - 1));
		flags += predictions[i].is_severe;
		constant_flags += predictions[i].constant_is_severe;
	}
	add_verdict(&tally->model, flags, count, is_severe);
	add_verdict(&tally->constant, constant_flags, count, is_severe);
	tally->items++;
	tally->ratings += count;
	tally->paired += count > 1 ? count : 0;
	tally->severe += is_severe;
}

static void
add_accuracy(cJSON *row, const char *name, const Accuracy *accuracy, double ratings, bool has_verdicts)
{
	cJSON *json = cJSON_AddObjectToObject(row, name);

	cJSON_AddNumberToObject(json, "agreement", ratio(accuracy->exact, ratings));
	cJSON_AddNumberToObject(json, "within_one", ratio(accuracy->within_one, ratings));
	if (has_verdicts) {
		cJSON_AddNumberToObject(json, "severe_missed", accuracy->missed);
		cJSON_AddNumberToObject(json, "mild_cleared", accuracy->cleared);
	}
}

void
held_out_score(cJSON *row, const Training *training, const HeldOutPrediction *predictions, const char *origin)
{
	const Ratings *ratings = training->ratings;
	Tally tally = { 0 };

	for (guint start = 0, end; start < ratings->count; start = end) {
		guint item = ratings->rows[start].item;
		double counts[MOST_LEVELS] = { 0 };

		end = count_item(ratings, start, NULL, counts);
		if (origin != NULL ? g_strcmp0(ratings->items[item].origin, origin) == 0 : training->is_faulty[item])
			add_item(&tally, training->scale, ratings->rows + start, predictions + start, end - start,
			         counts);
	}
	cJSON_AddNumberToObject(row, "items", tally.items);
	cJSON_AddNumberToObject(row, "ratings", tally.ratings);
	cJSON_AddNumberToObject(row, "severe", tally.severe);
	cJSON_AddNumberToObject(row, "mild", tally.items - tally.severe);
	add_accuracy(row, "model", &tally.model, tally.ratings, true);
	add_accuracy(row, "constant", &tally.constant, tally.ratings, true);
	add_accuracy(row, "people", &tally.people, tally.paired, false);
}
