/* One compilation's memory, freed at once, and its way out on failure. */
#ifndef RECOMPILER_IR_ARENA_H
#define RECOMPILER_IR_ARENA_H

#include <setjmp.h>

#include "wavecheck.h"

typedef struct arena {
    struct arena_chunk *chunks;
    char *free;
    size_t room;
    wc_shader *shader; /* takes the message of a failure */
    wc_status status;
    jmp_buf escape;
} arena;

void *arena_take(arena *pool, size_t count, size_t size);
void *arena_take_zeroed(arena *pool, size_t count, size_t size);

/* Returns a copy of `items` with room for at least `needed` of them, and updates `capacity`. */
void *arena_grow(arena *pool, const void *items, uint32_t *capacity, size_t needed, size_t size);

void arena_free(arena *pool);

/* Abandons the compilation. Nothing needs cleaning up on the way, since the arena owns it all. */
_Noreturn void arena_fail(arena *pool, wc_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
