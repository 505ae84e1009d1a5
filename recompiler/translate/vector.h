/* The vector ALU: the handlers that the opcode table names, and what they share. Types come from the table,
 * so one handler serves an operation at every width, packed or not. */
#ifndef RECOMPILER_TRANSLATE_VECTOR_H
#define RECOMPILER_TRANSLATE_VECTOR_H

#include "recompiler/translate/translate.h"

enum { IN_ORDER, REVERSED };

/* ---- Results made of elements (packed.c) ---- */

/* The result for sources of one element each; `type` is that of the result's elements. */
typedef ir_value element_rule(translator *t, isa_type type, const ir_value sources[3]);

/* Applies the rule to the sources, or to each of their halves if dst is packed, and writes dst. */
void tr_each_element(translator *t, element_rule *rule);

ir_value tr_join_halves(translator *t, ir_value low, ir_value high);

void tr_integer_dot(translator *t); /* the width of an element */
void tr_mix(translator *t);         /* the half of dst that an f16 result goes to */

/* ---- Integers (vector_integer.c, vector_bytes.c) ---- */

static inline bool tr_is_signed(isa_type type) {
    return type == TYPE_I16 || type == TYPE_PK_I16 || type == TYPE_I32 || type == TYPE_I64;
}

/* GCN 1.1 has the clamp bit, but it acts only on floats. */
static inline bool tr_saturates(const translator *t) {
    return t->inst->alu.clamp && t->target.isa != WC_GFX700;
}

static inline ir_value tr_flag(bool value) {
    return value ? IR_TRUE : IR_FALSE;
}

/* The nearest value to `value`, a signed word, that an integer of so many bits holds. */
ir_value tr_narrow(translator *t, ir_value value, unsigned bits, bool is_signed);

/* c + the products of `count` pairs of words, saturated to 32 bits if the instruction clamps. */
ir_value tr_accumulate(translator *t, const ir_value *a, const ir_value *b, unsigned count, ir_value c);

void tr_vector_move(translator *t);
void tr_vector_select(translator *t);
void tr_vector_unary(translator *t);  /* ir_op */
void tr_vector_binary(translator *t); /* ir_op, IN_ORDER or REVERSED */
void tr_vector_nested(translator *t); /* the inner ir_op, the outer one */
void tr_vector_carry(translator *t);  /* ir_op, IN_ORDER or REVERSED */
void tr_vector_xnor(translator *t);
void tr_vector_median(translator *t);
void tr_vector_leading_bits(translator *t);
void tr_vector_count_bits(translator *t);
void tr_vector_bit_mask(translator *t);
void tr_vector_extract(translator *t);
void tr_vector_insert(translator *t);
void tr_multiply_add(translator *t); /* the width of the factors */
void tr_multiply_high24(translator *t);
void tr_multiply_add64(translator *t);

enum { UNMASKED, MASKED };
void tr_align(translator *t);       /* log2 of the bits in a step */
void tr_three_words(translator *t); /* runtime_function */
void tr_sad(translator *t);         /* the width of an element */
void tr_byte_sad(translator *t);    /* UNMASKED or MASKED, how far the sum is shifted up */
void tr_quad_sad(translator *t);    /* UNMASKED or MASKED */
void tr_saturate_bytes(translator *t);
void tr_saturate_halves(translator *t);

/* ---- Floats (float.c) ---- */

/* MODE's bits by what they govern, for all formats at once. */
enum {
    MODE_ROUNDING = WC_MODE_ROUND_F32 | WC_MODE_ROUND_F16_F64,
    MODE_INPUTS = WC_MODE_KEEP_F32_INPUTS | WC_MODE_KEEP_F16_F64_INPUTS,
    MODE_RESULTS = WC_MODE_KEEP_F32_RESULTS | WC_MODE_KEEP_F16_F64_RESULTS,
    MODE_DENORMALS = MODE_INPUTS | MODE_RESULTS,
    MODE_PACKING = MODE_ROUNDING | MODE_RESULTS | WC_MODE_FP16_OVFL,
    MODE_ARITHMETIC = MODE_PACKING | MODE_INPUTS | WC_MODE_IEEE,
};

/* Those of `bits` that bear on a float type. Passing the runtime no others keeps modules equal across modes
 * that cannot matter. */
uint32_t tr_mode_bits(isa_type type, uint32_t bits);
ir_value tr_float_mode(translator *t, isa_type type, uint32_t bits);

/* The runtime's name for the type. */
ir_value tr_format(translator *t, isa_type type);

/* An f64's high word, which tells its class and exponent; any other float as it is. */
ir_value tr_float_head(translator *t, isa_type type, ir_value value);

typedef enum float_op {
    FLOAT_ADD,
    FLOAT_MUL,
    FLOAT_FMA,
    FLOAT_MIN,
    FLOAT_MAX,
    FLOAT_MED3,
    FLOAT_LDEXP,
    FLOAT_FREXP_MANT,
    FLOAT_FREXP_EXP,
    FLOAT_FRACT,
    FLOAT_ROUND,   /* the second operand is a direction */
    FLOAT_COMPARE, /* the third operand is a set of relations */
    FLOAT_OMOD,
    FLOAT_CLAMP,
    FLOAT_OP_COUNT,
} float_op;

/* The operation, exact or by the host, as if the bits of MODE in `ignored` were 0. */
ir_value tr_float_op(translator *t, float_op op, isa_type type, const ir_value operands[3], uint32_t ignored);

/* clamp alone, and omod and clamp. */
ir_value tr_clamp(translator *t, isa_type type, ir_value value);
ir_value tr_modify(translator *t, isa_type type, ir_value value, uint32_t ignored);
void tr_float_result(translator *t, ir_value value, uint32_t ignored);

enum { ROUND_NEAREST, ROUND_UP, ROUND_DOWN, ROUND_TO_ZERO };
/* How a multiplication departs from IEEE: LEGACY makes any zero factor give +0, FLUSHING flushes denormals in
 * every mode, and UNFUSED does that and also rounds the product. */
enum { LEGACY = 1 << 0, FLUSHING = 1 << 1, UNFUSED = 1 << 2 };

void tr_float(translator *t);          /* float_op */
void tr_float_nested(translator *t);   /* float_op */
void tr_float_subtract(translator *t); /* IN_ORDER or REVERSED */
void tr_float_round(translator *t);    /* ROUND_* */
void tr_float_multiply(translator *t); /* LEGACY, FLUSHING, UNFUSED */
void tr_float_exponent(translator *t);
void tr_legacy_choice(translator *t); /* the relations in which src0 is taken */
void tr_multiply_lit(translator *t);

/* ---- The host's instructions (float_host.c) ---- */

/* True if the profile allows the lowering in the current MODE less `ignored`; it is then counted as used. */
bool tr_lowers(translator *t, wc_lowering lowering, uint32_t ignored);

/* The value, in a form that the driver cannot foresee. */
ir_value tr_host_operand(translator *t, ir_value value);

/* tr_float_op by a host instruction, or 0 if the profile allows none. */
ir_value tr_host_float_op(translator *t, float_op op, isa_type type, const ir_value operands[3],
                          uint32_t ignored);

/* ---- Conversions (float_convert.c) ---- */

void tr_convert_float(translator *t);
void tr_from_integer(translator *t);
void tr_from_byte(translator *t); /* which */
void tr_from_sixteenths(translator *t);
void tr_to_integer(translator *t);
void tr_floor_to_integer(translator *t);
void tr_half_up_to_integer(translator *t);
void tr_to_byte(translator *t);
void tr_to_norm(translator *t);
void tr_pack_toward_zero(translator *t);
void tr_pack_halves(translator *t);

/* ---- Transcendentals, division steps and cube maps (float_special.c) ---- */

typedef enum transcendental {
    TRANS_RCP,
    TRANS_RSQ,
    TRANS_SQRT,
    TRANS_LOG,
    TRANS_EXP,
    TRANS_SIN,
    TRANS_COS
} transcendental;
enum { INF_STAYS, INF_TO_MAX, INF_TO_ZERO };

void tr_transcendental(translator *t); /* transcendental, INF_* */
void tr_div_scale(translator *t);
void tr_div_fmas(translator *t);
void tr_div_fixup(translator *t);
void tr_trig_preop(translator *t);
void tr_cube(translator *t); /* runtime_function */

/* ---- Compares (compare.c) ---- */

/* A compare holds in a set of these relations. */
enum { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4, IF_UNORDERED = 8 };

void tr_vector_compare(translator *t); /* IF_* */
void tr_vector_class(translator *t);

#endif
