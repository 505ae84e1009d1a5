#include "harness/case/load.h"
#include "harness/fuzz/program.h"
#include "harness/program/program.h"
#include "harness/tests/shell.h"

#include <stdlib.h>
#include <string.h>

#define UNSIGNED_MIN "--backend \"exec:$BUILT/harness/tests/programs/faulty_adapter unsigned-min\""

static fuzz_opcodes opcodes;

static test_case program_number(uint64_t number, uint32_t steps, memory_pool *pool) {
    fuzz_program program;
    fuzz_generate(&program, &opcodes, steps, rng_stream(1, number), pool);
    return fuzz_case(&program, "fuzz", pool);
}

START_TEST(programs_use_every_opcode_and_shape) {
    static const isa_opcode always[] = {OP_s_cbranch_execz, OP_s_cbranch_vccnz, OP_s_branch, OP_s_barrier,
                                        OP_s_setreg_b32};
    fuzz_find_opcodes(&opcodes, _i, (const char *[]){"v_sin_*"}, 1);
    bool seen[OP_COUNT + 1] = {0}, goes_back = false;
    uint32_t wave_counts = 0, wave_sizes = 0;
    for (unsigned number = 0; number < 2000; number++) {
        memory_pool pool = {0};
        test_case test = program_number(number, 100, &pool);
        for (isa_inst inst = {0}; case_next_instruction(&test, &inst);) {
            seen[inst.opcode] = true;
            goes_back |= inst.opcode == OP_s_cbranch_scc0 && inst.immediate < 0;
        }
        wave_counts |= 1U << test.waves;
        wave_sizes |= test.target.wave_size;
        pool_free(&pool);
    }
    for (opcode_group group = 0; group < GROUP_COUNT; group++) {
        ck_assert_uint_gt(opcodes.counts[group], 0);
        for (size_t i = 0; i < opcodes.counts[group]; i++)
            ck_assert_msg(seen[opcodes.members[group][i]], "%s",
                          isa_opcodes[opcodes.members[group][i]].mnemonic);
    }
    for (size_t i = 0; i < COUNT_OF(always); i++)
        ck_assert(seen[always[i]]);
    ck_assert(goes_back && !seen[OP_COUNT] && !seen[OP_v_sin_f32] && !seen[OP_v_rcp_f64]);
    ck_assert_uint_eq(wave_counts, 0x1e);
    ck_assert_uint_eq(wave_sizes, _i == WC_GFX700 ? 64 : 96);
}

static uint32_t *outputs_with_waves_turned(backend *model, const test_case *test, size_t turn) {
    size_t rows = case_rows_together(test), moved = turn * test->target.wave_size;
    uint32_t *inputs = allocate(2 * rows * test->input_count, sizeof *inputs);
    uint32_t *outputs = allocate(2 * rows * test->output_count, sizeof *outputs);
    run_inputs(test->runs, 0, rows, inputs);
    run_inputs(test->runs, 0, rows, inputs + rows * test->input_count);
    uint32_t *first = outputs + moved * test->output_count;
    ck_assert_msg(run_rows(model, test, test->runs->modes[0], inputs + moved * test->input_count, rows,
                           first) == BACKEND_OK,
                  "%s", model->error);
    memcpy(outputs, outputs + rows * test->output_count, moved * test->output_count * sizeof *outputs);
    free(inputs);
    return outputs;
}

/* The model runs waves in order, and a wave knows itself only by its inputs. */
START_TEST(the_order_of_waves_does_not_show) {
    fuzz_find_opcodes(&opcodes, _i, NULL, 0);
    backend *model = model_backend_open(NULL, NULL, NULL);
    for (unsigned number = 0; number < 400; number++) {
        memory_pool pool = {0};
        test_case test = program_number(number, 60, &pool);
        uint32_t *plain = outputs_with_waves_turned(model, &test, 0),
                 *turned = outputs_with_waves_turned(model, &test, test.waves - 1);
        ck_assert(memcmp(plain, turned, case_rows_together(&test) * test.output_count * sizeof *plain) == 0);
        free(plain);
        free(turned);
        pool_free(&pool);
    }
    model->close(model);
}

START_TEST(a_planted_fault_is_found_and_shrunk) {
    expect_shell(1, "written to found/fuzz-gfx700-",
                 "wavecheck fuzz --isa gfx700 --count 200 --steps 30 --shrink 1 --out found " UNSIGNED_MIN);
    case_list found = {0};
    diagnostic error;
    ck_assert_msg(
        cases_load(&(case_selection){.paths = (const char *[]){"found"}, .path_count = 1}, &found, &error),
        "%s", error.message);
    ck_assert_uint_eq(found.count, 1);
    const test_case *test = found.cases;
    ck_assert_uint_eq(test->code_lines, 1);
    ck_assert_int_eq(case_opcode(test), OP_v_min_i32);
    ck_assert_uint_eq(case_value_count(test), 1);
    ck_assert_uint_eq(test->input_count, 1);
    uint32_t operand;
    run_inputs(test->runs, 0, 1, &operand);
    ck_assert_uint_eq(operand & 0x0fffffff, 0);
    case_list_free(&found);
    expect_shell(1, "0 passed, 1 failed", "wavecheck run found " UNSIGNED_MIN);
    expect_shell(0, "1 passed, 0 failed", "wavecheck run found --backend model");
    expect_shell(0, "200 passed",
                 "wavecheck fuzz --isa gfx700 --count 200 --steps 30 --except v_min_i32 " UNSIGNED_MIN);
}

START_TEST(shards_part_the_programs) {
    expect_shell(0, "\n4 passed, 0 failed", "wavecheck fuzz --backend model --count 10 --shard 1/3");
    expect_shell(0, "\n3 passed, 0 failed", "wavecheck fuzz --backend model --count 10 --shard 3/3");
    expect_shell(3, "0 passed, 0 failed", "wavecheck fuzz --backend model --count 1 --shard 2/2");
    expect_shell(3, "", "VK_DRIVER_FILES=none VK_ICD_FILENAMES=none wavecheck fuzz");
    expect_shell(2, "--steps is at most", "wavecheck fuzz --steps 1000");
}

Suite *test_suite(void) {
    Suite *suite = suite_create("fuzz");
    TCase *tests = shell_tests(suite, "fuzz");
    tcase_add_loop_test(tests, programs_use_every_opcode_and_shape, 0, WC_ISA_COUNT);
    tcase_add_loop_test(tests, the_order_of_waves_does_not_show, 0, WC_ISA_COUNT);
    tcase_add_test(tests, a_planted_fault_is_found_and_shrunk);
    tcase_add_test(tests, shards_part_the_programs);
    return suite;
}
