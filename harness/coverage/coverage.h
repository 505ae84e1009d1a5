/* What the cases check of each opcode. */
#ifndef HARNESS_COVERAGE_COVERAGE_H
#define HARNESS_COVERAGE_COVERAGE_H

#include "harness/case/load.h"

typedef struct opcode_coverage {
    uint64_t values[ORIGIN_COUNT]; /* of the cases that are named after it, or hold nothing else */
    uint32_t cases;                /* those */
    uint32_t programs;             /* other cases that hold it */
} opcode_coverage;

typedef struct coverage {
    /* Under OP_COUNT come the programs, which test no one opcode. */
    opcode_coverage of[WC_ISA_COUNT][OP_COUNT + 1];
} coverage;

/* Values are counted as `run` counts them. The caller frees the result. */
coverage *coverage_of(const case_list *list);

static inline bool coverage_has_suite(const opcode_coverage *opcode) {
    return opcode->cases || opcode->programs;
}

#endif
