/* From an encoding and a number to the opcode. */
#ifndef RECOMPILER_ISA_TABLE_H
#define RECOMPILER_ISA_TABLE_H

#include "recompiler/isa/isa.h"

/* VOP3's numbers have ten bits and come last; all others have at most eight. */
#define OPCODE_SLOT(encoding, number) (((encoding) == ENC_VOP3 ? ENC_COUNT : (encoding)) * 256 + (number))
enum { OPCODE_SLOTS = OPCODE_SLOT(ENC_VOP3, 1024) };

/* Each slot holds its opcode plus one, or 0. Those that an ISA lacks are parked past OPCODE_SLOTS. */
extern const uint16_t isa_opcode_slots[WC_ISA_COUNT][OPCODE_SLOTS + OP_COUNT];

#endif
