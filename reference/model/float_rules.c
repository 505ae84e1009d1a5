#include "reference/model/float_rules.h"

#include <math.h>

uint64_t fp_median(const fp_unit *u, uint64_t a, uint64_t b, uint64_t c) {
    if (fp_is_nan(u, a) || fp_is_nan(u, b) || fp_is_nan(u, c))
        return fp_min(u, fp_min(u, a, b), c);
    return fp_max(u, fp_min(u, a, b), fp_min(u, fp_max(u, a, b), c));
}

uint64_t fp_pick_legacy(const fp_unit *u, uint64_t a, uint64_t b, bool greater) {
    a = fp_input(u, a);
    b = fp_input(u, b);
    return (greater ? fp_value(u, a) >= fp_value(u, b) : fp_value(u, a) < fp_value(u, b)) ? a : b;
}

static bool has_zero_factor(const fp_unit *u, uint64_t a, uint64_t b) {
    return fp_is_zero(u, fp_input(u, a)) || fp_is_zero(u, fp_input(u, b));
}

uint64_t fp_mul_legacy(const fp_unit *u, uint64_t a, uint64_t b) {
    return has_zero_factor(u, a, b) ? 0 : fp_mul(u, a, b);
}

uint64_t fp_fma_legacy(const fp_unit *u, uint64_t a, uint64_t b, uint64_t c) {
    return has_zero_factor(u, a, b) ? fp_add(u, 0, c) : fp_fma(u, a, b, c);
}

uint64_t fp_mullit(const fp_unit *u, uint64_t a, uint64_t b, uint64_t c) {
    uint64_t lowest = u->sign | (u->infinity - 1);
    bool lit = fp_value(u, fp_input(u, c)) > 0 && fp_value(u, b) > fp_value(u, lowest);
    return lit ? fp_mul_legacy(u, a, b) : lowest;
}

uint64_t fp_dot2(uint64_t a, uint64_t b, uint64_t c) {
    const uint32_t mode = WC_MODE_IEEE | WC_MODE_KEEP_F16_F64_INPUTS;
    const fp_unit half = fp_unit_for(16, mode), single = fp_unit_for(32, mode);
    /* In f32 the products are exact and normal. */
    uint64_t low =
        fp_mul(&single, fp_convert(&single, &half, a & 0xffff), fp_convert(&single, &half, b & 0xffff));
    uint64_t high = fp_mul(&single, fp_convert(&single, &half, a >> 16), fp_convert(&single, &half, b >> 16));
    if (!fp_is_finite(&single, low) || !fp_is_finite(&single, high) || !fp_is_finite(&single, c))
        return fp_add(&single, fp_add(&single, low, high), c);
    fp_exact products = fp_sum(&single, fp_unpack(&single, low), fp_unpack(&single, high));
    return fp_round(&single, fp_sum(&single, products, fp_unpack(&single, fp_flush(&single, c))));
}

uint64_t fp_fract(const fp_unit *u, uint64_t a) {
    if (!fp_is_finite(u, a))
        return fp_is_nan(u, a) ? fp_pass_nan(u, a) : fp_invalid(u);
    double value = fp_value(u, fp_input(u, a)), whole = floor(value);
    /* The difference is exact in a double unless a small negative value is taken from 1. */
    uint64_t fraction =
        fp_magnitude(u, whole == -1 ? fp_add(u, a, u->one) : fp_from_double(u, value - whole));
    return fraction < u->one ? fraction : u->one - 1;
}

cube_face fp_cube(const fp_unit *u, uint64_t x, uint64_t y, uint64_t z) {
    double size_x = fabs(fp_value(u, fp_flush(u, x))), size_y = fabs(fp_value(u, fp_flush(u, y))),
           size_z = fabs(fp_value(u, fp_flush(u, z)));
    int axis = size_z >= size_x && size_z >= size_y ? 2 : size_y >= size_x ? 1 : 0;
    uint64_t major = fp_flush(u, axis == 2 ? z : axis == 1 ? y : x);
    uint64_t flip = fp_value(u, major) < 0 ? u->sign : 0;
    uint64_t s = axis == 2 ? x ^ flip : axis == 1 ? x : z ^ flip ^ u->sign;
    uint64_t t = axis == 1 ? z ^ flip : y ^ u->sign;
    return (cube_face){
        .id = f32_bits((float)(2 * axis + (flip != 0))),
        .s = fp_is_nan(u, s) ? fp_pass_nan(u, s) : s,
        .t = fp_is_nan(u, t) ? fp_pass_nan(u, t) : t,
        .major_axis = fp_is_zero(u, major) ? 0 : fp_ldexp(u, major, 1),
    };
}

/* ---- Division ---- */

static int division_scale(const fp_unit *u) {
    return u->bits == 32 ? 64 : 128;
}

uint64_t fp_div_scale(const fp_unit *u, uint64_t a, uint64_t denominator, uint64_t numerator,
                      uint64_t *flag) {
    const int scale = division_scale(u), far = u->bits == 32 ? 96 : 768;
    a = fp_input(u, a);
    denominator = fp_input(u, denominator);
    numerator = fp_input(u, numerator);
    int top = fp_exponent_field(u, numerator), bottom = fp_exponent_field(u, denominator);
    bool huge_quotient = top - bottom >= far, small_quotient = top - bottom <= -far;
    bool huge_denominator = bottom >= 2 * u->bias - 1, is_denominator = a == denominator;
    *flag = huge_quotient || small_quotient;
    if (fp_is_zero(u, numerator) || fp_is_zero(u, denominator))
        return fp_invalid(u);
    if (fp_is_nan(u, a))
        return a;

    /* Where only one of the two is scaled, the flag tells v_div_fmas to make up for it. */
    if (huge_quotient)
        return fp_ldexp(u, a, is_denominator ? scale : 0);
    if (bottom == 0)
        return fp_ldexp(u, a, scale);
    if (huge_denominator)
        return fp_ldexp(u, a, is_denominator || !small_quotient ? -scale : 0);
    if (small_quotient)
        return fp_ldexp(u, a, is_denominator ? 0 : scale);
    return fp_ldexp(u, a, top <= (u->bits == 32 ? 23 : 53) ? scale : 0);
}

uint64_t fp_div_fmas(const fp_unit *u, uint64_t a, uint64_t b, uint64_t c, bool scaled) {
    fp_unit keeping = *u;
    keeping.keep_inputs = true;
    int scale = fp_exponent_field(u, c) > u->bias ? division_scale(u) : -division_scale(u);
    return fp_fma_scaled(&keeping, a, b, c, scaled ? scale : 0);
}

uint64_t fp_div_fixup(const fp_unit *u, uint64_t quotient, uint64_t denominator, uint64_t numerator) {
    denominator = fp_input(u, denominator);
    numerator = fp_input(u, numerator);
    uint64_t sign = (denominator ^ numerator) & u->sign;
    if (fp_is_nan(u, numerator) || fp_is_nan(u, denominator))
        return fp_pass_nan(u, fp_is_nan(u, numerator) ? numerator : denominator);
    bool infinite = fp_is_zero(u, denominator) || fp_is_infinite(u, numerator);
    bool zero = fp_is_infinite(u, denominator) || fp_is_zero(u, numerator);
    if (infinite || zero)
        return infinite && zero ? fp_invalid(u) : infinite ? sign | u->infinity : sign;

    int difference = fp_exponent_field(u, numerator) - fp_exponent_field(u, denominator);
    if (u->bits > 16 && difference < -u->bias - u->fraction_bits)
        return fp_round(u, (fp_exact){1, difference - 1, sign != 0});
    return fp_is_finite(u, quotient) ? sign | fp_magnitude(u, quotient) : fp_overflow(u, sign != 0);
}

/* ---- Range reduction ---- */

/* Bit `place` after the point of 2/pi, of which the silicon holds 1,201. */
static unsigned two_over_pi_bit(unsigned place) {
    static const uint64_t bits[] = {
        0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
        0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
        0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
        0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};
    return place / 64 < sizeof bits / sizeof *bits ? bits[place / 64] >> (63 - place % 64) & 1 : 0;
}

uint64_t fp_trig_preop(const fp_unit *u, uint64_t a, unsigned segment) {
    int exponent = fp_exponent_field(u, a);
    int start = 53 * (int)(segment & 31) + (exponent > 1077 ? exponent - 1077 : 0);
    fp_exact piece = {.exponent = -53 - start + (exponent >= 1968 ? 128 : 0)};
    for (int place = start; place < start + 53; place++)
        piece.significand = piece.significand << 1 | two_over_pi_bit(place);
    fp_unit truncating = *u;
    truncating.rounding = FP_TOWARD_ZERO;
    return fp_round(&truncating, piece);
}

int64_t fp_to_normalised(double value, unsigned bits, bool is_signed) {
    double least = is_signed ? -1 : 0, steps = (double)((1ULL << (bits - is_signed)) - 1);
    return isnan(value) ? 0 : (int64_t)rint((value < least ? least : value > 1 ? 1 : value) * steps);
}
