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

void write_lanes(vgpr to, const vgpr from, uint64_t mask) {
    if (mask == UINT64_MAX)
        memcpy(to, from, sizeof(vgpr));
    else if (mask == UINT32_MAX)
        memcpy(to, from, sizeof(vgpr) / 2);
    else
        FOR_EACH_LANE(lane, mask) to[lane] = from[lane];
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

static void fetch_narrow(const vector_work *x, isa_operand operand, const uint32_t *restrict raw,
                         uint64_t *restrict to) {
    unsigned bits = type_bits(operand.type);
    field from = bits == 16 && operand.op_sel ? (field){16, 16} : selected_field(operand.select);
    uint32_t field_mask = low_bits(from.bits), field_sign = (uint32_t)operand.sext << (from.bits - 1);
    uint32_t sign = is_packed(operand.type) ? 0x80008000 : 1U << (bits - 1);
    uint32_t keep = low_bits(bits) & ~(operand.abs ? sign : 0), flip = operand.neg ? sign : 0;
    uint64_t extend = type_is_signed(operand.type) ? sign : 0;
    size_t count = x->count;
    if (from.bits == 32 && keep == UINT32_MAX && !flip) {
        for (size_t lane = 0; lane < count; lane++)
            to[lane] = (raw[lane] ^ extend) - extend;
        return;
    }
    for (size_t lane = 0; lane < count; lane++) {
        uint32_t value = ((raw[lane] >> from.shift & field_mask) ^ field_sign) - field_sign;
        to[lane] = (((value & keep) ^ flip) ^ extend) - extend;
    }
}

static void fetch_pair(const vector_work *x, const isa_operand *operand, const uint32_t *raw, uint64_t *to) {
    unsigned low = 16 * operand->op_sel, high = 16 * operand->op_sel_hi;
    uint32_t flip = (uint32_t)operand->neg << 15 | (uint32_t)operand->neg_hi << 31;
    for (size_t lane = 0, count = x->count; lane < count; lane++)
        to[lane] = ((raw[lane] >> low & 0xffff) | raw[lane] >> high << 16) ^ flip;
}

static void fetch_wide(const vector_work *x, const isa_operand *operand, const uint32_t *low, uint64_t *to) {
    vgpr spare;
    const uint32_t *high = raw_lanes(x->w, x->inst, operand, 1, spare);
    uint64_t keep = ~((uint64_t)operand->abs << 63), flip = (uint64_t)operand->neg << 63;
    for (size_t lane = 0, count = x->count; lane < count; lane++)
        to[lane] = ((low[lane] | (uint64_t)high[lane] << 32) & keep) ^ flip;
}

static void fetch_mask(const vector_work *x, uint64_t mask, uint64_t *to) {
    for (size_t lane = 0, count = x->count; lane < count; lane++)
        to[lane] = mask >> lane & 1;
}

/* `moved` stands in for the register if DPP has moved it. */
static void fetch(vector_work *x, unsigned index, const uint32_t *moved) {
    isa_operand operand = x->inst->src[index];
    uint64_t *to = x->src[index];
    if (operand.type == TYPE_MASK) {
        fetch_mask(x, read_scalar(x->w, x->inst, &operand), to);
        return;
    }
    if (is_mixed_precision(x->inst)) {
        operand.abs = operand.neg_hi;
        operand.type = operand.op_sel_hi ? TYPE_F16 : TYPE_F32;
    }
    vgpr spare;
    const uint32_t *raw = moved ? moved : raw_lanes(x->w, x->inst, &operand, 0, spare);
    if (type_bits(operand.type) == 64)
        fetch_wide(x, &operand, raw, to);
    else if (x->inst->encoding == ENC_VOP3P && is_packed(operand.type))
        fetch_pair(x, &operand, raw, to);
    else
        fetch_narrow(x, operand, raw, to);
}

static bool compute(vector_work *x) {
    return vector_integer(x) || vector_float(x);
}

static bool compute_halves(vector_work *x) {
    vector_work half;
    half.w = x->w;
    half.inst = x->inst;
    half.src_type = half_type(x->src_type);
    half.dst_type = half_type(x->dst_type);
    half.count = x->count;
    for (unsigned shift = 0; shift < 32; shift += 16) {
        for (unsigned i = 0; i < 3 && x->inst->src[i].type != TYPE_NONE; i++) {
            uint64_t extend = x->inst->src[i].type == TYPE_PK_I16 ? 0x8000 : 0;
            for (size_t lane = 0; lane < half.count; lane++)
                half.src[i][lane] = ((x->src[i][lane] >> shift & 0xffff) ^ extend) - extend;
        }
        if (!compute(&half))
            return false;
        for (size_t lane = 0; lane < half.count; lane++)
            x->result[lane] = (shift ? x->result[lane] : 0) | (half.result[lane] & 0xffff) << shift;
    }
    return true;
}

/* Puts a result that is narrower than its register, or that SDWA cuts, in its place. */
static void merge(const vector_work *x, const vgpr old, vgpr value) {
    const isa_inst *inst = x->inst;
    bool sdwa = inst->alu.extension == EXT_SDWA;
    bool high = inst->opcode == OP_v_fma_mixhi_f16 || (inst->dst.op_sel && inst->encoding == ENC_VOP3);
    field to = sdwa ? selected_field(inst->dst.select) : (field){high ? 16 : 0, 16};
    isa_unused unused = sdwa ? inst->alu.dst_unused : x->w->isa == WC_GFX700 ? UNUSED_PAD : UNUSED_PRESERVE;
    uint32_t mask = low_bits(to.bits) & low_bits(type_bits(x->dst_type));
    uint32_t sign = unused == UNUSED_SEXT ? 1U << (to.bits - 1) : 0;
    uint32_t keep = unused == UNUSED_PRESERVE ? ~(uint32_t)(low_bits(to.bits) << to.shift) : 0;
    for (size_t lane = 0, count = x->count; lane < count; lane++)
        value[lane] = (((value[lane] & mask) ^ sign) - sign) << to.shift | (old[lane] & keep);
}

static void write_result(const vector_work *x, uint64_t active) {
    vgpr *dst = vgprs_of(x->w, &x->inst->dst);
    for (unsigned part = 0; part < x->inst->dst.dwords; part++) {
        vgpr value;
        for (size_t lane = 0, count = x->count; lane < count; lane++)
            value[lane] = (uint32_t)(x->result[lane] >> 32 * part);
        if (isa_is_16_bit(x->dst_type) || x->inst->alu.extension == EXT_SDWA)
            merge(x, dst[part], value);
        write_lanes(dst[part], value, active);
    }
}

static void write_flags(const vector_work *x, uint64_t active, bool to_exec) {
    uint64_t mask = 0;
    for (size_t lane = 0, count = x->count; lane < count; lane++)
        mask |= x->flag[lane] << lane;
    if (x->inst->sdst.type != TYPE_NONE)
        write_scalar(x->w, x->inst->sdst.code, x->w->lanes / 32, mask & active);
    if (to_exec)
        write_scalar(x->w, REG_EXEC_LO, x->w->lanes / 32, mask & active);
}

CLONED void run_vector(wave *w, const step *s, const isa_inst *inst) {
    const isa_opcode_info *info = &isa_opcodes[inst->opcode];
    uint64_t active = exec_mask(w);
    vgpr moved;
    bool dpp = inst->alu.extension == EXT_DPP16 || inst->alu.extension == EXT_DPP8;
    if (dpp)
        active = apply_dpp(w, inst, *vgprs_of(w, &inst->src[0]), moved);

    vector_work x; /* too large to clear for each instruction */
    x.w = w;
    x.inst = inst;
    x.src_type = inst->src[0].type;
    x.dst_type = inst->dst.type;
    x.count = active ? 64 - __builtin_clzll(active) : 0;
    for (unsigned i = 0; i < 3 && inst->src[i].type != TYPE_NONE; i++)
        fetch(&x, i, dpp && i == 0 ? moved : NULL);

    if (info->family == FAMILY_COMPARE) {
        vector_compare(&x, s->relations);
    } else if (is_packed(x.src_type) && is_packed(x.dst_type) ? compute_halves(&x) : compute(&x)) {
        write_result(&x, active);
    } else {
        wave_refuse(w, inst);
        return;
    }
    if (inst->sdst.type != TYPE_NONE || (info->flags & WRITES_EXEC))
        write_flags(&x, active, info->flags & WRITES_EXEC);
}

void execute_vector(wave *w, const step *s) {
    run_vector(w, s, &s->inst);
}
