#include "harness/case/shader_file.h"

#include "harness/case/assemble.h"
#include "harness/case/case.h"

#include <string.h>

static bool assemble_file(const char *path, const text_buffer *contents, assembly *source, memory_pool *pool,
                          diagnostic *error) {
    source->source = text_string(contents) + byte_order_mark_length(contents);
    if (strlen(text_string(contents)) != contents->length)
        return fail(error, "%s: this is not assembly in UTF-8; machine words need the suffix .bin", path);
    assemble(source, 1, pool);
    if (source->failure && source->failure_line)
        return fail(error, "%s:%zu: %s", path, source->failure_line, source->failure);
    return !source->failure || fail(error, "%s: %s", path, source->failure);
}

bool read_shader_file(const char *path, isa_target target, memory_pool *pool, const uint32_t **words,
                      size_t *count, diagnostic *error) {
    text_buffer contents = {0};
    assembly code = {.target = target};
    bool ok = file_read(path, CASE_MAX_FILE_BYTES, &contents, error);
    if (ok && has_suffix(path, ".bin")) {
        code.word_count = contents.length / 4;
        code.words = pool_copy(pool, contents.data, code.word_count, 4);
        ok = contents.length % 4 == 0 ||
             fail(error, "%s: its %zu bytes are not whole words", path, contents.length);
    } else if (ok) {
        ok = assemble_file(path, &contents, &code, pool, error);
    }
    text_free(&contents);
    *words = code.words;
    *count = code.word_count;
    return ok && ((*count > 0 && *count <= WC_MAX_CODE_WORDS) ||
                  fail(error, "%s: it has %zu words of code, but must have from 1 to %d", path, *count,
                       WC_MAX_CODE_WORDS));
}
