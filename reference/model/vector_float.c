/* Float opcodes. An opcode's operand types choose the units, so one rule serves f16, f32 and f64. */
#include "reference/model/clones.h"
#include "reference/model/float_rules.h"
#include "reference/model/transcendental.h"
#include "reference/model/vector.h"

#include <math.h>

static fp_unit unit_of(const wave *w, isa_type type) {
    if (type != TYPE_F16 && type != TYPE_PK_F16)
        return fp_unit_for(type == TYPE_F64 ? 64 : 32, w->mode);
    /* GCN 1.1 has f16 only in conversions, which keep denormals and round as f32 does. */
    uint32_t gcn_mode = (w->mode & (WC_MODE_IEEE | WC_MODE_DX10_CLAMP)) | (w->mode & WC_MODE_ROUND_F32) << 2 |
                        WC_MODE_KEEP_F16_F64_INPUTS | WC_MODE_KEEP_F16_F64_RESULTS;
    return fp_unit_for(16, w->isa == WC_GFX700 ? gcn_mode : w->mode);
}

static double input_value(const fp_unit *u, uint64_t a) {
    return fp_value(u, fp_input(u, a));
}

/* The product is rounded, but infinity times zero still comes before a NaN addend. */
static uint64_t unfused(const fp_unit *u, uint64_t a, uint64_t b, uint64_t c, bool legacy) {
    return fp_add(u, legacy ? fp_mul_legacy(u, a, b) : fp_mul(u, a, b), c);
}

static uint64_t mixed_fma(const vector_work *x, const fp_unit *to, size_t lane) {
    const fp_unit half = unit_of(x->w, TYPE_F16), single = unit_of(x->w, TYPE_F32);
    uint64_t term[3];
    bool finite = true;
    for (int i = 0; i < 3; i++) {
        uint64_t bits = x->src[i][lane];
        term[i] = x->inst->src[i].op_sel_hi ? fp_convert(&single, &half, bits) : fp_input(&single, bits);
        finite &= fp_is_finite(&single, term[i]);
    }
    if (!finite)
        return fp_convert(to, &single, fp_fma(&single, term[0], term[1], term[2]));
    fp_exact product = fp_product(fp_unpack(&single, term[0]), fp_unpack(&single, term[1]));
    return fp_round(to, fp_sum(to, product, fp_unpack(&single, term[2])));
}

static bool arithmetic(vector_work *restrict x, fp_unit *restrict u) {
    switch (x->inst->opcode) {
    case OP_v_add_f16:
    case OP_v_pk_add_f16:
    case OP_v_add_f32:
    case OP_v_add_f64: GIVES(fp_add(u, a, b));
    case OP_v_sub_f16:
    case OP_v_sub_f32: GIVES(fp_add(u, a, b ^ u->sign));
    case OP_v_subrev_f16:
    case OP_v_subrev_f32: GIVES(fp_add(u, a ^ u->sign, b));
    case OP_v_mul_f16:
    case OP_v_pk_mul_f16:
    case OP_v_mul_f32:
    case OP_v_mul_f64: GIVES(fp_mul(u, a, b));
    case OP_v_fma_f16:
    case OP_v_fmac_f16:
    case OP_v_fmamk_f16:
    case OP_v_fmaak_f16:
    case OP_v_pk_fma_f16:
    case OP_v_pk_fmac_f16:
    case OP_v_fma_f32:
    case OP_v_fmac_f32:
    case OP_v_fmamk_f32:
    case OP_v_fmaak_f32:
    case OP_v_fma_f64: GIVES(fp_fma(u, a, b, c));
    case OP_v_fma_mix_f32:
    case OP_v_fma_mixlo_f16:
    case OP_v_fma_mixhi_f16: GIVES(mixed_fma(x, u, lane));
    case OP_v_mad_f32:
    case OP_v_mac_f32:
    case OP_v_madmk_f32:
    case OP_v_madak_f32: u->keep_inputs = u->keep_results = false; GIVES(unfused(u, a, b, c, false));
    case OP_v_mad_legacy_f32:
    case OP_v_mac_legacy_f32: u->keep_inputs = u->keep_results = false; GIVES(unfused(u, a, b, c, true));
    case OP_v_mul_legacy_f32: GIVES(fp_mul_legacy(u, a, b));
    case OP_v_fma_legacy_f32:
    case OP_v_fmac_legacy_f32: u->keep_inputs = u->keep_results = false; GIVES(fp_fma_legacy(u, a, b, c));
    case OP_v_mullit_f32: GIVES(fp_mullit(u, a, b, c));
    case OP_v_ldexp_f16:
    case OP_v_ldexp_f32:
    case OP_v_ldexp_f64: GIVES(fp_ldexp(u, a, (int64_t)b));
    case OP_v_div_scale_f32:
    case OP_v_div_scale_f64: GIVES(fp_div_scale(u, a, b, c, &x->flag[lane]));
    case OP_v_div_fmas_f32:
    case OP_v_div_fmas_f64:
        GIVES(fp_div_fmas(u, a, b, c, lane_mask(x->w, REG_VCC_LO) >> (x->first_lane + lane) & 1));
    case OP_v_div_fixup_f16:
    case OP_v_div_fixup_f32:
    case OP_v_div_fixup_f64: GIVES(fp_div_fixup(u, a, b, c));
    case OP_v_trig_preop_f64: GIVES(fp_trig_preop(u, a, b));
    default: return false;
    }
}

static bool selection(vector_work *restrict x, fp_unit *restrict u) {
    const fp_unit fixed = *u; /* so that the loops can keep it in registers */
    switch (x->inst->opcode) {
    case OP_v_min_f16:
    case OP_v_pk_min_f16:
    case OP_v_min_f32:
    case OP_v_min_f64: GIVES(fp_min(&fixed, a, b));
    case OP_v_max_f16:
    case OP_v_pk_max_f16:
    case OP_v_max_f32:
    case OP_v_max_f64: GIVES(fp_max(&fixed, a, b));
    case OP_v_min3_f16:
    case OP_v_min3_f32: GIVES(fp_min(&fixed, fp_min(&fixed, a, b), c));
    case OP_v_max3_f16:
    case OP_v_max3_f32: GIVES(fp_max(&fixed, fp_max(&fixed, a, b), c));
    case OP_v_med3_f16:
    case OP_v_med3_f32: GIVES(fp_median(u, a, b, c));
    case OP_v_min_legacy_f32: GIVES(fp_pick_legacy(u, a, b, false));
    case OP_v_max_legacy_f32: GIVES(fp_pick_legacy(u, a, b, true));
    default: return false;
    }
}

/* ---- Opcodes that have no f32 denormals in any mode ---- */

static bool evaluate(vector_work *x, const fp_unit *u, fp_function function) {
    fp_evaluate(function, u->bits, x->w->mode, x->src[0], x->result, PASS_LANES);
    return true;
}

static bool replace_infinities(vector_work *x, const fp_unit *u, uint64_t magnitude) {
    GIVES(fp_is_infinite(u, x->result[lane]) ? (x->result[lane] & u->sign) | magnitude : x->result[lane]);
}

static bool transcendental(vector_work *restrict x, const fp_unit *u) {
    switch (x->inst->opcode) {
    case OP_v_rcp_f16:
    case OP_v_rcp_f32:
    case OP_v_rcp_iflag_f32:
    case OP_v_rcp_f64: return evaluate(x, u, FP_RCP);
    case OP_v_rsq_f16:
    case OP_v_rsq_f32:
    case OP_v_rsq_f64: return evaluate(x, u, FP_RSQ);
    case OP_v_sqrt_f16:
    case OP_v_sqrt_f32:
    case OP_v_sqrt_f64: return evaluate(x, u, FP_SQRT);
    case OP_v_log_f16:
    case OP_v_log_f32:
    case OP_v_log_legacy_f32: return evaluate(x, u, FP_LOG);
    case OP_v_exp_f16:
    case OP_v_exp_f32:
    case OP_v_exp_legacy_f32: return evaluate(x, u, FP_EXP);
    case OP_v_cos_f16:
    case OP_v_cos_f32: return evaluate(x, u, FP_COS);
    case OP_v_rcp_clamp_f32:
    case OP_v_rcp_clamp_f64: return evaluate(x, u, FP_RCP) && replace_infinities(x, u, u->infinity - 1);
    case OP_v_rsq_clamp_f32:
    case OP_v_rsq_clamp_f64: return evaluate(x, u, FP_RSQ) && replace_infinities(x, u, u->infinity - 1);
    case OP_v_log_clamp_f32: return evaluate(x, u, FP_LOG) && replace_infinities(x, u, u->infinity - 1);
    case OP_v_rcp_legacy_f32: return evaluate(x, u, FP_RCP) && replace_infinities(x, u, 0);
    case OP_v_rsq_legacy_f32: return evaluate(x, u, FP_RSQ) && replace_infinities(x, u, 0);
    case OP_v_cubeid_f32: GIVES(fp_cube(u, a, b, c).id);
    case OP_v_cubesc_f32: GIVES(fp_cube(u, a, b, c).s);
    case OP_v_cubetc_f32: GIVES(fp_cube(u, a, b, c).t);
    case OP_v_cubema_f32: GIVES(fp_cube(u, a, b, c).major_axis);
    default: return false;
    }
}

/* ---- Parts of a float, and conversions ---- */

static uint64_t whole(const fp_unit *u, uint64_t a, double (*rounding)(double)) {
    if (fp_is_nan(u, a))
        return fp_pass_nan(u, a);
    double value = rounding(input_value(u, a));
    return u->bits == 32 ? f32_bits((float)value) : fp_from_double(u, value);
}

static int frexp_exponent(const fp_unit *u, uint64_t a) {
    int exponent = 0;
    if (fp_is_finite(u, a))
        frexp(input_value(u, a), &exponent);
    return exponent;
}

static uint64_t frexp_mantissa(const fp_unit *u, uint64_t a) {
    if (fp_is_tiny(u, a) || !fp_is_finite(u, a))
        return fp_ldexp(u, a, -frexp_exponent(u, a));
    return (a & ~u->infinity) | (u->one - u->min_normal);
}

static bool parts(vector_work *restrict x, const fp_unit *u) {
    switch (x->inst->opcode) {
    case OP_v_trunc_f16:
    case OP_v_trunc_f32:
    case OP_v_trunc_f64: GIVES(whole(u, a, trunc));
    case OP_v_floor_f16:
    case OP_v_floor_f32:
    case OP_v_floor_f64: GIVES(whole(u, a, floor));
    case OP_v_ceil_f16:
    case OP_v_ceil_f32:
    case OP_v_ceil_f64: GIVES(whole(u, a, ceil));
    case OP_v_rndne_f16:
    case OP_v_rndne_f32:
    case OP_v_rndne_f64: GIVES(whole(u, a, rint));
    case OP_v_fract_f16:
    case OP_v_fract_f32:
    case OP_v_fract_f64: GIVES(fp_fract(u, a));
    case OP_v_frexp_mant_f16:
    case OP_v_frexp_mant_f32:
    case OP_v_frexp_mant_f64: GIVES(frexp_mantissa(u, a));
    case OP_v_sin_f16:
    case OP_v_sin_f32: return evaluate(x, u, FP_SIN);
    default: return false;
    }
}

/* floor(a + addend), in which a NaN counts as an infinity. */
static int64_t floor_to_integer(const fp_unit *u, uint64_t a, double addend) {
    return fp_to_integer(floor(input_value(u, fp_is_nan(u, a) ? (a & u->sign) | u->infinity : a) + addend),
                         32, true);
}

static uint64_t normalised(const fp_unit *u, uint64_t a, bool is_signed) {
    return (uint16_t)fp_to_normalised(input_value(u, a), 16, is_signed);
}

static uint64_t insert_byte(const fp_unit *u, uint64_t a, uint64_t index, uint64_t into) {
    unsigned shift = 8 * (index & 3);
    return (into & ~(0xffULL << shift)) | (uint64_t)fp_to_integer(rint(input_value(u, a)), 8, false) << shift;
}

/* Opcodes whose result omod and clamp leave alone. */
static bool unmodified(vector_work *restrict x, fp_unit *to, const fp_unit *from) {
    const bool is_signed = type_is_signed(x->dst_type) || x->dst_type == TYPE_PK_I16;
    const unsigned bits = type_bits(x->dst_type);
    switch (x->inst->opcode) {
    case OP_v_cvt_i16_f16:
    case OP_v_cvt_u16_f16:
    case OP_v_cvt_i32_f32:
    case OP_v_cvt_u32_f32:
    case OP_v_cvt_i32_f64:
    case OP_v_cvt_u32_f64: GIVES(fp_to_integer(input_value(from, a), bits, is_signed));
    case OP_v_cvt_flr_i32_f32: GIVES(floor_to_integer(from, a, 0));
    case OP_v_cvt_rpi_i32_f32: GIVES(floor_to_integer(from, a, 0.5));
    case OP_v_frexp_exp_i16_f16:
    case OP_v_frexp_exp_i32_f32:
    case OP_v_frexp_exp_i32_f64: GIVES(frexp_exponent(from, a));
    case OP_v_cvt_norm_i16_f16:
    case OP_v_cvt_norm_u16_f16: GIVES(normalised(from, a, is_signed));
    case OP_v_cvt_pknorm_i16_f16:
    case OP_v_cvt_pknorm_u16_f16:
    case OP_v_cvt_pknorm_i16_f32:
    case OP_v_cvt_pknorm_u16_f32:
        GIVES(normalised(from, a, is_signed) | normalised(from, b, is_signed) << 16);
    case OP_v_cvt_pk_u8_f32:
    case OP_v_cvt_pkaccum_u8_f32: GIVES(insert_byte(from, a, b, c));
    case OP_v_cvt_pkrtz_f16_f32:
        to->rounding = FP_TOWARD_ZERO;
        GIVES(fp_convert(to, from, a) | fp_convert(to, from, b) << 16);
    case OP_v_pack_b32_f16: GIVES(fp_convert(to, from, a) | fp_convert(to, from, b) << 16);
    case OP_v_dot2_f32_f16:
    case OP_v_dot2c_f32_f16: GIVES(fp_dot2(a, b, c));
    default: return false;
    }
}

static bool conversion(vector_work *restrict x, const fp_unit *to, const fp_unit *from) {
    switch (x->inst->opcode) {
    case OP_v_cvt_f16_f32:
    case OP_v_cvt_f32_f16:
    case OP_v_cvt_f32_f64:
    case OP_v_cvt_f64_f32: GIVES(fp_convert(to, from, a));
    case OP_v_cvt_f16_i16:
    case OP_v_cvt_f16_u16:
    case OP_v_cvt_f32_i32:
    case OP_v_cvt_f32_u32:
    case OP_v_cvt_f64_i32:
    case OP_v_cvt_f64_u32: GIVES(fp_from_double(to, (double)(int64_t)a));
    case OP_v_cvt_f32_ubyte0: GIVES(f32_bits((uint8_t)a));
    case OP_v_cvt_f32_ubyte1: GIVES(f32_bits((uint8_t)(a >> 8)));
    case OP_v_cvt_f32_ubyte2: GIVES(f32_bits((uint8_t)(a >> 16)));
    case OP_v_cvt_f32_ubyte3: GIVES(f32_bits((uint8_t)(a >> 24)));
    case OP_v_cvt_off_f32_i4: GIVES(f32_bits((float)sign_extend(a, 4) / 16));
    default: return false;
    }
}

/* ---- Output modifiers ---- */

static uint64_t scaled(const fp_unit *u, uint64_t a, isa_omod omod) {
    if (!fp_is_finite(u, a))
        return a;
    return fp_is_tiny(u, a) ? 0 : fp_ldexp(u, a, omod == OMOD_DIV2 ? -1 : (int)omod);
}

static uint64_t clamped(const fp_unit *u, uint64_t a) {
    if (fp_is_nan(u, a))
        return u->clamp_nan ? 0 : a;
    return fp_is_negative(u, a) ? 0 : a < u->one ? a : u->one;
}

CLONED bool vector_float(vector_work *restrict x) {
    fp_unit to = unit_of(x->w, x->dst_type);
    if (transcendental(x, &to)) {
        to.keep_results &= to.bits != 32;
    } else if (!arithmetic(x, &to) && !selection(x, &to) && !parts(x, &to)) {
        fp_unit from = unit_of(x->w, x->src_type);
        if (!conversion(x, &to, &from))
            return unmodified(x, &to, &from);
    }
    if (x->inst->alu.omod != OMOD_NONE && !to.ieee && !to.keep_results) {
        EACH_LANE_INTO(result, scaled(&to, x->result[lane], x->inst->alu.omod))
    }
    if (x->inst->alu.clamp) {
        EACH_LANE_INTO(result, clamped(&to, x->result[lane]))
    }
    return true;
}
