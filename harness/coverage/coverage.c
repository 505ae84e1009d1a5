#include "harness/coverage/coverage.h"

#include "harness/case/recordings.h"

#include <stdlib.h>
#include <string.h>

/* `recorded` is NULL, or says for each value which recording answers it. */
static void count_rows(const test_case *test, const case_run *run, const value_origin **recorded,
                       uint64_t times, uint64_t *values) {
    size_t rows = run_row_count(run), width = test->output_count;
    for (size_t output = 0; output < width; output++) {
        if (!run_compared_bits(run, output))
            continue;
        if (!run->answers && !recorded) {
            values[ORIGIN_MODEL] += rows * times;
            continue;
        }
        for (size_t at = output; at < rows * width; at += width) {
            answer_kind answer = run->answers ? run->answers[at] : ANSWER_ASKED;
            if (answer == ANSWER_GIVEN)
                values[run->origin->kind] += times;
            else if (answer == ANSWER_ASKED)
                values[recorded && recorded[at] ? recorded[at]->kind : ORIGIN_MODEL] += times;
        }
    }
}

static void count_run(const test_case *test, const case_run *run, uint64_t *values) {
    if (!test->recording_count) {
        count_rows(test, run, NULL, run->mode_count, values);
        return;
    }
    size_t rows = run_row_count(run), size = rows * test->output_count;
    uint32_t *inputs = allocate(rows * test->input_count + 1, sizeof *inputs),
             *answers = allocate(size, sizeof *answers);
    run_inputs(run, 0, rows, inputs);
    for (size_t i = 0; i < run->mode_count; i++) {
        const value_origin **recorded = allocate(size, sizeof(value_origin *));
        recorded_answers(test, run->modes[i], inputs, rows, answers, recorded);
        count_rows(test, run, recorded, 1, values);
        free(recorded);
    }
    free(inputs);
    free(answers);
}

static void count_case(coverage *all, const test_case *test) {
    opcode_coverage *opcodes = all->of[test->target.isa];
    bool held[OP_COUNT + 1] = {0};
    size_t kinds = 0;
    for (isa_inst inst = {0}; case_next_instruction(test, &inst);) {
        kinds += !held[inst.opcode];
        held[inst.opcode] = true;
    }
    isa_opcode subject = case_opcode(test);
    if (subject != OP_COUNT && kinds > 1 && !strstr(test->name, isa_opcodes[subject].mnemonic))
        subject = OP_COUNT;
    for (isa_opcode opcode = 0; opcode < OP_COUNT; opcode++)
        opcodes[opcode].programs += held[opcode] && opcode != subject;
    opcodes[subject].cases++;
    for (size_t i = 0; i < test->run_count; i++)
        if (!test->runs[i].disputed)
            count_run(test, &test->runs[i], opcodes[subject].values);
}

coverage *coverage_of(const case_list *list) {
    coverage *all = allocate(1, sizeof *all);
    for (size_t i = 0; i < list->count; i++)
        count_case(all, &list->cases[i]);
    return all;
}
