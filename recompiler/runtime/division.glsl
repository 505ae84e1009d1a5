// The steps that compilers put round a Newton-Raphson division, and the range reduction of f64 sines.

// The difference of exponents from which a quotient needs scaling, and the power of two that scales it.
#define DIVISION_GAP(format) pick(format == F32, 96, 768)
#define DIVISION_POWER(format) pick(format == F32, 64, 128)

// v_div_scale's mask: whether v_div_fmas must undo a scaling. For f64 it takes the high words.
bool div_needs_rescale(const uint denominator, const uint numerator, const uint format) {
    return abs(exponent_field(numerator, format) - exponent_field(denominator, format)) >=
           DIVISION_GAP(format);
}

// An extreme quotient is brought into range by scaling one operand, and extreme operands by scaling both.
uint div_scale_power(const bool is_denominator, const uint denominator, const uint numerator,
                     const uint format) {
    const int up = DIVISION_POWER(format);
    const int below = exponent_field(denominator, format), above = exponent_field(numerator, format);
    const bool huge_denominator = below >= 2 * BIAS(format) - 1;
    const bool tiny_operand = pick(below == 0, true, above <= pick(format == F32, 23, 53));
    const int large_quotient = pick(is_denominator, up, 0);
    const int small_quotient = pick(huge_denominator, -large_quotient, up - large_quotient);
    const int both = pick(huge_denominator, -up, pick(tiny_operand, up, 0));
    const int gap = above - below;
    return uint(pick(abs(gap) < DIVISION_GAP(format), both, pick(gap > 0, large_quotient, small_quotient)));
}

// It never quiets a NaN.
uint f32_div_scale(const uint x, const uint denominator, const uint numerator, const uint mode) {
    const uint power = div_scale_power(x == denominator, denominator, numerator, F32);
    return pick(either_is_zero(denominator, numerator, F32, mode), INVALID(F32),
                float_ldexp(x, power, F32, mode & ~MODE_IEEE));
}

uvec2 f64_div_scale(const uvec2 x, const uvec2 denominator, const uvec2 numerator, const uint mode) {
    const uint power = div_scale_power(x == denominator, denominator.y, numerator.y, F64);
    const bool invalid = either_is_zero(f64_head(denominator), f64_head(numerator), F64, mode);
    return pick64(invalid, uvec2(0u, INVALID(F64)), f64_ldexp(x, power, mode & ~MODE_IEEE));
}

// The addend is the quotient so far, so its size tells which way it was scaled.
int div_fmas_power(const uint addend, const bool rescale, const uint format) {
    return pick(rescale,
                pick((addend & format) > ONE(format), DIVISION_POWER(format), -DIVISION_POWER(format)), 0);
}

// Inputs are never flushed.
uint f32_div_fmas(const uint a, const uint b, const uint c, const bool rescale, const uint mode) {
    return scaled_fma(a, b, c, div_fmas_power(c, rescale, F32), F32, mode | MODE_KEEP_INPUTS);
}

uvec2 f64_div_fmas(const uvec2 a, const uvec2 b, const uvec2 c, const bool rescale, const uint mode) {
    return f64_scaled_fma(a, b, c, div_fmas_power(c.y, rescale, F64), mode | MODE_KEEP_INPUTS);
}

// For all three formats: an f16 or an f32 is the high word of a pair whose low word is 0.
uvec2 div_fixup(const uvec2 quotient, const uvec2 denominator, const uvec2 numerator, const uint format,
                const uint mode) {
    const uint below = flush_input(magnitude(f64_head(denominator), format), format, mode);
    const uint above = flush_input(magnitude(f64_head(numerator), format), format, mode);
    const uint sign = (denominator.y ^ numerator.y) & SIGN(format);
    const bool negative = sign != 0u;
    const uint low_ones = pick(format == F64, ~0u, 0u);

    const uint limit = overflow(negative, format, mode);
    const uvec2 ordinary =
        pick64(is_finite(quotient.y, format), uvec2(quotient.x, magnitude(quotient.y, format)),
               uvec2(pick(limit == format, 0u, low_ones), limit));
    const int gap = exponent_field(above, format) - exponent_field(below, format);
    const bool vanishes = gap < pick(format == F32, -150, -1075);
    const uint least =
        uint(pick(KEEPS_RESULTS(format, mode), rounds_away(negative, ROUNDING(format, mode)), false));
    const uvec2 finite = pick64(vanishes, uvec2(least & low_ones, least & ~low_ones), ordinary);

    const bool infinite = pick(below == 0u, true, above == format);
    const bool zero = pick(above == 0u, true, below == format);
    const uvec2 size = pick64(infinite || zero, uvec2(0u, pick(infinite, format, 0u)), finite);
    const uvec2 number = pick64(infinite && zero, uvec2(0u, INVALID(format)), uvec2(size.x, size.y | sign));
    const uvec2 nan = pick64(above > format, numerator, denominator);
    return pick64(max(above, below) > format, uvec2(nan.x, pass_nan(nan.y, format, mode)), number);
}

// The first 1,201 bits of 2 / pi after the point, which is as many as the hardware holds.
const uvec4 TWO_OVER_PI[10] = {
    {0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u},
    {0xdb629599u, 0x3c439041u, 0xfe5163abu, 0xdebbc561u},
    {0xb7246e3au, 0x424dd2e0u, 0x06492eeau, 0x09d1921cu},
    {0xfe1deb1cu, 0xb129a73eu, 0xe88235f5u, 0x2ebb4484u},
    {0xe99c7026u, 0xb45f7e41u, 0x3991d639u, 0x835339f4u},
    {0x9c845f8bu, 0xbdf9283bu, 0x1ff897ffu, 0xde05980fu},
    {0xef2f118bu, 0x5a0a6d1fu, 0x6d367ecfu, 0x27cb09b7u},
    {0x4f463f66u, 0x9e5fea2du, 0x7527bac7u, 0xebe5f17bu},
    {0x3d0739f7u, 0x8a5292eau, 0x6bfb5fb1u, 0x1f8d5d08u},
    {0x56033046u, 0xfc7b0000u, 0u, 0u},
};

uvec4 two_over_pi_row(const uint row) {
    const uvec4 in_table = pick_by(row, 8u, look_up2(TWO_OVER_PI, 8, row), look_up8(TWO_OVER_PI, 0, row));
    return pick128(row < 10u, in_table, uvec4(0u));
}

// 53 bits of 2 / pi, from the place that matters for a number of x's exponent, truncated.
uvec2 f64_trig_preop(const uvec2 x, const uint segment, const uint mode) {
    const int field = exponent_field(x.y, F64);
    const uint start = (segment & 31u) * 53u + uint(max(field - 1077, 0));
    const uvec4 row = two_over_pi_row(start >> 7), next = two_over_pi_row((start >> 7) + 1u);
    const uvec4 four = pick_by(start, 64u, uvec4(row.zw, next.xy), row);
    const uvec3 words = pick_by(start, 32u, four.wzyx, four.zyxw).xyz;
    const uint n = start & 31u;
    const uvec2 bits = (words.yz << n | spill_up(words.xy, n)) & uvec2(~0x7ffu, ~0u);
    const int exponent = pick(field >= 1968, 128, 0) - 1 - int(start);
    return f64_round_pack(normalize64(false, exponent, bits), with_rounding(mode, TOWARD_ZERO));
}
