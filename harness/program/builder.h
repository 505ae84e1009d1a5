/* Writes guest code an instruction at a time, for any of the ISAs. */
#ifndef HARNESS_PROGRAM_BUILDER_H
#define HARNESS_PROGRAM_BUILDER_H

#include "recompiler/isa/isa.h"

/* It starts as {.target = target}; free `words` when done. */
typedef struct code_builder {
    isa_target target;
    uint32_t *words;
    size_t count;
    const char *failed; /* the mnemonic of the first instruction that the target could not encode */
} code_builder;

/* A register by its REG_* code, or a constant. */
typedef struct code_operand {
    uint16_t code;
    uint32_t literal;
} code_operand;

enum { REG_IMPLIED = REG_COUNT };

static inline code_operand reg(unsigned code) {
    return (code_operand){.code = (uint16_t)code};
}

static inline code_operand vgpr(unsigned number) {
    return reg(REG_V0 + number);
}

/* Leaves an operand as isa_blank made it: absent, or implied. */
#define IMPLIED reg(REG_IMPLIED)

/* An inline integer where there is one, else a literal. */
code_operand constant(uint32_t value);

void set_operand(isa_inst *inst, isa_operand *slot, code_operand operand);

/* Each returns false, adds nothing and sets `failed` where the target has no such form. */
bool emit(code_builder *builder, const isa_inst *inst);
/* A scalar or vector ALU instruction, in the shortest encoding that takes these operands. A compare's `dst`
 * is its mask. */
bool emit1(code_builder *builder, isa_opcode opcode, code_operand dst, code_operand a);
bool emit2(code_builder *builder, isa_opcode opcode, code_operand dst, code_operand a, code_operand b);
bool emit3(code_builder *builder, isa_opcode opcode, code_operand dst, code_operand a, code_operand b,
           code_operand c);
/* SOPP, or SOPK with no register. */
bool emit_immediate(code_builder *builder, isa_opcode opcode, int32_t immediate);

void emit_words(code_builder *builder, const uint32_t *words, size_t count);

/* s_mov_b32 in wave32, s_mov_b64 in wave64. */
void emit_mask_move(code_builder *builder, code_operand dst, code_operand source);

/* Waits until every memory access has finished. */
void emit_wait(code_builder *builder);

/* Emits a branch and returns its place, for aim_branch. Places are word indices, like `count`. */
size_t emit_branch(code_builder *builder, isa_opcode opcode);
void aim_branch(code_builder *builder, size_t branch, size_t destination);

#endif
