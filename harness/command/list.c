#include "harness/command/command.h"

#include <inttypes.h>

static int list_main(int argc, char **argv) {
    case_selection selection = {0};
    bool details = false;
    const command_option options[] = {
        SELECTION_OPTIONS(&selection),
        OPTION("long", NULL, "add the ISA, the wave size, the number of values and the file", option_flag,
               &details),
        {0},
    };
    argument_list paths = parse_arguments(&list_command, options, argc, argv);
    selection.paths = paths.values;
    selection.path_count = paths.count;
    diagnostic error;
    case_list list = {0};
    bool ok = cases_load(&selection, &list, &error) &&
              (list.count || fail_with(&error, EXIT_UNCHECKED, "no case is selected"));
    for (size_t i = 0; ok && i < list.count; i++) {
        const test_case *test = &list.cases[i];
        if (details)
            printf("%-56s %-7s wave%u %9" PRIu64 "  %s\n", test->name, wc_isa_name(test->target.isa),
                   test->target.wave_size, case_value_count(test), test->path);
        else
            printf("%s\n", test->name);
    }
    case_list_free(&list);
    return ok ? EXIT_AS_EXPECTED : error_report(&error);
}

const command_info list_command = {
    .name = "list",
    .usage = "[PATH...] [OPTION...]",
    .summary = "List the cases that `run` would run",
    .examples = "wavecheck list --filter 'ds_*'\n"
                "wavecheck list my-cases/ --long\n",
    .main = list_main,
};
