// The transcendental unit, to the bit. The leading bits of a reduced argument pick a row of coefficients, and
// the rest, u, goes through a polynomial whose every step is cut to the width that the silicon gives it.
// MODE's rounding plays no part, and of the f32 forms only the sine looks at the denormal field.

// round_off for a 64-bit x whose result fits in a word.
uint round_off64(const uvec2 x, const uint count) {
    const uint kept = x.x >> count | x.y << (32u - count);
    return kept + round_increment(kept, x.x << (32u - count), false, NEAREST);
}

// a * b / 2^count, rounded, from a multiplier that has only 24 bits of output.
uint product24(const uint a, const uint b, const uint count) {
    const uvec2 product = multiply64(a, b);
    const uint excess = uint(product.y >> (count - 8u) != 0u);
    return round_off64(product, count + excess) << excess;
}

// u^2 in units of 2^-24, for u in units of 2^-32.
uint square24(const uint u) {
    return multiply64(u, u).y >> 8;
}

// coarse * 2^-29 + fine * 2^-36, in units of 2^-61.
uvec2 polynomial_sum(const uint coarse, const int fine) {
    return uvec2(uint(fine) << 25, coarse + uint(fine >> 7));
}

// y * 2^power, for y of at least 1/2 in units of 2^-61.
Number polynomial_number(const bool negative, const uvec2 y, const int power) {
    return normalize32(negative, power + 2, y.y | uint(y.x != 0u));
}

// How many bits, a nibble at a time, a small argument is shifted up to lie just below 2^(top + 1).
uint zoom(const uint u, const int top) {
    return uint(max(top - findMSB(u), 0)) & ~3u;
}

// ---- rcp, rsq and sqrt, whose f64 forms take the same polynomial unrounded ----

// `extra` is the bit by which rsq's products are finer than those of rcp.
uvec2 inverse_polynomial(const uvec4 c, const uint significand, const uint extra) {
    const uint u = significand >> 8 & 0x3ffffu;
    const uint linear = (product24(c.y, u, 14u - extra) + (2u << extra) - 1u) >> (1u + extra);
    const uint curve = (c.z << (8u + extra)) - round_off(c.w * (4u * u + 1u), 12u - extra);
    return polynomial_sum((c.x << 3) - linear,
                          int(product24(curve, square24(u >> 1 << 15), 23u) << (1u - extra)));
}

uvec2 rcp_polynomial(const Number n) {
    const uint row = n.significand >> 26;
    return inverse_polynomial(look_up32(RCP_ROWS, 0, row), n.significand, 0u);
}

uvec2 rsq_polynomial(const Number n) {
    const uint row = n.significand >> 26;
    const uvec4 c = pick_by(n.exponent, 1, look_up32(RSQ_ROWS, 32, row), look_up32(RSQ_ROWS, 0, row));
    return inverse_polynomial(c, n.significand, 1u);
}

uvec2 sqrt_polynomial(const Number n) {
    const uint row = n.significand >> 27 & 15u | uint(n.exponent) << 4;
    const uvec4 c = look_up32(SQRT_ROWS, 0, row);
    const uint u = n.significand >> 8 & 0x7ffffu;
    const uint curve = (c.z << 8) - round_off(c.w * (2u * u + 1u), 11u);
    return polynomial_sum((1u << 29) + (c.x << 4) + (product24(c.y, u, 16u) & ~1u),
                          -int(product24(curve, square24(u >> 2 << 15), 23u) << 1));
}

// x has been flushed. The next three give the result for a zero, an infinity or a number out of the domain.
#define is_regular(x, format) (magnitude(x, format) - 1u < format - 1u)
#define is_regular_and_positive(x, format) ((x)-1u < format - 1u)

uint rcp_special(const uint x, const uint format) {
    return x ^ format;
}

uint sqrt_special(const uint x, const uint format) {
    return pick(x > SIGN(format), INVALID(format), x);
}

uint rsq_special(const uint x, const uint format) {
    return pick(x > SIGN(format), INVALID(format), x ^ format);
}

uint unless_nan(const uint x, const uint result, const uint mode) {
    return pick(is_nan(x, F32), pass_nan(x, F32, mode), result);
}

uint f32_rcp(const uint a, const uint mode) {
    const uint x = flush_input(a, F32, 0u);
    const Number n = unpack(x, F32, 0u);
    const uint y = round_pack(polynomial_number(n.negative, rcp_polynomial(n), -n.exponent), F32, 0u);
    return unless_nan(x, pick(is_regular(x, F32), y, rcp_special(x, F32)), mode);
}

uint f32_rsq(const uint a, const uint mode) {
    const uint x = flush_input(a, F32, 0u);
    const Number n = unpack(x, F32, 0u);
    const uint y = round_pack(polynomial_number(false, rsq_polynomial(n), -(n.exponent >> 1)), F32, 0u);
    return unless_nan(x, pick(is_regular_and_positive(x, F32), y, rsq_special(x, F32)), mode);
}

uint f32_sqrt(const uint a, const uint mode) {
    const uint x = flush_input(a, F32, 0u);
    const Number n = unpack(x, F32, 0u);
    const uint y = round_pack(polynomial_number(false, sqrt_polynomial(n), n.exponent >> 1), F32, 0u);
    return unless_nan(x, pick(is_regular_and_positive(x, F32), y, sqrt_special(x, F32)), mode);
}

// The f64 forms rest on one measured value each, which this rule gives to the last bit: the polynomial of the
// leading 23 fraction bits, plus 2^-27 for the two inverses. That an exact power stays exact is assumed.
uvec2 f64_inverse_bias(const uvec2 y, const bool exact) {
    return pick64(exact, uvec2(0u, 1u << 29), uvec2(y.x, y.y + 4u));
}

uvec2 f64_from_polynomial(const uvec2 x, const bool regular, const uvec2 y, const int power,
                          const uint special, const uint mode) {
    const uvec2 number =
        f64_round_pack(normalize64(is_negative(x.y, F64), power + 2, y), with_rounding(mode, NEAREST));
    return pick64(is_nan(f64_head(x), F64), f64_pass_special(x, mode),
                  pick64(regular, number, uvec2(0u, special)));
}

uvec2 f64_rcp(const uvec2 x, const uint mode) {
    const uint head = flush_input(f64_head(x), F64, mode);
    const Number n = narrow(f64_unpack(x, mode));
    const uvec2 y = f64_inverse_bias(rcp_polynomial(n), n.significand >> 8 == 1u << 23);
    return f64_from_polynomial(x, is_regular(head, F64), y, -n.exponent, rcp_special(head, F64), mode);
}

uvec2 f64_rsq(const uvec2 x, const uint mode) {
    const uint head = flush_input(f64_head(x), F64, mode);
    const Number n = narrow(f64_unpack(x, mode));
    const uvec2 y =
        f64_inverse_bias(rsq_polynomial(n), (n.significand >> 8 | uint(n.exponent & 1)) == 1u << 23);
    return f64_from_polynomial(x, is_regular_and_positive(head, F64), y, -(n.exponent >> 1),
                               rsq_special(head, F64), mode);
}

uvec2 f64_sqrt(const uvec2 x, const uint mode) {
    const uint head = flush_input(f64_head(x), F64, mode);
    const Number n = narrow(f64_unpack(x, mode));
    return f64_from_polynomial(x, is_regular_and_positive(head, F64), sqrt_polynomial(n), n.exponent >> 1,
                               sqrt_special(head, F64), mode);
}

// ---- log and exp, to base 2 ----

// Within 1/32 above 1 and 1/64 below it there are rows of their own, and the argument is zoomed.
uint f32_log(const uint a, const uint mode) {
    const uint x = flush_input(a, F32, 0u);
    const bool above = x - ONE(F32) < 0x40000u;
    const bool below = ONE(F32) - 1u - x < 0x40000u;
    const bool close = above || below;
    const uint u = pick(below, ONE(F32) - x, x & 0x3ffffu);
    const uint usual_row = pick((x >> 17 & 63u) == 3u, 32u, x >> 18 & 31u);
    const uint row = pick(above, 33u + min(u >> 16, 2u), pick(below, 36u + min(u >> 17, 1u), usual_row));
    const uvec4 extra_row = pick_by(row, 4u, look_up2(LOG_ROWS, 36, row), look_up4(LOG_ROWS, 32, row));
    const uvec4 c = pick_by(row, 32u, extra_row, look_up32(LOG_ROWS, 0, row));

    const uint n = pick(close, zoom(u, 17), 0u);
    const uint zoomed = u << (13u + n);
    const uint linear = multiply64(c.y << 6, zoomed).y;
    const uint square = multiply64(zoomed, zoomed).y >> (6u + n);
    const uvec2 slope = signed_multiply64(c.w, pick(below, u - 1u, ~(2u * u)));
    const uint curve = round_off64(add64(uvec2(c.z << 22, c.z >> 10), slope), 22u);
    const uint quadratic = product24(curve, square, 23u);

    // Each of the three is a 64-bit signed number; the usual one has 32 bits after the point.
    const uvec2 usual =
        uvec2(((c.x + (linear >> 3)) << 2) - ((quadratic + 7u) >> 3), exponent_field(x, F32) - BIAS(F32));
    const uint just_above = c.x + (linear << 2) - quadratic;
    const uint just_below =
        linear + shift_right64(add64(multiply64(curve, square), uvec2(0x3ffffffu, 0u)), 26u).x - c.x;
    const bool negative = x < ONE(F32);
    const uvec2 size =
        pick64(close, uvec2(pick(above, just_above, just_below), 0u), negate64_if(negative, usual));
    const int exponent = pick(close, pick(above, 28, 29) - int(n), 31);
    const uint y = round_pack(narrow(normalize64(negative, exponent, size)), F32, DOWNWARD) + uint(above);

    const uint special = pick(is_zero(x, F32), SIGN(F32) | F32, sqrt_special(x, F32));
    return unless_nan(x, pick(is_regular_and_positive(x, F32), pick(x == ONE(F32), 0u, y), special), mode);
}

// 2^n before it is rounded. A negative argument is made fixed-point by its ones' complement.
Number power_of_two(const Number n) {
    const uvec2 t = to_fixed(n) ^ pick(n.negative, ~0u, 0u);
    const uint row = t.x >> 27;
    const uvec4 c = look_up32(EXP_ROWS, 0, row);
    const uint u = t.x >> 3 & 0xffffffu;
    const uint curve = round_off((c.z << 7) + c.w * (u >> 6), 7u);
    const uvec2 y = polynomial_sum((c.x << 1) + (product24(c.y, u, 23u) & ~1u),
                                   int(product24(curve, square24(u >> 6 << 14), 23u)));
    return polynomial_number(false, y, int(t.y));
}

// The f16 form, too, rounds only once.
uint float_exp(const uint x, const uint format, const uint mode) {
    const Number n = unpack(x, format, mode);
    const uint in_range = pick(n.exponent < -24, ONE(format), round_pack(power_of_two(n), format, mode));
    const uint limit = pick(is_finite(x, format), overflow(false, format, mode), format);
    const uint y = pick(n.exponent >= 7, pick(n.negative, 0u, limit), in_range);
    return pick(is_nan(x, format), pass_nan(x, format, mode), y);
}

// ---- sin and cos, of an argument in turns ----

// The first two rows of the sine, which keep more bits. u and v are the argument and its ones' complement
// form.
Number small_sine(const uvec4 c, const uint curve, const uint u, const uint v) {
    const bool first = c.x == 0u;
    const uint n = pick(first, zoom(u, 23), 0u);
    const bool borrows = pick(u == v, false, u << n << 12 == 0u);
    const uint first_argument = (u << (n + 4u)) - pick(borrows, pick(zoom(u, 24) == n, 16u, 1u), 0u);
    const uint second_argument = min((v + 2u) & ~3u, v & 0xc00000u | 0x3ffffcu) << 4;
    const uint linear =
        multiply64(c.y << 10, pick(first, first_argument, second_argument)).y & pick(first, ~0u, ~3u);
    const uint quadratic = round_off64(multiply64(curve, square24(v >> 7 << 15 << n) >> n), 23u);
    return normalize32(false, -3 - int(n), (c.x << 8) + (linear << 2) - quadratic);
}

// sin(2 pi (|x| + quarters / 4)), negated for a negative x.
uint sine(const Number x, const uint quarters) {
    const uint phase = (to_fixed(x).x >> 1) + (quarters << 29);
    const uint mirrored = phase >> 28 & 1u;
    const uint d = pick(mirrored != 0u, (1u << 29) - (phase & 0x1fffffffu), phase & 0x1fffffffu);
    const uint complement = d - mirrored;
    const uint of_cosine = (phase >> 29) + mirrored & 1u;
    const bool falls = of_cosine != 0u;
    const uint row = of_cosine << 4 | complement >> 24;
    const uvec4 c = look_up32(SINE_ROWS, 0, row);
    const uint v = complement & 0xffffffu;

    const uint bend = round_off(c.w * ((v >> 6) + of_cosine), 11u);
    const uint curve = (c.z << 7) + pick(falls, -bend, bend);
    const uint linear = product24(c.y, min((v + 8u) >> 4, 0xfffffu), 17u);
    const uint quadratic = (product24(curve, square24(v >> 7 << 15), 23u) + 63u) >> 6 << 1;
    const uint usual = pick(complement < pick(falls, 91u << 9, 0u), 1u << 29,
                            (c.x << 3) + pick(falls, -linear, linear) - quadratic);
    const Number small = small_sine(c, curve, v + mirrored, v);
    const Number large = normalize32(false, 2, usual);
    const bool is_small = row < 2u;
    const Number y =
        Number(x.negative != (phase << 1 >= 0x80000000u), pick(is_small, small.exponent, large.exponent),
               pick(is_small, small.significand, large.significand));
    return pick((d | of_cosine) == 0u, 0u, round_pack(y, F32, TOWARD_ZERO));
}

// Below 3 * 2^-13 it is one multiplication, by a constant that is six ULP short of 2 pi.
uint f32_sin(const uint x, const uint mode) {
    const Number n = unpack(x, F32, mode);
    const Number64 product = exact_product(n, unpack(0x40c90fd5u, F32, 0u));
    const uint y = pick(magnitude(x, F32) < 0x39c00000u,
                        round_pack(narrow(product), F32, with_rounding(mode, NEAREST)), sine(n, 0u));
    return unless_nan(x, pick(is_finite(x, F32), y, INVALID(F32)), mode);
}

uint f32_cos(const uint x, const uint mode) {
    return unless_nan(x, pick(is_finite(x, F32), sine(unpack(magnitude(x, F32), F32, 0u), 1u), INVALID(F32)),
                      mode);
}

// ---- f16, and GCN's variants ----

// But for exp, an f16 form is the f32 one on the widened input, rounded to nearest even. FP16_OVFL caps every
// infinity that comes of a finite input.
uint f16_from_transcendental(const uint y, const uint x, const uint mode) {
    const uint narrowed = convert(y, F32, F16, with_rounding(mode, NEAREST));
    const bool capped = pick((mode & MODE_FP16_OVFL) != 0u, is_finite(x, F16), false);
    return narrowed - uint(pick(capped, is_infinite(narrowed, F16), false));
}

// The clamp variants put the largest finite number in place of an infinity, and the legacy ones a zero.
uint f32_replace_infinity(const uint x, const uint size) {
    return pick(is_infinite(x, F32), x & SIGN(F32) | size, x);
}

uvec2 f64_cap_infinity(const uvec2 x) {
    return pick64(is_infinite(f64_head(x), F64), uvec2(~0u, x.y - 1u), x);
}
