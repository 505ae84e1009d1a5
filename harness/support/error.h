/* A function that can fail returns false or NULL, and says why in a diagnostic. */
#ifndef HARNESS_SUPPORT_ERROR_H
#define HARNESS_SUPPORT_ERROR_H

#include <stdbool.h>

typedef enum exit_code {
    EXIT_AS_EXPECTED,
    EXIT_FAILED,    /* a mismatch, crash, time-out or refused case */
    EXIT_BAD_INPUT, /* bad usage or a bad file */
    EXIT_UNCHECKED, /* no device, or nothing was checked */
} exit_code;

typedef struct diagnostic {
    exit_code code;
    char message[1024];
} diagnostic;

void error_set(diagnostic *error, exit_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Both are false, for `return fail(error, "%s:%d: cause", path, line)`. */
#define fail(error, ...) (error_set(error, EXIT_BAD_INPUT, __VA_ARGS__), false)
#define fail_with(error, code, ...) (error_set(error, code, __VA_ARGS__), false)

/* Prints it on standard error and returns its exit code. */
int error_report(const diagnostic *error);

#endif
