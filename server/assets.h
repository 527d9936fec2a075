/* Serves the files of static/. */
#pragma once

#include "server/handler.h"

Handler asset_get;

/* The address that static/ is served under. It changes with the files, so browsers can cache them forever. */
const char *assets_address(void);
