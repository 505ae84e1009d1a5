#include "harness/run/handshake.h"

#include "harness/run/check.h"

#include <stdio.h>
#include <sys/param.h>

enum { MOST_ROWS = 64 };

static void first_rows(const void *run, size_t index, uint32_t *inputs) {
    run_inputs(run, index, 1, inputs);
}

void check_handshake(backend *device, const test_case *test, case_result *result) {
    static const uint32_t nothing = 0xbf800000; /* s_nop 0 */
    bool declined = result->verdict == VERDICT_UNSUPPORTED;
    if ((!declined && result->verdict != VERDICT_FAIL) || test->words == &nothing)
        return;

    const case_run *source = test->runs;
    size_t row_count = MIN(run_row_count(source), MAX(MOST_ROWS, case_rows_together(test)));
    const operand_set rows = {
        .width = test->input_count, .count = row_count, .make = first_rows, .context = source};
    const case_run run = {.modes = source->modes, .mode_count = 1, .factors = &rows, .factor_count = 1};
    test_case bare = *test;
    bare.words = &nothing;
    bare.word_count = bare.run_count = 1;
    bare.runs = &run;
    bare.code_lines = bare.rule_count = bare.recording_count = 0;

    case_result handshake;
    check_case(device, &bare, &handshake);
    if (!is_failure(handshake.verdict))
        return;
    if (handshake.verdict == VERDICT_CRASH || handshake.verdict == VERDICT_TIMEOUT)
        result->verdict = handshake.verdict; /* so that the backend is opened anew */
    snprintf(result->message, sizeof result->message, "the wrapper itself fails, with no code in it: %.400s",
             handshake.message[0] ? handshake.message : "its outputs are not what its inputs were");
}
