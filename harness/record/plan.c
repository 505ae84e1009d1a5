#include "harness/record/plan.h"

#include "harness/support/random.h"

#include <stdlib.h>

enum { WANTED_BYTES = 1 << 20, WANTED_ROWS = 24, WANTED_MODES = 4 };
enum { BYTES_PER_WORD = 9, BYTES_PER_ROW = 12, BYTES_PER_RUN = 64, BYTES_PER_CASE = 256 };

static void add_run(record_plan *plan, planned_run planned, size_t most_rows) {
    const test_case *test = planned.test;
    size_t together = case_rows_together(test), most = (most_rows + together - 1) / together * together;
    planned.row_count = run_row_count(&test->runs[planned.run]);
    if (most && planned.row_count > most)
        planned.row_count = most;
    if (!planned.row_count || !planned.mode_count || !test->output_count)
        return;

    if (!plan->count || plan->runs[plan->count - 1].test != test)
        plan->bytes += BYTES_PER_CASE + (test->word_count + test->memory_words) * BYTES_PER_WORD;
    uint64_t row_bytes = (test->input_count + test->output_count) * BYTES_PER_WORD + BYTES_PER_ROW;
    plan->bytes += planned.mode_count * (BYTES_PER_RUN + planned.row_count * row_bytes);
    APPEND(plan->runs, plan->count) = planned;
}

static planned_run whole_run(const test_case *test, uint32_t run) {
    return (planned_run){test, run, test->runs[run].modes, test->runs[run].mode_count, 0};
}

void plan_all(record_plan *plan, const case_list *cases, wc_isa isa, size_t most_rows) {
    for (const test_case *test = cases->cases; test < cases->cases + cases->count; test++)
        for (uint32_t run = 0; run < test->run_count; run++)
            if (isa == WC_ISA_COUNT || test->target.isa == isa)
                add_run(plan, whole_run(test, run), most_rows);
}

/* One workgroup from each of as many equal stretches. An even step would keep meeting the same operand of a
 * product's last factor. */
size_t planned_row(const planned_run *planned, size_t index) {
    size_t together = case_rows_together(planned->test), stretch = index / together;
    size_t have = run_row_count(&planned->test->runs[planned->run]) / together,
           want = planned->row_count / together;
    size_t first = stretch * have / want, end = (stretch + 1) * have / want;
    return (first + scramble(stretch) % (end - first)) * together + index % together;
}

void plan_free(record_plan *plan) {
    free(plan->runs);
    pool_free(&plan->pool);
}

/* ---- What is wanted ---- */

typedef struct opcode_evidence {
    uint32_t *modes; /* in which hardware has run it */
    size_t mode_count;
    bool planned;
} opcode_evidence;

static bool has_mode(const opcode_evidence *evidence, uint32_t mode) {
    for (size_t i = 0; i < evidence->mode_count; i++)
        if (evidence->modes[i] == mode)
            return true;
    return false;
}

static void gather_evidence(opcode_evidence *opcodes, const test_case *test) {
    opcode_evidence *evidence = &opcodes[case_opcode(test)];
    for (const case_run *run = test->runs; run < test->runs + test->run_count; run++) {
        if (!run->origin || run->origin->kind != ORIGIN_HARDWARE || run->disputed)
            continue;
        for (size_t i = 0; i < run->mode_count; i++)
            if (!has_mode(evidence, run->modes[i]))
                APPEND(evidence->modes, evidence->mode_count) = run->modes[i];
    }
}

/* The first run that has modes without evidence, in a few of those. */
static void add_missing_modes(record_plan *plan, const test_case *test, opcode_evidence *evidence,
                              size_t most_rows) {
    for (uint32_t run = 0; run < test->run_count && !evidence->planned; run++) {
        uint32_t modes[WANTED_MODES];
        size_t count = 0;
        for (size_t i = 0; i < test->runs[run].mode_count && count < WANTED_MODES; i++)
            if (!has_mode(evidence, test->runs[run].modes[i]))
                modes[count++] = test->runs[run].modes[i];
        if (!count)
            continue;
        add_run(plan, (planned_run){test, run, pool_copy(&plan->pool, modes, count, sizeof *modes), count, 0},
                most_rows);
        evidence->planned = true;
    }
}

static bool add_disputed(record_plan *plan, const test_case *test) {
    size_t before = plan->count;
    for (uint32_t run = 0; run < test->run_count; run++)
        if (test->runs[run].disputed)
            add_run(plan, whole_run(test, run), 0);
    return plan->count > before;
}

enum { RANKS = 4 };

/* Cases with short rows go first, since a file holds ten of them for each of the others. */
static int rank_of(const test_case *test, const opcode_evidence *evidence) {
    enum { SHORT_ROW = 12 };
    return 2 * (test->input_count + test->output_count > SHORT_ROW) + (evidence->mode_count > 0);
}

void plan_wanted(record_plan *plan, const case_list *cases, const case_list *measured, wc_isa isa,
                 size_t most_rows) {
    opcode_evidence *opcodes = allocate(OP_COUNT + 1, sizeof *opcodes);
    for (size_t i = 0; i < measured->count; i++)
        if (measured->cases[i].target.isa == isa)
            gather_evidence(opcodes, &measured->cases[i]);

    bool *passed_over = allocate(cases->count, sizeof *passed_over);
    for (size_t i = 0; i < cases->count; i++) {
        const test_case *test = &cases->cases[i];
        passed_over[i] = test->target.isa != isa || add_disputed(plan, test);
    }
    for (int rank = 0; rank < RANKS; rank++)
        for (size_t i = 0; i < cases->count && plan->bytes < WANTED_BYTES; i++) {
            opcode_evidence *evidence = &opcodes[case_opcode(&cases->cases[i])];
            if (!passed_over[i] && rank_of(&cases->cases[i], evidence) == rank)
                add_missing_modes(plan, &cases->cases[i], evidence, most_rows ? most_rows : WANTED_ROWS);
        }

    for (size_t i = 0; i <= OP_COUNT; i++)
        free(opcodes[i].modes);
    free(opcodes);
    free(passed_over);
}
