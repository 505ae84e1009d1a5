/* From an opcode and a form to a case. */
#ifndef HARNESS_SUITE_GENERATE_H
#define HARNESS_SUITE_GENERATE_H

#include "harness/case/case.h"
#include "harness/suite/form.h"
#include "harness/support/memory.h"

/* Features of the case around the instruction. They are numbered on from form_feature. */
typedef enum setup_feature {
    SETUP_EXEC = FORM_FEATURE_COUNT, /* EXEC has some lanes off */
    SETUP_WAVE64,
    SETUP_MODE,        /* it starts in a drawn MODE */
    SETUP_MODE_SWITCH, /* it sets a drawn MODE from constants */
    SETUP_SETREG,      /* it sets MODE from an input, which takes every value that can matter */
    FEATURE_COUNT,
} setup_feature;

/* The first feature is the point of the form: an opcode that cannot take it has no such form. The others are
 * added where they fit. */
typedef struct case_form {
    uint8_t features[FEATURE_COUNT];
    size_t count;
} case_form;

typedef struct case_draft {
    isa_target target;
    isa_inst inst;
    uint32_t setup; /* bit N: setup_feature N */
    random_state rng;
} case_draft;

/* False if the opcode has no such form. */
bool draft_case(case_draft *draft, wc_isa isa, isa_opcode opcode, const case_form *form, uint64_t seed);

typedef struct case_recipe {
    operand_set sources[3];
    const uint32_t *modes;
    size_t mode_count;
    uint32_t most_crossed, random_rows;
    const char *low_dword_left_out; /* the reason, or NULL */
} case_recipe;

/* All but the name and the note. */
test_case generate_case(case_draft *draft, const case_recipe *recipe, memory_pool *pool);

#endif
