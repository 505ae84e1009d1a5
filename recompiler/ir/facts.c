/* What is known of a value beyond its type. Alignment spares a memory access its unaligned path, and the step
 * from lane to lane lets the passes tell accesses apart. */
#include "recompiler/ir/ir.h"

/* Larger steps could wrap round the address space within one wave. */
enum { MAX_LANE_STEP = 1 << 24 };

static unsigned at_most(unsigned value, unsigned limit) {
    return value < limit ? value : limit;
}

static unsigned low_zeros(const ir_inst *inst, const ir_inst *a, const ir_inst *b, const ir_inst *c) {
    switch (inst->op) {
    case IR_CONST: return inst->imm ? (unsigned)__builtin_ctz(inst->imm) : 32;
    case IR_ADD:
    case IR_SUB:
    case IR_OR:
    case IR_XOR:
    case IR_UMIN:
    case IR_UMAX:
    case IR_PHI: return at_most(a->low_zeros, b->low_zeros);
    case IR_SELECT: return at_most(b->low_zeros, c->low_zeros);
    case IR_AND: return a->low_zeros > b->low_zeros ? a->low_zeros : b->low_zeros;
    case IR_MUL: return at_most(a->low_zeros + b->low_zeros, 32);
    case IR_SHL: return at_most(a->low_zeros + (b->op == IR_CONST ? b->imm % 32 : 0), 32);
    case IR_SHR: return b->op == IR_CONST ? a->low_zeros - at_most(b->imm % 32, a->low_zeros) : 0;
    case IR_SHUFFLE: return a->low_zeros;
    default: return 0;
    }
}

static int64_t scaled_step(const ir_inst *inst, const ir_inst *a, const ir_inst *b) {
    switch (inst->op) {
    case IR_ADD: return (int64_t)a->lane_step + b->lane_step;
    case IR_SUB: return (int64_t)a->lane_step - b->lane_step;
    case IR_MUL: return b->op == IR_CONST ? (int64_t)a->lane_step * (int32_t)b->imm : IR_ANY_STEP;
    case IR_SHL: return b->op == IR_CONST ? a->lane_step * ((int64_t)1 << b->imm % 32) : IR_ANY_STEP;
    default: return IR_ANY_STEP;
    }
}

static int32_t lane_step(const ir_program *ir, const ir_inst *inst, const ir_inst *a, const ir_inst *b) {
    unsigned effects = ir_effects(inst);
    if (effects & IR_PER_LANE)
        return 1;
    if ((effects & IR_PER_WAVE) || (inst->op == IR_SHUFFLE && b->lane_step == 0))
        return 0;
    if (a->lane_step == IR_ANY_STEP || b->lane_step == IR_ANY_STEP || (effects & IR_ATOMIC) ||
        ir_is_private(inst->space))
        return IR_ANY_STEP;

    bool uniform = true;
    for (unsigned i = 0; i < inst->arg_count; i++)
        uniform &= ir->insts[inst->arg[i]].lane_step == 0;
    if (uniform)
        return 0;
    int64_t step = scaled_step(inst, a, b);
    return step > -MAX_LANE_STEP && step < MAX_LANE_STEP ? (int32_t)step : IR_ANY_STEP;
}

void ir_derive_facts(const ir_program *ir, ir_inst *inst) {
    const ir_inst *a = &ir->insts[inst->arg[0]], *b = &ir->insts[inst->arg[1]];
    inst->low_zeros = (uint8_t)low_zeros(inst, a, b, &ir->insts[inst->arg[2]]);
    inst->lane_step = lane_step(ir, inst, a, b);
}
