/* What a device gives with a pass turned off. lavapipe's subgroups split every wave. */
#include "harness/tests/shell.h"
#include "recompiler/tests/main.h"

START_TEST(an_exchange_between_lanes_needs_the_barrier_pass) {
    const char *run = "wavecheck run --filter lds-exchange-within-a-wave-needs-no-barrier";
    expect_shell(0, "1 passed, 0 failed", "%s", run);
    expect_shell(1, "values differ", "%s --disable-pass barriers", run);
}
END_TEST

START_TEST(results_do_not_depend_on_the_other_passes) {
    static const char *const passes[] = {"cse", "fold", "dead-code"};
    expect_shell(0, " passed, 0 failed", "wavecheck run --filter '*-load-*sees-*' --disable-pass %s",
                 passes[_i]);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("passes");
    TCase *tests = shell_tests(suite, "passes");
    tcase_add_test(tests, an_exchange_between_lanes_needs_the_barrier_pass);
    tcase_add_loop_test(tests, results_do_not_depend_on_the_other_passes, 0, 3);
    return suite;
}
