/* From a study to the assumptions of its plan, and from a plan to its settings. */
#pragma once

#include "analysis/planning/plan.h"
#include "study/study.h"

/* Takes the study's items, scale, margins, lists and payment. The assumptions borrow its currency. */
bool study_assumptions(Db *db, const Study *study, Assumptions *assumptions, GError **error);

/* Adds what a simulation was asked for: the first part of Study.simulation. */
void assumptions_take_simulation(Assumptions *assumptions, const cJSON *simulation);

/* In the caller's transaction. Only a draft takes a plan. */
bool study_apply_plan(Db *db, int study_id, const Plan *plan, GError **error);
