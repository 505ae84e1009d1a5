/* The loader and the writer. */
#include "harness/case/loader.h"
#include "harness/case/write.h"
#include "harness/program/program.h"
#include "harness/support/random.h"
#include "harness/tests/quoted_cases.h"
#include "recompiler/tests/main.h"

#include <stdlib.h>
#include <string.h>

#define CODE "'code': ['v_min_f32 v2, v0, v1'], 'words': '1e040300',"
#define PLACES "'inputs': ['v0', 'v1'], 'outputs': ['v2'],"
#define RUNS "'runs': [{'rows': ['1 2 : 1']}]"
/* In each of these, the argument is on line 2. */
#define WITH_FIELDS(fields) "{'format': 1," CODE PLACES "\n" fields ",\n" RUNS "}"
#define WITH_CODE(code) "{'format': 1," PLACES "\n" code ",\n" RUNS "}"
#define WITH_PLACES(places) "{'format': 1," CODE "\n" places ",\n" RUNS "}"
#define WITH_RUN(run) "{'format': 1," CODE PLACES "'runs': [{'rows': ['1 2']},\n{" run "}\n]}"

static const struct {
    const char *file, *cause;
} broken[] = {
    {"{'format': 1,\n'name': 'a' 'b'}", "not valid JSON"},
    {"{'format': 1,\n'format': 1}", "duplicate object key"},
    {"{\n'format': 2, 'novelty': 1}", "format 2 is newer"},
    {WITH_FIELDS("'wavse': 2"), "unknown key \"wavse\"; did you mean \"wave"},
    {WITH_FIELDS("'isa': 'gfx900'"), "must be one of: gfx1030, gfx1013, gfx700"},
    {WITH_FIELDS("'wave': '32'"), "must be a whole number"},
    {WITH_FIELDS("'wave': 16"), "must be 32 or 64"},
    {WITH_FIELDS("'isa': 'gfx700', 'wave': 32"), "must be 64 on gfx700"},
    {WITH_FIELDS("'waves': 2"), "need \"scope\": \"wave\""},
    {WITH_FIELDS("'scope': 'wave', 'waves': 17"), "must be from 1 to 16"},
    {WITH_FIELDS("'lds_bytes': 65540"), "must be from 0 to 65536"},
    {WITH_FIELDS("'name': 'a\\nb'"), "no control character"},
    {WITH_FIELDS("'origin': {'kind': 'hardware'}"), "\"chip\" is missing"},
    {WITH_FIELDS("'origin': 'nowhere'"), "\"nowhere\" is not among the \"origins\""},
    {WITH_FIELDS("'memory': [{'at': 4092, 'words': '1 2'}]"), "past the 4096"},
    {WITH_FIELDS("'descriptors': [{'sgpr': 4, 'words': '0 0 0'}]"), "not 3"},
    {WITH_FIELDS("'descriptors': [{'sgpr': 6, 'words': '0 0 0 0'}]"), "multiple of 4"},
    {WITH_FIELDS("'spirv': [{'forbid': 'OpFMull'}]"), "\"OpFMull\" is no instruction"},
    {WITH_FIELDS("'spirv': [{'require': 'NMinn'}]"), "\"NMinn\" is no instruction"},
    {WITH_FIELDS("'spirv': [{'require': 'NMin', 'with': 'minmax'}]"), "min_max"},
    {WITH_FIELDS("'left_out': [{'output': 'v3', 'bits': '1', 'reason': 'r'}]"), "not one of the outputs"},
    {WITH_FIELDS("'left_out': [{'output': 'v2', 'bits': '1'}]"), "\"reason\" is missing"},
    {WITH_FIELDS("'cases': [{'name': 'a'}, {'name': 'a'}]"), "duplicate name \"a\""},
    {WITH_CODE("'code': ['v_max_f32 v2, v0, v1'], 'words': '1e040300'"),
     "the words say v_min_f32_e32 v2, v0, v1"},
    {WITH_CODE("'code': ['v_min_f32 v2, 1.0, v1'], 'words': '1e0402f4'"),
     "\"code\" disagrees with \"words\""},
    {WITH_CODE("'code': ['v_min_f32 v2, v0, v1'], 'words': '1e040300 bf800000'"),
     "at byte 4 the words say s_nop"},
    {"{'format': 1," PLACES RUNS ", 'words': 'bf800000', 'code': ['s_nop 0',\n's_nop 1']}",
     "at byte 4 the words end"},
    {WITH_CODE("'code': ['s_branch end', 's_nop 0', 'end:'], 'words': 'bf820000 bf800000'"), "disagrees"},
    {"{'format': 1," PLACES RUNS ", 'code': ['s_nop 0',\n'v_mim_f32 v2, v0, v1']}",
     "llvm-mc: invalid instruction"},
    {WITH_CODE("'code': ['s_mov_b32 s0, elsewhere']"), "symbol that it does not define"},
    {WITH_CODE("'words': '1e04030g'"), "\"1e04030g\" is not a hex word"},
    {WITH_PLACES("'inputs': ['v0', 'v256'], 'outputs': ['v2']"), "\"v256\" is past the last register"},
    {WITH_PLACES("'inputs': ['v0', 'v0'], 'outputs': ['v2']"), "v0 is listed twice"},
    {WITH_PLACES("'inputs': ['v0', 'w1'], 'outputs': ['v2']"), "\"w1\" is no place"},
    {WITH_PLACES("'inputs': ['v0', 'lds[2]'], 'outputs': ['v2']"), "multiple of 4"},
    {WITH_PLACES("'inputs': ['v0', 'lds[4096]'], 'outputs': ['v2']"), "past the case's \"lds_bytes\""},
    {WITH_PLACES("'inputs': ['vcc', 'vcc_hi'], 'outputs': ['v2']"), "vcc_hi is an input twice"},
    {WITH_PLACES("'inputs': ['s0', 'mem[0]'], 'outputs': ['v2']"), "holds the buffer's address"},
    {WITH_PLACES("'inputs': ['lds[0:4092]'], 'outputs': ['v2']"), "the limit is"},
    {WITH_PLACES("'inputs': ['v0', 'v1'], 'outputs': []"), "at least one output"},
    {"{'format': 1," CODE "'inputs': ['scc'], 'outputs': ['v2'], 'runs': [{'rows': ['1',\n'2']}]}",
     "scc is one bit"},
    {"{'format': 1," CODE PLACES "'scope': 'wave', 'runs': [{'rows':\n['1 2']}]}",
     "whole workgroups of 64 lanes"},
    {"{'format': 1," CODE
     "'inputs': ['v0', 's0'], 'outputs': ['v2'], 'scope': 'wave', 'wave': 32, 'runs': [\n"
     "{'product': ['below-32', ['0', '1']]}]}",
     "row 2 gives s0 another value"},
    {WITH_RUN("'rows': ['1 : 1']"), "the row has 1 input word, but the case lists 2 inputs"},
    {WITH_RUN("'rows': ['1 2 : 1 2']"), "the row has 2 output words, but the case lists 1 output"},
    {WITH_RUN("'rows': ['1 2 :']"), "the row has 0 output words"},
    {WITH_RUN("'rows': ['1 123456789 : 1']"), "up to 8 digits"},
    {WITH_RUN("'rows': ['1 2 : -1']"), "\"-1\" is not a hex word"},
    {WITH_RUN("'rows': ['1.0 2 : 1']"), "\"1.0\" is not a hex word"},
    {WITH_RUN("'rows': ['1 2'], 'mode': ['0']"), "did you mean \"modes\"?"},
    {WITH_RUN("'rows': ['1 2'], 'modes': ['448']"), "mode 0x448 sets bits"},
    {WITH_RUN("'modes': ['0']"), "either \"rows\" or a \"product\""},
    {WITH_RUN("'product': ['f64', 'f32']"), "gives 3 words a row"},
    {WITH_RUN("'product': [['1', '1 2']]"), "the same number"},
    {WITH_RUN("'product': ['f32', 'f32', 'f32', 'f32', 'f32', 'f32']"), "more rows than the limit"},
};

START_TEST(a_broken_file_is_refused_with_its_line_and_cause) {
    case_list list = {0};
    diagnostic error = {0};
    ck_assert_msg(!parse_quoted(broken[_i].file, &list, &error), "accepted: %s", broken[_i].file);
    ck_assert_msg(strncmp(error.message, "case.json:2:", 12) == 0 && strstr(error.message, broken[_i].cause),
                  "%s", error.message);
    ck_assert_int_eq(error.code, EXIT_BAD_INPUT);
    case_list_free(&list);
}
END_TEST

/* Frees the list. */
static char *spelling_of(case_list list) {
    text_buffer text = {0};
    cases_format(list.cases, list.count, &text);
    case_list_free(&list);
    return text.data;
}

static void expect_same_cases(case_list first, case_list second) {
    char *spellings[] = {spelling_of(first), spelling_of(second)};
    ck_assert(strcmp(spellings[0], spellings[1]) == 0);
    free(spellings[0]);
    free(spellings[1]);
}

static const char *const untidy[] = {
    "\xef\xbb\xbf{'format': 1,\r\n\t" CODE "\r\n" PLACES "'runs': [{'rows': ['a 2 : 1']}]}\r\n",
    "{'format': 1," CODE PLACES
    "'runs': [{'modes': ['1C0', '0X01c0'], 'rows': [' 0x0000000A\\t  0X2:01 ']}]}",
    "{'format': 1, 'name': 'case', 'isa': 'GFX1030'," CODE
    "'inputs': ['V[0:1]'], 'outputs': [' v2 '], 'runs': [{'rows': ['a 2 : 1']}]}",
    "{'format': 1, 'code': 'v_min_f32 v2, v0, v1'," PLACES "'runs': [{'rows': ['a 2 : 1']}]}",
};

START_TEST(an_untidy_file_gives_the_same_case) {
    expect_same_cases(load_quoted("%s", untidy[_i]),
                      load_quoted("{'format': 1," CODE PLACES "'runs': [{'rows': ['a 2 : 1']}]}"));
}
END_TEST

static const char rich[] =
    "{'format': 1, 'group': 'g', 'wave': 32, 'origins': {'chip': {'kind': 'hardware', 'chip': 'gfx1036', "
    "'source': 'a \\\\ b'}},"
    " 'mode_sets': {'two': ['0x1c0', '0x8003f0']}, 'operand_sets': {'pairs': ['1 2', '3 4']}, 'outputs': "
    "['v2', 'scc'], 'cases': ["
    " {'name': 'listed', 'note': 'n', 'words': '1e040300', 'inputs': ['v0', 'bit:s4', 'mem[8]'], 'origin': "
    "'chip', 'vgprs': 16,"
    "  'memory_bytes': 512, 'memory': [{'at': 64, 'words': ['5 6', '7']}], 'scratch_bytes': 8, 'lds_bytes': "
    "64, 'gds_bytes': 16,"
    "  'descriptors': [{'sgpr': 8, 'at': 256, 'words': '0 1 2 3 4 5 6 7'}], 'left_out': [{'output': 'v2', "
    "'bits': 'f', 'reason': 'r'}],"
    "  'spirv': [{'require': 'NMin', 'with': 'min_max', 'most': 3}, {'forbid': 'OpFMul'}],"
    "  'runs': [{'modes': 'two', 'rows': ['1 0 3 : 4 -', '5 1 7']}, {'disputed': 'd', 'rows': ['0 0 0 : 1 "
    "1']}]},"
    " {'name': 'crossed', 'words': '1e040300', 'inputs': ['v[0:2]'], 'runs': [{'product': ['pairs', ['a', "
    "'b', 'c']]}]}]}";

START_TEST(the_extensions_are_read) {
    case_list list = load_quoted("%s", rich);
    ck_assert_uint_eq(list.count, 2);
    const test_case *listed = &list.cases[0], *crossed = &list.cases[1];
    ck_assert_str_eq(listed->name, "g/listed");
    ck_assert_uint_eq(listed->target.wave_size, 32);
    ck_assert_uint_eq(listed->memory[18], 7);
    ck_assert_str_eq(listed->runs[1].origin->chip, "gfx1036");
    ck_assert_uint_eq(listed->runs[0].modes[1], 0x8003f0);
    ck_assert_uint_eq(run_compared_bits(&listed->runs[1], 0), 0xfffffff0);
    ck_assert_mem_eq(listed->runs[0].answers,
                     ((uint8_t[]){ANSWER_GIVEN, ANSWER_UNKNOWN, ANSWER_ASKED, ANSWER_ASKED}), 4);
    ck_assert_uint_eq(case_value_count(crossed), 12);
    uint32_t rows[9];
    run_inputs(crossed->runs, 2, 3, rows);
    ck_assert_mem_eq(rows, ((uint32_t[]){1, 2, 0xc, 3, 4, 0xa, 3, 4, 0xb}), sizeof rows);
    case_list_free(&list);
}
END_TEST

START_TEST(the_writer_loses_nothing) {
    char *written = spelling_of(load_quoted("%s", rich));
    static const char *const kept[] = {
        "g/listed",      "a \\\\ b",    "0x8003f0",    "00000005 00000006 00000007",
        "\"vgprs\": 16", "\"most\": 3", "\"forbid\"",  "00000004 -",
        "\"disputed\"",  "\"reason\"",  "\"sgpr\": 8", "\"product\""};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        ck_assert_msg(strstr(written, kept[i]), "%s is lost", kept[i]);
    expect_same_cases(load_quoted("%s", written), load_quoted("%s", rich));
    free(written);
}
END_TEST

START_TEST(cases_in_one_file_keep_their_labels_apart) {
    case_list list = load_quoted(
        "{'format': 1," PLACES RUNS ", 'cases': [{'name': 'a', 'code': ['s_branch end', 'end:']},"
        "{'name': 'b', 'code': ['s_nop 1']}, {'name': 'c', 'code': ['s_branch end', 's_nop 0', 'end:']},"
        "{'name': 'd', 'code': ['s_nop 2']}, {'name': 'e', 'isa': 'gfx700', 'code': ['s_mov_b32 s0, 0']}]}");
    static const uint32_t first_words[] = {0xbf820000, 0xbf800001, 0xbf820001, 0xbf800002, 0xbe800380};
    for (size_t i = 0; i < COUNT_OF(first_words); i++)
        ck_assert_uint_eq(list.cases[i].words[0], first_words[i]);
    case_list_free(&list);
}
END_TEST

START_TEST(words_need_no_llvm) {
    setenv("LLVM_MC", "./absent", 1);
    case_list list = {0};
    diagnostic error = {0};
    ck_assert_msg(cases_load(&(case_selection){0}, &list, &error), "%s", error.message);
    case_list_free(&list);
    ck_assert(
        !parse_quoted(WITH_CODE("'code': ['v_min_f32 v2, v0, v3'], 'words': '1e040300'"), &list, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "disagrees"));
    case_list_free(&list);
    ck_assert(!parse_quoted(WITH_CODE("'code': ['v_min_f32 v2, v0, v1']"), &list, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "needs LLVM's llvm-mc"));
    case_list_free(&list);
}
END_TEST

START_TEST(a_distance_between_labels_is_held_against_the_words) {
    setenv("LLVM_MC", "./absent", 1);
#define DISTANCE(literal) \
    WITH_CODE("'code': ['a: s_add_u32 s4, s4, b-a', 'b:'], 'words': '8004ff04 " literal "'")
    case_list list = load_quoted(DISTANCE("00000008"));
    case_list_free(&list);
    diagnostic error = {0};
    ck_assert(!parse_quoted(DISTANCE("0000000c"), &list, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "disagrees"));
    case_list_free(&list);
}
END_TEST

START_TEST(the_schema_has_the_loaders_keys) {
    json_t *schema = json_load_file("docs/case.schema.json", 0, NULL), *file, *in_case, *terms;
    ck_assert_int_eq(json_unpack(schema, "{so s{s{so} s{so}}}", "properties", &file, "$defs", "case",
                                 "properties", &in_case, "terms", "properties", &terms),
                     0);
    char keys[] = FILE_KEYS, *rest = keys;
    size_t count = 0;
    for (const char *key; (key = strsep(&rest, " ")); count++)
        ck_assert_msg(json_object_get(file, key) || json_object_get(in_case, key) ||
                          json_object_get(terms, key),
                      "%s", key);
    ck_assert_uint_eq(json_object_size(file) + json_object_size(in_case) + json_object_size(terms), count);
    json_decref(schema);
}
END_TEST

/* Mostly swaps one string or number for another, so that the file stays JSON and the loader gets to see it.
 */
static void mutate(random_state *rng, text_buffer *file) {
    static const char *const values[] = {"0",           "1",          "4",
                                         "-1",          "64",         "256",
                                         "65536",       "4294967296", "1.5",
                                         "null",        "true",       "[]",
                                         "{}",          "[[]]",       "['']",
                                         "''",          "' '",        "':'",
                                         "'-'",         "'0x'",       "'ffffffff'",
                                         "'v255'",      "'s[0:105]'", "'v['",
                                         "'mem[4092]'", "'gds[0]'",   "'exec'",
                                         "'wave'",      "'gfx700'",   "'f32'",
                                         "'pairs'",     "'two'",      "'bf82fffe 7e008700'",
                                         "'code'",      "'rows'",     "'product'",
                                         "'modes'",     "'scope'",    "'waves'",
                                         "'suites'",    "'x: ; y'"};
    size_t at = rng_below(rng, (uint32_t)file->length), length = rng_below(rng, 2);
    const char *value = (const char[]){(char)(1 + rng_below(rng, 255)), '\0'};
    char *start = rng_below(rng, 8) ? strpbrk(file->data + at, ":[,{") : NULL;
    if (start) {
        start += 1 + strspn(start + 1, " ");
        at = (size_t)(start - file->data);
        length = *start == '\'' ? strcspn(start + 1, "'") + 2 : strspn(start, "0123456789");
        value = values[rng_below(rng, COUNT_OF(values))];
    }
    text_buffer changed = {0};
    text_format(&changed, "%.*s%s%s", (int)at, file->data, value,
                file->data + (at + length < file->length ? at + length : file->length));
    text_free(file);
    *file = changed;
}

/* Whatever loads can be wrapped or is refused, and loads again once written; all else is refused by line. */
START_TEST(no_mutant_upsets_the_loader) {
    setenv("LLVM_MC", "./absent", 1);
    const char *rounds = getenv("FUZZ_ROUNDS");
    random_state rng = {1};
    size_t loaded = 0, total = rounds ? strtoul(rounds, NULL, 10) : 4000;
    for (size_t round = 0; round < total; round++) {
        text_buffer file = {0};
        text_format(&file, "%s", round % 4 ? rich : untidy[1]);
        for (uint32_t changes = 1 + rng_below(&rng, 2); changes > 0; changes--)
            mutate(&rng, &file);
        case_list list = {0}, again = {0};
        diagnostic error = {0};
        if (parse_quoted(file.data, &list, &error)) {
            loaded++;
            for (size_t i = 0; i < list.count; i++) {
                guest_program program;
                program_build(&program, &(program_body){&list.cases[i], 0}, 1, 1, &error);
                program_free(&program);
            }
            char *written = spelling_of(list);
            ck_assert_msg(cases_parse("written.json", written, strlen(written), &again, &error), "%s\n%s",
                          error.message, file.data);
            free(written);
        } else {
            ck_assert_msg(strncmp(error.message, "case.json:", 10) == 0, "%s", error.message);
            case_list_free(&list);
        }
        case_list_free(&again);
        text_free(&file);
    }
    ck_assert_uint_gt(loaded, total / 100);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("case files");
    TCase *tests = tcase_create("case files");
    tcase_set_timeout(tests, 600);
    tcase_add_loop_test(tests, a_broken_file_is_refused_with_its_line_and_cause, 0, COUNT_OF(broken));
    tcase_add_loop_test(tests, an_untidy_file_gives_the_same_case, 0, COUNT_OF(untidy));
    tcase_add_test(tests, the_extensions_are_read);
    tcase_add_test(tests, the_writer_loses_nothing);
    tcase_add_test(tests, cases_in_one_file_keep_their_labels_apart);
    tcase_add_test(tests, a_distance_between_labels_is_held_against_the_words);
    tcase_add_test(tests, words_need_no_llvm);
    tcase_add_test(tests, the_schema_has_the_loaders_keys);
    tcase_add_test(tests, no_mutant_upsets_the_loader);
    suite_add_tcase(suite, tests);
    return suite;
}
