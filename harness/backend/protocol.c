#include "harness/backend/protocol.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(protocol_header) == 144, "the header's layout is published");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are sent as they lie in memory");

void protocol_request(const backend_request *request, protocol_header *header,
                      struct iovec parts[PROTOCOL_REQUEST_PARTS]) {
    static const uint32_t isa_numbers[WC_ISA_COUNT] = {
        [WC_GFX1030] = 1030, [WC_GFX1013] = 1013, [WC_GFX700] = 700};
    const wc_guest *guest = &request->guest;
    *header = (protocol_header){
        .format = {'W', 'C', 'R', '0' + PROTOCOL_VERSION},
        .isa = isa_numbers[guest->isa],
        .wave_size = guest->wave_size,
        .mode = guest->mode,
        .threads = {guest->threads[0], guest->threads[1], guest->threads[2]},
        .groups = request->groups,
        .vgpr_count = guest->vgpr_count,
        .lds_bytes = guest->lds_bytes,
        .scratch_bytes = guest->scratch_bytes,
        .user_sgpr_count = guest->user_sgpr_count,
        .group_id_sgprs = guest->group_id_sgprs,
        .address_sgprs = request->address_sgprs,
        .code_words = (uint32_t)guest->code_words,
        .memory_words = (uint32_t)request->memory_words,
        .code_address = guest->code_address,
        .memory_address = guest->memory_address,
    };
    memcpy(header->user_sgprs, guest->user_sgprs, guest->user_sgpr_count * sizeof(uint32_t));
    parts[0] = (struct iovec){header, sizeof *header};
    parts[1].iov_len = guest->code_words * sizeof(uint32_t);
    memcpy(&parts[1].iov_base, &guest->code, sizeof guest->code); /* iovec has no const form */
    parts[2] = (struct iovec){request->memory, request->memory_words * sizeof(uint32_t)};
}

/* Takes `word` off the front of the line's text. */
static bool take(protocol_line *line, const char *word) {
    size_t length = strlen(word);
    if (strncmp(line->text, word, length) != 0 || (line->text[length] && line->text[length] != ' '))
        return false;
    const char *rest = line->text + length + strspn(line->text + length, " ");
    memmove(line->text, rest, strlen(rest) + 1);
    return true;
}

protocol_line protocol_parse_line(const char *bytes, size_t length) {
    static const char byte_order_mark[3] = "\xef\xbb\xbf";
    if (length >= sizeof byte_order_mark && memcmp(bytes, byte_order_mark, sizeof byte_order_mark) == 0) {
        bytes += sizeof byte_order_mark;
        length -= sizeof byte_order_mark;
    }
    while (length && (bytes[length - 1] == '\n' || bytes[length - 1] == '\r' || bytes[length - 1] == ' '))
        length--;

    protocol_line line = {PROTOCOL_RUBBISH, ""};
    for (size_t i = 0; i < length && i < sizeof line.text - 1; i++)
        line.text[i] = (char)(bytes[i] >= ' ' && bytes[i] <= '~' ? bytes[i] : '?');

    char version[16];
    snprintf(version, sizeof version, "%d", PROTOCOL_VERSION);
    if (strcmp(line.text, "ok") == 0)
        line.word = PROTOCOL_OK;
    else if (take(&line, "unsupported"))
        line.word = PROTOCOL_UNSUPPORTED;
    else if (take(&line, "failed"))
        line.word = PROTOCOL_FAILED;
    else if (take(&line, "wavecheck-adapter"))
        line.word = take(&line, version) ? PROTOCOL_GREETING : PROTOCOL_OTHER_VERSION;
    return line;
}

backend_status protocol_status(backend *self, const protocol_line *answer) {
    const char *reason = answer->text[0] ? answer->text : "the adapter gave no reason";
    switch (answer->word) {
    case PROTOCOL_OK: return BACKEND_OK;
    case PROTOCOL_UNSUPPORTED: return backend_fail(self, BACKEND_UNSUPPORTED, "%s", reason);
    case PROTOCOL_FAILED: return backend_fail(self, BACKEND_FAULTED, "%s", reason);
    default:
        return backend_fail(self, BACKEND_LOST,
                            "the adapter wrote \"%.80s\" where \"ok\", \"unsupported\" or \"failed\" was due "
                            "(logs belong on standard error)",
                            answer->text);
    }
}
