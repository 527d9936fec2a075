/* Trains a model, and says what it weighs and how well it does. */
#pragma once

#include "lab/result/result.h"
#include "lab/severity/model/training.h"

/* `model` gets the one that learned from all ratings. */
Result *train_model(const Training *training, double recall, guint seed, SeverityModel **model);
