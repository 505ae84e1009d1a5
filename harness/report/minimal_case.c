#include "harness/report/minimal_case.h"

#include <string.h>

uint32_t telling_mode(const test_case *test, const case_result *result) {
    return result->mismatch_count ? result->mismatches[0].mode : test->runs[0].modes[0];
}

static void expect_only(case_run *run, const test_case *test, const value_mismatch *mismatch, size_t rows,
                        memory_pool *pool) {
    size_t values = rows * test->output_count,
           at = mismatch->row % rows * test->output_count + mismatch->output;
    uint32_t *expected = pool_allocate(pool, values, sizeof *expected);
    uint8_t *answers = pool_allocate(pool, values, sizeof *answers);
    memset(answers, ANSWER_UNKNOWN, values);
    for (unsigned half = 0; half < 2; half++) {
        if ((uint32_t)(mismatch->compared >> (32 * half))) {
            expected[at + half] = (uint32_t)(mismatch->expected >> (32 * half));
            answers[at + half] = ANSWER_GIVEN;
        }
    }
    run->expected = expected;
    run->answers = answers;
    run->origin = mismatch->origin;
}

test_case minimal_case(const test_case *test, const case_result *result, memory_pool *pool) {
    const value_mismatch *mismatch = result->mismatch_count ? &result->mismatches[0] : NULL;
    case_run *run = pool_copy(pool, &test->runs[mismatch ? mismatch->run : 0], 1, sizeof *run);
    size_t rows = case_rows_together(test), first = mismatch ? mismatch->row / rows * rows : 0;

    uint32_t *inputs = pool_allocate(pool, rows * test->input_count + 1, sizeof *inputs);
    run_inputs(run, first, rows, inputs);
    operand_set listed = {.words = inputs, .width = test->input_count, .count = rows};
    run->factors = pool_copy(pool, &listed, 1, sizeof listed);
    run->factor_count = 1;
    uint32_t mode = telling_mode(test, result);
    run->modes = pool_copy(pool, &mode, 1, sizeof mode);
    run->mode_count = 1;
    if (mismatch)
        expect_only(run, test, mismatch, rows, pool);

    test_case minimal = *test;
    minimal.runs = run;
    minimal.run_count = 1;
    return minimal;
}
