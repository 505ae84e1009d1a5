/* Which row of layouts.def an instruction takes, and which operands it has before its fields are read. All of
 * it is inline so that the decoder can specialise it for the common encodings. */
#ifndef RECOMPILER_ISA_LAYOUT_H
#define RECOMPILER_ISA_LAYOUT_H

#include "recompiler/isa/form.h"

typedef enum isa_layout {
#define LAYOUT(name, ...) LAYOUT_##name,
#include "recompiler/isa/layouts.def"
#undef LAYOUT
} isa_layout;

static inline isa_layout short_vector_layout(const isa_inst *inst) {
    uint32_t flags = isa_opcodes[inst->opcode].flags;
    switch (inst->alu.extension) {
    case EXT_SDWA: return inst->encoding == ENC_VOPC ? LAYOUT_SDWA_COMPARE : LAYOUT_SDWA;
    case EXT_DPP16: return LAYOUT_DPP16;
    case EXT_DPP8: return LAYOUT_DPP8;
    default: break;
    }
    if (flags & LITERAL_SRC1)
        return LAYOUT_VOP_FACTOR;
    if (flags & SCALAR_DST)
        return LAYOUT_VOP_FROM_LANE;
    return inst->opcode == OP_v_writelane_b32 ? LAYOUT_VOP_TO_LANE : LAYOUT_VOP;
}

static inline isa_layout long_vector_layout(bool gcn, isa_opcode opcode) {
    const isa_opcode_info *info = &isa_opcodes[opcode];
    if (info->family == FAMILY_COMPARE || (info->flags & SCALAR_DST))
        return gcn ? LAYOUT_GCN_VOP3_SCALAR : LAYOUT_VOP3_SCALAR;
    if (info->sdst != TYPE_NONE)
        return gcn ? LAYOUT_GCN_VOP3_CARRY : LAYOUT_VOP3_CARRY;
    if (info->family == FAMILY_GRAPHICS)
        return opcode == OP_v_interp_mov_f32 ? LAYOUT_VOP3_INTERP_MOVE : LAYOUT_VOP3_INTERP;
    return gcn ? LAYOUT_GCN_VOP3 : LAYOUT_VOP3;
}

/* Needs the opcode, the encoding and any extension. */
static inline isa_layout isa_layout_of(wc_isa isa, const isa_inst *inst) {
    bool gcn = isa == WC_GFX700;
    isa_opcode opcode = inst->opcode;
    switch (inst->encoding) {
    case ENC_SOPK:
    case ENC_SOPP:
        return isa_opcodes[opcode].flags & LITERAL_SRC0 ? LAYOUT_SOP_LITERAL : LAYOUT_SOP_IMMEDIATE;
    case ENC_SMEM:
        if (opcode == OP_s_atc_probe || opcode == OP_s_atc_probe_buffer)
            return LAYOUT_SMEM_PROBE;
        return gcn ? LAYOUT_GCN_SMRD : LAYOUT_SMEM;
    case ENC_VOP1:
    case ENC_VOP2:
    case ENC_VOPC: return short_vector_layout(inst);
    case ENC_VOP3: return long_vector_layout(gcn, opcode);
    case ENC_VOP3P: return LAYOUT_VOP3P;
    case ENC_VINTRP: return opcode == OP_v_interp_mov_f32 ? LAYOUT_VINTRP_MOVE : LAYOUT_VINTRP;
    case ENC_DS: return LAYOUT_DS;
    case ENC_MUBUF: return gcn ? LAYOUT_GCN_MUBUF : LAYOUT_MUBUF;
    case ENC_MTBUF: return gcn ? LAYOUT_GCN_MTBUF : LAYOUT_MTBUF;
    case ENC_FLAT: return gcn ? LAYOUT_GCN_FLAT : LAYOUT_FLAT;
    case ENC_GLOBAL:
    case ENC_SCRATCH: return LAYOUT_SEGMENT;
    case ENC_MIMG: return gcn ? LAYOUT_GCN_MIMG : LAYOUT_MIMG;
    case ENC_EXP: return LAYOUT_EXP;
    default: return LAYOUT_SOP;
    }
}

extern const uint8_t isa_wave32_dwords[TYPE_COUNT], isa_wave64_dwords[TYPE_COUNT];

static inline void resize_operand(isa_operand *operand, isa_type type, unsigned dwords) {
    operand->type = dwords ? type : TYPE_NONE;
    operand->dwords = dwords;
}

static inline void drop_operand(isa_operand *operand) {
    resize_operand(operand, TYPE_NONE, 0);
}

static inline void type_vector_operands(isa_target target, isa_inst *inst, uint32_t flags) {
    if (isa_is_short_vector(inst->encoding)) {
        if (inst->sdst.type != TYPE_NONE && isa_layout_of(target.isa, inst) != LAYOUT_SDWA_COMPARE)
            inst->sdst.code = REG_VCC_LO;
        if (inst->src[2].type == TYPE_MASK)
            inst->src[2].code = REG_VCC_LO;
    }
    if ((flags & WRITES_EXEC) && target.isa != WC_GFX700) {
        drop_operand(&inst->sdst);
        inst->sdst.code = 0;
    }
}

static inline void type_other_operands(isa_inst *inst, uint32_t flags) {
    switch (inst->encoding) {
    case ENC_MUBUF:
    case ENC_MTBUF: resize_operand(&inst->src[3], TYPE_U32, inst->src[2].type != TYPE_NONE); break;
    case ENC_FLAT: inst->src[2].code = REG_NULL; break;
    case ENC_MIMG:
        resize_operand(&inst->src[0], TYPE_B32, 1);
        resize_operand(&inst->src[3], TYPE_B128, flags & IMAGE_SAMPLER ? 4 : 0);
        break;
    case ENC_EXP:
        for (unsigned i = 0; i < 4; i++)
            resize_operand(&inst->src[i], TYPE_B32, 1);
        break;
    default: break;
    }
}

/* Gives the operands the types and widths of the table, and their codes where the form fixes them. */
static inline void isa_type_operands(isa_target target, isa_inst *inst) {
    const isa_opcode_info *info = &isa_opcodes[inst->opcode];
    const uint8_t *dwords = target.wave_size == 32 ? isa_wave32_dwords : isa_wave64_dwords;
#define SET_TYPE(operand) (inst->operand.type = info->operand, inst->operand.dwords = dwords[info->operand])
    SET_TYPE(dst);
    SET_TYPE(sdst);
    SET_TYPE(src[0]);
    SET_TYPE(src[1]);
    SET_TYPE(src[2]);
#undef SET_TYPE
    if (info->flags & (LITERAL_SRC0 | LITERAL_SRC1 | LITERAL_SRC2))
        inst->src[__builtin_ctz(info->flags / LITERAL_SRC0)].code = REG_LITERAL;
    if (inst->encoding > ENC_VOP3P)
        type_other_operands(inst, info->flags);
    else if (inst->encoding >= ENC_VOP1)
        type_vector_operands(target, inst, info->flags);
}

#endif
