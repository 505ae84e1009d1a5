/* `qualify`, profiles and --lowering host, on lavapipe. What is expected here holds for 22.3 and for 26. */
#include <string.h>

#include "harness/tests/shell.h"

/* A case whose one instruction makes v8 of v0, v1 and v2. */
static void write_case(const char *words, const char *row, const char *more) {
    write_file(
        "case.json",
        "{\"format\": 1, \"name\": \"one\", \"isa\": \"gfx1030\", \"wave\": 32, \"words\": \"%s\", %s"
        "\"inputs\": [\"v0\", \"v1\", \"v2\"], \"outputs\": [\"v8\"], \"runs\": [{\"rows\": [\"%s\"]}]}",
        words, more, row);
}

static const struct {
    const char *words, *row, *wrong;
} host_faults[] = {
    /* v_add_f32 passes a signalling NaN as it is, unless MODE says IEEE. */
    {"06100300", "7fa00000 3f800000 00000000 : 7fa00000", "7fe00000"},
    /* v_cvt_pkrtz_f16_f32 truncates. */
    {"5e100300", "3f801fff 00000000 00000000 : 00003c00", "00003c01"},
};

START_TEST(host_instructions_fail_where_exact_code_passes) {
    write_case(host_faults[_i].words, host_faults[_i].row, "");
    expect_shell(0, "1 passed, 0 failed", "wavecheck run case.json");
    expect_shell(1, host_faults[_i].wrong, "wavecheck run case.json --lowering host");
}

/* Mesa 22.3 has faults that 26 has not: an unfused fma, kept denormals, and x86's conversions. */
static const struct {
    const char *words, *row, *wrong;
} old_faults[] = {
    {"d54b0008 040a0300", "3f800001 3f800001 bf800002 : 28800000", "00000000"},
    {"06100300", "00000001 00000001 00000000 : 00000000", "00000002"},
    {"7e101100", "7fc00000 00000000 00000000 : 00000000", "80000000"},
    {"7e101100", "4f32d05e 00000000 00000000 : 7fffffff", "80000000"},
    {"7e100f00", "bf800000 00000000 00000000 : 00000000", "ffffffff"},
};

START_TEST(old_lavapipe_has_its_known_faults) {
    write_case(old_faults[_i].words, old_faults[_i].row, "");
    if (strstr(expect_shell(0, "1 passed, 0 failed", "wavecheck run case.json"), "Mesa 22."))
        expect_shell(1, "actual",
                     "wavecheck run case.json --lowering host >out; s=$?; grep 'actual *%s' out; exit $s",
                     old_faults[_i].wrong);
}

START_TEST(host_instructions_are_emitted_only_when_asked_for) {
    write_case("1e100300", "40000000 3f800000 00000000 : 3f800000", "\"spirv\": [{\"require\": \"NMin\"}], ");
    expect_shell(0, "1 passed", "wavecheck run case.json --lowering host");
    expect_shell(1, "NMin", "wavecheck run case.json");
}

static void expect_edit_refused(const char *edit, const char *message) {
    expect_shell(2, message,
                 "sed '%s' out/profile.json >edited.json; wavecheck run case.json --profile edited.json",
                 edit);
}

/* One test, since qualifying takes a while. */
START_TEST(a_profile_enables_what_was_proven_on_this_driver) {
    write_case("7e100b00", "01000001 00000000 00000000 : 4b800000",
               "\"spirv\": [{\"require\": \"OpConvertSToF\"}], ");
    expect_shell(1, "OpConvertSToF", "wavecheck run case.json");
    const char *output =
        expect_shell(0, "1 passed, 0 failed", "wavecheck qualify --filter gfx1030/v_not_b32 --out out");
    ck_assert_ptr_nonnull(strstr(output, " measured\n"));
    ck_assert_ptr_nonnull(strstr(output, "  add_mul          wrong\n      MODE 0x1c0, v_"));
    ck_assert_ptr_nonnull(
        strstr(output, "  from_integer     exact in 8 of 32 classes of MODE\n      MODE 0x1c1, v_cvt"));
    expect_shell(0, "wavecheck_profile 1", "grep -q counterexample out/report.html && cat out/profile.txt");

    expect_shell(0, "1 passed", "wavecheck run case.json --profile out/profile.json");
    expect_shell(0, " 0 failed", "wavecheck run --filter 'gfx1030/v_add_f32*' --profile out/profile.json");
    expect_edit_refused("s/\"driver\": \"/&older /", "another device or driver version");
    expect_edit_refused("s/\"device_id\": /&1/", "another device or driver version");
    expect_edit_refused("s/\"format\": 1/\"format\": 2/", "edited.json:2");
    expect_edit_refused("s/\"name\": \"fma\"/\"name\": \"fmax\"/", "no lowering \"fmax\"");
    expect_edit_refused("s/\"0x233\"/\"round\"/", "a mode is a string in hex");
}

START_TEST(no_device_is_nothing_checked) {
    expect_shell(3, "wavecheck: ", "wavecheck qualify --filter gfx1030/v_not_b32 --device 'no such device'");
}

Suite *test_suite(void) {
    Suite *suite = suite_create("qualify");
    TCase *tests = shell_tests(suite, "qualify");
    tcase_set_timeout(tests, 600);
    tcase_add_loop_test(tests, host_instructions_fail_where_exact_code_passes, 0,
                        sizeof host_faults / sizeof *host_faults);
    tcase_add_loop_test(tests, old_lavapipe_has_its_known_faults, 0, sizeof old_faults / sizeof *old_faults);
    tcase_add_test(tests, host_instructions_are_emitted_only_when_asked_for);
    tcase_add_test(tests, a_profile_enables_what_was_proven_on_this_driver);
    tcase_add_test(tests, no_device_is_nothing_checked);
    suite_add_tcase(suite, tests);
    return suite;
}
