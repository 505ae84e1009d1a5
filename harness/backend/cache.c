#include "harness/backend/cache.h"

#include "harness/support/file.h"

#include <stdlib.h>
#include <string.h>

/* Keys share this many files, which bounds the folder without any bookkeeping. */
enum { SLOTS = 1 << 14, MOST_BYTES = 16 << 20 };

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool find_folder(text_buffer *path) {
    if (setting("WAVECHECK_CACHE"))
        text_format(path, "%s", setting("WAVECHECK_CACHE"));
    else if (setting("XDG_CACHE_HOME"))
        text_format(path, "%s/wavecheck", setting("XDG_CACHE_HOME"));
    else if (setting("HOME"))
        text_format(path, "%s/.cache/wavecheck", setting("HOME"));
    return path->data && strcmp(path->data, "off") != 0;
}

static const char *entry_path(text_buffer *folder, cache_key key) {
    text_format(folder, "/%04x.pipeline", (unsigned)(key.low64 % SLOTS));
    return folder->data;
}

static XXH128_hash_t checksum(cache_key key, const void *data, size_t size) {
    XXH128_hash_t both[] = {key, XXH3_128bits(data, size)};
    return XXH3_128bits(both, sizeof both);
}

bool cache_load(cache_key key, text_buffer *data) {
    text_buffer path = {0};
    diagnostic ignored;
    XXH128_hash_t stated;
    bool good = find_folder(&path) && file_read(entry_path(&path, key), MOST_BYTES, data, &ignored) &&
                data->length > sizeof stated;
    if (good) {
        data->length -= sizeof stated;
        memcpy(&stated, data->data + data->length, sizeof stated);
        good = XXH128_isEqual(stated, checksum(key, data->data, data->length));
    }
    if (!good)
        text_free(data);
    text_free(&path);
    return good;
}

void cache_store(cache_key key, const void *data, size_t size) {
    text_buffer path = {0}, entry = {0};
    diagnostic ignored;
    if (size + sizeof(XXH128_hash_t) <= MOST_BYTES && find_folder(&path) &&
        make_folder(path.data, &ignored)) {
        XXH128_hash_t sum = checksum(key, data, size);
        text_append(&entry, data, size);
        text_append(&entry, &sum, sizeof sum);
        file_replace(entry_path(&path, key), entry.data, entry.length, &ignored);
    }
    text_free(&entry);
    text_free(&path);
}
