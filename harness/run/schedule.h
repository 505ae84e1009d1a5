/* Runs cases in worker processes, so that a crash, a hang or a lost device costs one case. */
#ifndef HARNESS_RUN_SCHEDULE_H
#define HARNESS_RUN_SCHEDULE_H

#include "harness/run/result.h"

typedef struct run_plan {
    uint32_t jobs;   /* 0: one for each processor */
    uint32_t repeat; /* run each case this many times; 0 is once */
    bool no_pack;
    /* Either may be NULL. `started` is called once the backend's identity is known. */
    void (*started)(void *context, const run_summary *run);
    void (*finished)(void *context, const run_summary *run, size_t index);
    void *context;
} run_plan;

/* The caller sets run's `options`, `cases` and `count`, and this fills in the rest. It fails only if the
 * backend cannot be opened. Ctrl-C ends it early, with what had finished. */
bool run_cases(const run_plan *plan, run_summary *run, diagnostic *error);

#endif
