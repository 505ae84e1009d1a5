/* The wrapper gives a case the state that the format promises, even on a machine that starts out dirty. */
#include "harness/case/traits.h"
#include "harness/program/builder.h"
#include "harness/program/wrapper.h"
#include "harness/run/check.h"
#include "harness/tests/quoted_cases.h"
#include "recompiler/tests/main.h"

#include <stdlib.h>
#include <string.h>

static const char *const cases[] = {
    "'code': ['v_or3_b32 v1, v0, v9, s0', 'v_or3_b32 v1, v1, s10, v3', 's_or_b32 s1, vcc_lo, m0', "
    "'s_addc_u32 s1, s1, vcc_hi'],"
    "'outputs': ['v1', 's1', 'v40', 's50', 'exec_lo', 'exec_hi'], 'runs': [{'rows': [': 0 0 0 0 1 0']}]",

    "'code': ['s_nop 0'], 'inputs': ['s[0:3]', 's10', 'v0', 'm0', 'scc', 'vcc_lo', 'exec_lo', 'exec_hi'],"
    "'outputs': ['exec_hi', 'exec_lo', 'vcc_lo', 'scc', 'm0', 'v0', 's10', 's[0:3]'],"
    "'runs': [{'rows': ['1 2 3 4 5 6 7 1 9 0 b : b 0 9 1 7 6 5 1 2 3 4', '0 0 0 0 0 0 0 0 0 2 0 : 0 2 0 0 0 "
    "0 0 0 0 0 0']}]",

    "'code': ['v_cndmask_b32 v1, 2, v0, vcc'], 'inputs': ['v0', 'vcc', 'exec', 'bit:s6'], 'outputs': ['v1', "
    "'exec', 'bit:s6'],"
    "'runs': [{'rows': ['7 1 1 0 : 7 1 0', '7 0 1 1 : 2 1 1', '7 1 0 1 : 0 0 1']}]",

    /* A mask that is read as a number shows whether other rows share the wave. */
    "'code': ['v_cmp_eq_u32 vcc, 1, v0', 'v_mov_b32 v1, vcc_lo'], 'inputs': ['v0'], 'outputs': ['v1'],"
    "'runs': [{'rows': ['1 : 1', '1 : 1', '0 : 0']}]",

    "'code': ['s_mov_b32 m0, -1', 'ds_read_b32 v1, v0', 'ds_write_b32 v0, v2'], 'lds_bytes': 1028, 'inputs': "
    "['v0', 'v2', 'lds[8]'],"
    "'outputs': ['v1', 'lds[1024]', 'lds[8]'], 'runs': [{'rows': ['400 5 6 : 0 5 6', '8 5 6 : 6 0 5', '200 5 "
    "6 : 0 0 6']}]",

    "'code': ['s_mov_b32 m0, -1', 'ds_write_b32 v0, v1'], 'inputs': ['v[0:1]', 'lds[8:20]', 'lds[28]'], "
    "'outputs': ['lds[4:28]', 'scc'],"
    "'runs': [{'rows': ['c 9 1 2 3 4 5 : 0 1 9 3 4 0 5 0', '18 9 5 4 3 2 1 : 0 5 4 3 2 9 1 0']}]",

    "'code': ['s_mov_b32 m0, 64', 's_nop 0', 'ds_add_rtn_u32 v1, v0, v2 gds'], 'gds_bytes': 64, 'inputs': "
    "['v0', 'v2', 'gds[8]'],"
    "'outputs': ['v1', 'gds[8]', 'gds[60]'], 'runs': [{'rows': ['3c 5 6 : 0 6 5', '8 5 6 : 6 b 0']}]",

    "'code': ['buffer_load_dword v1, v0, s[0:3], 0 offen', 's_load_dword s8, s[4:5], 0', 's_waitcnt 0',"
    " 'buffer_store_dword v1, off, s[0:3], 0'], 'memory': [{'at': 16, 'words': 'a b'}], 'descriptors': "
    "[{'sgpr': 4, 'at': 20, 'words': '0 0'}],"
    "'inputs': ['v0', 's2', 'mem[4]'], 'outputs': ['mem[0]', 's8'], 'runs': [{'rows': ['10 40 9 : a b', '4 "
    "40 9 : 9 b', '10 10 9 : 0 b']}]",

    /* Relative moves reach the wrapper's registers of one kind. */
    "'code': ['v_movrels_b32 v1, v2', 'v_movreld_b32 v2, v0'], 'inputs': ['v0', 'm0'], 'outputs': ['v1'],"
    "'runs': [{'rows': ['77 1 : 0', '77 2 : 0', '77 3 : 0', '77 4 : 0', '77 5 : 0']}]",

    "'code': ['s_movrels_b32 s1, s2', 's_movreld_b32 s2, s0'], 'inputs': ['s0', 'm0'], 'outputs': ['s1'],"
    "'runs': [{'rows': ['77 a : 0', '77 b : 0', '77 e : 0', '77 15 : 0']}]",

    "'code': ['s_cmp_eq_u32 s0, 0', 's_cbranch_scc1 end', 's_mov_b64 exec, 0', 's_mov_b32 s1, 5', 'end:'], "
    "'inputs': ['s0'],"
    "'outputs': ['s1', 'exec'], 'runs': [{'rows': ['0 : 0 1', '1 : 5 0']}]",
};

static const char *const targets[] = {"'isa': 'gfx1030', 'wave': 64", "'isa': 'gfx1013', 'wave': 64",
                                      "'isa': 'gfx700'"};

static void emit_dirt(code_builder *code, const wc_guest *guest) {
    code_operand dirt = constant(0xd1d1d1d1);
    for (unsigned number = 1; number < guest->vgpr_count; number++)
        emit1(code, OP_v_mov_b32, vgpr(number), dirt);
    for (int gds = 0; gds < 2; gds++) {
        emit1(code, OP_s_mov_b32, reg(REG_M0), constant(0xfffc));
        for (uint32_t at = 0; at < (gds ? 64 : guest->lds_bytes); at += 4) {
            emit1(code, OP_v_mov_b32, vgpr(2), constant(at));
            isa_inst store = isa_blank(code->target, OP_ds_write_b32);
            store.src[0].code = REG_V0 + 2;
            store.src[1].code = REG_V0 + 1;
            store.memory.gds = gds;
            emit(code, &store);
        }
    }
    for (unsigned number = USER_GROUP + 1; number < 104; number++)
        emit1(code, OP_s_mov_b32, reg(number), dirt);
    emit1(code, OP_s_mov_b64, reg(REG_VCC_LO), constant(-1U));
    emit2(code, OP_s_cmp_eq_u32, IMPLIED, constant(0), constant(0));
    emit_immediate(code, OP_s_barrier, 0);
}

static void expect_documented(const isa_inst *inst) {
    static text_buffer page;
    diagnostic error;
    ck_assert(page.data || file_read("docs/adapters.md", 1 << 20, &page, &error));
    char quoted[64];
    snprintf(quoted, sizeof quoted, "`%s`", isa_opcodes[inst->opcode].mnemonic);
    ck_assert_msg(strstr(strstr(text_string(&page), "## The wrapper"), quoted), "the docs do not list %s",
                  quoted);
}

/* The model, after code that leaves dirt wherever silicon might. */
static backend_status run_dirty(backend *self, backend_request *request) {
    code_builder code = {.target = {request->guest.isa, request->guest.wave_size}};
    emit_dirt(&code, &request->guest);
    emit_words(&code, request->guest.code, request->guest.code_words);
    ck_assert_ptr_null(code.failed);
    request->guest.code = code.words;
    request->guest.code_words = code.count;
    backend *model = model_backend_open(NULL, NULL, NULL);
    backend_status status = model->run(model, request);
    backend_fail(self, status, "%s", model->error);
    model->close(model);
    free(code.words);
    return status;
}

static void check_listing(const test_case *test) {
    guest_program program;
    diagnostic error;
    ck_assert(program_build(&program, &(program_body){test, 0}, 1, 1, &error));
    test_case whole = {.target = test->target, .words = program.code, .word_count = program.guest.code_words};
    for (isa_inst inst = {0}; case_next_instruction(&whole, &inst);)
        if (inst.offset - program.case_offset >= 4 * test->word_count)
            expect_documented(&inst);
    program_free(&program);
}

static void expect_pass(const test_case *test, const case_result *result) {
    ck_assert_msg(result->verdict == VERDICT_PASS, "%s: %s; row %u, output %u is %lx", test->name,
                  result->message, result->mismatches[0].row, result->mismatches[0].output,
                  result->mismatches[0].actual);
}

static void expect_pass_everywhere(const test_case *test) {
    case_result result;
    check_case(&(backend){.run = run_dirty}, test, &result);
    expect_pass(test, &result);
    check_listing(test);
}

static backend *open_device(void) {
    diagnostic error = {0};
    backend *device = backend_open(&(backend_options){0}, &error);
    ck_assert_msg(device, "%s", error.message);
    return device;
}

static case_list load_all(const char *target, size_t first) {
    text_buffer all = {0};
    for (size_t i = first; i < COUNT_OF(cases); i++)
        text_format(&all, "%s{'name': 'case %zu', %s}", i > first ? "," : "", i, cases[i]);
    case_list list = load_quoted("{'format': 1, %s, 'cases': [%s]}", target, all.data);
    text_free(&all);
    return list;
}

START_TEST(cases_get_their_state_on_a_dirty_machine) {
    /* gfx700 has no v_or3_b32. */
    case_list list = load_all(targets[_i], _i == WC_GFX700);
    for (size_t i = 0; i < list.count; i++)
        expect_pass_everywhere(&list.cases[i]);
    case_list_free(&list);
}
END_TEST

START_TEST(cases_get_their_state_on_a_device) {
    case_list list = load_all(targets[0], 0);
    backend *device = open_device();
    for (size_t i = 0; i < list.count; i++) {
        case_result result;
        check_case(device, &list.cases[i], &result);
        expect_pass(&list.cases[i], &result);
    }
    device->close(device);
    case_list_free(&list);
}
END_TEST

/* Each of three waves adds its own s0 to LDS, after reading and then spoiling every register of one kind. */
START_TEST(a_case_may_use_every_register_of_one_kind) {
    text_buffer code = {0}, rows = {0};
    for (unsigned number = 4; number < (_i ? 256U : 104U); number++)
        text_format(&code,
                    _i ? "'v_or_b32 v1, v%u, v1', 'v_mov_b32 v%u, -1',"
                       : "'v_or_b32 v1, s%u, v1', 's_mov_b32 s%u, -1',",
                    number, number);
    for (unsigned row = 0; row < 2 * 96; row++)
        text_format(&rows, "%s'%x %x 7 : %x %x'", row ? "," : "", row, row / 32, row,
                    7 + 32 * (row < 96 ? 0 + 1 + 2 : 3 + 4 + 5));
    case_list list = load_quoted("{'format': 1, 'wave': 32, 'scope': 'wave', 'waves': 3, 'lds_bytes': 16, "
                                 "'inputs': ['v1', 's0', 'lds[0]'],"
                                 "'outputs': ['v1', 'lds[0]'], 'code': [%s 'v_mov_b32 v2, s0', 'ds_add_u32 "
                                 "v0, v2'], 'runs': [{'rows': [%s]}]}",
                                 code.data, rows.data);
    expect_pass_everywhere(list.cases);
    case_list_free(&list);
    text_free(&code);
    text_free(&rows);
}
END_TEST

START_TEST(an_image_descriptor_counts_in_256_bytes) {
    case_list list = load_quoted(
        "{'format': 1, 'code': ['s_lshl_b64 s[8:9], s[8:9], 8', 's_load_dword s4, s[8:9], 0'], 'inputs': "
        "['mem[512]'],"
        "'descriptors': [{'sgpr': 8, 'at': 256, 'words': '1 0 2 3 4 5 6 7'}], 'outputs': ['s4', 's15'],"
        "'runs': [{'rows': ['a : a 7', 'b : b 7']}]}");
    expect_pass_everywhere(list.cases);
    case_list_free(&list);
}
END_TEST

/* No body sees another's inputs, mode, EXEC or SCC. */
START_TEST(packed_cases_keep_to_themselves) {
    case_list list = load_quoted(
        "{'format': 1, 'outputs': ['v2', 'scc', 's4'], 'cases': ["
        "{'name': 'a', 'code': ['v_add_f32 v2, v0, v1', 's_mov_b64 exec, 0'], 'inputs': ['v0', 'scc'],"
        " 'runs': [{'rows': ['1 1 : 0 1 0']}, {'modes': ['0x1f0'], 'rows': ['1 0 : 1 0 0']}]},"
        "{'name': 'b', 'code': ['v_add_f32 v2, v0, v1', 's_add_u32 s4, s4, s4'], 'inputs': ['s4', 'v1'],"
        " 'runs': [{'modes': ['0x1f0', '0x3f0'], 'rows': ['80000001 2 : 2 1 2', '1 3 : 3 0 2']}]}]}");
    const test_case *tests[] = {&list.cases[0], &list.cases[1]};
    ck_assert(pack_key(tests[0]) && pack_key(tests[0]) == pack_key(tests[1]));
    backend *device = _i ? open_device() : NULL;
    case_result results[2];
    check_cases(device ? device : &(backend){.run = run_dirty}, tests, 2, results);
    for (size_t i = 0; i < 2; i++)
        expect_pass(tests[i], &results[i]);
    if (device)
        device->close(device);
    case_list_free(&list);
}
END_TEST

START_TEST(only_rows_that_cannot_tell_share_a_wave) {
    static const struct {
        const char *code;
        bool shares;
    } kinds[] = {
        {"v_add_co_ci_u32 v1, vcc, v0, v0, vcc", true},
        {"v_cmpx_eq_u32 1, v0", true},
        {"v_add_nc_u32 v1, s7, v0", true},
        {"v_mov_b32 v1, exec_lo", false},
        {"v_mov_b32 v1, vccz", false},
        {"v_mov_b32 v1, v0 row_shr:1", false},
        {"v_mbcnt_lo_u32_b32 v1, -1, 0", false},
        {"s_not_b64 vcc, vcc", false},
        {"ds_read_b32 v1, v0", false},
    };
    text_buffer all = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        text_format(&all, "%s{'name': '%s', 'code': '%s'}", i ? "," : "", kinds[i].code, kinds[i].code);
    case_list list = load_quoted(
        "{'format': 1, 'inputs': ['v0'], 'outputs': ['v1'], 'runs': [{'rows': ['0']}], 'cases': [%s]}",
        all.data);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        ck_assert_msg(traits_of(&list.cases[i]).rows_share_waves == kinds[i].shares, "%s", kinds[i].code);
    case_list_free(&list);
    text_free(&all);
}
END_TEST

START_TEST(rows_beyond_one_dispatch_all_run) {
    case_list list = load_quoted("{'format': 1, 'wave': 32, 'code': 's_not_b32 s1, s0', 'inputs': ['s0'], "
                                 "'outputs': ['s1'], 'runs': [{'rows': ['0']}]}");
    enum { ROWS = 70000 };
    uint32_t *inputs = allocate(ROWS, sizeof *inputs), *outputs = allocate(ROWS, sizeof *outputs), right = 0;
    for (uint32_t row = 0; row < ROWS; row++)
        inputs[row] = row;
    backend *model = model_backend_open(NULL, NULL, NULL);
    ck_assert_int_eq(run_rows(model, list.cases, WC_MODE_DEFAULT, inputs, ROWS, outputs), BACKEND_OK);
    for (uint32_t row = 0; row < ROWS; row++)
        right += outputs[row] == ~row;
    ck_assert_uint_eq(right, ROWS);
    model->close(model);
    free(inputs);
    free(outputs);
    case_list_free(&list);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("wrapper");
    TCase *tests = tcase_create("wrapper");
    tcase_set_timeout(tests, 300);
    tcase_add_loop_test(tests, cases_get_their_state_on_a_dirty_machine, 0, COUNT_OF(targets));
    tcase_add_test(tests, cases_get_their_state_on_a_device);
    tcase_add_loop_test(tests, a_case_may_use_every_register_of_one_kind, 0, 2);
    tcase_add_test(tests, an_image_descriptor_counts_in_256_bytes);
    tcase_add_loop_test(tests, packed_cases_keep_to_themselves, 0, 2);
    tcase_add_test(tests, only_rows_that_cannot_tell_share_a_wave);
    tcase_add_test(tests, rows_beyond_one_dispatch_all_run);
    suite_add_tcase(suite, tests);
    return suite;
}
