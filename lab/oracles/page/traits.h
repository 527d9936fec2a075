/* What each element of HTML is for. */
#pragma once

#include "lab/oracles/page/page.h"

/* By its name and attributes. TRAIT_UNSEEN is its own, not what it inherits. */
Trait traits_of(const PageNode *element);
