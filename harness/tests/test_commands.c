/* run, list, devices, compile and assemble, as a user calls them. Above all: the harness can fail. */
#include "harness/tests/quoted_cases.h"
#include "harness/tests/shell.h"
#include "harness/tests/small_cases.h"

#include <string.h>

static void write_case(const char *path, const char *fields) {
    write_file(path, "{\"format\": 1,\n%s}\n", unquoted(fields));
}

static const struct {
    const char *row, *shown;
} wrong_rows[] = {
    {WRONG_ROW, "3f800001  sign +  exponent 7f  fraction 000001  normal"},
    {"00000000 80000000 : 00000000", "80000000  sign -  exponent 00  fraction 000000  -0"},
    {"7fc00001 7f800002 : 7fc00002", "7f800002  sign +  exponent ff  fraction 000002  signalling NaN"},
};

START_TEST(one_wrong_bit_fails) {
    write_my_case("good", RIGHT_ROW);
    write_my_case("bad", wrong_rows[_i].row);
    const char *output = expect_shell(1, wrong_rows[_i].shown, "wavecheck run mine");
    ck_assert_ptr_nonnull(strstr(output, "\n1 passed, 1 failed\n"));
    expect_shell(1, wrong_rows[_i].shown, RUN "mine");
}
END_TEST

START_TEST(a_mismatch_says_all_and_can_be_rerun) {
    write_case("m\xc3\xa9 s/it.json",
               "'name': '-it[*] $(false)', 'code': 'v_add_f64 v[2:3], v[0:1], v[0:1]', 'inputs': ['v[0:1]'], "
               "'outputs': ['v[2:3]'],"
               "'origin': {'kind': 'manual', 'source': 'a guess'}, 'modes': ['0x3f0'], 'runs': [{'rows': ["
               "'0 3ff00000 : 1 40000001', '0 0 : 0 1', '0 0 : 0 2', '0 0 : 0 3', '0 0 : 0 4']}]");
    const char *output =
        expect_shell(1, "6 of 10 values differ", RUN "m*s > log; status=$?; cat log; exit $status");
    static const char *const parts[] = {"v_add_f64 v[2:3], v[0:1], v[0:1]",
                                        "mode 0x3f0, run 1, row 1",
                                        "3ff0000000000000  sign +  exponent 3ff",
                                        "v3:v2 expected     4000000100000001",
                                        "v3:v2 actual       4000000000000000",
                                        "manual: a guess",
                                        "... and 2 more"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        ck_assert_msg(strstr(output, parts[i]), "no \"%s\" in: %s", parts[i], output);
    expect_shell(1, "0 passed, 1 failed", "eval \"$(sed -n 's/^  rerun: //p' log)\"");
}
END_TEST

/* One of the expected values is the poison itself. */
START_TEST(an_output_never_written_fails_whatever_is_expected) {
    write_case(
        "ends.json",
        "'code': 's_endpgm', 'outputs': ['v0'], 'runs': [{'rows': [': 0', ': bad0c0de', ': 452f3f21']}]");
    expect_shell(1, "3 of 3 values differ", "wavecheck run ends.json");
    expect_shell(1, "never written", RUN "ends.json");
    write_case("writes.json",
               "'code': 'v_mov_b32 v0, 0xbad0c0de', 'outputs': ['v0'], 'runs': [{'rows': [': bad0c0de']}]");
    expect_shell(0, "1 passed", RUN "writes.json");
}
END_TEST

START_TEST(without_a_device_or_a_value_nothing_passes) {
    write_my_case("a", RIGHT_ROW);
    expect_shell(3, "no Vulkan 1.1 device", "VK_DRIVER_FILES=none VK_ICD_FILENAMES=none wavecheck run mine");
    expect_shell(3, "no Vulkan 1.1 device", "VK_DRIVER_FILES=none VK_ICD_FILENAMES=none wavecheck devices");
    expect_shell(3, "the devices are 0: ", "wavecheck run mine --device 'no such name'");
    expect_shell(3, "no case matches", RUN "mine --filter b");
    write_my_case("b", UNKNOWN_ROW);
    expect_shell(3, "0 passed, 0 failed, 1 skipped", RUN "mine --filter b");
    expect_shell(0, "1 passed, 0 failed, 1 skipped", "wavecheck run mine mine/a.json --device 0");
}
END_TEST

START_TEST(bad_files_and_usage_exit_2) {
    write_case("mine/broken.json", "'code': ]");
    expect_shell(2, "mine/broken.json:2:", RUN "mine");
    expect_shell(2, "absent.json: No such file", RUN "absent.json");
    expect_shell(2, "larger than the limit", "truncate -s 33M huge.json && " RUN "huge.json");
    write_min_case("two/a.json", "same", RIGHT_ROW);
    write_min_case("two/b.json", "same", RIGHT_ROW);
    expect_shell(2, "duplicate name \"same\": a case in two/a.json", RUN "two");
    static const char *const usages[] = {"",
                                         "rnu",
                                         "run --shard 3/2",
                                         "run --jobs 0",
                                         "run --timeout soon",
                                         "run --frob",
                                         "run --filter",
                                         "run two/a.json --backend gpu",
                                         "run --disable-pass all",
                                         "run two/a.json --backend model --lowering host",
                                         "compile two/a.json",
                                         "devices 0"};
    for (size_t i = 0; i < COUNT_OF(usages); i++)
        expect_shell(2, "wavecheck", "wavecheck %s", usages[i]);
}
END_TEST

START_TEST(results_among_the_cases_are_passed_over) {
    write_my_case("a", RIGHT_ROW);
    expect_shell(0, "1 passed", RUN ". --out out --baseline known.json --update-baseline");
    expect_shell(0, "1 passed", RUN ". --out out --baseline known.json");
    expect_shell(2, "known.json:", RUN "known.json");
}
END_TEST

START_TEST(an_unknown_opcode_is_refused_by_name_and_offset) {
    write_case("it.json",
               "'code': ['s_nop 0', 's_sendmsg 1'], 'outputs': ['v0'], 'runs': [{'rows': [': 0']}]");
    const char *output = expect_shell(1, "offset 0x4 in the case's own code", "wavecheck run it.json");
    ck_assert(strstr(output, "Unsupported: it: ") && strstr(output, "s_sendmsg"));
    write_case("it.json", "'words': 'ffffffff', 'outputs': ['v0'], 'runs': [{'rows': [': 0']}]");
    expect_shell(1, "ffffffff", "wavecheck run it.json");
    expect_shell(1, "Unsupported: it: ", RUN "it.json");
}
END_TEST

START_TEST(a_recording_answers_before_the_model) {
    write_case("data/reference/recorded/chip.json",
               "'wave': 32, 'code': 'v_min_f32 v2, v0, v1', 'words': '1e040300', 'inputs': ['v1', 'v0', "
               "'v2'], 'outputs': ['v2'],"
               "'origin': {'kind': 'hardware', 'chip': 'test'}, 'runs': [{'rows': ['3f800000 0 0 : "
               "12345678', '40000000 0 1 : 12345678']},"
               "{'disputed': 'odd', 'rows': ['40000000 0 0 : 12345678']}]");
    write_case("it.json",
               "'words': '1e040300', 'inputs': ['v0', 'v1'], 'outputs': ['v2'], 'modes': ['0x1c0', '0x1f0'],"
               "'runs': [{'product': [['0'], ['3f800000', '40000000']]}]");
    const char *output = expect_shell(1, "1 of 4 values differ", "WAVECHECK_DATA=data " RUN "it.json");
    ck_assert(strstr(output, "12345678") && strstr(output, "hardware: test") &&
              strstr(output, "(1 hardware, 3 model)"));
}
END_TEST

START_TEST(bits_left_out_are_counted_and_the_rest_compared) {
    write_case("it.json", "'words': '1e040300', 'inputs': ['v0', 'v1'], 'outputs': ['v2'], 'left_out': "
                          "[{'output': 'v2', 'bits': '7',"
                          "'reason': 'open'}], 'runs': [{'rows': ['0 0 : 7', '0 0 : 0']}, {'disputed': "
                          "'odd', 'rows': ['0 0 : ff']}]");
    expect_shell(0, "checked values: 6", RUN "it.json");
    expect_shell(1, "bits compared      fffffff8", "sed -i 's/: 7/: f/' it.json && " RUN "it.json");
}
END_TEST

START_TEST(rules_pin_the_spirv) {
    write_case(
        "it.json",
        "'words': '1e040300', 'inputs': ['v0', 'v1'], 'outputs': ['v2'], 'runs': [{'rows': ['" RIGHT_ROW
        "']}], 'cases': ["
        "{'name': 'holds', 'spirv': [{'require': 'OpStore'}, {'forbid': 'NMin', 'without': 'min_max'}, "
        "{'require': 'NMin', 'with': 'min_max'}]},"
        "{'name': 'needs', 'spirv': [{'require': 'NMin'}]}, {'name': 'bans', 'spirv': [{'forbid': "
        "'NMin'}]}]");
    expect_shell(1, "Fail: needs: in mode 0x1c0 the SPIR-V has 0 of NMin", "wavecheck run it.json");
    expect_shell(0, "2 passed", "wavecheck run it.json --filter holds --filter bans");
    expect_shell(0, "2 passed", "wavecheck run it.json --filter holds --filter needs --lowering host");
    expect_shell(1, "Fail: bans", "wavecheck run it.json --lowering host");
}
END_TEST

START_TEST(shards_are_balanced_and_ignore_the_order_of_paths) {
    for (char name[] = "a"; *name <= 'g'; ++*name)
        write_my_case(name, RIGHT_ROW);
    ck_assert_str_eq(
        expect_shell(0, "", "for i in 1 2 3; do echo $(wavecheck list $(ls -r mine/*) --shard $i/3); done"),
        "a d g\nb e\nc f\n");
    ck_assert_str_eq(expect_shell(0, "", "wavecheck list mine --shard 2/3"), "b\ne\n");
}
END_TEST

START_TEST(a_filter_on_the_shipped_suites_misses_nothing) {
    expect_shell(0, "gfx1036/v_min_f32\n",
                 "wavecheck list --filter 'v_m[ai]?_f32' --filter '*/*lds-ex*' | tee picked");
    expect_shell(0, "", "wavecheck list | grep -E '/v_m[ai]._f32$|/.*lds-ex' | cmp - picked");
}
END_TEST

START_TEST(assembling_changes_only_the_words) {
    write_case(
        "it.json",
        "\t'outputs': ['v0'], 'runs': [{'rows': [': 0']}], 'cases': [\r\n"
        "\t{'name': 'a',  'code': ['s_nop 1' ]},\r\n\t{'words': ['0'], 'name': 'b', 'code': 's_nop 2'}]");
    write_case("wanted", "\t'outputs': ['v0'], 'runs': [{'rows': [': 0']}], 'cases': [\r\n"
                         "\t{'name': 'a',  'code': ['s_nop 1' ],\r\n\t'words': 'bf800001'},\r\n\t{'words': "
                         "'bf800002', 'name': 'b', 'code': 's_nop 2'}]");
    expect_shell(0, "it.json: words written", "wavecheck assemble . && cmp it.json wanted");
    expect_shell(0, "2 passed", "LLVM_MC=./absent " RUN "it.json");
}
END_TEST

START_TEST(shaders_and_cases_compile) {
    write_file("a shader.s", "\xef\xbb\xbf// a comment\r\nds_read_b32 v1, v0\r\nbuffer_store_dword v1, v0, "
                             "s[4:7], 0 offen\r\ns_endpgm\r\n");
    expect_shell(0, "bf810000",
                 "wavecheck assemble 'a shader.s' && wavecheck assemble 'a shader.s' -o it.bin");
    expect_shell(0, "microseconds",
                 "wavecheck compile 'a shader.s' -o a.spv && wavecheck compile it.bin -o b.spv --repeat 3 && "
                 "cmp a.spv b.spv");
    expect_shell(0, "ds_read_b32", "wavecheck compile it.bin --dump asm");
    expect_shell(0, "load.lds", "wavecheck compile it.bin --dump ir");
    expect_shell(0, "LocalSize 32", "wavecheck compile it.bin --wave 32 --threads 32 --dump spirv");
    write_my_case("a", RIGHT_ROW);
    expect_shell(0, "v_min_f32", "wavecheck compile mine/a.json --dump asm");
    write_file("bad.s", "s_nop 0\nv_frob v0\n");
    expect_shell(2, "bad.s:2: llvm-mc: invalid instruction", "wavecheck compile bad.s -o bad.spv");
    write_file("bad.s", "s_sendmsg 1\n");
    expect_shell(1, "s_sendmsg",
                 "wavecheck compile bad.s -o bad.spv; status=$?; test -e bad.spv || exit $status");
}
END_TEST

START_TEST(the_examples_in_the_docs_run) {
    expect_shell(0, "3 passed, 0 failed",
                 "awk '/^{$/ { file = ++n \".json\" } file { print > file } /^}$/ { file = \"\" }' "
                 "\"$TOP/docs/writing-cases.md\" && wavecheck run .");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("commands");
    TCase *tests = shell_tests(suite, "commands");
    tcase_add_loop_test(tests, one_wrong_bit_fails, 0, COUNT_OF(wrong_rows));
    tcase_add_test(tests, a_mismatch_says_all_and_can_be_rerun);
    tcase_add_test(tests, an_output_never_written_fails_whatever_is_expected);
    tcase_add_test(tests, without_a_device_or_a_value_nothing_passes);
    tcase_add_test(tests, bad_files_and_usage_exit_2);
    tcase_add_test(tests, results_among_the_cases_are_passed_over);
    tcase_add_test(tests, an_unknown_opcode_is_refused_by_name_and_offset);
    tcase_add_test(tests, a_recording_answers_before_the_model);
    tcase_add_test(tests, bits_left_out_are_counted_and_the_rest_compared);
    tcase_add_test(tests, rules_pin_the_spirv);
    tcase_add_test(tests, shards_are_balanced_and_ignore_the_order_of_paths);
    tcase_add_test(tests, a_filter_on_the_shipped_suites_misses_nothing);
    tcase_add_test(tests, assembling_changes_only_the_words);
    tcase_add_test(tests, shaders_and_cases_compile);
    tcase_add_test(tests, the_examples_in_the_docs_run);
    return suite;
}
