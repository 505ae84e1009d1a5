/* What the library makes of small shaders: its passes, its structuring and its refusals. */
#include <stdlib.h>
#include <string.h>

#include "harness/backend/spirv_tools.h"
#include "harness/case/assemble.h"
#include "recompiler/tests/main.h"

static wc_options options;
static wc_shader shader;
static memory_pool pool;
static text_buffer spirv;

/* s[0:3] and s[4:7] describe buffers that do not overlap, and s8 is not known. */
static void begin(void) {
    options = wc_default_options();
    const uint32_t sgprs[] = {0, 0, 4096, 0x31016fac, 4096, 0, 4096, 0x31016fac, 0};
    memcpy(options.guest.user_sgprs, sgprs, sizeof sgprs);
    options.guest.user_sgpr_count = 9;
    options.pushed_sgprs = 1U << 8;
    options.guest.lds_bytes = 4096;
    options.validate_ir = options.dump_ir = true;
}

static void end(void) {
    wc_shader_free(&shader);
    pool_free(&pool);
    text_free(&spirv);
}

static wc_status try_compile(const char *source) {
    assembly code = {.target = {options.guest.isa, options.guest.wave_size}, .source = source};
    assemble(&code, 1, &pool);
    ck_assert_msg(!code.failure, "%s", code.failure);
    options.guest.code = code.words;
    options.guest.code_words = code.word_count;
    wc_shader_free(&shader);
    return wc_compile(&options, &shader);
}

static void compile(const char *source) {
    ck_assert_msg(try_compile(source) == WC_OK, "%s", shader.error);
    diagnostic error;
    ck_assert_msg(spirv_validate(&shader, &error), "%s", error.message);
    text_free(&spirv);
    spirv_disassemble(&shader, &spirv);
}

static int count_in(const char *text, const char *part) {
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

#define assert_ir_count(part, expected)                                                   \
    ck_assert_msg(count_in(shader.ir_text, part) == (expected), "%d of '%s' in\n%.3000s", \
                  count_in(shader.ir_text, part), part, shader.ir_text)

/* v1 is this lane's own dword, and v2 an address that nothing is known of. */
#define ADDRESSES "v_lshlrev_b32 v1, 2, v0\n v_mul_lo_u32 v2, v1, s8\n"
#define KEEP(reg) "buffer_store_dword " reg ", v1, s[4:7], 0 offen\n"
#define LOADS_ROUND(between)                 \
    ADDRESSES "ds_read_b32 v3, v1\n" between \
              "\n ds_read_b32 v4, v1\n v_sub_nc_u32 v3, v4, v3\n v_add_nc_u32 v3, v4, v3\n" KEEP("v3")

static const struct {
    const char *source;
    int loads;
} repeated_loads[] = {
    {LOADS_ROUND("s_waitcnt lgkmcnt(0)"), 1},
    {LOADS_ROUND(KEEP("v3")), 1},
    {LOADS_ROUND("ds_write_b32 v1, v0 offset:256"), 1}, /* past the whole wave's dwords */
    {LOADS_ROUND("ds_write_b32 v1, v0 offset:4"), 2},   /* the next lane's */
    {LOADS_ROUND("ds_write_b32 v2, v0"), 2},
    {LOADS_ROUND("ds_write_b8 v1, v0 offset:3"), 2},
    {LOADS_ROUND("ds_add_u32 v2, v0"), 2},
    {LOADS_ROUND("s_barrier"), 2},
    {LOADS_ROUND("s_cmp_eq_u32 s8, 0\n s_cbranch_scc1 past\n ds_write_b32 v2, v0\n past:"), 2},
    {ADDRESSES
     "ds_read_b32 v3, v1\n again: ds_read_b32 v4, v1\n v_add_nc_u32 v3, v4, v3\n ds_write_b32 v2, v3\n"
     "s_sub_u32 s8, s8, 1\n s_cbranch_scc0 again\n",
     2},
    {ADDRESSES "ds_read_b32 v3, v1\n again: ds_read_b32 v4, v1\n v_add_nc_u32 v3, v4, v3\n"
               "s_sub_u32 s8, s8, 1\n s_cbranch_scc0 again\n" KEEP("v3"),
     1},
};

START_TEST(a_load_is_repeated_only_where_memory_may_have_changed) {
    compile(repeated_loads[_i].source);
    assert_ir_count("load.lds", repeated_loads[_i].loads);
    options.disabled_passes = 1U << WC_PASS_CSE;
    compile(repeated_loads[_i].source);
    assert_ir_count("load.lds", 2);
}
END_TEST

#define IN_A_LOOP(body) ADDRESSES "again: " body "\n s_sub_u32 s8, s8, 1\n s_cbranch_scc0 again\n" KEEP("v0")

static const struct {
    const char *source;
    int barriers;
} exchanges[] = {
    {ADDRESSES "ds_write_b32 v1, v0\n ds_read_b32 v3, v1\n" KEEP("v3"), 0},
    {ADDRESSES "ds_write_b32 v1, v0\n ds_read_b32 v3, v1 offset:4\n" KEEP("v3"), 1},
    {ADDRESSES "ds_read_b32 v3, v2\n ds_write_b32 v1, v3\n", 1},
    {ADDRESSES "ds_write_b32 v1, v0\n s_barrier\n ds_read_b32 v3, v2\n" KEEP("v3"), 0},
    {ADDRESSES "buffer_load_dword v3, v2, s[0:3], 0 offen\n" KEEP("v3"), 0},
    {ADDRESSES "buffer_load_dword v3, v2, s[4:7], 0 offen\n" KEEP("v3"), 1},
    {ADDRESSES "ds_write_b32 v1, v0\n s_cmp_eq_u32 s8, 0\n s_cbranch_scc1 past\n s_barrier\n"
               "past: ds_read_b32 v3, v2\n" KEEP("v3"),
     1},
    {IN_A_LOOP("ds_write_b32 v1, v0\n ds_read_b32 v0, v2"), 2},
    {IN_A_LOOP("s_barrier\n ds_write_b32 v1, v0\n ds_read_b32 v0, v2"), 1},
    {IN_A_LOOP("ds_read_b32 v3, v2\n v_add_nc_u32 v0, v3, v0"), 0},
};

START_TEST(a_barrier_stands_only_where_lanes_may_meet) {
    compile(exchanges[_i].source);
    assert_ir_count("wave_barrier", exchanges[_i].barriers);
    options.disabled_passes = 1U << WC_PASS_BARRIERS;
    compile(exchanges[_i].source);
    assert_ir_count("wave_barrier", 0);
}
END_TEST

START_TEST(a_subgroup_that_holds_the_wave_needs_no_shared_memory_or_workgroup_barrier) {
    const char *source = ADDRESSES "v_readfirstlane_b32 s9, v2\n v_mov_b32 v3, s9\n" KEEP(
        "v3") "buffer_load_dword v3, v2, s[4:7], 0 offen\n" KEEP("v3");
    compile(source);
    ck_assert_int_eq(count_in(spirv.data, "OpGroupNonUniform"), 0);
    ck_assert_int_gt(count_in(spirv.data, "OpControlBarrier %uint_2"), 0);
    options.profile.subgroup_size = 64;
    compile(source);
    ck_assert_int_eq(count_in(spirv.data, "OpGroupNonUniformShuffle"), 1);
    ck_assert_int_eq(count_in(spirv.data, "OpControlBarrier %uint_2") + count_in(spirv.data, "Workgroup"), 0);
}
END_TEST

START_TEST(a_mask_stays_a_boolean_until_its_bits_are_read) {
    compile(ADDRESSES "v_cmp_lt_u32 vcc, v0, v2\n s_and_saveexec_b64 s[10:11], vcc\n v_mov_b32 v3, 1\n"
                      "s_andn2_b64 exec, s[10:11], exec\n v_cndmask_b32 v3, v0, v1, vcc\n"
                      "s_or_b64 exec, exec, s[10:11]\n" KEEP("v3"));
    assert_ir_count("ballot", 0);
    compile(ADDRESSES "s_cmp_eq_u32 s8, 0\n s_cbranch_scc1 past\n v_cmp_lt_u32 vcc, v0, v2\n"
                      "past: v_cndmask_b32 v3, v0, v1, vcc\n" KEEP("v3"));
    assert_ir_count("ballot", 0);
    compile(ADDRESSES "v_cmp_lt_u32 vcc, v0, v2\n v_mov_b32 v3, vcc_hi\n" KEEP("v3"));
    assert_ir_count("ballot", 1);
}
END_TEST

START_TEST(structured_code_keeps_its_structure) {
    compile(ADDRESSES
            "again: s_bitcmp1_b32 s8, 0\n s_cbranch_scc1 odd\n v_not_b32 v0, v0\n s_branch both\n"
            "odd: v_add_nc_u32 v0, 1, v0\n both: s_lshr_b32 s8, s8, 1\n s_cbranch_scc1 again\n" KEEP("v0"));
    assert_ir_count(" if ", 1);
    assert_ir_count("end_loop", 1);
    assert_ir_count("= phi", 1);
    assert_ir_count("select", 0);
}
END_TEST

START_TEST(thousands_of_early_exits_stay_within_the_nesting_limit) {
    text_buffer source = {0};
    for (int i = 0; i < 1500; i++)
        text_format(&source, "s_cmp_eq_u32 s8, %d\n s_cbranch_scc1 out\n v_mul_lo_u32 v0, v0, s8\n", i);
    text_format(&source, "out: " ADDRESSES KEEP("v0"));
    ck_assert_int_eq(try_compile(source.data), WC_OK);
    text_free(&source);
    assert_ir_count("mul ", 1500);
    char too_deep[4 * 32 + 1] = "";
    ck_assert_ptr_null(strstr(shader.ir_text, memset(too_deep, ' ', sizeof too_deep - 1)));
}
END_TEST

START_TEST(waves_take_turns_only_where_a_barrier_could_be_missed) {
    options.guest.threads[0] = 128;
    options.profile.subgroup_size = 64;
    compile("s_barrier");
    ck_assert_int_eq(count_in(spirv.data, "LocalSize 128 1 1"), 1);
    compile("s_cmp_eq_u32 s8, 0\n s_cbranch_scc1 out\n s_barrier\n out:");
    ck_assert_int_eq(count_in(spirv.data, "LocalSize 64 1 1"), 1);
}
END_TEST

START_TEST(constants_and_alignment_outlast_a_turn) {
    options.guest.threads[0] = 256;
    compile(ADDRESSES
            "s_mov_b64 s[12:13], s[4:5]\n s_mov_b64 s[14:15], s[6:7]\n"
            "again: s_barrier\n buffer_store_dword v0, v1, s[12:15], 0 offen\n v_add_nc_u32 v1, 1024, v1\n"
            "s_sub_u32 s8, s8, 1\n s_cbranch_scc0 again");
    assert_ir_count("store.memory", 1);
    assert_ir_count("update.memory", 0);
    assert_ir_count("store.parked", 3); /* v1, s8, and where to resume */
}
END_TEST

START_TEST(lds_that_outgrows_shared_memory_goes_to_the_work_buffer) {
    compile(ADDRESSES "ds_write_b32 v2, v0");
    ck_assert_uint_eq(shader.work_bytes_per_group, 0);
    options.guest.lds_bytes = WC_MAX_LDS_BYTES;
    compile(ADDRESSES "ds_write_b32 v2, v0");
    ck_assert_uint_ge(shader.work_bytes_per_group, WC_MAX_LDS_BYTES);
}
END_TEST

START_TEST(a_module_takes_only_the_runtime_that_it_calls) {
    options.debug_names = true;
    compile(ADDRESSES "v_min_f32 v3, v1, v2\n v_fma_f32 v4, v0, v1, v2\n" KEEP("v3"));
    ck_assert_int_gt(count_in(spirv.data, "%float_min"), 0);
    ck_assert_int_eq(count_in(spirv.data, "%float_fma"), 0);
    ck_assert_uint_eq(shader.features, 0);
}
END_TEST

START_TEST(data_may_follow_the_code) {
    options.dump_asm = true;
    compile("v_mov_b32 v0, 1\n s_endpgm\n .long 0xffffffff");
    ck_assert_int_eq(count_in(shader.asm_text, "\n"), 2);
}
END_TEST

static const struct {
    const char *source, *message;
} refusals[] = {
    {"s_nop 0\n s_sendmsg 1", "s_sendmsg at offset 0x4 (bf900001): it talks"},
    {"s_nop 0\n .long 0xffffffff", "unknown instruction at offset 0x4 (ffffffff)"},
    {"s_nop 0\n s_branch 100", "s_branch at offset 0x4 (bf820064): it branches out of the code"},
    {"s_nop 0\n s_setpc_b64 s[8:9]", "s_setpc_b64 at offset 0x4 (be802008): its target is neither"},
};

START_TEST(a_refusal_names_the_instruction_and_the_reason) {
    ck_assert_int_eq(try_compile(refusals[_i].source), WC_REFUSED);
    ck_assert_msg(strstr(shader.error, refusals[_i].message), "%s", shader.error);
    ck_assert_uint_eq(shader.error_offset, 4);
    ck_assert_ptr_null(shader.spirv);
}
END_TEST

START_TEST(options_past_a_limit_are_refused) {
    options.guest.threads[1] = options.guest.threads[2] = 1U << 31;
    ck_assert_int_eq(try_compile("s_nop 0"), WC_BAD_OPTIONS);
    ck_assert_str_eq(shader.error, "a workgroup has 1 to 1,024 threads");
}
END_TEST

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))

Suite *test_suite(void) {
    Suite *suite = suite_create("compile");
    TCase *all = tcase_create("compile");
    tcase_set_timeout(all, 60);
    tcase_add_checked_fixture(all, begin, end);
    tcase_add_loop_test(all, a_load_is_repeated_only_where_memory_may_have_changed, 0, COUNT(repeated_loads));
    tcase_add_loop_test(all, a_barrier_stands_only_where_lanes_may_meet, 0, COUNT(exchanges));
    tcase_add_test(all, a_subgroup_that_holds_the_wave_needs_no_shared_memory_or_workgroup_barrier);
    tcase_add_test(all, a_mask_stays_a_boolean_until_its_bits_are_read);
    tcase_add_test(all, structured_code_keeps_its_structure);
    tcase_add_test(all, thousands_of_early_exits_stay_within_the_nesting_limit);
    tcase_add_test(all, waves_take_turns_only_where_a_barrier_could_be_missed);
    tcase_add_test(all, constants_and_alignment_outlast_a_turn);
    tcase_add_test(all, lds_that_outgrows_shared_memory_goes_to_the_work_buffer);
    tcase_add_test(all, a_module_takes_only_the_runtime_that_it_calls);
    tcase_add_test(all, data_may_follow_the_code);
    tcase_add_loop_test(all, a_refusal_names_the_instruction_and_the_reason, 0, COUNT(refusals));
    tcase_add_test(all, options_past_a_limit_are_refused);
    suite_add_tcase(suite, all);
    return suite;
}
