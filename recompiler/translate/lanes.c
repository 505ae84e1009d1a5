/* Moving data between lanes. */
#include "recompiler/translate/lanes.h"

static ir_value this_lane(translator *t) {
    return ir_op0(t->ir, IR_LANE, 0);
}

/* In the lanes that are off, too. */
static ir_value in_every_lane(translator *t, unsigned index) {
    const isa_operand *operand = &t->inst->src[index];
    return operand->code >= REG_V0 ? tr_read(t, operand->code) : tr_dword(t, operand, 0);
}

static ir_value is_active(translator *t, ir_value lane) {
    return ir_mask_bit_at(t->ir, tr_read_mask(t, REG_EXEC_LO), lane);
}

/* The lane at `place`, modulo `size`, in this lane's group of that many. */
static ir_value in_group(translator *t, unsigned size, ir_value place) {
    ir_value group = ir_op_imm(t->ir, IR_AND, this_lane(t), ~(size - 1));
    return ir_or(t->ir, group, ir_op_imm(t->ir, IR_AND, place, size - 1));
}

/* This lane's entry in a table of `size` places of `width` bits. */
static ir_value by_table(translator *t, unsigned size, unsigned width, ir_value table) {
    ir_value entry = ir_op_imm(t->ir, IR_MUL, ir_op_imm(t->ir, IR_AND, this_lane(t), size - 1), width);
    return in_group(t, size, ir_op2(t->ir, IR_SHR, table, entry));
}

static ir_value fetch(translator *t, ir_value value, ir_value lane, ir_value readable) {
    ir_value shuffled = ir_op2(t->ir, IR_SHUFFLE, value, lane);
    return ir_select(t->ir, readable, shuffled, ir_const(t->ir, 0));
}

enum {
    DPP_SHIFT_LEFT = 0x100,
    DPP_SHIFT_RIGHT = 0x110,
    DPP_ROTATE_RIGHT = 0x120,
    DPP_MIRRORS = 0x140,
    DPP_SHARE = 0x150,
    DPP_XOR = 0x160,
};

/* The source's place in the row; 16 or more, unsigned, if it lies past an end. */
static ir_value dpp_place(translator *t, uint32_t control) {
    ir_program *ir = t->ir;
    ir_value place = ir_op_imm(ir, IR_AND, this_lane(t), 15);
    uint32_t amount = control & 15;
    if (control < DPP_SHIFT_LEFT)
        return ir_op_imm(ir, IR_AND, by_table(t, 4, 2, ir_const(ir, control)), 15);
    switch (control - amount) {
    case DPP_SHIFT_LEFT: return ir_op_imm(ir, IR_ADD, place, amount);
    case DPP_SHIFT_RIGHT: return ir_op_imm(ir, IR_SUB, place, amount);
    case DPP_ROTATE_RIGHT: return ir_op_imm(ir, IR_AND, ir_op_imm(ir, IR_SUB, place, amount), 15);
    case DPP_SHARE: return ir_const(ir, amount);
    case DPP_XOR: return ir_op_imm(ir, IR_XOR, place, amount);
    default:
        if (control > DPP_MIRRORS + 1 || control < DPP_MIRRORS)
            tr_refuse(t, "DPP control 0x%x is reserved", control);
        return ir_op_imm(ir, IR_XOR, place, amount ? 7 : 15);
    }
}

/* Whether this lane's row, and its bank of four within the row, are both enabled. */
static ir_value dpp_enables(translator *t) {
    uint32_t quads = 0;
    for (unsigned row = 0; row < 4; row++)
        quads |= (t->inst->alu.row_mask >> row & 1U) * t->inst->alu.bank_mask << (4 * row);
    if (quads == 0xffff)
        return IR_TRUE;
    ir_value quad = ir_op_imm(t->ir, IR_SHR, this_lane(t), 2);
    return ir_test_bit(t->ir, ir_const(t->ir, quads), quad);
}

ir_value tr_dpp(translator *t, ir_value value) {
    ir_program *ir = t->ir;
    const isa_inst *inst = t->inst;
    bool dpp8 = inst->alu.extension == EXT_DPP8;
    uint32_t control = inst->alu.dpp_control;
    ir_value place = dpp8 ? 0 : dpp_place(t, control);
    ir_value lane = dpp8 ? by_table(t, 8, 3, ir_const(ir, control)) : in_group(t, 16, place);

    ir_value readable = inst->alu.fetch_inactive ? IR_TRUE : is_active(t, lane);
    if (!dpp8) {
        if (control >= DPP_SHIFT_LEFT && control < DPP_ROTATE_RIGHT)
            readable = ir_both(ir, readable, ir_op_imm(ir, IR_ULT, place, 16));
        t->dpp_writes = ir_both(ir, dpp_enables(t), inst->alu.bound_ctrl ? IR_TRUE : readable);
    }
    return fetch(t, value, lane, readable);
}

void tr_read_first_lane(translator *t) {
    ir_value lowest = ir_wide1(t->ir, IR_LOWEST_BIT, tr_read_mask(t, REG_EXEC_LO));
    ir_value lane = ir_op_imm(t->ir, IR_SMAX, lowest, 0);
    tr_result(t, ir_op2(t->ir, IR_SHUFFLE, in_every_lane(t, 0), lane));
}

static ir_value named_lane(translator *t) {
    return ir_op_imm(t->ir, IR_AND, tr_source(t, 1), t->target.wave_size - 1);
}

void tr_read_lane(translator *t) {
    ir_value lane = named_lane(t);
    tr_result(t, ir_op2(t->ir, IR_SHUFFLE, in_every_lane(t, 0), lane));
}

void tr_write_lane(translator *t) {
    unsigned code = t->inst->dst.code;
    ir_value value = tr_source(t, 0), lane = named_lane(t), here = ir_op2(t->ir, IR_EQ, this_lane(t), lane);
    registers_set(&t->registers, code, ir_select(t->ir, here, value, tr_read(t, code)));
}

void tr_count_lanes_below(translator *t) {
    ir_program *ir = t->ir;
    ir_value below = ir_op_imm(ir, IR_SMAX, ir_op_imm(ir, IR_SUB, this_lane(t), t->arg[0]), 0);
    ir_value all = ir_const(ir, ~0U), some = ir_op1(ir, IR_NOT, ir_op2(ir, IR_SHL, all, below));
    ir_value mask = ir_select(ir, ir_op_imm(ir, IR_ULT, below, 32), some, all);
    ir_value count = ir_op1(ir, IR_BIT_COUNT, ir_and(ir, tr_source(t, 0), mask));
    tr_result(t, ir_add(ir, count, tr_source(t, 1)));
}

/* op_sel's first two bits stand for DPP's fetch-inactive and bound_ctrl. */
void tr_permlane(translator *t) {
    ir_program *ir = t->ir;
    const isa_operand *src = t->inst->src;
    ir_value first = tr_dword(t, &src[1], 0), second = tr_dword(t, &src[2], 0), self = this_lane(t);
    ir_value table = ir_select(ir, ir_is_nonzero(ir, ir_op_imm(ir, IR_AND, self, 8)), second, first);
    ir_value place = ir_op2(ir, IR_SHR, table, ir_op_imm(ir, IR_SHL, self, 2));
    ir_value lane = ir_op_imm(ir, IR_XOR, in_group(t, 16, place), t->arg[0]);
    ir_value readable = src[0].op_sel ? IR_TRUE : is_active(t, lane);
    t->dpp_writes = src[1].op_sel ? IR_TRUE : readable;
    tr_result(t, fetch(t, in_every_lane(t, 0), lane, readable));
}

static ir_value swizzled_place(translator *t, uint32_t pattern) {
    ir_program *ir = t->ir;
    ir_value self = this_lane(t), kept = ir_op_imm(ir, IR_AND, self, pattern & 31);
    uint32_t middle = (pattern >> 5) & 31;
    if (pattern < 0x8000)
        return ir_op_imm(ir, IR_XOR, ir_op_imm(ir, IR_OR, kept, middle), pattern >> 10);
    if (pattern < 0xc000 || t->target.isa == WC_GFX700)
        return by_table(t, 4, 2, ir_const(ir, pattern));
    if (pattern < 0xe000) {
        ir_value rotated = ir_op_imm(ir, pattern & 0x400 ? IR_SUB : IR_ADD, self, middle);
        return ir_or(ir, kept, ir_op_imm(ir, IR_AND, rotated, ~(pattern & 31)));
    }
    /* For FFTs: the lane's five bits reversed, less as many as are kept. */
    ir_value reversed = ir_op_imm(ir, IR_SHR, ir_op1(ir, IR_BIT_REVERSE, self), 27);
    return ir_or(ir, kept, ir_op_imm(ir, IR_SHR, reversed, (uint32_t)__builtin_popcount(pattern & 31)));
}

/* The three DS opcodes treat a wave64 as two waves of 32. */
static void gather(translator *t, ir_value value, ir_value place) {
    ir_value lane = in_group(t, 32, place);
    tr_result(t, fetch(t, value, lane, is_active(t, lane)));
}

void tr_swizzle(translator *t) {
    gather(t, in_every_lane(t, 0), swizzled_place(t, (uint16_t)t->inst->immediate));
}

static ir_value addressed_place(translator *t) {
    ir_value address =
        ir_op_imm(t->ir, IR_ADD, tr_dword(t, &t->inst->src[0], 0), (uint16_t)t->inst->immediate);
    return ir_op_imm(t->ir, IR_SHR, address, 2);
}

void tr_gather(translator *t) {
    gather(t, in_every_lane(t, 1), addressed_place(t));
}

static ir_value own_half(translator *t, ir_value mask) {
    if (t->target.wave_size == 32)
        return mask;
    ir_value lo = ir_lo(t->ir, mask), hi = ir_hi(t->ir, mask);
    return ir_select(t->ir, ir_op_imm(t->ir, IR_ULT, this_lane(t), 32), lo, hi);
}

/* A ballot for each bit of the address tells a lane which others send to it; the highest of them wins. */
void tr_scatter(translator *t) {
    ir_program *ir = t->ir;
    ir_value place = addressed_place(t), senders = own_half(t, tr_read_mask(t, REG_EXEC_LO));
    for (unsigned bit = 0; bit < 5; bit++) {
        ir_value with_bit = own_half(t, ir_mask_of(ir, ir_test_bit(ir, place, ir_const(ir, bit))));
        ir_value differing = ir_op2(ir, IR_XOR, with_bit, ir_signed_field(ir, this_lane(t), bit, 1));
        senders = ir_and(ir, senders, ir_op1(ir, IR_NOT, differing));
    }
    ir_value lane = in_group(t, 32, ir_op1(ir, IR_HIGHEST_BIT, senders));
    tr_result(t, fetch(t, in_every_lane(t, 1), lane, ir_is_nonzero(ir, senders)));
}
