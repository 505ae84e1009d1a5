#include "harness/report/report.h"

#include "harness/report/output.h"
#include "harness/report/totals.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static bool make_writable_folder(const char *path, diagnostic *error) {
    return make_folder(path, error) &&
           (access(path, W_OK) == 0 || fail(error, "%s: %s", path, strerror(errno)));
}

static bool open_baseline(run_report *report, diagnostic *error) {
    const char *path = report->baseline_path;
    report->baseline = baseline_empty();
    if (!report->update_baseline)
        return baseline_load(&report->baseline, path, error);
    if (is_folder(path) || fnmatch("*.html", path, FNM_CASEFOLD) == 0)
        return fail(error, "%s: --update-baseline writes a JSON file, so name one", path);
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > 0)
        return baseline_load(&report->baseline, path, error);
    char *copy = must_have(strdup(path));
    bool ok = make_writable_folder(dirname(copy), error);
    free(copy);
    return ok;
}

bool report_open(run_report *report, diagnostic *error) {
    if (report->update_baseline && !report->baseline_path)
        return fail(error, "--update-baseline needs --baseline FILE");
    bool ok = (!report->baseline_path || open_baseline(report, error)) &&
              (!report->out || make_writable_folder(report->out, error));
    if (!ok)
        report_close(report);
    return ok;
}

void report_close(run_report *report) {
    baseline_free(&report->baseline);
}

bool report_knows(const run_report *report, const run_summary *run, size_t index) {
    json_t *result = result_in_brief(run, index);
    bool known = baseline_standing(&report->baseline, result) == STANDING_KNOWN;
    json_decref(result);
    return known;
}

static bool update_baseline(run_report *report, json_t *run, json_t *all_shards, diagnostic *error) {
    results_totals totals = totals_of_run(run);
    if (totals.problems || totals.passed + totals.failed == 0) {
        printf("Left %s as it was, since %s.\n", report->baseline_path,
               totals.problems ? "the run is incomplete" : "nothing was checked");
        return true;
    }
    baseline_absorb(&report->baseline, run);
    if (!baseline_save(&report->baseline, run, report->baseline_path, error))
        return false;
    printf("Updated %s.\n", report->baseline_path);
    baseline_judge(&report->baseline, run, all_shards);
    return true;
}

static exit_code exit_code_of(const json_t *runs) {
    exit_code code = EXIT_AS_EXPECTED;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        results_totals totals = totals_of_run(json_array_get(runs, i));
        if (totals.unexpected || totals.missing || totals.problems)
            return EXIT_FAILED;
        if (totals.passed + totals.failed == 0)
            code = EXIT_UNCHECKED;
    }
    return code;
}

static exit_code conclude(run_report *report, json_t *runs, json_t *all_shards, bool list_failures) {
    diagnostic error = {0};
    size_t index;
    json_t *run;
    json_array_foreach(runs, index, run) {
        if (report->baseline_path)
            baseline_judge(&report->baseline, run, all_shards);
        print_findings(run, list_failures);
        if (report->update_baseline && !update_baseline(report, run, all_shards, &error))
            break;
        print_values(run);
    }
    if (json_array_size(runs) > 1)
        print_differences(runs);
    if (report->out && output_write(report->out, runs, &error))
        printf("Report: %s/report.html\n", report->out);
    if (error.code)
        error_report(&error);
    print_closing_line(runs);
    return error.code ? error.code : exit_code_of(runs);
}

exit_code report_results(run_report *report, json_t *runs) {
    return conclude(report, runs, NULL, true);
}

/* A shard notes the whole that it was cut from, so that merging can refuse a part of another run, and a
 * baseline can tell a case in another shard from one that is gone. `names` gets a key for each case of the
 * whole. */
static bool add_shard(json_t *results, const case_selection *selection, json_t *names, diagnostic *error) {
    case_selection whole = *selection;
    whole.shard = (shard_choice){0};
    bool ok = load_case_names(&whole, names, error);
    uint64_t digest = 0;
    const char *name;
    json_t *value;
    json_object_foreach(names, name, value)
        digest += XXH3_64bits(name, strlen(name));
    json_object_set_new(results, "shard",
                        json_pack("{sI sI so}", "index", (json_int_t)selection->shard.index, "count",
                                  (json_int_t)selection->shard.count, "selection",
                                  json_sprintf("%016" PRIx64, digest)));
    return ok;
}

static bool add_profile_file(json_t *results, const char *path, diagnostic *error) {
    json_document document;
    bool ok = document_open(&document, path, RESULTS_MAX_FILE_BYTES, error);
    if (ok)
        json_object_set(results, "profile", document.root);
    document_close(&document);
    return ok;
}

exit_code report_run(run_report *report, const run_summary *run, json_t *profile) {
    json_t *results = results_of_run(run, report->out), *runs = json_pack("[o]", results),
           *all_shards = json_object();
    diagnostic error;
    bool ok = true;
    if (run->selection->shard.count && (report->out || report->baseline_path))
        ok = add_shard(results, run->selection, all_shards, &error);
    if (profile)
        json_object_set(results, "profile", profile);
    else if (ok && report->out && run->options->profile_path)
        ok = add_profile_file(results, run->options->profile_path, &error);
    exit_code code = ok ? conclude(report, runs, all_shards, false) : (exit_code)error_report(&error);
    json_decref(all_shards);
    json_decref(runs);
    return code;
}
