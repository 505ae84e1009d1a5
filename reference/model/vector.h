/* The vector ALU. vector.c fetches operands and writes results; an opcode's own rule sees plain numbers. */
#ifndef REFERENCE_MODEL_VECTOR_H
#define REFERENCE_MODEL_VECTOR_H

#include "reference/model/machine.h"

/* As on RDNA, a wave64 takes two passes. Loops of a fixed length also vectorise best. */
enum { PASS_LANES = 32 };

/* One pass of an instruction, or of one half of a packed one. */
struct vector_work {
    /* After selects and modifiers: a signed integer is sign-extended, all else zero-extended, a mask 0 or 1.
     */
    _Alignas(32) uint64_t src[3][PASS_LANES];
    uint64_t result[PASS_LANES]; /* bits past the destination's width are dropped */
    uint64_t flag[PASS_LANES];   /* 0 or 1, for an opcode that writes a mask */
    wave *w;
    const isa_inst *inst;
    isa_type src_type, dst_type; /* of src[0] and the result; 16-bit in a half of a packed opcode */
    unsigned relations;
    size_t first_lane;
};

#define FOR_PASS(lane) for (size_t lane = 0; (lane) < PASS_LANES; (lane)++)

/* Evaluates an expression in a, b, c and lane for every lane of the vector_work x, active or not. */
#define EACH_LANE_INTO(array, expression)                                                \
    FOR_PASS(lane) {                                                                     \
        __attribute__((unused)) const uint64_t a = x->src[0][lane], b = x->src[1][lane], \
                                               c = x->src[2][lane];                      \
        x->array[lane] = (expression);                                                   \
    }
/* The whole body of an opcode's case. */
#define GIVES(expression)              \
    EACH_LANE_INTO(result, expression) \
    return true

vector_rule vector_integer, vector_float, vector_compare;

void prepare_vector(step *s);
unsigned relations_of(const char *mnemonic);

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

/* Dword `part` of any source operand, before selects and modifiers; `spare` holds it if no VGPR does. */
const uint32_t *raw_lanes(wave *w, const isa_inst *inst, const isa_operand *operand, unsigned part,
                          vgpr spare);
void write_lanes(uint32_t *to, const uint32_t *from, uint64_t mask);

/* Moves src[0] between lanes as DPP says. Returns the lanes that are to be written. */
uint64_t apply_dpp(const wave *w, const isa_inst *inst, const vgpr from, vgpr to);

#endif
