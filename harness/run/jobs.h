/* What is left to run, and what each attempt means: a failure is believed once it has shown alone. */
#ifndef HARNESS_RUN_JOBS_H
#define HARNESS_RUN_JOBS_H

#include "harness/run/schedule.h"
#include "harness/run/worker.h"

typedef struct case_history case_history;

typedef struct job_queue {
    const run_plan *plan;
    run_summary *run;
    case_history *histories;
    uint32_t *order; /* of the cases; those that can share a pack are neighbours */
    size_t next;
    uint32_t *reruns;
    size_t rerun_count;
    bool packs; /* may be turned off until the first job is taken */
} job_queue;

job_queue jobs_start(const run_plan *plan, run_summary *run);
void jobs_free(job_queue *queue);

bool jobs_left(const job_queue *queue);
worker_job jobs_take(job_queue *queue);

/* Gives each case its verdict, or queues it to run again. */
void jobs_finish(job_queue *queue, const worker_job *job, const case_result *results);

#endif
