/* Real faults, of guest code, workers and drivers: each costs one case, and the run goes on. */
#include "harness/support/memory.h"
#include "harness/tests/layer/cues.h"
#include "harness/tests/shell.h"

#include <stdint.h>

#define LAYER "VK_LAYER_PATH=\"$BUILT/harness/tests/layer\" VK_INSTANCE_LAYERS=VK_LAYER_WAVECHECK_faults "
#define RUN_WITH_LAYER LAYER "WAVECHECK_CACHE=cache wavecheck run mine --jobs 1 "

/* v_xor_b32 v1, CUE, v0 */
static void write_cued_case(const char *name, uint32_t cue) {
    memory_pool pool = {0};
    write_file(pool_format(&pool, "mine/%s.json", name),
               "{\"format\": 1, \"words\": \"3a0200ff %08x\", \"inputs\": [\"v0\"], \"outputs\": [\"v1\"],"
               " \"runs\": [{\"rows\": [\"0 : %08x\", \"%08x : 0\"]}]}",
               cue, cue, cue);
    pool_free(&pool);
}

static void write_among_good_cases(uint32_t cue) {
    write_cued_case("a", CUE_COMPANY);
    write_cued_case("bad", cue);
    write_cued_case("c", CUE_NONE);
}

static const struct {
    fault_cue cue;
    const char *complaint;
} faults[] = {
    {CUE_LOSE_DEVICE, "Crash: bad: the device was lost"},
    {CUE_KILL, "Crash: bad: the worker died of signal 9"},

    {CUE_MISCOMPILE_IN_COMPANY, "Flake: bad: it passes alone, but its pack failed; 2 of 2 values differ"},
    {CUE_KILL_IN_COMPANY, "it passes alone, but its pack failed: the worker died of signal 9"},
};

START_TEST(a_fault_in_a_pack_costs_one_case) {
    write_among_good_cases(faults[_i].cue);
    expect_shell(1, faults[_i].complaint, RUN_WITH_LAYER "> log; status=$?; cat log; exit $status");
    expect_shell(0, "2 passed, 1 failed", "tail -n 1 log");
}
END_TEST

START_TEST(a_dispatch_that_never_ran_fails) {
    write_cued_case("bad", CUE_SKIP_DISPATCH);
    expect_shell(1, "never written", RUN_WITH_LAYER);
}
END_TEST

START_TEST(a_driver_that_hangs_is_a_timeout) {
    write_cued_case("bad", CUE_HANG);
    expect_shell(1, "Timeout: bad: no result within 0.5 s", RUN_WITH_LAYER "--timeout 0.5");
}
END_TEST

static void write_endless_case(void) {
    /* again: v_add_nc_u32 v1, 1, v1; s_cmp_eq_u32 s0, 0; s_cbranch_scc1 again */
    write_file("mine/endless.json",
               "{\"format\": 1, \"words\": \"4a020281 bf068000 bf85fffd\", \"inputs\": [\"s0\"],"
               " \"outputs\": [\"v1\"], \"runs\": [{\"rows\": [\"0 : 0\"]}]}");
    write_cued_case("fine", CUE_NONE);
}

START_TEST(an_endless_loop_on_the_model_is_a_timeout) {
    write_endless_case();
    expect_shell(1, "1 passed, 1 failed",
                 "wavecheck run mine --backend model --jobs 1 --timeout 2 --out out");
    expect_shell(0, "endless,Timeout", "cat out/results.csv");
}
END_TEST

/* One driver hangs in it, and another cuts it short. */
START_TEST(an_endless_loop_on_a_device_never_passes) {
    write_endless_case();
    expect_shell(1, "1 passed, 1 failed",
                 "wavecheck run mine --timeout 10 --out out > log; status=$?; cat log; exit $status");
    expect_shell(0, "", "grep -E '^(Timeout: endless|Fail: endless: .*loop)' log");
}
END_TEST

START_TEST(a_failure_that_does_not_recur_is_a_flake) {
    write_cued_case("bad", CUE_SKIP_AT_FIRST);
    expect_shell(1, "Flake: bad: it failed, and then passed", RUN_WITH_LAYER "--no-pack");
}
END_TEST

START_TEST(repeating_finds_a_late_failure) {
    write_cued_case("bad", CUE_SKIP_LATER);
    expect_shell(0, "1 passed, 0 failed", RUN_WITH_LAYER "--no-pack --repeat 4");
    expect_shell(1, "Flake: bad: round 5 of --repeat", RUN_WITH_LAYER "--no-pack --repeat 5");
}
END_TEST

START_TEST(an_interrupt_keeps_what_finished) {
    write_among_good_cases(CUE_HANG);
    expect_shell(0, "1 passed, 0 failed",
                 RUN_WITH_LAYER
                 "--no-pack --out out > log 2>&1 & until grep -qs hanging log; do sleep 0.1; done;"
                 "kill -INT $!; ! wait $! && cat log");
    expect_shell(0, "a,Pass", "cat out/results.csv");
    expect_shell(0, "Incomplete", "cat log");
}
END_TEST

START_TEST(packing_and_equal_modules_save_pipelines) {
    for (uint32_t i = 0; i < 3; i++)
        write_cued_case((const char[]){(char)('a' + i), '\0'}, CUE_NONE + i);
    expect_shell(0, "", "sed -i 's/\"runs\"/\"modes\": [\"0x1c0\", \"0x3f0\", \"0x100\"], &/' mine/*");
    expect_shell(0, "Values checked: 18", RUN_WITH_LAYER);
    ck_assert_str_eq(expect_shell(0, "", RUN_WITH_LAYER "2>&1 | grep -c 'layer: module'"), "1\n");
    ck_assert_str_eq(expect_shell(0, "", RUN_WITH_LAYER "--no-pack 2>&1 | grep -c 'layer: module'"), "3\n");
}
END_TEST

START_TEST(cases_with_one_module_are_each_judged) {
    write_cued_case("a", CUE_NONE);
    expect_shell(1, "Fail: twin: 1 of 2 values differ",
                 "sed 's/\"0 : 5/\"1 : 5/; s/\"words/\"isa\": \"gfx1013\", &/' mine/a.json > mine/twin.json "
                 "&& " RUN_WITH_LAYER "> log;"
                 "status=$?; cat log; exit $status");
    expect_shell(0, "1 passed, 1 failed", "cat log");
}
END_TEST

START_TEST(only_a_good_cache_entry_reaches_the_driver) {
    write_cued_case("a", CUE_NONE);
    expect_shell(0, "cache of 0 bytes", RUN_WITH_LAYER);
    expect_shell(0, "cache of 100 bytes", RUN_WITH_LAYER);
    expect_shell(0, "cache of 0 bytes", "LC_ALL=C sed -i s/ccc/cdc/ cache/* && " RUN_WITH_LAYER);
    expect_shell(0, "cache of 0 bytes", "truncate -s 7 cache/* && " RUN_WITH_LAYER);
    /* An intact entry of another module, as when two keys fall in one slot. */
    write_cued_case("a", CUE_NONE + 1);
    expect_shell(0, "cache of 0 bytes",
                 "mv cache/* other && " RUN_WITH_LAYER "> log && cp other cache/* && " RUN_WITH_LAYER);
    expect_shell(0, "1 passed", "rm -r cache && touch cache && " RUN_WITH_LAYER);
}
END_TEST

START_TEST(memory_is_copied_to_and_from_a_discrete_gpu) {
    write_among_good_cases(CUE_NONE + 1);
    expect_shell(0, "on a GPU", "FAULTS_DISCRETE=1 " LAYER "wavecheck devices");
    expect_shell(0, "3 passed, 0 failed", "FAULTS_DISCRETE=1 " RUN_WITH_LAYER);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("faults");
    TCase *tests = shell_tests(suite, "faults");
    tcase_add_loop_test(tests, a_fault_in_a_pack_costs_one_case, 0, COUNT_OF(faults));
    tcase_add_test(tests, a_dispatch_that_never_ran_fails);
    tcase_add_test(tests, a_driver_that_hangs_is_a_timeout);
    tcase_add_test(tests, an_endless_loop_on_the_model_is_a_timeout);
    tcase_add_test(tests, an_endless_loop_on_a_device_never_passes);
    tcase_add_test(tests, a_failure_that_does_not_recur_is_a_flake);
    tcase_add_test(tests, repeating_finds_a_late_failure);
    tcase_add_test(tests, an_interrupt_keeps_what_finished);
    tcase_add_test(tests, packing_and_equal_modules_save_pipelines);
    tcase_add_test(tests, cases_with_one_module_are_each_judged);
    tcase_add_test(tests, only_a_good_cache_entry_reaches_the_driver);
    tcase_add_test(tests, memory_is_copied_to_and_from_a_discrete_gpu);
    return suite;
}
