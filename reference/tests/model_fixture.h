/* Runs a few lines of assembly on the model. s[0:3] describes the memory, and s4 is the workgroup's number.
 */
#ifndef REFERENCE_TESTS_MODEL_FIXTURE_H
#define REFERENCE_TESTS_MODEL_FIXTURE_H

#include "reference/model/model.h"

enum { TRIAL_WORDS = 8 };

typedef struct model_trial {
    const char *name;
    const char *code;
    uint32_t before[TRIAL_WORDS], after[TRIAL_WORDS]; /* the memory */
    wc_isa isa;
    uint32_t threads, groups; /* 0 means 1 */
    model_status status;
    const char *complaint; /* part of the error, if the status is not MODEL_OK */
    bool leaves_memory;
} model_trial;

void check_trial(const model_trial *trial);

#endif
