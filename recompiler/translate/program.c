/* Branch conditions, jumps, waits and hardware registers. flow.c follows the branches. */
#include "recompiler/translate/scalar.h"

enum { HW_MODE = 1, HW_MEMORY_BASES = 15, HW_FLAT_SCRATCH_LO = 20, HW_FLAT_SCRATCH_HI = 21 };

void tr_branch(translator *t) {
    t->branch_taken = t->arg[0];
}

void tr_branch_on(translator *t) {
    ir_value set =
        t->arg[0] == REG_SCC ? tr_read(t, REG_SCC) : ir_is_nonzero(t->ir, tr_read_mask(t, t->arg[0]));
    t->branch_taken = t->arg[1] ? set : ir_invert(t->ir, set);
}

void tr_get_pc(translator *t) {
    tr_result(t, ir_const64(t->ir, t->options->guest.code_address + t->inst->offset + 4ULL * t->inst->words));
}

void tr_call(translator *t) {
    tr_get_pc(t);
    t->branch_taken = IR_TRUE;
}

void tr_jump(translator *t) {
    t->jump_address = tr_source(t, 0);
    if (t->inst->dst.type != TYPE_NONE)
        tr_get_pc(t);
}

/* A subvector loop runs once for each half of EXEC that has lanes on, and keeps the other half in an SGPR. */
void tr_subvector_begin(translator *t) {
    ir_program *ir = t->ir;
    ir_value lo = tr_read(t, REG_EXEC_LO), hi = tr_read(t, REG_EXEC_HI), zero = ir_const(ir, 0);
    ir_value low_first = ir_is_nonzero(ir, lo);
    t->branch_taken = ir_op_imm(ir, IR_EQ, ir_or(ir, lo, hi), 0);
    ir_value waiting = ir_select(ir, low_first, hi, zero);
    tr_result(t, ir_select(ir, t->branch_taken, tr_source(t, 0), waiting));
    tr_write(t, REG_EXEC_HI, ir_select(ir, low_first, zero, hi));
}

void tr_subvector_end(translator *t) {
    ir_program *ir = t->ir;
    ir_value lo = tr_read(t, REG_EXEC_LO), hi = tr_read(t, REG_EXEC_HI), saved = tr_source(t, 0);
    ir_value high_ran = ir_is_nonzero(ir, hi), low_ran = ir_invert(ir, high_ran);
    ir_value again = t->branch_taken = ir_both(ir, low_ran, ir_is_nonzero(ir, saved));
    ir_value lo_if_low_ran = ir_select(ir, again, ir_const(ir, 0), lo);
    tr_write(t, REG_EXEC_LO, ir_select(ir, high_ran, saved, lo_if_low_ran));
    tr_write(t, REG_EXEC_HI, ir_select(ir, again, saved, hi));
    tr_result(t, ir_select(ir, again, lo, saved));
}

/* Where waves take turns, the barrier is the end of the turn instead. */
void tr_barrier(translator *t) {
    if (t->ir->host_waves == t->ir->guest_waves)
        ir_op0(t->ir, IR_GROUP_BARRIER, 0);
}

void tr_wait(translator *t) {
    ir_op0(t->ir, IR_FENCE, 0);
}

typedef struct hardware_field {
    unsigned id, offset, width;
} hardware_field;

static hardware_field field_of(const isa_inst *inst) {
    uint16_t bits = (uint16_t)inst->immediate;
    unsigned offset = (bits >> 6) & 31, width = (bits >> 11) + 1;
    return (hardware_field){bits & 63, offset, offset + width > 32 ? 32 - offset : width};
}

void tr_get_register(translator *t) {
    hardware_field field = field_of(t->inst);
    ir_value whole = tr_read(t, REG_MODE);
    if (field.id == HW_MEMORY_BASES && t->target.isa != WC_GFX700)
        whole = ir_const(t->ir, WC_SHARED_APERTURE | WC_PRIVATE_APERTURE >> 16);
    else if (field.id != HW_MODE)
        tr_refuse(t, "hardware register %u describes the chip, not the program", field.id);
    tr_result(t, ir_field(t->ir, whole, field.offset, field.width));
}

static void set_mode(translator *t, ir_value value, unsigned offset, unsigned width) {
    tr_write(t, REG_MODE, ir_insert_field(t->ir, tr_read(t, REG_MODE), value, offset, width));
}

void tr_set_register(translator *t) {
    hardware_field field = field_of(t->inst);
    if (field.id == HW_MODE)
        set_mode(t, tr_source(t, 0), field.offset, field.width);
    else if (field.id != HW_FLAT_SCRATCH_LO && field.id != HW_FLAT_SCRATCH_HI) /* scratch is laid out by us */
        tr_refuse(t, "hardware register %u controls the chip, not the program", field.id);
}

void tr_set_mode_field(translator *t) {
    set_mode(t, ir_const(t->ir, (uint32_t)t->inst->immediate), t->arg[0], 4);
}
