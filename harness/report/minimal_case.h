/* A failing case cut down for a bug report. */
#ifndef HARNESS_REPORT_MINIMAL_CASE_H
#define HARNESS_REPORT_MINIMAL_CASE_H

#include "harness/run/result.h"

/* The mode of the first mismatch, or else the case's first. */
uint32_t telling_mode(const test_case *test, const case_result *result);

/* The case in that mode, with one row, or one workgroup where its rows work together. After a mismatch, the
 * one expected value is written out, so the file needs neither reference/ nor the model. */
test_case minimal_case(const test_case *test, const case_result *result, memory_pool *pool);

#endif
