/* Runs cases on a backend, in this process, and compares every bit. */
#ifndef HARNESS_RUN_CHECK_H
#define HARNESS_RUN_CHECK_H

#include "harness/run/result.h"

/* One case, once and alone. Its verdict is Crash or Timeout if the backend must be opened anew. */
void check_case(backend *device, const test_case *test, case_result *result);

/* The same for cases that have one pack_key, in as few programs as is worthwhile. */
void check_cases(backend *device, const test_case *const *tests, size_t count, case_result *results);

#endif
