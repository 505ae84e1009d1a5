/* Lane masks. A register that a compare wrote holds a ballot, and these functions look through it to the
 * boolean inside. The ballot itself, which costs a barrier where the host splits the wave, is then dead code
 * unless the mask's bits are really read. */
#include "recompiler/ir/build.h"

bool ir_is_ballot(const ir_program *ir, ir_value mask) {
    if (ir->wave_size == 32) {
        if (ir->insts[mask].op != IR_EXTRACT || ir->insts[mask].imm != 0)
            return false;
        mask = ir->insts[mask].arg[0];
    }
    return ir->fold && ir->insts[mask].op == IR_BALLOT;
}

ir_value ir_bit_behind(const ir_program *ir, ir_value word, int *half) {
    const ir_inst *inst = &ir->insts[word];
    *half = inst->op == IR_EXTRACT ? (int)inst->imm : -1;
    if (inst->op == IR_CONST)
        return inst->imm == 0 ? IR_FALSE : inst->imm == ~0U ? IR_TRUE : 0;
    const ir_inst *whole = &ir->insts[inst->arg[0]];
    return ir->fold && inst->op == IR_EXTRACT && whole->op == IR_BALLOT ? whole->arg[0] : 0;
}

bool ir_are_masks(const ir_program *ir, ir_value a, ir_value b) {
    return (ir_is_ballot(ir, a) || ir_is_ballot(ir, b)) && ir->insts[a].lane_step == 0 &&
           ir->insts[b].lane_step == 0;
}

ir_value ir_mask_of(ir_program *ir, ir_value bit) {
    ir_value ballot = ir_op1(ir, IR_BALLOT, bit);
    return ir->wave_size == 32 ? ir_lo(ir, ballot) : ballot;
}

ir_value ir_mask_bit_at(ir_program *ir, ir_value mask, ir_value lane) {
    ir_value lo = ir->wave_size == 32 ? mask : ir_lo(ir, mask),
             hi = ir->wave_size == 32 ? mask : ir_hi(ir, mask);
    uint32_t bits;
    if (lo == hi && ir_known(ir, lo, &bits) && (bits == 0 || bits == ~0U))
        return bits ? IR_TRUE : IR_FALSE;
    return ir_test_bit(ir, lo == hi ? lo : ir_select(ir, ir_op_imm(ir, IR_ULT, lane, 32), lo, hi), lane);
}

ir_value ir_mask_bit(ir_program *ir, ir_value mask) {
    if (ir_is_ballot(ir, mask))
        return ir->insts[ir->wave_size == 32 ? ir->insts[mask].arg[0] : mask].arg[0];
    return ir_mask_bit_at(ir, mask, ir_op0(ir, IR_LANE, 0));
}

ir_value ir_combine_masks(ir_program *ir, ir_op op, ir_value a, ir_value b) {
    ir_op on_bits = op == IR_AND ? IR_BOTH : op == IR_OR ? IR_EITHER : IR_DIFFER;
    ir_value first = ir_mask_bit(ir, a);
    return ir_mask_of(ir, ir_op2(ir, on_bits, first, ir_mask_bit(ir, b)));
}
