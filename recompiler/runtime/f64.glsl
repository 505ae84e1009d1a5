// f64 arithmetic, on (low, high) words. It shares its rules for NaNs and infinities with the narrower
// formats.

// The high word, with bit 0 set if the low word is not 0. As a float of format F64 it is of the same class.
uint f64_head(const uvec2 x) {
    return x.y | uint(x.x != 0u);
}

uvec2 f64_flush_input(const uvec2 x, const uint mode) {
    const bool flushed = pick(KEEPS_INPUTS(F64, mode), false, (x.y & F64) == 0u);
    return pick64(flushed, uvec2(0u, x.y & SIGN(F64)), x);
}

uvec2 f64_pass_special(const uvec2 x, const uint mode) {
    return uvec2(x.x, pick(is_nan(f64_head(x), F64), pass_nan(x.y, F64, mode), x.y));
}

// A stand-in for x in the special_* functions. A NaN's carries `place`, 1 to 3, in place of its payload.
uint f64_token(const uvec2 x, const uint place) {
    const uint head = f64_head(x);
    return pick(is_nan(head, F64), F64 | place, head);
}

uvec2 f64_from_token(const uint token, const uvec2 a, const uvec2 b, const uvec2 c, const uint mode) {
    const uint place = token & 3u;
    const uvec2 nan = pick64(place == 1u, a, pick64(place == 2u, b, c));
    return pick64(place == 0u, uvec2(0u, token), uvec2(nan.x, pass_nan(nan.y, F64, mode)));
}

uvec2 f64_special_sum(const uvec2 a, const uvec2 b, const uint mode) {
    return f64_from_token(special_sum(f64_token(a, 1u), f64_token(b, 2u), F64, mode), a, b, b, mode);
}

uvec2 f64_special_product(const uvec2 a, const uvec2 b, const uint mode) {
    return f64_from_token(special_product(f64_token(a, 1u), f64_token(b, 2u), F64, mode), a, b, b, mode);
}

uvec2 f64_special_fma(const uvec2 a, const uvec2 b, const uvec2 c, const uint mode) {
    const uint token = special_fma(f64_token(a, 1u), f64_token(b, 2u), f64_token(c, 3u), F64, mode);
    return f64_from_token(token, a, b, c, mode);
}

Number64 f64_unpack(const uvec2 x, const uint mode) {
    const bool negative = is_negative(x.y, F64);
    const int field = exponent_field(x.y, F64);
    const bool tiny = field == 0;
    const uvec2 bits = shift_left64(x, 11u) | uvec2(0u, pick(tiny, 0u, 0x80000000u));
    if (KEEPS_INPUTS(F64, mode))
        return normalize64(negative, max(field, 1) - BIAS(F64), bits);
    return Number64(negative, pick(tiny, ZERO_EXPONENT, field - BIAS(F64)), pick64(tiny, uvec2(0u), bits));
}

uvec2 f64_overflow(const bool negative, const uint mode) {
    const uint high = overflow(negative, F64, mode);
    return uvec2(pick(high == F64, 0u, ~0u), high);
}

// Step for step as round_pack.
uvec2 f64_round_pack(const Number64 n, const uint mode) {
    const uint unit = MIN_NORMAL(F64);
    const bool gradual = KEEPS_RESULTS(F64, mode);
    const int field = n.exponent + BIAS(F64);
    const uvec2 significand = gradual ? jam64(n.significand, uint(max(1 - field, 0))) : n.significand;
    const uvec2 kept = shift_right64(significand, 11u);
    const uint increment = round_increment(kept.x, significand.x << 21, n.negative, ROUNDING(F64, mode));
    const uvec2 raised =
        add64(kept, uvec2(increment, uint(clamp(field, pick(gradual, 1, -1), 2047) + 1) << 20));
    const uvec2 limited = pick64(raised.y >= F64 + 2u * unit, f64_overflow(n.negative, mode),
                                 uvec2(raised.x, raised.y - 2u * unit));
    return pick64(raised.y < pick(gradual, 0u, 3u * unit), uvec2(0u), limited) |
           uvec2(0u, pick(n.negative, SIGN(F64), 0u));
}

uvec2 f64_add(const uvec2 a, const uvec2 b, const uint mode) {
    const Number64 sum = exact_sum(f64_unpack(a, mode), f64_unpack(b, mode), ROUNDING(F64, mode));
    return pick64(both_finite(a.y, b.y, F64), f64_round_pack(sum, mode), f64_special_sum(a, b, mode));
}

// `exponent` is the weight of bit 127.
Number64 normalize128(const bool negative, const int exponent, const uvec4 bits) {
    const bool by_two = (bits.z | bits.w) == 0u;
    const uvec4 x = pick128(by_two, uvec4(0u, 0u, bits.xy), bits);
    const bool by_one = x.w == 0u;
    const uvec4 y = pick128(by_one, uvec4(0u, x.xyz), x);
    const uint n = uint(31 - findMSB(y.w | 1u));
    const int shift = pick(by_two, 64, 0) + pick(by_one, 32, 0) + int(n);
    const uvec2 top = y.zw << n | spill_up(y.yz, n) | uvec2((y.x | y.y << n) != 0u, 0u);
    return Number64(negative, pick(y.w == 0u, ZERO_EXPONENT, exponent - shift), top);
}

// Its bit 124 has the weight a.exponent + b.exponent.
uvec4 f64_product(const Number64 a, const Number64 b) {
    return multiply128(shift_right64(a.significand, 1u), shift_right64(b.significand, 1u));
}

uvec2 f64_mul(const uvec2 a, const uvec2 b, const uint mode) {
    const Number64 x = f64_unpack(a, mode), y = f64_unpack(b, mode);
    const Number64 product =
        normalize128(x.negative != y.negative, x.exponent + y.exponent + 3, f64_product(x, y));
    return pick64(both_finite(a.y, b.y, F64), f64_round_pack(product, mode), f64_special_product(a, b, mode));
}

// (a * b + c) * 2^power, rounded once.
uvec2 f64_scaled_fma(const uvec2 a, const uvec2 b, const uvec2 c, const int power, const uint mode) {
    const Number64 x = f64_unpack(a, mode), y = f64_unpack(b, mode), z = f64_unpack(c, mode);
    const uvec4 product = f64_product(x, y);
    const uvec4 addend = uvec4(0u, 0u, shift_right64(z.significand, 3u));
    const int gap = x.exponent + y.exponent - z.exponent;
    const bool swap = gap < 0;
    const bool opposed = (x.negative != y.negative) != z.negative;
    const uvec4 aligned = jam128(pick128(swap, product, addend), uint(abs(gap)));
    const uvec4 sum = add128(pick128(swap, addend, product), negate128_if(opposed, aligned));
    const bool crossed = int(sum.w) < 0;
    const bool negative = sum_is_negative((z.negative != (opposed && !swap)) != crossed, opposed,
                                          sum == uvec4(0u), ROUNDING(F64, mode));
    const Number64 n =
        normalize128(negative, z.exponent + max(gap, 0) + 3 + power, negate128_if(crossed, sum));
    return pick64(all_finite(a.y, b.y, c.y, F64), f64_round_pack(n, mode), f64_special_fma(a, b, c, mode));
}

uvec2 f64_fma(const uvec2 a, const uvec2 b, const uvec2 c, const uint mode) {
    return f64_scaled_fma(a, b, c, 0, mode);
}

uvec2 f64_ldexp(const uvec2 x, const uint power, const uint mode) {
    const Number64 n = f64_unpack(x, mode);
    const uvec2 scaled =
        f64_round_pack(Number64(n.negative, n.exponent + limit_power(power), n.significand), mode);
    return pick64(is_finite(x.y, F64), scaled, f64_pass_special(x, mode));
}

uvec2 f64_frexp_mant(const uvec2 x, const uint mode) {
    const uvec2 significand = shift_right64(f64_unpack(x, mode).significand, 11u);
    const uint exponent = pick(significand.y == 0u, 0u, ONE(F64) - 2u * MIN_NORMAL(F64));
    return pick64(is_finite(x.y, F64), uvec2(significand.x, x.y & SIGN(F64) | exponent + significand.y),
                  f64_pass_special(x, mode));
}

uint f64_frexp_exp(const uvec2 x, const uint mode) {
    return frexp_exponent(narrow(f64_unpack(x, mode)), F64);
}

// Step for step as float_round.
uvec2 f64_round(const uvec2 x, const uint direction, const uint mode) {
    const int exponent = exponent_field(x.y, F64) - BIAS(F64);
    const uvec2 below_point = shift_right64(uvec2(~0u, MIN_NORMAL(F64) - 1u), uint(clamp(exponent, 0, 63)));
    const bool odd = (x & add64(below_point, uvec2(1u, 0u))) != uvec2(0u);
    const uvec2 to_even = shift_right64(add64(below_point, uvec2(odd, 0u)), 1u);
    const uvec2 directed = pick64(rounds_away(is_negative(x.y, F64), direction), below_point, uvec2(0u));
    const uvec2 whole = add64(x, pick64(direction == NEAREST, to_even, directed)) & ~below_point;
    return pick64(exponent < 0, uvec2(0u, round_small(f64_head(x), direction, F64, mode)),
                  f64_pass_special(whole, mode));
}

uvec2 f64_fract(const uvec2 x, const uint mode) {
    const uvec2 difference = f64_add(x, f64_round(x, DOWNWARD, mode) ^ uvec2(0u, SIGN(F64)), mode);
    const uvec2 size = uvec2(difference.x, magnitude(difference.y, F64));
    return pick64(size.y >= F64, difference, pick64(size.y >= ONE(F64), uvec2(~0u, ONE(F64) - 1u), size));
}

uvec2 f64_omod(const uvec2 x, const uint omod, const uint mode) {
    const uint high = float_omod(x.y, omod, F64, mode);
    const bool overflowed = pick(omod == 3u, false, magnitude(x.y, F64) + omod * MIN_NORMAL(F64) >= F64);
    const uint low =
        pick(overflowed, f64_overflow(is_negative(x.y, F64), mode).x, pick(is_zero(high, F64), 0u, x.x));
    return pick64(pick(OMOD_ACTS(F64, mode), is_finite(x.y, F64), false), uvec2(low, high), x);
}

uvec2 f64_clamp(const uvec2 x, const uint mode) {
    const uint head = f64_head(x);
    const uint clamped = float_clamp(head, F64, mode);
    return pick64(clamped == head, x, uvec2(0u, clamped));
}

// With -0 below +0; not for NaNs.
bool f64_ranks_below(const uvec2 a, const uvec2 b) {
    const bool negative = is_negative(a.y, F64);
    return pick(a.y == b.y, pick(negative, a.x > b.x, a.x < b.x), rank(a.y, F64) < rank(b.y, F64));
}

uvec2 f64_choose(const uvec2 a, const uvec2 b, const bool b_is_better, const uint mode) {
    const bool second = prefers_second(f64_head(a), f64_head(b), b_is_better, F64, mode);
    return f64_pass_special(f64_flush_input(pick64(second, b, a), mode), mode);
}

uvec2 f64_min(const uvec2 a, const uvec2 b, const uint mode) {
    return f64_choose(a, b, f64_ranks_below(b, a), mode);
}

uvec2 f64_max(const uvec2 a, const uvec2 b, const uint mode) {
    return f64_choose(a, b, f64_ranks_below(a, b), mode);
}

bool f64_compare(const uvec2 a, const uvec2 b, const uint relations, const uint mode) {
    const uint x = f64_head(a), y = f64_head(b);
    const bool zeros = flush_input(magnitude(x | y, F64), F64, mode) == 0u;
    return relation_is_in(relations, either_is_nan(x, y, F64), pick(zeros, true, a == b),
                          f64_ranks_below(a, b));
}

uvec2 f32_to_f64(const uint x, const uint mode) {
    const uint passed = pass_special(x, F32, mode);
    const uvec2 special = uvec2(passed << 29, convert_special(passed, F32, F64));
    return pick64(is_finite(x, F32), f64_round_pack(widen(unpack(x, F32, mode)), 0u), special);
}

// It quiets a NaN in every mode.
uint f64_to_f32(const uvec2 x, const uint mode) {
    const uint special = convert_special(f64_pass_special(x, MODE_IEEE).y, F64, F32) | x.x >> 29;
    return pick(is_finite(x.y, F64), round_pack(narrow(f64_unpack(x, mode)), F32, mode), special);
}

uvec2 f64_from_integer(const uint x, const bool is_signed) {
    return f64_round_pack(widen(integer_number(x, is_signed)), 0u);
}

uint f64_to_integer(const uvec2 x, const uint highest, const bool is_signed) {
    const Number64 n = f64_unpack(x, 0u);
    const uint whole =
        to_integer(Number(n.negative, n.exponent, n.significand.y), TOWARD_ZERO, highest, is_signed);
    return pick(is_nan(f64_head(x), F64), 0u, whole);
}
