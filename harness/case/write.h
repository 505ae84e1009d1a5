/* From cases to a file that loads as the same cases. */
#ifndef HARNESS_CASE_WRITE_H
#define HARNESS_CASE_WRITE_H

#include "harness/case/case.h"
#include "harness/support/error.h"

/* One case is written in the plain form, and several under "cases" with their origins stated once. */
void cases_format(const test_case *cases, size_t count, text_buffer *out);
bool cases_write(const char *path, const test_case *cases, size_t count, diagnostic *error);

/* As "words" has them. */
void format_words(const uint32_t *words, size_t count, text_buffer *out);

#endif
