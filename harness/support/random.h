/* Seeded random numbers (SplitMix64), the same on every machine: `random_state rng = {seed}`. */
#ifndef HARNESS_SUPPORT_RANDOM_H
#define HARNESS_SUPPORT_RANDOM_H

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

#endif
