/* A 16 by 32 matrix times a 32 by 16 one, a pair of tiles in the LDS at a time. */
#include "cases/kernels/kernel.h"

enum { TILE = 16, DEPTH = INPUT_WORDS / 2 / TILE };

uint32_t kernel(GLOBAL buffer *memory, uint32_t thread, SHARED word *lds) {
    GLOBAL word *a = memory->input, *b = a + INPUT_WORDS / 2;
    SHARED word *a_tile = lds, *b_tile = lds + THREADS;
    uint32_t row = thread / TILE, column = thread % TILE;
    float sum = 0;
    for (uint32_t start = 0; start < DEPTH; start += TILE) {
        a_tile[thread].number = a[row * DEPTH + start + column].number;
        b_tile[thread].number = b[(start + row) * TILE + column].number;
        barrier();
        for (uint32_t k = 0; k < TILE; k++)
            sum = __builtin_fmaf(a_tile[row * TILE + k].number, b_tile[k * TILE + column].number, sum);
        barrier();
    }
    memory->output[thread].number = sum;
    return read_back(memory, thread);
}
