#include "lab/severity/model/held_out.h"

#include "analysis/math/numbers.h"

typedef struct {
	guint count;
	guint *of;
} Folds;

/* Deals the groups out evenly, in a random order. `group_of` gives each one's first member; NULL keeps all
 * apart. */
static Folds
deal(guint members, const guint *group_of, bool is_held, GRand *random)
{
	g_autofree double *lots = g_new(double, members);
	Folds folds = { 0, g_new0(guint, members) };
	guint groups = 0;

	for (guint i = 0; i < members; i++)
		lots[i] = g_rand_double(random);

	g_autofree guint *order = order_of(lots, members);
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
count_item(const Ratings *ratings, guint start, const bool *is_used, double counts[LEVELS])
{
	guint end = start;

	for (; end < ratings->count && ratings->rows[end].item == ratings->rows[start].item; end++)
		counts[(int)ratings->rows[end].value] += is_used == NULL || is_used[end];
	return end;
}

static Guess
constant_guess(const Training *training, const bool *is_used)
{
	double totals[LEVELS] = { 0 }, lead_of_severe = 0;
	Guess guess = { 0 };

	for (guint start = 0, end; start < training->ratings->count; start = end) {
		double counts[LEVELS] = { 0 };

		end = count_item(training->ratings, start, is_used, counts);
		if (!training->is_faulty[training->ratings->rows[start].item] || mean_of(counts, LEVELS) == 0)
			continue;
		lead_of_severe += counts_are_severe(counts) ? 1 : -1;
		for (int level = 0; level < LEVELS; level++)
			totals[level] += counts[level];
	}
	for (int level = 0; level < LEVELS; level++) {
		if (totals[level] > totals[guess.constant_level])
			guess.constant_level = level;
	}
	guess.constant_is_severe = lead_of_severe > 0;
	return guess;
}

static void
guess_block(const Training *training, const Folds *items, guint item_fold, const Folds *raters,
            guint rater_fold, double catch, Guess *guesses)
{
	const Rating *rows = training->ratings->rows;
	g_autofree bool *is_used = g_new(bool, training->ratings->count);

	for (guint i = 0; i < training->ratings->count; i++)
		is_used[i] = (items->count == 1 || items->of[rows[i].item] != item_fold) &&
		             (raters->count == 1 || raters->of[rows[i].rater] != rater_fold);

	g_autoptr(SeverityModel) model = training_fit(training, is_used, catch, NULL);
	Guess constant = constant_guess(training, is_used);
	for (guint i = 0; i < training->ratings->count; i++) {
		if (items->of[rows[i].item] != item_fold || raters->of[rows[i].rater] != rater_fold)
			continue;

		Prediction prediction = training_predict(training, model, rows[i].item);
		guesses[i] = (Guess){ prediction.severity, prediction.level, constant.constant_level,
			                  prediction.is_severe, constant.constant_is_severe };
	}
}

Guess *
held_out_guess(const Training *training, Held held, double catch, guint seed)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	Folds items = deal(training->ratings->item_count, training->family_of, held & HOLD_ITEMS, random);
	Folds raters = deal(training->ratings->rater_count, NULL, held & HOLD_RATERS, random);
	bool is_possible = !(held & HOLD_ITEMS && items.count == 1) && !(held & HOLD_RATERS && raters.count == 1);
	Guess *guesses = is_possible ? g_new0(Guess, training->ratings->count) : NULL;

	for (guint block = 0; is_possible && block < items.count * raters.count; block++)
		guess_block(training, &items, block / raters.count, &raters, block % raters.count, catch, guesses);
	g_free(items.of);
	g_free(raters.of);
	return guesses;
}

/* How one kind of guesser does. */
typedef struct {
	double exact, within_one; /* ratings */
	double missed, cleared;   /* items */
} Record;

typedef struct {
	double items, ratings, severe;
	double paired; /* ratings of items that have another */
	Record model, constant, people;
} Tally;

static void
add_agreement(Record *record, int guessed, int given, double weight)
{
	record->exact += weight * (guessed == given);
	record->within_one += weight * (abs(guessed - given) <= 1);
}

/* An item's raters fall into several folds, so it has several verdicts. The majority stands. */
static void
add_verdict(Record *record, double flags, double verdicts, bool is_severe)
{
	bool is_cleared = 2 * flags < verdicts;

	record->missed += is_severe && is_cleared;
	record->cleared += !is_severe && is_cleared;
}

static void
add_item(Tally *tally, const Rating *rows, const Guess *guesses, guint count, const double counts[LEVELS])
{
	double flags = 0, constant_flags = 0;

	for (guint i = 0; i < count; i++) {
		int given = rows[i].value;

		add_agreement(&tally->model, guesses[i].level, given, 1);
		add_agreement(&tally->constant, guesses[i].constant_level, given, 1);
		for (int level = 0; count > 1 && level < LEVELS; level++)
			add_agreement(&tally->people, level, given, (counts[level] - (level == given)) / (count - 1));
		flags += guesses[i].is_severe;
		constant_flags += guesses[i].constant_is_severe;
	}
	add_verdict(&tally->model, flags, count, counts_are_severe(counts));
	add_verdict(&tally->constant, constant_flags, count, counts_are_severe(counts));
	tally->items++;
	tally->ratings += count;
	tally->paired += count > 1 ? count : 0;
	tally->severe += counts_are_severe(counts);
}

static void
add_record(cJSON *row, const char *name, const Record *record, double ratings, bool has_verdicts)
{
	cJSON *json = cJSON_AddObjectToObject(row, name);

	cJSON_AddNumberToObject(json, "agreement", ratio(record->exact, ratings));
	cJSON_AddNumberToObject(json, "within_one", ratio(record->within_one, ratings));
	if (has_verdicts) {
		cJSON_AddNumberToObject(json, "severe_missed", record->missed);
		cJSON_AddNumberToObject(json, "mild_cleared", record->cleared);
	}
}

void
held_out_score(cJSON *row, const Training *training, const Guess *guesses, const char *origin)
{
	const Ratings *ratings = training->ratings;
	Tally tally = { 0 };

	for (guint start = 0, end; start < ratings->count; start = end) {
		guint item = ratings->rows[start].item;
		double counts[LEVELS] = { 0 };

		end = count_item(ratings, start, NULL, counts);
		if (origin != NULL ? g_strcmp0(ratings->items[item].origin, origin) == 0 : training->is_faulty[item])
			add_item(&tally, ratings->rows + start, guesses + start, end - start, counts);
	}
	cJSON_AddNumberToObject(row, "items", tally.items);
	cJSON_AddNumberToObject(row, "ratings", tally.ratings);
	cJSON_AddNumberToObject(row, "severe", tally.severe);
	cJSON_AddNumberToObject(row, "mild", tally.items - tally.severe);
	add_record(row, "model", &tally.model, tally.ratings, true);
	add_record(row, "constant", &tally.constant, tally.ratings, true);
	add_record(row, "people", &tally.people, tally.paired, false);
}
