#include "recompiler/isa/form.h"

#define SHARED_FORMATS                                                                            \
    [ENC_SOP1] = {0xbe800000, 1, 8, 8, false, 0}, [ENC_SOP2] = {0x80000000, 1, 23, 7, false, 0},  \
    [ENC_SOPC] = {0xbf000000, 1, 16, 7, false, 0}, [ENC_SOPK] = {0xb0000000, 1, 23, 5, false, 0}, \
    [ENC_SOPP] = {0xbf800000, 1, 16, 7, false, 0}, [ENC_VOP1] = {0x7e000000, 1, 9, 8, false, 0},  \
    [ENC_VOP2] = {0x00000000, 1, 25, 6, false, 0}, [ENC_VOPC] = {0x7c000000, 1, 17, 8, false, 0}, \
    [ENC_VINTRP] = {0xc8000000, 1, 16, 2, false, 0}, [ENC_DS] = {0xd8000000, 2, 18, 8, false, 0}, \
    [ENC_FLAT] = {0xdc000000, 2, 18, 7, false, 0}, [ENC_EXP] = {0xf8000000, 2, 0, 0, false, 0}

const isa_format isa_gfx10_formats[ENC_COUNT] = {
    SHARED_FORMATS,
    [ENC_SMEM] = {0xf4000000, 2, 18, 8, false, 0},
    [ENC_VOP3] = {0xd4000000, 2, 16, 10, false, 0},
    [ENC_VOP3P] = {0xcc000000, 2, 16, 7, false, 0},
    [ENC_MUBUF] = {0xe0000000, 2, 18, 8, false, 0},
    [ENC_MTBUF] = {0xe8000000, 2, 16, 3, true, 53},
    [ENC_SCRATCH] = {0xdc004000, 2, 18, 7, false, 0},
    [ENC_GLOBAL] = {0xdc008000, 2, 18, 7, false, 0},
    [ENC_MIMG] = {0xf0000000, 2, 18, 7, true, 0},
};

const isa_format isa_gfx700_formats[ENC_COUNT] = {
    SHARED_FORMATS,
    [ENC_SMEM] = {0xc0000000, 1, 22, 5, false, 0},
    [ENC_VOP3] = {0xd0000000, 2, 17, 9, false, 0},
    [ENC_MUBUF] = {0xe0000000, 2, 18, 7, false, 0},
    [ENC_MTBUF] = {0xe8000000, 2, 16, 3, false, 0},
    [ENC_MIMG] = {0xf0000000, 2, 18, 7, false, 0},
};

static isa_layout short_vector_layout(const isa_inst *inst) {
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

static isa_layout long_vector_layout(bool gcn, isa_opcode opcode) {
    const isa_opcode_info *info = &isa_opcodes[opcode];
    if (info->family == FAMILY_COMPARE || (info->flags & SCALAR_DST))
        return gcn ? LAYOUT_GCN_VOP3_SCALAR : LAYOUT_VOP3_SCALAR;
    if (info->sdst != TYPE_NONE)
        return gcn ? LAYOUT_GCN_VOP3_CARRY : LAYOUT_VOP3_CARRY;
    if (info->family == FAMILY_GRAPHICS)
        return opcode == OP_v_interp_mov_f32 ? LAYOUT_VOP3_INTERP_MOVE : LAYOUT_VOP3_INTERP;
    return gcn ? LAYOUT_GCN_VOP3 : LAYOUT_VOP3;
}

isa_layout isa_layout_of(wc_isa isa, const isa_inst *inst) {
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

#define TYPE_DWORDS(mask)                                                                                 \
    {                                                                                                     \
        [TYPE_I16] = 1, [TYPE_U16] = 1, [TYPE_F16] = 1, [TYPE_B32] = 1, [TYPE_I32] = 1, [TYPE_U32] = 1,   \
        [TYPE_F32] = 1, [TYPE_PK_I16] = 1, [TYPE_PK_U16] = 1, [TYPE_PK_F16] = 1, [TYPE_B64] = 2,          \
        [TYPE_I64] = 2, [TYPE_U64] = 2, [TYPE_F64] = 2, [TYPE_B96] = 3, [TYPE_B128] = 4, [TYPE_B256] = 8, \
        [TYPE_B512] = 16, [TYPE_MASK] = (mask)                                                            \
    }
static const uint8_t wave32_dwords[TYPE_COUNT] = TYPE_DWORDS(1), wave64_dwords[TYPE_COUNT] = TYPE_DWORDS(2);

static void resize(isa_operand *operand, isa_type type, unsigned dwords) {
    operand->type = dwords ? type : TYPE_NONE;
    operand->dwords = dwords;
}

static void drop(isa_operand *operand) {
    resize(operand, TYPE_NONE, 0);
}

static void type_vector_operands(isa_target target, isa_inst *inst, uint32_t flags) {
    if (isa_is_short_vector(inst->encoding)) {
        if (inst->sdst.type != TYPE_NONE && isa_layout_of(target.isa, inst) != LAYOUT_SDWA_COMPARE)
            inst->sdst.code = REG_VCC_LO;
        if (inst->src[2].type == TYPE_MASK)
            inst->src[2].code = REG_VCC_LO;
    }
    if ((flags & WRITES_EXEC) && target.isa != WC_GFX700) {
        drop(&inst->sdst);
        inst->sdst.code = 0;
    }
}

static void type_other_operands(isa_inst *inst, uint32_t flags) {
    switch (inst->encoding) {
    case ENC_MUBUF:
    case ENC_MTBUF: resize(&inst->src[3], TYPE_U32, inst->src[2].type != TYPE_NONE); break;
    case ENC_FLAT: inst->src[2].code = REG_NULL; break;
    case ENC_MIMG:
        resize(&inst->src[0], TYPE_B32, 1);
        resize(&inst->src[3], TYPE_B128, flags & IMAGE_SAMPLER ? 4 : 0);
        break;
    case ENC_EXP:
        for (unsigned i = 0; i < 4; i++)
            resize(&inst->src[i], TYPE_B32, 1);
        break;
    default: break;
    }
}

void isa_type_operands(isa_target target, isa_inst *inst) {
    const isa_opcode_info *info = &isa_opcodes[inst->opcode];
    const uint8_t *dwords = target.wave_size == 32 ? wave32_dwords : wave64_dwords;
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

unsigned isa_image_address_dwords(wc_isa isa, const isa_inst *inst) {
    static const uint8_t coordinates[8] = {1, 2, 3, 3, 2, 3, 3, 4}, slopes[8] = {1, 2, 3, 2, 1, 2, 2, 2};
    enum { RAY_DWORDS = 11, RAY_A16_DWORDS = 8 };
    const isa_opcode_info *info = &isa_opcodes[inst->opcode];
    bool a16 = inst->memory.a16;
    if (isa_is_ray_test(inst->opcode))
        return (a16 ? RAY_A16_DWORDS : RAY_DWORDS) + (inst->opcode == OP_image_bvh64_intersect_ray);
    if (inst->opcode == OP_image_get_resinfo)
        return 1;
    unsigned dim = isa == WC_GFX700 ? DIM_3D : inst->memory.dim % 8;
    unsigned components = coordinates[dim] + ((info->flags & IMAGE_LOD) != 0);
    unsigned dwords = wave64_dwords[info->src[0]] + (a16 ? (components + 1) / 2 : components);
    if (info->flags & IMAGE_GRADIENTS)
        dwords += 2 * (info->flags & IMAGE_G16 ? (slopes[dim] + 1) / 2 : slopes[dim]);
    return dwords;
}

static void fit_image_operands(wc_isa isa, isa_inst *inst) {
    unsigned address = inst->memory.address_count ? 1 : isa_image_address_dwords(isa, inst);
    unsigned room = REG_COUNT - inst->src[0].code;
    inst->src[0].dwords = isa == WC_GFX700 && address > room ? room : address;

    unsigned data = inst->dst.type == TYPE_B128 ? 4 : __builtin_popcount(inst->memory.dmask);
    data = inst->memory.d16 ? (data + 1) / 2 : data;
    data = data ? data : 1;
    if (inst->src[1].type != TYPE_NONE)
        inst->src[1].dwords = data;
    if (inst->dst.type != TYPE_NONE)
        inst->dst.dwords = isa_is_image_compare_swap(inst->opcode) ? (data + 1) / 2 : data;
    if (inst->memory.r128)
        resize(&inst->src[2], TYPE_B128, 4);
}

static void fit_segment_operands(wc_isa isa, isa_inst *inst) {
    isa_operand *vaddr = &inst->src[0], *saddr = &inst->src[2];
    bool has_saddr = saddr->code != REG_NULL && saddr->code != REG_EXEC_HI;
    bool has_neither = inst->encoding == ENC_SCRATCH && isa == WC_GFX1030 && saddr->code == REG_EXEC_HI;
    if (!has_saddr)
        drop(saddr);
    if (has_neither || (has_saddr && inst->encoding == ENC_SCRATCH))
        drop(vaddr);
    else if (has_saddr && vaddr->type != TYPE_NONE)
        resize(vaddr, TYPE_U32, 1);
}

void isa_fit_operands(isa_target target, isa_inst *inst) {
    switch (inst->encoding) {
    case ENC_SMEM:
    case ENC_FLAT: break;
    case ENC_MUBUF:
    case ENC_MTBUF:
        if (inst->src[0].type != TYPE_NONE && inst->memory.addr64)
            resize(&inst->src[0], TYPE_U64, 2);
        else if (inst->src[0].type != TYPE_NONE)
            resize(&inst->src[0], TYPE_U32, inst->memory.idxen + inst->memory.offen);
        break;
    case ENC_GLOBAL:
    case ENC_SCRATCH: fit_segment_operands(target.isa, inst); break;
    case ENC_MIMG: fit_image_operands(target.isa, inst); break;
    case ENC_EXP:
        for (unsigned i = 0; i < 4; i++)
            if (!(inst->graphics.enabled & (inst->graphics.compressed ? 3 << 2 * i : 1 << i)))
                drop(&inst->src[i]);
        return;
    default: return;
    }
    if (inst->memory.lds || ((isa_opcodes[inst->opcode].flags & IS_ATOMIC) && !inst->memory.glc))
        drop(&inst->dst);
    if (inst->dst.type != TYPE_NONE && (inst->memory.tfe || inst->memory.lwe))
        inst->dst.dwords++; /* for the status */
}
