/* The commands that design tests and say when to stop. */
#pragma once

#include "cli/command.h"

CommandMain tests_main;
CommandMain growth_main;
CommandMain coverage_main;
