/* The adapter protocol, as docs/adapters.md states it. The exec backend speaks it over pipes, and the folder
 * backend through files. */
#ifndef HARNESS_BACKEND_PROTOCOL_H
#define HARNESS_BACKEND_PROTOCOL_H

#include "harness/backend/backend.h"

#include <sys/uio.h>

enum { PROTOCOL_VERSION = 1, PROTOCOL_LINE_BYTES = 4096, PROTOCOL_REQUEST_PARTS = 3 };

typedef struct protocol_header {
    char format[4];
    uint32_t isa, wave_size, mode;
    uint32_t threads[3], groups;
    uint32_t vgpr_count, lds_bytes, scratch_bytes;
    uint32_t user_sgpr_count, group_id_sgprs, address_sgprs;
    uint32_t code_words, memory_words;
    uint64_t code_address, memory_address;
    uint32_t user_sgprs[WC_MAX_USER_SGPRS];
} protocol_header;

/* The bytes of a request. `parts` points into `header` and `request`. */
void protocol_request(const backend_request *request, protocol_header *header,
                      struct iovec parts[PROTOCOL_REQUEST_PARTS]);

typedef enum protocol_word {
    PROTOCOL_RUBBISH,
    PROTOCOL_GREETING,
    PROTOCOL_OTHER_VERSION,
    PROTOCOL_OK,
    PROTOCOL_UNSUPPORTED,
    PROTOCOL_FAILED,
} protocol_word;

typedef struct protocol_line {
    protocol_word word;
    char text[256]; /* the name, the reason, or all of a line that is rubbish; printable ASCII */
} protocol_line;

/* Reads one line that an adapter wrote, with or without its line end. */
protocol_line protocol_parse_line(const char *bytes, size_t length);

/* Sets self->error for any answer but "ok". */
backend_status protocol_status(backend *self, const protocol_line *answer);

#endif
