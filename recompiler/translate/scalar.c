/* The scalar ALU. */
#include "recompiler/translate/scalar.h"

static bool has_flag(const translator *t, uint32_t flag) {
    return isa_opcodes[t->inst->opcode].flags & flag;
}

/* SOPK's constant takes the place of the first source that it lacks. */
static ir_value source(translator *t, unsigned index) {
    const isa_inst *inst = t->inst;
    if (inst->src[index].type != TYPE_NONE)
        return tr_source(t, index);
    return ir_const(t->ir,
                    inst->src[0].type == TYPE_U32 ? (uint16_t)inst->immediate : (uint32_t)inst->immediate);
}

static void result_and_scc(translator *t, ir_value value, ir_value scc) {
    tr_result(t, value);
    tr_write(t, REG_SCC, scc);
}

static void result(translator *t, ir_value value) {
    tr_result(t, value);
    if (has_flag(t, WRITES_SCC))
        tr_write(t, REG_SCC, ir_is_nonzero(t->ir, value));
}

static ir_value sized_const(translator *t, unsigned dwords, uint64_t bits) {
    return dwords == 1 ? ir_const(t->ir, (uint32_t)bits) : ir_const64(t->ir, bits);
}

static ir_value inverted_if(translator *t, unsigned variation, ir_value value) {
    return t->arg[1] & variation ? ir_wide1(t->ir, IR_NOT, value) : value;
}

static ir_value varied(translator *t, ir_value a, ir_value b) {
    a = inverted_if(t, NOT_FIRST, a);
    b = inverted_if(t, NOT_SECOND, b);
    bool swapped = t->arg[1] & SWAPPED;
    return inverted_if(t, NOT_RESULT, ir_wide2(t->ir, t->arg[0], swapped ? b : a, swapped ? a : b));
}

static ir_value of_sources(translator *t) {
    ir_value a = source(t, 0);
    return varied(t, a, source(t, 1));
}

void tr_s_move(translator *t) {
    tr_result(t, source(t, 0));
}

void tr_s_select(translator *t) {
    ir_value if_set = source(t, 0);
    ir_value if_clear = has_flag(t, READS_DST) ? tr_operand(t, &t->inst->dst) : source(t, 1);
    tr_result(t, ir_select(t->ir, tr_read(t, REG_SCC), if_set, if_clear));
}

void tr_s_unary(translator *t) {
    result(t, ir_wide1(t->ir, t->arg[0], inverted_if(t, NOT_FIRST, source(t, 0))));
}

void tr_s_binary(translator *t) {
    result(t, of_sources(t));
}

void tr_s_exec(translator *t) {
    ir_value old = tr_read_span(t, REG_EXEC_LO, t->inst->dst.dwords), exec = varied(t, source(t, 0), old);
    result_and_scc(t, t->arg[2] == SAVE_OLD_EXEC ? old : exec, ir_is_nonzero(t->ir, exec));
    tr_write_span(t, REG_EXEC_LO, exec);
}

void tr_s_carry(translator *t) {
    ir_value a = source(t, 0), b = source(t, 1),
             carry = has_flag(t, READS_SCC) ? tr_read(t, REG_SCC) : IR_FALSE;
    ir_value sum = ir_with_carry(t->ir, t->arg[0], a, b, &carry);
    result_and_scc(t, sum, carry);
}

/* A sum overflows if it moves from `a` in the other direction than the sign of `b` says. */
void tr_s_overflow(translator *t) {
    ir_program *ir = t->ir;
    ir_value a = source(t, 0), b = source(t, 1), sum = ir_op2(ir, t->arg[0], a, b);
    ir_value went_against = t->arg[0] == IR_ADD ? ir_op2(ir, IR_SLT, sum, a) : ir_op2(ir, IR_SLT, a, sum);
    result_and_scc(t, sum, ir_op2(ir, IR_DIFFER, went_against, ir_op_imm(ir, IR_SLT, b, 0)));
}

void tr_s_shift_add(translator *t) {
    ir_program *ir = t->ir;
    ir_value a = source(t, 0), b = source(t, 1), carry = IR_FALSE;
    ir_value sum = ir_with_carry(ir, IR_ADD, ir_op_imm(ir, IR_SHL, a, t->arg[0]), b, &carry);
    result_and_scc(t, sum, ir_either(ir, carry, ir_is_nonzero(ir, ir_op_imm(ir, IR_SHR, a, 32 - t->arg[0]))));
}

void tr_s_extreme(translator *t) {
    ir_value a = source(t, 0), b = source(t, 1), first_wins = varied(t, a, b);
    result_and_scc(t, ir_select(t->ir, first_wins, a, b), first_wins);
}

void tr_s_compare(translator *t) {
    tr_write(t, REG_SCC, of_sources(t));
}

/* Of the source, or of the two sources' difference as it wraps. */
void tr_s_abs(translator *t) {
    ir_value value = source(t, 0);
    if (t->inst->src[1].type != TYPE_NONE)
        value = ir_op2(t->ir, IR_SUB, value, source(t, 1));
    result(t, ir_op2(t->ir, IR_SMAX, value, ir_op2(t->ir, IR_SUB, ir_const(t->ir, 0), value)));
}

static ir_value single_bit(translator *t, unsigned dwords, ir_value index) {
    return ir_wide2(t->ir, IR_SHL, sized_const(t, dwords, 1), index);
}

void tr_s_test_bit(translator *t) {
    ir_value value = source(t, 0), bit = single_bit(t, t->inst->src[0].dwords, source(t, 1));
    ir_value set = ir_is_nonzero(t->ir, ir_wide2(t->ir, IR_AND, value, bit));
    tr_write(t, REG_SCC, t->arg[0] ? set : ir_invert(t->ir, set));
}

void tr_s_set_bit(translator *t) {
    ir_program *ir = t->ir;
    ir_value old = tr_operand(t, &t->inst->dst), bit = single_bit(t, t->inst->dst.dwords, source(t, 0));
    tr_result(t, t->arg[0] ? ir_wide2(ir, IR_OR, old, bit)
                           : ir_wide2(ir, IR_AND, old, ir_wide1(ir, IR_NOT, bit)));
}

void tr_s_field_mask(translator *t) {
    ir_program *ir = t->ir;
    ir_value width = source(t, 0), offset = source(t, 1);
    ir_value above = ir_wide2(ir, IR_SHL, sized_const(t, t->inst->dst.dwords, ~0ULL), width);
    tr_result(t, ir_wide2(ir, IR_SHL, ir_wide1(ir, IR_NOT, above), offset));
}

void tr_s_field(translator *t) {
    ir_program *ir = t->ir;
    unsigned dwords = t->inst->dst.dwords;
    ir_value value = source(t, 0), control = source(t, 1);
    ir_value width = ir_op_imm(ir, IR_UMIN, ir_field(ir, control, 16, 7), 32 * dwords);
    ir_value spare = ir_op2(ir, IR_SUB, ir_const(ir, 0), width);
    ir_value at_top = ir_wide2(ir, IR_SHL, ir_wide2(ir, t->arg[0], value, control), spare);
    ir_value field = ir_wide2(ir, t->arg[0], at_top, spare), none = sized_const(t, dwords, 0);
    result(t, ir_select(ir, ir_is_nonzero(ir, width), field, none));
}

void tr_s_extend(translator *t) {
    tr_result(t, ir_signed_field(t->ir, source(t, 0), 0, t->arg[0]));
}

/* Zeros, or for a signed source, copies of the sign. */
void tr_s_leading_bits(translator *t) {
    ir_value value = source(t, 0);
    isa_type type = t->inst->src[0].type;
    if (type == TYPE_I32 || type == TYPE_I64)
        value = ir_wide2(t->ir, IR_XOR, value, ir_wide2(t->ir, IR_SAR, value, ir_const(t->ir, 63)));
    tr_result(t, ir_leading_zeros(t->ir, value));
}

void tr_s_pack(translator *t) {
    ir_value low = ir_field(t->ir, source(t, 0), t->arg[0], 16);
    tr_result(t, ir_insert_field(t->ir, low, ir_field(t->ir, source(t, 1), t->arg[1], 16), 16, 16));
}

static ir_value of_dword(translator *t, runtime_function function, unsigned index) {
    return ir_call(t->ir, function, tr_dword(t, &t->inst->src[0], index));
}

void tr_s_whole_quads(translator *t) {
    ir_value lo = of_dword(t, RT_whole_quads, 0);
    result(t, t->inst->dst.dwords == 1 ? lo : ir_pair(t->ir, lo, of_dword(t, RT_whole_quads, 1)));
}

void tr_s_quad_mask(translator *t) {
    ir_value mask = of_dword(t, RT_quad_mask, 0);
    if (t->inst->dst.dwords == 2) {
        mask = ir_insert_field(t->ir, mask, of_dword(t, RT_quad_mask, 1), 8, 8);
        mask = ir_pair(t->ir, mask, ir_const(t->ir, 0));
    }
    result(t, mask);
}

void tr_s_replicate(translator *t) {
    tr_result(t, of_dword(t, RT_each_bit_twice, 0));
}
