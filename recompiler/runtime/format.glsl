// One component of a typed buffer or an image: from its bits to a VGPR's value, and back. MODE plays no part. `width`
// and `kind` are nearly always constants, so the driver keeps just one branch.

const uint KIND_UNORM = 0u, KIND_SNORM = 1u, KIND_USCALED = 2u, KIND_SSCALED = 3u, KIND_UINT = 4u, KIND_SINT = 5u, KIND_FLOAT = 6u;

const uint KEEP_DENORMALS = MODE_KEEP_INPUTS | MODE_KEEP_RESULTS;

#define is_signed_kind(kind) (((kind) & 1u) != 0u)
#define highest_integer(width, kind) ((1u << (width) - ((kind) & 1u)) - 1u)

// The floats of 10 and 11 bits are halves without a sign, and with a shorter fraction.
#define missing_fraction_bits(width) (15u - min(width, 15u))

// size / highest, rounded once; size <= highest < 2^16.
uint f32_from_ratio(const bool negative, const uint size, const uint highest) {
    const uint first = size << 16;
    const uint second = first % highest << 16;
    const uint third = second % highest << 16;
    const uvec2 digits = uvec2(second / highest << 16 | third / highest | uint(third % highest != 0u), first / highest);
    return round_pack(narrow(normalize64(negative, 15, digits)), F32, 0u);
}

// For d16, and for stores to small floats.
uint narrow_component(const uint value) {
    return f32_to_f16_toward_zero(value, KEEP_DENORMALS);
}

uint widen_component(const uint bits, const uint kind) {
    if (kind == KIND_UINT)
        return bits;
    return kind == KIND_SINT ? uint(int(bits << 16) >> 16) : f16_to_f32(bits, KEEP_DENORMALS);
}

uint component_value(const uint bits, const uint width, const uint kind) {
    if (width % 32u == 0u)
        return bits;
    if (kind == KIND_FLOAT)
        return f16_to_f32(bits << missing_fraction_bits(width), KEEP_DENORMALS);
    const int integer = pick(is_signed_kind(kind), int(bits << 32u - width) >> 32u - width, int(bits));
    if (kind >= KIND_UINT)
        return uint(integer);
    if (kind >= KIND_USCALED)
        return float_from_integer(uint(integer), true, F32, 0u);
    const uint highest = max(highest_integer(width, kind), 1u);
    return f32_from_ratio(integer < 0, min(uint(abs(integer)), highest), highest);
}

uint small_float_bits(const uint value, const uint width) {
    const uint f16 = narrow_component(value);
    const uint without_sign = pick(is_nan(f16, F16), magnitude(f16, F16), pick(is_negative(f16, F16), 0u, f16));
    return pick(width == 16u, f16, without_sign >> missing_fraction_bits(width));
}

// Halves round away from zero. That is the even way too, unless the largest value is 1.
uint norm_bits(const uint value, const uint highest, const bool is_signed) {
    const bool is_half = magnitude(value, F32) == 0x3f000000u;
    return float_to_norm(value | uint(is_half), highest, is_signed, F32, 0u);
}

// The caller cuts the result to `width` bits.
uint component_bits(const uint value, const uint width, const uint kind) {
    if (width % 32u == 0u)
        return value;
    if (kind == KIND_FLOAT)
        return small_float_bits(value, width);
    const uint highest = highest_integer(width, kind);
    if (kind >= KIND_UINT)
        return pick(kind == KIND_SINT, uint(clamp(int(value), ~int(highest), int(highest))), min(value, highest));
    if (kind >= KIND_USCALED)
        return float_to_integer(value, highest, is_signed_kind(kind), F32);
    return norm_bits(value, highest, is_signed_kind(kind));
}
