/* Bit counting and bit fields, which the scalar and vector ALUs do alike. */
#ifndef REFERENCE_MODEL_BITS_H
#define REFERENCE_MODEL_BITS_H

#include "reference/model/machine.h"

static inline uint64_t reverse_bits(uint64_t x, unsigned bits) {
    x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
    x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
    x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(x) >> (64 - bits);
}

/* Each search gives -1 if it finds nothing. */
static inline int first_one_from_bottom(uint64_t x, unsigned bits) {
    return __builtin_ffsll((int64_t)(x & low_bits(bits))) - 1;
}

static inline int first_one_from_top(uint64_t x, unsigned bits) {
    x <<= 64 - bits;
    return x ? __builtin_clzll(x) : -1;
}

static inline int first_unlike_sign(uint64_t x, unsigned bits) {
    return first_one_from_top(sign_extend(x, bits) < 0 ? ~x : x, bits);
}

/* A field that runs past the top is filled with the sign of x. */
static inline int64_t signed_field(int64_t x, unsigned offset, unsigned width) {
    return width ? sign_extend((uint64_t)(x >> offset), width < 64 ? width : 64) : 0;
}

#endif
