// The scalar opcodes that move bits about in a lane mask.

// Bit 4N of the result says whether quad N has any bit set.
uint occupied_quads(const uint mask) {
    const uint pairs = mask | mask >> 2;
    return (pairs | pairs >> 1) & 0x11111111u;
}

uint whole_quads(const uint mask) {
    return occupied_quads(mask) * 15u;
}

uint quad_mask(const uint mask) {
    uint bits = occupied_quads(mask);
    bits = (bits | bits >> 3) & 0x03030303u;
    bits = (bits | bits >> 6) & 0x000f000fu;
    return (bits | bits >> 12) & 0xffu;
}

uvec2 each_bit_twice(const uint mask) {
    uvec2 bits = uvec2(mask & 0xffffu, mask >> 16);
    bits = (bits | bits << 8) & 0x00ff00ffu;
    bits = (bits | bits << 4) & 0x0f0f0f0fu;
    bits = (bits | bits << 2) & 0x33333333u;
    bits = (bits | bits << 1) & 0x55555555u;
    return bits * 3u;
}
