/* Text that grows. It starts as {0}. */
#ifndef HARNESS_SUPPORT_TEXT_H
#define HARNESS_SUPPORT_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct text_buffer {
    char *data; /* NULL, or ends in a zero byte */
    size_t length, capacity;
} text_buffer;

void text_append(text_buffer *text, const void *bytes, size_t length);
void text_format(text_buffer *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_format_list(text_buffer *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
/* Appends `word` so that a POSIX shell reads it back as one word. */
void text_shell_word(text_buffer *text, const char *word);
/* Never NULL. */
const char *text_string(const text_buffer *text);
void text_free(text_buffer *text);

/* How many characters must be added, dropped, changed or swapped to turn one into the other. */
size_t edit_distance(const char *first, const char *second);

/* Takes the next hex word off `*cursor`. At the end of the text, or at anything else, it is false. */
bool take_word(const char **cursor, uint32_t *word);
const char *skip_blanks(const char *cursor);

/* Whatever the case of its letters. */
bool has_suffix(const char *string, const char *suffix);

/* 3 if the text starts with UTF-8's, else 0. */
size_t byte_order_mark_length(const text_buffer *text);

#endif
