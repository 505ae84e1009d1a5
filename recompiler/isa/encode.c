/* Fields to machine words. A value that does not fit is found by decoding the result again. */
#include "recompiler/isa/layout.h"

#include <string.h>

static uint64_t place(uint32_t value, unsigned low, unsigned width) {
    return (uint64_t)isa_field(value, 0, width) << low;
}

static uint64_t place_vgpr(const isa_operand *operand, unsigned low) {
    return operand->type == TYPE_NONE ? 0 : place(operand->code, low, 8);
}

static uint64_t place_sdwa_source(const isa_operand *operand, unsigned low, unsigned scalar_bit) {
    return place_vgpr(operand, low) |
           place(operand->type != TYPE_NONE && operand->code < REG_V0, scalar_bit, 1);
}

static uint64_t place_select(const isa_operand *operand, unsigned low) {
    return operand->type == TYPE_NONE ? 0
                                      : place((operand->select + SDWA_SELECTS - 1) % SDWA_SELECTS, low, 3);
}

static uint64_t pack_fields(isa_layout layout, const isa_inst *inst) {
    uint64_t bits = 0;
#define VALUE(member, low, width) (bits |= place(inst->member, low, width))
#define SIGNED(member, low, width) VALUE(member, low, width)
#define SCALAR(operand, low, width) (bits |= place(inst->operand.code, low, width))
#define SOURCE(operand, low) SCALAR(operand, low, 9)
#define VGPR(operand, low) (bits |= place_vgpr(&inst->operand, low))
#define ALIGNED(operand, low, width, by) (bits |= place(inst->operand.code / (by), low, width))
#define SDWA_SOURCE(operand, low, bit) (bits |= place_sdwa_source(&inst->operand, low, bit))
#define SELECT(operand, low) (bits |= place_select(&inst->operand, low))
#define LAYOUT(name, ...) \
    case LAYOUT_##name: __VA_ARGS__; break;
    switch (layout) {
#include "recompiler/isa/layouts.def"
    }
    return bits;
}

/* Returns -1 if the opcode does not come in the encoding. */
static int number_in(wc_isa isa, isa_opcode opcode, isa_encoding encoding) {
    isa_encoding shortest = isa_opcodes[opcode].on[isa].encoding;
    int number = isa_opcodes[opcode].on[isa].number;
    if (encoding != ENC_VOP3)
        return encoding == shortest && encoding != ENC_NONE ? number : -1;
    switch (shortest) {
    case ENC_VOPC: return LONG_VOPC + number;
    case ENC_VOP2: return LONG_VOP2 + number;
    case ENC_VOP1: return LONG_VOP1 + number;
    case ENC_VINTRP: return isa == WC_GFX700 ? -1 : LONG_VINTRP + number;
    case ENC_VOP3: return number;
    default: return -1;
    }
}

/* The operand, if any, that has no field of its own, and the one that it follows. */
static isa_operand *follower(isa_inst *inst, const isa_operand **leader) {
    const isa_opcode_info *info = &isa_opcodes[inst->opcode];
    *leader = &inst->dst;
    if (info->flags & ACCUMULATES)
        return &inst->src[2];
    if (inst->encoding == ENC_SOPK && info->dst != TYPE_NONE && info->src[0] != TYPE_NONE)
        return &inst->src[0];
    *leader = &inst->src[inst->encoding == ENC_SMEM ? 2 : 1];
    bool shares = inst->encoding == ENC_SMEM || inst->encoding == ENC_MUBUF || inst->encoding == ENC_MIMG;
    return shares && (info->flags & IS_ATOMIC) ? &inst->dst : NULL;
}

static uint64_t extension_bits(const isa_inst *inst) {
    switch (inst->alu.extension) {
    case EXT_DPP16: return CODE_DPP16;
    case EXT_DPP8: return inst->alu.fetch_inactive ? CODE_DPP8_FETCH_INACTIVE : CODE_DPP8;
    case EXT_SDWA:
        return CODE_SDWA |
               place(inst->encoding == ENC_VOPC && inst->sdst.type != TYPE_NONE, SDWA_NAMES_SDST_BIT, 1);
    default: return 0;
    }
}

static uint64_t smrd_offset_bits(const isa_inst *inst) {
    uint32_t dwords = (uint32_t)inst->immediate / 4;
    if (inst->src[1].type == TYPE_NONE)
        return 0;
    if (inst->src[1].code != REG_NULL)
        return place(inst->src[1].code, 0, 8);
    return dwords <= UINT8_MAX ? SMRD_IMMEDIATE | dwords : REG_LITERAL | (uint64_t)dwords << 32;
}

static void append_image_addresses(const isa_inst *inst, uint32_t words[ISA_MAX_WORDS]) {
    unsigned count = inst->memory.address_count;
    words[0] |= place(count > 1 ? (count + 2) / 4 : 1, MIMG_NSA_LOW, 2);
    for (unsigned i = 1; i < count && i < ISA_MAX_IMAGE_ADDRESSES; i++)
        words[2 + (i - 1) / 4] |= place(inst->memory.addresses[i], (i - 1) % 4 * 8, 8);
}

static void write_words(wc_isa isa, isa_inst form, unsigned number, uint32_t words[ISA_MAX_WORDS]) {
    const isa_format *format = isa_format_of(isa, form.encoding);
    isa_layout layout = isa_layout_of(isa, &form);
    bool extended = isa_is_short_vector(form.encoding) && form.alu.extension != EXT_NONE;
    if (isa_opcodes[form.opcode].flags & ACCUMULATES)
        form.src[2].code = 0;
    if (layout == LAYOUT_SDWA_COMPARE && form.sdst.code == REG_VCC_LO)
        form.sdst = (isa_operand){0};

    uint64_t bits =
        format->mark | place(number, format->number_low, format->number_width) | pack_fields(layout, &form);
    if (format->number_is_split)
        bits |= place(number >> format->number_width, format->number_top, 1);
    if (extended)
        bits |= extension_bits(&form);
    if (layout == LAYOUT_GCN_SMRD)
        bits |= smrd_offset_bits(&form);

    memset(words, 0, ISA_MAX_WORDS * sizeof *words);
    words[0] = (uint32_t)bits;
    words[1] = (uint32_t)(bits >> 32);
    if (form.encoding == ENC_MIMG && form.memory.address_count)
        append_image_addresses(&form, words);
    else if (!extended && layout != LAYOUT_GCN_SMRD)
        words[format->words] = form.literal;
}

static bool same_operand(const isa_operand *decoded, const isa_operand *wanted) {
    return (decoded->type == TYPE_NONE ||
            (decoded->code == wanted->code && decoded->select == wanted->select)) &&
           decoded->neg == wanted->neg && decoded->abs == wanted->abs && decoded->neg_hi == wanted->neg_hi &&
           decoded->sext == wanted->sext && decoded->op_sel == wanted->op_sel &&
           decoded->op_sel_hi == wanted->op_sel_hi;
}

static bool same_controls(const isa_inst *decoded, const isa_inst *wanted) {
    if (isa_opcodes[decoded->opcode].family == FAMILY_GRAPHICS)
        return memcmp(&decoded->graphics, &wanted->graphics, sizeof wanted->graphics) == 0;
    if (!isa_is_vector_alu(decoded))
        return memcmp(&decoded->memory, &wanted->memory, sizeof wanted->memory) == 0;
    isa_inst masked = *wanted;
    if (wanted->alu.extension != EXT_DPP16)
        masked.alu.row_mask = masked.alu.bank_mask = 0;
    return memcmp(&decoded->alu, &masked.alu, sizeof masked.alu) == 0;
}

static bool same_form(const isa_inst *decoded, const isa_inst *wanted) {
    bool same = decoded->opcode == wanted->opcode && decoded->immediate == wanted->immediate &&
                same_operand(&decoded->dst, &wanted->dst) && same_operand(&decoded->sdst, &wanted->sdst);
    for (unsigned i = 0; i < 4; i++)
        same = same && same_operand(&decoded->src[i], &wanted->src[i]);
    return same && same_controls(decoded, wanted);
}

const char *isa_pack(isa_target target, const isa_inst *inst, uint32_t words[ISA_MAX_WORDS],
                     isa_inst *decoded) {
    int number = inst->opcode < OP_COUNT ? number_in(target.isa, inst->opcode, inst->encoding) : -1;
    if (number < 0)
        return "the ISA lacks the opcode in this encoding";

    isa_inst wanted = *inst;
    const isa_operand *leader;
    isa_operand *shared = follower(&wanted, &leader);
    if (shared)
        shared->code = leader->code;
    if (wanted.encoding == ENC_MIMG && wanted.memory.address_count)
        wanted.src[0].code = REG_V0 + wanted.memory.addresses[0];

    isa_inst form = wanted;
    isa_type_operands(target, &form);
    isa_fit_operands(target, &form);
    write_words(target.isa, form, number, words);

    const char *fault = isa_decode(target, words, ISA_MAX_WORDS, 0, decoded);
    return fault                         ? fault
           : same_form(decoded, &wanted) ? NULL
                                         : "the encoding has no room for an operand or modifier";
}

const char *isa_check(isa_target target, const isa_inst *inst) {
    uint32_t words[ISA_MAX_WORDS];
    isa_inst decoded;
    const char *fault = isa_pack(target, inst, words, &decoded);
    return fault ? fault : isa_broken_rule(target, &decoded);
}

size_t isa_encode(isa_target target, const isa_inst *inst, uint32_t words[ISA_MAX_WORDS]) {
    isa_inst decoded;
    if (isa_pack(target, inst, words, &decoded) || isa_broken_rule(target, &decoded))
        return 0;
    return decoded.words;
}

static void start_at_v0(isa_operand *operand) {
    if (operand->type != TYPE_NONE && operand->code == 0)
        operand->code = operand->type == TYPE_MASK ? REG_VCC_LO : REG_V0;
}

static void default_vector_operands(isa_inst *inst) {
    const isa_opcode_info *info = &isa_opcodes[inst->opcode];
    bool lane_selects = info->family == FAMILY_LANES && (info->flags & (SCALAR_DST | READS_DST));
    if (!(info->flags & SCALAR_DST))
        start_at_v0(&inst->dst);
    if (isa_is_quad_sad(inst->opcode))
        inst->dst.code += 4; /* clear of the sources */
    start_at_v0(&inst->sdst);
    if (inst->opcode != OP_v_writelane_b32)
        start_at_v0(&inst->src[0]);
    for (unsigned i = 1; i < 3 && !lane_selects; i++)
        start_at_v0(&inst->src[i]);
    for (unsigned i = 0; i < 3; i++)
        inst->src[i].op_sel_hi = inst->encoding == ENC_VOP3P && !isa_is_mix(inst->opcode);
    if (isa_is_short_vector(inst->encoding))
        inst->alu.row_mask = inst->alu.bank_mask = 0xf;
}

static void default_memory_operands(wc_isa isa, isa_inst *inst) {
    start_at_v0(&inst->dst);
    start_at_v0(&inst->src[0]);
    start_at_v0(&inst->src[1]);
    switch (inst->encoding) {
    case ENC_DS:
        start_at_v0(&inst->src[2]);
        inst->memory.gds = (isa_opcodes[inst->opcode].flags & GDS_ONLY) != 0;
        break;
    case ENC_MUBUF:
    case ENC_MTBUF: inst->src[3].code = inst->src[3].type == TYPE_NONE ? 0 : REG_ZERO; break;
    case ENC_MIMG:
        inst->memory.dmask = isa_is_ray_test(inst->opcode)             ? 0xf
                             : isa_is_image_compare_swap(inst->opcode) ? 0x3
                                                                       : 0x1;
        inst->memory.unorm = !(isa_opcodes[inst->opcode].flags & IMAGE_SAMPLER);
        inst->memory.r128 = isa_is_ray_test(inst->opcode);
        inst->memory.dim = isa != WC_GFX700 && inst->opcode == OP_image_msaa_load ? DIM_2D_MSAA : DIM_1D;
        break;
    case ENC_EXP:
        start_at_v0(&inst->src[2]);
        start_at_v0(&inst->src[3]);
        return;
    default: inst->src[2].code = REG_NULL; break;
    }
    inst->memory.glc = inst->opcode == OP_buffer_atomic_csub || inst->opcode == OP_global_atomic_csub;
}

isa_inst isa_blank(isa_target target, isa_opcode opcode) {
    isa_inst inst;
    memset(&inst, 0, sizeof inst);
    inst.opcode = opcode;
    inst.encoding = isa_opcodes[opcode].on[target.isa].encoding;
    inst.words = isa_format_of(target.isa, inst.encoding)->words +
                 ((isa_opcodes[opcode].flags & (LITERAL_SRC0 | LITERAL_SRC1 | LITERAL_SRC2)) != 0);
    isa_type_operands(target, &inst);
    if (inst.encoding >= ENC_DS)
        default_memory_operands(target.isa, &inst);
    else if (inst.encoding >= ENC_VOP1)
        default_vector_operands(&inst);
    else if (inst.encoding == ENC_SMEM && inst.src[1].type != TYPE_NONE)
        inst.src[1].code = REG_NULL;
    return inst;
}
