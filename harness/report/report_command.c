#include "harness/command/command.h"
#include "harness/report/report.h"

static bool load_runs(argument_list paths, json_t *runs, diagnostic *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++) {
        json_document document;
        ok = results_open(&document, paths.values[i], error) && results_take_runs(&document, runs);
        document_close(&document);
    }
    return ok;
}

static int report_main(int argc, char **argv) {
    run_report report = {0};
    const command_option options[] = {REPORT_OPTIONS(&report), {0}};
    argument_list paths = parse_arguments(&report_command, options, argc, argv);
    if (paths.count == 0)
        return usage_error(&report_command, "name the results of at least one run");

    diagnostic error;
    json_t *loaded = json_array();
    json_t *runs = load_runs(paths, loaded, &error) ? results_merge(loaded, &error) : NULL;
    bool ok = runs;
    if (ok && report.update_baseline && json_array_size(runs) > 1)
        ok = fail(&error, "a baseline is for one device, but these are %zu runs", json_array_size(runs));
    int code = ok && report_open(&report, &error) ? (int)report_results(&report, runs) : error_report(&error);
    report_close(&report);
    json_decref(runs);
    json_decref(loaded);
    return code;
}

const command_info report_command = {
    .name = "report",
    .usage = "RESULTS... [OPTION...]",
    .summary = "Merge shards, and compare devices",
    .description =
        "RESULTS is an --out folder, its results.json or its report.html. Shards from one device are\n"
        "merged, and a missing one fails the run; anything else is set side by side. The exit code\n"
        "is that of `wavecheck run`.\n",
    .examples = "wavecheck report shard-1 shard-2 --baseline baseline.json --out merged\n"
                "wavecheck report lavapipe swiftshader their-report.html --out compared\n",
    .main = report_main,
};
