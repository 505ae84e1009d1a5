/* Seeded random numbers (SplitMix64), the same on every machine: `random_state rng = {seed}`. */
#ifndef HARNESS_SUPPORT_RANDOM_H
#define HARNESS_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct random_state {
    uint64_t state;
} random_state;

/* Every bit of the result depends on every bit of `value`. */
static inline uint64_t scramble(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
}

static inline uint64_t rng_next(random_state *rng) {
    return scramble(rng->state += 0x9e3779b97f4a7c15);
}

/* From 0 to limit - 1. */
static inline uint32_t rng_below(random_state *rng, uint32_t limit) {
    return (uint32_t)(((rng_next(rng) >> 32) * limit) >> 32);
}

static inline bool rng_one_in(random_state *rng, uint32_t odds) {
    return rng_below(rng, odds) == 0;
}

#define RNG_PICK(rng, array) ((array)[rng_below(rng, sizeof(array) / sizeof((array)[0]))])

/* Stream number `index` of a seed, so that any row or program can be made without those before it. */
static inline random_state rng_stream(uint64_t seed, uint64_t index) {
    return (random_state){scramble(scramble(seed) + index + 1)};
}

#endif
