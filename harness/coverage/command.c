/* `wavecheck coverage`. */
#include "harness/command/command.h"
#include "harness/case/recordings.h"
#include "harness/coverage/coverage.h"
#include "recompiler/translate/opcodes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct family_row {
    unsigned opcodes, translated, with_suite, on_hardware;
    uint64_t values[ORIGIN_COUNT];
} family_row;

static void add_values(family_row *row, const opcode_coverage *opcode) {
    for (origin_kind kind = 0; kind < ORIGIN_COUNT; kind++)
        row->values[kind] += opcode->values[kind];
}

static void add_opcode(family_row *row, const opcode_coverage *opcode, bool translated) {
    row->opcodes++;
    row->translated += translated;
    row->with_suite += translated && coverage_has_suite(opcode);
    row->on_hardware += opcode->values[ORIGIN_HARDWARE] > 0;
    add_values(row, opcode);
}

static void print_origin_headings(void) {
    for (origin_kind kind = 0; kind < ORIGIN_COUNT; kind++)
        printf(" %10s", origin_kind_names[kind]);
}

static void print_values(const uint64_t *values) {
    for (origin_kind kind = 0; kind < ORIGIN_COUNT; kind++)
        printf(" %10" PRIu64, values[kind]);
}

static void print_family(const char *name, const family_row *row) {
    printf("%-15s %7u %10u %7u %7u %8u", name, row->opcodes, row->translated, row->opcodes - row->translated,
           row->with_suite, row->on_hardware);
    print_values(row->values);
    printf("\n");
}

static void print_families(const coverage *all, wc_isa isa) {
    family_row rows[FAMILY_COUNT] = {0}, total = {0};
    for (isa_opcode opcode = 0; opcode < OP_COUNT; opcode++) {
        if (isa_has_opcode(isa, opcode)) {
            bool translated = !translate_refusal(isa, opcode);
            add_opcode(&rows[isa_opcodes[opcode].family], &all->of[isa][opcode], translated);
            add_opcode(&total, &all->of[isa][opcode], translated);
        }
    }
    printf("%-15s %7s %10s %7s %7s %8s", wc_isa_name(isa), "opcodes", "translated", "refused", "checked",
           "measured");
    print_origin_headings();
    printf("\n");
    for (isa_family family = 0; family < FAMILY_COUNT; family++)
        if (rows[family].opcodes)
            print_family(isa_family_names[family], &rows[family]);
    const opcode_coverage *programs = &all->of[isa][OP_COUNT];
    printf("%-59s", "whole programs");
    print_values(programs->values);
    printf("\n");
    add_values(&total, programs);
    print_family("total", &total);
}

static bool is_listed(const case_selection *globs, isa_opcode opcode) {
    bool listed = globs->filter_count == 0;
    for (size_t i = 0; i < globs->filter_count; i++)
        listed |= name_matches(globs->filters[i], isa_opcodes[opcode].mnemonic);
    return listed;
}

/* Returns how many it listed. */
static size_t print_opcodes(const coverage *all, wc_isa isa, const case_selection *globs) {
    size_t listed = 0;
    for (isa_opcode opcode = 0; opcode < OP_COUNT; opcode++) {
        if (!isa_has_opcode(isa, opcode) || !is_listed(globs, opcode))
            continue;
        if (listed++ == 0) {
            printf("\n%-32s %-14s %5s %8s", wc_isa_name(isa), "family", "cases", "programs");
            print_origin_headings();
            printf("\n");
        }
        const opcode_coverage *row = &all->of[isa][opcode];
        const char *refusal = translate_refusal(isa, opcode);
        printf("%-32s %-14s %5u %8u", isa_opcodes[opcode].mnemonic,
               isa_family_names[isa_opcodes[opcode].family], row->cases, row->programs);
        print_values(row->values);
        printf("  %s%s\n", refusal ? "refused: " : "translated",
               refusal                   ? refusal
               : coverage_has_suite(row) ? ""
                                         : ", with no suite");
    }
    return listed;
}

static int print_coverage(const coverage *all, wc_isa only, const case_selection *globs, bool summary) {
    size_t listed = 0;
    for (wc_isa isa = 0; isa < WC_ISA_COUNT && !summary; isa++)
        if (only == WC_ISA_COUNT || isa == only)
            listed += print_opcodes(all, isa, globs);
    if (globs->filter_count && !summary)
        return listed ? EXIT_AS_EXPECTED : usage_error(&coverage_command, "--filter matches no opcode");
    for (wc_isa isa = 0; isa < WC_ISA_COUNT; isa++) {
        if (only == WC_ISA_COUNT || isa == only) {
            printf("\n");
            print_families(all, isa);
        }
    }
    return EXIT_AS_EXPECTED;
}

static int coverage_main(int argc, char **argv) {
    wc_isa only = WC_ISA_COUNT;
    case_selection globs = {0};
    bool summary = false;
    const command_option options[] = {
        OPTION("isa", "NAME", "only gfx1030, gfx1013 or gfx700", option_isa, &only),
        OPTION("summary", NULL, "only the totals of the families", option_flag, &summary),
        OPTION("filter", "GLOB", "only the opcodes that match; may be repeated", option_filter, &globs),
        {0},
    };
    argument_list paths = parse_arguments(&coverage_command, options, argc, argv);
    if (summary && globs.filter_count)
        return usage_error(&coverage_command, "--summary lists no opcodes, so it takes no --filter");
    case_list list = {0};
    diagnostic error;
    if (!cases_load(&(case_selection){.paths = paths.values, .path_count = paths.count}, &list, &error) ||
        !attach_recordings(&list, &error)) {
        case_list_free(&list);
        return error_report(&error);
    }
    coverage *all = coverage_of(&list);
    int code = print_coverage(all, only, &globs, summary);
    free(all);
    case_list_free(&list);
    return code;
}

const command_info coverage_command = {
    .name = "coverage",
    .usage = "[OPTION...] [PATH...]",
    .summary = "Show which opcodes are translated, and what their expected values rest on",
    .description =
        "It lists each opcode of each ISA, translated or refused with the reason, and then the totals of\n"
        "each family. Values are those of the shipped suites, or of the cases at each PATH, by origin.\n"
        "An opcode is \"checked\" if some case runs it, and \"measured\" if it has a value from hardware.\n",
    .examples = "wavecheck coverage --summary\n"
                "wavecheck coverage --isa gfx700 --filter 'v_*_f64'\n"
                "wavecheck coverage --isa gfx1030 | grep refused:\n",
    .main = coverage_main,
};
