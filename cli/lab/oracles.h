/* The commands that compare pages. */
#pragma once

#include "cli/command.h"

CommandMain compare_main, learn_main, evaluate_main;
