/* A process that keeps a backend open and checks the cases that it is sent. */
#ifndef HARNESS_RUN_WORKER_H
#define HARNESS_RUN_WORKER_H

#include "harness/run/result.h"

#include <sys/types.h>

enum { MOST_CASES_IN_A_JOB = 128 };

typedef struct worker_job {
    uint32_t count, repeat;
    bool packed;
    uint32_t cases[MOST_CASES_IN_A_JOB]; /* indices into the run's */
} worker_job;

/* A worker's first message. Then it answers each job with a case_result for each case. */
typedef struct worker_greeting {
    bool opened, wants_packs;
    backend_identity identity;
    diagnostic error;
} worker_greeting;

typedef struct worker_process {
    pid_t id; /* 0: there is none */
    int socket;
} worker_process;

bool worker_start(worker_process *worker, const test_case *cases, const backend_options *options,
                  diagnostic *error);

/* False if the worker is gone. */
bool worker_send(const worker_process *worker, const worker_job *job);

/* Tells it that no more jobs will come; it then closes its backend and exits. */
void worker_dismiss(const worker_process *worker);

/* Gives it this long to exit, then kills it. `fate`, unless NULL, says how it ended. */
void worker_end(worker_process *worker, int milliseconds, char *fate, size_t size);

#endif
