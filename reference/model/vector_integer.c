/* Integer opcodes. Operands arrive extended to 64 bits, so one rule serves every width and signedness. */
#include "reference/model/bits.h"
#include "reference/model/clones.h"
#include "reference/model/vector.h"

static int64_t lesser(uint64_t a, uint64_t b) {
    return (int64_t)a < (int64_t)b ? (int64_t)a : (int64_t)b;
}

static int64_t greater(uint64_t a, uint64_t b) {
    return (int64_t)a > (int64_t)b ? (int64_t)a : (int64_t)b;
}

static uint64_t saturate(uint64_t value, unsigned bits, bool is_signed) {
    uint64_t most = low_bits(bits - is_signed);
    return greater(lesser(value, most), is_signed ? ~most : 0);
}

static uint64_t saturated_pair(uint64_t low, uint64_t high, unsigned bits, bool is_signed) {
    return (saturate(low, bits, is_signed) & low_bits(bits)) |
           (saturate(high, bits, is_signed) & low_bits(bits)) << bits;
}

static uint64_t part(uint64_t x, unsigned index, unsigned bits, bool is_signed) {
    x >>= index * bits;
    return is_signed ? (uint64_t)sign_extend(x, bits) : x & low_bits(bits);
}

static uint64_t product24(uint64_t a, uint64_t b, bool is_signed) {
    return part(a, 0, 24, is_signed) * part(b, 0, 24, is_signed);
}

static uint64_t dot(uint64_t a, uint64_t b, unsigned bits, bool is_signed) {
    uint64_t sum = 0;
    for (unsigned i = 0; i < 32 / bits; i++)
        sum += part(a, i, bits, is_signed) * part(b, i, bits, is_signed);
    return sum;
}

/* The masked forms leave out each part where the reference, b, is zero. */
static uint64_t differences(uint64_t a, uint64_t b, unsigned bits, bool masked) {
    uint64_t sum = 0;
    for (unsigned i = 0; i < 32 / bits; i++) {
        uint64_t sample = part(a, i, bits, false), reference = part(b, i, bits, false);
        sum += masked && !reference ? 0 : greater(sample, reference) - lesser(sample, reference);
    }
    return sum;
}

static uint64_t quad_differences(uint64_t a, uint64_t b, uint64_t c, bool masked, bool clamp) {
    uint64_t sums = 0;
    for (unsigned i = 0; i < 4; i++) {
        uint64_t sum = differences(a >> 8 * i, b, 8, masked) + part(c, i, 16, false);
        sums |= (clamp ? saturate(sum, 16, false) : sum & 0xffff) << 16 * i;
    }
    return sums;
}

/* The one opcode with a result wider than 64 bits. */
void execute_mqsad_u32(wave *w, const step *s) {
    const isa_inst *inst = &s->inst;
    vgpr spare[4], sums[4];
    const uint32_t *low = raw_lanes(w, inst, &inst->src[0], 0, spare[0]);
    const uint32_t *high = raw_lanes(w, inst, &inst->src[0], 1, spare[1]);
    const uint32_t *reference = raw_lanes(w, inst, &inst->src[1], 0, spare[2]);
    for (unsigned i = 0; i < 4; i++) {
        const uint32_t *addend = raw_lanes(w, inst, &inst->src[2], i, spare[3]);
        for (unsigned lane = 0; lane < w->lanes; lane++) {
            uint64_t samples = (low[lane] | (uint64_t)high[lane] << 32) >> 8 * i;
            uint64_t sum = differences(samples, reference[lane], 8, true) + addend[lane];
            sums[i][lane] = (uint32_t)(inst->alu.clamp ? saturate(sum, 32, false) : sum);
        }
    }
    for (unsigned i = 0; i < 4; i++)
        write_lanes(vgprs_of(w, &inst->dst)[i], sums[i], exec_mask(w));
}

/* Opcodes whose exact result is left for clamp to saturate, and for the carry to be read from. */
static bool exact_arithmetic(vector_work *restrict x) {
    const bool is_signed = type_is_signed(x->dst_type);
    switch (x->inst->opcode) {
    case OP_v_add_nc_u16:
    case OP_v_add_nc_i16:
    case OP_v_add_nc_u32:
    case OP_v_add_nc_i32:
    case OP_v_pk_add_u16:
    case OP_v_pk_add_i16:
    case OP_v_add_co_u32:
    case OP_v_add_i32: GIVES(a + b);
    case OP_v_sub_nc_u16:
    case OP_v_sub_nc_i16:
    case OP_v_sub_nc_u32:
    case OP_v_sub_nc_i32:
    case OP_v_pk_sub_u16:
    case OP_v_pk_sub_i16:
    case OP_v_sub_co_u32:
    case OP_v_sub_i32: GIVES(a - b);
    case OP_v_subrev_nc_u32:
    case OP_v_subrev_co_u32:
    case OP_v_subrev_i32: GIVES(b - a);
    case OP_v_add_co_ci_u32:
    case OP_v_addc_u32: GIVES(a + b + c);
    case OP_v_sub_co_ci_u32:
    case OP_v_subb_u32: GIVES(a - b - c);
    case OP_v_subrev_co_ci_u32:
    case OP_v_subbrev_u32: GIVES(b - a - c);
    case OP_v_mul_i32_i24:
    case OP_v_mul_u32_u24: GIVES(product24(a, b, is_signed));
    case OP_v_mad_i32_i24:
    case OP_v_mad_u32_u24: GIVES(product24(a, b, is_signed) + c);
    case OP_v_mad_u16:
    case OP_v_mad_i16:
    case OP_v_pk_mad_u16:
    case OP_v_pk_mad_i16:
    case OP_v_mad_u32_u16:
    case OP_v_mad_i32_i16: GIVES(a * b + c);
    case OP_v_dot2_i32_i16:
    case OP_v_dot2_u32_u16: GIVES(dot(a, b, 16, is_signed) + c);
    case OP_v_dot4c_i32_i8:
    case OP_v_dot4_i32_i8:
    case OP_v_dot4_u32_u8: GIVES(dot(a, b, 8, is_signed) + c);
    case OP_v_dot8_i32_i4:
    case OP_v_dot8_u32_u4: GIVES(dot(a, b, 4, is_signed) + c);
    case OP_v_sad_u8: GIVES(differences(a, b, 8, false) + c);
    case OP_v_msad_u8: GIVES(differences(a, b, 8, true) + c);
    case OP_v_sad_hi_u8: GIVES((differences(a, b, 8, false) << 16) + c);
    case OP_v_sad_u16: GIVES(differences(a, b, 16, false) + c);
    case OP_v_sad_u32: GIVES(differences(a, b, 32, false) + c);
    default: return false;
    }
}

/* The carry is bit 64 of the exact sum. */
static void multiply_add_wide(vector_work *x, bool is_signed) {
    __int128 most = low_bits(64 - is_signed), least = is_signed ? ~most : 0;
    FOR_PASS(lane) {
        uint64_t c = x->src[2][lane];
        __int128 sum = (__int128)(int64_t)x->src[0][lane] * (int64_t)x->src[1][lane];
        sum += is_signed ? (__int128)(int64_t)c : (__int128)c;
        x->flag[lane] = (uint64_t)(sum >> 64) & 1;
        x->result[lane] = (uint64_t)(!x->inst->alu.clamp ? sum
                                     : sum > most        ? most
                                     : sum < least       ? least
                                                         : sum);
    }
}

static uint64_t byte_averages(uint64_t a, uint64_t b, uint64_t c) {
    uint64_t averages = 0;
    for (unsigned i = 0; i < 4; i++)
        averages |= (part(a, i, 8, false) + part(b, i, 8, false) + (c >> 8 * i & 1)) / 2 << 8 * i;
    return averages;
}

/* Arithmetic that clamp leaves alone. */
static bool other_arithmetic(vector_work *restrict x) {
    const bool is_signed = type_is_signed(x->src_type), clamp = x->inst->alu.clamp;
    switch (x->inst->opcode) {
    case OP_v_mul_lo_u16:
    case OP_v_pk_mul_lo_u16:
    case OP_v_mul_lo_u32:
    case OP_v_mul_lo_i32: GIVES(a * b);
    case OP_v_mul_hi_u32:
    case OP_v_mul_hi_i32: GIVES(a * b >> 32);
    case OP_v_mul_hi_u32_u24:
    case OP_v_mul_hi_i32_i24: GIVES(product24(a, b, is_signed) >> 32);
    case OP_v_mad_u64_u32:
    case OP_v_mad_i64_i32: multiply_add_wide(x, is_signed); return true;
    case OP_v_add3_u32: GIVES(a + b + c);
    case OP_v_xad_u32: GIVES((a ^ b) + c);
    case OP_v_lshl_add_u32: GIVES((a << (b & 31)) + c);
    case OP_v_add_lshl_u32: GIVES((a + b) << (c & 31));
    case OP_v_min_u16:
    case OP_v_min_i16:
    case OP_v_min_u32:
    case OP_v_min_i32:
    case OP_v_pk_min_u16:
    case OP_v_pk_min_i16: GIVES(lesser(a, b));
    case OP_v_max_u16:
    case OP_v_max_i16:
    case OP_v_max_u32:
    case OP_v_max_i32:
    case OP_v_pk_max_u16:
    case OP_v_pk_max_i16: GIVES(greater(a, b));
    case OP_v_min3_u16:
    case OP_v_min3_i16:
    case OP_v_min3_u32:
    case OP_v_min3_i32: GIVES(lesser(lesser(a, b), c));
    case OP_v_max3_u16:
    case OP_v_max3_i16:
    case OP_v_max3_u32:
    case OP_v_max3_i32: GIVES(greater(greater(a, b), c));
    case OP_v_med3_u16:
    case OP_v_med3_i16:
    case OP_v_med3_u32:
    case OP_v_med3_i32: GIVES(greater(lesser(a, b), lesser(greater(a, b), c)));
    case OP_v_lerp_u8: GIVES(byte_averages(a, b, c));
    case OP_v_qsad_pk_u16_u8: GIVES(quad_differences(a, b, c, false, clamp));
    case OP_v_mqsad_pk_u16_u8: GIVES(quad_differences(a, b, c, true, clamp));
    case OP_v_cvt_pk_u16_u32:
    case OP_v_cvt_pk_i16_i32: GIVES(saturated_pair(a, b, 16, is_signed));
    case OP_v_sat_pk_u8_i16: GIVES(saturated_pair(part(a, 0, 16, true), part(a, 1, 16, true), 8, false));
    default: return false;
    }
}

/* Selectors 0 to 7 pick a byte, 8 to 11 spread the sign of a half, 12 gives zeros and the rest ones. */
static uint64_t permute_bytes(uint64_t bytes, uint64_t selectors) {
    uint64_t picked = 0;
    for (unsigned i = 0; i < 4; i++) {
        unsigned selector = part(selectors, i, 8, false);
        uint64_t byte = selector < 8    ? bytes >> 8 * selector
                        : selector < 12 ? -(bytes >> (16 * (selector - 8) + 15) & 1)
                                        : -(uint64_t)(selector > 12);
        picked |= (byte & 0xff) << 8 * i;
    }
    return picked;
}

/* The op_sel bits of the first two sources pick the byte that holds the count. */
static uint64_t align(const isa_inst *inst, uint64_t pair, uint64_t counts, unsigned unit) {
    unsigned count = part(counts, inst->src[0].op_sel + 2 * inst->src[1].op_sel, 8, false);
    return pair >> (count * unit & 31) << 16 * inst->dst.op_sel;
}

static bool bitwise(vector_work *restrict x) {
    const unsigned last = type_bits(x->dst_type) - 1;
    switch (x->inst->opcode) {
    case OP_v_mov_b32: GIVES(a);
    case OP_v_cndmask_b32: GIVES(c ? b : a);
    case OP_v_not_b32: GIVES(~a);
    case OP_v_and_b32: GIVES(a & b);
    case OP_v_or_b32: GIVES(a | b);
    case OP_v_xor_b32: GIVES(a ^ b);
    case OP_v_xnor_b32: GIVES(~(a ^ b));
    case OP_v_or3_b32: GIVES(a | b | c);
    case OP_v_xor3_b32: GIVES(a ^ b ^ c);
    case OP_v_and_or_b32: GIVES((a & b) | c);
    case OP_v_lshl_or_b32: GIVES(a << (b & 31) | c);
    case OP_v_lshlrev_b16:
    case OP_v_pk_lshlrev_b16:
    case OP_v_lshlrev_b32:
    case OP_v_lshlrev_b64: GIVES(b << (a & last));
    case OP_v_lshrrev_b16:
    case OP_v_pk_lshrrev_b16:
    case OP_v_lshrrev_b32:
    case OP_v_lshrrev_b64: GIVES(b >> (a & last));
    case OP_v_ashrrev_i16:
    case OP_v_pk_ashrrev_i16:
    case OP_v_ashrrev_i32:
    case OP_v_ashrrev_i64: GIVES((int64_t)b >> (a & last));
    case OP_v_lshl_b32:
    case OP_v_lshl_b64: GIVES(a << (b & last));
    case OP_v_lshr_b32:
    case OP_v_lshr_b64: GIVES(a >> (b & last));
    case OP_v_ashr_i32:
    case OP_v_ashr_i64: GIVES((int64_t)a >> (b & last));
    case OP_v_bfe_u32: GIVES(a >> (b & 31) & low_bits(c & 31));
    case OP_v_bfe_i32: GIVES(signed_field((int64_t)a, b & 31, c & 31));
    case OP_v_bfi_b32: GIVES((a & b) | (~a & c));
    case OP_v_bfm_b32: GIVES(low_bits(a & 31) << (b & 31));
    case OP_v_bfrev_b32: GIVES(reverse_bits(a, 32));
    case OP_v_ffbh_u32: GIVES(first_one_from_top(a, 32));
    case OP_v_ffbh_i32: GIVES(first_unlike_sign(a, 32));
    case OP_v_ffbl_b32: GIVES(first_one_from_bottom(a, 32));
    case OP_v_bcnt_u32_b32: GIVES(__builtin_popcountll(a) + b);
    case OP_v_mbcnt_lo_u32_b32: GIVES(__builtin_popcountll(a & low_bits(x->first_lane + lane)) + b);
    case OP_v_mbcnt_hi_u32_b32: GIVES(__builtin_popcountll(a << 32 & low_bits(x->first_lane + lane)) + b);
    case OP_v_perm_b32: GIVES(permute_bytes(a << 32 | b, c));
    case OP_v_alignbit_b32: GIVES(align(x->inst, a << 32 | b, c, 1));
    case OP_v_alignbyte_b32: GIVES(align(x->inst, a << 32 | b, c, 8));
    default: return false;
    }
}

CLONED bool vector_integer(vector_work *restrict x) {
    if (!exact_arithmetic(x))
        return bitwise(x) || other_arithmetic(x);
    if (x->inst->sdst.type != TYPE_NONE) {
        EACH_LANE_INTO(flag, x->result[lane] >> 32 != 0)
    }
    if (x->inst->alu.clamp) {
        EACH_LANE_INTO(result, saturate(x->result[lane], type_bits(x->dst_type), type_is_signed(x->dst_type)))
    }
    return true;
}
