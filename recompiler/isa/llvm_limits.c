/* Forms that the hardware has but llvm-mc 14 cannot spell, or would assemble to other words. */
#include "recompiler/isa/print.h"

#include <string.h>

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
    if (source->type == TYPE_NONE)
        return !source->neg && !source->abs;
    if (source->code != REG_LITERAL)
        return !(integer_16 && source->code >= REG_HALF && source->code <= CODE_INVERSE_2PI);
    if ((source->type == TYPE_F64 && (source->neg || source->abs)) ||
        (isa_opcodes[inst->opcode].family == FAMILY_LANES && source != inst->src))
        return false;
    if (isa_opcodes[inst->opcode].flags & (LITERAL_SRC0 | LITERAL_SRC1 | LITERAL_SRC2))
        return (inst->encoding == ENC_SOPK || inst->src[0].code != REG_LITERAL) &&
               (source->type != TYPE_F16 || inst->literal <= UINT16_MAX);
    return literal_is_spellable(inst, source);
}

static bool vector_is_spellable(isa_target target, const isa_inst *inst) {
    const isa_opcode_info *info = &isa_opcodes[inst->opcode];
    bool dpp = inst->alu.extension == EXT_DPP16 || inst->alu.extension == EXT_DPP8;
    bool op_sel = inst->dst.op_sel || inst->src[0].op_sel || inst->src[1].op_sel;
    if (dpp && inst->encoding == ENC_VOPC)
        return false;
    if (inst->alu.omod && info->dst == TYPE_F16 && info->on[target.isa].encoding == ENC_VOP3)
        return false;
    if (inst->alu.clamp && target.isa == WC_GFX700 && !isa_is_float(info->dst))
        return false;
    switch (inst->opcode) {
    case OP_v_cvt_pkrtz_f16_f32:
    case OP_v_pk_fmac_f16:
    case OP_v_mac_legacy_f32:
    case OP_v_fmac_legacy_f32: return inst->alu.extension == EXT_NONE;
    case OP_v_pack_b32_f16: return !inst->alu.omod;
    case OP_v_cndmask_b32:
        return inst->alu.extension == EXT_NONE ||
               !(inst->src[0].neg || inst->src[0].abs || inst->src[1].neg || inst->src[1].abs);
    case OP_v_add_nc_i16:
    case OP_v_sub_nc_i16: return true;
    default: break;
    }
    if (inst->encoding == ENC_VOP3P)
        return info->src[2] != TYPE_NONE || inst->src[2].op_sel_hi;
    return !(op_sel && info->src[2] == TYPE_NONE && !isa_is_float(info->src[0]));
}

static bool has_cache_policy(const isa_inst *inst) {
    return inst->memory.glc || inst->memory.slc || inst->memory.dlc;
}

static bool image_is_spellable(isa_target target, const isa_inst *inst) {
    bool status = inst->memory.tfe || inst->memory.lwe;
    if (inst->memory.address_count == 1 ||
        inst->src[0].code + isa_llvm_address_dwords(target, inst) > REG_COUNT)
        return false;
    if (isa_is_ray_test(inst->opcode))
        return !(status || inst->memory.d16 || inst->memory.dim || has_cache_policy(inst) ||
                 inst->memory.address_count);
    if (target.isa == WC_GFX700 && inst->src[0].code + 4 > REG_COUNT)
        return false;
    if (inst->memory.dim == DIM_2D_MSAA_ARRAY &&
        (isa_opcodes[inst->opcode].flags & (IMAGE_LOD | IMAGE_SAMPLER)))
        return false;
    bool converts = !strstr(isa_opcodes[inst->opcode].mnemonic, "_pck") &&
                    inst->opcode != OP_image_get_resinfo && inst->opcode != OP_image_get_lod;
    if (inst->memory.d16 && (!converts || status))
        return false;
    if (status && (!inst->memory.tfe || inst->src[1].type != TYPE_NONE))
        return false;
    bool descriptor_fits = inst->src[2].code + 8 <= SGPR_COUNT - 2 || !inst->memory.r128;
    return descriptor_fits && inst->opcode != OP_image_gather4h;
}

static bool memory_is_spellable(isa_target target, const isa_inst *inst) {
    const isa_opcode_info *info = &isa_opcodes[inst->opcode];
    bool has_address = info->src[0] != TYPE_NONE;
    switch (inst->encoding) {
    case ENC_SMEM:
        if (has_cache_policy(inst) && (!has_address || (info->dst == TYPE_NONE && info->src[2] == TYPE_NONE)))
            return false;
        return inst->src[1].code == REG_NULL || (inst->immediate == 0 && inst->src[1].code < REG_NULL);
    case ENC_DS: return inst->opcode != OP_ds_nop || !(inst->immediate || inst->memory.gds);
    case ENC_MUBUF:
    case ENC_MTBUF:
        if (!has_address)
            return !(inst->immediate || has_cache_policy(inst) || inst->memory.offen || inst->memory.idxen ||
                     inst->memory.addr64 || inst->memory.tfe);
        if (inst->memory.lds && inst->opcode != OP_buffer_load_format_x && strstr(info->mnemonic, "format"))
            return false;
        return !inst->memory.tfe && !(inst->memory.dlc && (info->flags & IS_ATOMIC)) &&
               inst->opcode != OP_buffer_load_format_d16_hi_x &&
               inst->opcode != OP_buffer_store_format_d16_hi_x;
    case ENC_MIMG: return image_is_spellable(target, inst);
    default: {
        bool has_vaddr = inst->src[0].type != TYPE_NONE;
        bool other_off = inst->src[2].code == REG_EXEC_HI && (has_vaddr || inst->encoding == ENC_GLOBAL);
        return !inst->memory.lds && !inst->memory.tfe && !other_off;
    }
    }
}

static bool graphics_is_spellable(isa_target target, const isa_inst *inst) {
    enum { LAST_NAMED = 9, POSITION0 = 12, GFX10_POSITION4 = 16, GFX10_PRIMITIVE = 20, PARAMETER0 = 32 };
    if (inst->encoding != ENC_EXP) {
        bool half = isa_opcodes[inst->opcode].on[target.isa].encoding == ENC_VOP3;
        bool in_vgprs = (inst->src[0].type == TYPE_NONE || inst->src[0].code >= REG_V0) &&
                        (inst->src[2].type == TYPE_NONE || inst->src[2].code >= REG_V0);
        return in_vgprs && inst->graphics.parameter < 3 && (half || !inst->graphics.high) &&
               !(inst->graphics.omod && inst->opcode == OP_v_interp_p2_f16);
    }
    unsigned to = inst->graphics.target, enabled = inst->graphics.enabled;
    bool named = to <= LAST_NAMED || (to >= POSITION0 && to < GFX10_POSITION4) || to >= PARAMETER0 ||
                 (target.isa != WC_GFX700 && (to == GFX10_POSITION4 || to == GFX10_PRIMITIVE));
    return named && (!inst->graphics.compressed || enabled == (enabled & 0x5) * 3);
}

bool isa_llvm_can_spell(isa_target target, const isa_inst *inst) {
    for (unsigned i = 0; i < 4; i++)
        if (!source_is_spellable(inst, &inst->src[i]))
            return false;
    if (isa_opcodes[inst->opcode].family == FAMILY_GRAPHICS)
        return graphics_is_spellable(target, inst);
    if (isa_is_vector_alu(inst))
        return vector_is_spellable(target, inst);
    return inst->encoding < ENC_SMEM || memory_is_spellable(target, inst);
}
