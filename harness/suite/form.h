/* The forms of an ALU instruction: a plain one, and features that are added to it. A feature says what kind
 * of thing to do, and its details (which source, which constant, which byte) are drawn from a seed. The
 * encoder alone judges what is legal, so nothing here knows an opcode's forms. */
#ifndef HARNESS_SUITE_FORM_H
#define HARNESS_SUITE_FORM_H

#include "harness/support/random.h"
#include "recompiler/isa/isa.h"

#define FORM_FEATURES(FEATURE) \
    FEATURE(VOP3, vop3)        \
    FEATURE(SDWA, sdwa)        \
    FEATURE(DPP16, dpp16)      \
    FEATURE(DPP8, dpp8)        \
    FEATURE(SGPR, sgpr)        \
    FEATURE(M0, m0)            \
    FEATURE(INLINE, inline)    \
    FEATURE(LITERAL, literal)  \
    FEATURE(NEG, neg)          \
    FEATURE(ABS, abs)          \
    FEATURE(OMOD, omod)        \
    FEATURE(CLAMP, clamp)      \
    FEATURE(OP_SEL, op_sel)    \
    FEATURE(SAME, same)        \
    FEATURE(OVERLAP, overlap)

typedef enum form_feature {
#define FEATURE(name, spelling) FORM_##name,
    FORM_FEATURES(FEATURE)
#undef FEATURE
        FORM_FEATURE_COUNT
} form_feature;

/* Sources lie side by side from v0 or s0, and the result is in v8 or s8, as in the recorded cases. */
enum { FORM_RESULT = 8, FORM_MASK_IN = 10, FORM_MASK_OUT = 12, FORM_FIRST_FREE_SGPR = 14 };

/* Whether one instruction is enough to test the opcode: arithmetic and lane opcodes, less the relative moves
 * and those that do nothing. */
bool form_stands_alone(isa_opcode opcode);

/* Whether the silicon's low result bits are unknown, so that the model's are a guess. */
bool form_is_estimate(isa_opcode opcode);

/* The shortest encoding, with every source in a register of its own. A built-in constant is drawn. */
isa_inst form_plain(isa_target target, isa_opcode opcode, random_state *rng);

/* Returns false, and changes nothing, if the instruction cannot take the feature. */
bool form_add(isa_target target, isa_inst *inst, form_feature feature, random_state *rng);

/* The quad SADs write their first results before they have read all of their sources, so the hardware leaves
 * the outcome open if those overlap. */
bool form_clobbers_its_source(const isa_inst *inst);

/* The type of the values that a source reads. It differs from the table's where op_sel_hi means f16. */
isa_type form_source_type(const isa_inst *inst, unsigned source);

/* The bits of MODE that can bear on the opcode. */
uint32_t form_mode_bits(wc_isa isa, isa_opcode opcode);

static inline bool form_is_scalar(isa_opcode opcode) {
    return isa_opcodes[opcode].family == FAMILY_SCALAR;
}

static inline bool form_is_register(const isa_operand *operand) {
    return operand->type != TYPE_NONE && (operand->code >= REG_V0 || operand->code < REG_ZERO);
}

#endif
