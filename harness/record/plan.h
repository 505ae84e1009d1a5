/* What `record` measures. */
#ifndef HARNESS_RECORD_PLAN_H
#define HARNESS_RECORD_PLAN_H

#include "harness/case/load.h"

/* Some of the rows and modes of one run. */
typedef struct planned_run {
    const test_case *test;
    uint32_t run;
    const uint32_t *modes;
    size_t mode_count;
    size_t row_count;
} planned_run;

/* It starts as {0}. The runs of a case are together. */
typedef struct record_plan {
    planned_run *runs;
    size_t count;
    uint64_t bytes; /* of the recording, at most */
    memory_pool pool;
} record_plan;

/* `most_rows` limits each run, and is 0 for no limit. `isa` is WC_ISA_COUNT for any. */
void plan_all(record_plan *plan, const case_list *cases, wc_isa isa, size_t most_rows);

/* What is disputed, then opcodes that no case in `measured` has run on hardware, then the modes that the
 * other opcodes lack, for as long as the recording stays small enough for a pull request. */
void plan_wanted(record_plan *plan, const case_list *cases, const case_list *measured, wc_isa isa,
                 size_t most_rows);

/* Which of the run's own rows is the plan's `index`-th. */
size_t planned_row(const planned_run *planned, size_t index);

void plan_free(record_plan *plan);

#endif
