#include "harness/support/text.h"

#include "harness/support/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static char *extend(text_buffer *text, size_t length) {
    if (!text->data || text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 64;
        text->data = must_have(realloc(text->data, text->capacity));
    }
    char *end = text->data + text->length;
    text->length += length;
    end[length] = '\0';
    return end;
}

void text_append(text_buffer *text, const void *bytes, size_t length) {
    char *end = extend(text, length);
    if (length)
        memcpy(end, bytes, length);
}

void text_format_list(text_buffer *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    vsnprintf(extend(text, length), length + 1, format, again);
    va_end(again);
}

void text_format(text_buffer *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_format_list(text, format, arguments);
    va_end(arguments);
}

void text_shell_word(text_buffer *text, const char *word) {
    const char *c = word;
    while (*c && (isalnum((unsigned char)*c) || strchr("_-+./:,@", *c)))
        c++;
    if (*word && !*c) {
        text_format(text, "%s", word);
        return;
    }
    text_format(text, "'");
    for (c = word; *c; c++)
        text_append(text, *c == '\'' ? "'\\''" : c, *c == '\'' ? 4 : 1);
    text_format(text, "'");
}

const char *text_string(const text_buffer *text) {
    return text->data ? text->data : "";
}

void text_free(text_buffer *text) {
    free(text->data);
    *text = (text_buffer){0};
}

size_t edit_distance(const char *first, const char *second) {
    enum { LONGEST = 48 };
    size_t rows = strnlen(first, LONGEST), columns = strnlen(second, LONGEST);
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t change = cost[i - 1][j - 1] + (strncasecmp(&first[i - 1], &second[j - 1], 1) != 0);
            cost[i][j] = MIN(change, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && first[i - 1] == second[j - 2] && first[i - 2] == second[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

const char *skip_blanks(const char *cursor) {
    while (*cursor == ' ' || (*cursor >= '\t' && *cursor <= '\r'))
        cursor++;
    return cursor;
}

static unsigned hex_digit(char c) {
    unsigned letter = (unsigned)(c | 0x20) - 'a';
    return c >= '0' && c <= '9' ? (unsigned)(c - '0') : letter < 6 ? 10 + letter : 16;
}

bool take_word(const char **cursor, uint32_t *word) {
    const char *start = *cursor = skip_blanks(*cursor);
    if (start[0] == '0' && (start[1] | 0x20) == 'x')
        start += 2;
    const char *end = start;
    *word = 0;
    for (unsigned digit; (digit = hex_digit(*end)) < 16; end++)
        *word = *word << 4 | digit;
    if (end == start || end - start > 8 || (*end && *end != ':' && skip_blanks(end) == end))
        return false;
    *cursor = end;
    return true;
}

bool has_suffix(const char *string, const char *suffix) {
    size_t length = strlen(string), suffix_length = strlen(suffix);
    return length >= suffix_length && strcasecmp(string + length - suffix_length, suffix) == 0;
}

size_t byte_order_mark_length(const text_buffer *text) {
    return strncmp(text_string(text), "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}
