/* A JSON file that people may have edited: every complaint about it names the file, the line and the cause.
 */
#ifndef HARNESS_SUPPORT_DOCUMENT_H
#define HARNESS_SUPPORT_DOCUMENT_H

#include "harness/support/file.h"

#include <jansson.h>
#include <stdint.h>

typedef struct json_document {
    const char *path;
    text_buffer source;
    json_t *root;      /* an object */
    diagnostic *error; /* where complaints go */
} json_document;

/* Both need document_close, whatever they return. document_parse takes `source` over. */
bool document_open(json_document *document, const char *path, size_t max_bytes, diagnostic *error);
bool document_parse(json_document *document, const char *path, text_buffer source, diagnostic *error);
void document_close(json_document *document);

/* Where a value is in `source`. These scan the file, so they are for errors and edits. */
size_t document_offset(const json_document *document, const json_t *node);
size_t document_end_of(const json_document *document, size_t offset);
int document_line(const json_document *document, const json_t *node);

void document_complain(const json_document *document, const json_t *node, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define document_fail(document, node, ...) (document_complain(document, node, __VA_ARGS__), false)

/* The root's "format" must be from 1 to `newest`. */
bool document_check_format(const json_document *document, int newest);

/* `object` must be an object, with no key outside the space-separated `keys`. Suggests the nearest. */
bool document_check_keys(const json_document *document, json_t *object, const char *keys);

/* `object` must have all of the space-separated `keys`. */
bool document_require(const json_document *document, const json_t *object, const char *keys);

/* These check the type of object[key], and leave `value` alone where the key is absent. */
bool document_get(const json_document *document, const json_t *object, const char *key, json_type type,
                  json_t **value);
bool document_get_string(const json_document *document, const json_t *object, const char *key,
                         const char **value);
bool document_get_number(const json_document *document, const json_t *object, const char *key, uint32_t least,
                         uint32_t most, uint32_t *value);
/* `value` becomes the index of the string in `names`. */
bool document_get_choice(const json_document *document, const json_t *object, const char *key,
                         const char *const *names, size_t name_count, unsigned *value);

#endif
