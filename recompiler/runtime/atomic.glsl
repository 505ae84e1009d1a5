// What an atomic leaves in memory, for those that Vulkan 1.1 lacks. Each takes the old value first.

// A store of some of a dword's bytes.
uint replace_bits(const uint old, const uint data, const uint mask) {
    return old & ~mask | data & mask;
}

uint atomic_reverse_sub(const uint old, const uint data) {
    return data - old;
}

uint atomic_clamped_sub(const uint old, const uint data) {
    return max(old, data) - data;
}

uint atomic_increment(const uint old, const uint highest) {
    return pick(old >= highest, 0u, old + 1u);
}

uint atomic_decrement(const uint old, const uint highest) {
    return min(old - 1u, highest);
}

uint atomic_wrap(const uint old, const uint step, const uint refill) {
    return pick(old >= step, old - step, old + refill);
}

uint atomic_masked_or(const uint old, const uint cleared, const uint set) {
    return old & ~cleared | set;
}

// ---- 64 bits ----

#define BIASED(x) ((x) ^ uvec2(0u, 0x80000000u))

uvec2 atomic_swap64(const uvec2 old, const uvec2 data) {
    return data;
}

uvec2 atomic_compare_swap64(const uvec2 old, const uvec2 data, const uvec2 comparand) {
    return pick64(old == comparand, data, old);
}

// Each dword whose top bit is set is stored, without that bit.
uvec2 atomic_swap_marked64(const uvec2 old, const uvec2 data) {
    return mix(old, data & 0x7fffffffu, lessThan(ivec2(data), ivec2(0)));
}

uvec2 atomic_sub64(const uvec2 old, const uvec2 data) {
    return old - data - uvec2(0u, old.x < data.x);
}

uvec2 atomic_reverse_sub64(const uvec2 old, const uvec2 data) {
    return atomic_sub64(data, old);
}

uvec2 atomic_umin64(const uvec2 old, const uvec2 data) {
    return pick64(less64(data, old), data, old);
}

uvec2 atomic_umax64(const uvec2 old, const uvec2 data) {
    return pick64(less64(old, data), data, old);
}

uvec2 atomic_smin64(const uvec2 old, const uvec2 data) {
    return BIASED(atomic_umin64(BIASED(old), BIASED(data)));
}

uvec2 atomic_smax64(const uvec2 old, const uvec2 data) {
    return BIASED(atomic_umax64(BIASED(old), BIASED(data)));
}

uvec2 atomic_increment64(const uvec2 old, const uvec2 highest) {
    return pick64(less64(old, highest), add64(old, uvec2(1u, 0u)), uvec2(0u));
}

uvec2 atomic_decrement64(const uvec2 old, const uvec2 highest) {
    return atomic_umin64(add64(old, uvec2(~0u)), highest);
}

uvec2 atomic_and64(const uvec2 old, const uvec2 data) {
    return old & data;
}

uvec2 atomic_or64(const uvec2 old, const uvec2 data) {
    return old | data;
}

uvec2 atomic_xor64(const uvec2 old, const uvec2 data) {
    return old ^ data;
}

uvec2 atomic_masked_or64(const uvec2 old, const uvec2 cleared, const uvec2 set) {
    return old & ~cleared | set;
}

// ---- Floats. Of MODE they follow only the denormal fields. They treat NaNs as the ALU does in IEEE mode, with the
// data as the first operand ----

uint atomic_add_f32(const uint old, const uint data, const uint denormals) {
    return float_add(data, old, F32, denormals | MODE_IEEE);
}

uint atomic_min_f32(const uint old, const uint data, const uint denormals) {
    return float_min(data, old, F32, denormals | MODE_IEEE);
}

uint atomic_max_f32(const uint old, const uint data, const uint denormals) {
    return float_max(data, old, F32, denormals | MODE_IEEE);
}

uvec2 atomic_min_f64(const uvec2 old, const uvec2 data, const uint denormals) {
    return f64_min(data, old, denormals | MODE_IEEE);
}

uvec2 atomic_max_f64(const uvec2 old, const uvec2 data, const uint denormals) {
    return f64_max(data, old, denormals | MODE_IEEE);
}

// Neither the data nor a value that stays is flushed.
uint atomic_compare_swap_f32(const uint old, const uint data, const uint comparand, const uint denormals) {
    return pick(float_compare(old, comparand, EQUAL, F32, denormals), data, old);
}

uvec2 atomic_compare_swap_f64(const uvec2 old, const uvec2 data, const uvec2 comparand, const uint denormals) {
    return pick64(f64_compare(old, comparand, EQUAL, denormals), data, old);
}
