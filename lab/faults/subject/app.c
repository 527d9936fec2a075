#include "lab/faults/subject/app.h"

#include "base/folder.h"
#include "lab/faults/subject/mirror.h"

#include <arpa/inet.h>
#include <errno.h>

enum {
	POLL_US = 2000,
	LOG_TAIL_BYTES = 2000,
};

App *
app_new(const Subject *subject, GError **error)
{
	g_autoptr(App) app = g_new0(App, 1);

	process_catch_interrupts();
	app->subject = subject;
	if (!subject_check_output(subject, g_get_tmp_dir(), error) ||
	    (app->scratch = g_dir_make_tmp("flinch-lab-XXXXXX", error)) == NULL)
		return NULL;
	app->copy = g_build_filename(app->scratch, "source", NULL);
	return app_set_fault(app, NULL, error) ? g_steal_pointer(&app) : NULL;
}

void
app_free(App *app)
{
	app_stop(app);
	if (app->scratch != NULL)
		folder_remove(app->scratch);
	g_free(app->scratch);
	g_free(app->copy);
	g_free(app->coverage);
	g_free(app);
}

static GStrv
environment_new(const App *app)
{
	g_autofree char *port = g_strdup_printf("%u", app->port);
	GStrv environment = g_get_environ();

	environment = g_environ_setenv(environment, "PORT", port, true);
	environment = g_environ_setenv(environment, "SUBJECT", app->subject->folder, true);
	environment = g_environ_setenv(environment, "SCRATCH", app->scratch, true);
	return g_environ_setenv(environment, "COVERAGE", app->coverage != NULL ? app->coverage : "", true);
}

static struct sockaddr_in
loopback(guint16 port)
{
	return (struct sockaddr_in){ AF_INET, htons(port), { htonl(INADDR_LOOPBACK) } };
}

static bool
pick_port(App *app, GError **error)
{
	struct sockaddr_in address = loopback(0);
	socklen_t size = sizeof address;
	int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
	bool is_picked = (bind(probe, (struct sockaddr *)&address, size) == 0 &&
	                  getsockname(probe, (struct sockaddr *)&address, &size) == 0) ||
	                 error_set(error, ERROR_UNAVAILABLE, "No port is free: %s.", g_strerror(errno));

	close(probe);
	app->port = ntohs(address.sin_port);
	return is_picked;
}

static bool
is_listening(const App *app)
{
	struct sockaddr_in address = loopback(app->port);
	int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
	bool is_open = connect(probe, (struct sockaddr *)&address, sizeof address) == 0;

	close(probe);
	return is_open;
}

static bool
fail_to_start(App *app, const char *log_path, GError **error)
{
	bool has_ended = process_has_ended(app->process);
	g_autofree char *log = NULL;
	size_t size = 0;

	app_stop(app);
	g_file_get_contents(log_path, &log, &size, NULL);
	return error_set(error, ERROR_CONFLICT,
	                 "The subject's \"start\" command %s. It must stay in the foreground and serve HTTP on "
	                 "127.0.0.1:$PORT.%s%s",
	                 has_ended ? "ended" : "did not listen within " G_STRINGIFY(APP_START_SECONDS) " seconds",
	                 size > 0 ? " It said:\n" : "",
	                 size > 0 ? g_strchomp(log + size - MIN(size, LOG_TAIL_BYTES)) : "");
}

bool
app_start(App *app, GError **error)
{
	if (app->process != NULL && !process_has_ended(app->process))
		return true;
	app_stop(app);
	if (!pick_port(app, error))
		return false;

	g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
	g_autofree char *log = g_build_filename(app->scratch, "log", NULL);
	g_auto(GStrv) environment = environment_new(app);
	gint64 deadline = g_get_monotonic_time() + APP_START_SECONDS * G_TIME_SPAN_SECOND;

	unlink(log);
	g_subprocess_launcher_set_cwd(launcher, app->copy);
	g_subprocess_launcher_set_environ(launcher, environment);
	g_subprocess_launcher_set_stdout_file_path(launcher, log);
	app->process = process_start_in_group(
	    launcher, (const char *[]){ "/bin/sh", "-c", app->subject->start, NULL }, error);
	while (app->process != NULL && process_may_continue(error)) {
		if (process_has_ended(app->process) || g_get_monotonic_time() > deadline)
			return fail_to_start(app, log, error);
		if (is_listening(app))
			return true;
		g_usleep(POLL_US);
	}
	return false;
}

void
app_stop(App *app)
{
	g_clear_pointer(&app->process, process_end);
}

/* Patches come from git, with a/ and b/ before their paths, or from diff, with or without a folder. */
static bool
apply_patch(const App *app, GBytes *patch, GError **error)
{
	const char *argv[] = { "patch",    "-p1",       "--force", "--fuzz=0", "--no-backup-if-mismatch",
		                   "--binary", "--dry-run", NULL };
	g_autoptr(GBytes) fits_as_is = NULL;
	g_autoptr(GBytes) fits = process_run(argv, app->copy, NULL, patch, NULL);

	if (fits == NULL) {
		argv[1] = "-p0";
		fits_as_is = process_run(argv, app->copy, NULL, patch, NULL);
	}
	argv[1] = fits_as_is != NULL ? "-p0" : "-p1";
	argv[G_N_ELEMENTS(argv) - 2] = NULL;

	g_autoptr(GBytes) done = process_run(argv, app->copy, NULL, patch, error);
	if (done == NULL && process_may_continue(NULL))
		g_prefix_error(error, "the patch does not fit the subject's source:\n");
	return done != NULL;
}

bool
app_set_fault(App *app, GBytes *patch, GError **error)
{
	if (app->subject->restarts)
		app_stop(app);
	return folder_mirror(app->subject->source, app->copy, error) &&
	       (patch == NULL || apply_patch(app, patch, error));
}

static bool
mirror_state(const App *app, const char *from, const char *to, GError **error)
{
	for (char **path = app->subject->state; *path != NULL; path++) {
		g_autofree char *original = g_build_filename(from, *path, NULL);
		g_autofree char *copy = g_build_filename(to, *path, NULL);

		if (!folder_mirror(original, copy, error))
			return false;
	}
	return true;
}

static bool
run_state_command(const App *app, const char *key, const char *command, const char *name, GError **error)
{
	if (command == NULL)
		return true;

	g_autofree char *folder = g_build_filename(app->scratch, "dumps", name, NULL);
	g_auto(GStrv) environment = g_environ_setenv(environment_new(app), "STATE", folder, true);

	g_mkdir_with_parents(folder, 0700);

	g_autoptr(GBytes) output =
	    process_run((const char *[]){ "/bin/sh", "-c", command, NULL }, app->copy, environment, NULL, error);
	if (output == NULL && process_may_continue(NULL))
		g_prefix_error(error, "The subject's \"%s\" command failed:\n", key);
	return output != NULL;
}

bool
app_save_state(App *app, const char *name, GError **error)
{
	g_autofree char *folder = g_build_filename(app->scratch, "states", name, NULL);

	return mirror_state(app, app->copy, folder, error) &&
	       run_state_command(app, "save", app->subject->save, name, error);
}

bool
app_restore_state(App *app, const char *name, GError **error)
{
	g_autofree char *folder = g_build_filename(app->scratch, "states", name, NULL);

	return mirror_state(app, folder, app->copy, error) &&
	       run_state_command(app, "restore", app->subject->restore, name, error);
}
