#include "server/throttle.h"

#include "server/sender.h"
#include "server/site.h"
#include "study/crowd.h"
#include "study/token.h"

#define INTERVAL (G_TIME_SPAN_HOUR / THROTTLE_PER_HOUR)

enum {
	ALLOWANCES = 1 << 16,
	CONSENTS_PER_SWEEP = 100,
};

/* Both are times on the monotonic clock. */
typedef struct {
	gint64 whole_again; /* each request puts this off by an interval */
	gint64 alone_again;
} Allowance;

/* A fixed table holds no address and cannot grow. Two that meet in it share an allowance, which is ample. */
static Allowance allowances[ALLOWANCES];
static GMutex lock;

static Allowance *
allowance_of(const Request *request, Throttled what)
{
	g_autofree char *network =
	    sender_network(request->peer, request_header(request, "x-forwarded-for"), site()->proxies);
	g_autofree char *key = g_strdup_printf("%s %d %s", site()->signing_key, what, network);
	g_autofree char *hash = token_hash(key);

	return &allowances[g_str_hash(hash) % ALLOWANCES];
}

static bool
spend(Allowance *allowance)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
	gint64 now = g_get_monotonic_time();
	gint64 whole_again = MAX(allowance->whole_again, now) + INTERVAL;

	allowance->alone_again = now + G_TIME_SPAN_HOUR;
	if (whole_again - now > THROTTLE_AT_ONCE * INTERVAL)
		return false;
	allowance->whole_again = whole_again;
	return true;
}

bool
throttle_take(Request *request, Throttled what, GError **error)
{
	static int consents;

	if (site()->is_on_loopback)
		return true;
	if (!spend(allowance_of(request, what)))
		return error_set(error, ERROR_THROTTLED,
		                 "Too many requests have come from your network. Try again in a minute.");
	if (what == THROTTLE_CONSENT && (guint)g_atomic_int_add(&consents, 1) % CONSENTS_PER_SWEEP == 0)
		return crowd_sweep(request->db, error);
	return true;
}

bool
throttle_is_crowd(const Request *request, Throttled what)
{
	const Allowance *allowance = allowance_of(request, what);
	G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);

	return allowance->alone_again > g_get_monotonic_time();
}
