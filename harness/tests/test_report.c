/* The --out files, `wavecheck report`, and what a terminal or a log is shown. */
#include "harness/report/progress.h"
#include "harness/report/results.h"
#include "harness/tests/shell.h"
#include "harness/tests/small_cases.h"

#include <pty.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CSV_ROWS "cut -d, -f1,2 %s/results.csv | LC_ALL=C sort | paste -sd' '"
#define JUNIT_COUNTS "xmllint --xpath 'concat(//@tests, //@failures, //@errors, //@skipped)' %s/junit.xml"

static void write_four_cases(void) {
    write_my_case("bad", WRONG_ROW);
    write_my_case("fine", RIGHT_ROW);
    write_my_case("good", RIGHT_ROW);
    write_my_case("open", UNKNOWN_ROW);
}

START_TEST(out_holds_every_verdict) {
    write_four_cases();
    expect_shell(1, "2 passed, 1 failed, 1 skipped\n", RUN "mine --out a/b");
    expect_shell(0, "junit.xml report.html results.csv results.json\n", "ls -A a/b | paste -sd' '");
    expect_shell(0, "bad,Fail fine,Pass good,Pass open,Skip\n", CSV_ROWS, "a/b");
    expect_shell(1, "", "grep -Ev '^[a-z]+,[A-Za-z]+,[0-9]+\\.[0-9]+$' a/b/results.csv");
    expect_shell(0, "4101", JUNIT_COUNTS, "a/b");

    json_t *run = json_load_file("a/b/results.json", 0, NULL),
           *bad = json_array_get(json_object_get(run, "cases"), 0);
    ck_assert(json_is_true(json_object_get(run, "complete")));
    ck_assert_str_eq(text_at(run, "wavecheck"), WC_VERSION);
    ck_assert_str_eq(text_at(run, "backend"), "model");
    ck_assert_str_eq(text_at(bad, "opcode"), "v_min_f32");
    json_t *mismatch = json_array_get(json_object_get(bad, "mismatches"), 0);
    ck_assert_str_eq(text_at(json_object_get(mismatch, "inputs"), "v1"), "40000000");
    ck_assert_str_eq(text_at(mismatch, "expected"), "3f800001");
    ck_assert_str_eq(text_at(mismatch, "actual"), "3f800000");
    json_decref(run);
}
END_TEST

START_TEST(out_follows_the_baseline) {
    write_four_cases();
    write_my_case("fine", WRONG_ROW);
    expect_shell(1, "", RUN "mine --out before");
    write_my_case("fine", RIGHT_ROW);
    expect_shell(1, "", "rm mine/good.json; " RUN "mine --baseline before --out after");
    expect_shell(0, "bad,ExpectedFail fine,UnexpectedPass good,Missing open,Skip\n", CSV_ROWS, "after");
    expect_shell(0, "4202", JUNIT_COUNTS, "after");
    expect_shell(1, "good: missing", "wavecheck report after");
}
END_TEST

START_TEST(text_stays_text) {
    write_min_case("mine/caf\xe9 <1>.json", "=SUM(1,\\\"2\\\")</script>&", WRONG_ROW);
    expect_shell(1, "", RUN "mine --out out");
    expect_shell(0, "\"'=SUM(1,\"\"2\"\")</script>&\",Fail,", "cat out/results.csv");
    expect_shell(0, "=SUM(1,\"2\")</script>&", "xmllint --xpath 'string(//testcase/@name)' out/junit.xml");
    expect_shell(1, "", "grep ')</script>' out/report.html");
    expect_shell(1, "=SUM(1,\"2\")</script>&: Fail", "wavecheck report out/report.html");

    expect_shell(0, "", "sed 's/SUM/\\\\u001b\\\\uffff/' out/results.json >odd.json");
    ck_assert_ptr_null(strchr(expect_shell(1, "0 passed", "wavecheck report odd.json --out odd"), '\033'));
    expect_shell(0, "", "xmllint --noout odd/junit.xml");
}
END_TEST

START_TEST(a_full_disk_is_an_error_and_spoils_nothing) {
    write_my_case("good", RIGHT_ROW);
    expect_shell(0, "", RUN "mine --out out && cp -r out before");
    expect_shell(2, "out/results.json: File too large", "trap '' XFSZ; ulimit -f 0; " RUN "mine --out out");
    expect_shell(0, "", "diff -r out before");
    expect_shell(2, "mine/good.json: Not a directory", RUN "mine --out mine/good.json");
}
END_TEST

START_TEST(ctrl_c_keeps_what_finished) {
    write_my_case("bad", WRONG_ROW);
    write_my_case("endless", RIGHT_ROW);
    expect_shell(0, "", "sed -i s/1e100300/bf82ffff/ mine/endless.json");
    expect_shell(1, "",
                 "(until grep -qs rerun log; do sleep 0.05; done; kill -INT $$) & exec " RUN
                 "mine --jobs 2 --out out >log");
    expect_shell(0, "Incomplete: The run stopped after 1 of 2 cases", "cat log");
    expect_shell(0, "(incomplete run),Missing bad,Fail\n", CSV_ROWS, "out");
    expect_shell(0, "\"complete\": false", "cat out/results.json");
}
END_TEST

static void run_three_shards(void) {
    write_four_cases();
    expect_shell(0, "", "for i in 1 2 3; do " RUN "mine --shard $i/3 --out s$i; done; ls s3");
}

START_TEST(shards_merge_into_the_whole) {
    run_three_shards();
    expect_shell(1, "\n2 passed, 1 failed, 1 skipped\n", "wavecheck report s3 s1/results.json s2 --out all");
    expect_shell(0, "bad,Fail fine,Pass good,Pass open,Skip\n", CSV_ROWS, "all");
    expect_shell(0, "", "wavecheck report s? --baseline merged.json --update-baseline");
    expect_shell(0, "", RUN "mine --baseline whole.json --update-baseline && cmp merged.json whole.json");
}
END_TEST

START_TEST(a_missing_shard_fails) {
    run_three_shards();
    expect_shell(1, "", RUN "mine --out whole");
    expect_shell(0, "", "wavecheck report s? --baseline whole");
    expect_shell(1, "Shard 2/3 is missing", "wavecheck report s1 s3 --baseline whole --out part");
    expect_shell(0, "\"complete\": false", "cat part/results.json");
    expect_shell(0, "(incomplete run),Missing", "cat part/results.csv");
    expect_shell(0, "errors=\"1\"", "cat part/junit.xml");
}
END_TEST

START_TEST(shards_of_other_runs_are_refused) {
    run_three_shards();
    expect_shell(2, "shard 2/3 on", "wavecheck report s1 s2 s3 s2");
    expect_shell(2, "split it differently", RUN "mine --shard 2/2 --out half; wavecheck report s1 half");
    write_my_case("more", RIGHT_ROW);
    expect_shell(2, "different sets of cases", RUN "mine --shard 3/3 --out s3; wavecheck report s?");
}
END_TEST

START_TEST(devices_are_compared) {
    write_four_cases();
    expect_shell(1, "", RUN "mine --out model");
    write_my_case("bad", RIGHT_ROW);
    expect_shell(0, "", "wavecheck run mine --out vulkan");
    expect_shell(1, "Fail        Pass        bad\n", "wavecheck report model vulkan --out both");
    expect_shell(0, "2", "xmllint --xpath 'count(//testsuite)' both/junit.xml");
    expect_shell(1, "5 passed, 1 failed, 2 skipped", "wavecheck report both/report.html");
    expect_shell(2, "for one device", "wavecheck report both --baseline base.json --update-baseline");
}
END_TEST

START_TEST(what_is_not_results_is_refused) {
    write_my_case("good", RIGHT_ROW);
    expect_shell(2, "Usage:", "wavecheck report");
    expect_shell(2, "mine/results.json: No such file", "wavecheck report mine");
    expect_shell(2, "mine/good.json:1: these are not results", "wavecheck report mine/good.json");
    expect_shell(2, "cut.json:",
                 RUN "mine --out out; head -c 200 out/results.json >cut.json; wavecheck report cut.json");
    expect_shell(
        2, "newer",
        "sed 's/\"format\": 1/\"format\": 2/' out/results.json >new.json; wavecheck report new.json");
}
END_TEST

static const char *described(progress state, double elapsed) {
    static char text[160];
    progress_describe(&state, elapsed, text, sizeof text);
    return text;
}

START_TEST(progress_tells_the_time_left) {
    ck_assert_str_eq(described((progress){.unit = "cases", .total = 40}, 5), "0/40 cases");
    ck_assert_str_eq(described((progress){.unit = "cases", .total = 40, .done = 10, .failed = 2}, 5),
                     "10/40 cases, 2 failed, 15 s left");
    ck_assert_str_eq(described((progress){.unit = "values", .total = 1ULL << 32, .done = 1 << 22}, 4),
                     "4194304/4294967296 values, 1 h 8 min left");
}
END_TEST

/* What standard error shows, half way through a long run. */
static const char *shown_on(int screen, int program_end) {
    static char shown[256];
    int original = dup(STDERR_FILENO);
    dup2(program_end, STDERR_FILENO);
    progress bar = progress_start("cases", 10);
    bar.started = bar.shown = bar.started - 20;
    progress_advance(&bar, 5, 0);
    dup2(original, STDERR_FILENO);
    memset(shown, 0, sizeof shown);
    ck_assert_int_gt(read(screen, shown, sizeof shown - 1), 0);
    return shown;
}

START_TEST(only_a_terminal_gets_a_bar) {
    int screen, terminal, log[2];
    ck_assert_int_eq(openpty(&screen, &terminal, NULL, NULL, &(struct winsize){.ws_col = 35}), 0);
    ck_assert_int_eq(pipe(log), 0);
    setenv("TERM", "xterm", 1);
    unsetenv("NO_COLOR");
    ck_assert_str_eq(shown_on(screen, terminal), "\r[\033[32m#####     \033[0m] 5/10 cases, 20 s left\033[K");
    ck_assert_str_eq(shown_on(log[0], log[1]), "5/10 cases, 20 s left\n");
    setenv("NO_COLOR", "1", 1);
    ck_assert_str_eq(shown_on(screen, terminal), "\r[#####     ] 5/10 cases, 20 s left\033[K");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("report");
    TCase *tests = shell_tests(suite, "report");
    tcase_add_test(tests, out_holds_every_verdict);
    tcase_add_test(tests, out_follows_the_baseline);
    tcase_add_test(tests, text_stays_text);
    tcase_add_test(tests, a_full_disk_is_an_error_and_spoils_nothing);
    tcase_add_test(tests, ctrl_c_keeps_what_finished);
    tcase_add_test(tests, shards_merge_into_the_whole);
    tcase_add_test(tests, a_missing_shard_fails);
    tcase_add_test(tests, shards_of_other_runs_are_refused);
    tcase_add_test(tests, devices_are_compared);
    tcase_add_test(tests, what_is_not_results_is_refused);
    tcase_add_test(tests, progress_tells_the_time_left);
    tcase_add_test(tests, only_a_terminal_gets_a_bar);
    return suite;
}
