/* A choice between constants gives their very bits, also where they look like 1.0 and a zero. */
#include "harness/tests/shell.h"
#include "recompiler/tests/main.h"

static const char *const choices[][2] = {
    {"0", "bf800000"}, {"bf800000", "0"}, {"80000000", "3f800000"}, {"3f800000", "80000000"}};

START_TEST(a_chosen_zero_keeps_its_sign) {
    const char *first = choices[_i][0], *second = choices[_i][1];
    write_file("choice.json",
               "{\"format\": 1, \"inputs\": [\"vcc\", \"scc\"], \"outputs\": [\"v0\", \"s0\"], \"code\": ["
               "\"v_mov_b32 v0, 0x%s\", \"v_mov_b32 v1, 0x%s\", \"v_cndmask_b32 v0, v0, v1, vcc\","
               "\"s_mov_b32 s0, 0x%s\", \"s_cbranch_scc0 end\", \"s_mov_b32 s0, 0x%s\", \"end:\"],"
               "\"runs\": [{\"rows\": [\"0 0 : %s %s\", \"1 1 : %s %s\"]}]}",
               first, second, first, second, first, first, second, second);
    expect_shell(0, "1 passed", "wavecheck run choice.json");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("selects");
    tcase_add_loop_test(shell_tests(suite, "selects"), a_chosen_zero_keeps_its_sign, 0, 4);
    return suite;
}
