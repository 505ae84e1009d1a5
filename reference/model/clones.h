/* Marks a function whose loops, or whose floor and rint, are much quicker with AVX2: x86-64 gets a second
 * copy, chosen when the program loads. Both copies give the same bits. */
#ifndef REFERENCE_MODEL_CLONES_H
#define REFERENCE_MODEL_CLONES_H

#include <stdint.h>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define CLONED __attribute__((target_clones("avx2", "default"), flatten))
#else
#define CLONED
#endif

#endif
