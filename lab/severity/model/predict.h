/* A model's predictions for items. */
#pragma once

#include "lab/result/result.h"
#include "lab/severity/model/model.h"

/* `csv` gets the table that `flinch lab prioritize` reads. */
Result *predict_items(const SeverityModel *model, const ItemValues *values, GBytes **csv, GError **error);
