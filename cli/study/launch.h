/* Runs the distribution's `kore` with Flinch's module. */
#pragma once

#include "cli/study/store.h"

typedef struct {
	const Store *store;
	const char *host; /* numeric */
	int port;
	const char *base_url;
	const char *signing_key;
	const char *proxies;
} Launch;

/* Returns Kore's process once it serves requests, or 0. */
GPid launch_kore(const Launch *launch, GError **error);

/* Keeps the database running until Kore ends. SIGINT or SIGTERM stops Kore; any other end is an error. */
bool launch_wait(GPid kore, Store *store, GError **error);
