/* Kore's configuration file. `flinch serve` writes it, so this header includes none of Kore's. */
#pragma once

typedef struct {
	const char *host; /* numeric */
	int port;
	int module_fd;     /* flinch-server.so */
	int run_folder_fd; /* the folder for Kore's pid file */
	int spool_fd;      /* the folder for large uploads */
} ServerConfig;

char *server_config_text(const ServerConfig *config);
