/* Constant folding and algebra. Commutative operations arrive with their constant second. */
#include "recompiler/ir/build.h"
#include "recompiler/passes/passes.h"

static uint32_t reverse_bits(uint32_t x) {
    x = (x & 0x55555555) << 1 | ((x >> 1) & 0x55555555);
    x = (x & 0x33333333) << 2 | ((x >> 2) & 0x33333333);
    x = (x & 0x0f0f0f0f) << 4 | ((x >> 4) & 0x0f0f0f0f);
    return __builtin_bswap32(x);
}

static uint32_t evaluate(ir_op op, uint32_t a, uint32_t b) {
    int32_t signed_a = (int32_t)a, signed_b = (int32_t)b;
    switch (op) {
    case IR_ADD: return a + b;
    case IR_SUB: return a - b;
    case IR_MUL: return a * b;
    case IR_UMUL_HI: return (uint32_t)((uint64_t)a * b >> 32);
    case IR_SMUL_HI: return (uint32_t)((int64_t)signed_a * signed_b >> 32);
    case IR_UDIV: return b ? a / b : 0;
    case IR_UMOD: return b ? a % b : 0;
    case IR_UMIN: return a < b ? a : b;
    case IR_UMAX: return a > b ? a : b;
    case IR_SMIN: return signed_a < signed_b ? a : b;
    case IR_SMAX: return signed_a > signed_b ? a : b;
    case IR_AND:
    case IR_BOTH: return a & b;
    case IR_OR:
    case IR_EITHER: return a | b;
    case IR_XOR:
    case IR_DIFFER: return a ^ b;
    case IR_NOT: return ~a;
    case IR_SHL: return a << b % 32;
    case IR_SHR: return a >> b % 32;
    case IR_SAR: return (uint32_t)(signed_a >> b % 32);
    case IR_BIT_COUNT: return (uint32_t)__builtin_popcount(a);
    case IR_BIT_REVERSE: return reverse_bits(a);
    case IR_LOWEST_BIT: return (uint32_t)__builtin_ffs(signed_a) - 1;
    case IR_HIGHEST_BIT: return a ? 31 - (uint32_t)__builtin_clz(a) : ~0U;
    case IR_EQ: return a == b;
    case IR_NE: return a != b;
    case IR_ULT: return a < b;
    case IR_ULE: return a <= b;
    case IR_SLT: return signed_a < signed_b;
    case IR_SLE: return signed_a <= signed_b;
    default: return !a; /* IR_INVERT */
    }
}

static ir_value constant(ir_program *ir, ir_type type, uint32_t bits) {
    if (type == IR_BOOL)
        return bits ? IR_TRUE : IR_FALSE;
    return ir_const(ir, bits);
}

/* Whether `value` is op(*rest, *bits). */
static bool with_constant(const ir_program *ir, ir_value value, ir_op op, ir_value *rest, uint32_t *bits) {
    *rest = ir->insts[value].arg[0];
    return ir->insts[value].op == op && ir_known(ir, ir->insts[value].arg[1], bits);
}

static bool has_operand(const ir_program *ir, ir_value value, ir_op op, ir_value operand) {
    const ir_inst *inst = &ir->insts[value];
    return inst->op == op && (inst->arg[0] == operand || inst->arg[1] == operand);
}

static ir_value fold_and(ir_program *ir, ir_value a, uint32_t mask) {
    uint32_t possible = ir_low_zeros(ir, a) < 32 ? ~0U << ir_low_zeros(ir, a) : 0;
    if ((mask & possible) == possible)
        return a;
    return mask & possible ? 0 : ir_const(ir, 0);
}

/* Comparing a choice between constants with a constant gives the choice's condition back. */
static ir_value fold_equality(ir_program *ir, ir_op op, ir_value a, uint32_t k) {
    ir_inst choice = ir->insts[a];
    uint32_t if_true, if_false;
    if (choice.op != IR_SELECT || !ir_known(ir, choice.arg[1], &if_true) ||
        !ir_known(ir, choice.arg[2], &if_false))
        return 0;
    ir_value when_true = constant(ir, IR_BOOL, evaluate(op, if_true, k));
    return ir_select(ir, choice.arg[0], when_true, constant(ir, IR_BOOL, evaluate(op, if_false, k)));
}

/* op(a, k), where k is the value of b. */
static ir_value fold_second_constant(ir_program *ir, ir_op op, ir_value a, ir_value b, uint32_t k) {
    ir_value rest;
    uint32_t inner;
    bool associative = op == IR_ADD || op == IR_AND || op == IR_OR || op == IR_XOR;
    if (associative && with_constant(ir, a, op, &rest, &inner))
        return ir_op_imm(ir, op, rest, evaluate(op, inner, k));
    if ((op == IR_SHL || op == IR_MUL) && with_constant(ir, a, IR_ADD, &rest, &inner))
        return ir_op_imm(ir, IR_ADD, ir_op2(ir, op, rest, b), evaluate(op, inner, k));

    bool power_of_two = k && !(k & (k - 1));
    switch (op) {
    case IR_ADD:
    case IR_XOR: return k ? 0 : a;
    case IR_SUB: return ir_op_imm(ir, IR_ADD, a, -k);
    case IR_MUL: return !k ? b : power_of_two ? ir_op_imm(ir, IR_SHL, a, (uint32_t)__builtin_ctz(k)) : 0;
    case IR_UDIV: return power_of_two ? ir_op_imm(ir, IR_SHR, a, (uint32_t)__builtin_ctz(k)) : 0;
    case IR_UMOD: return power_of_two ? ir_op_imm(ir, IR_AND, a, k - 1) : 0;
    case IR_UMUL_HI: return k <= 1 ? ir_const(ir, 0) : 0;
    case IR_AND: return fold_and(ir, a, k);
    case IR_OR: return !k ? a : k == ~0U ? b : 0;
    case IR_SHL:
    case IR_SHR:
    case IR_SAR: return k % 32 ? 0 : a;
    case IR_EQ:
    case IR_NE: return fold_equality(ir, op, a, k);
    case IR_ULT: return k ? 0 : IR_FALSE;
    case IR_ULE: return k == ~0U ? IR_TRUE : 0;
    case IR_BOTH: return k ? a : b;
    case IR_EITHER: return k ? b : a;
    case IR_DIFFER: return k ? ir_invert(ir, a) : a;
    default: return 0;
    }
}

static ir_value fold_same_operands(ir_program *ir, const ir_inst *inst) {
    switch (inst->op) {
    case IR_AND:
    case IR_OR:
    case IR_BOTH:
    case IR_EITHER:
    case IR_UMIN:
    case IR_UMAX:
    case IR_SMIN:
    case IR_SMAX: return inst->arg[0];
    case IR_SUB:
    case IR_XOR:
    case IR_DIFFER:
    case IR_EQ:
    case IR_NE:
    case IR_ULT:
    case IR_ULE:
    case IR_SLT:
    case IR_SLE: return constant(ir, inst->type, evaluate(inst->op, 0, 0));
    default: return 0;
    }
}

/* Constants move to the outside of a sum, so that addresses take the form base + offset. */
static ir_value fold_sum(ir_program *ir, ir_value a, ir_value b) {
    ir_value rest;
    uint32_t offset;
    if (with_constant(ir, a, IR_ADD, &rest, &offset))
        return ir_op_imm(ir, IR_ADD, ir_add(ir, rest, b), offset);
    if (with_constant(ir, b, IR_ADD, &rest, &offset))
        return ir_op_imm(ir, IR_ADD, ir_add(ir, a, rest), offset);
    return 0;
}

/* x & (x & y), x | (x & y) and their duals: how EXEC is narrowed and restored. */
static ir_value fold_absorption(const ir_program *ir, ir_op op, ir_value a, ir_value b) {
    ir_op dual = op == IR_BOTH ? IR_EITHER : IR_BOTH;
    if (has_operand(ir, a, op, b) || has_operand(ir, b, dual, a))
        return a;
    return has_operand(ir, b, op, a) || has_operand(ir, a, dual, b) ? b : 0;
}

static ir_value fold_pair(const ir_program *ir, ir_value lo, ir_value hi) {
    const ir_inst *first = &ir->insts[lo], *second = &ir->insts[hi];
    bool rejoined = first->op == IR_EXTRACT && second->op == IR_EXTRACT && first->arg[0] == second->arg[0] &&
                    first->imm == 0 && second->imm == 1;
    return rejoined && ir_type_of(ir, first->arg[0]) == IR_U64 ? first->arg[0] : 0;
}

static ir_value fold_binary(ir_program *ir, const ir_inst *inst) {
    ir_op op = inst->op;
    ir_value a = inst->arg[0], b = inst->arg[1];
    if (op == IR_PAIR)
        return fold_pair(ir, a, b);
    if (op == IR_SHUFFLE)
        return ir->insts[a].lane_step == 0 ? a : 0;

    uint32_t first, second;
    bool first_known = ir_known(ir, a, &first), second_known = ir_known(ir, b, &second);
    if (first_known && second_known)
        return constant(ir, inst->type, evaluate(op, first, second));
    if (second_known)
        return fold_second_constant(ir, op, a, b, second);
    if (a == b)
        return fold_same_operands(ir, inst);

    switch (op) {
    case IR_ADD: return fold_sum(ir, a, b);
    case IR_AND:
    case IR_OR:
    case IR_XOR: return ir_are_masks(ir, a, b) ? ir_combine_masks(ir, op, a, b) : 0;
    case IR_BOTH:
    case IR_EITHER: return fold_absorption(ir, op, a, b);
    case IR_SHL:
    case IR_SHR:
    case IR_SAR: return first_known && !first ? a : 0;
    default: return 0;
    }
}

static ir_value fold_unary(ir_program *ir, const ir_inst *inst) {
    ir_value a = inst->arg[0];
    ir_inst operand = ir->insts[a];
    bool known = operand.op == IR_CONST;
    switch (inst->op) {
    case IR_EXTRACT:
        if (operand.op == IR_BALLOT && 32 * inst->imm >= ir->wave_size)
            return ir_const(ir, 0);
        return operand.op == IR_PAIR || operand.op == IR_QUAD ? operand.arg[inst->imm] : 0;
    case IR_BALLOT: return known ? ir_const64(ir, operand.imm ? ~0ULL >> (64 - ir->wave_size) : 0) : 0;
    case IR_NOT:
    case IR_INVERT:
        if (operand.op == inst->op)
            return operand.arg[0];
        if (operand.op == IR_EQ || operand.op == IR_NE)
            return ir_op2(ir, operand.op == IR_EQ ? IR_NE : IR_EQ, operand.arg[0], operand.arg[1]);
        if (ir_is_ballot(ir, a))
            return ir_combine_masks(ir, IR_XOR, a, ir_const(ir, ~0U));
        break;
    default: break;
    }
    return known ? constant(ir, inst->type, evaluate(inst->op, operand.imm, 0)) : 0;
}

static ir_value fold_select(ir_program *ir, ir_value condition, ir_value if_true, ir_value if_false) {
    if (condition == IR_TRUE || if_true == if_false)
        return if_true;
    if (condition == IR_FALSE)
        return if_false;
    if (if_true == IR_TRUE && if_false == IR_FALSE)
        return condition;
    if (if_true == IR_FALSE && if_false == IR_TRUE)
        return ir_invert(ir, condition);
    /* A second write under the same EXEC hides the first. */
    const ir_inst *older = &ir->insts[if_false];
    return older->op == IR_SELECT && older->arg[0] == condition
               ? ir_select(ir, condition, if_true, older->arg[2])
               : 0;
}

ir_value pass_fold(ir_program *ir, const ir_inst *inst) {
    switch (inst->arg_count) {
    case 1: return fold_unary(ir, inst);
    case 2: return fold_binary(ir, inst);
    default: return fold_select(ir, inst->arg[0], inst->arg[1], inst->arg[2]);
    }
}
