/* The rows of a generated case. Each is worked out from its number when it is asked for, so that millions of
 * them cost nothing until they run. */
#ifndef HARNESS_SUITE_ROWS_H
#define HARNESS_SUITE_ROWS_H

#include "harness/case/case.h"

enum { ROWS_MAX_COLUMNS = 12 };

/* One operand, in `dwords` inputs of the row. */
typedef struct row_column {
    operand_set set; /* crossed with the other columns' sets; if empty, the operand is just random */
    isa_type type;
    uint8_t dwords;
    uint8_t shift, bits; /* the field of a single dword that is read; the rest is filled at random */
    bool per_wave;       /* a scalar, which the lanes of a wave share */
    bool set_only;       /* it keeps to its set in the random rows too */
} row_column;

/* Visits 0 to size - 1 once each, in an order of which any stretch is a fair sample. */
typedef struct row_walk {
    uint64_t size, stride;
} row_walk;

/* First come the crossed rows: for each setting of the per-wave columns, whole waves of the combinations of
 * the others. The random rows follow. */
typedef struct row_plan {
    row_column columns[ROWS_MAX_COLUMNS];
    size_t column_count;
    uint64_t seed;
    uint32_t lanes; /* rows that share the per-wave columns: the wave size, or 1 */
    /* rows_of fills in the rest. */
    row_walk settings, combinations;
    uint64_t rows_per_setting, crossed_rows;
} row_plan;

/* A product of more than `most_crossed` rows is sampled. The set points to `plan`, which must outlive it. */
operand_set rows_of(row_plan *plan, uint32_t most_crossed, uint32_t random_rows);

#endif
