/* What all vector ALU opcodes share: operand fetch, selects, neg and abs, packed halves, EXEC and write-back.
 */
#include "reference/model/vector.h"

#include "reference/model/clones.h"

#include <string.h>

const uint32_t *raw_lanes(wave *w, const isa_inst *inst, const isa_operand *operand, unsigned part,
                          vgpr spare) {
    if (is_vgpr(operand))
        return vgprs_of(w, operand)[part];
    uint32_t value = part < 2 ? (uint32_t)(read_scalar(w, inst, operand) >> 32 * part) : 0;
    for (size_t lane = 0; lane < MAX_LANES; lane++)
        spare[lane] = value;
    return spare;
}

void write_lanes(uint32_t *to, const uint32_t *from, uint64_t mask) {
    if (mask == UINT32_MAX) {
        memcpy(to, from, PASS_LANES * sizeof *to);
        return;
    }
    FOR_EACH_LANE(lane, mask) {
        to[lane] = from[lane];
    }
}

/* A part of a register. */
typedef struct field {
    unsigned shift, bits;
} field;

static field selected_field(isa_select select) {
    return select == SEL_DWORD   ? (field){0, 32}
           : select >= SEL_WORD0 ? (field){16 * (select - SEL_WORD0), 16}
                                 : (field){8 * (select - SEL_BYTE0), 8};
}

static bool is_packed(isa_type type) {
    return type == TYPE_PK_I16 || type == TYPE_PK_U16 || type == TYPE_PK_F16;
}

static isa_type half_type(isa_type packed) {
    return packed == TYPE_PK_I16 ? TYPE_I16 : packed == TYPE_PK_U16 ? TYPE_U16 : TYPE_F16;
}

static void fetch_part(const isa_operand *operand, isa_type type, bool abs, const uint32_t *restrict raw,
                       uint64_t *restrict to) {
    unsigned bits = type_bits(type);
    field from = bits == 16 && operand->op_sel ? (field){16, 16} : selected_field(operand->select);
    uint32_t field_mask = low_bits(from.bits), field_sign = (uint32_t)operand->sext << (from.bits - 1);
    uint32_t sign = is_packed(type) ? 0x80008000 : 1U << (bits - 1);
    uint32_t keep = low_bits(bits) & ~(abs ? sign : 0), flip = operand->neg ? sign : 0;
    uint64_t extend = type_is_signed(type) ? sign : 0;
    FOR_PASS(lane) {
        uint32_t value = ((raw[lane] >> from.shift & field_mask) ^ field_sign) - field_sign;
        to[lane] = (((value & keep) ^ flip) ^ extend) - extend;
    }
}

static void fetch_pair(const isa_operand *operand, const uint32_t *restrict raw, uint64_t *restrict to) {
    unsigned low = 16 * operand->op_sel, high = 16 * operand->op_sel_hi;
    uint32_t flip = (uint32_t)operand->neg << 15 | (uint32_t)operand->neg_hi << 31;
    FOR_PASS(lane) {
        to[lane] = ((raw[lane] >> low & 0xffff) | raw[lane] >> high << 16) ^ flip;
    }
}

static void fetch_wide(const isa_operand *operand, const uint32_t *low, const uint32_t *high,
                       uint64_t *restrict to) {
    uint64_t keep = ~((uint64_t)operand->abs << 63), flip = (uint64_t)operand->neg << 63;
    FOR_PASS(lane) {
        to[lane] = ((low[lane] | (uint64_t)high[lane] << 32) & keep) ^ flip;
    }
}

static void fetch_mask(uint64_t mask, uint64_t *to) {
    FOR_PASS(lane) {
        to[lane] = mask >> lane & 1;
    }
}

static void fetch_plain(const uint32_t *restrict raw, uint64_t *restrict to) {
    FOR_PASS(lane) {
        to[lane] = raw[lane];
    }
}

/* `moved` stands in for the register if DPP has moved it. */
static void fetch(const vector_work *x, const step *s, unsigned index, const uint32_t *moved, uint64_t *to) {
    const isa_inst *inst = x->inst;
    const isa_operand *operand = &inst->src[index];
    vgpr spare, high_spare;
    const uint32_t *raw = (moved ? moved : raw_lanes(x->w, inst, operand, 0, spare)) + x->first_lane;
    if (s->plain_sources >> index & 1)
        fetch_plain(raw, to);
    else if (operand->type == TYPE_MASK)
        fetch_mask(read_scalar(x->w, inst, operand) >> x->first_lane, to);
    else if (type_bits(operand->type) == 64)
        fetch_wide(operand, raw, raw_lanes(x->w, inst, operand, 1, high_spare) + x->first_lane, to);
    else if (inst->encoding == ENC_VOP3P && is_packed(operand->type))
        fetch_pair(operand, raw, to);
    else if (is_mixed_precision(inst))
        fetch_part(operand, operand->op_sel_hi ? TYPE_F16 : TYPE_F32, operand->neg_hi, raw, to);
    else
        fetch_part(operand, operand->type, operand->abs, raw, to);
}

static bool compute_halves(vector_work *x, vector_rule *rule) {
    vector_work half = *x;
    half.src_type = half_type(x->src_type);
    half.dst_type = half_type(x->dst_type);
    for (unsigned shift = 0; shift < 32; shift += 16) {
        for (unsigned i = 0; i < 3 && x->inst->src[i].type != TYPE_NONE; i++) {
            uint64_t extend = x->inst->src[i].type == TYPE_PK_I16 ? 0x8000 : 0;
            FOR_PASS(lane) {
                half.src[i][lane] = ((x->src[i][lane] >> shift & 0xffff) ^ extend) - extend;
            }
        }
        if (!rule(&half))
            return false;
        EACH_LANE_INTO(result, (shift ? x->result[lane] : 0) | (half.result[lane] & 0xffff) << shift)
    }
    return true;
}

/* Puts a result that is narrower than its register, or that SDWA cuts, in its place. */
static void merge(const vector_work *x, const uint32_t *old, uint32_t *restrict value) {
    const isa_inst *inst = x->inst;
    bool sdwa = inst->alu.extension == EXT_SDWA;
    bool high = inst->opcode == OP_v_fma_mixhi_f16 || (inst->dst.op_sel && inst->encoding == ENC_VOP3);
    field to = sdwa ? selected_field(inst->dst.select) : (field){high ? 16 : 0, 16};
    isa_unused unused = sdwa ? inst->alu.dst_unused : x->w->isa == WC_GFX700 ? UNUSED_PAD : UNUSED_PRESERVE;
    uint32_t mask = low_bits(to.bits) & low_bits(type_bits(x->dst_type));
    uint32_t sign = unused == UNUSED_SEXT ? 1U << (to.bits - 1) : 0;
    uint32_t keep = unused == UNUSED_PRESERVE ? ~(uint32_t)(low_bits(to.bits) << to.shift) : 0;
    FOR_PASS(lane) {
        value[lane] = (((value[lane] & mask) ^ sign) - sign) << to.shift | (old[lane] & keep);
    }
}

static void write_dword(const vector_work *x, unsigned part, uint32_t active) {
    uint32_t *dst = vgprs_of(x->w, &x->inst->dst)[part] + x->first_lane, value[PASS_LANES];
    FOR_PASS(lane) {
        value[lane] = (uint32_t)(x->result[lane] >> 32 * part);
    }
    if (isa_is_16_bit(x->dst_type) || x->inst->alu.extension == EXT_SDWA)
        merge(x, dst, value);
    write_lanes(dst, value, active);
}

static uint64_t gathered_flags(const vector_work *x) {
    uint64_t mask = 0;
    FOR_PASS(lane) {
        mask |= x->flag[lane] << lane;
    }
    return mask;
}

CLONED void execute_vector(wave *w, const step *s) {
    const isa_inst *inst = &s->inst;
    bool dpp = inst->alu.extension == EXT_DPP16 || inst->alu.extension == EXT_DPP8;
    bool to_sdst = inst->sdst.type != TYPE_NONE, to_exec = isa_opcodes[inst->opcode].flags & WRITES_EXEC;
    vgpr moved;
    uint64_t active = dpp ? apply_dpp(w, inst, *vgprs_of(w, &inst->src[0]), moved) : exec_mask(w), flags = 0;

    vector_work *x = w->machine->vector_work;
    x->w = w;
    x->inst = inst;
    x->src_type = inst->src[0].type;
    x->dst_type = inst->dst.type;
    x->relations = s->relations;
    for (x->first_lane = 0; x->first_lane < MAX_LANES && active >> x->first_lane;
         x->first_lane += PASS_LANES) {
        for (unsigned i = 0; i < 3 && inst->src[i].type != TYPE_NONE; i++)
            fetch(x, s, i, dpp && i == 0 ? moved : NULL, x->src[i]);
        if (!(s->by_halves ? compute_halves(x, s->rule) : s->rule(x))) {
            wave_refuse(w, inst);
            return;
        }
        if (inst->dst.dwords > 0)
            write_dword(x, 0, (uint32_t)(active >> x->first_lane));
        if (inst->dst.dwords > 1)
            write_dword(x, 1, (uint32_t)(active >> x->first_lane));
        if (to_sdst || to_exec)
            flags |= gathered_flags(x) << x->first_lane;
    }
    if (to_sdst)
        write_scalar(w, inst->sdst.code, w->lanes / 32, flags & active);
    if (to_exec)
        write_scalar(w, REG_EXEC_LO, w->lanes / 32, flags & active);
}

void prepare_vector(step *s) {
    const isa_inst *inst = &s->inst;
    const isa_opcode_info *info = &isa_opcodes[inst->opcode];
    s->rule = info->family == FAMILY_COMPARE                          ? vector_compare
              : isa_is_float(info->dst) || isa_is_float(info->src[0]) ? vector_float
                                                                      : vector_integer;
    s->relations = info->family == FAMILY_COMPARE ? relations_of(info->mnemonic) : 0;
    s->by_halves = is_packed(info->src[0]) && is_packed(info->dst);
    for (unsigned i = 0; i < 3; i++) {
        const isa_operand *from = &inst->src[i];
        bool dword = from->type == TYPE_B32 || from->type == TYPE_U32 || from->type == TYPE_F32;
        if (dword && from->select == SEL_DWORD && !from->neg && !from->abs && !is_mixed_precision(inst))
            s->plain_sources |= 1 << i;
    }
}
