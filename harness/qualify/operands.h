/* Rows of three operands for the trials. */
#ifndef HARNESS_QUALIFY_OPERANDS_H
#define HARNESS_QUALIFY_OPERANDS_H

#include "harness/case/case.h"
#include "harness/support/memory.h"

enum {
    LANDMARK_ONE = 2,
    LANDMARK_MINUS_ONE = 3,
    LANDMARK_COUNT = 14,
    CONSTANT_LANDMARKS = 8,
    CROSSED_ROWS = LANDMARK_COUNT * LANDMARK_COUNT * LANDMARK_COUNT
};

/* Zeros, ones, denormals, infinities, NaNs and limits, in a float of the type's width. The first
 * CONSTANT_LANDMARKS fit in a literal. */
uint64_t landmark(isa_type type, unsigned index);

/* Every three landmarks, then seeded rows up to `count`. */
operand_set trial_operands(isa_type type, size_t count, memory_pool *pool);

#endif
