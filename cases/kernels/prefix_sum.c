/* Each thread adds up a stretch of the input, and Blelloch's scan in the LDS sums all that comes before it.
 */
#include "cases/kernels/kernel.h"

enum { STRETCH = INPUT_WORDS / THREADS };

uint32_t kernel(GLOBAL buffer *memory, uint32_t thread, SHARED word *lds) {
    for (uint32_t i = 0; i < STRETCH; i++)
        lds[thread].bits += memory->input[thread * STRETCH + i].bits;

    for (uint32_t step = 1; step < THREADS; step *= 2) {
        barrier();
        uint32_t right = 2 * step * (thread + 1) - 1;
        if (right < THREADS)
            lds[right].bits =
                right == THREADS - 1 && step == THREADS / 2 ? 0 : lds[right].bits + lds[right - step].bits;
    }
    for (uint32_t step = THREADS / 2; step > 0; step /= 2) {
        barrier();
        uint32_t right = 2 * step * (thread + 1) - 1;
        if (right < THREADS) {
            uint32_t left_sum = lds[right - step].bits;
            lds[right - step].bits = lds[right].bits;
            lds[right].bits += left_sum;
        }
    }
    barrier();
    memory->output[thread].bits = lds[thread].bits;
    return read_back(memory, thread);
}
