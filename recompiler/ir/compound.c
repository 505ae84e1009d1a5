/* Operations that the IR spells with several instructions: fields, carries and 64-bit values. */
#include "recompiler/ir/build.h"

ir_value ir_from_bool(ir_program *ir, ir_value condition) {
    ir_value one = ir_const(ir, 1);
    return ir_select(ir, condition, one, ir_const(ir, 0));
}

ir_value ir_test_bit(ir_program *ir, ir_value word, ir_value index) {
    return ir_op_imm(ir, IR_NE, ir_op_imm(ir, IR_AND, ir_op2(ir, IR_SHR, word, index), 1), 0);
}

static uint32_t low_bits(unsigned width) {
    return width < 32 ? (1U << width) - 1 : ~0U;
}

ir_value ir_field(ir_program *ir, ir_value word, unsigned offset, unsigned width) {
    ir_value shifted = ir_op_imm(ir, IR_SHR, word, offset);
    return offset + width < 32 ? ir_op_imm(ir, IR_AND, shifted, low_bits(width)) : shifted;
}

ir_value ir_signed_field(ir_program *ir, ir_value word, unsigned offset, unsigned width) {
    return ir_op_imm(ir, IR_SAR, ir_op_imm(ir, IR_SHL, word, 32 - offset - width), 32 - width);
}

ir_value ir_insert_field(ir_program *ir, ir_value word, ir_value field, unsigned offset, unsigned width) {
    uint32_t mask = low_bits(width) << offset;
    ir_value placed = ir_op_imm(ir, IR_AND, ir_op_imm(ir, IR_SHL, field, offset), mask);
    return ir_or(ir, ir_op_imm(ir, IR_AND, word, ~mask), placed);
}

ir_value ir_with_carry(ir_program *ir, ir_op op, ir_value a, ir_value b, ir_value *carry) {
    ir_value partial = ir_op2(ir, op, a, b);
    ir_value result = ir_op2(ir, op, partial, ir_from_bool(ir, *carry));
    ir_value first = op == IR_ADD ? ir_op2(ir, IR_ULT, partial, a) : ir_op2(ir, IR_ULT, a, b);
    ir_value wrapped = ir_op_imm(ir, IR_EQ, op == IR_ADD ? result : partial, 0);
    *carry = ir_either(ir, first, ir_both(ir, *carry, wrapped));
    return result;
}

ir_value ir_const64(ir_program *ir, uint64_t bits) {
    ir_value lo = ir_const(ir, (uint32_t)bits);
    return ir_pair(ir, lo, ir_const(ir, (uint32_t)(bits >> 32)));
}

typedef struct halves {
    ir_value lo, hi;
} halves;

static halves split(ir_program *ir, ir_value pair) {
    ir_value lo = ir_lo(ir, pair);
    return (halves){lo, ir_hi(ir, pair)};
}

static ir_value on_each_half(ir_program *ir, ir_op op, ir_value lo, ir_value hi) {
    lo = ir_op1(ir, op, lo);
    return ir_pair(ir, lo, ir_op1(ir, op, hi));
}

static ir_value find_bit(ir_program *ir, ir_op op, halves a) {
    ir_value in_lo = ir_op1(ir, op, a.lo);
    ir_value in_hi = ir_op_imm(ir, IR_OR, ir_op1(ir, op, a.hi), 32); /* ~0 stays ~0 */
    return ir_op2(ir, op == IR_LOWEST_BIT ? IR_UMIN : IR_SMAX, in_lo, in_hi);
}

ir_value ir_wide1(ir_program *ir, ir_op op, ir_value a) {
    if (ir_type_of(ir, a) == IR_U32)
        return ir_op1(ir, op, a);
    if (op == IR_NOT && ir_is_ballot(ir, a))
        return ir_combine_masks(ir, IR_XOR, a, ir_const64(ir, ~0ULL));
    halves parts = split(ir, a);
    switch (op) {
    case IR_NOT: return on_each_half(ir, op, parts.lo, parts.hi);
    case IR_BIT_REVERSE: return on_each_half(ir, op, parts.hi, parts.lo);
    case IR_BIT_COUNT: {
        ir_value in_lo = ir_op1(ir, op, parts.lo);
        return ir_add(ir, in_lo, ir_op1(ir, op, parts.hi));
    }
    default: return find_bit(ir, op, parts);
    }
}

static ir_value shift_pair(ir_program *ir, ir_op op, halves a, ir_value count) {
    bool left = op == IR_SHL;
    ir_value leaving = left ? a.lo : a.hi, receiving = left ? a.hi : a.lo;
    /* Two steps move the bits that cross over, so that a count of 0 moves none. */
    ir_op back = left ? IR_SHR : IR_SHL;
    ir_value crossing = ir_op_imm(ir, back, leaving, 1);
    crossing = ir_op2(ir, back, crossing, ir_op1(ir, IR_NOT, count));
    ir_value received = ir_or(ir, ir_op2(ir, left ? IR_SHL : IR_SHR, receiving, count), crossing);
    ir_value left_behind = ir_op2(ir, op, leaving, count);
    ir_value fill = op == IR_SAR ? ir_op_imm(ir, IR_SAR, a.hi, 31) : ir_const(ir, 0);

    ir_value far = ir_op_imm(ir, IR_NE, ir_op_imm(ir, IR_AND, count, 32), 0);
    receiving = ir_select(ir, far, left_behind, received);
    leaving = ir_select(ir, far, fill, left_behind);
    return left ? ir_pair(ir, leaving, receiving) : ir_pair(ir, receiving, leaving);
}

static ir_value compare_pairs(ir_program *ir, ir_op op, halves a, halves b) {
    ir_value on_hi = ir_op2(ir, op, a.hi, b.hi);
    ir_value on_lo = ir_op2(ir, op == IR_SLT ? IR_ULT : op == IR_SLE ? IR_ULE : op, a.lo, b.lo);
    if (op == IR_EQ || op == IR_NE)
        return ir_op2(ir, op == IR_EQ ? IR_BOTH : IR_EITHER, on_lo, on_hi);
    return ir_select(ir, ir_op2(ir, IR_EQ, a.hi, b.hi), on_lo, on_hi);
}

ir_value ir_wide2(ir_program *ir, ir_op op, ir_value a, ir_value b) {
    if (ir_type_of(ir, a) == IR_U32)
        return ir_op2(ir, op, a, b);
    if (op == IR_SHL || op == IR_SHR || op == IR_SAR)
        return shift_pair(ir, op, split(ir, a), b);
    bool bitwise = op == IR_AND || op == IR_OR || op == IR_XOR;
    if (bitwise && ir_are_masks(ir, a, b))
        return ir_combine_masks(ir, op, a, b);

    halves x = split(ir, a), y = split(ir, b);
    if (bitwise) {
        ir_value lo = ir_op2(ir, op, x.lo, y.lo);
        return ir_pair(ir, lo, ir_op2(ir, op, x.hi, y.hi));
    }
    if (op == IR_ADD || op == IR_SUB) {
        ir_value carry = IR_FALSE;
        ir_value lo = ir_with_carry(ir, op, x.lo, y.lo, &carry);
        ir_value hi = ir_op2(ir, op, x.hi, y.hi);
        return ir_pair(ir, lo, ir_op2(ir, op, hi, ir_from_bool(ir, carry)));
    }
    return compare_pairs(ir, op, x, y);
}

ir_value ir_leading_zeros(ir_program *ir, ir_value a) {
    ir_value highest = ir_wide1(ir, IR_HIGHEST_BIT, a);
    ir_value from_top = ir_op_imm(ir, IR_XOR, highest, ir_type_of(ir, a) == IR_U32 ? 31 : 63);
    return ir_or(ir, from_top, ir_op_imm(ir, IR_SAR, highest, 31));
}

ir_value ir_is_nonzero(ir_program *ir, ir_value word_or_pair) {
    ir_value word = word_or_pair;
    if (ir_type_of(ir, word) == IR_U64) {
        ir_value lo = ir_lo(ir, word_or_pair);
        word = ir_or(ir, lo, ir_hi(ir, word_or_pair));
    }
    return ir_op_imm(ir, IR_NE, word, 0);
}
