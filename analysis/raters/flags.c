#include "analysis/raters/flags.h"

#include "analysis/math/distributions.h"
#include "analysis/math/shape.h"

#define FEWEST_ANSWERS 5  /* to judge speed or skipping */
#define FEWEST_RATINGS 10 /* to judge the ratings themselves */
#define LEAST_SECONDS 2.0 /* to read a sentence and look at two pages */
#define LEAST_SHARE_OF_TYPICAL_TIME 0.2
#define ORDINARY 0.8 /* raters differ in care, so this share of the typical correlation is still ordinary */
#define HABIT 3.0    /* an honest rater may give a rating with this many times the odds of the others */
#define MOST_LUCK 0.001
#define TAILS_PER_RATING 0.25 /* found by simulation */

const char *const FLAG_NAMES[FLAGS] = { "speeder", "one_answer", "mostly_skipped", "failed_checks",
	                                    "low_agreement" };

static bool
answered_enough(const Conduct *conduct)
{
	return conduct->ratings + conduct->skips >= FEWEST_ANSWERS;
}

/* Tasks differ in how long they take, but many speeders must not lower the limit. */
static double
speeding_seconds(const Ratings *ratings)
{
	g_autofree double *seconds = g_new(double, ratings->conduct_count + 1);
	guint count = 0;

	for (const Conduct *rater = ratings->conduct; rater < ratings->conduct + ratings->conduct_count;
	     rater++) {
		if (answered_enough(rater) && !isnan(rater->seconds))
			seconds[count++] = rater->seconds;
	}
	return fmax(LEAST_SECONDS, LEAST_SHARE_OF_TYPICAL_TIME * median_of(seconds, count));
}

static void
raise_if(RaterFlags *rater_flags, guint rater, Flag flag, bool applies)
{
	rater_flags->flagged += applies && rater_flags->flags[rater] == 0;
	rater_flags->flags[rater] |= (guint)applies << flag;
}

static void
flag_conduct(RaterFlags *rater_flags, guint rater, const Conduct *conduct)
{
	raise_if(rater_flags, rater, FLAG_SPEEDER,
	         answered_enough(conduct) && conduct->seconds < rater_flags->speeding_seconds);
	raise_if(rater_flags, rater, FLAG_MOSTLY_SKIPPED,
	         answered_enough(conduct) && conduct->skips > conduct->ratings);
	raise_if(rater_flags, rater, FLAG_FAILED_CHECKS,
	         conduct->checks_failed > 0 && 2 * conduct->checks_failed >= conduct->checks_shown);
}

/* By rater: whether enough ratings are all the same. As given, since merging levels could make two answers
 * one. */
static bool *
find_unvarying(const Ratings *ratings)
{
	g_autofree double *latest = g_new0(double, ratings->rater_count + 1);
	g_autofree guint *run = g_new0(guint, ratings->rater_count + 1);
	bool *is_unvarying = g_new0(bool, ratings->rater_count + 1);

	for (const Rating *row = ratings->rows; row != ratings->rows + ratings->count; row++) {
		run[row->rater] = run[row->rater] * (row->value == latest[row->rater]) + 1;
		latest[row->rater] = row->value;
	}
	for (guint rater = 0; rater < ratings->rater_count; rater++)
		is_unvarying[rater] = run[rater] >= FEWEST_RATINGS && run[rater] == ratings->conduct[rater].ratings;
	return is_unvarying;
}

/* The others' ratings of a rater's items, and how many of them equal the rater's. */
typedef struct {
	double others, equal;
} Matches;

static int
compare_values(const void *a, const void *b)
{
	return compare_doubles(&((const Rating *)a)->value, &((const Rating *)b)->value);
}

static void
add_matches(Matches *matches, const Rating *item_rows, guint count)
{
	g_autofree Rating *rows = g_memdup2(item_rows, count * sizeof *rows);

	qsort(rows, count, sizeof *rows, compare_values);
	for (guint start = 0, end = 0; start < count; start = end) {
		while (end < count && rows[end].value == rows[start].value)
			end++;
		for (guint i = start; i < end; i++) {
			matches[rows[i].rater].others += count - 1;
			matches[rows[i].rater].equal += end - start - 1;
		}
	}
}

/* Where nearly everybody gives 0, an honest rater may give nothing else. */
static void
flag_one_answer(RaterFlags *rater_flags, const Dataset *data)
{
	const Ratings *ratings = data->ratings;
	g_autofree bool *is_unvarying = find_unvarying(ratings);
	g_autofree Matches *matches = g_new0(Matches, ratings->rater_count + 1);

	for (guint item = 0; item < ratings->item_count; item++) {
		const Rating *rows = ratings->rows + data->sample->starts[item];
		guint count = sample_item_size(data->sample, item);
		bool is_needed = false;

		for (guint i = 0; i < count; i++)
			is_needed |= is_unvarying[rows[i].rater];
		if (is_needed)
			add_matches(matches, rows, count);
	}
	for (guint rater = 0; rater < ratings->rater_count; rater++) {
		double equal = HABIT * (matches[rater].equal + 1),
		       other = matches[rater].others - matches[rater].equal;
		double luck = pow(equal / (equal + other), ratings->conduct[rater].ratings);

		raise_if(rater_flags, rater, FLAG_ONE_ANSWER, is_unvarying[rater] && luck < MOST_LUCK);
	}
}

static Shape *
rater_shapes(const Sample *sample, const RaterFit *fits)
{
	Shape *shapes = g_new0(Shape, sample->rater_count + 1);

	for (const Rating *row = sample->rows; row != sample->rows + sample->count; row++)
		shape_add(&shapes[row->rater], row->value - fits[row->rater].sum / fits[row->rater].ratings);
	return shapes;
}

/* Below half the typical correlation, and below an ordinary one beyond chance. */
static void
flag_low_agreement(RaterFlags *rater_flags, const Sample *sample, const RaterFit *fits)
{
	guint count = sample->rater_count;
	double typical = rater_typical_correlation(fits, count), study_tails = sample_tails(sample);
	g_autofree Shape *shapes = rater_shapes(sample, fits);
	g_autofree double *p = g_new0(double, count + 1);
	g_autofree double *correlations = g_new0(double, count + 1);

	for (guint i = 0; i < count; i++) {
		bool testable = fits[i].shared >= FEWEST_RATINGS && fits[i].others_ss > 0 && typical > 0;

		/* A correlation of lopsided ratings rests on a few. That excuses a rater as far as all are lopsided.
		 */
		double tails = fits[i].own_ss > 0 ? fmin(shape_tails(&shapes[i]), study_tails) : study_tails;
		double weight = (fits[i].shared - 3) / (1 + TAILS_PER_RATING * tails);

		/* One rating throughout follows the others no better than guessing does. */
		correlations[i] = isnan(fits[i].correlation) ? 0 : fits[i].correlation;
		p[i] = testable ? normal_below((atanh(correlations[i]) - atanh(ORDINARY * typical)) * sqrt(weight))
		                : NAN;
	}
	holm_correct(p, count);
	for (guint i = 0; i < count; i++)
		raise_if(rater_flags, i, FLAG_LOW_AGREEMENT, p[i] < ALPHA && correlations[i] < typical / 2);
}

RaterFlags *
rater_flags_new(const Dataset *data, const RaterFit *fits)
{
	const Ratings *ratings = data->ratings;
	RaterFlags *rater_flags = g_new(RaterFlags, 1);

	*rater_flags = (RaterFlags){ g_new0(guint, ratings->conduct_count + 1), 0, speeding_seconds(ratings) };
	for (guint rater = 0; rater < ratings->conduct_count; rater++)
		flag_conduct(rater_flags, rater, &ratings->conduct[rater]);
	flag_one_answer(rater_flags, data);
	flag_low_agreement(rater_flags, data->sample, fits);
	return rater_flags;
}

void
rater_flags_free(RaterFlags *rater_flags)
{
	g_free(rater_flags->flags);
	g_free(rater_flags);
}

cJSON *
rater_flags_by_name(const Ratings *ratings, const AnalysisSettings *settings, GError **error)
{
	g_autoptr(Dataset) data = dataset_new(ratings, settings, error);
	if (data == NULL)
		return NULL;

	g_autofree RaterFit *fits = rater_fits_new(data);
	g_autoptr(RaterFlags) rater_flags = rater_flags_new(data, fits);
	cJSON *flagged = cJSON_CreateObject();

	for (guint rater = 0; rater < ratings->conduct_count; rater++) {
		guint flags = rater_flags->flags[rater];
		cJSON *names = flags != 0 ? cJSON_AddArrayToObject(flagged, ratings->conduct[rater].rater) : NULL;

		for (Flag flag = 0; flag < FLAGS; flag++) {
			if (flags & 1U << flag)
				json_append_text(names, FLAG_NAMES[flag]);
		}
	}
	return flagged;
}
