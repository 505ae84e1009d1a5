#include "harness/tests/shell.h"
#include "harness/tests/small_cases.h"

#include <string.h>

START_TEST(it_shows_each_stage_and_writes_one_row) {
    write_my_case("bad", "0 0 : 0\", \"" WRONG_ROW "\", \"40400000 40800000 : 40400000");
    const char *output =
        expect_shell(1, "Wrote bad.minimal.json: the case cut down", "wavecheck explain bad mine");
    static const char *const in_order[] = {"v_min_f32",    "s_endpgm",  "== IR",
                                           "OpEntryPoint", "== Result", "3f800001"};
    for (size_t i = 0; i < sizeof in_order / sizeof *in_order; i++) {
        output = strstr(output, in_order[i]);
        ck_assert_msg(output, "no \"%s\"", in_order[i]);
    }
    expect_shell(1, "Values checked: 1 (1 manual)", "wavecheck run bad.minimal.json");
    expect_shell(1, "0 passed, 2 failed", "wavecheck run bad.minimal.json mine");
    expect_shell(0, WRONG_ROW, "cat bad.minimal.json");
    expect_shell(2, "would replace", "wavecheck explain mine --backend model -o ./mine/bad.json");
    expect_shell(1, "Wrote bad.minimal-2.json", "wavecheck explain mine/bad.json");
}
END_TEST

START_TEST(an_answer_from_the_model_is_written_out) {
    /* Lavapipe's NMin gives +0 for one order of the two zeros. */
    write_my_case("zeros", "3f800000 0\", \"80000000 0\", \"0 80000000");
    expect_shell(1, "NMin", "wavecheck explain mine/zeros.json --lowering host -o bug.json");
    expect_shell(0, ": 80000000", "cat bug.json");
    expect_shell(0, "--lowering host", "grep note bug.json");
    expect_shell(1, "Values wrong: 1 ", "wavecheck run bug.json --lowering host");
    expect_shell(0, "Values checked: 1 ", "wavecheck run bug.json");
}
END_TEST

START_TEST(a_pass_leaves_no_file) {
    write_my_case("good", RIGHT_ROW);
    expect_shell(0, "Pass", "wavecheck explain mine/good.json --backend model");
    ck_assert_str_eq(expect_shell(0, "", "ls"), "mine\n");
}
END_TEST

START_TEST(a_case_that_never_ends_is_explained_too) {
    write_my_case("endless", RIGHT_ROW);
    expect_shell(0, "", "sed -i s/1e100300/bf82ffff/ mine/endless.json");
    expect_shell(1, "s_branch", "wavecheck explain endless mine --backend model --timeout 0.3");
    expect_shell(0, "Timeout on", "cat endless.minimal.json");
}
END_TEST

START_TEST(it_needs_just_one_case) {
    write_my_case("good", RIGHT_ROW);
    write_my_case("goods", RIGHT_ROW);
    expect_shell(2, "Usage:", "wavecheck explain");
    expect_shell(2, "no case is called \"best\"", "wavecheck explain best mine");
    expect_shell(2, "\n  goods", "wavecheck explain 'good*' mine");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("explain");
    TCase *tests = shell_tests(suite, "explain");
    tcase_add_test(tests, it_shows_each_stage_and_writes_one_row);
    tcase_add_test(tests, an_answer_from_the_model_is_written_out);
    tcase_add_test(tests, a_pass_leaves_no_file);
    tcase_add_test(tests, a_case_that_never_ends_is_explained_too);
    tcase_add_test(tests, it_needs_just_one_case);
    return suite;
}
