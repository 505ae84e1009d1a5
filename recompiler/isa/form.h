/* What the decoder, the encoder and the printer share: how an encoding is marked, and what follows from an
 * instruction's fields. */
#ifndef RECOMPILER_ISA_FORM_H
#define RECOMPILER_ISA_FORM_H

#include "recompiler/isa/isa.h"

/* In src0 of a short vector encoding, these say that a second word follows. */
enum { CODE_DPP8 = 233, CODE_DPP8_FETCH_INACTIVE = 234, CODE_SDWA = 249, CODE_DPP16 = 250 };
enum { CODE_MINUS_16 = 208, CODE_INVERSE_2PI = 248 };

enum {
    SDWA_NAMES_SDST_BIT = 47,
    SDWA_SELECTS = 7, /* the field counts from byte 0 and ends at the dword, where isa_select starts */
    SMRD_IMMEDIATE = 1 << 8,
    MIMG_NSA_LOW = 1,
};

/* Where the long forms of the short encodings start among VOP3's numbers. */
enum {
    LONG_VOPC = 0,
    LONG_VOP2 = 0x100,
    LONG_ONLY = 0x140,
    LONG_VOP1 = 0x180,
    LONG_VINTRP = 0x200,
    LONG_END = 0x204
};

typedef struct isa_format {
    uint32_t mark; /* the bits that name the encoding */
    uint8_t words;
    uint8_t number_low, number_width;
    bool number_is_split; /* one more bit of the number lies apart, */
    uint8_t number_top;   /* here */
} isa_format;

extern const isa_format isa_gfx10_formats[ENC_COUNT], isa_gfx700_formats[ENC_COUNT];

static inline const isa_format *isa_format_of(wc_isa isa, isa_encoding encoding) {
    return isa == WC_GFX700 ? &isa_gfx700_formats[encoding] : &isa_gfx10_formats[encoding];
}

static inline uint32_t isa_field(uint64_t bits, unsigned low, unsigned width) {
    return (uint32_t)(bits >> low) & ((1U << width) - 1);
}

static inline bool isa_is_short_vector(isa_encoding encoding) {
    return encoding >= ENC_VOP1 && encoding <= ENC_VOPC;
}

static inline bool isa_is_vector_alu(const isa_inst *inst) {
    return inst->encoding >= ENC_VOP1 && inst->encoding <= ENC_VOP3P &&
           isa_opcodes[inst->opcode].family != FAMILY_GRAPHICS;
}

static inline bool isa_is_mix(isa_opcode opcode) {
    return opcode == OP_v_fma_mix_f32 || opcode == OP_v_fma_mixlo_f16 || opcode == OP_v_fma_mixhi_f16;
}

static inline bool isa_is_quad_sad(isa_opcode opcode) {
    return opcode == OP_v_qsad_pk_u16_u8 || opcode == OP_v_mqsad_pk_u16_u8 || opcode == OP_v_mqsad_u32_u8;
}

static inline bool isa_is_ray_test(isa_opcode opcode) {
    return opcode == OP_image_bvh_intersect_ray || opcode == OP_image_bvh64_intersect_ray;
}

static inline bool isa_is_image_compare_swap(isa_opcode opcode) {
    return opcode == OP_image_atomic_cmpswap || opcode == OP_image_atomic_fcmpswap;
}

/* Once the fields are known: resizes or drops the operands of a memory instruction or an export. */
void isa_fit_operands(isa_target target, isa_inst *inst);

/* How many registers hold an image instruction's address. On gfx700 the descriptor decides; this is the most.
 */
unsigned isa_image_address_dwords(wc_isa isa, const isa_inst *inst);

/* isa_encode, but for any form whose fields fit. Returns NULL, or why they do not. `decoded` gets the
 * instruction as the decoder sees it. */
const char *isa_pack(isa_target target, const isa_inst *inst, uint32_t words[ISA_MAX_WORDS],
                     isa_inst *decoded);

/* The rules that isa_check adds, for a decoded instruction. */
const char *isa_broken_rule(isa_target target, const isa_inst *inst);

#endif
