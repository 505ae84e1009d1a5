/* The float operations that IEEE 754 does not define, or that the silicon defines otherwise. */
#ifndef REFERENCE_MODEL_FLOAT_RULES_H
#define REFERENCE_MODEL_FLOAT_RULES_H

#include "reference/model/softfloat.h"

#include <math.h>

/* All ones if a < b, for values below 2^63. Written with masks, min and max vectorise. */
static inline uint64_t mask_below(uint64_t a, uint64_t b) {
    return -((a - b) >> 63);
}

static inline uint64_t blend(uint64_t mask, uint64_t a, uint64_t b) {
    return b ^ ((a ^ b) & mask);
}

/* -0 is below +0. A NaN loses to a number, and of two the first wins; with IEEE a signalling one beats all.
 */
static inline uint64_t fp_pick(const fp_unit *u, uint64_t a, uint64_t b, bool greater) {
    const uint64_t least_kept = u->min_normal * !u->keep_inputs,
                   least_quiet = u->infinity + u->quiet * u->ieee;
    uint64_t size_a = fp_magnitude(u, a), size_b = fp_magnitude(u, b);
    a ^= size_a & mask_below(size_a, least_kept);
    b ^= size_b & mask_below(size_b, least_kept);
    /* Bits are in the order of their values, unless either is negative; then that order is reversed. */
    uint64_t a_is_less = -(blend(a ^ b, b, a - b) >> 63) ^ -((a | b) >> (u->bits - 1));
    uint64_t nan_a = mask_below(u->infinity, size_a), nan_b = mask_below(u->infinity, size_b);
    uint64_t winner = blend(~nan_b & (nan_a | (greater ? a_is_less : ~a_is_less)), b, a);
    winner = blend(nan_b & mask_below(size_b, least_quiet), b | u->quiet, winner);
    return blend(nan_a & mask_below(size_a, least_quiet), a | u->quiet, winner);
}

static inline uint64_t fp_min(const fp_unit *u, uint64_t a, uint64_t b) {
    return fp_pick(u, a, b, false);
}

static inline uint64_t fp_max(const fp_unit *u, uint64_t a, uint64_t b) {
    return fp_pick(u, a, b, true);
}

uint64_t fp_median(const fp_unit *u, uint64_t a, uint64_t b, uint64_t c);
uint64_t fp_pick_legacy(const fp_unit *u, uint64_t a, uint64_t b, bool greater);

/* Direct3D 9's multiplication: zero times anything is +0. */
uint64_t fp_mul_legacy(const fp_unit *u, uint64_t a, uint64_t b);
uint64_t fp_fma_legacy(const fp_unit *u, uint64_t a, uint64_t b, uint64_t c);
uint64_t fp_mullit(const fp_unit *u, uint64_t a, uint64_t b, uint64_t c);

/* Two f16 products and an f32 addend. MODE plays no part. */
uint64_t fp_dot2(uint64_t a, uint64_t b, uint64_t c);

uint64_t fp_fract(const fp_unit *u, uint64_t a);

/* A direction's face of a cube map. */
typedef struct cube_face {
    uint64_t id, s, t, major_axis;
} cube_face;

cube_face fp_cube(const fp_unit *u, uint64_t x, uint64_t y, uint64_t z);

/* The three steps of a division. */
uint64_t fp_div_scale(const fp_unit *u, uint64_t a, uint64_t denominator, uint64_t numerator, uint64_t *flag);
uint64_t fp_div_fmas(const fp_unit *u, uint64_t a, uint64_t b, uint64_t c, bool scaled);
uint64_t fp_div_fixup(const fp_unit *u, uint64_t quotient, uint64_t denominator, uint64_t numerator);

uint64_t fp_trig_preop(const fp_unit *u, uint64_t a, unsigned segment);

/* Truncates and saturates; a NaN gives 0. */
static inline int64_t fp_to_integer(double value, unsigned bits, bool is_signed) {
    double most = (double)((1ULL << (bits - is_signed)) - 1), least = is_signed ? -most - 1 : 0;
    return isnan(value) ? 0 : (int64_t)(value < least ? least : value > most ? most : value);
}

/* Rounds to nearest even and saturates; a NaN gives 0. */
int64_t fp_to_normalised(double value, unsigned bits, bool is_signed);

#endif
