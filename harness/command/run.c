#include "harness/case/recordings.h"
#include "harness/command/command.h"
#include "harness/report/progress.h"
#include "harness/report/report.h"
#include "harness/run/describe.h"
#include "harness/run/schedule.h"

#include <stdlib.h>
#include <string.h>

/* So many failures are shown in full, then so many in a line each, and the rest are counted. */
enum { FAILURES_IN_FULL = 10, FAILURES_LISTED = 100, MISMATCHES_SHOWN = 3 };

typedef struct run_console {
    run_report report;
    progress bar;
    size_t failures;
} run_console;

static void started(void *context, const run_summary *run) {
    run_console *console = context;
    printf("Running %zu case%s on %s, %s\n", run->count, run->count == 1 ? "" : "s", run->identity.device,
           run->identity.driver);
    fflush(stdout);
    console->bar = progress_start("cases", run->count);
}

static void print_failure(run_console *console, const run_summary *run, size_t index) {
    text_buffer text = {0};
    if (console->failures < FAILURES_IN_FULL)
        describe_failure(run, index, MISMATCHES_SHOWN, &text);
    else
        describe_verdict(&run->cases[index], &run->results[index], &text);
    progress_hide(&console->bar);
    int verdict = (int)strcspn(text.data, ":");
    printf("%s%s%.*s%s%s", console->failures <= FAILURES_IN_FULL ? "\n" : "", colour_code(stdout, COLOUR_RED),
           verdict, text.data, colour_code(stdout, COLOUR_RESET), text.data + verdict);
    fflush(stdout);
    text_free(&text);
}

static void finished(void *context, const run_summary *run, size_t index) {
    run_console *console = context;
    bool news = is_failure(run->results[index].verdict) && !report_knows(&console->report, run, index);
    if (news && console->failures < FAILURES_LISTED)
        print_failure(console, run, index);
    console->failures += news;
    progress_advance(&console->bar, 1, news);
}

static int run_list(run_console *console, run_plan *plan, run_summary *run) {
    diagnostic error;
    plan->started = started;
    plan->finished = finished;
    plan->context = console;
    if (run->count == 0)
        fprintf(stderr, "wavecheck: no case %s\n",
                run->selection->filter_count ? "matches the filter" : "was found");
    bool opened = run_cases(plan, run, &error);
    progress_hide(&console->bar);
    if (console->failures > FAILURES_LISTED)
        printf("... and %zu more failed cases; --out DIR lists them all\n",
               console->failures - FAILURES_LISTED);
    if (console->failures)
        printf("\n");
    int code = opened ? (int)report_run(&console->report, run, NULL) : error_report(&error);
    free(run->results);
    return code;
}

static int run_main(int argc, char **argv) {
    case_selection selection = {0};
    backend_options where = {0};
    run_plan plan = {0};
    run_console console = {0};
    const command_option options[] = {
        BACKEND_OPTIONS(&where),
        SELECTION_OPTIONS(&selection),
        OPTION("jobs", "N", "worker processes; the default is one for each processor", option_count,
               &plan.jobs),
        OPTION("timeout", "SECONDS", "how long a case may take; the default is 60", option_seconds,
               &where.timeout),
        OPTION("no-pack", NULL, "give each case a program of its own", option_flag, &plan.no_pack),
        OPTION("repeat", "N", "run each case N times; any difference is a flake", option_count, &plan.repeat),
        REPORT_OPTIONS(&console.report),
        {0},
    };
    argument_list paths = parse_arguments(&run_command, options, argc, argv);
    selection.paths = paths.values;
    selection.path_count = paths.count;
    diagnostic error;
    case_list list = {0};
    bool ready = cases_load(&selection, &list, &error) && attach_recordings(&list, &error) &&
                 report_open(&console.report, &error);
    run_summary run = {.selection = &selection, .options = &where, .cases = list.cases, .count = list.count};
    int code = ready ? run_list(&console, &plan, &run) : error_report(&error);
    report_close(&console.report);
    case_list_free(&list);
    return code;
}

const command_info run_command = {
    .name = "run",
    .usage = "[PATH...] [OPTION...]",
    .summary = "Run cases and compare every bit",
    .description = "A PATH is a case file or a folder of them; with none, the shipped suites run.\n"
                   "It exits 0 when all is as expected; 1 on a mismatch, crash, time-out or refused case;\n"
                   "2 on bad usage or a bad file; and 3 when there is no device or nothing was checked.\n",
    .examples = "wavecheck run\n"
                "wavecheck run --device nvidia --filter 'v_min*'\n"
                "wavecheck run my-cases/ --backend model\n"
                "wavecheck run --shard 2/4 --baseline known.json --out results\n",
    .main = run_main,
};
