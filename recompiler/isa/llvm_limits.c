/* Forms that the hardware has but llvm-mc 14 cannot spell, or would assemble to other words. */
#include "recompiler/isa/print.h"

unsigned isa_llvm_address_dwords(isa_target target, const isa_inst *inst) {
    unsigned dwords = inst->src[0].dwords;
    if (target.isa == WC_GFX700)
        return dwords > 4 ? 4 : dwords;
    return dwords > 8 ? 16 : dwords;
}

/* The assembler turns a literal into an inline constant where it can. */
static bool literal_is_spellable(const isa_inst *inst, const isa_operand *source) {
    bool packed = source->type >= TYPE_PK_I16 && source->type <= TYPE_PK_F16;
    bool narrow = isa_is_16_bit(source->type) || isa_is_mix(inst->opcode);
    if (narrow && inst->literal > UINT16_MAX)
        return false;
    for (isa_operand probe = {.code = REG_ZERO, .dwords = 1}; probe.code <= CODE_INVERSE_2PI; probe.code++) {
        uint64_t value;
        probe.type = narrow || packed ? TYPE_F16 : TYPE_F32;
        probe.op_sel_hi = true;
        if (isa_constant(inst, &probe, &value) &&
            (narrow || packed ? (uint16_t)value == (uint16_t)inst->literal : value == inst->literal))
            return false;
    }
    return true;
}

static bool source_is_spellable(const isa_inst *inst, const isa_operand *source) {
    bool integer_16 = source->type == TYPE_I16 || source->type == TYPE_U16 || source->type == TYPE_PK_I16 ||
                      source->type == TYPE_PK_U16;
    if (source->code == REG_LITERAL)
        return literal_is_spellable(inst, source);
    return !(integer_16 && source->code >= REG_HALF && source->code <= CODE_INVERSE_2PI);
}

static bool vector_is_spellable(isa_target target, const isa_inst *inst) {
    const isa_opcode_info *info = &isa_opcodes[inst->opcode];
    bool dpp = inst->alu.extension == EXT_DPP16 || inst->alu.extension == EXT_DPP8;
    bool op_sel = inst->dst.op_sel || inst->src[0].op_sel || inst->src[1].op_sel;
    (void)target;
    if (dpp && inst->encoding == ENC_VOPC)
        return false;
    switch (inst->opcode) {
    case OP_v_cvt_pkrtz_f16_f32:
    case OP_v_pk_fmac_f16:
    case OP_v_mac_legacy_f32:
    case OP_v_fmac_legacy_f32: return inst->alu.extension == EXT_NONE;
    case OP_v_add_nc_i16:
    case OP_v_sub_nc_i16: return true;
    default: break;
    }
    if (inst->encoding == ENC_VOP3P)
        return info->src[2] != TYPE_NONE || inst->src[2].op_sel_hi;
    return !(op_sel && info->src[2] == TYPE_NONE && !isa_is_float(info->src[0]));
}

static bool memory_is_spellable(isa_target target, const isa_inst *inst) {
    (void)target;
    switch (inst->opcode) {
    case OP_buffer_load_format_d16_hi_x:
    case OP_buffer_store_format_d16_hi_x:
    case OP_image_gather4h: return false;
    default: return true;
    }
}

bool isa_llvm_can_spell(isa_target target, const isa_inst *inst) {
    for (unsigned i = 0; i < 4; i++)
        if (!source_is_spellable(inst, &inst->src[i]))
            return false;
    if (isa_is_vector_alu(inst))
        return vector_is_spellable(target, inst);
    return inst->encoding < ENC_SMEM || memory_is_spellable(target, inst);
}
