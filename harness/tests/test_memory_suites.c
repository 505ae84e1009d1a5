/* The generated memory cases must be worth running, and must mean the same wherever their memory lies. */
#include "harness/case/load.h"
#include "harness/program/program.h"
#include "recompiler/tests/main.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { ROWS = 48, RUN_ALONE = 6 };

static const char *const files[] = {"cases/memory/lds.json", "cases/memory/scalar.json",
                                    "cases/memory/buffer.json", "cases/memory/flat.json",
                                    "cases/memory/image.json"};

typedef struct sampled_case {
    const test_case *test;
    backend *model;
    size_t rows;
    uint32_t *inputs;
} sampled_case;

static uint32_t *run_sample(const sampled_case *sample, const test_case *test, size_t first, size_t rows) {
    uint32_t *outputs = allocate(rows * test->output_count, sizeof *outputs);
    backend_status status = run_rows(sample->model, test, WC_MODE_DEFAULT,
                                     sample->inputs + first * test->input_count, rows, outputs);
    ck_assert_msg(status == BACKEND_OK, "%s: %s", test->name, sample->model->error);
    return outputs;
}

/* A row that reached into another's buffer would give something else there. */
static void check_rows_keep_apart(const sampled_case *sample, const uint32_t *together) {
    size_t width = sample->test->output_count;
    for (size_t row = 0; row < sample->rows; row += ROWS / RUN_ALONE) {
        uint32_t *alone = run_sample(sample, sample->test, row, 1);
        ck_assert_msg(memcmp(alone, together + row * width, width * sizeof *alone) == 0, "%s",
                      sample->test->name);
        free(alone);
    }
}

/* The same case with an s_nop for each word of the instruction under test must differ in some rows. */
static void check_instruction_matters(const sampled_case *sample, const uint32_t *expected) {
    test_case idle = *sample->test;
    uint32_t *words = allocate(idle.word_count, sizeof *words);
    isa_inst inst;
    for (size_t at = 0; at < idle.word_count; at += inst.words) {
        ck_assert_ptr_null(isa_decode(idle.target, idle.words, idle.word_count, at, &inst));
        for (size_t i = at; i < at + inst.words; i++)
            words[i] = inst.opcode == case_opcode(sample->test) ? 0xbf800000 : idle.words[i];
    }
    idle.words = words;
    uint32_t *outputs = run_sample(sample, &idle, 0, sample->rows);
    ck_assert_msg(memcmp(outputs, expected, sample->rows * idle.output_count * sizeof *outputs) != 0, "%s",
                  idle.name);
    free(outputs);
    free(words);
}

START_TEST(rows_keep_to_their_own_memory_and_show_the_instruction) {
    diagnostic error;
    case_list list = {0};
    ck_assert_msg(cases_load(&(case_selection){.paths = &files[_i], .path_count = 1}, &list, &error), "%s",
                  error.message);
    ck_assert_uint_gt(list.count, 100);
    backend *model = backend_open(&(backend_options){.backend = "model"}, &error);
    for (const test_case *test = list.cases; test < list.cases + list.count; test++) {
        /* The last rows are the random ones, which stray furthest. */
        size_t count = run_row_count(test->runs), rows = MIN(count, ROWS);
        sampled_case sample = {test, model, rows, allocate(rows * test->input_count, sizeof(uint32_t))};
        run_inputs(test->runs, count - rows, rows, sample.inputs);
        uint32_t *outputs = run_sample(&sample, test, 0, rows);
        check_rows_keep_apart(&sample, outputs);
        check_instruction_matters(&sample, outputs);
        free(outputs);
        free(sample.inputs);
    }
    model->close(model);
    case_list_free(&list);
}

Suite *test_suite(void) {
    Suite *suite = suite_create("memory suites");
    TCase *tests = tcase_create("on the model");
    tcase_set_timeout(tests, 300);
    tcase_add_loop_test(tests, rows_keep_to_their_own_memory_and_show_the_instruction, 0, COUNT_OF(files));
    suite_add_tcase(suite, tests);
    return suite;
}
