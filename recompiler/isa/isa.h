/* Guest instructions as data: the opcode table, and the way from machine words to fields and back.
 * This is all that the recompiler, the CPU model and the harness share; it holds no semantics. */
#ifndef RECOMPILER_ISA_ISA_H
#define RECOMPILER_ISA_ISA_H

#include "wavecheck.h"

typedef enum isa_opcode {
#define OP(mnemonic, ...) OP_##mnemonic,
#include "recompiler/isa/opcodes.def"
#undef OP
    OP_COUNT,
} isa_opcode;

typedef enum isa_encoding {
    ENC_NONE, /* the ISA lacks the opcode */
    ENC_SOP1,
    ENC_SOP2,
    ENC_SOPC,
    ENC_SOPK,
    ENC_SOPP,
    ENC_SMEM, /* SMRD on gfx700 */
    ENC_VOP1,
    ENC_VOP2,
    ENC_VOPC,
    ENC_VOP3,
    ENC_VOP3P,
    ENC_VINTRP,
    ENC_DS,
    ENC_MUBUF,
    ENC_MTBUF,
    ENC_FLAT,
    ENC_GLOBAL,
    ENC_SCRATCH,
    ENC_MIMG,
    ENC_EXP,
    ENC_COUNT,
} isa_encoding;

typedef enum isa_type {
    TYPE_NONE,
    TYPE_I16,
    TYPE_U16,
    TYPE_F16,
    TYPE_B32,
    TYPE_I32,
    TYPE_U32,
    TYPE_F32,
    TYPE_PK_I16,
    TYPE_PK_U16,
    TYPE_PK_F16,
    TYPE_B64,
    TYPE_I64,
    TYPE_U64,
    TYPE_F64,
    TYPE_B96,
    TYPE_B128,
    TYPE_B256,
    TYPE_B512,
    TYPE_MASK, /* a bit per lane: one SGPR in wave32, two in wave64 */
    TYPE_COUNT,
} isa_type;

/* One for each file of the table. */
typedef enum isa_family {
    FAMILY_SCALAR,
    FAMILY_PROGRAM,
    FAMILY_VECTOR,
    FAMILY_COMPARE,
    FAMILY_PACKED,
    FAMILY_LANES,
    FAMILY_LDS,
    FAMILY_SCALAR_MEMORY,
    FAMILY_BUFFER,
    FAMILY_FLAT,
    FAMILY_IMAGE,
    FAMILY_GRAPHICS,
    FAMILY_COUNT,
} isa_family;

/* What an opcode's encoding and types do not tell. */
typedef enum isa_flag {
    READS_SCC = 1 << 0,
    WRITES_SCC = 1 << 1,
    READS_EXEC = 1 << 2, /* said only of scalar opcodes */
    WRITES_EXEC = 1 << 3,
    READS_VCC = 1 << 4, /* though it is no operand */
    READS_M0 = 1 << 5,
    WRITES_MODE = 1 << 6,
    READS_DST = 1 << 7,    /* some or all of dst may be left as it was */
    ACCUMULATES = 1 << 8,  /* src[2] is dst */
    LITERAL_SRC0 = 1 << 9, /* that source is always the literal */
    LITERAL_SRC1 = 1 << 10,
    LITERAL_SRC2 = 1 << 11,
    RELATIVE_SRC = 1 << 12, /* M0 is added to the register's number */
    RELATIVE_DST = 1 << 13,
    SWAPS = 1 << 14,     /* src[0] is written too */
    IS_BRANCH = 1 << 15, /* `immediate` counts words from the next instruction */
    IS_JUMP = 1 << 16,   /* the target comes from registers */
    ENDS_PROGRAM = 1 << 17,
    NO_IMMEDIATE = 1 << 18,
    CROSSES_LANES = 1 << 19,
    SCALAR_DST = 1 << 20,   /* a vector opcode whose dst is an SGPR */
    NO_VOP3 = 1 << 21,      /* a short encoding has no long form */
    NO_EXTENSION = 1 << 22, /* neither SDWA nor DPP */
    HAS_CLAMP = 1 << 23,    /* said only of integer opcodes outside VOP3P */
    IS_ATOMIC = 1 << 24,    /* outside DS, it has a dst only with glc */
    TWO_OFFSETS = 1 << 25,
    GDS_ONLY = 1 << 26,
    IMAGE_LOD = 1 << 27, /* a mip level, LOD or clamp follows the coordinates */
    IMAGE_GRADIENTS = 1 << 28,
    IMAGE_G16 = 1 << 29,
    IMAGE_SAMPLER = 1 << 30,
} isa_flag;

/* Operand codes. On gfx700, s104 and s105 are FLAT_SCRATCH, and the first four TTMPs are TBA and TMA. */
enum {
    REG_S0 = 0,
    SGPR_COUNT = 106,
    REG_VCC_LO = 106,
    REG_VCC_HI = 107,
    REG_TTMP0 = 108,
    REG_M0 = 124,
    REG_NULL = 125,
    REG_EXEC_LO = 126,
    REG_EXEC_HI = 127,
    REG_ZERO = 128, /* 128 to 208 are the integers 0 to 64 and -1 to -16 */
    REG_MODE = 209, /* no instruction encodes this one; it stands for MODE in register sets */
    REG_SHARED_BASE = 235,
    REG_SHARED_LIMIT = 236,
    REG_PRIVATE_BASE = 237,
    REG_PRIVATE_LIMIT = 238,
    REG_HALF = 240, /* 240 to 248 are the inline floats */
    REG_VCCZ = 251,
    REG_EXECZ = 252,
    REG_SCC = 253,
    REG_LITERAL = 255,
    REG_V0 = 256,
    REG_COUNT = 512,
};

/* The part of a register that SDWA picks. */
typedef enum isa_select {
    SEL_DWORD,
    SEL_BYTE0,
    SEL_BYTE1,
    SEL_BYTE2,
    SEL_BYTE3,
    SEL_WORD0,
    SEL_WORD1
} isa_select;
typedef enum isa_unused { UNUSED_PAD, UNUSED_SEXT, UNUSED_PRESERVE } isa_unused;
typedef enum isa_extension { EXT_NONE, EXT_SDWA, EXT_DPP16, EXT_DPP8 } isa_extension;
typedef enum isa_omod { OMOD_NONE, OMOD_MUL2, OMOD_MUL4, OMOD_DIV2 } isa_omod;

typedef enum isa_dim {
    DIM_1D,
    DIM_2D,
    DIM_3D,
    DIM_CUBE,
    DIM_1D_ARRAY,
    DIM_2D_ARRAY,
    DIM_2D_MSAA,
    DIM_2D_MSAA_ARRAY,
} isa_dim;

typedef struct isa_operand {
    uint16_t code;  /* REG_*: the first register, or a constant */
    uint8_t type;   /* isa_type; TYPE_NONE where the instruction has no such operand */
    uint8_t dwords; /* how many registers it spans */
    uint8_t select; /* isa_select */
    bool neg : 1;   /* neg_lo in VOP3P */
    bool abs : 1;
    bool neg_hi : 1;
    bool sext : 1;
    bool op_sel : 1;
    bool op_sel_hi : 1;
} isa_operand;

enum { ISA_MAX_WORDS = 5, ISA_MAX_IMAGE_ADDRESSES = 13 };

/* Operands that an encoding only implies are spelt out: VCC as the result of a short compare, as a carry, and
 * as the mask of v_cndmask_b32; the destination as src[2] of v_fmac and its kin; the literal of v_fmamk and
 * v_fmaak.
 *
 *                      dst      sdst         src[0]    src[1]    src[2]      src[3]
 *   scalar ALU         result                first     second
 *   SOPK               result                register it reads (the constant is `immediate`)
 *   vector ALU         result   carry out    first     second    third, or carry in / mask
 *   compare                     mask         first     second
 *   SMEM               result                base      soffset   data stored
 *   DS                 result                address   data0     data1
 *   MUBUF, MTBUF       result                vaddr     data      descriptor  soffset
 *   FLAT and its kin   result                vaddr     data      saddr
 *   MIMG               result                vaddr     data      descriptor  sampler
 *
 * The code of an absent saddr, or of SMEM's absent soffset, is REG_NULL.
 */
typedef struct isa_inst {
    uint16_t opcode;  /* isa_opcode */
    uint8_t encoding; /* isa_encoding, as encoded: ENC_VOP3 for the long form of a short opcode */
    uint8_t words;    /* its length */
    uint32_t offset;  /* in bytes, from the start of the code */
    uint32_t literal; /* for an operand that is REG_LITERAL */
    int32_t
        immediate; /* SOPK and SOPP: simm16, sign-extended. Memory: the byte offset. DS: offset1:offset0 */
    isa_operand dst, sdst, src[4];
    union {
        struct {
            uint8_t extension;  /* isa_extension */
            uint8_t omod;       /* isa_omod */
            uint8_t dst_unused; /* isa_unused */
            bool clamp;
            uint32_t dpp_control; /* DPP16's dpp_ctrl, or DPP8's eight 3-bit lanes */
            uint8_t row_mask, bank_mask;
            bool bound_ctrl, fetch_inactive;
        } alu;
        struct {
            bool glc, slc, dlc, gds, lds, tfe, lwe, offen, idxen, addr64;
            bool unorm, da, r128, a16, d16;
            uint8_t format; /* MTBUF. gfx10: the unified format; gfx700: nfmt << 4 | dfmt */
            uint8_t dmask, dim;
            uint8_t address_count;                      /* MIMG with NSA: the addresses listed, else 0 */
            uint8_t addresses[ISA_MAX_IMAGE_ADDRESSES]; /* VGPR numbers */
            uint8_t probe;                              /* s_atc_probe's kind of access */
        } memory;
        struct {
            uint8_t target, enabled; /* exp */
            bool compressed, done, valid_mask;
            uint8_t attribute, channel, parameter; /* interpolation */
            bool high, clamp;
            uint8_t omod;
        } graphics;
    };
} isa_inst;

typedef struct isa_target {
    wc_isa isa;
    uint32_t wave_size;
} isa_target;

typedef struct isa_opcode_info {
    const char *mnemonic;
    struct {
        uint8_t encoding; /* isa_encoding: the shortest that it has */
        uint16_t number;
    } on[WC_ISA_COUNT];
    uint8_t dst, sdst, src[3]; /* isa_type */
    uint8_t family;            /* isa_family */
    uint32_t flags;            /* isa_flag */
} isa_opcode_info;

extern const isa_opcode_info isa_opcodes[OP_COUNT];
extern const char *const isa_family_names[FAMILY_COUNT];

/* Returns OP_COUNT for a name that no ISA has. */
isa_opcode isa_find_opcode(const char *mnemonic);

static inline bool isa_has_opcode(wc_isa isa, isa_opcode opcode) {
    return isa_opcodes[opcode].on[isa].encoding != ENC_NONE;
}

static inline bool isa_is_float(isa_type type) {
    return type == TYPE_F16 || type == TYPE_F32 || type == TYPE_PK_F16 || type == TYPE_F64;
}

static inline bool isa_is_16_bit(isa_type type) {
    return type >= TYPE_I16 && type <= TYPE_F16;
}

/* Decodes the instruction at code[index]. Returns NULL, or why those words are no instruction; even then
 * `offset` and `words` say which words are meant, and `opcode` is OP_COUNT unless it was recognised. */
const char *isa_decode(isa_target target, const uint32_t *code, size_t code_words, size_t index,
                       isa_inst *inst);

/* An opcode in its shortest encoding, with operand types, widths and implied operands filled in. Its
 * registers are v0 or s0. For a long form, set `encoding` to ENC_VOP3. */
isa_inst isa_blank(isa_target target, isa_opcode opcode);

/* Returns the number of words written, or 0 if the target has no such form. It works out types, widths and
 * length anew. Where operands share a field, dst stands for an accumulator, and the data for a result. */
size_t isa_encode(isa_target target, const isa_inst *inst, uint32_t words[ISA_MAX_WORDS]);

/* Returns NULL, or why isa_encode refuses the form. It is stricter than the decoder: it also refuses what
 * the manual forbids or gives no meaning, such as too many scalar sources, or neg on an integer. */
const char *isa_check(isa_target target, const isa_inst *inst);

/* Writes the instruction as llvm-mc spells it. A form that llvm-mc cannot spell comes out as `.long` with the
 * text in a comment. ISA_MAX_TEXT bytes are always enough. */
enum { ISA_MAX_TEXT = 256 };
void isa_print(isa_target target, const isa_inst *inst, char *text, size_t size);

/* True for an inline constant or a literal. Its bits go to `value`: 64 for a 64-bit type, else the 32 that
 * the operand's selects and op_sel pick from. */
bool isa_constant(const isa_inst *inst, const isa_operand *operand, uint64_t *value);

typedef struct isa_registers {
    uint64_t bits[REG_COUNT / 64];
} isa_registers;

static inline bool isa_has_register(const isa_registers *set, unsigned code) {
    return (set->bits[code / 64] >> (code % 64)) & 1;
}

/* Adds every register that the instruction may read, or may write, be it named or implied (EXEC, VCC, SCC,
 * M0, MODE). A relative move adds all that it could reach. */
void isa_add_reads(isa_target target, const isa_inst *inst, isa_registers *set);
void isa_add_writes(isa_target target, const isa_inst *inst, isa_registers *set);

#endif
