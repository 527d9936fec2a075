#pragma once

#include <glib.h>

/* The first `count` whole numbers in a random order, or in their own if there is no `random`. */
guint *shuffled_indexes(guint count, GRand *random);
