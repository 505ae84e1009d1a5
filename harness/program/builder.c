#include "harness/program/builder.h"

#include "harness/support/memory.h"

code_operand constant(uint32_t value) {
    if (value <= 64)
        return reg(REG_ZERO + value);
    if (value >= (uint32_t)-16)
        return reg(REG_ZERO + 64 - value);
    return (code_operand){REG_LITERAL, value};
}

void set_operand(isa_inst *inst, isa_operand *slot, code_operand operand) {
    if (operand.code != REG_IMPLIED)
        slot->code = operand.code;
    if (operand.code == REG_LITERAL)
        inst->literal = operand.literal;
}

void emit_words(code_builder *builder, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        APPEND(builder->words, builder->count) = words[i];
}

static bool try_to_emit(code_builder *builder, const isa_inst *inst) {
    uint32_t words[ISA_MAX_WORDS];
    size_t count =
        isa_has_opcode(builder->target.isa, inst->opcode) ? isa_encode(builder->target, inst, words) : 0;
    emit_words(builder, words, count);
    return count > 0;
}

bool emit(code_builder *builder, const isa_inst *inst) {
    if (try_to_emit(builder, inst))
        return true;
    if (!builder->failed)
        builder->failed = isa_opcodes[inst->opcode].mnemonic;
    return false;
}

bool emit3(code_builder *builder, isa_opcode opcode, code_operand dst, code_operand a, code_operand b,
           code_operand c) {
    isa_inst inst = isa_blank(builder->target, opcode);
    set_operand(&inst, inst.dst.type == TYPE_NONE ? &inst.sdst : &inst.dst, dst);
    set_operand(&inst, &inst.src[0], a);
    set_operand(&inst, &inst.src[1], b);
    set_operand(&inst, &inst.src[2], c);
    if (inst.encoding >= ENC_VOP1 && inst.encoding <= ENC_VOPC) {
        if (try_to_emit(builder, &inst))
            return true;
        inst.encoding = ENC_VOP3;
    }
    return emit(builder, &inst);
}

bool emit2(code_builder *builder, isa_opcode opcode, code_operand dst, code_operand a, code_operand b) {
    return emit3(builder, opcode, dst, a, b, IMPLIED);
}

bool emit1(code_builder *builder, isa_opcode opcode, code_operand dst, code_operand a) {
    return emit3(builder, opcode, dst, a, IMPLIED, IMPLIED);
}

bool emit_immediate(code_builder *builder, isa_opcode opcode, int32_t immediate) {
    isa_inst inst = isa_blank(builder->target, opcode);
    inst.immediate = immediate;
    if (inst.encoding == ENC_SOPK && inst.src[0].type != TYPE_NONE)
        inst.src[0].code = REG_NULL;
    return emit(builder, &inst);
}

void emit_mask_move(code_builder *builder, code_operand dst, code_operand source) {
    emit1(builder, builder->target.wave_size == 64 ? OP_s_mov_b64 : OP_s_mov_b32, dst, source);
}

void emit_wait(code_builder *builder) {
    emit_immediate(builder, OP_s_waitcnt, 0);
    if (isa_has_opcode(builder->target.isa, OP_s_waitcnt_vscnt))
        emit_immediate(builder, OP_s_waitcnt_vscnt, 0);
}

size_t emit_branch(code_builder *builder, isa_opcode opcode) {
    size_t place = builder->count;
    emit_immediate(builder, opcode, 0);
    return place;
}

void aim_branch(code_builder *builder, size_t branch, size_t destination) {
    ptrdiff_t distance = (ptrdiff_t)destination - (ptrdiff_t)branch - 1;
    if (branch < builder->count && distance >= INT16_MIN && distance <= INT16_MAX)
        builder->words[branch] = (builder->words[branch] & 0xffff0000) | (uint16_t)distance;
    else if (!builder->failed)
        builder->failed = isa_opcodes[OP_s_branch].mnemonic;
}
