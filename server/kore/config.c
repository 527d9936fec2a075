#include "server/kore/config.h"

#include "server/head_filter.h"
#include "server/kore/dialect.h"

#include <sys/resource.h>

enum {
	MOST_CONNECTIONS = 4096,
	SPARE_DESCRIPTORS = 128,
};

static int
descriptor_limit(void)
{
	struct rlimit limit;

	getrlimit(RLIMIT_NOFILE, &limit);
	return MIN(limit.rlim_max - SPARE_DESCRIPTORS, MOST_CONNECTIONS + SPARE_DESCRIPTORS);
}

/* docs/architecture.md gives the reasons. There is no access log, which would hold addresses and tokens. */
char *
server_config_text(const ServerConfig *config)
{
	return g_strdup_printf("load /proc/self/fd/%d\n"
	                       "pidfile /proc/self/fd/%d/kore-%d.pid\n" KORE_CONFIG_USER "workers 1\n"
	                       "worker_set_affinity 0\n"
	                       "worker_max_connections %d\n"
	                       "worker_rlimit_nofiles %d\n"
	                       "http_request_limit 8192\n"
	                       "http_request_ms 60000\n"
	                       "http_header_max %d\n"
	                       "http_body_max %" G_GUINT64_FORMAT "\n"
	                       "http_body_disk_offload %d\n"
	                       "http_body_disk_path /proc/self/fd/%d\n"
	                       "http_keepalive_time 75\n"
	                       "http_hsts_enable 0\n"
	                       "http_server_version flinch\n"
	                       "server flinch {\n"
	                       "  tls no\n"
	                       "  bind %s %d flinch_connect\n"
	                       "}\n"
	                       "domain * {\n"
	                       "  attach flinch\n" KORE_CONFIG_ROUTE "}\n",
	                       config->module_fd, config->run_folder_fd, getpid(),
	                       descriptor_limit() - SPARE_DESCRIPTORS, descriptor_limit(), LONGEST_HEAD,
	                       LARGEST_UPLOAD, LARGEST_FORM, config->spool_fd, config->host, config->port);
}
