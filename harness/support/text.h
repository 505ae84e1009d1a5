/* Text that grows. It starts as {0}. */
#ifndef HARNESS_SUPPORT_TEXT_H
#define HARNESS_SUPPORT_TEXT_H

#include <stdarg.h>
#include <stddef.h>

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

#endif
