/* What an instruction's operands stand for: the values of constants, and the registers read and written. */
#include "recompiler/isa/form.h"

/* An inline float is a half for f16 operands, and also for the integer beside one (v_ldexp_f16,
 * v_cmp_class_f16). Other 16-bit integer operands see the f32 bits. */
static bool takes_half(const isa_inst *inst, const isa_operand *operand) {
    if (isa_is_mix(inst->opcode))
        return operand->op_sel_hi;
    return operand->type == TYPE_F16 || operand->type == TYPE_PK_F16 ||
           (isa_is_16_bit(operand->type) && inst->src[0].type == TYPE_F16);
}

bool isa_constant(const isa_inst *inst, const isa_operand *operand, uint64_t *value) {
    static const struct {
        uint16_t f16;
        uint32_t f32;
        uint64_t f64;
    } floats[] = {
        {0x3800, 0x3f000000, 0x3fe0000000000000}, {0xb800, 0xbf000000, 0xbfe0000000000000},
        {0x3c00, 0x3f800000, 0x3ff0000000000000}, {0xbc00, 0xbf800000, 0xbff0000000000000},
        {0x4000, 0x40000000, 0x4000000000000000}, {0xc000, 0xc0000000, 0xc000000000000000},
        {0x4400, 0x40800000, 0x4010000000000000}, {0xc400, 0xc0800000, 0xc010000000000000},
        {0x3118, 0x3e22f983, 0x3fc45f306dc9c882},
    };
    unsigned code = operand->code;
    bool wide = operand->dwords == 2;
    if (code >= REG_ZERO && code <= CODE_MINUS_16) {
        int64_t steps = code - REG_ZERO, integer = steps <= 64 ? steps : 64 - steps;
        *value = wide ? (uint64_t)integer : (uint32_t)integer;
    } else if (code >= REG_HALF && code <= CODE_INVERSE_2PI) {
        unsigned index = code - REG_HALF;
        *value = wide ? floats[index].f64 : takes_half(inst, operand) ? floats[index].f16 : floats[index].f32;
    } else if (code == REG_LITERAL) {
        *value = operand->type == TYPE_F64   ? (uint64_t)inst->literal << 32
                 : operand->type == TYPE_I64 ? (uint64_t)(int64_t)(int32_t)inst->literal
                                             : inst->literal;
    } else {
        return false;
    }
    return true;
}

static void add(isa_registers *set, unsigned first, unsigned count) {
    for (unsigned code = first; code < first + count; code++)
        set->bits[code / 64] |= (uint64_t)1 << (code % 64);
}

static void add_operand(isa_target target, const isa_operand *operand, isa_registers *set) {
    unsigned code = operand->code;
    if (code >= REG_V0 || (code < REG_ZERO && code != REG_NULL))
        add(set, code, operand->dwords);
    else if (code == REG_VCCZ || code == REG_EXECZ)
        add(set, code == REG_VCCZ ? REG_VCC_LO : REG_EXEC_LO, target.wave_size / 32);
    else if (code == REG_SCC)
        add(set, REG_SCC, 1);
}

static void add_reach(const isa_inst *inst, isa_registers *set) {
    if (inst->encoding >= ENC_VOP1)
        add(set, REG_V0, REG_COUNT - REG_V0);
    else
        add(set, REG_S0, SGPR_COUNT);
}

/* The saveexec opcodes state their own width, whatever the wave's. */
static void add_exec(isa_target target, const isa_inst *inst, isa_registers *set) {
    add(set, REG_EXEC_LO,
        inst->encoding == ENC_SOP1 && inst->dst.dwords ? inst->dst.dwords : target.wave_size / 32);
}

static bool keeps_some_of_dst(const isa_inst *inst) {
    if (isa_opcodes[inst->opcode].flags & (READS_DST | SWAPS))
        return true;
    if (isa_is_vector_alu(inst))
        return isa_is_16_bit(inst->dst.type) || inst->dst.op_sel || inst->alu.extension == EXT_DPP16 ||
               inst->alu.dst_unused == UNUSED_PRESERVE;
    return inst->encoding == ENC_MIMG && inst->memory.d16;
}

static bool reads_m0(isa_target target, const isa_inst *inst) {
    const isa_opcode_info *info = &isa_opcodes[inst->opcode];
    if (info->flags & (READS_M0 | RELATIVE_SRC | RELATIVE_DST))
        return true;
    if (inst->encoding < ENC_DS || inst->encoding == ENC_EXP)
        return false;
    bool limits_lds = target.isa == WC_GFX700 && (info->family == FAMILY_LDS || inst->encoding == ENC_FLAT);
    return limits_lds || inst->memory.gds || inst->memory.lds;
}

static bool reads_mode(const isa_inst *inst) {
    const isa_opcode_info *info = &isa_opcodes[inst->opcode];
    bool has_float = isa_is_float(info->dst) || isa_is_float(info->src[0]) || isa_is_float(info->src[1]);
    return has_float || (info->flags & (WRITES_MODE | IS_ATOMIC)) || inst->opcode == OP_s_getreg_b32;
}

void isa_add_reads(isa_target target, const isa_inst *inst, isa_registers *set) {
    uint32_t flags = isa_opcodes[inst->opcode].flags;
    for (unsigned i = 0; i < 4; i++)
        add_operand(target, &inst->src[i], set);
    if (inst->encoding == ENC_MIMG)
        for (unsigned i = 0; i < inst->memory.address_count; i++)
            add(set, REG_V0 + inst->memory.addresses[i], 1);
    if (keeps_some_of_dst(inst))
        add_operand(target, &inst->dst, set);
    if (flags & RELATIVE_SRC)
        add_reach(inst, set);
    if (inst->encoding >= ENC_VOP1 || (flags & READS_EXEC))
        add_exec(target, inst, set);
    if (flags & READS_VCC)
        add(set, REG_VCC_LO, target.wave_size / 32);
    add(set, REG_SCC, (flags & READS_SCC) != 0);
    add(set, REG_M0, reads_m0(target, inst));
    add(set, REG_MODE, reads_mode(inst));
}

void isa_add_writes(isa_target target, const isa_inst *inst, isa_registers *set) {
    uint32_t flags = isa_opcodes[inst->opcode].flags;
    add_operand(target, &inst->dst, set);
    add_operand(target, &inst->sdst, set);
    if (flags & SWAPS)
        add_operand(target, &inst->src[0], set);
    if (flags & RELATIVE_DST)
        add_reach(inst, set);
    if (flags & WRITES_EXEC)
        add_exec(target, inst, set);
    add(set, REG_SCC, (flags & WRITES_SCC) != 0);
    add(set, REG_MODE, (flags & WRITES_MODE) != 0);
}
