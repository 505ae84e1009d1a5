/* Runs a plan twice on a backend, and keeps what it saw as cases with answers. */
#ifndef HARNESS_RECORD_MEASURE_H
#define HARNESS_RECORD_MEASURE_H

#include "harness/backend/folder.h"
#include "harness/record/plan.h"

/* Who else has a say on a value. */
typedef enum witness { WITNESS_STATED, WITNESS_MODEL, WITNESS_COUNT } witness;

typedef struct case_recorder {
    const backend_options *options;
    backend *device;        /* opened anew when it is lost */
    folder_backend *folder; /* the same, if it is one */
    backend *model;
    const char *group; /* goes before each case's name */
    const value_origin *origin;

    /* The rest starts as 0. */
    case_list recorded;
    uint64_t kept, varied, disagreed[WITNESS_COUNT]; /* values */
    size_t declined, crashed;                        /* cases */
} case_recorder;

/* Prints what varied, disagreed or could not run. It fails on a bad answer file, and if the backend cannot be
 * opened again. */
bool measure_plan(case_recorder *recorder, const record_plan *plan, diagnostic *error);

#endif
