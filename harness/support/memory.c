#include "harness/support/memory.h"

#include "harness/support/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *must_have(void *allocation) {
    if (!allocation) {
        fputs("wavecheck: out of memory\n", stderr);
        exit(EXIT_BAD_INPUT);
    }
    return allocation;
}

void *allocate(size_t count, size_t size) {
    return must_have(calloc(count ? count : 1, size ? size : 1));
}

void *make_room(void *items, size_t count, size_t size) {
    enum { FIRST_ROOM = 8 };
    bool full = count >= FIRST_ROOM && (count & (count - 1)) == 0;
    if (items && !full)
        return items;
    return must_have(reallocarray(items, full ? 2 * count : FIRST_ROOM, size));
}

void *pool_adopt(memory_pool *pool, void *block) {
    APPEND(pool->blocks, pool->count) = block;
    return block;
}

void *pool_allocate(memory_pool *pool, size_t count, size_t size) {
    return pool_adopt(pool, allocate(count, size));
}

void *pool_copy(memory_pool *pool, const void *items, size_t count, size_t size) {
    void *copy = pool_allocate(pool, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *pool_format(memory_pool *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string;
    int length = vasprintf(&string, format, arguments);
    va_end(arguments);
    return pool_adopt(pool, must_have(length < 0 ? NULL : string));
}

void pool_free(memory_pool *pool) {
    for (size_t i = 0; i < pool->count; i++)
        free(pool->blocks[i]);
    free(pool->blocks);
    *pool = (memory_pool){0};
}
