#include "harness/suite/edge.h"

unsigned edge_bits(isa_type type) {
    if (type == TYPE_MASK)
        return 1;
    return isa_is_16_bit(type) ? 16 : type >= TYPE_B64 ? 64 : 32;
}

static uint64_t ones(unsigned count) {
    return count < 64 ? (1ULL << count) - 1 : ~0ULL;
}

unsigned edge_fraction_bits(unsigned bits) {
    return bits == 16 ? 10 : bits == 32 ? 23 : 52;
}

/* Runs of ones and zeros make ties, carries and limits. All the candidates are worked out and one is picked,
 * since a sweep cannot afford a mispredicted branch for each operand. */
static uint64_t bit_pattern(random_state *rng, unsigned bits) {
    uint64_t noise = rng_next(rng), choice = rng_next(rng);
    uint64_t low = (1ULL << ((choice & 0xff) * bits >> 8)) - 1;
    uint64_t other = (1ULL << ((choice >> 8 & 0xff) * bits >> 8)) - 1;
    uint64_t nudge = (choice >> 16 & 3) - 1, top = 1ULL << (bits - 1);
    const uint64_t patterns[16] = {
        noise,
        noise,
        noise,
        noise & low,
        noise & ~low,
        noise | low,
        noise | ~low,
        low ^ other,
        low,
        ~low,
        low + 1,
        low + nudge,
        top + nudge,
        nudge,
        0,
        (noise & ~low) | (low >> 1),
    };
    return patterns[choice >> 60] & ones(bits);
}

static uint64_t edge_integer(random_state *rng, unsigned bits) {
    uint64_t choice = rng_next(rng);
    uint64_t count = (choice & 0xff) - 64, pattern = bit_pattern(rng, bits);
    return (choice >> 61 == 0 ? count : pattern) & ones(bits);
}

static uint64_t edge_float(random_state *rng, unsigned bits) {
    uint64_t choice = rng_next(rng);
    unsigned fraction = edge_fraction_bits(bits);
    uint64_t top = ones(bits - 1 - fraction), bias = top / 2;
    uint64_t any = choice >> 8, tiny = choice & 3, some = choice & 31;
    uint64_t narrower_bias = bits == 64 ? 127 : 15;
    const uint64_t exponents[16] = {
        0,
        0,
        top,
        tiny,
        some,
        top - tiny,
        bias - tiny,
        bias + tiny,
        bias - some,
        bias + some + tiny,                     /* where integers end */
        bias / 2 + tiny - 1,                    /* squares underflow */
        bias + bias / 2 + tiny - 1,             /* squares overflow */
        bias + narrower_bias + tiny - 1,        /* a narrowing conversion overflows */
        bias - narrower_bias + 2 - (some >> 1), /* or underflows */
        any,
        any,
    };
    uint64_t sign = choice >> 59 & 1;
    return sign << (bits - 1) | (exponents[choice >> 60] & top) << fraction | bit_pattern(rng, fraction);
}

static uint64_t edge_pair(random_state *rng, isa_type half) {
    uint64_t low = edge_value(rng, half);
    return low | edge_value(rng, half) << 16;
}

uint64_t edge_value(random_state *rng, isa_type type) {
    switch (type) {
    case TYPE_MASK: return rng_next(rng) & 1;
    case TYPE_PK_F16: return edge_pair(rng, TYPE_F16);
    case TYPE_PK_I16:
    case TYPE_PK_U16: return edge_pair(rng, TYPE_U16);
    default:
        return isa_is_float(type) ? edge_float(rng, edge_bits(type)) : edge_integer(rng, edge_bits(type));
    }
}

/* Within a few units of the last place, or of the exponent, and of either sign. */
static uint64_t neighbour(random_state *rng, uint64_t value, unsigned bits) {
    uint64_t choice = rng_next(rng);
    uint64_t step = (choice & 3) - 1;
    uint64_t scale = choice >> 2 & 1 ? (choice >> 3 & 31) << edge_fraction_bits(bits) : 0;
    return ((value + step - scale) ^ (choice >> 63) << (bits - 1)) & ones(bits);
}

/* a * b, cut short. It is right for normal floats, and for the rest it is as good an operand as any. */
static uint64_t rough_product(uint64_t a, uint64_t b, unsigned bits) {
    unsigned fraction = edge_fraction_bits(bits);
    uint64_t hidden = 1ULL << fraction, one = ones(bits - 2 - fraction) << fraction;
    unsigned __int128 exact = (unsigned __int128)(a % hidden + hidden) * (b % hidden + hidden);
    uint64_t significand = (uint64_t)(exact >> fraction), carry = significand >> (fraction + 1);
    return (a - a % hidden) + (b - b % hidden) - one + carry * hidden + (significand >> carry) % hidden;
}

void edge_operands(random_state *rng, const isa_type *types, unsigned count, uint64_t *values) {
    for (unsigned i = 0; i < count; i++) {
        unsigned bits = edge_bits(types[i]);
        if (i == 0 || types[i] != types[i - 1] || bits == 1 || !rng_one_in(rng, 3))
            values[i] = edge_value(rng, types[i]);
        else if (i == 2 && isa_is_float(types[i]) && !rng_one_in(rng, 3))
            values[i] = neighbour(rng, rough_product(values[0], values[1], bits), bits);
        else
            values[i] = neighbour(rng, values[i - 1], bits);
    }
}
