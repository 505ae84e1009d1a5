/* Integer arithmetic and logic. It maps straight to IR operations, so that it folds. */
#include "recompiler/translate/vector.h"

void tr_vector_move(translator *t) {
    tr_result(t, tr_source(t, 0));
}

void tr_vector_select(translator *t) {
    ir_value if_clear = tr_source(t, 0), if_set = tr_source(t, 1);
    tr_result(t, ir_select(t->ir, tr_source(t, 2), if_set, if_clear));
}

void tr_vector_unary(translator *t) {
    tr_result(t, ir_op1(t->ir, t->arg[0], tr_source(t, 0)));
}

ir_value tr_narrow(translator *t, ir_value value, unsigned bits, bool is_signed) {
    uint32_t highest = (1U << (bits - is_signed)) - 1;
    return ir_op_imm(t->ir, IR_SMAX, ir_op_imm(t->ir, IR_SMIN, value, highest), is_signed ? ~highest : 0);
}

static ir_value unsigned_limit(translator *t, ir_op op) {
    return ir_const(t->ir, op == IR_ADD ? UINT32_MAX : 0);
}

/* IR_ADD or IR_SUB. */
static ir_value saturating(translator *t, ir_op op, isa_type type, ir_value a, ir_value b) {
    ir_program *ir = t->ir;
    ir_value result = ir_op2(ir, op, a, b);
    if (isa_is_16_bit(type))
        return tr_narrow(t, result, 16, tr_is_signed(type));
    if (!tr_is_signed(type))
        return ir_select(ir, ir_op2(ir, IR_ULT, op == IR_ADD ? result : a, b), unsigned_limit(t, op), result);

    ir_value fell = ir_op2(ir, IR_SLT, result, a), zero = ir_const(ir, 0);
    ir_value should_fall = op == IR_ADD ? ir_op2(ir, IR_SLT, b, zero) : ir_op2(ir, IR_SLT, zero, b);
    ir_value limit = ir_select(ir, fell, ir_const(ir, INT32_MAX), ir_const(ir, 1U << 31));
    return ir_select(ir, ir_op2(ir, IR_DIFFER, fell, should_fall), limit, result);
}

static ir_value binary(translator *t, isa_type type, const ir_value sources[3]) {
    ir_op op = t->arg[0];
    ir_value a = sources[t->arg[1]], b = sources[!t->arg[1]];
    if ((op == IR_ADD || op == IR_SUB) && tr_saturates(t))
        return saturating(t, op, type, a, b);
    if (isa_is_16_bit(type) && (op == IR_SHL || op == IR_SHR || op == IR_SAR))
        b = ir_op_imm(t->ir, IR_AND, b, 15);
    return ir_wide2(t->ir, op, a, b);
}

void tr_vector_binary(translator *t) {
    tr_each_element(t, binary);
}

void tr_vector_nested(translator *t) {
    ir_value a = tr_source(t, 0), b = tr_source(t, 1), c = tr_source(t, 2);
    tr_result(t, ir_op2(t->ir, t->arg[1], ir_op2(t->ir, t->arg[0], a, b), c));
}

void tr_vector_carry(translator *t) {
    ir_value a = tr_source(t, t->arg[1]), b = tr_source(t, !t->arg[1]);
    ir_value carry = t->inst->src[2].type == TYPE_MASK ? tr_source(t, 2) : IR_FALSE;
    ir_value result = ir_with_carry(t->ir, t->arg[0], a, b, &carry);
    tr_result(t, tr_saturates(t) ? ir_select(t->ir, carry, unsigned_limit(t, t->arg[0]), result) : result);
    tr_mask_result(t, t->inst->sdst.code, carry);
}

void tr_vector_xnor(translator *t) {
    ir_value a = tr_source(t, 0), b = tr_source(t, 1);
    tr_result(t, ir_op1(t->ir, IR_NOT, ir_op2(t->ir, IR_XOR, a, b)));
}

void tr_vector_median(translator *t) {
    ir_program *ir = t->ir;
    bool is_signed = tr_is_signed(t->inst->dst.type);
    ir_op min = is_signed ? IR_SMIN : IR_UMIN, max = is_signed ? IR_SMAX : IR_UMAX;
    ir_value a = tr_source(t, 0), b = tr_source(t, 1), c = tr_source(t, 2);
    ir_value lesser = ir_op2(ir, min, a, b);
    tr_result(t, ir_op2(ir, max, lesser, ir_op2(ir, min, ir_op2(ir, max, a, b), c)));
}

/* Zeros, or for a signed source copies of the sign. */
void tr_vector_leading_bits(translator *t) {
    ir_value bits = tr_source(t, 0);
    if (tr_is_signed(t->inst->src[0].type))
        bits = ir_op2(t->ir, IR_XOR, bits, ir_op_imm(t->ir, IR_SAR, bits, 31));
    tr_result(t, ir_leading_zeros(t->ir, bits));
}

void tr_vector_count_bits(translator *t) {
    ir_value count = ir_op1(t->ir, IR_BIT_COUNT, tr_source(t, 0));
    tr_result(t, ir_add(t->ir, count, tr_source(t, 1)));
}

static ir_value low_ones(ir_program *ir, ir_value count) {
    return ir_op1(ir, IR_NOT, ir_op2(ir, IR_SHL, ir_const(ir, UINT32_MAX), count));
}

void tr_vector_bit_mask(translator *t) {
    ir_value ones = low_ones(t->ir, tr_source(t, 0));
    tr_result(t, ir_op2(t->ir, IR_SHL, ones, tr_source(t, 1)));
}

/* A signed field that runs past the top is filled with the word's sign. */
void tr_vector_extract(translator *t) {
    ir_program *ir = t->ir;
    bool is_signed = tr_is_signed(t->inst->dst.type);
    ir_value word = tr_source(t, 0), offset = tr_source(t, 1), width = tr_source(t, 2);
    ir_value shifted = ir_op2(ir, is_signed ? IR_SAR : IR_SHR, word, offset);
    ir_value field = ir_and(ir, shifted, low_ones(ir, width));
    if (is_signed) {
        ir_value spare = ir_op2(ir, IR_SUB, ir_const(ir, 32), width);
        field = ir_op2(ir, IR_SAR, ir_op2(ir, IR_SHL, field, spare), spare);
    }
    tr_result(t, field);
}

void tr_vector_insert(translator *t) {
    ir_program *ir = t->ir;
    ir_value mask = tr_source(t, 0), inside = tr_source(t, 1), outside = tr_source(t, 2);
    tr_result(t, ir_op2(ir, IR_XOR, outside, ir_and(ir, mask, ir_op2(ir, IR_XOR, inside, outside))));
}

/* The sum in 64 bits, then its carry. */
static ir_value multiply_add64(translator *t, ir_value a, ir_value b, ir_value c, bool clamps) {
    return ir_call(t->ir, RT_multiply_add64, a, b, c, tr_flag(tr_is_signed(t->inst->dst.type)),
                   tr_flag(clamps));
}

static ir_value low_pair(ir_program *ir, ir_value quad) {
    ir_value low = ir_extract(ir, quad, 0);
    return ir_pair(ir, low, ir_extract(ir, quad, 1));
}

ir_value tr_accumulate(translator *t, const ir_value *a, const ir_value *b, unsigned count, ir_value c) {
    ir_program *ir = t->ir;
    if (!tr_saturates(t)) {
        for (unsigned i = 0; i < count; i++)
            c = ir_add(ir, c, ir_op2(ir, IR_MUL, a[i], b[i]));
        return c;
    }
    bool is_signed = tr_is_signed(t->inst->dst.type);
    ir_value sum = ir_pair(ir, c, is_signed ? ir_op_imm(ir, IR_SAR, c, 31) : ir_const(ir, 0));
    for (unsigned i = 0; i < count; i++)
        sum = low_pair(ir, multiply_add64(t, a[i], b[i], sum, false));
    return ir_call(ir, RT_saturate64, sum, tr_flag(is_signed));
}

static ir_value factor(translator *t, ir_value word, unsigned width) {
    return (tr_is_signed(t->inst->dst.type) ? ir_signed_field : ir_field)(t->ir, word, 0, width);
}

/* With a 16-bit result the exact sum fits in a word, though an unsigned one needs all of it. */
static ir_value multiply_add(translator *t, isa_type type, const ir_value sources[3]) {
    ir_program *ir = t->ir;
    if (isa_is_16_bit(type)) {
        ir_value sum = ir_add(ir, ir_op2(ir, IR_MUL, sources[0], sources[1]), sources[2]);
        if (!tr_saturates(t))
            return sum;
        return tr_is_signed(type) ? tr_narrow(t, sum, 16, true) : ir_op_imm(ir, IR_UMIN, sum, UINT16_MAX);
    }
    ir_value a = factor(t, sources[0], t->arg[0]), b = factor(t, sources[1], t->arg[0]);
    return tr_accumulate(t, &a, &b, 1, sources[2] ? sources[2] : ir_const(ir, 0));
}

void tr_multiply_add(translator *t) {
    tr_each_element(t, multiply_add);
}

void tr_multiply_high24(translator *t) {
    ir_value a = factor(t, tr_source(t, 0), 24), b = factor(t, tr_source(t, 1), 24);
    tr_result(t, ir_op2(t->ir, tr_is_signed(t->inst->dst.type) ? IR_SMUL_HI : IR_UMUL_HI, a, b));
}

void tr_multiply_add64(translator *t) {
    ir_value a = tr_source(t, 0), b = tr_source(t, 1), c = tr_source(t, 2);
    ir_value sum = multiply_add64(t, a, b, c, tr_saturates(t));
    tr_result(t, low_pair(t->ir, sum));
    tr_mask_result(t, t->inst->sdst.code, ir_op_imm(t->ir, IR_NE, ir_extract(t->ir, sum, 2), 0));
}
