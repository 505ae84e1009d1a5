/* Allocation that cannot fail: without memory, the command says so and exits. */
#ifndef HARNESS_SUPPORT_MEMORY_H
#define HARNESS_SUPPORT_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Passes an allocator's result through, unless it is NULL. */
void *must_have(void *allocation) __attribute__((returns_nonnull));

/* Zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull, malloc));

/* Returns `items` with room for one more than `count`. The array must have grown only this way. */
void *make_room(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Adds to an array that starts as NULL and 0, and gives the new item's slot: `APPEND(rows, count) = row`. */
#define APPEND(items, count) \
    (*((items) = make_room(items, count, sizeof(__typeof__(*(items)))), &(items)[(count)++]))

/* Many allocations that are freed at once. It starts as {0}. */
typedef struct memory_pool {
    void **blocks;
    size_t count;
} memory_pool;

void *pool_allocate(memory_pool *pool, size_t count, size_t size) __attribute__((returns_nonnull));
void *pool_copy(memory_pool *pool, const void *items, size_t count, size_t size)
    __attribute__((returns_nonnull));
char *pool_format(memory_pool *pool, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));
/* Takes over a block from malloc, or NULL, and returns it. */
void *pool_adopt(memory_pool *pool, void *block);
void pool_free(memory_pool *pool);

#endif
