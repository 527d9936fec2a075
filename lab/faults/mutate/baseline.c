#include "lab/faults/mutate/baseline.h"

#include "lab/faults/replay/record.h"

typedef struct {
	Page *page; /* masked; NULL until it is needed */
	bool is_unsteady;
} CleanStep;

typedef struct {
	Visit *visit;
	gint64 started, ended; /* by the wall clock */
	CleanStep *steps;
} CleanRun;

struct Baseline {
	Replay *replay;
	const Oracle *oracle;
	Mask *mask;
	CleanRun *runs;
};

/* NULL if it is past the parser's limits. */
static Page *
parse(const Visit *visit, guint step, const Mask *mask)
{
	g_autofree char *name = record_file_name(visit, step);
	Page *page = page_parse(name, ((const Reply *)visit->replies->pdata[step])->body, NULL);

	if (page != NULL)
		mask_apply(mask, page);
	return page;
}

static const Page *
clean_page(Baseline *baseline, guint nth, guint step)
{
	CleanRun *run = &baseline->runs[nth];

	if (run->steps[step].page == NULL)
		run->steps[step].page = parse(run->visit, step, baseline->mask);
	return run->steps[step].page;
}

static void
forget_pages(Baseline *baseline, guint nth)
{
	for (guint step = 0; step < replay_chosen(baseline->replay, nth)->steps->len; step++)
		g_clear_pointer(&baseline->runs[nth].steps[step].page, page_free);
}

static bool
differs(Baseline *baseline, guint nth, const Visit *visit, guint step)
{
	const Reply *expected = baseline->runs[nth].visit->replies->pdata[step];
	const Reply *actual = visit->replies->pdata[step];

	if (expected->status != actual->status || g_bytes_equal(expected->body, actual->body))
		return expected->status != actual->status;

	const Page *clean = clean_page(baseline, nth, step);
	g_autoptr(Page) page = parse(visit, step, baseline->mask);
	return clean == NULL || page == NULL || oracle_differs(baseline->oracle, clean, page);
}

static void
learn(Baseline *baseline, guint nth, const Visit *earlier)
{
	CleanRun *run = &baseline->runs[nth];
	guint known = mask_size(baseline->mask);

	for (guint step = 0; step < earlier->replies->len; step++) {
		g_autoptr(Page) first = parse(earlier, step, NULL);
		g_autoptr(Page) second = parse(run->visit, step, NULL);

		if (first != NULL && second != NULL)
			mask_learn(baseline->mask, first, second);
	}
	/* Masked pages are now stale: all if the mask has new places, and this session's in any case. */
	for (guint other = 0; other < baseline->replay->chosen->len; other++) {
		if (other == nth || mask_size(baseline->mask) != known)
			forget_pages(baseline, other);
	}
	for (guint step = 0; step < earlier->replies->len; step++)
		run->steps[step].is_unsteady |= differs(baseline, nth, earlier, step);
}

static bool
run_clean(Baseline *baseline, guint nth, GError **error)
{
	CleanRun *run = &baseline->runs[nth];
	const Subject *subject = baseline->replay->subject;
	g_autoptr(Visit) earlier = g_steal_pointer(&run->visit);

	run->started = g_get_real_time();
	if (!replay_set_fault(baseline->replay, NULL, error) ||
	    (run->visit = replay_visit(baseline->replay, nth, ALL_STEPS, subject->time_limit, error)) == NULL)
		return false;
	run->ended = g_get_real_time();
	if (run->visit->is_late)
		return error_set(
		    error, ERROR_CONFLICT,
		    "Without any fault, the session \"%s\" ran past the subject's \"time_limit\" of %g seconds.",
		    run->visit->session->name, subject->time_limit);
	if (earlier != NULL)
		learn(baseline, nth, earlier);
	return true;
}

/* A limit that a clean run comes near would make harmless mutants look like endless loops. */
static bool
check_time_limit(const Subject *subject, double seconds, GError **error)
{
	return 2 * seconds <= subject->time_limit ||
	       error_set(
	           error, ERROR_CONFLICT,
	           "Without any fault, the sessions take %.1f seconds. Raise the subject's \"time_limit\", which is "
	           "for all of a mutant's sessions, to at least twice that.",
	           seconds);
}

Baseline *
baseline_new(Replay *replay, const Oracle *oracle, GError **error)
{
	g_autoptr(Baseline) baseline = g_new(Baseline, 1);
	guint count = replay->chosen->len;
	double seconds = 0;

	*baseline = (Baseline){ replay, oracle, mask_new(), g_new0(CleanRun, count) };
	for (guint nth = 0; nth < count; nth++)
		baseline->runs[nth].steps = g_new0(CleanStep, replay_chosen(replay, nth)->steps->len);
	for (guint nth = 0; nth < count; nth++) {
		if (!run_clean(baseline, nth, error))
			return NULL;
	}
	/* Restart, and wait a second, so that ports, process ids and clocks differ in the second run. */
	app_stop(replay->app);
	for (guint nth = 0; nth < count; nth++) {
		g_usleep(CLAMP(baseline->runs[nth].ended + G_USEC_PER_SEC - g_get_real_time(), 0, G_USEC_PER_SEC));
		if (!run_clean(baseline, nth, error))
			return NULL;
		seconds += baseline->runs[nth].visit->seconds;
	}
	return check_time_limit(replay->subject, seconds, error) ? g_steal_pointer(&baseline) : NULL;
}

void
baseline_free(Baseline *baseline)
{
	for (guint nth = 0; nth < baseline->replay->chosen->len; nth++) {
		forget_pages(baseline, nth);
		g_clear_pointer(&baseline->runs[nth].visit, visit_free);
		g_free(baseline->runs[nth].steps);
	}
	mask_free(baseline->mask);
	g_free(baseline->runs);
	g_free(baseline);
}

const Visit *
baseline_visit(const Baseline *baseline, guint nth)
{
	return baseline->runs[nth].visit;
}

guint
baseline_unsteady(const Baseline *baseline)
{
	guint count = 0;

	for (guint nth = 0; nth < baseline->replay->chosen->len; nth++) {
		for (guint step = 0; step < baseline->runs[nth].visit->replies->len; step++)
			count += baseline->runs[nth].steps[step].is_unsteady;
	}
	return count;
}

static GArray *
find_differences(Baseline *baseline, guint nth, const Visit *visit, guint most)
{
	GArray *steps = g_array_new(false, false, sizeof(guint));

	for (guint step = 0; step < visit->replies->len && steps->len < most; step++) {
		if (!baseline->runs[nth].steps[step].is_unsteady && differs(baseline, nth, visit, step))
			g_array_append_val(steps, step);
	}
	return steps;
}

GArray *
baseline_differences(Baseline *baseline, guint nth, const Visit *visit, guint most, GError **error)
{
	g_autoptr(GArray) steps = find_differences(baseline, nth, visit, most);

	if (steps->len == 0 ||
	    baseline->runs[nth].started / G_TIME_SPAN_MINUTE == g_get_real_time() / G_TIME_SPAN_MINUTE)
		return g_steal_pointer(&steps);
	return run_clean(baseline, nth, error) ? find_differences(baseline, nth, visit, most) : NULL;
}

char *
baseline_signature(Baseline *baseline, guint nth, const Visit *visit, guint step)
{
	const Page *clean = clean_page(baseline, nth, step);
	g_autoptr(Page) page = parse(visit, step, baseline->mask);
	g_autoptr(cJSON) findings =
	    clean != NULL && page != NULL ? oracle_explain(baseline->oracle, clean, page) : NULL;
	GString *signature = g_string_new(NULL);
	const cJSON *finding, *change;

	cJSON_ArrayForEach(finding, findings) {
		cJSON_ArrayForEach(change, json_get(finding, "changes"))
			g_string_append_printf(signature, "%s %s\n", json_text(change, "side"),
			                       json_text(change, "text"));
		g_string_append_printf(signature, "%g\n", json_number(finding, "more_changes"));
	}
	g_string_append_printf(signature, "%d", ((const Reply *)visit->replies->pdata[step])->status);
	return g_string_free(signature, false);
}
