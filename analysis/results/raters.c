#include "analysis/results/raters.h"

#include "analysis/math/distributions.h"

const char NO_TYPICAL_CORRELATION[] = "No rater shares enough items with varied ratings.";
const char TIME_UNKNOWN[] = "The time of this rater's answers is not known.";

/* Those whose bias is significant and has that sign. */
static RaterList
list_biased(Arena *arena, const RaterScore *all, guint count, int sign)
{
	g_autofree double *keys = g_new0(double, count + 1);
	RaterList list = { arena_array(arena, const RaterScore *, count) };

	for (guint i = 0; i < count; i++)
		keys[i] = all[i].p_holm < ALPHA ? -sign * all[i].fit->bias.value : 0;
	g_autofree guint *order = order_of(keys, count);

	for (; list.count < count && keys[order[list.count]] < 0; list.count++)
		list.at[list.count] = &all[order[list.count]];
	return list;
}

RaterScores
rater_scores_of(Arena *arena, const Dataset *data, const RaterFit *fits)
{
	guint count = data->sample->rater_count;
	RaterScore *all = arena_array(arena, RaterScore, count);
	g_autofree double *p = g_new0(double, count + 1);

	for (guint i = 0; i < count; i++)
		p[i] = estimate_p(fits[i].bias);
	holm_correct(p, count);
	for (guint i = 0; i < count; i++)
		all[i] = (RaterScore){ data->ratings->raters[i], &fits[i], p[i] };
	return (RaterScores){ all, list_biased(arena, all, count, 1), list_biased(arena, all, count, -1),
		                  rater_typical_correlation(fits, count) };
}

static const char *
name_flags(Arena *arena, guint flags, guint counts[FLAGS])
{
	GString *names = g_string_new(NULL);

	for (Flag flag = 0; flag < FLAGS; flag++) {
		if (flags & 1U << flag) {
			g_string_append_printf(names, "%s%s", names->len > 0 ? " " : "", FLAG_NAMES[flag]);
			counts[flag]++;
		}
	}
	return arena_keep(arena, g_string_free(names, false));
}

FlaggedRaters
flagged_raters_of(Arena *arena, const Dataset *data, const RaterFit *fits, const RaterFlags *flags)
{
	const Ratings *ratings = data->ratings;
	FlaggedRaters flagged = { arena_array(arena, FlaggedRater, flags->flagged),
		                      .speeding_seconds = flags->speeding_seconds };

	for (guint rater = 0; rater < ratings->conduct_count; rater++) {
		bool has_rated = rater < ratings->rater_count;

		if (flags->flags[rater] != 0)
			flagged.at[flagged.count++] = (FlaggedRater){
				.conduct = &ratings->conduct[rater],
				.flags = name_flags(arena, flags->flags[rater], flagged.by_flag),
				.correlation = has_rated ? fits[rater].correlation : NAN,
				.why_no_correlation =
				    has_rated ? rater_why_no_correlation(&fits[rater]) : "This rater gave no rating.",
			};
	}
	return flagged;
}
