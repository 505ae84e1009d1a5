/* Cuts a failing program down, instructions and operands, while it still fails in the same way. */
#ifndef HARNESS_FUZZ_SHRINK_H
#define HARNESS_FUZZ_SHRINK_H

#include "harness/fuzz/program.h"
#include "harness/run/result.h"

/* Runs cases, and gives their results, which the caller frees. NULL if that cannot go on. */
typedef case_result *case_judge(void *context, const test_case *cases, size_t count);

/* `result` is the program's, before and after. The rows of the smaller program point into `pool`. */
void fuzz_shrink(fuzz_program *program, case_result *result, case_judge *judge, void *context,
                 memory_pool *pool);

#endif
