// Conversions among f16, f32 and integers. An input is flushed by its own format's field of MODE, and the
// result is rounded and flushed by the fields of the format that it is in.

// An infinity or a NaN in another format, with as much of the payload as fits.
uint convert_special(const uint x, const uint from, const uint to) {
    const uint payload = x << (32u - FRACTION_BITS(from)) >> (32u - FRACTION_BITS(to));
    return pick(is_negative(x, from), SIGN(to), 0u) | to | payload;
}

uint convert(const uint x, const uint from, const uint to, const uint mode) {
    const uint special = convert_special(pass_special(x, from, mode), from, to);
    return pick(is_finite(x, from), round_pack(unpack(x, from, mode), to, mode), special);
}

uint f16_to_f32(const uint x, const uint mode) {
    const Number n = unpack(x, F16, mode);
    const uint finite =
        pick(n.significand == 0u, 0u, (uint(n.exponent + BIAS(F32) - 1) << 23) + (n.significand >> 8));
    return pick(is_finite(x, F16), x >> 15 << 31 | finite,
                convert_special(pass_special(x, F16, mode), F16, F32));
}

// It quiets a NaN in every mode.
uint f32_to_f16(const uint x, const uint mode) {
    return convert(x, F32, F16, mode | MODE_IEEE);
}

uint f32_to_f16_toward_zero(const uint x, const uint mode) {
    return f32_to_f16(x, with_rounding(mode, TOWARD_ZERO));
}

Number integer_number(const uint x, const bool is_signed) {
    const bool negative = pick(is_signed, int(x) < 0, false);
    return normalize32(negative, 31, pick(negative, -x, x));
}

uint float_from_integer(const uint x, const bool is_signed, const uint format, const uint mode) {
    return round_pack(integer_number(x, is_signed), format, mode);
}

// v_cvt_off_f32_i4
uint f32_from_sixteenths(const uint x) {
    const Number n = integer_number(uint(int(x << 28) >> 28), true);
    return round_pack(Number(n.negative, n.exponent - 4, n.significand), F32, 0u);
}

// Gives a magnitude its sign, within the range of the integers whose largest is `highest`.
uint saturate(const bool negative, const uint size, const uint highest, const bool is_signed) {
    return pick(negative, -min(size, pick(is_signed, highest + 1u, 0u)), min(size, highest));
}

uint to_integer(const Number n, const uint direction, const uint highest, const bool is_signed) {
    const uvec2 fixed_point = to_fixed(n);
    const uint size = fixed_point.y + round_increment(fixed_point.y, fixed_point.x, n.negative, direction);
    return saturate(n.negative, pick(n.exponent > 31, ~0u, size), highest, is_signed);
}

// Truncates and saturates; a NaN gives 0.
uint float_to_integer(const uint x, const uint highest, const bool is_signed, const uint format) {
    return pick(is_nan(x, format), 0u, to_integer(unpack(x, format, 0u), TOWARD_ZERO, highest, is_signed));
}

// This one and the next saturate a NaN like the infinity of its sign.
uint f32_floor_to_i32(const uint x, const uint mode) {
    return to_integer(unpack(x, F32, mode), DOWNWARD, 0x7fffffffu, true);
}

// floor(x + 1/2), with no rounding of the sum.
uint f32_half_up_to_i32(const uint x) {
    const Number n = unpack(x, F32, 0u);
    const uvec2 fixed_point = to_fixed(n);
    const uint size = fixed_point.y + uint(fixed_point.x >= 0x80000000u + uint(n.negative));
    return saturate(n.negative, pick(n.exponent > 31, ~0u, size), 0x7fffffffu, true);
}

uint f32_to_u8(const uint x) {
    return pick(is_nan(x, F32), 0u, to_integer(unpack(x, F32, 0u), NEAREST, 255u, false));
}

// [0, 1] or [-1, 1] to the nearest multiple of 1 / highest, ties to even. A NaN gives 0. highest < 2^31.
uint float_to_norm(const uint x, const uint highest, const bool is_signed, const uint format,
                   const uint mode) {
    const Number n = unpack(min(magnitude(x, format), ONE(format)), format, mode);
    const uvec2 scaled = jam64(multiply64(n.significand, highest << 1), uint(-n.exponent));
    const uint size = scaled.y + round_increment(scaled.y, scaled.x, false, NEAREST);
    return pick(is_nan(x, format), 0u, saturate(is_negative(x, format), size, highest, is_signed));
}

// ---- Mixed precision ----

// v_fma_mixlo_f16 and v_fma_mixhi_f16, on sources widened to f32. The sum is rounded once.
uint f16_from_fma(const uint a, const uint b, const uint c, const uint mode) {
    const Number sum =
        fused(unpack(a, F32, mode), unpack(b, F32, mode), unpack(c, F32, mode), ROUNDING(F16, mode));
    const uint special = special_fma(a, b, c, F32, mode | MODE_IEEE);
    return pick(all_finite(a, b, c, F32), round_pack(sum, F16, mode), convert_special(special, F32, F16));
}

Number64 pick_number(const bool condition, const Number64 a, const Number64 b) {
    return Number64(pick(condition, a.negative, b.negative), pick(condition, a.exponent, b.exponent),
                    pick64(condition, a.significand, b.significand));
}

// Two products of halves and an f32, rounded once. It has a MODE of its own: nearest even, NaNs quieted, f16
// denormals kept and f32 denormals flushed.
uint f32_dot2(const uint a, const uint b, const uint c) {
    const uint mode = MODE_IEEE | 0xc0u;
    const uint a0 = a & 0xffffu, a1 = a >> 16, b0 = b & 0xffffu, b1 = b >> 16;
    const Number64 low = exact_product(unpack(a0, F16, mode), unpack(b0, F16, mode));
    const Number64 high = exact_product(unpack(a1, F16, mode), unpack(b1, F16, mode));
    const Number64 addend = widen(unpack(c, F32, mode));

    // The least term comes last, so that the others cannot cancel after bits have been lost.
    const bool low_is_less = low.exponent < high.exponent;
    const Number64 lesser = pick_number(low_is_less, low, high);
    const bool addend_is_least = addend.exponent < lesser.exponent;
    const Number64 partial =
        exact_sum(pick_number(low_is_less, high, low), pick_number(addend_is_least, lesser, addend), NEAREST);
    const Number64 sum = exact_sum(partial, pick_number(addend_is_least, addend, lesser), NEAREST);

    const uint high_special = pick(both_finite(a1, b1, F16), 0u, special_product(a1, b1, F16, mode));
    const uint products = special_fma(a0, b0, high_special, F16, mode);
    const bool products_are_finite = all_finite(a0, b0, high_special, F16);
    const uint special =
        special_sum(pick(products_are_finite, 0u, convert_special(products, F16, F32)), c, F32, mode);
    return pick(pick(products_are_finite, is_finite(c, F32), false), round_pack(narrow(sum), F32, mode),
                special);
}
