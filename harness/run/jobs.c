#include "harness/run/jobs.h"

#include "harness/case/traits.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* These keep a job short beside the whole run, so that workers finish together. They do not depend on the
 * number of workers, so that packs, and with them the caches, do not either. */
enum { JOBS_WANTED = 32, LEAST_CASES_IN_A_JOB = 16, MOST_VALUES_IN_A_JOB = 1 << 20 };

struct case_history {
    uint64_t pack_key;
    isa_opcode opcode;    /* cases of one opcode often have a module in common */
    case_result *failure; /* the attempt that is being checked, or NULL */
    bool failed_packed;
    /* When a whole program fails, all its cases do. The first of them keeps count for the rest. */
    case_history *first_of_pack;
    size_t unresolved;
    bool explained;
};

static int by_pack_key(const void *first, const void *second, void *context) {
    const case_history *histories = context;
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    if (histories[a].pack_key != histories[b].pack_key)
        return histories[a].pack_key > histories[b].pack_key ? -1 : 1;
    if (histories[a].opcode != histories[b].opcode)
        return histories[a].opcode < histories[b].opcode ? -1 : 1;
    return a < b ? -1 : 1;
}

job_queue jobs_start(const run_plan *plan, run_summary *run) {
    job_queue queue = {.plan = plan, .run = run, .packs = !plan->no_pack};
    queue.histories = allocate(run->count, sizeof *queue.histories);
    queue.order = allocate(run->count, sizeof *queue.order);
    queue.reruns = allocate(run->count, sizeof *queue.reruns);
    for (uint32_t i = 0; i < run->count; i++) {
        queue.order[i] = i;
        queue.histories[i].pack_key = queue.packs ? pack_key(&run->cases[i]) : 0;
        queue.histories[i].opcode = queue.histories[i].pack_key ? case_opcode(&run->cases[i]) : OP_COUNT;
    }
    qsort_r(queue.order, run->count, sizeof *queue.order, by_pack_key, queue.histories);
    return queue;
}

void jobs_free(job_queue *queue) {
    for (size_t i = 0; i < queue->run->count; i++)
        free(queue->histories[i].failure);
    free(queue->histories);
    free(queue->order);
    free(queue->reruns);
}

bool jobs_left(const job_queue *queue) {
    return queue->rerun_count > 0 || queue->next < queue->run->count;
}

worker_job jobs_take(job_queue *queue) {
    worker_job job = {.count = 1, .repeat = MAX(queue->plan->repeat, 1)};
    job.cases[0] = queue->rerun_count ? queue->reruns[--queue->rerun_count] : queue->order[queue->next++];
    const case_history *first = &queue->histories[job.cases[0]];
    job.packed = queue->packs && first->pack_key && !first->failure;
    uint64_t values = case_value_count(&queue->run->cases[job.cases[0]]);
    size_t most =
        MIN(MAX(queue->run->count / JOBS_WANTED, (size_t)LEAST_CASES_IN_A_JOB), (size_t)MOST_CASES_IN_A_JOB);
    while (job.packed && job.count < most && queue->next < queue->run->count) {
        uint32_t index = queue->order[queue->next];
        values += case_value_count(&queue->run->cases[index]);
        if (queue->histories[index].pack_key != first->pack_key || values > MOST_VALUES_IN_A_JOB)
            break;
        job.cases[job.count++] = index;
        queue->next++;
    }
    return job;
}

static void settle(job_queue *queue, uint32_t index, const case_result *result) {
    run_summary *run = queue->run;
    case_history *history = &queue->histories[index];
    double seconds = run->results[index].seconds;
    run->results[index] = *result;
    run->results[index].seconds = seconds;
    run->verdicts[result->verdict]++;
    free(history->failure);
    history->failure = NULL;
    if (queue->plan->finished)
        queue->plan->finished(queue->plan->context, run, index);
}

static void run_again(job_queue *queue, uint32_t index, const case_result *result, bool packed) {
    case_history *history = &queue->histories[index];
    if (!history->failure)
        history->failure = allocate(1, sizeof *history->failure);
    *history->failure = *result;
    history->failed_packed = packed;
    queue->reruns[queue->rerun_count++] = index;
}

static void settle_as_flake(job_queue *queue, uint32_t index, const char *why) {
    const case_result *failure = queue->histories[index].failure;
    case_result flake = *failure;
    flake.verdict = VERDICT_FLAKE;
    snprintf(flake.message, sizeof flake.message, "%s%s%.400s", why, *failure->message ? ": " : "",
             failure->message);
    settle(queue, index, &flake);
}

/* True if the case is the last of a failed pack, none of whose cases failed that way alone. */
static bool takes_the_blame(case_history *history, const case_result *alone) {
    case_history *pack = history->first_of_pack;
    history->first_of_pack = NULL;
    pack->explained |=
        alone->verdict == history->failure->verdict && (alone->verdict != VERDICT_FAIL || *alone->message);
    return --pack->unresolved == 0 && !pack->explained;
}

static void finish_alone(job_queue *queue, uint32_t index, const case_result *result) {
    case_history *history = &queue->histories[index];
    const case_result *earlier = history->failure;
    bool own_failure = earlier && (!history->first_of_pack || takes_the_blame(history, result));
    bool same = earlier && earlier->verdict == result->verdict && earlier->digest == result->digest;
    if (own_failure && !is_failure(result->verdict))
        settle_as_flake(queue, index,
                        history->failed_packed ? "it passes alone, but its pack failed"
                                               : "it failed, and then passed");
    else if (result->verdict != VERDICT_FAIL || same)
        settle(queue, index, result);
    else if (earlier && !history->failed_packed)
        settle_as_flake(queue, index, "it failed twice, with different values");
    else
        run_again(queue, index, result, false);
}

void jobs_finish(job_queue *queue, const worker_job *job, const case_result *results) {
    case_history *first_of_pack = NULL;
    for (uint32_t i = 0; i < job->count; i++) {
        uint32_t index = job->cases[i];
        case_history *history = &queue->histories[index];
        queue->run->results[index].seconds += results[i].seconds;
        if (!job->packed) {
            finish_alone(queue, index, &results[i]);
        } else if (!is_failure(results[i].verdict)) {
            settle(queue, index, &results[i]);
        } else {
            run_again(queue, index, &results[i], true);
            if (ends_backend(results[i].verdict) || results[i].mismatch_count == 0) {
                history->first_of_pack = first_of_pack = first_of_pack ? first_of_pack : history;
                first_of_pack->unresolved++;
            }
        }
    }
}
