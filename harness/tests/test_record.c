/* `record`, on adapters and through a folder. */
#include "harness/tests/marked_cases.h"
#include "harness/tests/shell.h"

#define RECORD_WITH(fault) "wavecheck record cases.json --out new.json --backend 'exec:" FAULTY " " fault "' "
#define RECORD_FOLDER "wavecheck record cases.json --out new.json --backend 'folder:to the console' "
#define PROVENANCE "--chip gfx1033 --driver 'firmware \"1\"' --source 'a test' "

static void answer_requests(const char *fault) {
    expect_shell(0, "",
                 "for f in 'to the console'/*.request; do " FAULTY
                 " %s <\"$f\" >\"${f%%.request}.answer\"; done",
                 fault);
}

START_TEST(only_silicon_gives_hardware) {
    write_marked_cases();
    expect_shell(0, "with origin model", RECORD_WITH(""));
    expect_shell(1, "", "grep hardware new.json");
    expect_shell(0, "3 passed", "wavecheck run --backend model new.json");
    expect_shell(2, "--chip and --driver are for", "wavecheck record cases.json --backend model " PROVENANCE);
}

START_TEST(a_recording_is_never_overwritten) {
    write_marked_cases();
    write_file("new.json", "precious");
    expect_shell(2, "new.json exists", RECORD_WITH(""));
    expect_shell(0, "precious", "cat new.json");
    expect_shell(
        2, "new.json exists",
        "rm new.json; wavecheck record cases.json --out new.json --backend 'exec:echo late >new.json; " FAULTY
        "'");
    expect_shell(0, "late", "cat new.json");
}

START_TEST(values_that_vary_are_rejected) {
    write_marked_cases();
    expect_shell(1, "4 values recorded from 2 cases, 2 varied", RECORD_WITH("vary"));
    expect_shell(1, "", "grep marked new.json");
}

START_TEST(a_crash_costs_one_case) {
    write_marked_cases();
    expect_shell(1, "4 values recorded from 2 cases, 0 varied; 0 cases declined, 1 crashed",
                 RECORD_WITH("crash"));
}

START_TEST(nothing_recorded_writes_nothing) {
    write_marked_cases();
    expect_shell(3, "nothing was recorded", RECORD_WITH("no-wrapper"));
    expect_shell(1, "", "test -e new.json");
}

/* The adapter's wrong answer stands for a surprise from the silicon. */
START_TEST(a_folder_recording_runs_as_a_reference) {
    write_marked_cases();
    expect_shell(2, "need --chip, --driver and --source", RECORD_FOLDER);
    expect_shell(0, "6 requests in to the console await answers", RECORD_FOLDER PROVENANCE);
    expect_shell(3, "have no answers yet", RECORD_FOLDER PROVENANCE);
    answer_requests("wrong");
    expect_shell(1, "0 values disagree with the case or a recording, 2 with the model",
                 RECORD_FOLDER PROVENANCE);
    expect_shell(
        0, "",
        "grep '\"date\": \"20' new.json && grep 0x1c0 new.json && grep -F 'firmware \\\"1\\\"' new.json");
    expect_shell(1, "hardware: gfx1033, claimed", "wavecheck run --backend model new.json");

    expect_shell(
        0, "",
        "mkdir -p data/cases data/reference/recorded/gfx1033 && mv new.json data/reference/recorded/gfx1033");
    expect_shell(0, "6 hardware",
                 "export WAVECHECK_DATA=data; wavecheck run cases.json --backend 'exec:" FAULTY " wrong'");
    expect_shell(1, "2 values disagree with the case or a recording, 0 with the model",
                 "export WAVECHECK_DATA=data; " RECORD_WITH(""));
}

START_TEST(a_damaged_answer_is_refused_by_name) {
    write_marked_cases();
    expect_shell(0, "await", RECORD_FOLDER PROVENANCE);
    answer_requests("short");
    expect_shell(2, "-1.answer: 4 bytes follow \"ok\"", RECORD_FOLDER PROVENANCE);
    answer_requests("rubbish");
    expect_shell(2, "-1.answer: it starts with \"compiling", RECORD_FOLDER PROVENANCE);
    expect_shell(1, "", "test -e new.json");
}

START_TEST(a_console_gets_only_its_own_isa) {
    write_marked_cases();
    expect_shell(3, "Left out 3 cases that are not gfx1013 code",
                 RECORD_FOLDER "--chip ps5 --driver x --source y");
    expect_shell(2, "not \"h100\"", RECORD_FOLDER "--chip h100 --driver x --source y");
}

/* v_min_f32 has been measured in mode 0x1c0, and v_max_f32 in none. */
START_TEST(wanted_takes_what_lacks_evidence) {
    const char *shape = "\"format\": 1, \"isa\": \"gfx1030\", \"wave\": 32, \"inputs\": [\"v0\", \"v1\"], "
                        "\"outputs\": [\"v2\"]";
    write_file("data/reference/recorded/old.json",
               "{%s, \"origin\": {\"kind\": \"hardware\", \"chip\": \"gfx1036\", \"source\": \"a test\"}, "
               "\"cases\": ["
               "{\"name\": \"settled\", \"words\": \"1e040300\", \"runs\": [{\"rows\": [\"0 0 : 0\"]}]},"
               "{\"name\": \"doubted\", \"words\": \"06040300\", \"runs\": [{\"disputed\": \"odd\", "
               "\"rows\": [\"0 0 : 0\"]}]}]}",
               shape);
    write_file("data/cases/suite.json",
               "{%s, \"runs\": [{\"modes\": [\"0x1c0\", \"0x3f0\"], \"rows\": [\"1 2\"]}], \"cases\": ["
               "{\"name\": \"min\", \"words\": \"1e040300\"}, {\"name\": \"max\", \"words\": \"20040300\"},"
               "{\"name\": \"max-again\", \"words\": \"20040101\"}]}",
               shape);
    expect_shell(0, "4 values recorded from 3 cases",
                 "export WAVECHECK_DATA=data; wavecheck record --wanted --backend model --out new.json");
    expect_shell(0, "doubted max min ", "grep -o '/[a-z-]*\"' new.json | tr -d '/\"' | tr '\\n' ' '");
}

START_TEST(too_much_is_refused_at_once) {
    expect_shell(2, "choose less with --wanted", "wavecheck record --backend model");
}

Suite *test_suite(void) {
    Suite *suite = suite_create("record");
    TCase *tests = shell_tests(suite, "record");
    tcase_add_test(tests, only_silicon_gives_hardware);
    tcase_add_test(tests, a_recording_is_never_overwritten);
    tcase_add_test(tests, values_that_vary_are_rejected);
    tcase_add_test(tests, a_crash_costs_one_case);
    tcase_add_test(tests, nothing_recorded_writes_nothing);
    tcase_add_test(tests, a_folder_recording_runs_as_a_reference);
    tcase_add_test(tests, a_damaged_answer_is_refused_by_name);
    tcase_add_test(tests, a_console_gets_only_its_own_isa);
    tcase_add_test(tests, wanted_takes_what_lacks_evidence);
    tcase_add_test(tests, too_much_is_refused_at_once);
    return suite;
}
