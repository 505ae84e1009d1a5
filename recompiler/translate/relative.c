/* Moves to and from registers that M0 picks. Registers are SSA values, so an index that is not constant
 * becomes a choice among all that it could reach. Out of range, a source is the first register and a write is
 * dropped. */
#include "recompiler/translate/lanes.h"

typedef struct bank {
    unsigned first, count;
    ir_value index;
} bank;

/* Where dword `dword` of src[0] or dst lies. */
static bank locate(translator *t, const isa_operand *operand, unsigned dword) {
    ir_program *ir = t->ir;
    bool is_dst = operand == &t->inst->dst;
    ir_value offset = tr_read(t, REG_M0);
    if (!(isa_opcodes[t->inst->opcode].flags & (is_dst ? RELATIVE_DST : RELATIVE_SRC)))
        offset = ir_const(ir, 0);
    else if (t->arg[0] == SPLIT_M0)
        offset = ir_field(ir, offset, is_dst ? 16 : 0, 10);

    if (operand->code >= SGPR_COUNT && operand->code < REG_V0)
        tr_refuse(t, "only SGPRs and VGPRs can be indexed");
    bank place = operand->code >= REG_V0 ? (bank){REG_V0, t->options->guest.vgpr_count, 0}
                                         : (bank){REG_S0, SGPR_COUNT, 0};
    /* The limit keeps a huge offset from wrapping back into range. */
    place.index =
        ir_op_imm(ir, IR_ADD, ir_op_imm(ir, IR_UMIN, offset, REG_COUNT), operand->code - place.first + dword);
    return place;
}

static ir_value read_from(translator *t, bank place) {
    ir_program *ir = t->ir;
    uint32_t index;
    if (ir_known(ir, place.index, &index))
        return tr_read(t, place.first + (index < place.count ? index : 0));
    ir_value zero = ir_const(ir, 0);
    ir_value value =
        ir_select(ir, ir_op_imm(ir, IR_ULT, place.index, place.count), zero, tr_read(t, place.first));
    for (unsigned i = 0; i < place.count; i++)
        if (tr_read(t, place.first + i) != zero)
            value = ir_select(ir, ir_op_imm(ir, IR_EQ, place.index, i), tr_read(t, place.first + i), value);
    return value;
}

static void write_to(translator *t, bank place, ir_value value) {
    ir_program *ir = t->ir;
    uint32_t index;
    if (!ir_known(ir, place.index, &index)) {
        for (unsigned i = 0; i < place.count; i++)
            tr_write(t, place.first + i,
                     ir_select(ir, ir_op_imm(ir, IR_EQ, place.index, i), value, tr_read(t, place.first + i)));
    } else if (index < place.count) {
        tr_write(t, place.first + index, value);
    }
}

ir_value tr_relative_source(translator *t, unsigned index) {
    return read_from(t, locate(t, &t->inst->src[0], index));
}

void tr_s_move_relative(translator *t) {
    const isa_inst *inst = t->inst;
    uint32_t flags = isa_opcodes[inst->opcode].flags;
    ir_value values[2] = {0};
    for (unsigned i = 0; i < inst->dst.dwords; i++)
        values[i] = flags & RELATIVE_SRC ? tr_relative_source(t, i) : tr_dword(t, &inst->src[0], i);
    if (!(flags & RELATIVE_DST))
        tr_result(t, inst->dst.dwords == 1 ? values[0] : ir_pair(t->ir, values[0], values[1]));
    else
        for (unsigned i = 0; i < inst->dst.dwords; i++)
            write_to(t, locate(t, &inst->dst, i), values[i]);
}

/* A relative source has been fetched by now, since DPP comes after it. */
void tr_v_move_relative(translator *t) {
    bank place = locate(t, &t->inst->dst, 0);
    ir_value value = tr_source(t, 0);
    write_to(t, place,
             t->inst->alu.extension == EXT_SDWA ? tr_merge_result(t, value, read_from(t, place)) : value);
}

void tr_v_swap(translator *t) {
    bank first = locate(t, &t->inst->src[0], 0), second = locate(t, &t->inst->dst, 0);
    ir_value from_first = read_from(t, first), from_second = read_from(t, second);
    write_to(t, second, from_first);
    write_to(t, first, from_second);
}
