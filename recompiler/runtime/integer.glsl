// The integer opcodes that are more than a few IR operations.

uint byte_differences(const uint a, const uint b, const bool masked) {
    const uvec4 x = uvec4(a) >> uvec4(0, 8, 16, 24) & 0xffu;
    const uvec4 y = uvec4(b) >> uvec4(0, 8, 16, 24) & 0xffu;
    const uvec4 difference = max(x, y) - min(x, y);
    const uvec4 counted = pick128(masked, pick(equal(y, uvec4(0u)), uvec4(0u), difference), difference);
    return counted.x + counted.y + counted.z + counted.w;
}

// Bit 0 of each byte of `rounding` says whether that byte's half rounds up.
uint average_bytes(const uint a, const uint b, const uint rounding) {
    return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7fu) + ((a ^ b) & rounding & 0x01010101u);
}

// Selectors 0 to 7 pick a byte of high:low, 8 to 11 the sign of byte 1, 3, 5 or 7, 12 zeros, and the rest
// ones.
uint permute_bytes(const uint high, const uint low, const uint selectors) {
    const uvec4 selector = uvec4(selectors) >> uvec4(0, 8, 16, 24) & 0xffu;
    const bvec4 of_sign = greaterThan(selector, uvec4(7u));
    const uvec4 index = pick(of_sign, selector * 2u + 1u, selector);
    const uvec4 source =
        pick(equal(index & 4u, uvec4(0u)), uvec4(low), uvec4(high)) >> (index & 3u) * 8u & 0xffu;
    const uvec4 constant = uvec4(greaterThan(selector, uvec4(12u))) * 0xffu;
    const uvec4 bytes =
        pick(greaterThan(selector, uvec4(11u)), constant, pick(of_sign, (source >> 7) * 0xffu, source));
    return bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}

// a * b + c in 64 bits, then the carry, which for signed operands is the sign of the exact sum.
uvec4 multiply_add64(const uint a, const uint b, const uvec2 c, const bool is_signed, const bool clamps) {
    const uvec2 product = is_signed ? signed_multiply64(a, b) : multiply64(a, b);
    const uvec2 sum = add64(product, c);
    const bool overflowed = pick(is_signed, int((sum.y ^ product.y) & (sum.y ^ c.y)) < 0, less64(sum, c));
    const bool carry = pick(is_signed, int(sum.y) < 0, false) != overflowed;
    const uvec2 limit =
        pick64(is_signed, pick64(carry, uvec2(0u, 0x80000000u), uvec2(~0u, 0x7fffffffu)), uvec2(~0u));
    return uvec4(pick64(clamps && overflowed, limit, sum), carry, 0u);
}

// The nearest 32-bit value to a signed 64-bit one.
uint saturate64(const uvec2 x, const bool is_signed) {
    const uint sign = uint(int(x.y) >> 31);
    const bool fits = x.y == pick(is_signed, uint(int(x.x) >> 31), 0u);
    return pick(fits, x.x, sign ^ pick(is_signed, 0x7fffffffu, ~0u));
}
