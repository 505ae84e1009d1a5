/* Opcodes that take words apart: alignment, permutation, sums of differences, and saturating packs. */
#include "recompiler/translate/vector.h"

static ir_value funnel(ir_program *ir, ir_value pair, ir_value count) {
    return ir_lo(ir, ir_wide2(ir, IR_SHR, pair, count));
}

/* op_sel has a meaning of its own here: bits 1:0 pick the count's byte, and bit 3 shifts the result up. */
void tr_align(translator *t) {
    ir_program *ir = t->ir;
    const isa_inst *inst = t->inst;
    ir_value high = tr_dword(t, &inst->src[0], 0), low = tr_dword(t, &inst->src[1], 0);
    unsigned byte = inst->src[0].op_sel + 2U * inst->src[1].op_sel, step = t->arg[0];
    ir_value count =
        ir_op_imm(ir, IR_SHL, ir_field(ir, tr_dword(t, &inst->src[2], 0), 8 * byte, 5 - step), step);
    ir_value result = funnel(ir, ir_pair(ir, low, high), count);
    tr_write(t, inst->dst.code, ir_op_imm(ir, IR_SHL, result, 16U * inst->dst.op_sel));
}

void tr_three_words(translator *t) {
    tr_result(t, ir_call(t->ir, t->arg[0], tr_source(t, 0), tr_source(t, 1), tr_source(t, 2)));
}

static ir_value add_to(translator *t, ir_value accumulator, ir_value amount) {
    if (tr_saturates(t))
        amount = ir_op2(t->ir, IR_UMIN, amount, ir_op1(t->ir, IR_NOT, accumulator));
    return ir_add(t->ir, accumulator, amount);
}

void tr_sad(translator *t) {
    ir_program *ir = t->ir;
    ir_value a = tr_dword(t, &t->inst->src[0], 0), b = tr_dword(t, &t->inst->src[1], 0),
             sum = tr_source(t, 2);
    for (unsigned width = t->arg[0], offset = 0; offset < 32; offset += width) {
        ir_value x = width < 32 ? ir_field(ir, a, offset, width) : a;
        ir_value y = width < 32 ? ir_field(ir, b, offset, width) : b;
        ir_value greater = ir_op2(ir, IR_UMAX, x, y);
        sum = add_to(t, sum, ir_op2(ir, IR_SUB, greater, ir_op2(ir, IR_UMIN, x, y)));
    }
    tr_result(t, sum);
}

static ir_value byte_differences(translator *t, ir_value a, ir_value b) {
    return ir_call(t->ir, RT_byte_differences, a, b, tr_flag(t->arg[0] == MASKED));
}

void tr_byte_sad(translator *t) {
    ir_value a = tr_source(t, 0), b = tr_source(t, 1), accumulator = tr_source(t, 2);
    tr_result(t, add_to(t, accumulator, ir_op_imm(t->ir, IR_SHL, byte_differences(t, a, b), t->arg[1])));
}

/* Four windows, a byte apart, each with an accumulator of 16 or 32 bits. */
void tr_quad_sad(translator *t) {
    ir_program *ir = t->ir;
    ir_value bytes = tr_source(t, 0), reference = tr_source(t, 1), accumulators = tr_source(t, 2), sums[4];
    bool wide = t->inst->dst.type == TYPE_B128;
    for (unsigned i = 0; i < 4; i++) {
        ir_value amount = byte_differences(t, funnel(ir, bytes, ir_const(ir, 8 * i)), reference);
        if (wide) {
            sums[i] = add_to(t, ir_extract(ir, accumulators, i), amount);
            continue;
        }
        sums[i] = ir_add(ir, ir_field(ir, ir_extract(ir, accumulators, i / 2), i % 2 * 16, 16), amount);
        if (tr_saturates(t))
            sums[i] = ir_op_imm(ir, IR_UMIN, sums[i], UINT16_MAX);
    }
    if (wide) {
        tr_result(t, ir_quad(ir, sums));
        return;
    }
    ir_value low = tr_join_halves(t, sums[0], sums[1]);
    tr_result(t, ir_pair(ir, low, tr_join_halves(t, sums[2], sums[3])));
}

void tr_saturate_bytes(translator *t) {
    ir_value halves = tr_source(t, 0), bytes[2];
    for (unsigned i = 0; i < 2; i++)
        bytes[i] = tr_narrow(t, ir_signed_field(t->ir, halves, 16 * i, 16), 8, false);
    tr_result(t, ir_insert_field(t->ir, bytes[0], bytes[1], 8, 8));
}

void tr_saturate_halves(translator *t) {
    ir_value halves[2];
    for (unsigned i = 0; i < 2; i++) {
        ir_value word = tr_source(t, i);
        halves[i] = tr_is_signed(t->inst->dst.type) ? tr_narrow(t, word, 16, true)
                                                    : ir_op_imm(t->ir, IR_UMIN, word, UINT16_MAX);
    }
    tr_result(t, tr_join_halves(t, halves[0], halves[1]));
}
