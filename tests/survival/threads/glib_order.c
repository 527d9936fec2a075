/*
 * GLib builds its locks on futexes, so ThreadSanitizer cannot see the order that they impose. Preloaded, this
 * tells it, for each such call that the server makes. A call that is missing here shows as a race.
 */
#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

void
g_mutex_lock(GMutex *mutex)
{
	REAL(g_mutex_lock)(mutex);
	__tsan_acquire(mutex);
}

void
g_mutex_unlock(GMutex *mutex)
{
	__tsan_release(mutex);
	REAL(g_mutex_unlock)(mutex);
}

gboolean
g_cond_wait_until(GCond *condition, GMutex *mutex, gint64 end)
{
	__tsan_release(mutex);

	gboolean is_signalled = REAL(g_cond_wait_until)(condition, mutex, end);
	__tsan_acquire(mutex);
	return is_signalled;
}

/* Only the item is ordered, not the queue, which would hide races between the threads that share it. */
void
g_async_queue_push(GAsyncQueue *queue, void *item)
{
	__tsan_release(item);
	REAL(g_async_queue_push)(queue, item);
}

static void *
taken(void *item)
{
	if (item != NULL)
		__tsan_acquire(item);
	return item;
}

void *
g_async_queue_pop(GAsyncQueue *queue)
{
	return taken(REAL(g_async_queue_pop)(queue));
}

void *
g_async_queue_try_pop(GAsyncQueue *queue)
{
	return taken(REAL(g_async_queue_try_pop)(queue));
}

typedef struct {
	GOnce *once;
	GThreadFunc make;
	void *data;
} FirstUse;

static void *
make_once(void *data)
{
	FirstUse *use = data;
	void *made = use->make(use->data);

	__tsan_release((void *)&use->once->status);
	return made;
}

void *
g_once_impl(GOnce *once, GThreadFunc func, void *arg)
{
	void *made = REAL(g_once_impl)(once, make_once, &(FirstUse){ once, func, arg });

	__tsan_acquire((void *)&once->status);
	return made;
}

gboolean(g_once_init_enter)(volatile void *location)
{
	gboolean is_first = REAL(g_once_init_enter)(location);

	__tsan_acquire((void *)location);
	return is_first;
}

void(g_once_init_leave)(volatile void *location, gsize result)
{
	__tsan_release((void *)location);
	REAL(g_once_init_leave)(location, result);
}

static _Thread_local GDestroyNotify clear_box;

static void
clear_last(void *box)
{
	__tsan_acquire(box);
	clear_box(box);
}

void
g_atomic_rc_box_release_full(void *box, GDestroyNotify clear)
{
	__tsan_release(box);
	clear_box = clear;
	REAL(g_atomic_rc_box_release_full)(box, clear_last);
}
