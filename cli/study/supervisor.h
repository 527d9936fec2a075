/*
 * Keeps the private PostgreSQL running for as long as any command uses it. Each command has a keeper: a small
 * process that outlives it however it ends, and stops PostgreSQL if no other keeper is left.
 */
#pragma once

#include "cli/study/postgres.h"

typedef struct Keeper Keeper;

/* Returns once PostgreSQL answers. This forks, so call it before any thread exists. */
Keeper *keeper_start(const Postgres *postgres, const char *private_folder, GError **error);

/* True only if something has killed it. */
bool keeper_is_gone(const Keeper *keeper);

/* Returns once the keeper has done its part. */
void keeper_dismiss(Keeper *keeper);
