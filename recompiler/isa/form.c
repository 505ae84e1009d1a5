#include "recompiler/isa/layout.h"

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

#define TYPE_DWORDS(mask)                                                                                 \
    {                                                                                                     \
        [TYPE_I16] = 1, [TYPE_U16] = 1, [TYPE_F16] = 1, [TYPE_B32] = 1, [TYPE_I32] = 1, [TYPE_U32] = 1,   \
        [TYPE_F32] = 1, [TYPE_PK_I16] = 1, [TYPE_PK_U16] = 1, [TYPE_PK_F16] = 1, [TYPE_B64] = 2,          \
        [TYPE_I64] = 2, [TYPE_U64] = 2, [TYPE_F64] = 2, [TYPE_B96] = 3, [TYPE_B128] = 4, [TYPE_B256] = 8, \
        [TYPE_B512] = 16, [TYPE_MASK] = (mask)                                                            \
    }
const uint8_t isa_wave32_dwords[TYPE_COUNT] = TYPE_DWORDS(1), isa_wave64_dwords[TYPE_COUNT] = TYPE_DWORDS(2);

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
    unsigned dwords = isa_wave64_dwords[info->src[0]] + (a16 ? (components + 1) / 2 : components);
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
        resize_operand(&inst->src[2], TYPE_B128, 4);
}

static void fit_segment_operands(wc_isa isa, isa_inst *inst) {
    isa_operand *vaddr = &inst->src[0], *saddr = &inst->src[2];
    bool has_saddr = saddr->code != REG_NULL && saddr->code != REG_EXEC_HI;
    bool has_neither = inst->encoding == ENC_SCRATCH && isa == WC_GFX1030 && saddr->code == REG_EXEC_HI;
    if (!has_saddr)
        drop_operand(saddr);
    if (has_neither || (has_saddr && inst->encoding == ENC_SCRATCH))
        drop_operand(vaddr);
    else if (has_saddr && vaddr->type != TYPE_NONE)
        resize_operand(vaddr, TYPE_U32, 1);
}

void isa_fit_operands(isa_target target, isa_inst *inst) {
    switch (inst->encoding) {
    case ENC_SMEM:
    case ENC_FLAT: break;
    case ENC_MUBUF:
    case ENC_MTBUF:
        if (inst->src[0].type != TYPE_NONE && inst->memory.addr64)
            resize_operand(&inst->src[0], TYPE_U64, 2);
        else if (inst->src[0].type != TYPE_NONE)
            resize_operand(&inst->src[0], TYPE_U32, inst->memory.idxen + inst->memory.offen);
        break;
    case ENC_GLOBAL:
    case ENC_SCRATCH: fit_segment_operands(target.isa, inst); break;
    case ENC_MIMG: fit_image_operands(target.isa, inst); break;
    case ENC_EXP:
        for (unsigned i = 0; i < 4; i++)
            if (!(inst->graphics.enabled & (inst->graphics.compressed ? 3 << 2 * i : 1 << i)))
                drop_operand(&inst->src[i]);
        return;
    default: return;
    }
    if (inst->memory.lds || ((isa_opcodes[inst->opcode].flags & IS_ATOMIC) && !inst->memory.glc))
        drop_operand(&inst->dst);
    if (inst->dst.type != TYPE_NONE && (inst->memory.tfe || inst->memory.lwe))
        inst->dst.dwords++; /* for the status */
}
