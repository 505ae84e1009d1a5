#include "harness/program/program.h"
#include "harness/suite/form.h"
#include "harness/support/memory.h"
#include "harness/sweep/program.h"
#include "harness/tests/shell.h"
#include "reference/model/model.h"

#include <stdlib.h>
#include <string.h>

#define UNSIGNED_MIN "--backend \"exec:$BUILT/harness/tests/programs/faulty_adapter unsigned-min\""

enum { GROUPS = 5, MAX_PLACES = 16 };

static uint32_t *run_chunk(const sweep_domain *domain, uint64_t chunk) {
    backend_request request;
    uint32_t *code = sweep_program(domain, &request),
             *memory = allocate(domain->memory_words, sizeof *memory);
    sweep_put_operands(domain, chunk, memory);
    model_dispatch dispatch = {
        .guest = &request.guest, .groups = GROUPS, .memory = memory, .memory_words = domain->memory_words};
    ck_assert_msg(model_run(&dispatch) == MODEL_OK, "%s", dispatch.error);
    free(code);
    return memory;
}

static size_t add_places(case_place *places, size_t count, isa_operand operand) {
    if (operand.type == TYPE_MASK)
        places[count++] = (case_place){operand.code == REG_SCC ? PLACE_SCALAR : PLACE_LANE_BIT, operand.code};
    for (unsigned i = 0; operand.type != TYPE_MASK && i < operand.dwords; i++)
        places[count++] =
            (case_place){operand.code >= REG_V0 ? PLACE_VGPR : PLACE_SCALAR, operand.code % REG_V0 + i};
    return count;
}

/* The operands that a sweep reports for a value must give its result when they run as an ordinary case. */
static void check_against_case(backend *model, const sweep_domain *domain) {
    const isa_inst *inst = &domain->inst;
    case_place inputs[MAX_PLACES], outputs[MAX_PLACES];
    uint32_t words[ISA_MAX_WORDS];
    test_case test = case_blank(domain->target);
    test.words = words;
    test.word_count = isa_encode(domain->target, inst, words);
    test.inputs = inputs;
    test.outputs = outputs;
    for (unsigned i = 0; i < domain->source_count; i++)
        test.input_count = add_places(inputs, test.input_count, domain->sources[i].operand);
    test.output_count = add_places(outputs, 0, inst->dst);
    if (domain->has_flag) {
        unsigned code = form_is_scalar(inst->opcode) ? REG_SCC
                        : inst->sdst.type            ? inst->sdst.code
                                                     : REG_EXEC_LO;
        test.output_count =
            add_places(outputs, test.output_count, (isa_operand){.code = code, .type = TYPE_MASK});
    }

    enum { ROWS = 64 };
    uint32_t *memory = run_chunk(domain, sweep_chunk_count(domain) / 2);
    uint32_t rows[ROWS * MAX_PLACES], *next = rows, swept[ROWS * SWEEP_MAX_DWORDS],
                                      results[ROWS * SWEEP_MAX_DWORDS] = {0};
    for (size_t row = 0; row < ROWS; row++) {
        sweep_value value;
        uint32_t index = (uint32_t)row * 211 % (GROUPS * SWEEP_LANES * domain->values_per_lane);
        sweep_get_operands(domain, memory, index, &value);
        sweep_get_result(domain, memory, index, &value);
        for (unsigned i = 0; i < domain->source_count; i++)
            next = mempcpy(next, value.operands[i], domain->sources[i].dwords * sizeof *next);
        memcpy(swept + row * test.output_count, value.result, test.output_count * sizeof *swept);
    }
    ck_assert_int_eq(run_rows(model, &test, domain->mode, rows, ROWS, results), BACKEND_OK);
    ck_assert_msg(memcmp(swept, results, ROWS * test.output_count * sizeof *swept) == 0, "%s on %s",
                  isa_opcodes[inst->opcode].mnemonic, wc_isa_name(domain->target.isa));
    free(memory);
}

static void check_opcode(backend *model, wc_isa isa, isa_opcode opcode, uint64_t samples) {
    sweep_domain domain = sweep_domain_of(isa, opcode, WC_MODE_DEFAULT, 1, samples);
    if (domain.source_count)
        check_against_case(model, &domain);
}

START_TEST(a_short_sweep_of_any_opcode_computes_what_it_reports) {
    backend *model = model_backend_open(NULL, NULL, NULL);
    for (isa_opcode opcode = 0; opcode < OP_COUNT; opcode++)
        if (isa_has_opcode(_i, opcode) && !sweep_obstacle(opcode))
            check_opcode(model, _i, opcode, 2048);
    model->close(model);
}

START_TEST(so_do_long_ones_and_whole_domains) {
    static const isa_opcode opcodes[] = {OP_v_sin_f32,      OP_v_sqrt_f16,    OP_v_sub_f16,
                                         OP_v_fmamk_f16,    OP_v_fmac_f32,    OP_v_floor_f64,
                                         OP_v_div_fmas_f64, OP_v_cmpx_lt_f16, OP_s_brev_b32,
                                         OP_v_mqsad_u32_u8, OP_s_subb_u32,    OP_v_mad_i64_i32};
    backend *model = model_backend_open(NULL, NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(opcodes); i++)
        check_opcode(model, WC_GFX1030, opcodes[i], 0);
    model->close(model);
}

START_TEST(a_whole_domain_has_each_value_once) {
    expect_shell(0, "v_rcp_f16_e32 v8, v0, MODE 0x100: all 65536 values",
                 "wavecheck sweep v_rcp_f16 --mode 1c0 --mode 100");
    sweep_domain pairs = sweep_domain_of(WC_GFX1030, OP_v_sub_nc_u16, WC_MODE_DEFAULT, 1, 0);
    ck_assert_uint_eq(sweep_chunk_count(&pairs) * pairs.chunk_values, 1ULL << 32);
    uint32_t *memory = run_chunk(&pairs, sweep_chunk_count(&pairs) - 1);
    for (uint32_t index = 0; index < GROUPS * SWEEP_LANES * pairs.values_per_lane; index++) {
        sweep_value value;
        sweep_get_result(&pairs, memory, index, &value);
        ck_assert_uint_eq(value.result[0], (uint16_t)(index - 0xfff0));
    }
    free(memory);
}

START_TEST(mismatches_are_counted_by_class) {
    const char *output = expect_shell(1, "1 passed, 1 failed\n",
                                      "wavecheck sweep v_min_i32 v_min_u32 --samples 100000 " UNSIGNED_MIN);
    ck_assert_ptr_nonnull(strstr(output, "  top bit set, top bit clear\n"));
    ck_assert_ptr_nonnull(strstr(output, "  zero, top bit set\n"));
    ck_assert_ptr_null(strstr(output, "top bit set, top bit set"));
}

START_TEST(shards_and_threads_add_up) {
    expect_shell(
        0, "same",
        "wrong() { wavecheck sweep v_min_i32 --samples 3000000 " UNSIGNED_MIN
        " \"$@\" | sed -n 's/.*, \\([0-9]*\\) wrong/\\1/p'; };"
        "[ $(wrong --jobs 3) -eq $(($(wrong --shard 1/2 --jobs 1) + $(wrong --shard 2/2))) ] && echo same");
    expect_shell(3, "0 passed, 0 failed", "wavecheck sweep v_rcp_f16 --shard 2/2 --backend model");
}

START_TEST(a_backend_that_declines_fails_the_sweep) {
    expect_shell(1, "buffer_load_dword is unknown",
                 "wavecheck sweep v_not_b32 --backend \"exec:$BUILT/harness/tests/programs/faulty_adapter "
                 "no-wrapper\"");
}

START_TEST(opcodes_are_chosen_or_refused) {
    expect_shell(0, "\n2 passed",
                 "wavecheck sweep 'V_[rs]??_F16' --operands f16 --shard 1/2 --backend model");
    expect_shell(2, "has no opcode \"v_mn_f32\"", "wavecheck sweep v_min_f32 v_mn_f32");
    expect_shell(2, "ds_read_b32 cannot be swept", "wavecheck sweep ds_read_b32");
    expect_shell(2, "name an opcode", "wavecheck sweep");
    expect_shell(3, "", "VK_DRIVER_FILES=none VK_ICD_FILENAMES=none wavecheck sweep v_min_f32");
}

Suite *test_suite(void) {
    Suite *suite = suite_create("sweep");
    TCase *tests = shell_tests(suite, "sweep");
    tcase_add_loop_test(tests, a_short_sweep_of_any_opcode_computes_what_it_reports, 0, WC_ISA_COUNT);
    tcase_add_test(tests, so_do_long_ones_and_whole_domains);
    tcase_add_test(tests, a_whole_domain_has_each_value_once);
    tcase_add_test(tests, mismatches_are_counted_by_class);
    tcase_add_test(tests, shards_and_threads_add_up);
    tcase_add_test(tests, a_backend_that_declines_fails_the_sweep);
    tcase_add_test(tests, opcodes_are_chosen_or_refused);
    return suite;
}
