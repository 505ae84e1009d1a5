#include "harness/suite/form.h"

#include "harness/suite/edge.h"
#include "recompiler/isa/form.h"

enum { SOURCES = 3, ATTEMPTS = 8, ALL_BANKS = 15 };

bool form_stands_alone(isa_opcode opcode) {
    const isa_opcode_info *info = &isa_opcodes[opcode];
    bool computes = info->family == FAMILY_SCALAR || info->family == FAMILY_VECTOR ||
                    info->family == FAMILY_COMPARE || info->family == FAMILY_PACKED ||
                    info->family == FAMILY_LANES;
    return computes && !(info->flags & (RELATIVE_SRC | RELATIVE_DST)) &&
           (info->dst != TYPE_NONE || info->src[0] != TYPE_NONE);
}

bool form_is_estimate(isa_opcode opcode) {
    return opcode == OP_v_rcp_f64 || opcode == OP_v_rsq_f64 || opcode == OP_v_sqrt_f64 ||
           opcode == OP_v_rcp_clamp_f64 || opcode == OP_v_rsq_clamp_f64;
}

isa_type form_source_type(const isa_inst *inst, unsigned source) {
    return isa_is_mix(inst->opcode) && inst->src[source].op_sel_hi ? TYPE_F16 : inst->src[source].type;
}

static uint32_t mode_bits_of(isa_type type) {
    if (!isa_is_float(type))
        return 0;
    uint32_t common = WC_MODE_IEEE | WC_MODE_DX10_CLAMP;
    if (type == TYPE_F32)
        return common | WC_MODE_ROUND_F32 | WC_MODE_KEEP_F32_INPUTS | WC_MODE_KEEP_F32_RESULTS;
    return common | WC_MODE_ROUND_F16_F64 | WC_MODE_KEEP_F16_F64_INPUTS | WC_MODE_KEEP_F16_F64_RESULTS |
           (type == TYPE_F64 ? 0 : WC_MODE_FP16_OVFL);
}

uint32_t form_mode_bits(wc_isa isa, isa_opcode opcode) {
    const isa_opcode_info *info = &isa_opcodes[opcode];
    uint32_t bits = mode_bits_of(info->dst) | mode_bits_of(info->src[0]);
    if (isa_is_mix(opcode))
        bits |= mode_bits_of(TYPE_F16);
    if (info->family == FAMILY_COMPARE)
        bits &= ~(WC_MODE_ROUND_F32 | WC_MODE_ROUND_F16_F64 | WC_MODE_FP16_OVFL);
    return isa == WC_GFX700 ? bits & ~WC_MODE_FP16_OVFL : bits;
}

/* ---- The plain form ---- */

static void use_sgprs_for_masks(isa_inst *inst) {
    if (inst->src[2].type == TYPE_MASK)
        inst->src[2].code = FORM_MASK_IN;
    if (inst->sdst.type == TYPE_MASK)
        inst->sdst.code = FORM_MASK_OUT;
}

static bool is_accumulator(const isa_inst *inst, unsigned source) {
    return (source == 2 && (isa_opcodes[inst->opcode].flags & ACCUMULATES)) ||
           (source == 0 && inst->encoding == ENC_SOPK && inst->dst.type != TYPE_NONE);
}

/* Whether a source is the program's to choose, and still in a register. */
static bool is_free(const isa_inst *inst, unsigned source) {
    return form_is_register(&inst->src[source]) && inst->src[source].type != TYPE_MASK &&
           !is_accumulator(inst, source);
}

/* Bit N of `scalars` puts source N in SGPRs. */
static void place_sources(isa_inst *inst, unsigned scalars) {
    unsigned next_vgpr = 0, next_sgpr = 0;
    for (unsigned i = 0; i < SOURCES; i++) {
        isa_operand *source = &inst->src[i];
        if (is_accumulator(inst, i)) {
            source->code = inst->dst.code;
        } else if (is_free(inst, i) && (scalars >> i & 1)) {
            source->code = next_sgpr + next_sgpr % source->dwords;
            next_sgpr = source->code + source->dwords;
        } else if (is_free(inst, i)) {
            source->code = REG_V0 + next_vgpr;
            next_vgpr += source->dwords;
        }
    }
}

static void draw_literal(isa_inst *inst, unsigned source, random_state *rng) {
    isa_type type = form_source_type(inst, source);
    uint64_t value = edge_value(rng, type);
    inst->literal = (uint32_t)(type == TYPE_F64 ? value >> 32 : value);
}

static int32_t draw_immediate(const isa_inst *inst, random_state *rng) {
    static const int16_t limits[] = {0, 1, -1, 2, INT16_MAX, INT16_MIN};
    if (inst->encoding == ENC_SOPK)
        return RNG_PICK(rng, limits);
    if (inst->opcode != OP_ds_swizzle_b32)
        return rng_one_in(rng, 2) ? 0 : (int32_t)rng_below(rng, 64) * 4;
    enum { BY_QUADS = 0x8000 };
    return (int32_t)(rng_one_in(rng, 2) ? rng_below(rng, BY_QUADS) : BY_QUADS | rng_below(rng, 256));
}

isa_inst form_plain(isa_target target, isa_opcode opcode, random_state *rng) {
    isa_inst inst = isa_blank(target, opcode);
    bool scalar_result = form_is_scalar(opcode) || (isa_opcodes[opcode].flags & SCALAR_DST);
    if (inst.dst.type != TYPE_NONE)
        inst.dst.code = (scalar_result ? REG_S0 : REG_V0) + FORM_RESULT;
    if (inst.encoding == ENC_VOP3)
        use_sgprs_for_masks(&inst);
    if (inst.encoding == ENC_SOPK || inst.encoding == ENC_DS)
        inst.immediate = draw_immediate(&inst, rng);
    for (unsigned i = 0; i < SOURCES; i++)
        if (inst.src[i].code == REG_LITERAL)
            draw_literal(&inst, i, rng);
    for (unsigned scalars = form_is_scalar(opcode) ? 3 : 0; scalars < 1 << SOURCES; scalars++) {
        place_sources(&inst, scalars);
        if (!isa_check(target, &inst))
            return inst;
    }
    inst.src[1].code = REG_M0; /* GCN's v_writelane_b32 may read only one SGPR */
    return inst;
}

/* ---- Features. Each returns false if it finds nothing to work on. ---- */

typedef bool source_test(const isa_inst *inst, unsigned source);

/* SOURCES if none passes. */
static unsigned draw_source(const isa_inst *inst, source_test *test, random_state *rng) {
    unsigned first = rng_below(rng, SOURCES * 2);
    for (unsigned i = 0; i < SOURCES; i++) {
        unsigned source = (first / 2 + (first % 2 ? i : SOURCES - i)) % SOURCES;
        if (test(inst, source))
            return source;
    }
    return SOURCES;
}

static bool is_free_vgpr(const isa_inst *inst, unsigned source) {
    return is_free(inst, source) && inst->src[source].code >= REG_V0;
}

static bool has_sign(const isa_inst *inst, unsigned source) {
    return (isa_is_float(inst->src[source].type) && !is_accumulator(inst, source)) ||
           (inst->opcode == OP_v_cndmask_b32 && source < 2);
}

static bool replace_source(isa_inst *inst, source_test *test, unsigned code, random_state *rng) {
    unsigned source = draw_source(inst, test, rng);
    if (source == SOURCES)
        return false;
    inst->src[source].code = code;
    if (code == REG_LITERAL)
        draw_literal(inst, source, rng);
    return true;
}

static bool add_vop3(isa_inst *inst, random_state *rng) {
    (void)rng;
    if (!isa_is_short_vector(inst->encoding))
        return false;
    inst->encoding = ENC_VOP3;
    use_sgprs_for_masks(inst);
    return true;
}

static bool extend(isa_inst *inst, isa_extension extension) {
    if (!isa_is_short_vector(inst->encoding) || inst->alu.extension != EXT_NONE)
        return false;
    inst->alu.extension = extension;
    return true;
}

static bool add_sdwa(isa_inst *inst, random_state *rng) {
    if (!extend(inst, EXT_SDWA))
        return false;
    for (unsigned i = 0; i < 2 && inst->src[i].type != TYPE_NONE; i++) {
        isa_operand *source = &inst->src[i];
        bool half = source->type == TYPE_F16 && !rng_one_in(rng, 4);
        source->select = half ? SEL_WORD0 + rng_below(rng, 2) : rng_below(rng, SEL_WORD1 + 1);
        source->sext = !isa_is_float(source->type) && inst->opcode != OP_v_cndmask_b32 && rng_one_in(rng, 2);
    }
    if (inst->dst.type != TYPE_NONE) {
        inst->dst.select = rng_below(rng, SEL_WORD1 + 1);
        inst->alu.dst_unused = rng_below(rng, UNUSED_PRESERVE + 1);
    } else if (inst->sdst.type == TYPE_MASK && rng_one_in(rng, 2)) {
        inst->sdst.code = FORM_MASK_OUT;
    }
    return true;
}

static bool add_dpp16(isa_inst *inst, random_state *rng) {
    static const struct {
        uint16_t first, count;
    } controls[] = {
        {0x000, 256}, /* a permutation of each quad */
        {0x101, 15},  /* shift left */
        {0x111, 15},  /* shift right */
        {0x121, 15},  /* rotate */
        {0x140, 2},   /* mirror a row, or each half of it */
        {0x150, 16},  /* share one lane */
        {0x160, 16},  /* exclusive or */
    };
    if (!extend(inst, EXT_DPP16))
        return false;
    __auto_type control = RNG_PICK(rng, controls);
    inst->alu.dpp_control = control.first + rng_below(rng, control.count);
    /* What a compare leaves in the mask for a lane that DPP turns off has not been measured. */
    bool whole = inst->sdst.type != TYPE_NONE || inst->encoding == ENC_VOPC;
    inst->alu.row_mask = whole || rng_one_in(rng, 2) ? ALL_BANKS : 1 | rng_below(rng, 16);
    inst->alu.bank_mask = whole || rng_one_in(rng, 2) ? ALL_BANKS : 1 + rng_below(rng, 15);
    inst->alu.bound_ctrl = whole || rng_one_in(rng, 2);
    inst->alu.fetch_inactive = rng_one_in(rng, 2);
    return true;
}

static bool add_dpp8(isa_inst *inst, random_state *rng) {
    if (!extend(inst, EXT_DPP8))
        return false;
    inst->alu.dpp_control = rng_below(rng, 1 << 24);
    inst->alu.fetch_inactive = rng_one_in(rng, 2);
    return true;
}

static bool add_sgpr(isa_inst *inst, random_state *rng) {
    unsigned source = draw_source(inst, is_free_vgpr, rng);
    if (source == SOURCES)
        return false;
    inst->src[source].code = REG_S0 + 2 + 2 * source;
    return true;
}

static bool is_free_dword(const isa_inst *inst, unsigned source) {
    return is_free(inst, source) && inst->src[source].dwords == 1;
}

static bool add_m0(isa_inst *inst, random_state *rng) {
    return replace_source(inst, is_free_dword, REG_M0, rng);
}

static bool add_inline(isa_inst *inst, random_state *rng) {
    static const unsigned limits[] = {0, 1, 31, 32, 63, 64, 65 /* -1 */, 80 /* -16 */};
    unsigned floats = CODE_INVERSE_2PI + 1 - REG_HALF, integers = CODE_MINUS_16 + 1 - REG_ZERO;
    unsigned code = rng_one_in(rng, 2)   ? REG_HALF + rng_below(rng, floats)
                    : rng_one_in(rng, 2) ? REG_ZERO + RNG_PICK(rng, limits)
                                         : REG_ZERO + rng_below(rng, integers);
    return replace_source(inst, is_free, code, rng);
}

static bool add_literal(isa_inst *inst, random_state *rng) {
    return replace_source(inst, is_free, REG_LITERAL, rng);
}

static bool add_neg(isa_inst *inst, random_state *rng) {
    unsigned chosen = draw_source(inst, has_sign, rng);
    for (unsigned i = 0; i < SOURCES; i++)
        inst->src[i].neg = i == chosen || (has_sign(inst, i) && rng_one_in(rng, 3));
    return chosen < SOURCES;
}

/* VOP3P has neg_hi in the place of abs. */
static bool add_abs(isa_inst *inst, random_state *rng) {
    unsigned chosen = draw_source(inst, has_sign, rng);
    for (unsigned i = 0; i < SOURCES; i++) {
        bool wanted = i == chosen || (has_sign(inst, i) && rng_one_in(rng, 3));
        if (inst->encoding == ENC_VOP3P)
            inst->src[i].neg_hi = wanted && (inst->src[i].type == TYPE_PK_F16 || isa_is_mix(inst->opcode));
        else
            inst->src[i].abs = wanted;
    }
    return chosen < SOURCES;
}

static bool add_omod(isa_inst *inst, random_state *rng) {
    if (!isa_is_float(inst->dst.type))
        return false;
    inst->alu.omod = OMOD_MUL2 + rng_below(rng, 3);
    return true;
}

/* On a compare, clamp asks for an exception; on a conversion to integers, nothing says what it does. */
static bool add_clamp(isa_inst *inst, random_state *rng) {
    (void)rng;
    if (!isa_is_vector_alu(inst) || inst->dst.type == TYPE_NONE ||
        (isa_is_float(inst->src[0].type) && !isa_is_float(inst->dst.type)))
        return false;
    inst->alu.clamp = true;
    return true;
}

static bool add_op_sel(isa_inst *inst, random_state *rng) {
    bool permutes = inst->opcode == OP_v_permlane16_b32 || inst->opcode == OP_v_permlanex16_b32;
    bool changed = false;
    for (unsigned i = 0; i < SOURCES; i++) {
        isa_operand *source = &inst->src[i];
        bool has_halves =
            (source->type >= TYPE_PK_I16 && source->type <= TYPE_PK_F16) || isa_is_mix(inst->opcode);
        if (inst->encoding == ENC_VOP3P && has_halves) {
            source->op_sel_hi ^= rng_one_in(rng, 2);
        } else if (!isa_is_16_bit(source->type) && !(permutes && i < 2)) {
            continue;
        }
        source->op_sel = rng_one_in(rng, 2);
        changed |= source->op_sel;
    }
    if (inst->encoding != ENC_VOP3P && isa_is_16_bit(inst->dst.type))
        inst->dst.op_sel = rng_one_in(rng, 2);
    return changed || inst->dst.op_sel;
}

static bool add_same(isa_inst *inst, random_state *rng) {
    unsigned from = draw_source(inst, is_free, rng), to = draw_source(inst, is_free, rng);
    if (from == to || inst->src[from].dwords != inst->src[to].dwords)
        return false;
    inst->src[to].code = inst->src[from].code;
    return true;
}

bool form_clobbers_its_source(const isa_inst *inst) {
    if (inst->opcode != OP_v_qsad_pk_u16_u8 && inst->opcode != OP_v_mqsad_pk_u16_u8 &&
        inst->opcode != OP_v_mqsad_u32_u8)
        return false;
    for (const isa_operand *source = inst->src; source < inst->src + SOURCES; source++)
        if (source->code < inst->dst.code + inst->dst.dwords &&
            inst->dst.code < source->code + source->dwords)
            return true;
    return false;
}

static bool add_overlap(isa_inst *inst, random_state *rng) {
    unsigned source = draw_source(inst, is_free, rng);
    if (source == SOURCES || inst->dst.type == TYPE_NONE ||
        (inst->src[source].code >= REG_V0) != (inst->dst.code >= REG_V0))
        return false;
    inst->src[source].code = inst->dst.code;
    if (inst->sdst.type == TYPE_MASK && inst->src[2].type == TYPE_MASK)
        inst->src[2].code = inst->sdst.code;
    return !form_clobbers_its_source(inst);
}

bool form_add(isa_target target, isa_inst *inst, form_feature feature, random_state *rng) {
    static bool (*const adders[])(isa_inst *, random_state *) = {
#define FEATURE(name, spelling) add_##spelling,
        FORM_FEATURES(FEATURE)
#undef FEATURE
    };
    for (unsigned attempt = 0; attempt < ATTEMPTS; attempt++) {
        isa_inst draft = *inst;
        if (!adders[feature](&draft, rng))
            continue;
        if (isa_check(target, &draft)) {
            if (!isa_is_short_vector(draft.encoding) || draft.alu.extension != EXT_NONE)
                continue;
            draft.encoding = ENC_VOP3;
            if (isa_check(target, &draft))
                continue;
        }
        *inst = draft;
        return true;
    }
    return false;
}
