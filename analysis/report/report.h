/* The report and the files that go with it. docs/report.md lists them. */
#pragma once

#include "analysis/report/analysis.h"

/* The content of report.html's <body>. It is among the outputs only for a request with an `item_link`, which
 * comes from the console. */
#define REPORT_BODY "report-body.html"

/* summary.json, and then all the other files. analysis.json is among them; ratings.csv and survey.csv are
 * not. */
Outputs *analysis_files(const Analysis *analysis);

/* The findings in a few lines, for a terminal. */
GBytes *report_brief(const Analysis *analysis);

/* Exactly what the one <style> element of report.html holds, for the hash in a Content-Security-Policy. */
const char *report_style(void);
