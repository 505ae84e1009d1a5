/* The float operations that IEEE 754 does not define, or that the silicon defines otherwise. */
#ifndef REFERENCE_MODEL_FLOAT_RULES_H
#define REFERENCE_MODEL_FLOAT_RULES_H

#include "reference/model/softfloat.h"

#include <math.h>

/* A NaN loses to a number, and of two the first wins; with IEEE a signalling one beats all. */
static inline uint64_t fp_pick(const fp_unit *u, uint64_t a, uint64_t b, bool greater) {
    a = fp_input(u, a);
    b = fp_input(u, b);
    uint64_t winner = (fp_rank(u, b) > fp_rank(u, a)) == greater ? b : a;
    winner = fp_is_nan(u, a) ? b : winner;
    winner = fp_is_nan(u, b) ? a : winner;
    uint64_t quiet = u->ieee ? u->quiet : 0;
    winner = fp_is_nan(u, b) & ((~b & quiet) != 0) ? b | quiet : winner;
    return fp_is_nan(u, a) & ((~a & quiet) != 0) ? a | quiet : winner;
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
