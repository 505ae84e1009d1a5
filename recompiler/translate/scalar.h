/* The handlers of the scalar ALU (scalar.c) and of program control (program.c). Each scalar one serves the
 * 32-bit and 64-bit opcodes, and those with a 16-bit constant. */
#ifndef RECOMPILER_TRANSLATE_SCALAR_H
#define RECOMPILER_TRANSLATE_SCALAR_H

#include "recompiler/translate/translate.h"

/* Variations on an operation. */
enum { NOT_FIRST = 1, NOT_SECOND = 2, NOT_RESULT = 4, SWAPPED = 8 };
enum { SAVE_OLD_EXEC, SAVE_NEW_EXEC };

/* Their constants are in brackets. */
void tr_s_move(translator *t);
void tr_s_select(translator *t);
void tr_s_unary(translator *t);     /* (ir_op, variations) */
void tr_s_binary(translator *t);    /* (ir_op, variations) */
void tr_s_exec(translator *t);      /* (ir_op, variations, SAVE_*) */
void tr_s_carry(translator *t);     /* (IR_ADD or IR_SUB) */
void tr_s_overflow(translator *t);  /* (IR_ADD or IR_SUB) */
void tr_s_shift_add(translator *t); /* (count) */
void tr_s_extreme(translator *t);   /* (ir_op that compares, variations) */
void tr_s_compare(translator *t);   /* (ir_op, variations) */
void tr_s_abs(translator *t);
void tr_s_test_bit(translator *t); /* (the value that sets SCC) */
void tr_s_set_bit(translator *t);  /* (its new value) */
void tr_s_field_mask(translator *t);
void tr_s_field(translator *t);  /* (IR_SHR or IR_SAR) */
void tr_s_extend(translator *t); /* (width) */
void tr_s_leading_bits(translator *t);
void tr_s_pack(translator *t); /* (the offsets of the two halves) */
void tr_s_whole_quads(translator *t);
void tr_s_quad_mask(translator *t);
void tr_s_replicate(translator *t);

void tr_branch(translator *t);    /* (IR_TRUE or IR_FALSE) */
void tr_branch_on(translator *t); /* (REG_SCC, REG_VCC_LO or REG_EXEC_LO, whether on set bits) */
void tr_get_pc(translator *t);
void tr_call(translator *t);
void tr_jump(translator *t);
void tr_subvector_begin(translator *t);
void tr_subvector_end(translator *t);
void tr_barrier(translator *t);
void tr_wait(translator *t);
void tr_get_register(translator *t);
void tr_set_register(translator *t);
void tr_set_mode_field(translator *t); /* (its offset) */

#endif
