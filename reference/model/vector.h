/* The vector ALU. vector.c fetches operands and writes results; an opcode's own rule sees plain numbers. */
#ifndef REFERENCE_MODEL_VECTOR_H
#define REFERENCE_MODEL_VECTOR_H

#include "reference/model/machine.h"

/* One instruction, or one half of a packed one, across the lanes. */
typedef struct vector_work {
    wave *w;
    const isa_inst *inst;
    isa_type src_type, dst_type; /* of src[0] and the result; 16-bit in a half of a packed opcode */
    size_t count;                /* no later lane is active */
    /* After selects and modifiers: a signed integer is sign-extended, all else zero-extended, a mask 0 or 1.
     */
    uint64_t src[3][MAX_LANES];
    uint64_t result[MAX_LANES]; /* bits past the destination's width are dropped */
    uint64_t flag[MAX_LANES];   /* 0 or 1, for an opcode that writes a mask */
} vector_work;

/* Evaluates an expression in a, b, c and lane for every lane of the vector_work x. */
#define EACH_LANE_INTO(array, expression)                                                \
    for (size_t lane = 0, count = x->count; lane < count; lane++) {                      \
        __attribute__((unused)) const uint64_t a = x->src[0][lane], b = x->src[1][lane], \
                                               c = x->src[2][lane];                      \
        x->array[lane] = (expression);                                                   \
    }
/* The whole body of an opcode's case. */
#define GIVES(expression)              \
    EACH_LANE_INTO(result, expression) \
    return true

/* Each returns false for an opcode that is not its own. */
bool vector_integer(vector_work *restrict x);
bool vector_float(vector_work *restrict x);
void vector_compare(vector_work *restrict x, unsigned relations);

static inline unsigned type_bits(isa_type type) {
    return isa_is_16_bit(type) ? 16 : type >= TYPE_B64 && type <= TYPE_F64 ? 64 : 32;
}

static inline bool type_is_signed(isa_type type) {
    return type == TYPE_I16 || type == TYPE_I32 || type == TYPE_I64;
}

static inline bool is_mixed_precision(const isa_inst *inst) {
    return inst->opcode == OP_v_fma_mix_f32 || inst->opcode == OP_v_fma_mixlo_f16 ||
           inst->opcode == OP_v_fma_mixhi_f16;
}

/* Runs an instruction that may differ from its step's, as a relative move does. */
void run_vector(wave *w, const step *s, const isa_inst *inst);

/* Dword `part` of any source operand, before selects and modifiers; `spare` holds it if no VGPR does. */
const uint32_t *raw_lanes(wave *w, const isa_inst *inst, const isa_operand *operand, unsigned part,
                          vgpr spare);
void write_lanes(vgpr to, const vgpr from, uint64_t mask);

/* Moves src[0] between lanes as DPP says. Returns the lanes that are to be written. */
uint64_t apply_dpp(const wave *w, const isa_inst *inst, const vgpr from, vgpr to);

#endif
