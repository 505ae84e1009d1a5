/* The figures are from ROCm/rocm-systems, emulation/rocjitsu/tests/transcendental_test.cpp (MIT licence,
 * Copyright 2026 Advanced Micro Devices, Inc.), which says that the hashed results were captured on silicon.
 * It gives no MODE as such: each here is the one that its conditions describe. */
#include "reference/digests.h"

#include <math.h>
#include <string.h>

#define BOTH_CHIPS "gfx1100 and gfx1201"

const published_digest published_digests[DIGEST_COUNT] = {
    {OP_v_rcp_f32, 0x3c0, ONE_TO_TWO, HASH_WORDS, 0xd54ec24992572df9, BOTH_CHIPS},
    {OP_v_rsq_f32, 0x3c0, ONE_TO_FOUR, HASH_WORDS, 0x010bc79eb6e48caf, BOTH_CHIPS},
    {OP_v_sqrt_f32, 0x3c0, ONE_TO_FOUR, HASH_WORDS, 0x514d49d31f12176b, BOTH_CHIPS},
    {OP_v_sqrt_f32, 0x3c0, ONE_TO_FOUR, HASH_BYTES, 0xc696d1c206aff8a9, "gfx1201"},
    {OP_v_log_f32, 0x3c0, HALF_TO_TWO, HASH_WORDS, 0xc33a54efbae098be, BOTH_CHIPS},
    {OP_v_log_f32, 0x3c0, HALF_TO_TWO_FROM_ONE, HASH_BYTES, 0x511828d8bc60ccbf, "gfx1201"},
    {OP_v_exp_f32, 0x3c0, ZERO_TO_ONE, HASH_WORDS, 0x68959bb684f42e5f, BOTH_CHIPS},
    {OP_v_exp_f32, 0x3c0, ZERO_TO_MINUS_ONE, HASH_WORDS, 0x88b75684494db8d3, BOTH_CHIPS},
    {OP_v_exp_f32, 0x3c0, EVERY_65537TH, HASH_BYTES, 0xd71549c3b95204bb, "gfx1201"},
    {OP_v_exp_f32, 0x3c0, EVERY_257TH, HASH_BYTES, 0x95acfb817f514b79, "gfx1201"},
    {OP_v_log_f16, 0x000000, EVERY_F16, HASH_WORDS, 0x7ec126a2efb7cc29, NULL},
    {OP_v_log_f16, 0x000200, EVERY_F16, HASH_WORDS, 0x7b139780c1becc29, NULL},
    {OP_v_log_f16, 0x800000, EVERY_F16, HASH_WORDS, 0xf5160d9ac46aec29, NULL},
    {OP_v_log_f16, 0x800200, EVERY_F16, HASH_WORDS, 0x3999dfce791d6c29, NULL},
    {OP_v_log_f16, 0x000040, EVERY_F16, HASH_WORDS, 0x1a7dc0df37544143, NULL},
    {OP_v_log_f16, 0x000240, EVERY_F16, HASH_WORDS, 0xab561022e31ba143, NULL},
    {OP_v_log_f16, 0x800040, EVERY_F16, HASH_WORDS, 0x07029e1e69dff32b, NULL},
    {OP_v_log_f16, 0x800240, EVERY_F16, HASH_WORDS, 0xab21f15c2191eb2b, NULL},
    {OP_v_log_f16, 0x000080, EVERY_F16, HASH_WORDS, 0x7ec126a2efb7cc29, NULL},
    {OP_v_log_f16, 0x000280, EVERY_F16, HASH_WORDS, 0x7b139780c1becc29, NULL},
    {OP_v_log_f16, 0x800080, EVERY_F16, HASH_WORDS, 0xf5160d9ac46aec29, NULL},
    {OP_v_log_f16, 0x800280, EVERY_F16, HASH_WORDS, 0x3999dfce791d6c29, NULL},
    {OP_v_log_f16, 0x0000c0, EVERY_F16, HASH_WORDS, 0x1a7dc0df37544143, NULL},
    {OP_v_log_f16, 0x0002c0, EVERY_F16, HASH_WORDS, 0xab561022e31ba143, NULL},
    {OP_v_log_f16, 0x8000c0, EVERY_F16, HASH_WORDS, 0x07029e1e69dff32b, NULL},
    {OP_v_log_f16, 0x8002c0, EVERY_F16, HASH_WORDS, 0xab21f15c2191eb2b, NULL},
    {OP_v_exp_f16, 0x000000, EVERY_F16, HASH_WORDS, 0xc64da58f553026d8, NULL},
    {OP_v_exp_f16, 0x000200, EVERY_F16, HASH_WORDS, 0xa9b68cfe7b8372d8, NULL},
    {OP_v_exp_f16, 0x800000, EVERY_F16, HASH_WORDS, 0x689733bef391b6d8, NULL},
    {OP_v_exp_f16, 0x800200, EVERY_F16, HASH_WORDS, 0xbdc5546b38d182d8, NULL},
    {OP_v_exp_f16, 0x000040, EVERY_F16, HASH_WORDS, 0xc64da58f553026d8, NULL},
    {OP_v_exp_f16, 0x000240, EVERY_F16, HASH_WORDS, 0xa9b68cfe7b8372d8, NULL},
    {OP_v_exp_f16, 0x800040, EVERY_F16, HASH_WORDS, 0x689733bef391b6d8, NULL},
    {OP_v_exp_f16, 0x800240, EVERY_F16, HASH_WORDS, 0xbdc5546b38d182d8, NULL},
    {OP_v_exp_f16, 0x000080, EVERY_F16, HASH_WORDS, 0x590d5c6485394589, NULL},
    {OP_v_exp_f16, 0x000280, EVERY_F16, HASH_WORDS, 0x7a49d8175530c589, NULL},
    {OP_v_exp_f16, 0x800080, EVERY_F16, HASH_WORDS, 0x610235de125ed589, NULL},
    {OP_v_exp_f16, 0x800280, EVERY_F16, HASH_WORDS, 0x36d64dcb7d64d589, NULL},
    {OP_v_exp_f16, 0x0000c0, EVERY_F16, HASH_WORDS, 0x590d5c6485394589, NULL},
    {OP_v_exp_f16, 0x0002c0, EVERY_F16, HASH_WORDS, 0x7a49d8175530c589, NULL},
    {OP_v_exp_f16, 0x8000c0, EVERY_F16, HASH_WORDS, 0x610235de125ed589, NULL},
    {OP_v_exp_f16, 0x8002c0, EVERY_F16, HASH_WORDS, 0x36d64dcb7d64d589, NULL},
};

const digest_domain_info digest_domains[DIGEST_DOMAIN_COUNT] = {
    [ONE_TO_TWO] = {"1-to-2", 1 << 23},
    [ONE_TO_FOUR] = {"1-to-4", 1 << 24},
    [HALF_TO_TWO] = {"half-to-2", 1 << 24},
    [HALF_TO_TWO_FROM_ONE] = {"half-to-2-from-1", 1 << 24},
    [ZERO_TO_ONE] = {"0-to-1", 1 << 24},
    [ZERO_TO_MINUS_ONE] = {"0-to-minus-1", 1 << 24},
    [EVERY_65537TH] = {"every-65537th", 1 << 16},
    [EVERY_257TH] = {"every-257th", 1 << 24},
    [EVERY_F16] = {"all", 1 << 16},
};

static uint32_t fraction_of_one(uint32_t index) {
    float value = (float)index * 0x1p-24F;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

uint32_t digest_input(digest_domain domain, uint32_t index) {
    switch (domain) {
    case ONE_TO_TWO:
    case ONE_TO_FOUR: return 0x3f800000 + index;
    case HALF_TO_TWO: return 0x3f000000 + index;
    case HALF_TO_TWO_FROM_ONE: return 0x3f000000 + (index ^ 0x800000);
    case ZERO_TO_ONE: return fraction_of_one(index);
    case ZERO_TO_MINUS_ONE: return fraction_of_one(index) | 0x80000000;
    case EVERY_65537TH: return index * 65537;
    case EVERY_257TH: return index * 257;
    default: return index;
    }
}

uint64_t digest_add(digest_hash kind, uint64_t hash, uint32_t result) {
    const uint64_t prime = 0x100000001b3;
    if (kind == HASH_WORDS)
        return (hash ^ result) * prime;
    for (int shift = 0; shift < 32; shift += 8)
        hash = (hash ^ (result >> shift & 0xff)) * prime;
    return hash;
}
