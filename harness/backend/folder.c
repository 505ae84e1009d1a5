#include "harness/backend/folder.h"

#include "harness/backend/protocol.h"
#include "harness/support/file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

static backend_status in_trouble(folder_backend *self) {
    return backend_fail(&self->base, BACKEND_LOST, "%s", self->trouble.message);
}

static protocol_line next_line(const text_buffer *file, size_t *at) {
    const char *start = text_string(file) + *at, *end = memchr(start, '\n', file->length - *at);
    size_t length = end ? (size_t)(end - start) + 1 : file->length - *at;
    *at += length;
    return protocol_parse_line(start, length);
}

/* A greeting may come first, so that `adapter <X.request >X.answer` makes a good file. */
static backend_status take_answer(folder_backend *self, const char *path, const text_buffer *file,
                                  backend_request *request) {
    size_t at = 0, bytes = request->memory_words * sizeof(uint32_t);
    protocol_line answer = next_line(file, &at);
    if (answer.word == PROTOCOL_GREETING)
        answer = next_line(file, &at);
    if (answer.word == PROTOCOL_UNSUPPORTED || answer.word == PROTOCOL_FAILED)
        return protocol_status(&self->base, &answer);

    if (answer.word != PROTOCOL_OK) {
        error_set(&self->trouble, EXIT_BAD_INPUT,
                  "%s: it starts with \"%.40s\", and not with \"ok\", \"unsupported\" or \"failed\"", path,
                  answer.text);
        return in_trouble(self);
    }
    if (file->length - at != bytes) {
        error_set(
            &self->trouble, EXIT_BAD_INPUT,
            "%s: %zu bytes follow \"ok\" where the memory has %zu (was it cut short, or copied as text?)",
            path, file->length - at, bytes);
        return in_trouble(self);
    }
    memcpy(request->memory, file->data + at, bytes);
    return BACKEND_OK;
}

static backend_status read_answer(folder_backend *self, const char *path, backend_request *request) {
    text_buffer file = {0};
    /* Room for a copy that was made in text mode, so that the complaint can say so. */
    size_t most = 2 * (request->memory_words * sizeof(uint32_t) + PROTOCOL_LINE_BYTES);
    backend_status status = file_read(path, most, &file, &self->trouble)
                                ? take_answer(self, path, &file, request)
                                : in_trouble(self);
    text_free(&file);
    return status;
}

static backend_status leave_request(folder_backend *self, const char *path, const text_buffer *bytes) {
    self->unanswered++;
    if (access(path, F_OK) != 0) {
        if (!file_replace(path, bytes->data, bytes->length, &self->trouble))
            return in_trouble(self);
        self->written++;
    }
    return backend_fail(&self->base, BACKEND_UNSUPPORTED, "its requests have no answers yet");
}

/* Files are named after the request's contents, so an answer is never taken for another request's. */
static backend_status folder_run(backend *base, backend_request *request) {
    folder_backend *self = (folder_backend *)base;
    protocol_header header;
    struct iovec parts[PROTOCOL_REQUEST_PARTS];
    protocol_request(request, &header, parts);
    text_buffer bytes = {0};
    for (int i = 0; i < PROTOCOL_REQUEST_PARTS; i++)
        text_append(&bytes, parts[i].iov_base, parts[i].iov_len);

    memory_pool names = {0};
    const char *stem = pool_format(&names, "%s/%016" PRIx64 "-%u", self->path,
                                   XXH3_64bits(bytes.data, bytes.length), self->take);
    const char *answer = pool_format(&names, "%s.answer", stem);
    backend_status status = access(answer, F_OK) == 0
                                ? read_answer(self, answer, request)
                                : leave_request(self, pool_format(&names, "%s.request", stem), &bytes);
    pool_free(&names);
    text_free(&bytes);
    return status;
}

static void folder_close(backend *base) {
    free(base);
}

folder_backend *folder_open(const char *path, diagnostic *error) {
    if (!make_folder(path, error))
        return NULL;
    folder_backend *self = allocate(1, sizeof *self);
    self->base = (backend){.run = folder_run,
                           .close = folder_close,
                           .identity = {.kind = "folder", .device = "a folder of answers"}};
    self->path = path;
    return self;
}
