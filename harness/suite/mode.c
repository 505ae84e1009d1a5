#include "harness/suite/mode.h"

uint32_t mode_arithmetic_bits(wc_isa isa) {
    return (2 * WC_MODE_IEEE - 1) | (isa == WC_GFX700 ? 0 : WC_MODE_FP16_OVFL);
}

uint32_t mode_draw(wc_isa isa, random_state *rng) {
    return (uint32_t)rng_next(rng) & mode_arithmetic_bits(isa);
}

static void emit_setreg(code_builder *code, isa_opcode opcode, code_operand value) {
    enum { HWREG_MODE = 1, SIZE_SHIFT = 11 };
    unsigned size = 32 - __builtin_clz(mode_arithmetic_bits(code->target.isa));
    isa_inst inst = isa_blank(code->target, opcode);
    inst.immediate = (int16_t)(HWREG_MODE | (size - 1) << SIZE_SHIFT);
    set_operand(&inst, &inst.src[0], value);
    emit(code, &inst);
    emit_immediate(code, OP_s_nop, 1); /* the silicon needs two cycles before the new value counts */
}

void mode_emit_from_register(code_builder *code, unsigned sgpr) {
    emit_setreg(code, OP_s_setreg_b32, reg(sgpr));
}

void mode_emit_constant(code_builder *code, uint32_t mode, random_state *rng) {
    if (code->target.isa == WC_GFX700 || rng_one_in(rng, 2)) {
        emit_setreg(code, OP_s_setreg_imm32_b32, (code_operand){REG_LITERAL, mode});
        return;
    }
    emit_immediate(code, OP_s_round_mode, (int32_t)(mode & 15));
    emit_immediate(code, OP_s_denorm_mode, (int32_t)(mode >> 4 & 15));
}
