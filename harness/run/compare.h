/* Holds what a backend gave against what is right. */
#ifndef HARNESS_RUN_COMPARE_H
#define HARNESS_RUN_COMPARE_H

#include "harness/run/result.h"

/* Some of a run's rows, one after another. */
typedef struct row_batch {
    const test_case *test;
    const case_run *run;
    size_t first, count;
    const uint32_t *inputs, *actual;
    const bool *unwritten; /* for each output, or NULL if all were written */
} row_batch;

/* Judges the rows in one mode, and adds to the result. */
void compare_rows(const row_batch *batch, uint32_t mode, case_result *result);

#endif
