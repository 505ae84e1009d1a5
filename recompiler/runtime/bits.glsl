// 64-bit and 128-bit integers in 32-bit words, lowest first. No shift here reaches 32, which SPIR-V leaves
// undefined. "Jam" is SoftFloat's word for a right shift that sets bit 0 if any set bit falls off.

// `condition ? a : b` with both sides evaluated. Drivers compile that much faster than a branch.
#define pick(condition, a, b) mix(b, a, condition)
#define pick64(condition, a, b) mix(b, a, bvec2(condition))
#define pick128(condition, a, b) mix(b, a, bvec4(condition))

// table[first + index % N] for a table of uvec4, by a tree of picks. Indexing a constant array at run time
// costs lavapipe ten times as long to compile.
#define pick_by(index, bit, a, b) pick128((index & bit) != 0u, a, b)
#define look_up2(table, first, index) pick_by(index, 1u, table[first + 1], table[first])
#define look_up4(table, first, index) \
    pick_by(index, 2u, look_up2(table, first + 2, index), look_up2(table, first, index))
#define look_up8(table, first, index) \
    pick_by(index, 4u, look_up4(table, first + 4, index), look_up4(table, first, index))
#define look_up16(table, first, index) \
    pick_by(index, 8u, look_up8(table, first + 8, index), look_up8(table, first, index))
#define look_up32(table, first, index) \
    pick_by(index, 16u, look_up16(table, first + 16, index), look_up16(table, first, index))

// The bits that a shift by `count`, below 32, moves into the next word.
#define spill_up(word, count) ((word) >> 1 >> (31u - (count)))
#define spill_down(word, count) ((word) << 1 << (31u - (count)))

uint jam(const uint x, const uint count) {
    const uint n = min(count, 31u);
    return x >> n | uint(spill_down(x, n) != 0u);
}

// x / 2^count, rounded to nearest even; 0 < count < 32.
uint round_off(const uint x, const uint count) {
    const uint kept = x >> count;
    return kept + uint(x << (32u - count) > 0x80000000u - (kept & 1u));
}

uvec2 add64(const uvec2 a, const uvec2 b) {
    const uint low = a.x + b.x;
    return uvec2(low, a.y + b.y + uint(low < a.x));
}

uvec2 negate64_if(const bool condition, const uvec2 a) {
    return pick64(condition, uvec2(-a.x, ~a.y + uint(a.x == 0u)), a);
}

bool less64(const uvec2 a, const uvec2 b) {
    return pick(a.y == b.y, a.x < b.x, a.y < b.y);
}

uvec2 multiply64(const uint a, const uint b) {
    uint high, low;
    umulExtended(a, b, high, low);
    return uvec2(low, high);
}

uvec2 signed_multiply64(const uint a, const uint b) {
    int high, low;
    imulExtended(int(a), int(b), high, low);
    return uvec2(low, high);
}

// 63 for a zero.
uint leading_zeros64(const uvec2 x) {
    const bool low = x.y == 0u;
    return pick(low, 63u, 31u) - uint(findMSB(pick(low, x.x | 1u, x.y)));
}

// count < 64
uvec2 shift_left64(const uvec2 x, const uint count) {
    const uint n = count & 31u;
    const uint low = x.x << n;
    return pick64(count >= 32u, uvec2(0u, low), uvec2(low, x.y << n | spill_up(x.x, n)));
}

// count < 64
uvec2 shift_right64(const uvec2 x, const uint count) {
    const uint n = count & 31u;
    const uint high = x.y >> n;
    return pick64(count >= 32u, uvec2(high, 0u), uvec2(x.x >> n | spill_down(x.y, n), high));
}

uvec2 jam64(const uvec2 x, const uint count) {
    const uint n = min(count, 63u) & 31u;
    const bool far = count >= 32u;
    const uint low = pick(far, x.y, x.x);
    const uint high = pick(far, 0u, x.y);
    const uint lost = pick(far, x.x, 0u) | spill_down(low, n);
    return uvec2(low >> n | spill_down(high, n) | uint(lost != 0u), high >> n);
}

uvec4 add128(const uvec4 a, const uvec4 b) {
    const uvec2 low = add64(a.xy, b.xy);
    return uvec4(low, add64(add64(a.zw, b.zw), uvec2(less64(low, a.xy), 0u)));
}

uvec4 negate128_if(const bool condition, const uvec4 a) {
    const uvec2 high = pick64(a.xy == uvec2(0u), negate64_if(true, a.zw), ~a.zw);
    return pick128(condition, uvec4(negate64_if(true, a.xy), high), a);
}

// Each factor is below 2^63.
uvec4 multiply128(const uvec2 a, const uvec2 b) {
    const uvec2 low = multiply64(a.x, b.x);
    const uvec2 middle = add64(add64(multiply64(a.x, b.y), multiply64(a.y, b.x)), uvec2(low.y, 0u));
    return uvec4(low.x, middle.x, add64(multiply64(a.y, b.y), uvec2(middle.y, 0u)));
}

uvec4 jam128(const uvec4 x, const uint count) {
    const uint total = min(count, 127u);
    const uint n = total & 31u;
    const bool by_two = total >= 64u;
    const bool by_one = (total & 32u) != 0u;
    const uvec4 y = pick128(by_two, uvec4(x.zw, 0u, 0u), x);
    const uvec4 z = pick128(by_one, uvec4(y.yzw, 0u), y);
    const uint lost = pick(by_two, x.x | x.y, 0u) | pick(by_one, y.x, 0u) | spill_down(z.x, n);
    return z >> n | uvec4(spill_down(z.yzw, n), 0u) | uvec4(lost != 0u, 0u, 0u, 0u);
}
