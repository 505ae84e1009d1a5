/* Operand fetch and write-back, with the input modifiers, SDWA and EXEC. */
#include "recompiler/translate/translate.h"

ir_value tr_read(translator *t, unsigned code) {
    return t->registers.values[code];
}

ir_value tr_read_span(translator *t, unsigned code, unsigned dwords) {
    return dwords == 1 ? tr_read(t, code) : ir_pair(t->ir, tr_read(t, code), tr_read(t, code + 1));
}

ir_value tr_read_mask(translator *t, unsigned code) {
    return tr_read_span(t, code, t->target.wave_size / 32);
}

ir_value tr_active(translator *t) {
    if (!t->active)
        t->active = ir_mask_bit(t->ir, tr_read_mask(t, REG_EXEC_LO));
    return t->active;
}

ir_value tr_mode(translator *t, uint32_t bits) {
    return ir_op_imm(t->ir, IR_AND, tr_read(t, REG_MODE), bits);
}

static ir_value lane_writes(translator *t) {
    return t->dpp_writes ? ir_both(t->ir, tr_active(t), t->dpp_writes) : tr_active(t);
}

void tr_write(translator *t, unsigned code, ir_value value) {
    if (code >= REG_V0) {
        ir_value writes = lane_writes(t);
        value = writes == IR_TRUE ? value : ir_select(t->ir, writes, value, tr_read(t, code));
    } else if (code == REG_EXEC_LO || code == REG_EXEC_HI) {
        t->active = 0;
    } else if (code >= REG_TTMP0 && code <= REG_NULL && code != REG_M0) {
        return; /* only a trap handler can write its temporaries */
    }
    registers_set(&t->registers, code, value);
}

void tr_write_span(translator *t, unsigned code, ir_value value) {
    ir_type type = ir_type_of(t->ir, value);
    if (type == IR_U32)
        tr_write(t, code, value);
    else if (code != REG_NULL)
        for (unsigned i = 0; i < (type == IR_U64 ? 2 : 4); i++)
            tr_write(t, code + i, ir_extract(t->ir, value, i));
}

/* Under the EXEC that a VGPR was written with, what it held before does not matter. */
static ir_value vgpr_in_active_lanes(translator *t, unsigned code) {
    const ir_inst *write = &t->ir->insts[tr_read(t, code)];
    if (write->op != IR_SELECT)
        return tr_read(t, code);
    ir_value condition = write->arg[0], written = write->arg[1];
    return condition == tr_active(t) ? written : tr_read(t, code);
}

static ir_value special_dword(translator *t, unsigned code, unsigned index) {
    ir_program *ir = t->ir;
    switch (code) {
    case REG_FETCHED: return t->fetched;
    case REG_SHARED_BASE: return ir_const(ir, index ? WC_SHARED_APERTURE : 0);
    case REG_SHARED_LIMIT: return ir_const(ir, index ? WC_SHARED_APERTURE : ~0U);
    case REG_PRIVATE_BASE: return ir_const(ir, index ? WC_PRIVATE_APERTURE : 0);
    case REG_PRIVATE_LIMIT: return ir_const(ir, index ? WC_PRIVATE_APERTURE : ~0U);
    case REG_SCC: return ir_from_bool(ir, index ? IR_FALSE : tr_read(t, REG_SCC));
    case REG_VCCZ:
    case REG_EXECZ: {
        ir_value mask = tr_read_mask(t, code == REG_VCCZ ? REG_VCC_LO : REG_EXEC_LO);
        return ir_from_bool(ir, index ? IR_FALSE : ir_invert(ir, ir_is_nonzero(ir, mask)));
    }
    default: tr_refuse(t, "operand %u has no meaning in a compute shader", code);
    }
}

ir_value tr_dword(translator *t, const isa_operand *operand, unsigned index) {
    unsigned code = operand->code;
    if (code >= REG_V0)
        return vgpr_in_active_lanes(t, code + index);
    if (code < REG_ZERO)
        return tr_read(t, code == REG_NULL ? code : code + index);
    uint64_t bits;
    if (isa_constant(t->inst, operand, &bits))
        return ir_const(t->ir, index < 2 ? (uint32_t)(bits >> (32 * index)) : 0);
    return special_dword(t, code, index);
}

typedef struct field {
    uint8_t offset, width;
} field;

static const field selected_fields[] = {
    [SEL_DWORD] = {0, 32}, [SEL_BYTE0] = {0, 8},  [SEL_BYTE1] = {8, 8},   [SEL_BYTE2] = {16, 8},
    [SEL_BYTE3] = {24, 8}, [SEL_WORD0] = {0, 16}, [SEL_WORD1] = {16, 16},
};

static ir_value extract(ir_program *ir, ir_value word, field part, bool by_sign) {
    return (by_sign ? ir_signed_field : ir_field)(ir, word, part.offset, part.width);
}

/* The modifiers work on the bits, so they reach NaNs and zeros too. Integers have none. */
static ir_value abs_and_neg(translator *t, const isa_operand *operand, ir_value word, uint32_t sign) {
    if (!(operand->abs || operand->neg) || !(isa_is_float(operand->type) || operand->type == TYPE_B32))
        return word;
    if (operand->abs)
        word = ir_op_imm(t->ir, IR_AND, word, ~sign);
    return operand->neg ? ir_op_imm(t->ir, IR_XOR, word, sign) : word;
}

static ir_value packed_operand(translator *t, const isa_operand *operand, ir_value word) {
    ir_program *ir = t->ir;
    if (t->inst->encoding != ENC_VOP3P)
        return abs_and_neg(t, operand, word, 0x80008000);
    if (operand->op_sel || !operand->op_sel_hi) {
        ir_value low = ir_field(ir, word, 16 * operand->op_sel, 16);
        word = ir_or(ir, low, ir_op_imm(ir, IR_SHL, ir_field(ir, word, 16 * operand->op_sel_hi, 16), 16));
    }
    uint32_t signs = (operand->neg ? 0x8000 : 0) | (operand->neg_hi ? 0x80000000 : 0);
    return operand->type == TYPE_PK_F16 ? ir_op_imm(ir, IR_XOR, word, signs) : word;
}

static ir_value wide_operand(translator *t, const isa_operand *operand) {
    ir_value parts[4] = {0};
    for (unsigned i = 0; i < operand->dwords && i < 4; i++)
        parts[i] = tr_dword(t, operand, i);
    if (operand->dwords > 2)
        return ir_quad(t->ir, parts);
    return ir_pair(t->ir, parts[0], abs_and_neg(t, operand, parts[1], 0x80000000));
}

ir_value tr_operand(translator *t, const isa_operand *operand) {
    if (operand->type == TYPE_MASK)
        return ir_mask_bit(t->ir, operand->dwords > 1 ? wide_operand(t, operand) : tr_dword(t, operand, 0));
    if (operand->dwords > 1)
        return wide_operand(t, operand);

    ir_value word = tr_dword(t, operand, 0);
    if (operand->select != SEL_DWORD)
        word = extract(t->ir, word, selected_fields[operand->select], operand->sext);
    if (operand->type >= TYPE_PK_I16 && operand->type <= TYPE_PK_F16)
        return packed_operand(t, operand, word);
    if (!isa_is_16_bit(operand->type))
        return abs_and_neg(t, operand, word, 0x80000000);
    word = extract(t->ir, word, selected_fields[operand->op_sel ? SEL_WORD1 : SEL_WORD0],
                   operand->type == TYPE_I16);
    return abs_and_neg(t, operand, word, 0x8000);
}

ir_value tr_source(translator *t, unsigned index) {
    return tr_operand(t, &t->inst->src[index]);
}

ir_value tr_merge_result(translator *t, ir_value value, ir_value old) {
    ir_program *ir = t->ir;
    const isa_inst *inst = t->inst;
    bool sdwa = inst->alu.extension == EXT_SDWA;
    if (isa_is_16_bit(inst->dst.type)) {
        if (!sdwa && t->target.isa != WC_GFX700)
            return ir_insert_field(ir, old, value, 16 * inst->dst.op_sel, 16);
        value = ir_field(ir, value, 0, 16);
    }
    if (!sdwa)
        return value;
    field part = selected_fields[inst->dst.select];
    if (inst->alu.dst_unused == UNUSED_PRESERVE)
        return ir_insert_field(ir, old, value, part.offset, part.width);
    value = extract(ir, value, (field){0, part.width}, inst->alu.dst_unused == UNUSED_SEXT);
    return ir_op_imm(ir, IR_SHL, value, part.offset);
}

void tr_result(translator *t, ir_value value) {
    const isa_inst *inst = t->inst;
    bool vector_alu = inst->encoding >= ENC_VOP1 && inst->encoding <= ENC_VOP3P;
    if (vector_alu && (isa_is_16_bit(inst->dst.type) || inst->alu.extension == EXT_SDWA))
        value = tr_merge_result(t, value, tr_dword(t, &inst->dst, 0));
    tr_write_span(t, inst->dst.code, value);
}

void tr_mask_result(translator *t, unsigned code, ir_value bit) {
    tr_write_span(t, code, ir_mask_of(t->ir, ir_both(t->ir, lane_writes(t), bit)));
}
