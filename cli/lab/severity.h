/* The commands that put ratings to work. */
#pragma once

#include "cli/command.h"

CommandMain cluster_main, prioritize_main, train_main, rate_main;

/* These read screenshots, so they run in flinch-subject. */
CommandMain columns_main, predict_main;
