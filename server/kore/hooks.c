/* Kore's calls at the start and end of its processes. */
#include "server/kore/connection.h"
#include "server/kore/dialect.h"
#include "server/kore/dispatch.h"
#include "server/kore/kore.h"
#include "server/request.h"
#include "server/site.h"

#include <kore/seccomp.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <sodium.h>
#include <sys/prctl.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

/*
 * Kore's stock filter kills the calling thread on system calls that glibc and libpq need, which hangs the
 * server. Rules given here come first, so ending with "allow" replaces that filter by a short list of
 * refusals.
 */
void
kore_seccomp_hook(void)
{
	static struct sock_filter rules[] = {
		KORE_SYSCALL_DENY(execve, EPERM),
		KORE_SYSCALL_DENY(execveat, EPERM),
#ifndef __SANITIZE_ADDRESS__ /* LeakSanitizer needs it */
		KORE_SYSCALL_DENY(ptrace, EPERM),
#endif
		KORE_SYSCALL_DENY(process_vm_writev, EPERM),
		KORE_SYSCALL_DENY(mount, EPERM),
		KORE_SYSCALL_DENY(unshare, EPERM),
		KORE_SYSCALL_DENY(bpf, EPERM),
		KORE_BPF_RET(SECCOMP_RET_ALLOW),
	};

	kore_seccomp_filter("flinch", rules, KORE_FILTER_LEN(rules));
}

/* On SIGHUP Kore would reload this module under its running threads. */
static void
forbid_reload(void)
{
	signal(SIGHUP, SIG_IGN);
}

void
kore_parent_configure(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv)
{
	setvbuf(stdout, NULL, _IOLBF, 0); /* Kore logs with printf */
	forbid_reload();
}

static void
do_nothing(G_GNUC_UNUSED void *data, G_GNUC_UNUSED u_int64_t now)
{
}

static void
report_ready(void)
{
	int ready = whole_number(g_getenv(SITE_READY_FD), G_MAXINT);

	if (!worker->restarted && write(ready, "", 1) != 1)
		fatal("flinch serve is gone");
}

void
kore_worker_configure(void)
{
	forbid_reload();
	prctl(PR_SET_PDEATHSIG, SIGTERM); /* an orphaned worker would keep the port */
	mallopt(M_MXFAST, 0); /* each request frees a 16 KB buffer, which makes glibc sweep its fast bins */
	if (sodium_init() < 0)
		fatal("libsodium cannot start");

	/* Kore's loop looks at signals and time-outs only when something wakes it. */
	kore_timer_add(do_nothing, 100, NULL, 0);
	dispatch_start(connection_decide_upload);
	report_ready();
}

/* Kore drops much of its own memory on the way out, so leaks must be looked for before that. */
static void
check_for_leaks(void)
{
#ifdef __SANITIZE_ADDRESS__
	prctl(PR_SET_DUMPABLE, 1);
	/* The route's compiled pattern is referenced only from one of Kore's pools, where the sanitizer does not
	 * look. */
	const struct kore_domain *domain = TAILQ_FIRST(&LIST_FIRST(&kore_servers)->domains);
	__lsan_register_root_region(KORE_FIRST_ROUTE(domain), sizeof *KORE_FIRST_ROUTE(domain));
	__lsan_do_leak_check();
#endif
}

void
kore_worker_teardown(void)
{
	dispatch_stop();
	check_for_leaks();
}

void
kore_parent_teardown(void)
{
	check_for_leaks();
}
