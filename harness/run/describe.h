/* Results in words. */
#ifndef HARNESS_RUN_DESCRIBE_H
#define HARNESS_RUN_DESCRIBE_H

#include "harness/run/result.h"

/* "-0", "signalling NaN", "denormal", "normal" and so on; NULL unless `type` is f16, f32 or f64. */
const char *float_class(isa_type type, uint64_t bits);

/* Hex; for a float also its sign, exponent, fraction and class. */
void describe_value(isa_type type, uint64_t bits, text_buffer *out);

/* "hardware: gfx1036, raw, SOURCE". */
void describe_origin(const value_origin *origin, text_buffer *out);

/* Several indented lines: the mode, the operands, expected against actual, and the origin. */
void describe_mismatch(const test_case *test, const value_mismatch *mismatch, text_buffer *out);

/* The shell command that runs just this case again, in the same way. */
void describe_rerun(const run_summary *run, const test_case *test, text_buffer *out);

/* One line: the verdict, the name and the reason. */
void describe_verdict(const test_case *test, const case_result *result, text_buffer *out);

/* All that `run` prints about a case that did not pass, with at most `most` mismatches. */
void describe_failure(const run_summary *run, size_t index, size_t most, text_buffer *out);

#endif
