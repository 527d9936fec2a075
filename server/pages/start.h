/* The page before the first trial: the instructions, the choice of reward, and the background questions. */
#pragma once

#include "server/request.h"
#include "study/raters/rater.h"

Response *start_page(const Request *request, const Rater *rater, GError **error);
