#include "harness/report/name_patterns.h"
#include "harness/support/random.h"
#include "harness/tests/shell.h"
#include "harness/tests/small_cases.h"

#include <stdio.h>
#include <string.h>

/* One run in each form that --baseline takes. */
static const char *const baselines[] = {"base.json", "out", "out/results.json", "out/report.html"};
enum { FORMS = sizeof baselines / sizeof *baselines };

#define UPDATE "--baseline base.json --update-baseline"

static void make_baselines(void) {
    write_my_case("good", RIGHT_ROW);
    write_my_case("fine", RIGHT_ROW);
    write_my_case("bad", WRONG_ROW);
    expect_shell(1, "2 passed, 1 failed", RUN "mine --out out");
    expect_shell(0, "Updated base.json", RUN "mine " UPDATE);
}

START_TEST(a_known_failure_passes_quietly) {
    make_baselines();
    const char *output = expect_shell(0, "1 known to fail", RUN "mine --baseline %s", baselines[_i]);
    ck_assert_ptr_null(strstr(output, "3f800001"));
    ck_assert_ptr_nonnull(strstr(output, "2 passed, 1 failed"));
}
END_TEST

START_TEST(other_wrong_values_fail) {
    make_baselines();
    write_my_case("bad", WRONG_ROW "\", \"0 0 : 1");
    expect_shell(1, "2 wrong values; it was Fail, 1 wrong value", RUN "mine --baseline %s", baselines[_i]);
    /* The same row and expectation, with v_max_f32's answer. */
    write_my_case("bad", WRONG_ROW);
    expect_shell(0, "", "sed -i s/1e100300/20100300/ mine/bad.json");
    expect_shell(1, "it was wrong in other bits", RUN "mine --baseline %s", baselines[_i]);
}
END_TEST

START_TEST(an_unexpected_pass_fails) {
    make_baselines();
    write_my_case("bad", RIGHT_ROW);
    expect_shell(1, "bad: unexpected pass", RUN "mine --baseline %s", baselines[_i]);
}
END_TEST

START_TEST(a_missing_case_is_named) {
    make_baselines();
    write_my_case("new", RIGHT_ROW);
    expect_shell(0, "3 passed", RUN "mine --baseline %s", baselines[_i]);
    expect_shell(1, "good: missing", "rm mine/good.json; " RUN "mine --baseline %s", baselines[_i]);
}
END_TEST

START_TEST(a_new_failure_or_skip_fails) {
    make_baselines();
    write_my_case("good", UNKNOWN_ROW);
    expect_shell(1, "good: not as in the baseline: Skip", RUN "mine --baseline base.json");
    write_my_case("good", WRONG_ROW);
    expect_shell(1, "1 unexpected", RUN "mine --baseline base.json");
}
END_TEST

START_TEST(a_part_expects_only_its_own_cases) {
    make_baselines();
    expect_shell(0, "ran 1 of its 3", RUN "mine --baseline base.json --filter good");
    expect_shell(0, "ran 1 of its 3", RUN "./mine/bad.json --baseline base.json");
    expect_shell(0, "0 missing", RUN "mine --baseline base.json --shard 1/2");
    expect_shell(0, "0 missing", RUN "mine --baseline base.json --shard 2/2");

    expect_shell(0, "0 missing", "rm mine/fine.json; " RUN "mine --baseline base.json --filter '*d'");
    expect_shell(1, "fine: missing", RUN "mine --baseline base.json --filter '[fg]*'");
    expect_shell(1, "fine: missing", RUN "mine/*.json --baseline base.json");
    expect_shell(1, "fine: missing", RUN "mine --baseline base.json --shard 1/2");
    expect_shell(1, "fine: missing", RUN "mine --baseline base.json --shard 2/2");
}
END_TEST

START_TEST(a_copy_or_a_dropped_path_is_no_part) {
    make_baselines();
    expect_shell(0, "0 missing", "cp -r mine copy; " RUN "copy --baseline base.json");
    expect_shell(1, "fine: missing", "rm copy/fine.json; " RUN "copy --baseline base.json");
    expect_shell(0, "", RUN "mine/good.json mine/fine.json --out two");
    expect_shell(1, "fine: missing", RUN "mine/good.json --baseline two");
}
END_TEST

START_TEST(an_update_changes_only_what_ran) {
    make_baselines();
    expect_shell(0, "",
                 "cp base.json before.json; " RUN "mine --jobs 1 " UPDATE "; cmp base.json before.json");
    expect_shell(0, "",
                 RUN "mine/good.json " UPDATE " && " RUN "mine --shard 1/2 " UPDATE
                     " && cmp base.json before.json");
    write_my_case("good", WRONG_ROW);
    expect_shell(0, "", RUN "mine --filter good " UPDATE);
    expect_shell(0, "2 known to fail", RUN "mine --baseline base.json");
    write_my_case("good", RIGHT_ROW);
    expect_shell(0, "bad: missing", "rm mine/bad.json; " RUN "mine " UPDATE);
    expect_shell(0, "ran 2 of its 2 cases; 0 known", RUN "mine --baseline base.json");
}
END_TEST

START_TEST(flakes_and_incomplete_runs_are_never_accepted) {
    make_baselines();
    expect_shell(0, "", "sed 's/\"Fail\"/\"Flake\"/' out/results.json >flaky.json");
    expect_shell(1, "bad: Flake", "wavecheck report flaky.json --baseline flaky.json");
    expect_shell(1, "Updated", "wavecheck report flaky.json --baseline new.json --update-baseline");

    expect_shell(1, "is missing", RUN "mine --shard 1/2 --out half; wavecheck report half --out part");
    expect_shell(2, "an incomplete run cannot be a baseline", RUN "mine --baseline part");
    expect_shell(1, "Left base.json as it was", "cp base.json before.json; wavecheck report half " UPDATE);
    expect_shell(0, "", "cmp base.json before.json");
}
END_TEST

START_TEST(a_bad_baseline_is_refused_with_its_place) {
    make_baselines();
    expect_shell(2, "typo.json: No such file", RUN "mine --baseline typo.json");
    expect_shell(2, "writes a JSON file", RUN "mine --baseline out/report.html --update-baseline");
    expect_shell(2, "needs --baseline", RUN "mine --update-baseline");
    expect_shell(2, "mine/good.json:1: these are not results",
                 RUN "mine --baseline mine/good.json --update-baseline");
    write_file("base.json", "{\"format\": 2, \"known\": {}, \"cases\": []}");
    expect_shell(2, "base.json:1: format 2 is newer", RUN "mine --baseline base.json");
    write_file("base.json", "{\"format\": 1, \"known\": {},\n\"cases\": [\"{a,b\"]}");
    expect_shell(2, "base.json:2: this pattern is malformed", RUN "mine --baseline base.json");
    write_file("base.json", "{\"format\": 1, \"cases\": [],\n\"known\": {\"a\": {\"status\": \"Bad\"}}}");
    expect_shell(2, "base.json:2: \"status\" is \"Bad\"", RUN "mine --baseline base.json");
}
END_TEST

/* Returns the size of the folded form. `set` has a key for each name. */
static size_t fold_and_expand(json_t *set) {
    json_t *patterns = name_patterns_fold(set), *expanded = json_object(), *pattern;
    size_t index, bytes = 0;
    json_array_foreach(patterns, index, pattern) {
        ck_assert(name_patterns_expand(json_string_value(pattern), expanded));
        bytes += json_string_length(pattern);
    }
    ck_assert(json_equal(set, expanded));
    json_decref(json_pack("[ooo]", expanded, patterns, set));
    return bytes;
}

START_TEST(any_names_survive_folding) {
    random_state rng = {(uint64_t)_i};
    json_t *set = json_object();
    for (int i = 0; i < 500; i++) {
        char name[8] = "";
        for (uint32_t at = 0, length = 1 + rng_below(&rng, 5); at < length; at++)
            name[at] = "ab/.{},\\"[rng_below(&rng, 8)];
        json_object_set_new(set, name, json_true());
    }
    fold_and_expand(set);
}
END_TEST

START_TEST(twenty_thousand_names_fold_small) {
    json_t *set = json_object();
    for (int i = 0; i < 20000; i++) {
        char name[64];
        snprintf(name, sizeof name, "isa%d/v_opcode_%d.form%d", i % 4, i / 20, i % 5);
        json_object_set_new(set, name, json_true());
    }
    ck_assert_uint_lt(fold_and_expand(set), 15000);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("baseline");
    TCase *tests = shell_tests(suite, "baseline");
    tcase_add_loop_test(tests, a_known_failure_passes_quietly, 0, FORMS);
    tcase_add_loop_test(tests, other_wrong_values_fail, 0, FORMS);
    tcase_add_loop_test(tests, an_unexpected_pass_fails, 0, FORMS);
    tcase_add_loop_test(tests, a_missing_case_is_named, 0, FORMS);
    tcase_add_test(tests, a_new_failure_or_skip_fails);
    tcase_add_test(tests, a_part_expects_only_its_own_cases);
    tcase_add_test(tests, a_copy_or_a_dropped_path_is_no_part);
    tcase_add_test(tests, an_update_changes_only_what_ran);
    tcase_add_test(tests, flakes_and_incomplete_runs_are_never_accepted);
    tcase_add_test(tests, a_bad_baseline_is_refused_with_its_place);
    tcase_add_loop_test(tests, any_names_survive_folding, 0, 8);
    tcase_add_test(tests, twenty_thousand_names_fold_small);
    return suite;
}
