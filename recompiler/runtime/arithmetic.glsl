// f16 and f32 arithmetic. Each function finds the result for finite operands and the one for the others, and
// picks. Of several NaN operands the first wins, and an invalid operation gives the negative quiet NaN.

bool either_is_zero(const uint a, const uint b, const uint format, const uint mode) {
    return flush_input(min(magnitude(a, format), magnitude(b, format)), format, mode) == 0u;
}

// The next three give the result where an operand is not finite, in any format.
uint special_sum(const uint a, const uint b, const uint format, const uint mode) {
    const uint first = pick(is_nan(a, format), a, pick(is_finite(b, format), a, b));
    const uint infinite = pick((a ^ b) == SIGN(format), INVALID(format), first);
    return pick(is_nan(first, format), pass_nan(first, format, mode), infinite);
}

uint special_product(const uint a, const uint b, const uint format, const uint mode) {
    const uint first = pick(is_nan(a, format), a, b);
    const uint infinite =
        pick(either_is_zero(a, b, format, mode), INVALID(format), (a ^ b) & SIGN(format) | format);
    return pick(is_nan(first, format), pass_nan(first, format, mode), infinite);
}

#define both_finite(a, b, format) (max(format & (a), format & (b)) != format)
#define all_finite(a, b, c, format) both_finite(max(format & (a), format & (b)), c, format)

// Infinity times zero outranks a NaN addend.
uint special_fma(const uint a, const uint b, const uint c, const uint format, const uint mode) {
    return special_sum(pick(both_finite(a, b, format), 0u, special_product(a, b, format, mode)), c, format,
                       mode);
}

uint float_add(const uint a, const uint b, const uint format, const uint mode) {
    const bool swap = magnitude(a, format) < magnitude(b, format);
    const Number large = unpack(pick(swap, b, a), format, mode);
    const Number small = unpack(pick(swap, a, b), format, mode);
    const bool opposed = is_negative(a ^ b, format);
    const uint aligned = jam(small.significand, uint(large.exponent - small.exponent + 1));
    const uint sum = (large.significand >> 1) + pick(opposed, -aligned, aligned);
    const bool negative = sum_is_negative(large.negative, opposed, sum == 0u, ROUNDING(format, mode));
    const uint rounded = round_pack(normalize32(negative, large.exponent + 1, sum), format, mode);
    return pick(both_finite(a, b, format), rounded, special_sum(a, b, format, mode));
}

uint float_mul(const uint a, const uint b, const uint format, const uint mode) {
    const Number64 product = exact_product(unpack(a, format, mode), unpack(b, format, mode));
    return pick(both_finite(a, b, format), round_pack(narrow(product), format, mode),
                special_product(a, b, format, mode));
}

Number fused(const Number a, const Number b, const Number c, const uint direction) {
    return narrow(exact_sum(exact_product(a, b), widen(c), direction));
}

// (a * b + c) * 2^power, rounded once.
uint scaled_fma(const uint a, const uint b, const uint c, const int power, const uint format,
                const uint mode) {
    const Number sum = fused(unpack(a, format, mode), unpack(b, format, mode), unpack(c, format, mode),
                             ROUNDING(format, mode));
    const uint rounded =
        round_pack(Number(sum.negative, sum.exponent + power, sum.significand), format, mode);
    return pick(all_finite(a, b, c, format), rounded, special_fma(a, b, c, format, mode));
}

uint float_fma(const uint a, const uint b, const uint c, const uint format, const uint mode) {
    return scaled_fma(a, b, c, 0, format, mode);
}

// Whether v_mullit_f32 gives the lowest finite number in place of its product.
bool is_unlit(const uint b, const uint c, const uint mode) {
    const bool c_is_positive = flush_input(c, F32, mode) - 1u < F32;
    return pick(c_is_positive, pick(is_nan(b, F32), true, b >= 0xff7fffffu), true);
}

// Enough to take any number out of any format's range.
int limit_power(const uint power) {
    return clamp(int(power), -4096, 4096);
}

// What an operation on one operand leaves of an infinity or a NaN.
uint pass_special(const uint x, const uint format, const uint mode) {
    return pick(is_nan(x, format), pass_nan(x, format, mode), x);
}

uint float_ldexp(const uint x, const uint power, const uint format, const uint mode) {
    const Number n = unpack(x, format, mode);
    const uint scaled =
        round_pack(Number(n.negative, n.exponent + limit_power(power), n.significand), format, mode);
    return pick(is_finite(x, format), scaled, pass_special(x, format, mode));
}

uint float_frexp_mant(const uint x, const uint format, const uint mode) {
    const uint significand = unpack(x, format, mode).significand;
    const uint halved =
        ONE(format) - 2u * MIN_NORMAL(format) + (significand >> (31u - FRACTION_BITS(format)));
    return pick(is_finite(x, format), x & SIGN(format) | pick(significand == 0u, 0u, halved),
                pass_special(x, format, mode));
}

uint frexp_exponent(const Number n, const uint format) {
    return uint(pick(n.significand == 0u, 0, pick(n.exponent > BIAS(format), 0, n.exponent + 1)));
}

uint float_frexp_exp(const uint x, const uint format, const uint mode) {
    return frexp_exponent(unpack(x, format, mode), format);
}

// What a number below 1, in any format, rounds to as a whole number.
uint round_small(const uint x, const uint direction, const uint format, const uint mode) {
    const uint size = flush_input(magnitude(x, format), format, mode);
    const uint directed = pick(rounds_away(is_negative(x, format), direction), 0u, ONE(format));
    const uint threshold = pick(direction == NEAREST, ONE(format) - MIN_NORMAL(format), directed);
    return x & SIGN(format) | pick(size > threshold, ONE(format), 0u);
}

// rndne, ceil, floor and trunc. A carry out of the fraction lands in the exponent, as it should.
uint float_round(const uint x, const uint direction, const uint format, const uint mode) {
    const int exponent = exponent_field(x, format) - BIAS(format);
    const uint below_point = (MIN_NORMAL(format) - 1u) >> clamp(exponent, 0, 31);
    const uint to_even = (below_point + uint((x & below_point + 1u) != 0u)) >> 1;
    const uint directed = pick(rounds_away(is_negative(x, format), direction), below_point, 0u);
    const uint whole = (x + pick(direction == NEAREST, to_even, directed)) & ~below_point;
    return pick(exponent < 0, round_small(x, direction, format, mode), pass_special(whole, format, mode));
}

// Never 1.0, even where x - floor(x) rounds to that.
uint float_fract(const uint x, const uint format, const uint mode) {
    const uint difference = float_add(x, float_round(x, DOWNWARD, format, mode) ^ SIGN(format), format, mode);
    return pick(is_nan(difference, format), difference, min(magnitude(difference, format), ONE(format) - 1u));
}

// The output modifier, 1 to 3 for times 2, 4 and 1/2, which acts on the rounded result. It is ignored in IEEE
// mode and where results keep their denormals.
#define OMOD_ACTS(format, mode) pick((mode & MODE_IEEE) != 0u, false, !KEEPS_RESULTS(format, mode))

uint float_omod(const uint x, const uint omod, const uint format, const uint mode) {
    const uint unit = MIN_NORMAL(format);
    const uint size = magnitude(x, format);
    const uint halved = pick(size < 2u * unit, 0u, size - unit);
    const uint raised = min(size + omod * unit, overflow(is_negative(x, format), format, mode));
    const uint scaled = pick(size < unit, 0u, x & SIGN(format) | pick(omod == 3u, halved, raised));
    return pick(OMOD_ACTS(format, mode), pick(size < format, scaled, x), x);
}

uint float_clamp(const uint x, const uint format, const uint mode) {
    const uint nan = pick((mode & MODE_DX10_CLAMP) != 0u, 0u, x);
    return pick(is_nan(x, format), nan, pick(is_negative(x, format), 0u, min(x, ONE(format))));
}

// A source of v_pack_b32_f16, which passes it as arithmetic would.
uint float_canonicalize(const uint x, const uint format, const uint mode) {
    const uint kept = flush_input(x, format, mode);
    return pass_special(flush_input(kept, format, mode >> 1), format, mode);
}
