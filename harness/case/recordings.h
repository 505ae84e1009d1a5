/* Answers for the rows that ask for them, from reference/recorded/. */
#ifndef HARNESS_CASE_RECORDINGS_H
#define HARNESS_CASE_RECORDINGS_H

#include "harness/case/load.h"

/* Gives each case that asks for answers its `recordings`: those with the same ISA, code and set-up. */
bool attach_recordings(case_list *list, diagnostic *error);

/* For `count` rows in one mode, fills in each output that a recording has and whose entry in `origins` is
 * NULL, and sets that entry. Both arrays hold output_count entries a row. */
void recorded_answers(const test_case *test, uint32_t mode, const uint32_t *inputs, size_t count,
                      uint32_t *expected, const value_origin **origins);

#endif
