/* What a run is expected to give: which cases there are, and just how each known failure fails. */
#ifndef HARNESS_REPORT_BASELINE_H
#define HARNESS_REPORT_BASELINE_H

#include "harness/report/results.h"

typedef struct run_baseline {
    json_t *names; /* a key for each case */
    json_t *known; /* the name of each case that does not pass, to its status and wrong values */
    json_t *paths; /* that it was made from; none for the shipped suites */
} run_baseline;

run_baseline baseline_empty(void);
void baseline_free(run_baseline *baseline);

/* Adds the compact form, or an earlier run's results. */
bool baseline_load(run_baseline *baseline, const char *path, diagnostic *error);

/* Writes the compact form, under the name of the run's device. */
bool baseline_save(const run_baseline *baseline, const json_t *run, const char *path, diagnostic *error);

result_standing baseline_standing(const run_baseline *baseline, const json_t *result);

/* Marks each case with its standing, and notes in the run which cases went missing. `all_shards` has a key
 * for each case of a run of which this is one shard, and is otherwise NULL. */
void baseline_judge(const run_baseline *baseline, json_t *run, json_t *all_shards);

/* Adds a key to `names` for each case that the selection takes. */
bool load_case_names(const case_selection *selection, json_t *names, diagnostic *error);

/* Takes over a run's verdicts, and drops the cases that baseline_judge found missing. */
void baseline_absorb(run_baseline *baseline, const json_t *run);

#endif
