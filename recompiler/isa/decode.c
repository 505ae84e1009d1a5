/* Machine words to fields. Any words are safe: what decodes names only registers that exist. */
#include "recompiler/isa/layout.h"
#include "recompiler/isa/table.h"

#include <string.h>

static const char truncated[] = "the code ends in the middle of the instruction";

static isa_encoding encoding_of(wc_isa isa, uint32_t word) {
    static const uint8_t gfx10[16] = {ENC_NONE, ENC_NONE, ENC_VINTRP, ENC_VOP3P, ENC_NONE,  ENC_VOP3,
                                      ENC_DS,   ENC_FLAT, ENC_MUBUF,  ENC_NONE,  ENC_MTBUF, ENC_NONE,
                                      ENC_MIMG, ENC_SMEM, ENC_EXP,    ENC_NONE};
    static const uint8_t gfx700[16] = {ENC_SMEM, ENC_SMEM, ENC_VINTRP, ENC_NONE, ENC_VOP3,  ENC_NONE,
                                       ENC_DS,   ENC_FLAT, ENC_MUBUF,  ENC_NONE, ENC_MTBUF, ENC_NONE,
                                       ENC_MIMG, ENC_NONE, ENC_EXP,    ENC_NONE};
    static const uint8_t segments[4] = {ENC_FLAT, ENC_SCRATCH, ENC_GLOBAL, ENC_NONE};
    if (word < 0x80000000)
        return word < 0x7c000000 ? ENC_VOP2 : word < 0x7e000000 ? ENC_VOPC : ENC_VOP1;
    if (word < 0xbe800000)
        return word < 0xb0000000 ? ENC_SOP2 : ENC_SOPK;
    if (word < 0xc0000000)
        return word < 0xbf000000 ? ENC_SOP1 : word < 0xbf800000 ? ENC_SOPC : ENC_SOPP;
    if (isa == WC_GFX700)
        return gfx700[isa_field(word, 26, 4)];
    isa_encoding encoding = gfx10[isa_field(word, 26, 4)];
    return encoding == ENC_FLAT ? segments[isa_field(word, 14, 2)] : encoding;
}

static unsigned long_form_slot(unsigned number) {
    if (number < LONG_VOP2)
        return OPCODE_SLOT(ENC_VOPC, number - LONG_VOPC);
    if (number < LONG_ONLY)
        return OPCODE_SLOT(ENC_VOP2, number - LONG_VOP2);
    if (number >= LONG_VOP1 && number < LONG_VINTRP)
        return OPCODE_SLOT(ENC_VOP1, number - LONG_VOP1);
    if (number >= LONG_VINTRP && number < LONG_END)
        return OPCODE_SLOT(ENC_VINTRP, number - LONG_VINTRP);
    return OPCODE_SLOT(ENC_VOP3, number);
}

static unsigned slot_of(isa_encoding encoding, const isa_format *format, uint64_t bits) {
    unsigned number = isa_field(bits, format->number_low, format->number_width);
    if (format->number_is_split)
        number |= isa_field(bits, format->number_top, 1) << format->number_width;
    return encoding == ENC_VOP3 ? long_form_slot(number) : OPCODE_SLOT(encoding, number);
}

static isa_extension extension_of(unsigned src0) {
    switch (src0) {
    case CODE_SDWA: return EXT_SDWA;
    case CODE_DPP16: return EXT_DPP16;
    case CODE_DPP8:
    case CODE_DPP8_FETCH_INACTIVE: return EXT_DPP8;
    default: return EXT_NONE;
    }
}

static inline void set_code(isa_operand *operand, unsigned code) {
    if (operand->type != TYPE_NONE)
        operand->code = code;
}

/* The reserved value stays out of isa_select's range. */
static inline void set_select(isa_operand *operand, unsigned field) {
    if (operand->type != TYPE_NONE)
        operand->select = field < SDWA_SELECTS ? (field + 1) % SDWA_SELECTS : field;
}

static void unpack(isa_layout layout, uint64_t bits, isa_inst *inst) {
#define VALUE(member, low, width) (inst->member = isa_field(bits, low, width))
#define SIGNED(member, low, width) \
    (inst->member = (int32_t)((int64_t)(bits << (64 - (low) - (width))) >> (64 - (width))))
#define SCALAR(operand, low, width) set_code(&inst->operand, isa_field(bits, low, width))
#define SOURCE(operand, low) set_code(&inst->operand, isa_field(bits, low, 9))
#define VGPR(operand, low) set_code(&inst->operand, REG_V0 + isa_field(bits, low, 8))
#define ALIGNED(operand, low, width, by) set_code(&inst->operand, isa_field(bits, low, width) * (by))
#define SDWA_SOURCE(operand, low, bit) \
    set_code(&inst->operand, (isa_field(bits, bit, 1) ? 0 : REG_V0) + isa_field(bits, low, 8))
#define SELECT(operand, low) set_select(&inst->operand, isa_field(bits, low, 3))
#define LAYOUT(name, ...) \
    case LAYOUT_##name: __VA_ARGS__; break;
    switch (layout) {
#include "recompiler/isa/layouts.def"
    }
}

static const char *scalar_register_fault(wc_isa isa, unsigned code, unsigned dwords) {
    if (code == REG_NULL)
        return isa == WC_GFX700 ? "an operand has a reserved code"
               : dwords > 2     ? "null is too narrow for an operand"
                                : NULL;
    unsigned end = code < REG_VCC_LO ? SGPR_COUNT
                   : code < REG_TTMP0 || code > REG_M0 || (isa == WC_GFX700 && code < REG_TTMP0 + 4)
                       ? (code | 1) + 1
                   : code < REG_M0 ? REG_M0
                                   : REG_NULL;
    if (code + dwords > end)
        return "an operand runs past the last register of its kind";
    return code % (dwords > 2 ? 4 : dwords) ? "a scalar operand is not aligned" : NULL;
}

static const char *constant_fault(wc_isa isa, const isa_operand *operand) {
    unsigned code = operand->code;
    bool gfx10_only = code == CODE_INVERSE_2PI || (code >= REG_SHARED_BASE && code <= REG_PRIVATE_LIMIT);
    bool on_all = code <= CODE_MINUS_16 || (code >= REG_HALF && code < CODE_INVERSE_2PI) ||
                  (code >= REG_VCCZ && code <= REG_SCC) || code == REG_LITERAL;
    if (!on_all && !(gfx10_only && isa != WC_GFX700))
        return "an operand has a code that is reserved, or only for pixel shaders";
    return operand->dwords > 2 ? "a constant is too narrow for an operand" : NULL;
}

static inline const char *operand_fault(wc_isa isa, const isa_operand *operand) {
    unsigned code = operand->code, dwords = operand->dwords;
    if (code >= REG_V0)
        return code + dwords > REG_COUNT    ? "an operand runs past v255"
               : operand->type == TYPE_MASK ? "a lane mask is in a VGPR"
                                            : NULL;
    if (dwords == 0 || (dwords == 1 && code < REG_NULL))
        return NULL;
    return code < REG_ZERO ? scalar_register_fault(isa, code, dwords) : constant_fault(isa, operand);
}

static bool is_constant(const isa_operand *operand) {
    return operand->code >= REG_ZERO && operand->code < REG_V0;
}

static const char *operands_fault(wc_isa isa, const isa_inst *inst) {
    if (is_constant(&inst->dst) || is_constant(&inst->sdst))
        return "the destination is a constant";
    const char *fault = operand_fault(isa, &inst->dst);
    fault = fault ? fault : operand_fault(isa, &inst->sdst);
    fault = fault ? fault : operand_fault(isa, &inst->src[0]);
    fault = fault ? fault : operand_fault(isa, &inst->src[1]);
    fault = fault ? fault : operand_fault(isa, &inst->src[2]);
    return fault ? fault : operand_fault(isa, &inst->src[3]);
}

static bool is_dpp16_control(unsigned control) {
    bool shifts_row = control > 0x100 && control < 0x130 && control % 16 != 0;
    return control < 0x100 || shifts_row || control == 0x140 || control == 0x141 ||
           (control >= 0x150 && control < 0x170);
}

static const char *finish_extension(uint64_t bits, isa_inst *inst) {
    const isa_opcode_info *info = &isa_opcodes[inst->opcode];
    if ((info->flags & (NO_EXTENSION | LITERAL_SRC1 | LITERAL_SRC2)) || inst->dst.dwords > 1 ||
        inst->src[0].dwords > 1)
        return "the opcode has no SDWA or DPP form";
    if (inst->alu.extension == EXT_DPP8)
        inst->alu.fetch_inactive = isa_field(bits, 0, 9) == CODE_DPP8_FETCH_INACTIVE;
    if (inst->alu.extension == EXT_DPP16 && !is_dpp16_control(inst->alu.dpp_control))
        return "the DPP control is reserved";
    if (inst->alu.extension == EXT_SDWA && inst->encoding == ENC_VOPC &&
        !isa_field(bits, SDWA_NAMES_SDST_BIT, 1))
        set_code(&inst->sdst, REG_VCC_LO);
    if (inst->dst.select >= SDWA_SELECTS || inst->src[0].select >= SDWA_SELECTS ||
        inst->src[1].select >= SDWA_SELECTS || inst->alu.dst_unused > UNUSED_PRESERVE)
        return "an SDWA field has a reserved value";
    return NULL;
}

/* Opcodes that index registers or lanes cannot take just any source. */
static const char *addressed_source_fault(const isa_inst *inst, uint32_t flags) {
    bool vector = inst->encoding >= ENC_VOP1;
    if (!(flags & (RELATIVE_SRC | SWAPS)))
        return NULL;
    if (vector ? inst->src[0].code < REG_V0 : inst->src[0].code >= REG_ZERO)
        return vector ? "the source must be a VGPR" : "the source must be a register";
    return NULL;
}

static const char *finish_smrd(const uint32_t *code, size_t available, isa_inst *inst) {
    unsigned offset = isa_field(code[0], 0, 8);
    if (inst->src[1].type == TYPE_NONE)
        return NULL;
    inst->src[1].code = REG_NULL;
    if (code[0] & SMRD_IMMEDIATE) {
        inst->immediate = (int32_t)(offset * 4);
    } else if (offset == REG_LITERAL) {
        if (available < ++inst->words)
            return truncated;
        inst->immediate = (int32_t)(code[1] * 4);
    } else {
        inst->src[1].code = offset;
        return offset < REG_ZERO ? operand_fault(WC_GFX700, &inst->src[1]) : "the offset must be a register";
    }
    return NULL;
}

static const char *finish_image(wc_isa isa, const uint32_t *code, size_t available, isa_inst *inst) {
    unsigned dmask = inst->memory.dmask;
    if (isa_opcodes[inst->opcode].flags & IS_ATOMIC) {
        bool pair = isa_is_image_compare_swap(inst->opcode);
        if ((dmask != 0x3 && dmask != (pair ? 0xf : 0x1)) || inst->memory.d16)
            return "an image atomic needs the dmask of one 32-bit or 64-bit value";
    }
    unsigned extra_words = isa == WC_GFX700 ? 0 : isa_field(code[0], MIMG_NSA_LOW, 2);
    if (extra_words == 0)
        return NULL;
    inst->words += extra_words;
    if (available < inst->words)
        return truncated;
    unsigned count = isa_image_address_dwords(isa, inst);
    if (count > 1 + 4 * extra_words)
        return "too few address registers are listed";
    inst->memory.address_count = count;
    inst->memory.addresses[0] = inst->src[0].code - REG_V0;
    for (unsigned i = 1; i < count; i++)
        inst->memory.addresses[i] = isa_field(code[2 + (i - 1) / 4], (i - 1) % 4 * 8, 8);
    return NULL;
}

static const char *finish_memory(isa_target target, const uint32_t *code, size_t available, isa_inst *inst) {
    const char *fault = inst->encoding == ENC_MIMG ? finish_image(target.isa, code, available, inst) : NULL;
    if (fault)
        return fault;
    if (inst->encoding != ENC_EXP && inst->memory.addr64 && (inst->memory.offen || inst->memory.idxen))
        return "addr64 excludes offen and idxen";
    if (inst->src[3].code == REG_LITERAL)
        return "the encoding takes no literal";
    isa_fit_operands(target, inst);
    fault = operands_fault(target.isa, inst);
    if (!fault && inst->encoding == ENC_SMEM && target.isa == WC_GFX700)
        return finish_smrd(code, available, inst);
    return fault;
}

static const char *finish_alu(wc_isa isa, const uint32_t *code, size_t available, uint64_t bits,
                              isa_inst *inst) {
    uint32_t flags = isa_opcodes[inst->opcode].flags;
    bool extended = isa_is_short_vector(inst->encoding) && inst->alu.extension != EXT_NONE;
    if (flags & ACCUMULATES)
        inst->src[2].code = inst->dst.code;
    const char *fault = extended ? finish_extension(bits, inst) : NULL;
    fault = fault ? fault : addressed_source_fault(inst, flags);
    if (fault)
        return fault;
    if (inst->src[0].code == REG_LITERAL || inst->src[1].code == REG_LITERAL ||
        inst->src[2].code == REG_LITERAL) {
        if (extended || (isa == WC_GFX700 && inst->encoding == ENC_VOP3))
            return "the encoding takes no literal";
        if (available <= inst->words)
            return truncated;
        inst->literal = code[inst->words++];
    }
    return operands_fault(isa, inst);
}

static const char *decode_as(isa_target target, isa_encoding encoding, const uint32_t *code, size_t available,
                             isa_inst *inst) {
    const isa_format *format = isa_format_of(target.isa, encoding);
    uint64_t bits = code[0] | (available > 1 ? (uint64_t)code[1] << 32 : 0);
    inst->encoding = encoding;
    inst->words = format->words;
    if (isa_is_short_vector(encoding) && target.isa != WC_GFX700 && isa_field(bits, 0, 9) < REG_V0) {
        inst->alu.extension = extension_of(isa_field(bits, 0, 9));
        inst->words += inst->alu.extension != EXT_NONE;
    }
    if (available < inst->words)
        return truncated;

    unsigned slot = isa_opcode_slots[target.isa][slot_of(encoding, format, bits)];
    if (slot == 0 || (encoding == ENC_VOP3 && (isa_opcodes[slot - 1].flags & (LITERAL_SRC1 | LITERAL_SRC2))))
        return "no opcode has this number";
    inst->opcode = slot - 1;
    isa_type_operands(target, inst);
    unpack(isa_layout_of(target.isa, inst), bits, inst);
    if (encoding == ENC_SMEM || encoding >= ENC_DS)
        return finish_memory(target, code, available, inst);
    return finish_alu(target.isa, code, available, bits, inst);
}

/* The most common encodings each get a copy of decode_as, in which most of its tests fold away. */
__attribute__((flatten)) const char *isa_decode(isa_target target, const uint32_t *code, size_t code_words,
                                                size_t index, isa_inst *inst) {
    static const isa_inst empty = {.opcode = OP_COUNT};
    memcpy(inst, &empty, sizeof empty);
    inst->offset = index * 4;
    if (index >= code_words)
        return truncated;
    size_t available = code_words - index;
    code += index;

    const char *fault;
    isa_encoding encoding = encoding_of(target.isa, code[0]);
    switch (encoding) {
    case ENC_NONE: inst->words = 1; return "no encoding starts with these bits";
    case ENC_VOP1: fault = decode_as(target, ENC_VOP1, code, available, inst); break;
    case ENC_VOP2: fault = decode_as(target, ENC_VOP2, code, available, inst); break;
    case ENC_VOP3: fault = decode_as(target, ENC_VOP3, code, available, inst); break;
    default: fault = decode_as(target, encoding, code, available, inst); break;
    }
    if (fault == truncated)
        inst->words = available;
    return fault;
}
