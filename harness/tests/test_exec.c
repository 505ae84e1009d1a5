/* The exec backend, with good adapters and bad ones. */
#include "harness/support/memory.h"
#include "harness/tests/marked_cases.h"
#include "harness/tests/shell.h"

#include <string.h>

#define RUN_WITH(fault) "wavecheck run cases.json --jobs 1 --backend 'exec:exec " FAULTY " " fault "' "
#define EXAMPLE "--backend 'exec:\"$BUILT\"/examples/adapter' "

static const struct {
    const char *fault, *verdict, *message;
} faults[] = {
    {"wrong", "Fail", "0badf00e"},
    {"decline", "Unsupported", "no such opcode"},
    {"fail", "Fail", "the device was lost"},
    {"crash", "Crash", "the adapter crashed (Killed)"},
    {"exit", "Crash", "the adapter exited with status 0 without answering"},
    {"close", "Crash", "the adapter closed its output"},
    {"rubbish", "Crash", "the adapter wrote \"compiling ?[1mshader\""},
    {"flood", "Crash", "the adapter wrote \"xxxx"},
    {"short", "Crash", "without returning all of the memory"},
    {"long", "Crash", "the adapter wrote more than"},
    {"vary", "Flake", "marked"},
};

START_TEST(a_fault_costs_one_case) {
    write_marked_cases();
    const char *output = expect_shell(1, "2 passed, 1 failed", RUN_WITH("%s") "--out out", faults[_i].fault);
    ck_assert_msg(strstr(output, faults[_i].message), "%s", output);
    ck_assert_msg(!strstr(output, "the wrapper itself"), "%s", output);
    expect_shell(0, "", "grep '^marked,%s,' out/results.csv", faults[_i].verdict);
}

/* Whatever the adapter started holds the pipe open, so `cat` ends only once all of that has gone. */
START_TEST(a_hang_costs_one_case_and_leaves_nothing_running) {
    write_marked_cases();
    expect_shell(0, "Timeout: marked",
                 "wavecheck run cases.json --jobs 1 --timeout 2 --backend 'exec:sleep 999 >&2 & " FAULTY
                 " hang' 2>&1 | cat >log; "
                 "cat log; grep '2 passed, 1 failed' log");
}

START_TEST(killing_the_run_ends_the_adapter) {
    write_marked_cases();
    expect_shell(0, "",
                 "{ \"$BUILT\"/wavecheck record cases.json --backend 'exec:touch started; sleep 999' 2>&1 & "
                 "until [ -e started ]; do sleep 0.1; done; kill -KILL $!; } | cat");
}

static const struct {
    const char *command, *message;
} non_starters[] = {
    {"./no-such-adapter", "exited with status 127 without the greeting"},
    {"echo hello", "exited with status 0 without the greeting"},
    {"echo wavecheck-adapter 12 future", "speaks version \"12\" of the protocol"},
    {"cat", "does it flush standard output?"},
};

START_TEST(an_adapter_that_does_not_greet_is_no_device) {
    write_marked_cases();
    expect_shell(3, non_starters[_i].message, "wavecheck record cases.json --timeout 2 --backend 'exec:%s'",
                 non_starters[_i].command);
}

START_TEST(a_banner_a_byte_order_mark_and_crlf_are_accepted) {
    write_marked_cases();
    expect_shell(0, "3 passed, 0 failed", RUN_WITH("windows"));
}

START_TEST(the_handshake_blames_the_wrapper) {
    write_marked_cases();
    expect_shell(1, "before: the wrapper itself fails, with no code in it: buffer_load_dword is unknown",
                 RUN_WITH("no-wrapper"));
}

START_TEST(a_declined_buffer_case_is_sent_again_one_workgroup_at_a_time) {
    expect_shell(0, "3 passed, 0 failed",
                 "wavecheck run \"$TOP\"/cases/handshake.json --filter '*/memory' --backend 'exec:" FAULTY
                 " one-group'");
}

START_TEST(a_baseline_holds_an_adapter) {
    write_marked_cases();
    expect_shell(1, "1 failed", RUN_WITH("wrong") "--out out");
    expect_shell(0, "", RUN_WITH("wrong") "--baseline out/results.json");
    expect_shell(1, "marked", RUN_WITH("decline") "--baseline out/results.json");
}

START_TEST(sweep_and_fuzz_take_an_adapter) {
    expect_shell(0, "", "wavecheck sweep v_cvt_f32_f16 --backend 'exec:" FAULTY "'");
    expect_shell(0, "", "wavecheck fuzz --count 4 --backend 'exec:" FAULTY "'");
}

START_TEST(the_example_adapter_passes) {
    expect_shell(0, "example adapter on",
                 "wavecheck run " EXAMPLE
                 "--filter 'handshake/*/vgprs' --filter 'gfx700/ds_cmpst_rtn_f32' --filter "
                 "'gfx1030/scratch_store_byte*' --filter 'kernels/histogram/wave64'");
}

Suite *test_suite(void) {
    Suite *suite = suite_create("exec");
    TCase *tests = shell_tests(suite, "adapters");
    tcase_add_loop_test(tests, a_fault_costs_one_case, 0, COUNT_OF(faults));
    tcase_add_test(tests, a_hang_costs_one_case_and_leaves_nothing_running);
    tcase_add_test(tests, killing_the_run_ends_the_adapter);
    tcase_add_loop_test(tests, an_adapter_that_does_not_greet_is_no_device, 0, COUNT_OF(non_starters));
    tcase_add_test(tests, a_banner_a_byte_order_mark_and_crlf_are_accepted);
    tcase_add_test(tests, the_handshake_blames_the_wrapper);
    tcase_add_test(tests, a_declined_buffer_case_is_sent_again_one_workgroup_at_a_time);
    tcase_add_test(tests, a_baseline_holds_an_adapter);
    tcase_add_test(tests, sweep_and_fuzz_take_an_adapter);
    tcase_add_test(tests, the_example_adapter_passes);
    return suite;
}
