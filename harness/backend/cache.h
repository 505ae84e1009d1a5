/* What a driver made of a module, kept between runs in $WAVECHECK_CACHE, else in ~/.cache/wavecheck.
 *
 * An entry is one file, replaced atomically, so any number of processes may share the folder. Its checksum
 * covers its key, so one that is stale or damaged never reaches a driver. The cache is only ever a saving:
 * nothing here reports an error. */
#ifndef HARNESS_BACKEND_CACHE_H
#define HARNESS_BACKEND_CACHE_H

#include "harness/support/text.h"

#include <stdbool.h>
#include <xxhash.h>

typedef XXH128_hash_t cache_key;

/* `data` starts as {0}, and stays so if there is no good entry. */
bool cache_load(cache_key key, text_buffer *data);
void cache_store(cache_key key, const void *data, size_t size);

#endif
