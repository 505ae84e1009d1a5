/* The printer's parts. */
#ifndef RECOMPILER_ISA_PRINT_H
#define RECOMPILER_ISA_PRINT_H

#include "recompiler/isa/layout.h"

typedef struct isa_printer {
    isa_target target;
    const isa_inst *inst;
    unsigned operands; /* printed so far */
    size_t length;
    char text[ISA_MAX_TEXT];
} isa_printer;

void isa_put(isa_printer *p, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Starts the next operand. */
void isa_put_separator(isa_printer *p);

/* Prints nothing for an absent operand. */
void isa_put_operand(isa_printer *p, const isa_operand *operand);

void isa_put_flag(isa_printer *p, bool set, const char *name);

void isa_put_vector(isa_printer *p);
void isa_put_graphics(isa_printer *p);
void isa_put_memory(isa_printer *p);

/* Whether llvm-mc 14 assembles the printed text to the same instruction. */
bool isa_llvm_can_spell(isa_target target, const isa_inst *inst);

/* The width that llvm-mc wants of an image address in consecutive registers. */
unsigned isa_llvm_address_dwords(isa_target target, const isa_inst *inst);

#endif
