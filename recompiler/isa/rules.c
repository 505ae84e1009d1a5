/* Forms that decode, but that the manuals forbid or give no meaning. */
#include "recompiler/isa/form.h"

static bool is_permlane(isa_opcode opcode) {
    return opcode == OP_v_permlane16_b32 || opcode == OP_v_permlanex16_b32;
}

static bool uses_constant_bus(const isa_operand *source) {
    unsigned code = source->code;
    bool is_inline =
        (code >= REG_ZERO && code <= CODE_MINUS_16) || (code >= REG_HALF && code <= CODE_INVERSE_2PI);
    return source->type != TYPE_NONE && code < REG_V0 && code != REG_NULL && !is_inline;
}

static bool overloads_constant_bus(isa_target target, const isa_inst *inst) {
    isa_opcode opcode = inst->opcode;
    uint32_t flags = isa_opcodes[opcode].flags;
    isa_operand values[4] = {inst->src[0], inst->src[1], inst->src[2]};
    if (flags & READS_VCC)
        values[3] = (isa_operand){.code = REG_VCC_LO, .type = TYPE_MASK, .dwords = target.wave_size / 32};
    if (flags & (RELATIVE_SRC | RELATIVE_DST))
        values[3] = (isa_operand){.code = REG_M0, .type = TYPE_U32, .dwords = 1};
    if (opcode == OP_v_writelane_b32 && values[1].code == REG_M0)
        values[1].type = TYPE_NONE;

    unsigned count = 0;
    for (unsigned i = 0; i < 4; i++) {
        bool repeats = false;
        for (unsigned j = 0; j < i; j++)
            repeats |= values[j].code == values[i].code && values[j].dwords == values[i].dwords;
        count += uses_constant_bus(&values[i]) && !repeats;
    }
    bool wide_shift = opcode == OP_v_lshlrev_b64 || opcode == OP_v_lshrrev_b64 || opcode == OP_v_ashrrev_i64;
    return count > (target.isa == WC_GFX700 || wide_shift ? 1 : 2);
}

static const char *lane_rule(const isa_inst *inst) {
    bool writes_lane = inst->opcode == OP_v_writelane_b32;
    if (!writes_lane && !is_permlane(inst->opcode) && !(isa_opcodes[inst->opcode].flags & SCALAR_DST))
        return NULL;
    if ((inst->src[0].code >= REG_V0) == writes_lane)
        return writes_lane ? "the value must be scalar" : "the value must be in a VGPR";
    if (inst->src[1].code >= REG_V0 || inst->src[2].code >= REG_V0)
        return "a lane select must be scalar";
    return inst->src[1].code == REG_LITERAL && !is_permlane(inst->opcode)
               ? "a lane select cannot be a literal"
               : NULL;
}

static bool takes_op_sel(isa_target target, const isa_inst *inst, const isa_operand *operand) {
    if (is_permlane(inst->opcode))
        return operand == &inst->src[0] || operand == &inst->src[1];
    if (inst->encoding == ENC_VOP3P)
        return operand->type != TYPE_NONE;
    return isa_is_16_bit(operand->type) && isa_opcodes[inst->opcode].on[target.isa].encoding == ENC_VOP3;
}

static const char *source_rule(isa_target target, const isa_inst *inst, unsigned index) {
    const isa_operand *source = &inst->src[index];
    bool selects = inst->opcode == OP_v_cndmask_b32 && index < 2;
    bool accumulator = index == 2 && (isa_opcodes[inst->opcode].flags & ACCUMULATES);
    if ((source->neg || source->abs || source->neg_hi) &&
        (accumulator || !(isa_is_float(source->type) || selects)))
        return "neg and abs need a float source";
    if (source->sext && (source->type == TYPE_NONE || isa_is_float(source->type)))
        return "sext needs an integer source";
    if (source->op_sel && !takes_op_sel(target, inst, source))
        return "op_sel needs a 16-bit operand of an opcode that has no short form";
    if (source->type == TYPE_MASK && source->code >= REG_ZERO)
        return "a lane mask must be in a register";
    if (source->type == TYPE_B128 && source->code < REG_V0)
        return "a 128-bit source must be in VGPRs";
    return NULL;
}

static const char *result_rule(isa_target target, const isa_inst *inst) {
    const isa_opcode_info *info = &isa_opcodes[inst->opcode];
    bool has_float = isa_is_float(info->dst) || isa_is_float(info->src[0]);
    bool integer_clamp =
        target.isa != WC_GFX700 &&
        ((info->flags & HAS_CLAMP) || inst->encoding == ENC_VOP3P || inst->alu.extension == EXT_SDWA);
    bool classifies = info->family == FAMILY_COMPARE && info->src[0] != info->src[1];
    if (inst->alu.clamp && (classifies || !(has_float || integer_clamp)))
        return "the opcode has no clamp";
    if (inst->alu.omod && !isa_is_float(info->dst))
        return "omod needs a float result";
    if (inst->dst.op_sel && !takes_op_sel(target, inst, &inst->dst))
        return "op_sel needs a 16-bit operand of an opcode that has no short form";
    return NULL;
}

static bool overlaps_a_source(const isa_inst *inst) {
    for (const isa_operand *source = inst->src; source < inst->src + 3; source++)
        if (source->code < inst->dst.code + inst->dst.dwords &&
            inst->dst.code < source->code + source->dwords)
            return true;
    return false;
}

static const char *vector_rule(isa_target target, const isa_inst *inst) {
    const isa_opcode_info *info = &isa_opcodes[inst->opcode];
    if (inst->encoding == ENC_VOP3 && info->on[target.isa].encoding != ENC_VOP3 && (info->flags & NO_VOP3))
        return "the opcode has no long form";
    if (inst->alu.extension == EXT_SDWA && (info->flags & ACCUMULATES))
        return "the opcode has no SDWA form";
    if (isa_is_quad_sad(inst->opcode) && overlaps_a_source(inst))
        return "the result may not overlap a source";
    if (overloads_constant_bus(target, inst))
        return "it reads too many scalar values";
    const char *rule = lane_rule(inst);
    for (unsigned i = 0; i < 3 && !rule; i++)
        rule = source_rule(target, inst, i);
    return rule ? rule : result_rule(target, inst);
}

static const char *image_rule(isa_target target, const isa_inst *inst) {
    const isa_opcode_info *info = &isa_opcodes[inst->opcode];
    unsigned dmask = inst->memory.dmask;
    if (isa_is_ray_test(inst->opcode))
        return dmask == 0xf && inst->memory.unorm && inst->memory.r128
                   ? NULL
                   : "a ray test needs dmask 0xf, unorm and r128";
    if (info->dst == TYPE_B128 && __builtin_popcount(dmask) != 1)
        return "a gather takes one component";
    if (inst->opcode == OP_image_msaa_load && target.isa != WC_GFX700 && inst->memory.dim < DIM_2D_MSAA)
        return "the opcode needs an MSAA dimension";
    return NULL;
}

static const char *scalar_memory_rule(const isa_inst *inst) {
    if (inst->src[0].type == TYPE_NONE && inst->immediate)
        return "the opcode takes no offset";
    if (inst->src[0].type == TYPE_B128 && inst->immediate < 0)
        return "the offset into a buffer cannot be negative";
    unsigned data = inst->src[2].type != TYPE_NONE ? inst->src[2].code : inst->dst.code;
    return data == REG_M0 || data >= REG_EXEC_LO ? "the data cannot be in M0 or EXEC" : NULL;
}

static const char *memory_rule(isa_target target, const isa_inst *inst) {
    const isa_opcode_info *info = &isa_opcodes[inst->opcode];
    if (info->flags & (inst->memory.gds ? CROSSES_LANES : GDS_ONLY) && inst->opcode != OP_ds_swizzle_b32)
        return inst->memory.gds ? "the opcode does not work on GDS" : "the opcode works only on GDS";
    if (inst->memory.lds && (info->dst != TYPE_B32 || (info->flags & (IS_ATOMIC | READS_DST))))
        return "only a load of one dword or less can go to LDS";
    if ((inst->opcode == OP_buffer_atomic_csub || inst->opcode == OP_global_atomic_csub) && !inst->memory.glc)
        return "the opcode needs glc";
    if (inst->encoding == ENC_MIMG)
        return image_rule(target, inst);
    return inst->encoding == ENC_SMEM ? scalar_memory_rule(inst) : NULL;
}

static const char *scalar_rule(const isa_inst *inst) {
    uint32_t flags = isa_opcodes[inst->opcode].flags;
    if ((flags & IS_JUMP) && (inst->src[0].code >= REG_ZERO || inst->src[1].code >= REG_ZERO))
        return "a jump takes registers";
    return (flags & NO_IMMEDIATE) && inst->immediate ? "the opcode takes no constant" : NULL;
}

const char *isa_broken_rule(isa_target target, const isa_inst *inst) {
    if (isa_opcodes[inst->opcode].family == FAMILY_GRAPHICS)
        return NULL;
    if (isa_is_vector_alu(inst))
        return vector_rule(target, inst);
    return inst->encoding >= ENC_SMEM ? memory_rule(target, inst) : scalar_rule(inst);
}
