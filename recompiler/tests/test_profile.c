/* Profiles: their classes of MODE, their text, and the code that they choose. */
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>
#include <string.h>

#include "recompiler/tests/main.h"
#include "wavecheck.h"

static const wc_device_id device = {0x10de, 0x2330, 0x912c8100, {1, 2, 3}};

START_TEST(a_class_is_the_modes_that_agree_in_its_bits) {
    wc_profile profile = wc_portable_profile();
    wc_profile_allow(&profile, WC_LOWERING_FMA, 0x1c0);
    ck_assert(wc_profile_allows(&profile, WC_LOWERING_FMA, 0x80000c));
    for (uint32_t bit = 1; bit <= WC_MODE_IEEE; bit <<= 1)
        ck_assert_int_eq(wc_profile_allows(&profile, WC_LOWERING_FMA, 0x1c0 ^ bit), !(bit & 0x233));
    ck_assert(!wc_profile_allows(&profile, WC_LOWERING_ADD_MUL, 0x1c0));
    for (wc_lowering i = 0; i < WC_LOWERING_COUNT; i++)
        ck_assert_int_le(__builtin_popcount(wc_describe_lowering(i)->mode_bits), 6);
}

START_TEST(a_lowering_needs_its_feature) {
    wc_profile profile = wc_portable_profile();
    wc_profile_allow(&profile, WC_LOWERING_F64, 0x1c0);
    ck_assert(!wc_profile_allows(&profile, WC_LOWERING_F64, 0x1c0));
    profile.features = WC_FEATURE_FLOAT64;
    ck_assert(wc_profile_allows(&profile, WC_LOWERING_F64, 0x1c0));
}

static wc_profile full_profile(char text[WC_PROFILE_TEXT_BYTES]) {
    wc_profile profile = {.subgroup_size = 32, .max_threads = 1024, .shared_bytes = 49152, .features = 0x1ff};
    for (wc_lowering i = 0; i < WC_LOWERING_COUNT; i++)
        profile.lowering_modes[i] = UINT64_MAX - i;
    wc_profile_print(&profile, &device, text);
    return profile;
}

START_TEST(text_gives_the_profile_back) {
    char text[WC_PROFILE_TEXT_BYTES], saved[2 * WC_PROFILE_TEXT_BYTES] = "\xef\xbb\xbf", *end = saved + 3;
    wc_profile written = full_profile(text), read;
    for (const char *c = text; *c; c++) {
        if (*c == '\n')
            *end++ = '\r';
        *end++ = *c;
    }
    ck_assert_pstr_eq(wc_profile_parse(saved, &device, ~0U, &read), NULL);
    ck_assert_mem_eq(&read, &written, offsetof(wc_profile, unproven));
    ck_assert(!read.unproven);
}

START_TEST(what_rests_on_a_disabled_feature_is_left_out) {
    char text[WC_PROFILE_TEXT_BYTES];
    wc_profile read = full_profile(text);
    wc_profile_parse(text, &device, ~(uint32_t)WC_FEATURE_FLOAT64, &read);
    ck_assert(wc_profile_allows(&read, WC_LOWERING_FMA, 0x3f3));
    ck_assert(!wc_profile_allows(&read, WC_LOWERING_F64, 0x3f3));
    wc_profile_parse(text, &device, ~(uint32_t)WC_FEATURE_ROUND_TO_ZERO_F32, &read);
    ck_assert(!wc_profile_allows(&read, WC_LOWERING_FMA, 0x3f3));
}

static void expect_refusal(const char *text, const wc_device_id *on, const char *reason) {
    wc_profile profile = wc_portable_profile();
    const char *refusal = wc_profile_parse(text, on, ~0U, &profile);
    ck_assert_msg(refusal && strstr(refusal, reason), "%s", refusal ? refusal : "it was taken");
    ck_assert_uint_eq(profile.features, 0);
}

START_TEST(foreign_and_damaged_text_is_refused) {
    char text[WC_PROFILE_TEXT_BYTES];
    full_profile(text);
    wc_device_id others[] = {device, device, device};
    others[0].device_id++;
    others[1].driver_version++;
    others[2].pipeline_cache_uuid[15]++;
    for (unsigned i = 0; i < 3; i++)
        expect_refusal(text, &others[i], "another device or driver");
    expect_refusal("{\"format\": 1}", &device, "not a wavecheck profile");
    expect_refusal("wavecheck_profile 2", &device, "format");
    text[strlen(text) / 2] = '\0';
    expect_refusal(text, &device, "cut short");
}

/* ---- The code ---- */

enum {
    V_ADD_F32 = 0x06020501, /* each is v1 = v1 op v2 */
    V_MIN_F32 = 0x1e020501,
    V_MUL_F32_BY_ONE = 0x100202f2,
    S_ROUND_TO_ZERO = 0xbfa40003,
    MOST_WORDS = 32,
};

/* The body runs between a load of v[1:2] and a store of v1. */
static wc_shader compile(const wc_profile *profile, uint32_t mode, const uint32_t *body, size_t words) {
    uint32_t code[MOST_WORDS] = {0xe0341000, 0x80000100};
    memcpy(code + 2, body, words * sizeof *body);
    memcpy(code + 2 + words, (uint32_t[]){0xe0701000, 0x80000100}, 2 * sizeof *code);
    wc_options options = wc_default_options();
    options.profile = *profile;
    options.validate_ir = options.dump_ir = true;
    options.guest.code = code;
    options.guest.code_words = words + 4;
    options.guest.mode = mode;
    options.guest.user_sgpr_count = 4;
    options.guest.user_sgprs[2] = 4096;
    options.guest.user_sgprs[3] = 0x31016fac;
    wc_shader shader;
    ck_assert_msg(wc_compile(&options, &shader) == WC_OK, "%s", shader.error);
    return shader;
}

/* How many instructions have this opcode, and `operand` as their word `index` unless that is 0. */
static unsigned count(const wc_shader *shader, SpvOp op, unsigned index, uint32_t operand) {
    unsigned found = 0;
    for (size_t at = 5; at < shader->spirv_words; at += shader->spirv[at] >> 16)
        found += (shader->spirv[at] & 0xffff) == op && (!index || shader->spirv[at + index] == operand);
    return found;
}

static unsigned mentions(const char *text, const char *word) {
    unsigned found = 0;
    for (; (text = strstr(text, word)); text++)
        found++;
    return found;
}

START_TEST(exact_code_has_no_float_type) {
    wc_profile profile = wc_portable_profile();
    profile.features = 0x1ff;
    wc_shader shader = compile(&profile, 0x1c0, (uint32_t[]){V_ADD_F32, V_MIN_F32}, 2);
    ck_assert_uint_eq(count(&shader, SpvOpTypeFloat, 0, 0) | shader.features | shader.lowerings, 0);
    wc_shader_free(&shader);
}

START_TEST(modes_that_cannot_matter_give_one_module) {
    wc_profile profile = wc_portable_profile();
    wc_shader first = compile(&profile, 0x1c0, (uint32_t[]){V_MIN_F32}, 1);
    wc_shader second = compile(&profile, 0x80002f, (uint32_t[]){V_MIN_F32}, 1);
    ck_assert_uint_eq(first.spirv_words, second.spirv_words);
    ck_assert_mem_eq(first.spirv, second.spirv, first.spirv_words * sizeof *first.spirv);
    wc_shader_free(&first);
    wc_shader_free(&second);
}

START_TEST(a_lowering_is_used_in_its_class_only) {
    wc_profile profile = wc_portable_profile();
    wc_profile_allow(&profile, WC_LOWERING_MIN_MAX, 0x1c0);
    wc_shader shader = compile(&profile, _i ? 0x1c0 : 0x3c0, (uint32_t[]){V_MIN_F32}, 1);
    ck_assert_uint_eq(count(&shader, SpvOpExtInst, 4, GLSLstd450NMin), _i);
    ck_assert_uint_eq(shader.lowerings, _i << WC_LOWERING_MIN_MAX);
    wc_shader_free(&shader);
}

START_TEST(a_second_rounding_mode_gives_way_to_exact_code) {
    wc_profile profile = wc_portable_profile();
    profile.features = WC_FEATURE_ROUND_NEAREST_F32 | WC_FEATURE_ROUND_TO_ZERO_F32;
    wc_profile_force_host(&profile);
    wc_shader shader = compile(&profile, 0x1c0, (uint32_t[]){V_ADD_F32, S_ROUND_TO_ZERO, V_ADD_F32}, 3);
    ck_assert_uint_eq(shader.features, WC_FEATURE_ROUND_NEAREST_F32);
    ck_assert_uint_eq(count(&shader, SpvOpExecutionMode, 2, SpvExecutionModeRoundingModeRTE), 1);
    ck_assert_uint_eq(mentions(shader.ir_text, "host_f32_add"), 1);
    ck_assert_uint_eq(mentions(shader.ir_text, "float_add"), 1);
    wc_shader_free(&shader);
}

START_TEST(a_proven_lowering_hides_constants) {
    wc_profile profile = wc_portable_profile();
    wc_profile_allow(&profile, WC_LOWERING_ADD_MUL, 0x1c0);
    if (_i)
        wc_profile_force_host(&profile);
    wc_shader shader = compile(&profile, 0x1c0, (uint32_t[]){V_MUL_F32_BY_ONE}, 1);
    ck_assert_uint_eq(count(&shader, SpvOpFMul, 0, 0), 1);
    ck_assert_uint_eq(count(&shader, SpvOpExtInst, 4, GLSLstd450FindILsb), !_i);
    wc_shader_free(&shader);
}

START_TEST(a_chain_of_sums_is_tested_once) {
    wc_profile profile = wc_portable_profile();
    wc_profile_allow(&profile, WC_LOWERING_GUARDED_ADD_MUL, 0x1c0);
    wc_shader shader = compile(&profile, 0x1c0, (uint32_t[]){V_ADD_F32, V_ADD_F32, V_ADD_F32}, 3);
    const char *test = strstr(shader.ir_text, "host_f32_is_nan");
    ck_assert_uint_eq(mentions(shader.ir_text, "host_f32_is_nan"), 1);
    ck_assert_uint_eq(mentions(shader.ir_text, "host_f32_add") - mentions(test, "host_f32_add"), 3);
    ck_assert_uint_eq(mentions(shader.ir_text, "f32_guard_pair"), 3);
    ck_assert_uint_eq(mentions(test, "f32_guard_pair"), 3);
    wc_shader_free(&shader);
}

Suite *test_suite(void) {
    Suite *suite = suite_create("profile");
    TCase *tests = tcase_create("profile");
    tcase_add_test(tests, a_class_is_the_modes_that_agree_in_its_bits);
    tcase_add_test(tests, a_lowering_needs_its_feature);
    tcase_add_test(tests, text_gives_the_profile_back);
    tcase_add_test(tests, what_rests_on_a_disabled_feature_is_left_out);
    tcase_add_test(tests, foreign_and_damaged_text_is_refused);
    tcase_add_test(tests, exact_code_has_no_float_type);
    tcase_add_test(tests, modes_that_cannot_matter_give_one_module);
    tcase_add_loop_test(tests, a_lowering_is_used_in_its_class_only, 0, 2);
    tcase_add_test(tests, a_second_rounding_mode_gives_way_to_exact_code);
    tcase_add_loop_test(tests, a_proven_lowering_hides_constants, 0, 2);
    tcase_add_test(tests, a_chain_of_sums_is_tested_once);
    suite_add_tcase(suite, tests);
    return suite;
}
