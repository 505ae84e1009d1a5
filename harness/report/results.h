/* A run as results.json holds it, which is the form that baselines, merging and every output work on.
 * docs/results.md lists the fields. */
#ifndef HARNESS_REPORT_RESULTS_H
#define HARNESS_REPORT_RESULTS_H

#include "harness/run/result.h"

enum { RESULTS_FORMAT = 1, RESULTS_MAX_FILE_BYTES = 512 << 20 };

/* ---- Making ---- */

/* `detailed` adds what only the --out files need. */
json_t *results_of_run(const run_summary *run, bool detailed);

/* A case's name, status and wrong values: all that a baseline judges. */
json_t *result_in_brief(const run_summary *run, size_t index);

/* The options that change the translation, each after a space. */
void describe_settings(const backend_options *options, text_buffer *out);

/* Marks the run as incomplete, and says why. */
void results_add_problem(json_t *run, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* ---- Reading back ---- */

/* Opens a JSON file, the results inside a report.html, or the results.json of a folder. Needs document_close.
 */
bool results_open(json_document *document, const char *path, diagnostic *error);

/* Checks the document's runs, and appends them to an array. */
bool results_take_runs(const json_document *document, json_t *runs);

/* Checks that baselines share: a status with its wrong values, and a list of strings, which may be absent. */
bool results_check_outcome(const json_document *document, const json_t *result);
bool results_check_texts(const json_document *document, const json_t *object, const char *key);

/* Joins each set of shards into one run, which is incomplete if one is missing. NULL on failure. */
json_t *results_merge(const json_t *runs, diagnostic *error);

/* ---- Looking ---- */

/* "" or 0 where the key is absent. */
const char *text_at(const json_t *object, const char *key);
json_int_t number_at(const json_t *object, const char *key);

case_verdict result_verdict(const json_t *result);

/* How a case stands to the baseline. With none, every case is STANDING_PLAIN. */
typedef enum result_standing {
    STANDING_PLAIN, /* a pass is right and a failure is wrong */
    STANDING_KNOWN,
    STANDING_CHANGED,
    STANDING_FIXED,
    STANDING_COUNT,
} result_standing;

extern const char *const standing_names[STANDING_COUNT];

result_standing result_standing_of(const json_t *result);
bool result_is_unexpected(const json_t *result);

/* One line on a case that did not simply pass. */
void result_describe(const json_t *result, text_buffer *out);

/* The names of the baseline's cases that the run lacks; NULL counts as empty. */
json_t *results_missing(const json_t *run);

/* The device, the driver and any settings that bear on the verdicts. */
void results_describe_device(const json_t *run, text_buffer *out);

typedef struct results_totals {
    size_t passed, failed, skipped;
    size_t known, unexpected, missing, problems;
    uint64_t checked[ORIGIN_COUNT], wrong[ORIGIN_COUNT];
    uint64_t bits_left_out, values_left_out;
} results_totals;

results_totals totals_of_run(const json_t *run);
results_totals totals_of_runs(const json_t *runs);

/* "N passed, N failed", and ", N skipped" if any were. */
void describe_totals(const results_totals *totals, text_buffer *out);

#endif
