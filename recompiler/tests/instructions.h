/* Seeded instructions for the tests of the decoder, the encoder and the printer. */
#ifndef RECOMPILER_TESTS_INSTRUCTIONS_H
#define RECOMPILER_TESTS_INSTRUCTIONS_H

#include "recompiler/isa/isa.h"

enum { TARGET_COUNT = 4, FORM_COUNT = 5 };

/* Each ISA in wave64, then gfx1030 in wave32. */
extern const isa_target test_targets[TARGET_COUNT];

/* The opcode in its shortest encoding, then as VOP3, SDWA, DPP16 and DPP8. Returns false if it lacks that
 * form. */
bool plain_form(isa_target target, isa_opcode opcode, unsigned form, isa_inst *inst);

/* Changes bits and operands at random, as long as the words still decode to the same opcode. */
void mutate_form(isa_target target, unsigned short seed[3], isa_inst *inst);

#endif
