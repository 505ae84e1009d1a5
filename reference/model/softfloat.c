#include "reference/model/softfloat.h"

#include <math.h>

typedef unsigned __int128 uint128;

/* ---- Exact values, and the one place where they are rounded ---- */

fp_exact fp_unpack(const fp_unit *u, uint64_t finite) {
    int field = fp_exponent_field(u, finite);
    return (fp_exact){
        .significand = (finite & (u->min_normal - 1)) | (field ? u->min_normal : 0),
        .exponent = (field ? field : 1) - u->bias - u->fraction_bits,
        .negative = fp_is_negative(u, finite),
    };
}

fp_exact fp_product(fp_exact x, fp_exact y) {
    return (fp_exact){x.significand * y.significand, x.exponent + y.exponent, x.negative != y.negative};
}

/* Moves the leading one to bit 126, which leaves room for a carry. */
static fp_exact normalise(fp_exact x) {
    uint64_t high = (uint64_t)(x.significand >> 64);
    int shift = (high ? __builtin_clzll(high) : 64 + __builtin_clzll((uint64_t)x.significand)) - 1;
    if (shift < 0)
        return (fp_exact){x.significand >> 1 | (x.significand & 1), x.exponent + 1, x.negative};
    return (fp_exact){x.significand << shift, x.exponent - shift, x.negative};
}

static uint128 shift_sticky(uint128 x, int count) {
    if (count >= 128)
        return x != 0;
    return x >> count | (x >> count << count != x);
}

fp_exact fp_sum(const fp_unit *u, fp_exact x, fp_exact y) {
    fp_exact cancelled = {.negative = u->rounding == FP_DOWN};
    if (!x.significand && !y.significand)
        return x.negative == y.negative ? x : cancelled;
    if (!x.significand || !y.significand)
        return x.significand ? x : y;

    x = normalise(x);
    y = normalise(y);
    bool x_greater = x.exponent != y.exponent ? x.exponent > y.exponent : x.significand > y.significand;
    fp_exact greater = x_greater ? x : y, lesser = x_greater ? y : x;
    uint128 aligned = shift_sticky(lesser.significand, greater.exponent - lesser.exponent);
    greater.significand += x.negative == y.negative ? aligned : -aligned;
    return greater.significand ? greater : cancelled;
}

static bool rounds_away(const fp_unit *u, bool negative) {
    return u->rounding == (negative ? FP_DOWN : FP_UP);
}

/* Rounds a significand whose leading place is bit 62 to the format's precision. */
static uint64_t round_significand(const fp_unit *u, bool negative, uint64_t significand) {
    int dropped = 62 - u->fraction_bits;
    uint64_t rest = (1ULL << dropped) - 1;
    if (u->rounding == FP_NEAREST_EVEN)
        return (significand + rest / 2 + (significand >> dropped & 1)) >> dropped;
    return (significand + (rounds_away(u, negative) ? rest : 0)) >> dropped;
}

uint64_t fp_overflow(const fp_unit *u, bool negative) {
    bool infinite = !u->cap_overflow && (u->rounding == FP_NEAREST_EVEN || rounds_away(u, negative));
    return (negative ? u->sign : 0) | (infinite ? u->infinity : u->infinity - 1);
}

/* `field` is the exponent field that the result would have if there were no limit to it. */
static uint64_t round_and_pack(const fp_unit *u, bool negative, int field, uint64_t significand) {
    uint64_t sign = negative ? u->sign : 0;
    if (field > 2 * u->bias)
        return fp_overflow(u, negative);
    if (field < 1 && !u->keep_results) {
        /* Tininess is judged after rounding to full precision. */
        bool saved = field == 0 && round_significand(u, negative, significand) == 2 * u->min_normal;
        return sign | (saved ? u->min_normal : 0);
    }
    if (field < 1) {
        significand = (uint64_t)shift_sticky(significand, 1 - field);
        field = 1;
    }
    /* The leading one, and any carry, add themselves to the exponent. */
    uint64_t magnitude = (field - 1) * u->min_normal + round_significand(u, negative, significand);
    return magnitude < u->infinity ? sign | magnitude : fp_overflow(u, negative);
}

uint64_t fp_round(const fp_unit *u, fp_exact x) {
    if (!x.significand)
        return x.negative ? u->sign : 0;
    x = normalise(x);
    return round_and_pack(u, x.negative, x.exponent + 126 + u->bias,
                          (uint64_t)(x.significand >> 64) | ((uint64_t)x.significand != 0));
}

/* ---- The host's help ---- */

static bool host_rounds_alike(const fp_unit *u) {
    return u->bits == 32 && u->rounding == FP_NEAREST_EVEN;
}

/* Clear of underflow and overflow, where no rule but IEEE's applies; false for a NaN. */
static bool is_ordinary_f32(double value) {
    return fabs(value) >= 0x1p-126 && fabs(value) <= 0x1.fffffep127;
}

/* The one place where rounding to a double first could change the f32. */
static bool is_f32_tie(double value) {
    return (f64_bits(value) & 0x1fffffff) == 0x10000000;
}

__attribute__((flatten)) uint64_t fp_from_double(const fp_unit *u, double value) {
    if (host_rounds_alike(u) && is_ordinary_f32(value))
        return f32_bits((float)value);
    const fp_unit wide = fp_unit_for(64, 0);
    uint64_t bits = f64_bits(value);
    bool negative = fp_is_negative(&wide, bits);
    if (value == 0 || isinf(value))
        return (negative ? u->sign : 0) | (value == 0 ? 0 : u->infinity);
    if (fp_is_tiny(&wide, bits))
        return fp_round(u, fp_unpack(&wide, bits));
    return round_and_pack(u, negative, fp_exponent_field(&wide, bits) - wide.bias + u->bias,
                          1ULL << 62 | (bits & (wide.min_normal - 1)) << 10);
}

/* ---- Operations ---- */

uint64_t fp_add(const fp_unit *u, uint64_t a, uint64_t b) {
    a = fp_input(u, a);
    b = fp_input(u, b);
    if (host_rounds_alike(u)) {
        float sum = f32_value(a) + f32_value(b);
        if (is_ordinary_f32(sum))
            return f32_bits(sum);
    }
    if (fp_is_nan(u, a) || fp_is_nan(u, b))
        return fp_pass_nan(u, fp_is_nan(u, a) ? a : b);
    if (fp_is_infinite(u, a))
        return (a ^ b) == u->sign ? fp_invalid(u) : a;
    if (fp_is_infinite(u, b))
        return b;
    if (u->bits == 16 && (a ^ b) != u->sign)
        return fp_from_double(u, fp_value(u, a) + fp_value(u, b));
    return fp_round(u, fp_sum(u, fp_unpack(u, a), fp_unpack(u, b)));
}

/* The product of factors that are not both finite. */
static uint64_t special_product(const fp_unit *u, uint64_t a, uint64_t b) {
    if (fp_is_nan(u, a) || fp_is_nan(u, b))
        return fp_pass_nan(u, fp_is_nan(u, a) ? a : b);
    if (fp_is_zero(u, a) || fp_is_zero(u, b))
        return fp_invalid(u);
    return ((a ^ b) & u->sign) | u->infinity;
}

uint64_t fp_mul(const fp_unit *u, uint64_t a, uint64_t b) {
    a = fp_input(u, a);
    b = fp_input(u, b);
    if (!fp_is_finite(u, a) || !fp_is_finite(u, b))
        return special_product(u, a, b);
    if (u->bits < 64)
        return fp_from_double(u, fp_value(u, a) * fp_value(u, b));
    return fp_round(u, fp_product(fp_unpack(u, a), fp_unpack(u, b)));
}

uint64_t fp_fma_scaled(const fp_unit *u, uint64_t a, uint64_t b, uint64_t c, int scale) {
    a = fp_input(u, a);
    b = fp_input(u, b);
    c = fp_input(u, c);
    if (!fp_is_finite(u, a) || !fp_is_finite(u, b))
        return fp_add(u, special_product(u, a, b), c);
    if (!fp_is_finite(u, c))
        return fp_is_nan(u, c) ? fp_pass_nan(u, c) : c;
    fp_exact sum = fp_sum(u, fp_product(fp_unpack(u, a), fp_unpack(u, b)), fp_unpack(u, c));
    sum.exponent += scale;
    return fp_round(u, sum);
}

uint64_t fp_fma(const fp_unit *u, uint64_t a, uint64_t b, uint64_t c) {
    if (host_rounds_alike(u)) {
        double product = (double)f32_value(fp_input(u, a)) * f32_value(fp_input(u, b));
        double sum = product + f32_value(fp_input(u, c));
        if (is_ordinary_f32(sum) && !is_f32_tie(sum))
            return f32_bits((float)sum);
    }
    return fp_fma_scaled(u, a, b, c, 0);
}

uint64_t fp_ldexp(const fp_unit *u, uint64_t a, int64_t scale) {
    enum { BEYOND_ANY_RANGE = 4096 };
    if (!fp_is_finite(u, a))
        return fp_is_nan(u, a) ? fp_pass_nan(u, a) : a;
    fp_exact x = fp_unpack(u, fp_input(u, a));
    x.exponent += scale > BEYOND_ANY_RANGE    ? BEYOND_ANY_RANGE
                  : scale < -BEYOND_ANY_RANGE ? -BEYOND_ANY_RANGE
                                              : (int)scale;
    return fp_round(u, x);
}

uint64_t fp_convert(const fp_unit *to, const fp_unit *from, uint64_t a) {
    if (fp_is_finite(from, a))
        return fp_from_double(to, fp_value(from, fp_input(from, a)));
    uint64_t infinity = (fp_is_negative(from, a) ? to->sign : 0) | to->infinity;
    if (fp_is_infinite(from, a))
        return infinity;
    uint64_t payload = a << (64 - from->fraction_bits) >> (64 - to->fraction_bits);
    /* Narrowing always quiets, or a payload could vanish and leave an infinity. */
    return to->bits < from->bits ? infinity | payload | to->quiet : fp_pass_nan(to, infinity | payload);
}
