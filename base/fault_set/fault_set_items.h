/* Reads and checks items.csv, for fault_set.c. */
#pragma once

#include "base/fault_set/set_contents.h"
#include "base/problems.h"

/* Fills the set's items, files and attribute names from the content of items.csv. */
bool fault_set_read_items(FaultSet *set, GBytes *content, Problems *problems, GError **error);
