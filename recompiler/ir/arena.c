#include "recompiler/ir/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 96 * 1024, MAX_ITEMS = 1 << 25 };

struct arena_chunk {
    struct arena_chunk *next;
    max_align_t bytes[];
};

static void *add_chunk(arena *pool, size_t bytes) {
    struct arena_chunk *chunk = malloc(sizeof *chunk + bytes);
    if (!chunk)
        arena_fail(pool, WC_OUT_OF_MEMORY, "out of memory");
    chunk->next = pool->chunks;
    pool->chunks = chunk;
    return chunk->bytes;
}

void *arena_take(arena *pool, size_t count, size_t size) {
    size_t bytes = (count * size + alignof(max_align_t)) & ~(alignof(max_align_t) - 1);
    if (bytes > CHUNK_BYTES / 2)
        return add_chunk(pool, bytes);
    if (bytes > pool->room) {
        pool->free = add_chunk(pool, CHUNK_BYTES);
        pool->room = CHUNK_BYTES;
    }
    pool->free += bytes;
    pool->room -= bytes;
    return pool->free - bytes;
}

void *arena_take_zeroed(arena *pool, size_t count, size_t size) {
    return memset(arena_take(pool, count, size), 0, count * size);
}

void *arena_grow(arena *pool, const void *items, uint32_t *capacity, size_t needed, size_t size) {
    if (needed > MAX_ITEMS)
        arena_fail(pool, WC_REFUSED, "the shader is too large to translate");
    size_t larger = 2 * (size_t)*capacity > needed ? 2 * (size_t)*capacity : needed;
    void *copy = arena_take(pool, larger, size);
    if (*capacity)
        memcpy(copy, items, *capacity * size);
    *capacity = (uint32_t)larger;
    return copy;
}

void arena_free(arena *pool) {
    while (pool->chunks) {
        struct arena_chunk *next = pool->chunks->next;
        free(pool->chunks);
        pool->chunks = next;
    }
}

void arena_fail(arena *pool, wc_status status, const char *format, ...) {
    va_list args;
    va_start(args, format);
    vsnprintf(pool->shader->error, sizeof pool->shader->error, format, args);
    va_end(args);
    pool->status = status;
    longjmp(pool->escape, 1);
}
