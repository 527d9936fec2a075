/*
 * The summary as the report's templates, tables and charts see it. To its keys, the view adds:
 *
 *   title, notes, item_link, unused_columns, attribute_names, version, size_in_words
 *   of_faults                    whether the origins are Flinch's own, so that items can be called faults
 *   has_controls                 whether `faulty` differs from the whole
 *   main, others                 the main comparison or null, and the other ones against the reference
 *   survey_main, survey_others   the same for the comparisons with the survey
 *   seeded                       the group that question 4 is about
 *   top_attribute                the largest rise that stands after correction, or else the largest
 *   worst_item, disputed_item    the first of their lists
 *   findings                     each question's number, question and answer; also as q1 to q7
 *
 * A comparison gains `contrast`, its headline, and `name_a` and `name_b` for sentences; a group gains `name`.
 * A test gains `rejected`, an estimate `is_negative`, and the headline's fit `single_is` and `average_is`.
 */
#pragma once

#include "analysis/report/analysis.h"
#include "analysis/report/tree.h"

cJSON *view_new(const Analysis *analysis);

/* Adds running text from a template, whose line breaks and indents become single spaces. */
void view_add_prose(cJSON *view, const char *name, const char *template_name);
