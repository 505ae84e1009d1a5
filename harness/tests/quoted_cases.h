/* Case files in C strings, with ' standing for ". */
#ifndef HARNESS_TESTS_QUOTED_CASES_H
#define HARNESS_TESTS_QUOTED_CASES_H

#include "harness/case/load.h"

/* The text with real quotes, until the next call. */
const char *unquoted(const char *quoted);

/* Loads it as case.json. */
bool parse_quoted(const char *quoted, case_list *list, diagnostic *error);

/* The same, for a file that must load. */
case_list load_quoted(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
