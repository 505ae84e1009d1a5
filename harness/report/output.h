/* The files of --out. Each is made from an array of runs, one for each device. */
#ifndef HARNESS_REPORT_OUTPUT_H
#define HARNESS_REPORT_OUTPUT_H

#include "harness/report/results.h"

/* In report.html, results.json follows this. */
#define PAGE_RESULTS_TAG "<script id=\"results\" type=\"application/json\">"

typedef void output_format(json_t *runs, text_buffer *out);
output_format format_csv, format_junit, format_page;

/* One run as it is, and several under "runs". `flags` are jansson's. */
void format_results(json_t *runs, size_t flags, text_buffer *out);
void format_json(const json_t *value, size_t flags, text_buffer *out);

bool output_write(const char *folder, json_t *runs, diagnostic *error);

#endif
