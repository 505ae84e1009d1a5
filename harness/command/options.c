/* The parsers of option values. */
#include "harness/command/command.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Decimal unless `hex` is set or it starts with 0x. It must end at the character `last`. */
static bool read_number(const char *argument, bool hex, char last, uint64_t most, uint64_t *value) {
    char *end;
    errno = 0;
    *value = strtoull(argument, &end, hex || strncasecmp(argument, "0x", 2) == 0 ? 16 : 10);
    return isxdigit((unsigned char)*argument) && end != argument && *end == last && !errno && *value <= most;
}

static bool read_word(const char *argument, bool hex, char last, uint32_t *word) {
    uint64_t value;
    bool valid = read_number(argument, hex, last, UINT32_MAX, &value);
    *word = (uint32_t)value;
    return valid;
}

const char *option_flag(const char *argument, void *target) {
    (void)argument;
    *(bool *)target = true;
    return NULL;
}

const char *option_text(const char *argument, void *target) {
    *(const char **)target = argument;
    return *argument ? NULL : "some text";
}

const char *option_number(const char *argument, void *target) {
    return read_word(argument, false, '\0', target) ? NULL : "a whole number";
}

const char *option_number64(const char *argument, void *target) {
    return read_number(argument, false, '\0', UINT64_MAX, target) ? NULL : "a whole number";
}

const char *option_count(const char *argument, void *target) {
    uint32_t *count = target;
    return read_word(argument, false, '\0', count) && *count > 0 ? NULL : "a whole number from 1";
}

const char *option_seconds(const char *argument, void *target) {
    char *end;
    double *seconds = target;
    *seconds = strtod(argument, &end);
    return !*end && *seconds > 0 && *seconds <= 1e6 ? NULL
                                                    : "a number of seconds, above 0 and up to a million";
}

const char *option_mode(const char *argument, void *target) {
    return read_word(argument, true, '\0', target) ? NULL : "a MODE value in hex, such as 0x1c0";
}

const char *option_isa(const char *argument, void *target) {
    for (wc_isa isa = 0; isa < WC_ISA_COUNT; isa++) {
        if (strcasecmp(argument, wc_isa_name(isa)) == 0) {
            *(wc_isa *)target = isa;
            return NULL;
        }
    }
    return "gfx1030, gfx1013 or gfx700";
}

const char *option_wave(const char *argument, void *target) {
    uint32_t *size = target;
    return read_word(argument, false, '\0', size) && (*size == 32 || *size == 64) ? NULL : "32 or 64";
}

const char *option_shard(const char *argument, void *target) {
    shard_choice *shard = target;
    bool valid = read_word(argument, false, '/', &shard->index) &&
                 read_word(strchr(argument, '/') + 1, false, '\0', &shard->count);
    return valid && shard->index >= 1 && shard->index <= shard->count ? NULL : "I/N, with I from 1 to N";
}

const char *option_filter(const char *argument, void *target) {
    static const char *filters[256];
    case_selection *selection = target;
    if (selection->filter_count == COUNT_OF(filters))
        return "one of at most 256";
    filters[selection->filter_count++] = argument;
    selection->filters = filters;
    return NULL;
}

const char *option_lowering(const char *argument, void *target) {
    bool *host = target;
    *host = strcmp(argument, "host") == 0;
    return *host || strcmp(argument, "exact") == 0 ? NULL : "exact or host";
}

const char *option_pass(const char *argument, void *target) {
    static char names[128];
    *names = '\0';
    for (wc_pass pass = 0; pass < WC_PASS_COUNT; pass++) {
        if (strcasecmp(argument, wc_pass_name(pass)) == 0) {
            *(uint32_t *)target |= 1U << pass;
            return NULL;
        }
        size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s%s", pass ? ", " : "one of: ", wc_pass_name(pass));
    }
    return names;
}
