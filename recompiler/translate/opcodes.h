/* The opcode table's last column: how each opcode translates. */
#ifndef RECOMPILER_TRANSLATE_OPCODES_H
#define RECOMPILER_TRANSLATE_OPCODES_H

#include "recompiler/isa/isa.h"

struct translator;

/* Translates t->inst. */
void translate_instruction(struct translator *t);

/* NULL if the opcode is translated on that ISA, else the reason why not. */
const char *translate_refusal(wc_isa isa, isa_opcode opcode);

#endif
