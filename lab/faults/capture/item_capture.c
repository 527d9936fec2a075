#include "lab/faults/capture/item_capture.h"

#include "base/folder.h"
#include "lab/faults/capture/scenario.h"
#include "lab/faults/capture/secrets.h"
#include "lab/oracles/page/view.h"

struct Studio {
	Replay *replay;
	Camera *camera;
	GHashTable *settings; /* PNGs, by the step and the text of the page before it */
};

void
shot_free(Shot *shot)
{
	g_bytes_unref(shot->png);
	reply_unref(shot->reply);
	g_free(shot);
}

bool
shot_write(const Shot *shot, const char *folder, const char *role, GError **error)
{
	g_autofree char *png = g_strconcat(role, ".png", NULL);
	g_autofree char *html = g_strconcat(role, ".html", NULL);

	return folder_write(folder, png, shot->png, error) &&
	       folder_write(folder, html, shot->reply->body, error);
}

Studio *
studio_new(Replay *replay)
{
	Studio *studio = g_new(Studio, 1);

	*studio =
	    (Studio){ replay, camera_new(replay->app),
		          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref) };
	return studio;
}

void
studio_free(Studio *studio)
{
	camera_free(studio->camera);
	g_hash_table_unref(studio->settings);
	g_free(studio);
}

bool
studio_can_show(const Visit *visit, guint step)
{
	return step < visit->replies->len && !((const Step *)visit->session->steps->pdata[step])->is_background &&
	       reply_is_page(visit->replies->pdata[step]) && visit_page_before(visit, step) != NULL;
}

Reply *
studio_last_page(const Studio *studio, const Visit *visit)
{
	return secrets_hide_in_reply(visit->replies->pdata[visit->replies->len - 1], visit, studio->replay->app);
}

Shot *
studio_shoot(Studio *studio, const Visit *visit, GError **error)
{
	g_autoptr(Reply) reply = studio_last_page(studio, visit);
	GBytes *png = camera_shoot(studio->camera, visit->client, reply, NULL, error);
	const Shot shot = { png, png != NULL ? g_rc_box_acquire(reply) : NULL };

	return png != NULL ? g_memdup2(&shot, sizeof shot) : NULL;
}

static Visit *
visit_steps(Studio *studio, guint nth, guint steps, GError **error)
{
	return replay_visit(studio->replay, nth, steps, studio->replay->subject->time_limit, error);
}

Shot *
studio_shoot_step(Studio *studio, guint nth, guint step, GError **error)
{
	g_autoptr(Visit) visit = visit_steps(studio, nth, step + 1, error);

	return visit != NULL ? studio_shoot(studio, visit, error) : NULL;
}

/* A picture is used again while the page reads the same, so that its clock agrees with the next page's. */
static GBytes *
shoot_setting(Studio *studio, const Visit *visit, const Reply *page, const Action *action, GError **error)
{
	g_autofree char *text = action != NULL ? page_text(action->page) : NULL;
	g_autofree char *key = g_strdup_printf("%s %u %s", visit->session->name, visit->replies->len, text ?: "");
	GBytes *png = g_hash_table_lookup(studio->settings, key);

	if (png != NULL)
		return png;

	g_autoptr(Reply) shown = secrets_hide_in_reply(page, visit, studio->replay->app);
	if ((png = camera_shoot(studio->camera, visit->client, shown, action, error)) != NULL)
		g_hash_table_insert(studio->settings, g_steal_pointer(&key), png);
	return png;
}

bool
studio_write_setting(Studio *studio, guint nth, guint step, const char *folder, GError **error)
{
	g_autoptr(Visit) visit =
	    replay_set_fault(studio->replay, NULL, error) ? visit_steps(studio, nth, step, error) : NULL;
	if (visit == NULL)
		return false;

	const Reply *page = visit->is_late ? NULL : visit_page_before(visit, step);
	if (page == NULL)
		return error_set(error, ERROR_CONFLICT, "The session \"%s\" shows no page before its step %u.",
		                 visit->session->name, step + 1);

	const Step *recorded = visit->session->steps->pdata[step];
	g_autoptr(Action) action = action_find(visit->client, page, recorded);
	g_autofree char *scenario = scenario_draft(action, recorded);
	GBytes *png = shoot_setting(studio, visit, page, action, error);

	return png != NULL && folder_write(folder, CURRENT_PNG, png, error) &&
	       folder_write_text(folder, SCENARIO_TXT, scenario, error);
}

bool
studio_write_unmodified(Studio *studio, guint nth, guint step, const char *folder, GError **error)
{
	g_autoptr(Shot) next = studio_write_setting(studio, nth, step, folder, error)
	                           ? studio_shoot_step(studio, nth, step, error)
	                           : NULL;

	return next != NULL && shot_write(next, folder, "next", error);
}
