/* Counts the input's bytes in several copies of the histogram in the LDS, then merges those in memory. */
#include "cases/kernels/kernel.h"

enum { BINS = 256, COPIES = LDS_WORDS / BINS };

uint32_t kernel(GLOBAL buffer *memory, uint32_t thread, SHARED word *lds) {
    uint32_t own_copy = thread % COPIES * BINS;
    for (uint32_t i = thread; i < INPUT_WORDS; i += THREADS)
        for (uint32_t rest = memory->input[i].bits; rest; rest /= BINS)
            __atomic_fetch_add(&lds[own_copy + rest % BINS].bits, 1, __ATOMIC_RELAXED);
    barrier();
    for (uint32_t i = thread; i < LDS_WORDS; i += THREADS) {
        uint32_t bin = i / COPIES, count = lds[i % COPIES * BINS + bin].bits;
        if (count)
            __atomic_fetch_add(&memory->output[bin].bits, count, __ATOMIC_RELAXED);
    }
    return read_back(memory, thread);
}
