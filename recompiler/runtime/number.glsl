// Float formats, MODE, and the way from bits to a number and back. Everything is integer arithmetic, so the
// host's rounding, denormals and NaNs play no part.

// A format is named by the bits of its infinity. An f16 is the low half of a word whose high half is 0. F64
// describes a double's high word, so that whatever only classifies can take f64_head(x) as well.
const uint F16 = 0x7c00u;
const uint F32 = 0x7f800000u;
const uint F64 = 0x7ff00000u;

#define FRACTION_BITS(format) pick(format == F32, 23u, pick(format == F16, 10u, 20u))
#define MIN_NORMAL(format) (format & -format)
#define SIGN(format) (format + MIN_NORMAL(format))
#define QUIET(format) (MIN_NORMAL(format) >> 1)
#define ONE(format) (format >> 1 & format)
#define BIAS(format) int(format >> FRACTION_BITS(format) >> 1)
#define INVALID(format) (SIGN(format) | format | QUIET(format))

#define magnitude(x, format) ((x) & (SIGN(format) - 1u))
#define exponent_field(x, format) int((format & (x)) >> FRACTION_BITS(format))
#define is_negative(x, format) ((SIGN(format) & (x)) != 0u)
#define is_nan(x, format) (magnitude(x, format) > format)
#define is_infinite(x, format) (magnitude(x, format) == format)
#define is_finite(x, format) ((format & (x)) != format)
#define is_zero(x, format) (magnitude(x, format) == 0u)

const uint NEAREST = 0u, UPWARD = 1u, DOWNWARD = 2u, TOWARD_ZERO = 3u;
const uint MODE_ROUNDING = 0xfu;
const uint MODE_KEEP_INPUTS = 0x50u;
const uint MODE_KEEP_RESULTS = 0xa0u;
const uint MODE_DX10_CLAMP = 0x100u;
const uint MODE_IEEE = 0x200u;
const uint MODE_FP16_OVFL = 0x800000u;

// f16 and f64 share their fields, which lie two bits above those of f32.
#define MODE_FIELDS(format, mode) pick(format == F32, mode, (mode) >> 2)
#define ROUNDING(format, mode) (MODE_FIELDS(format, mode) & 3u)
#define KEEPS_INPUTS(format, mode) ((MODE_FIELDS(format, mode) & 0x10u) != 0u)
#define KEEPS_RESULTS(format, mode) ((MODE_FIELDS(format, mode) & 0x20u) != 0u)
#define with_rounding(mode, direction) ((mode) & ~MODE_ROUNDING | 5u * (direction))

#define rounds_away(negative, direction) (direction == pick(negative, DOWNWARD, UPWARD))

// significand * 2^(exponent - 31). Bit 31 of the significand is set, unless the number is a zero. Bit 0 may
// stand for lower bits that were lost.
struct Number {
    bool negative;
    int exponent;
    uint significand;
};

// The same with 64 bits: significand * 2^(exponent - 63).
struct Number64 {
    bool negative;
    int exponent;
    uvec2 significand;
};

// Far enough down that a zero ranks below every product.
const int ZERO_EXPONENT = -16384;

uint flush_input(const uint x, const uint format, const uint mode) {
    const bool tiny = (x & format) == 0u;
    return pick(KEEPS_INPUTS(format, mode), x, pick(tiny, x & SIGN(format), x));
}

// Without IEEE mode, a signalling NaN goes through arithmetic as it is.
uint pass_nan(const uint nan, const uint format, const uint mode) {
    return nan | pick((mode & MODE_IEEE) != 0u, QUIET(format), 0u);
}

// `exponent` is the weight of bit 31.
Number normalize32(const bool negative, const int exponent, const uint bits) {
    const int shift = 31 - findMSB(bits | 1u);
    return Number(negative, pick(bits == 0u, ZERO_EXPONENT, exponent - shift), bits << shift);
}

// `exponent` is the weight of bit 63.
Number64 normalize64(const bool negative, const int exponent, const uvec2 bits) {
    const uint shift = leading_zeros64(bits);
    return Number64(negative, pick((bits.x | bits.y) == 0u, ZERO_EXPONENT, exponent - int(shift)),
                    shift_left64(bits, shift));
}

Number64 widen(const Number n) {
    return Number64(n.negative, n.exponent, uvec2(0u, n.significand));
}

Number narrow(const Number64 n) {
    return Number(n.negative, n.exponent, n.significand.y | uint(n.significand.x != 0u));
}

// An infinity or a NaN comes out as a number just past the format's range.
Number unpack(const uint x, const uint format, const uint mode) {
    const bool negative = is_negative(x, format);
    const int field = exponent_field(x, format);
    const bool tiny = field == 0;
    const uint fraction = x << (31u - FRACTION_BITS(format));
    if (KEEPS_INPUTS(format, mode))
        return normalize32(negative, max(field, 1) - BIAS(format), fraction | pick(tiny, 0u, 0x80000000u));
    return Number(negative, pick(tiny, ZERO_EXPONENT, field - BIAS(format)),
                  pick(tiny, 0u, fraction | 0x80000000u));
}

// 1 if rounding adds a unit to `kept`. `rest` is the fraction of a unit that was cut off, times 2^32.
uint round_increment(const uint kept, const uint rest, const bool negative, const uint direction) {
    // Not one comparison with a chosen threshold: NVIDIA's 580 driver finds a constant 0 above a chosen ~0u.
    const bool directed = pick(rounds_away(negative, direction), rest != 0u, false);
    return uint(pick(direction == NEAREST, rest > 0x80000000u - (kept & 1u), directed));
}

// The magnitude that an overflow gives: infinity, or the largest finite number.
uint overflow(const bool negative, const uint format, const uint mode) {
    const uint direction = ROUNDING(format, mode);
    const bool infinite = pick(direction == NEAREST, true, rounds_away(negative, direction));
    const bool capped = pick(format == F16, (mode & MODE_FP16_OVFL) != 0u, false);
    return format - uint(capped || !infinite);
}

// Where results are flushed, the test for a tiny one follows a rounding to full precision.
uint round_pack(const Number n, const uint format, const uint mode) {
    const uint point = FRACTION_BITS(format);
    const uint unit = MIN_NORMAL(format);
    const bool gradual = KEEPS_RESULTS(format, mode);
    const int field = n.exponent + BIAS(format);
    const uint significand = gradual ? jam(n.significand, uint(max(1 - field, 0))) : n.significand;
    const uint kept = significand >> (31u - point);
    const uint rounded =
        kept + round_increment(kept, significand << (point + 1u), n.negative, ROUNDING(format, mode));
    // Two binades too high, so that what lies below the range is still positive.
    const uint raised =
        (uint(clamp(field, pick(gradual, 1, -1), int(format >> point)) + 1) << point) + rounded;
    const uint limited = min(raised - 2u * unit, overflow(n.negative, format, mode));
    return pick(raised < pick(gradual, 0u, 3u * unit), 0u, limited) | pick(n.negative, SIGN(format), 0u);
}

// The magnitude with 32 bits on each side of the point. From 2^32 up, only the fraction, 0, is right.
uvec2 to_fixed(const Number n) {
    return jam64(uvec2(0u, n.significand), uint(max(31 - n.exponent, 0)));
}

Number64 exact_product(const Number a, const Number b) {
    const uvec2 product = multiply64(a.significand, b.significand);
    const uint shift = ~product.y >> 31;
    return Number64(a.negative != b.negative, a.exponent + b.exponent + 1 - int(shift),
                    uvec2(product.x << shift, product.y << shift | product.x >> 31 & shift));
}

// The sign of a sum whose larger term has the sign `negative`.
bool sum_is_negative(const bool negative, const bool opposed, const bool zero, const uint direction) {
    return pick(opposed && zero, direction == DOWNWARD, negative);
}

// Exact but for the jam, if the lowest three bits of each significand are 0.
Number64 exact_sum(const Number64 a, const Number64 b, const uint direction) {
    const bool swap =
        pick(a.exponent == b.exponent, less64(a.significand, b.significand), a.exponent < b.exponent);
    const bool opposed = a.negative != b.negative;
    const uvec2 large = shift_right64(pick64(swap, b.significand, a.significand), 1u);
    const uvec2 small =
        jam64(pick64(swap, a.significand, b.significand), uint(abs(a.exponent - b.exponent) + 1));
    const uvec2 sum = add64(large, negate64_if(opposed, small));
    const bool negative =
        sum_is_negative(pick(swap, b.negative, a.negative), opposed, (sum.x | sum.y) == 0u, direction);
    return normalize64(negative, max(a.exponent, b.exponent) + 1, sum);
}
