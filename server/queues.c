#include "server/queues.h"

#include "server/head_filter.h"
#include "server/rate_limit.h"
#include "server/site.h"
#include "study/results/agreement.h"

#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
	NICENESS = 10,
	LARGEST_BATCH = 256,
	LONGEST_QUEUE_FOR_LARGE_FORMS = 64,
};

typedef struct {
	const char *name;
	int threads;
	int longest_queue;
	int statement_timeout_ms;
	bool is_slow; /* gives way to the other threads */
	GAsyncQueue *queue;
	GMutex turn;
} Lane;

/* Starts take turns anyway. Of the two threads for answers, one commits while the other writes pages. */
static Lane lanes[LANES] = {
	[LANE_PAGES] = { "pages", 3, 2000, 10000 },
	[LANE_SCREENSHOTS] = { "screenshots", 2, 2000, 10000 },
	[LANE_STARTS] = { "starts", 1, 2000, 10000 },
	[LANE_ANSWERS] = { "answers", 2, 2000, 10000 },
	[LANE_CONSOLE] = { "console", 3, 500, 30000 },
	[LANE_PASSWORDS] = { "passwords", 1, 20, 30000, true },
	[LANE_IMPORTS] = { "imports", 1, 8, 600000, true },
	[LANE_EXPORTS] = { "exports", 2, 50, 600000, true },
};

/* Not a GThreadPool: that cannot join its threads, and Kore unloads this module when it stops. */
static GPtrArray *threads;
static GAsyncQueue *answered;
static int doorbell;
static Request stop_sign;

static guint
take_batch(Lane *lane, Request **batch)
{
	guint count = 0;

	for (Request *request = g_async_queue_pop(lane->queue); request != NULL;
	     request = g_async_queue_try_pop(lane->queue)) {
		if (request == &stop_sign) {
			g_async_queue_push_front(lane->queue, request); /* for the lane's other threads */
			break;
		}
		batch[count++] = request;
		if (request->route->commit == NULL || count == LARGEST_BATCH)
			break;
	}
	return count;
}

/* Answers that arrive during one commit gather for the next, because only one thread at a time may take any.
 */
static guint
take_turn(Lane *lane, Request **batch, Db *db)
{
	bool takes_turns = lane == &lanes[LANE_ANSWERS];

	if (takes_turns)
		g_mutex_lock(&lane->turn);

	guint count = take_batch(lane, batch);
	if (count > 0)
		routes_prepare(batch, count, db);
	if (takes_turns)
		g_mutex_unlock(&lane->turn);
	return count;
}

static void *
work(void *data)
{
	Lane *lane = data;
	g_autoptr(Db) db = db_new(site()->database, lane->statement_timeout_ms);
	Request *batch[LARGEST_BATCH];

	if (lane->is_slow)
		setpriority(PRIO_PROCESS, gettid(), NICENESS);
	for (guint count; (count = take_turn(lane, batch, db)) > 0;) {
		for (guint i = 0; i < count; i++) {
			routes_handle(batch[i]);
			g_async_queue_push(answered, batch[i]);
		}
		eventfd_write(doorbell, 1);
	}
	return NULL;
}

int
lanes_start(void)
{
	threads = g_ptr_array_new();
	answered = g_async_queue_new();
	doorbell = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
	for (Lane *lane = &lanes[LANE_NONE + 1]; lane < lanes + LANES; lane++) {
		lane->queue = g_async_queue_new();
		for (int i = 0; i < lane->threads; i++)
			g_ptr_array_add(threads, g_thread_new(lane->name, work, lane));
	}
	return doorbell;
}

void
lanes_stop(void)
{
	/* What still waits was never acknowledged, so its sender will try again. */
	for (Lane *lane = &lanes[LANE_NONE + 1]; lane < lanes + LANES; lane++)
		g_async_queue_push_front(lane->queue, &stop_sign);
	for (guint i = 0; i < threads->len; i++)
		g_thread_join(threads->pdata[i]);
	agreement_stop();
}

bool
lanes_submit(Request *request, GError **error)
{
	const Lane *lane = &lanes[request->announced > 0 ? LANE_CONSOLE : request->route->lane];
	bool is_large = request->body != NULL && g_bytes_get_size(request->body) > GATE_USUAL_FORM;
	int waiting = g_async_queue_length(lane->queue);

	/* Before the queue, so that a flood spends its allowance at once and takes no more places. */
	if (lane == &lanes[LANE_PASSWORDS] && !throttle_take(request, THROTTLE_PASSWORD, error))
		return false;
	if (waiting >= lane->longest_queue || (is_large && waiting >= LONGEST_QUEUE_FOR_LARGE_FORMS))
		return error_set(error, ERROR_UNAVAILABLE, "Too many requests are waiting.");
	g_async_queue_push(lane->queue, request);
	return true;
}

void
lanes_collect(void (*take)(Request *request))
{
	eventfd_t rings;

	eventfd_read(doorbell, &rings);
	for (Request *request; (request = g_async_queue_try_pop(answered)) != NULL;)
		take(request);
}
