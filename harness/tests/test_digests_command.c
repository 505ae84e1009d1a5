#include "harness/tests/shell.h"

START_TEST(the_short_digests_hold_on_the_device) {
    expect_shell(0, "33 passed, 0 failed",
                 "wavecheck digests --filter '*_f16.*' --filter '*.every-65537th.*'");
}
END_TEST

START_TEST(the_model_is_a_backend_like_any_other) {
    expect_shell(0, "d54ec24992572df9", "wavecheck digests --backend model --filter 'v_rcp_f32.*'");
}
END_TEST

START_TEST(checking_nothing_is_no_pass) {
    expect_shell(3, "0 passed, 0 failed", "wavecheck digests --filter v_sin_f32");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("digests");
    TCase *tests = shell_tests(suite, "command");
    tcase_add_test(tests, the_short_digests_hold_on_the_device);
    tcase_add_test(tests, the_model_is_a_backend_like_any_other);
    tcase_add_test(tests, checking_nothing_is_no_pass);
    return suite;
}
