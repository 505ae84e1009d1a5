#include "harness/sweep/sweep.h"

#include "harness/report/progress.h"
#include "harness/sweep/program.h"
#include "reference/model/model.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A GPU's part of a chunk is small beside the model's, so a few openings of it serve any number of threads.
 */
enum { MOST_GPU_OPENINGS = 6, POISON = 0xa5 };

typedef struct job_state {
    backend_request request;
    uint32_t *code;
    uint64_t next_chunk, chunks_left;
} job_state;

typedef struct sweeper {
    const sweep_plan *plan;
    job_state *states;
    uint32_t chunk_step; /* the number of shards */
    size_t most_words;
    pthread_barrier_t all_done;

    pthread_mutex_t lock; /* of all that follows, and of the jobs' tallies and errors */
    pthread_cond_t device_freed;
    size_t next_job, next_finished;
    backend **idle;
    size_t idle_count, open_count, most_open;
    bool opening;
    progress bar;
} sweeper;

/* Waits for an idle device, or opens another. NULL if the last was lost and it cannot be opened again. */
static backend *take_device(sweeper *self) {
    backend *device = NULL;
    pthread_mutex_lock(&self->lock);
    while (!device && self->most_open) {
        if (self->idle_count) {
            device = self->idle[--self->idle_count];
        } else if (self->opening || self->open_count >= self->most_open) {
            pthread_cond_wait(&self->device_freed, &self->lock);
        } else {
            self->opening = true;
            pthread_mutex_unlock(&self->lock);
            device = backend_open(self->plan->options, &(diagnostic){0});
            pthread_mutex_lock(&self->lock);
            self->opening = false;
            self->open_count += device != NULL;
            if (!device)
                self->most_open = self->open_count;
            pthread_cond_broadcast(&self->device_freed);
        }
    }
    pthread_mutex_unlock(&self->lock);
    return device;
}

static void return_device(sweeper *self, backend *device, bool lost) {
    if (lost)
        device->close(device);
    pthread_mutex_lock(&self->lock);
    if (lost)
        self->open_count--;
    else
        self->idle[self->idle_count++] = device;
    pthread_cond_signal(&self->device_freed);
    pthread_mutex_unlock(&self->lock);
}

typedef struct chunk_work {
    size_t job;
    uint64_t chunk;
    uint32_t *expected, *actual;
    sweep_tally tally;
    char error[sizeof((sweep_job *)0)->error];
} chunk_work;

static bool run_on_device(sweeper *self, backend_request request, chunk_work *work) {
    backend *device = take_device(self);
    request.memory = work->actual;
    backend_status status = device ? device->run(device, &request) : BACKEND_LOST;
    if (status != BACKEND_OK)
        snprintf(work->error, sizeof work->error, "%s",
                 device ? device->error : "the device cannot be opened again");
    if (device)
        return_device(self, device, status == BACKEND_LOST || status == BACKEND_TIMED_OUT);
    return status == BACKEND_OK;
}

/* The model writes every result, so only the device's memory is poisoned. */
static void run_chunk(sweeper *self, chunk_work *work) {
    const sweep_domain *domain = &self->plan->jobs[work->job].domain;
    backend_request request = self->states[work->job].request;
    request.groups = sweep_values_in(domain, work->chunk) / (SWEEP_LANES * domain->values_per_lane);
    sweep_put_operands(domain, work->chunk, work->expected);
    memcpy(work->actual, work->expected, domain->results_at * sizeof(uint32_t));
    memset(work->actual + domain->results_at, POISON,
           (domain->memory_words - domain->results_at) * sizeof(uint32_t));
    if (!run_on_device(self, request, work))
        return;
    model_dispatch dispatch = {.guest = &request.guest,
                               .groups = request.groups,
                               .memory = work->expected,
                               .memory_words = request.memory_words};
    if (model_run(&dispatch) == MODEL_OK)
        tally_chunk(&work->tally, domain, work->chunk, work->expected, work->actual);
    else
        snprintf(work->error, sizeof work->error, "the model has no answer: %s", dispatch.error);
}

static bool take_chunk(sweeper *self, chunk_work *work) {
    for (; self->next_job < self->plan->job_count; self->next_job++) {
        job_state *state = &self->states[self->next_job];
        if (state->next_chunk < sweep_chunk_count(&self->plan->jobs[self->next_job].domain)) {
            work->job = self->next_job;
            work->chunk = state->next_chunk;
            state->next_chunk += self->chunk_step;
            return true;
        }
    }
    return false;
}

static void announce_finished_jobs(sweeper *self) {
    const sweep_plan *plan = self->plan;
    for (; self->next_finished < plan->job_count && !self->states[self->next_finished].chunks_left;
         self->next_finished++) {
        progress_hide(&self->bar);
        plan->finished(plan->context, &plan->jobs[self->next_finished]);
    }
}

static void finish_chunk(sweeper *self, chunk_work *work) {
    sweep_job *job = &self->plan->jobs[work->job];
    if (*work->error)
        memcpy(job->error, work->error, sizeof job->error);
    tally_merge(&job->tally, &work->tally);
    progress_advance(&self->bar, sweep_values_in(&job->domain, work->chunk), work->tally.wrong);
    free(work->tally.classes);
    work->tally = (sweep_tally){0};
    *work->error = '\0';
    self->states[work->job].chunks_left--;
    announce_finished_jobs(self);
}

static void *work_through_chunks(void *context) {
    sweeper *self = context;
    chunk_work work = {.expected = allocate(self->most_words, sizeof(uint32_t)),
                       .actual = allocate(self->most_words, sizeof(uint32_t))};
    pthread_mutex_lock(&self->lock);
    while (take_chunk(self, &work)) {
        if (!*self->plan->jobs[work.job].error) {
            pthread_mutex_unlock(&self->lock);
            run_chunk(self, &work);
            pthread_mutex_lock(&self->lock);
        }
        finish_chunk(self, &work);
    }
    pthread_mutex_unlock(&self->lock);
    free(work.expected);
    free(work.actual);

    /* An adapter dies with the thread that started it, so none leaves before all devices are closed. */
    pthread_barrier_wait(&self->all_done);
    pthread_mutex_lock(&self->lock);
    for (; self->idle_count; self->idle_count--)
        self->idle[self->idle_count - 1]->close(self->idle[self->idle_count - 1]);
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

/* Chunks are dealt to the shards in turn, across jobs too, so that short jobs also spread. Returns how many
 * this shard has. */
static uint64_t prepare_jobs(sweeper *self) {
    const sweep_plan *plan = self->plan;
    uint64_t next = plan->shard.count ? plan->shard.index - 1 : 0, values = 0, chunks = 0;
    for (size_t i = 0; i < plan->job_count; i++) {
        const sweep_domain *domain = &plan->jobs[i].domain;
        job_state *state = &self->states[i];
        state->code = sweep_program(domain, &state->request);
        for (state->next_chunk = next; next < sweep_chunk_count(domain); next += self->chunk_step) {
            values += sweep_values_in(domain, next);
            state->chunks_left++;
        }
        next -= sweep_chunk_count(domain);
        chunks += state->chunks_left;
        self->most_words = MAX(self->most_words, domain->memory_words);
    }
    self->bar = progress_start("values", values);
    return chunks;
}

void sweep_run(const sweep_plan *plan, backend *device) {
    sweeper self = {.plan = plan,
                    .states = allocate(plan->job_count, sizeof *self.states),
                    .chunk_step = MAX(1, plan->shard.count),
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .device_freed = PTHREAD_COND_INITIALIZER,
                    .idle_count = 1,
                    .open_count = 1};
    uint64_t chunks = prepare_jobs(&self);
    size_t thread_count = MAX(1, MIN(plan->threads, chunks)), started = 1;
    self.most_open = device->identity.is_gpu ? MIN(thread_count, MOST_GPU_OPENINGS) : thread_count;
    self.idle = allocate(self.most_open, sizeof(backend *));
    self.idle[0] = device;
    announce_finished_jobs(&self);

    /* The lock holds the threads back until it is known how many the system gave. */
    pthread_t *threads = allocate(thread_count, sizeof *threads);
    pthread_mutex_lock(&self.lock);
    while (started < thread_count && pthread_create(&threads[started], NULL, work_through_chunks, &self) == 0)
        started++;
    pthread_barrier_init(&self.all_done, NULL, started);
    pthread_mutex_unlock(&self.lock);
    work_through_chunks(&self);
    for (size_t i = 1; i < started; i++)
        pthread_join(threads[i], NULL);
    progress_hide(&self.bar);

    pthread_barrier_destroy(&self.all_done);
    for (size_t i = 0; i < plan->job_count; i++)
        free(self.states[i].code);
    free(self.states);
    free(self.idle);
    free(threads);
}
