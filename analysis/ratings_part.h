/* A part of some ratings, to be analysed by itself. */
#pragma once

#include "analysis/ratings.h"

/*
 * The ratings in `source` by the raters who are in (NULL: all), of the items that `other` has too. The items
 * have the origins, applications and families of `other`, and no attributes. It borrows the text of both.
 * Time O(ratings + items + raters).
 */
Ratings *ratings_part(const Ratings *source, const bool *is_rater_in, const Ratings *other);
