/* The end of a run: the baseline, the --out folder, the totals and the exit code. */
#ifndef HARNESS_REPORT_REPORT_H
#define HARNESS_REPORT_REPORT_H

#include "harness/report/baseline.h"
#include "harness/run/result.h"

/* It starts as {0}, and the options fill in the first three fields. */
typedef struct run_report {
    const char *out;
    const char *baseline_path;
    bool update_baseline;
    run_baseline baseline;
} run_report;

/* These take a run_report *. */
#define OUT_OPTION(report)                                                                          \
    OPTION("out", "DIR", "write results.json, results.csv, junit.xml and report.html", option_text, \
           &(report)->out)
#define REPORT_OPTIONS(report)                                                                      \
    OPTION("baseline", "FILE", "expect just the cases and the failures that it holds", option_text, \
           &(report)->baseline_path),                                                               \
        OPTION("update-baseline", NULL, "write this run into the --baseline file", option_flag,     \
               &(report)->update_baseline),                                                         \
        OUT_OPTION(report)

/* Reads the baseline and makes the folder. Call it before the run, so that a mistake costs no time. */
bool report_open(run_report *report, diagnostic *error);
void report_close(run_report *report);

/* Whether the baseline holds this very failure, which then need not be printed. */
bool report_knows(const run_report *report, const run_summary *run, size_t index);

/* Writes the files, prints how the run differs from the baseline, the values by origin and the closing line,
 * and returns the exit code. `profile` is what `qualify` found, or NULL for the --profile file, if there is
 * one. */
exit_code report_run(run_report *report, const run_summary *run, json_t *profile);

/* The same for an array of runs that were read back; it also lists their failures. */
exit_code report_results(run_report *report, json_t *runs);

#endif
