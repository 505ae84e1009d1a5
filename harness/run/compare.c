#include "harness/run/compare.h"

#include "harness/case/recordings.h"
#include "harness/program/program.h"
#include "harness/run/modules.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* For each output of a batch; a value that is not known has no origin. */
typedef struct batch_answers {
    uint32_t *expected;
    const value_origin **origins;
} batch_answers;

static bool ask_model(const row_batch *batch, uint32_t mode, batch_answers answers, case_result *result) {
    size_t values = batch->count * batch->test->output_count;
    uint32_t *computed = allocate(values, sizeof *computed);
    backend *model = model_backend_open(NULL, NULL, NULL);
    backend_status status = run_rows(model, batch->test, mode, batch->inputs, batch->count, computed);
    if (status != BACKEND_OK)
        note_failure(result, status, "the model has no answer: %s", model->error);
    for (size_t i = 0; i < values; i++) {
        if (!answers.origins[i]) {
            answers.expected[i] = computed[i];
            answers.origins[i] = &model_origin;
        }
    }
    model->close(model);
    free(computed);
    return status == BACKEND_OK;
}

static bool any_asked(batch_answers answers, size_t values) {
    for (size_t i = 0; i < values; i++)
        if (!answers.origins[i])
            return true;
    return false;
}

static bool find_answers(const row_batch *batch, uint32_t mode, batch_answers answers, case_result *result) {
    const case_run *run = batch->run;
    size_t values = batch->count * batch->test->output_count,
           first = batch->first * batch->test->output_count;
    for (size_t i = 0; run->answers && i < values; i++) {
        answers.expected[i] = run->expected[first + i];
        answers.origins[i] = run->answers[first + i] == ANSWER_ASKED ? NULL : run->origin;
    }
    if (any_asked(answers, values))
        recorded_answers(batch->test, mode, batch->inputs, batch->count, answers.expected, answers.origins);
    if (any_asked(answers, values) && !ask_model(batch, mode, answers, result))
        return false;
    for (size_t i = 0; run->answers && i < values; i++)
        if (run->answers[first + i] == ANSWER_UNKNOWN)
            answers.origins[i] = NULL;
    return true;
}

static bool comes_before(const value_mismatch *first, const value_mismatch *second) {
    if (first->run != second->run)
        return first->run < second->run;
    if (first->row != second->row)
        return first->row < second->row;
    return first->mode != second->mode ? first->mode < second->mode : first->output < second->output;
}

/* A wrong half of a 64-bit value is shown as the whole value. */
static void fill_in(value_mismatch *mismatch, const row_batch *batch, batch_answers answers) {
    const test_case *test = batch->test;
    size_t row = (mismatch->row - batch->first) * test->output_count, output = mismatch->output;
    mismatch->origin = answers.origins[row + output];
    mismatch->unwritten = batch->unwritten && batch->unwritten[row + output];
    if (output > 0 && answers.origins[row + output - 1] && case_output_type(test, output - 1) >= TYPE_B64)
        mismatch->output = (uint32_t)--output;
    mismatch->type = case_output_type(test, output);
    if (mismatch->type >= TYPE_B64 && !answers.origins[row + output + 1])
        mismatch->type = TYPE_B32;
    for (size_t half = 0; half < (mismatch->type >= TYPE_B64 ? 2U : 1U); half++) {
        mismatch->expected |= (uint64_t)answers.expected[row + output + half] << (32 * half);
        mismatch->actual |= (uint64_t)batch->actual[row + output + half] << (32 * half);
        mismatch->compared |= (uint64_t)run_compared_bits(batch->run, output + half) << (32 * half);
    }
}

static void keep_mismatch(value_mismatch mismatch, const row_batch *batch, batch_answers answers,
                          case_result *result) {
    value_mismatch *kept = result->mismatches;
    if (result->mismatch_count == KEPT_MISMATCHES && !comes_before(&mismatch, &kept[KEPT_MISMATCHES - 1]))
        return;
    fill_in(&mismatch, batch, answers);
    size_t at = result->mismatch_count;
    while (at > 0 && comes_before(&mismatch, &kept[at - 1]))
        at--;
    if (at > 0 && !comes_before(&kept[at - 1], &mismatch))
        return;
    result->mismatch_count += result->mismatch_count < KEPT_MISMATCHES;
    memmove(&kept[at + 1], &kept[at], (result->mismatch_count - 1 - at) * sizeof *kept);
    kept[at] = mismatch;
}

static uint64_t digest_of(const row_batch *batch, uint32_t mode, size_t row, size_t output, uint32_t actual) {
    const test_case *test = batch->test;
    uint32_t value[] = {mode, test->outputs[output].kind, test->outputs[output].index, actual};
    return XXH3_64bits_withSeed(value, sizeof value,
                                XXH3_64bits(batch->inputs + row * test->input_count, 4 * test->input_count));
}

static void compare_output(const row_batch *batch, uint32_t mode, size_t output, batch_answers answers,
                           case_result *result) {
    uint32_t compared = run_compared_bits(batch->run, output);
    uint64_t judged = 0;
    for (size_t row = 0, at = output; compared && row < batch->count;
         row++, at += batch->test->output_count) {
        const value_origin *origin = answers.origins[at];
        if (!origin)
            continue;
        judged++;
        result->checked[origin->kind]++;
        if (((answers.expected[at] ^ batch->actual[at]) & compared) == 0 &&
            !(batch->unwritten && batch->unwritten[at]))
            continue;
        result->wrong[origin->kind]++;
        result->digest += digest_of(batch, mode, row, output, batch->actual[at] & compared);
        value_mismatch mismatch = {.run = (uint32_t)(batch->run - batch->test->runs),
                                   .row = (uint32_t)(batch->first + row),
                                   .mode = mode,
                                   .output = (uint32_t)output};
        keep_mismatch(mismatch, batch, answers, result);
    }
    result->bits_left_out += judged * (unsigned)__builtin_popcount(~compared);
    result->values_left_out += batch->count - judged;
}

void compare_rows(const row_batch *batch, uint32_t mode, case_result *result) {
    size_t values = batch->count * batch->test->output_count;
    batch_answers answers = {allocate(values, sizeof(uint32_t)), allocate(values, sizeof(value_origin *))};
    if (find_answers(batch, mode, answers, result))
        for (size_t output = 0; output < batch->test->output_count; output++)
            compare_output(batch, mode, output, answers, result);
    free(answers.expected);
    free(answers.origins);
}
