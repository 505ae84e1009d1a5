/* The sum of the input as floats, and its greatest word, each by a tree in the LDS. */
#include "cases/kernels/kernel.h"

static uint32_t greater(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

uint32_t kernel(GLOBAL buffer *memory, uint32_t thread, SHARED word *lds) {
    SHARED word *sums = lds, *greatest = lds + THREADS;
    for (uint32_t i = thread; i < INPUT_WORDS; i += THREADS) {
        sums[thread].number += memory->input[i].number;
        greatest[thread].bits = greater(greatest[thread].bits, memory->input[i].bits);
    }
    for (uint32_t half = THREADS / 2; half > 0; half /= 2) {
        barrier();
        if (thread < half) {
            sums[thread].number += sums[thread + half].number;
            greatest[thread].bits = greater(greatest[thread].bits, greatest[thread + half].bits);
        }
    }
    barrier();
    /* The first two words are the totals, and the rest show each level of the trees. */
    memory->output[thread].bits = (thread % 2 ? greatest : sums)[thread / 2].bits;
    return read_back(memory, thread);
}
