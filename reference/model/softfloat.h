/* f16, f32 and f64 arithmetic as the silicon does it. A float is its bits, in the low end of a uint64_t. */
#ifndef REFERENCE_MODEL_SOFTFLOAT_H
#define REFERENCE_MODEL_SOFTFLOAT_H

#include "wavecheck.h"

#include <string.h>

typedef enum fp_rounding { FP_NEAREST_EVEN, FP_UP, FP_DOWN, FP_TOWARD_ZERO } fp_rounding;

/* A format, and everything that MODE says about it. */
typedef struct fp_unit {
    unsigned bits;
    int fraction_bits, bias;
    uint64_t sign, infinity, quiet, min_normal, one;
    fp_rounding rounding;
    bool keep_inputs, keep_results; /* denormals */
    bool ieee;                      /* signalling NaNs are quieted */
    bool clamp_nan;                 /* DX10_CLAMP */
    bool cap_overflow;              /* FP16_OVFL */
} fp_unit;

static inline fp_unit fp_unit_for(unsigned bits, uint32_t mode) {
    int fraction_bits = bits == 16 ? 10 : bits == 32 ? 23 : 52;
    int bias = bits == 16 ? 15 : bits == 32 ? 127 : 1023;
    bool single = bits == 32;
    return (fp_unit){
        .bits = bits,
        .fraction_bits = fraction_bits,
        .bias = bias,
        .sign = 1ULL << (bits - 1),
        .infinity = (2ULL * bias + 1) << fraction_bits,
        .quiet = 1ULL << (fraction_bits - 1),
        .min_normal = 1ULL << fraction_bits,
        .one = (uint64_t)bias << fraction_bits,
        .rounding = single ? mode & WC_MODE_ROUND_F32 : (mode & WC_MODE_ROUND_F16_F64) >> 2,
        .keep_inputs = mode & (single ? WC_MODE_KEEP_F32_INPUTS : WC_MODE_KEEP_F16_F64_INPUTS),
        .keep_results = mode & (single ? WC_MODE_KEEP_F32_RESULTS : WC_MODE_KEEP_F16_F64_RESULTS),
        .ieee = mode & WC_MODE_IEEE,
        .clamp_nan = mode & WC_MODE_DX10_CLAMP,
        .cap_overflow = bits == 16 && (mode & WC_MODE_FP16_OVFL),
    };
}

static inline float f32_value(uint64_t x) {
    uint32_t bits = (uint32_t)x;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t f32_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double f64_value(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t f64_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Signed, since vector units compare signed numbers. */
static inline int64_t fp_magnitude(const fp_unit *u, uint64_t x) {
    return (int64_t)(x & (u->sign - 1));
}

static inline int fp_exponent_field(const fp_unit *u, uint64_t x) {
    return (int)(fp_magnitude(u, x) >> u->fraction_bits);
}

static inline bool fp_is_negative(const fp_unit *u, uint64_t x) {
    return x & u->sign;
}

static inline bool fp_is_zero(const fp_unit *u, uint64_t x) {
    return fp_magnitude(u, x) == 0;
}

static inline bool fp_is_tiny(const fp_unit *u, uint64_t x) {
    return fp_magnitude(u, x) < (int64_t)u->min_normal;
}

static inline bool fp_is_finite(const fp_unit *u, uint64_t x) {
    return fp_magnitude(u, x) < (int64_t)u->infinity;
}

static inline bool fp_is_infinite(const fp_unit *u, uint64_t x) {
    return fp_magnitude(u, x) == (int64_t)u->infinity;
}

static inline bool fp_is_nan(const fp_unit *u, uint64_t x) {
    return fp_magnitude(u, x) > (int64_t)u->infinity;
}

static inline bool fp_is_signalling(const fp_unit *u, uint64_t x) {
    return fp_is_nan(u, x) && !(x & u->quiet);
}

/* What an invalid operation gives. */
static inline uint64_t fp_invalid(const fp_unit *u) {
    return u->sign | u->infinity | u->quiet;
}

/* A NaN operand on its way through an operation. */
static inline uint64_t fp_pass_nan(const fp_unit *u, uint64_t nan) {
    return u->ieee ? nan | u->quiet : nan;
}

static inline uint64_t fp_flush(const fp_unit *u, uint64_t x) {
    return fp_is_tiny(u, x) ? x & u->sign : x;
}

static inline uint64_t fp_input(const fp_unit *u, uint64_t x) {
    return u->keep_inputs ? x : fp_flush(u, x);
}

static inline uint64_t fp_result(const fp_unit *u, uint64_t x) {
    return u->keep_results ? x : fp_flush(u, x);
}

/* The exact value; no denormal is flushed. */
static inline double fp_value(const fp_unit *u, uint64_t x) {
    if (u->bits == 32)
        return f32_value(x);
    if (u->bits == 64)
        return f64_value(x);
    uint64_t magnitude = (uint64_t)fp_magnitude(u, x);
    double value = fp_is_tiny(u, x)     ? (double)magnitude * 0x1p-24
                   : fp_is_finite(u, x) ? f32_value(magnitude << 13) * 0x1p112
                                        : f32_value(magnitude << 13 | 0x7f800000);
    return fp_is_negative(u, x) ? -value : value;
}

/* A finite number before rounding: significand * 2^exponent. */
typedef struct fp_exact {
    unsigned __int128 significand;
    int exponent;
    bool negative;
} fp_exact;

fp_exact fp_unpack(const fp_unit *u, uint64_t finite);
fp_exact fp_product(fp_exact x, fp_exact y);
/* Whatever lies more than 120 bits below the greater term is kept as one sticky bit. */
fp_exact fp_sum(const fp_unit *u, fp_exact x, fp_exact y);
uint64_t fp_round(const fp_unit *u, fp_exact x);
uint64_t fp_overflow(const fp_unit *u, bool negative);
/* Rounds anything but a NaN. */
uint64_t fp_from_double(const fp_unit *u, double value);

/* These flush their inputs and their result as the unit says. */
uint64_t fp_add(const fp_unit *u, uint64_t a, uint64_t b);
uint64_t fp_mul(const fp_unit *u, uint64_t a, uint64_t b);
uint64_t fp_fma(const fp_unit *u, uint64_t a, uint64_t b, uint64_t c);
/* (a * b + c) * 2^scale, rounded once. */
uint64_t fp_fma_scaled(const fp_unit *u, uint64_t a, uint64_t b, uint64_t c, int scale);
uint64_t fp_ldexp(const fp_unit *u, uint64_t a, int64_t scale);
uint64_t fp_convert(const fp_unit *to, const fp_unit *from, uint64_t a);

#endif
