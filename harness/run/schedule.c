/* Keeps the workers busy, and replaces those that crash or hang. */
#include "harness/run/schedule.h"

#include "harness/run/jobs.h"
#include "harness/support/clock.h"
#include "harness/support/processors.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    MOST_WORKERS = 256,
    MOST_DEFAULT_WORKERS = 16, /* each holds the device open */
    PACK_PATIENCE = 4, /* however many cases a pack has, it gets at most this many generous time-outs */
    OPENING_SECONDS = 30,
    CLOSING_MILLISECONDS = 10000,
};

typedef enum slot_state { SLOT_EMPTY, SLOT_OPENING, SLOT_IDLE, SLOT_BUSY, SLOT_GIVEN_UP } slot_state;

typedef struct worker_slot {
    slot_state state;
    worker_process process;
    worker_job job;
    double since, deadline;
} worker_slot;

typedef struct scheduler {
    const run_plan *plan;
    run_summary *run;
    backend_options options; /* the workers' */
    double timeout;
    job_queue queue;
    worker_slot *slots;
    size_t slot_count;
    bool started;
    diagnostic *error; /* why the last worker did not open */
    case_result results[MOST_CASES_IN_A_JOB];
} scheduler;

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number) {
    (void)number;
    interrupted = 1;
}

static void set_state(worker_slot *slot, slot_state state, double seconds) {
    slot->state = state;
    slot->since = clock_seconds();
    slot->deadline = slot->since + seconds;
}

static void feed(scheduler *self, worker_slot *slot) {
    if (slot->state == SLOT_EMPTY && (jobs_left(&self->queue) || !self->started)) {
        bool started = worker_start(&slot->process, self->run->cases, &self->options, self->error);
        set_state(slot, started ? SLOT_OPENING : SLOT_GIVEN_UP, OPENING_SECONDS + self->timeout);
    } else if (slot->state == SLOT_IDLE && jobs_left(&self->queue)) {
        slot->job = jobs_take(&self->queue);
        set_state(slot, SLOT_BUSY,
                  slot->job.repeat * MIN(self->timeout * slot->job.count, self->options.timeout));
        /* If it is gone, the next wait finds that out. */
        worker_send(&slot->process, &slot->job);
    }
}

static void take_greeting(scheduler *self, worker_slot *slot, bool answered) {
    worker_greeting greeting = {0};
    if (!answered || !read_exactly(slot->process.socket, &greeting, sizeof greeting)) {
        char fate[128];
        worker_end(&slot->process, 0, fate, sizeof fate);
        error_set(self->error, EXIT_UNCHECKED, "the backend did not open: %s", answered ? fate : "it hung");
    } else if (!greeting.opened) {
        worker_end(&slot->process, 0, NULL, 0);
        *self->error = greeting.error;
    }
    slot->state = slot->process.id ? SLOT_IDLE : SLOT_GIVEN_UP;
    if (slot->state == SLOT_IDLE && !self->started) {
        self->started = true;
        self->queue.packs &= greeting.wants_packs;
        self->run->identity = greeting.identity;
        if (self->plan->started)
            self->plan->started(self->plan->context, self->run);
    }
}

static void take_results(scheduler *self, worker_slot *slot, bool answered) {
    size_t count = slot->job.count;
    if (!answered || !read_exactly(slot->process.socket, self->results, count * sizeof *self->results)) {
        case_result lost = {.verdict = answered ? VERDICT_CRASH : VERDICT_TIMEOUT,
                            .seconds = (clock_seconds() - slot->since) / (double)count};
        worker_end(&slot->process, 0, lost.message, sizeof lost.message);
        if (!answered)
            snprintf(lost.message, sizeof lost.message, "no result within %g s; --timeout gives it longer",
                     slot->deadline - slot->since);
        for (size_t i = 0; i < count; i++)
            self->results[i] = lost;
    }
    for (size_t i = 0; i < count && slot->process.id; i++)
        if (ends_backend(self->results[i].verdict))
            worker_end(&slot->process, 0, NULL, 0);
    slot->state = slot->process.id ? SLOT_IDLE : SLOT_EMPTY;
    jobs_finish(&self->queue, &slot->job, self->results);
}

/* `answered`: it has written something, or closed its socket. Otherwise its time is up. */
static void attend(scheduler *self, worker_slot *slot, bool answered) {
    if (slot->state == SLOT_OPENING) {
        take_greeting(self, slot, answered);
    } else if (slot->state == SLOT_BUSY) {
        take_results(self, slot, answered);
    } else {
        worker_end(&slot->process, 0, NULL, 0);
        slot->state = SLOT_EMPTY;
    }
}

/* False when there is nothing left to wait for. Signals are let in only during the wait, so none is missed.
 */
static bool wait_once(scheduler *self, const sigset_t *while_waiting) {
    struct pollfd sockets[MOST_WORKERS];
    bool waiting = false;
    double deadline = clock_seconds() + 3600;
    for (size_t i = 0; i < self->slot_count; i++) {
        worker_slot *slot = &self->slots[i];
        feed(self, slot);
        sockets[i] = (struct pollfd){.fd = slot->process.id ? slot->process.socket : -1, .events = POLLIN};
        waiting |= slot->state == SLOT_BUSY ||
                   (slot->state == SLOT_OPENING && (jobs_left(&self->queue) || !self->started));
        if (slot->state == SLOT_BUSY || slot->state == SLOT_OPENING)
            deadline = MIN(deadline, slot->deadline);
    }
    if (!waiting)
        return false;
    double seconds = MAX(deadline - clock_seconds(), 0);
    struct timespec span = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
    if (ppoll(sockets, self->slot_count, &span, while_waiting) < 0)
        return true;
    double now = clock_seconds();
    for (size_t i = 0; i < self->slot_count; i++) {
        worker_slot *slot = &self->slots[i];
        bool late = slot->process.id && slot->state != SLOT_IDLE && now >= slot->deadline;
        if (sockets[i].revents || late)
            attend(self, slot, sockets[i].revents != 0);
    }
    return true;
}

static void run_until_done(scheduler *self) {
    struct sigaction on_signal = {.sa_handler = note_interrupt}, on_interrupt, on_terminate;
    sigset_t signals, before;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    interrupted = 0;
    sigprocmask(SIG_BLOCK, &signals, &before);
    sigaction(SIGINT, &on_signal, &on_interrupt);
    sigaction(SIGTERM, &on_signal, &on_terminate);
    /* ppoll lets no signal in while a socket is ready, so each turn opens the mask as well. */
    while (!interrupted && wait_once(self, &before)) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        sigprocmask(SIG_BLOCK, &signals, NULL);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    sigaction(SIGINT, &on_interrupt, NULL);
    sigaction(SIGTERM, &on_terminate, NULL);
}

static void end_workers(scheduler *self) {
    for (size_t i = 0; i < self->slot_count; i++)
        if (self->slots[i].state == SLOT_IDLE)
            worker_dismiss(&self->slots[i].process);
    for (size_t i = 0; i < self->slot_count; i++)
        if (self->slots[i].process.id)
            worker_end(&self->slots[i].process, self->slots[i].state == SLOT_IDLE ? CLOSING_MILLISECONDS : 0,
                       NULL, 0);
}

static size_t worker_count(const scheduler *self) {
    if (self->plan->jobs)
        return MAX(1, MIN(self->run->count, MIN(self->plan->jobs, (uint32_t)MOST_WORKERS)));
    size_t processors = processor_count();
    return MAX(1, MIN(self->run->count, MIN(processors, (size_t)MOST_DEFAULT_WORKERS)));
}

bool run_cases(const run_plan *plan, run_summary *run, diagnostic *error) {
    double started = clock_seconds();
    *run = (run_summary){.selection = run->selection,
                         .options = run->options,
                         .cases = run->cases,
                         .count = run->count,
                         .results = allocate(run->count, sizeof *run->results)};
    scheduler *self = allocate(1, sizeof *self);
    self->plan = plan;
    self->run = run;
    self->error = error;
    self->timeout = run->options->timeout > 0 ? run->options->timeout : DEFAULT_TIMEOUT_SECONDS;
    self->options = *run->options;
    /* The deadlines are kept here; a backend's own must not come first. */
    self->options.timeout = MAX(self->timeout, DEFAULT_TIMEOUT_SECONDS) * PACK_PATIENCE;
    self->queue = jobs_start(plan, run);
    self->slot_count = worker_count(self);
    self->slots = allocate(self->slot_count, sizeof *self->slots);
    error_set(error, EXIT_UNCHECKED, "interrupted before the backend opened");
    run_until_done(self);
    end_workers(self);
    for (size_t i = 0; i < run->count; i++)
        run->verdicts[VERDICT_NOT_RUN] += run->results[i].verdict == VERDICT_NOT_RUN;
    run->incomplete = run->verdicts[VERDICT_NOT_RUN] > 0;
    run->seconds = clock_seconds() - started;
    bool opened = self->started;
    if (opened && run->incomplete && !interrupted)
        error_report(error);
    jobs_free(&self->queue);
    free(self->slots);
    free(self);
    return opened;
}
