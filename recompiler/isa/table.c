#include "recompiler/isa/table.h"

#include <string.h>

/* The ISA columns, each as one number. */
#define AT(encoding, number) ((encoding) << 16 | (number))
#define ENCODING_OF(column) ((column) >> 16)
#define NUMBER_OF(column) ((column)&0xffff)
#define NONE AT(ENC_NONE, 0)
#define SOP1(number) AT(ENC_SOP1, number)
#define SOP2(number) AT(ENC_SOP2, number)
#define SOPC(number) AT(ENC_SOPC, number)
#define SOPK(number) AT(ENC_SOPK, number)
#define SOPP(number) AT(ENC_SOPP, number)
#define SMEM(number) AT(ENC_SMEM, number)
#define VOP1(number) AT(ENC_VOP1, number)
#define VOP2(number) AT(ENC_VOP2, number)
#define VOPC(number) AT(ENC_VOPC, number)
#define VOP3(number) AT(ENC_VOP3, number)
#define VOP3P(number) AT(ENC_VOP3P, number)
#define VINTRP(number) AT(ENC_VINTRP, number)
#define DS(number) AT(ENC_DS, number)
#define MUBUF(number) AT(ENC_MUBUF, number)
#define MTBUF(number) AT(ENC_MTBUF, number)
#define FLAT(number) AT(ENC_FLAT, number)
#define GLOBAL(number) AT(ENC_GLOBAL, number)
#define SCRATCH(number) AT(ENC_SCRATCH, number)
#define MIMG(number) AT(ENC_MIMG, number)
#define EXP(number) AT(ENC_EXP, number)

#define ON(column) \
    { ENCODING_OF(column), NUMBER_OF(column) }

const isa_opcode_info isa_opcodes[OP_COUNT] = {
#define OP(mnemonic, gfx1030, gfx1013, gfx700, dst, sdst, src0, src1, src2, flags, ...) \
    {#mnemonic,   {ON(gfx1030), ON(gfx1013), ON(gfx700)},  TYPE_##dst,                  \
     TYPE_##sdst, {TYPE_##src0, TYPE_##src1, TYPE_##src2}, OP_FAMILY,                   \
     flags},
#include "recompiler/isa/opcodes.def"
#undef OP
};

#define SLOT(column, opcode) \
    ((column) == NONE ? OPCODE_SLOTS + (opcode) : OPCODE_SLOT(ENCODING_OF(column), NUMBER_OF(column)))

const uint16_t isa_opcode_slots[WC_ISA_COUNT][OPCODE_SLOTS + OP_COUNT] = {
#define OP(mnemonic, gfx1030, gfx1013, gfx700, ...)                                            \
    [WC_GFX1030][SLOT(gfx1030, OP_##mnemonic)] = OP_##mnemonic + 1,                            \
                               [WC_GFX1013][SLOT(gfx1013, OP_##mnemonic)] = OP_##mnemonic + 1, \
                               [WC_GFX700][SLOT(gfx700, OP_##mnemonic)] = OP_##mnemonic + 1,
#include "recompiler/isa/opcodes.def"
#undef OP
};

const char *const isa_family_names[FAMILY_COUNT] = {
    [FAMILY_SCALAR] = "scalar", [FAMILY_PROGRAM] = "program",
    [FAMILY_VECTOR] = "vector", [FAMILY_COMPARE] = "compare",
    [FAMILY_PACKED] = "packed", [FAMILY_LANES] = "lanes",
    [FAMILY_LDS] = "lds",       [FAMILY_SCALAR_MEMORY] = "scalar_memory",
    [FAMILY_BUFFER] = "buffer", [FAMILY_FLAT] = "flat",
    [FAMILY_IMAGE] = "image",   [FAMILY_GRAPHICS] = "graphics",
};

isa_opcode isa_find_opcode(const char *mnemonic) {
    isa_opcode opcode = 0;
    while (opcode < OP_COUNT && strcmp(isa_opcodes[opcode].mnemonic, mnemonic) != 0)
        opcode++;
    return opcode;
}
