/* Runs sweeps on a backend and on the model, on all cores and in constant memory. */
#ifndef HARNESS_SWEEP_SWEEP_H
#define HARNESS_SWEEP_SWEEP_H

#include "harness/case/load.h"
#include "harness/sweep/tally.h"

typedef struct sweep_job {
    sweep_domain domain;
    sweep_tally tally;
    char error[600]; /* why it was given up, or "" */
} sweep_job;

typedef struct sweep_plan {
    sweep_job *jobs;
    size_t job_count;
    const backend_options *options; /* for opening the device again, where one opening cannot keep up */
    uint32_t threads;
    shard_choice shard;
    void (*finished)(void *context, sweep_job *job); /* called in the jobs' order, one at a time */
    void *context;
} sweep_plan;

/* It takes `device` over, and closes it. */
void sweep_run(const sweep_plan *plan, backend *device);

#endif
