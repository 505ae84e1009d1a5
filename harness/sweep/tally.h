/* A sweep's mismatches, counted by the classes of their operands. */
#ifndef HARNESS_SWEEP_TALLY_H
#define HARNESS_SWEEP_TALLY_H

#include "harness/support/text.h"
#include "harness/sweep/domain.h"

typedef struct mismatch_class {
    const char *names[SWEEP_MAX_SOURCES];
    uint64_t count;
    uint64_t first; /* the number of the value that stands for them */
    sweep_value expected, actual;
} mismatch_class;

/* It starts as {0}; free `classes` when done. */
typedef struct sweep_tally {
    mismatch_class *classes;
    size_t class_count;
    uint64_t checked, wrong;
} sweep_tally;

/* Compares a chunk's results. The operands are in `expected`. */
void tally_chunk(sweep_tally *tally, const sweep_domain *domain, uint64_t chunk, const uint32_t *expected,
                 const uint32_t *actual);

void tally_merge(sweep_tally *into, const sweep_tally *from);

/* The largest classes first, each with an example. */
void tally_describe(sweep_tally *tally, const sweep_domain *domain, text_buffer *out);

#endif
