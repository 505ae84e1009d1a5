/* What an opcode's translation has to work with. Operand fetch, input modifiers, SDWA, DPP, EXEC and
 * write-back are behind these calls, so that an opcode's own part is only its operation.
 *
 * The last column of the opcode table is one of
 *   DO(handler, a, b, c)  call `void handler(translator *)`, with up to three small constants in `arg`
 *   NOTHING               the instruction has no effect that a program can see
 *   REFUSE("why") */
#ifndef RECOMPILER_TRANSLATE_TRANSLATE_H
#define RECOMPILER_TRANSLATE_TRANSLATE_H

#include "recompiler/ir/build.h"
#include "recompiler/isa/isa.h"
#include "recompiler/translate/registers.h"

typedef struct translator {
    ir_program *ir;
    const wc_options *options;
    isa_target target;
    uint32_t lowerings; /* bit N: wc_lowering N has been used */

    const isa_inst *inst;
    const uint16_t *arg;

    register_file registers;
    ir_value wave;   /* its index in the guest workgroup */
    ir_value active; /* EXEC's bit for this lane, or 0 until it is next needed */

    /* Of the current instruction. */
    ir_value fetched;      /* the value of REG_FETCHED */
    ir_value dpp_writes;   /* whether DPP lets this lane write */
    ir_value branch_taken; /* what a branch or a jump leaves for the control flow to follow */
    ir_value jump_address;
} translator;

/* Gives up on the shader, naming the current instruction's offset, words and mnemonic. */
_Noreturn void tr_refuse(translator *t, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* ---- Registers, by REG_* code (operands.c). SCC is a boolean, and all others are words ---- */

ir_value tr_read(translator *t, unsigned code);

/* A VGPR changes only in the lanes that EXEC has on. */
void tr_write(translator *t, unsigned code, ir_value value);

/* Whether EXEC has this lane on. */
ir_value tr_active(translator *t);

/* A word or a pair in consecutive registers. */
ir_value tr_read_span(translator *t, unsigned code, unsigned dwords);
void tr_write_span(translator *t, unsigned code, ir_value value);

/* A word in wave32, a pair in wave64. */
ir_value tr_read_mask(translator *t, unsigned code);

/* The given bits of MODE; a constant unless the program sets them from a run-time value. */
ir_value tr_mode(translator *t, uint32_t bits);

/* ---- Operands ---- */

/* One dword of an operand, register or constant, with no modifier applied. A VGPR's is right only in the
 * lanes that EXEC has on: to look across lanes, use tr_read. */
ir_value tr_dword(translator *t, const isa_operand *operand, unsigned index);

/* src[index] by its type, after DPP, SDWA, op_sel, abs and neg:
 *   16 bits    the low half of a word, extended by sign for TYPE_I16 and by zeros otherwise
 *   packed     a word whose halves are the ones picked by op_sel and op_sel_hi, after neg and neg_hi
 *   32 bits    a word
 *   64 bits    a pair
 *   128 bits   a quad
 *   TYPE_MASK  this lane's bit, as a boolean */
ir_value tr_source(translator *t, unsigned index);

/* The same for an operand that the caller has altered, say by giving it another type. */
ir_value tr_operand(translator *t, const isa_operand *operand);

/* Writes dst by its type, under SDWA's dst_sel and op_sel. A 16-bit result is the low half of `value`, and
 * leaves the register's other half alone. omod and clamp come first, and are the caller's. */
void tr_result(translator *t, ir_value value);

/* What tr_result would make of a register that holds `old`. */
ir_value tr_merge_result(translator *t, ir_value value, ir_value old);

/* Writes a boolean to a mask, with 0 for the lanes that are off. */
void tr_mask_result(translator *t, unsigned code, ir_value bit);

#endif
