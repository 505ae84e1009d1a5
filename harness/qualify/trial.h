/* The cases that put one lowering to the test. Their answers come from the model. */
#ifndef HARNESS_QUALIFY_TRIAL_H
#define HARNESS_QUALIFY_TRIAL_H

#include "harness/qualify/profile.h"
#include "harness/run/result.h"

typedef enum trial_stage {
    TRIAL_PLAIN,  /* each opcode on registers, with many values */
    TRIAL_VARIED, /* on constants, on one register twice and on a product, which tempt a driver to simplify */
    TRIAL_STAGES,
} trial_stage;

enum { TRIAL_MAX_OUTPUTS = 192 };

typedef struct lowering_trial {
    test_case test; /* its one run has no mode yet */
    case_run run;
    isa_type type;                       /* of the operands */
    uint16_t made_at[TRIAL_MAX_OUTPUTS]; /* for each output, the word at which its instruction starts */
} lowering_trial;

/* Each may build on those before it. */
extern const wc_lowering trial_order[WC_LOWERING_COUNT];

/* NULL if the lowering has no such stage. */
const lowering_trial *trial_build(wc_lowering lowering, trial_stage stage, memory_pool *pool);

counterexample trial_counterexample(const lowering_trial *trial, uint32_t mode, const case_result *result);

#endif
