/* What came of a case, and of a whole run. */
#ifndef HARNESS_RUN_RESULT_H
#define HARNESS_RUN_RESULT_H

#include "harness/backend/backend.h"
#include "harness/case/load.h"

typedef enum case_verdict {
    VERDICT_NOT_RUN, /* the run was cut short first */
    VERDICT_PASS,
    VERDICT_FAIL,
    VERDICT_CRASH,
    VERDICT_TIMEOUT,
    VERDICT_UNSUPPORTED,
    VERDICT_SKIP, /* the case has no value to check */
    VERDICT_FLAKE,
    VERDICT_COUNT,
} case_verdict;

/* "Pass", "Fail", ... */
extern const char *const verdict_names[VERDICT_COUNT];

static inline bool is_failure(case_verdict verdict) {
    return verdict != VERDICT_NOT_RUN && verdict != VERDICT_PASS && verdict != VERDICT_SKIP;
}

/* After these, a backend must be opened anew. */
static inline bool ends_backend(case_verdict verdict) {
    return verdict == VERDICT_CRASH || verdict == VERDICT_TIMEOUT;
}

/* One wrong value. run_inputs(&test->runs[run], row, 1, ...) gives its operands. */
typedef struct value_mismatch {
    uint32_t run, row, mode;
    uint32_t output;
    isa_type type; /* with a 64-bit type, the values span this output and the next */
    uint64_t expected, actual;
    uint64_t compared; /* the bits that count */
    bool unwritten;    /* the output still held its poison */
    const value_origin *origin;
} value_mismatch;

enum { KEPT_MISMATCHES = 8 };

/* Plain data, apart from origins, which were loaded before the workers were forked. A value is a dword. */
typedef struct case_result {
    case_verdict verdict;
    double seconds;
    char message[512];              /* empty for a pass, and for plain mismatches */
    uint64_t checked[ORIGIN_COUNT]; /* values compared, once for each mode */
    uint64_t wrong[ORIGIN_COUNT];
    uint64_t bits_left_out;   /* of compared values */
    uint64_t values_left_out; /* dashes and disputed rows */
    /* Over the mode, operands, place and actual bits of every wrong value, in no order; 0 if there is none.
     */
    uint64_t digest;
    uint32_t lowerings; /* bit N: one of its modules used wc_lowering N */
    uint32_t mismatch_count;
    value_mismatch mismatches[KEPT_MISMATCHES]; /* the first, by run, row and mode */
} case_result;

static inline uint64_t over_origins(const uint64_t counts[ORIGIN_COUNT]) {
    return counts[ORIGIN_HARDWARE] + counts[ORIGIN_MANUAL] + counts[ORIGIN_HOST] + counts[ORIGIN_MODEL];
}

typedef struct run_summary {
    const case_selection *selection;
    const backend_options *options;
    backend_identity identity;
    const test_case *cases;
    case_result *results; /* one for each case; the caller frees it */
    size_t count;
    size_t verdicts[VERDICT_COUNT];
    double seconds;
    bool incomplete; /* Ctrl-C, or the device could not be opened again */
} run_summary;

#endif
