/* A plan as sentences, JSON and a chart. The command, the console and a simulation all show these. */
#pragma once

#include "analysis/planning/plan.h"
#include "analysis/report/outputs.h"

/* plan.json. Its `sentences` give the answer, and what to change. */
cJSON *plan_to_json(const Plan *plan);

/* The context of templates/plan/: the same with figures in words, and with the chart. */
cJSON *plan_view(const Plan *plan);

GBytes *plan_text(const Plan *plan);

/* plan.html, plan.txt, plan.json and plan.svg. */
Outputs *plan_files(const Plan *plan);
