#include "harness/tests/shell.h"

START_TEST(the_model_reproduces_every_recorded_value) {
    expect_shell(0, " passed, 0 failed\n", "wavecheck run --backend model \"$TOP/reference/recorded\"");
}
END_TEST

START_TEST(every_case_that_the_silicon_page_cites_is_recorded) {
    expect_shell(
        0, "all found",
        "wavecheck list \"$TOP/reference/recorded\" >names && "
        "sed -n '/^## Not measured/q; s/^|.*| `\\([^|]*\\)` |$/\\1/p' \"$TOP/docs/silicon.md\" | "
        "tr -s '`, ' '\\n' >cited && test -s cited && "
        "while read -r name; do grep -qwF \"$name\" names || { echo \"$name\"; exit 1; }; done <cited && "
        "echo all found");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("recorded values");
    TCase *tests = shell_tests(suite, "all");
    tcase_add_test(tests, the_model_reproduces_every_recorded_value);
    tcase_add_test(tests, every_case_that_the_silicon_page_cites_is_recorded);
    return suite;
}
