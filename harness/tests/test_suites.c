/* The generator of suites, and what the shipped ones are promised to hold. */
#include "harness/case/recordings.h"
#include "harness/coverage/coverage.h"
#include "harness/suite/form.h"
#include "harness/tests/shell.h"
#include "recompiler/translate/opcodes.h"

#include <stdlib.h>
#include <string.h>

static case_list shipped;

static void load(const char *filter, case_list *list) {
    diagnostic error;
    case_selection selection = {.filters = &filter, .filter_count = filter != NULL};
    ck_assert_msg(cases_load(&selection, list, &error), "%s", error.message);
}

static void load_shipped_cases(void) {
    load(NULL, &shipped);
}

static void free_shipped_cases(void) {
    case_list_free(&shipped);
}

static const test_case *named(const char *name) {
    const test_case *test = shipped.cases;
    while (test < shipped.cases + shipped.count && strcmp(test->name, name) != 0)
        test++;
    ck_assert_msg(test < shipped.cases + shipped.count, "no case is called %s", name);
    return test;
}

static uint32_t *rows_of_case(const test_case *test) {
    uint32_t *rows = allocate(run_row_count(test->runs) * test->input_count, sizeof *rows);
    run_inputs(test->runs, 0, run_row_count(test->runs), rows);
    return rows;
}

START_TEST(every_translated_opcode_has_a_suite) {
    coverage *all = coverage_of(&shipped);
    uint64_t alu_values = 0;
    for (wc_isa isa = 0; isa < WC_ISA_COUNT; isa++) {
        for (isa_opcode opcode = 0; opcode < OP_COUNT; opcode++) {
            if (!isa_has_opcode(isa, opcode) || translate_refusal(isa, opcode))
                continue;
            const opcode_coverage *of = &all->of[isa][opcode];
            bool alu = form_stands_alone(opcode);
            ck_assert_msg(alu ? of->values[ORIGIN_MODEL] > 0 : coverage_has_suite(of),
                          "%s has no suite on %s", isa_opcodes[opcode].mnemonic, wc_isa_name(isa));
            alu_values += alu ? of->values[ORIGIN_MODEL] : 0;
        }
    }
    ck_assert_uint_ge(alu_values, 10000000);
    free(all);
}

START_TEST(edges_are_crossed) {
    static const uint32_t edges[] = {0,          0x80000000, 1,          0x807fffff, 0x00800000, 0x3f800000,
                                     0x33800000, 0x7f7fffff, 0xff800000, 0x7fc12345, 0x7f800001, 0xffa54321};
    enum { EDGES = COUNT_OF(edges) };
    const test_case *test = named("gfx1030/v_fma_f32");
    uint32_t *rows = rows_of_case(test);
    bool seen[EDGES + 1][EDGES + 1][EDGES + 1] = {0};
    for (size_t row = 0; row < run_row_count(test->runs); row++) {
        unsigned at[3] = {0};
        for (unsigned i = 0; i < 3; i++)
            while (at[i] < EDGES && edges[at[i]] != rows[3 * row + i])
                at[i]++;
        seen[at[0]][at[1]][at[2]] = true;
    }
    for (unsigned i = 0; i < EDGES * EDGES * EDGES; i++)
        ck_assert(seen[i % EDGES][i / EDGES % EDGES][i / EDGES / EDGES]);
    free(rows);
}

START_TEST(a_run_time_mode_takes_every_value_that_matters) {
    enum { F16_BITS = 0x8002cc };
    const test_case *test = named("gfx1030/v_add_f16.all-modes");
    size_t column =
        find_place(test->inputs, test->input_count, (case_place){PLACE_SCALAR, FORM_FIRST_FREE_SGPR});
    uint32_t *rows = rows_of_case(test), other_bits = 0;
    bool seen[1 << 11] = {0};
    unsigned count = 0;
    for (size_t row = 0; row < run_row_count(test->runs); row++) {
        uint32_t mode = rows[row * test->input_count + column], key = (mode & F16_BITS & 0x3ff) | mode >> 13;
        ck_assert(mode == rows[row / 32 * 32 * test->input_count + column]);
        count += !seen[key];
        seen[key] = true;
        other_bits |= mode & ~F16_BITS;
    }
    ck_assert_uint_eq(count, 64);
    ck_assert_uint_eq(other_bits, 0x133);
    free(rows);
}

typedef struct forms_seen {
    uint32_t inline_types, literal_types, sgpr_types, selects, unused, omods, extensions;
} forms_seen;

static void note_forms(const isa_inst *inst, forms_seen *seen) {
    for (const isa_operand *source = inst->src; source < inst->src + 3; source++) {
        uint64_t value;
        if (source->code == REG_LITERAL)
            seen->literal_types |= 1U << source->type;
        else if (isa_constant(inst, source, &value))
            seen->inline_types |= 1U << source->type;
        else if (source->code < SGPR_COUNT)
            seen->sgpr_types |= 1U << source->type;
    }
    seen->extensions |= 1U << inst->alu.extension;
    seen->omods |= 1U << inst->alu.omod;
    if (inst->alu.extension == EXT_SDWA) {
        seen->selects |=
            1U << inst->src[0].select | 1U << (8 + inst->src[1].select) | 1U << (16 + inst->dst.select);
        seen->unused |= 1U << inst->alu.dst_unused;
    }
}

START_TEST(between_them_the_opcodes_take_every_form) {
    forms_seen seen = {0};
    for (const test_case *test = shipped.cases; test < shipped.cases + shipped.count; test++)
        for (isa_inst inst = {0};
             !strncmp(test->name, "gfx1030/v_", 10) && case_next_instruction(test, &inst);)
            if (inst.encoding >= ENC_VOP1 && inst.encoding <= ENC_VOP3P)
                note_forms(&inst, &seen);
    uint32_t types = (2U << TYPE_F64) - (1U << TYPE_I16);
    ck_assert_uint_eq(seen.inline_types & types, types);
    ck_assert_uint_eq(seen.literal_types & types, types);
    ck_assert_uint_eq(seen.sgpr_types & types, types);
    ck_assert_uint_eq(seen.selects, 0x7f7f7f);
    ck_assert_uint_eq(seen.unused, 7);
    ck_assert_uint_eq(seen.omods, 15);
    ck_assert_uint_eq(seen.extensions, 15);
}

START_TEST(a_filter_changes_no_case) {
    static const char *const filters[] = {"v_max_f32.*", "gfx700/v_mad*", "*/v_pk_add_f16.[a-o]*"};
    case_list few = {0};
    load(filters[_i], &few);
    size_t matching = 0;
    for (size_t i = 0; i < shipped.count; i++)
        matching += name_matches(filters[_i], shipped.cases[i].name);
    ck_assert_uint_gt(matching, 2);
    ck_assert_uint_eq(few.count, matching);
    for (const test_case *test = few.cases; test < few.cases + few.count; test++) {
        const test_case *same = named(test->name);
        uint32_t *rows = rows_of_case(test), *same_rows = rows_of_case(same);
        ck_assert_uint_eq(test->word_count, same->word_count);
        ck_assert(memcmp(test->words, same->words, test->word_count * sizeof *rows) == 0);
        ck_assert_uint_eq(case_value_count(test), case_value_count(same));
        ck_assert(memcmp(rows, same_rows, run_row_count(test->runs) * test->input_count * sizeof *rows) == 0);
        free(rows);
        free(same_rows);
    }
    case_list_free(&few);
}

static void write_suite(const char *keys, const char *plan) {
    write_file("suite.json",
               "{\"format\": 1, \"operand_sets\": {\"two\": [\"1\", \"2\"]}, \"suites\": [\n"
               " {\"family\": \"vector\", %s\n"
               "  \"plans\": [{%s}]}]}\n",
               keys, plan);
}

START_TEST(a_suite_of_ones_own_runs) {
    write_suite("\"opcodes\": \"v_min_?32\", \"except\": \"*_f32\", \"operands\": {\"v_min_i32\": [\"two\", "
                "\"two bit\"], \"*\": [\"two\", \"two\"]},",
                "\"forms\": {\"\": \"\", \"negated\": \"neg\"}, \"random\": 3");
    expect_shell(0, "gfx1030/v_min_i32\ngfx1030/v_min_u32\n", "wavecheck list suite.json");
    expect_shell(0, "Values checked: 18 ", "wavecheck run suite.json --backend model");
}

START_TEST(a_slip_in_a_suite_is_named) {
    static const char *const slips[][3] = {
        {"\"opcodes\": \"v_mn_*\",", "\"forms\": {\"\": \"\"}", "suite.json:2: \"v_mn_*\" matches no opcode"},
        {"", "\"forms\": {\"x\": \"neg abz\"}", "suite.json:3: there is no feature \"abz\""},
        {"", "\"forms\": {\"x\": 1}", "suite.json:3: a form must be a string"},
        {"", "\"forms\": {\"\": \"\"}, \"isas\": \"gfx900\"", "\"gfx900\""},
        {"", "\"forms\": {\"\": \"\"}, \"tkae\": 1", "\"take\""},
        {"\"operands\": {\"v_add_f32\": [\"f64\"]},", "\"forms\": {\"\": \"\"}",
         "must have members of 1 word"},
        {"\"operands\": {\"v_add_f32\": [\"f33\"]},", "\"forms\": {\"\": \"\"}", "\"f33\""},
        {"\"operands\": {\"v_add_f32\": \"f32\"},", "\"forms\": {\"\": \"\"}",
         "suite.json:2: expected a string of set names"},
    };
    write_suite(slips[_i][0], slips[_i][1]);
    expect_shell(2, slips[_i][2], "wavecheck list suite.json");
}

START_TEST(coverage_counts_as_run_does) {
    write_file(
        "min.json",
        "{\"format\": 1, \"name\": \"v_min_f32\", \"words\": \"1e100300\", \"inputs\": [\"v0\", \"v1\"],"
        " \"outputs\": [\"v8\"], \"origin\": {\"kind\": \"manual\", \"source\": \"zero is less than one\"},"
        " \"runs\": [{\"rows\": [\"0 3f800000 : 0\", \"0 80000000\", \"12345678 1\", \"12345678 2\", \"0 0 : "
        "-\"]}]}");
    expect_shell(0, "Values checked: 4 (1 hardware, 1 manual, 2 model)",
                 "wavecheck run min.json --backend model");
    expect_shell(0, "v_min_f32 vector 1 0 1 1 0 2 translated\n",
                 "wavecheck coverage min.json --isa gfx1030 | tr -s ' '");
    expect_shell(0, "v_max_f32 vector 0 0 0 0 0 0 translated, with no suite\n",
                 "wavecheck coverage min.json --filter 'v_max_*' | tr -s ' '");
    expect_shell(0, "refused: there is no trap handler", "wavecheck coverage min.json --filter s_trap");
    expect_shell(0, "\nvector 229 229 0 1 1 1 1 0 2\n", "wavecheck coverage min.json --summary | tr -s ' '");
    expect_shell(2, "matches no opcode", "wavecheck coverage min.json --filter v_mn");
}

Suite *test_suite(void) {
    Suite *suite = suite_create("suites");
    TCase *contents = tcase_create("shipped");
    tcase_set_timeout(contents, 120);
    tcase_add_unchecked_fixture(contents, load_shipped_cases, free_shipped_cases);
    tcase_add_test(contents, every_translated_opcode_has_a_suite);
    tcase_add_test(contents, edges_are_crossed);
    tcase_add_test(contents, a_run_time_mode_takes_every_value_that_matters);
    tcase_add_test(contents, between_them_the_opcodes_take_every_form);
    tcase_add_loop_test(contents, a_filter_changes_no_case, 0, 3);
    suite_add_tcase(suite, contents);

    TCase *files = shell_tests(suite, "files");
    tcase_add_test(files, a_suite_of_ones_own_runs);
    tcase_add_loop_test(files, a_slip_in_a_suite_is_named, 0, 8);
    tcase_add_test(files, coverage_counts_as_run_does);
    return suite;
}
