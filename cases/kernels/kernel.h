/* What a kernel is given. Each compiles both for the GPU and, to find its answers, for the CPU. */
#ifndef CASES_KERNELS_KERNEL_H
#define CASES_KERNELS_KERNEL_H

#include <stdint.h>

enum { THREADS = 256, INPUT_WORDS = 1024, LDS_WORDS = 1024 };

#ifdef __AMDGCN__
#define GLOBAL __attribute__((address_space(1)))
#define SHARED __attribute__((address_space(3)))

static inline void barrier(void) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
#else
#define GLOBAL
#define SHARED

void barrier(void);
#endif

typedef union word {
    uint32_t bits;
    float number;
} word;

/* Every input word is an ordinary float too. The output starts as 0, as does the LDS. */
typedef struct buffer {
    word input[INPUT_WORDS], output[THREADS];
} buffer;

/* Each thread of one workgroup runs this, and its result is checked. */
uint32_t kernel(GLOBAL buffer *memory, uint32_t thread, SHARED word *lds);

/* Returns a word of the output that a thread of another wave wrote. */
static inline uint32_t read_back(GLOBAL buffer *memory, uint32_t thread) {
    barrier();
    return memory->output[THREADS - 1 - thread].bits;
}

#endif
