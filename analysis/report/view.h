/*
 * The summary as the report's templates, tables and charts see it. To its keys, the view adds:
 *
 *   title, notes, item_link, unused_columns, attribute_names, version, size_in_words
 *   of_faults                    whether the origins are Flinch's own, so that items can be called faults
 *   of_seeded                    whether seeded faults are set against real ones
 *   is_ranked_by_model           whether the worst items are ranked by their adjusted means
 *   has_controls                 whether `faulty` differs from the whole
 *   main, others                 the main comparison or null, and the other ones against the reference
 *   differing_pairs              how many comparisons show a difference
 *   unflagged_main               `main` without the flagged raters; do_flags_matter if its verdicts differ
 *   survey_main, survey_others   the same for the comparisons with the survey
 *   seeded                       the group that question 4 is about
 *   top_attribute                the largest rise that stands after correction, or else the largest
 *   worst_item, disputed_item    the first of their lists
 *   findings                     each question's number, question, answer and more; also as q1 to q7
 *
 * A comparison gains `contrast`, its headline, and `name_a` and `name_b` for sentences; a group gains `name`.
 * A test gains `rejected`, an estimate `is_negative` and `excludes_zero`, the headline's fit `single_is` and
 * `average_is`, `seeded.constant` gains `varies`, and `kruskal` `is_undecidable`.
 */
#pragma once

#include "analysis/report/analysis.h"
#include "base/json_path.h"

cJSON *report_view_new(const Analysis *analysis);
