/* What is printed at the end of a run. */
#ifndef HARNESS_REPORT_TOTALS_H
#define HARNESS_REPORT_TOTALS_H

#include "harness/report/results.h"

/* Why it is incomplete, and how it differs from its baseline. `list_failures` adds the device and a line for
 * each plain failure, which a live run has printed already. */
void print_findings(const json_t *run, bool list_failures);

/* The values by origin, and how much of the baseline was covered. */
void print_values(const json_t *run);

/* The cases on which several runs disagree. */
void print_differences(const json_t *runs);

void print_closing_line(const json_t *runs);

#endif
