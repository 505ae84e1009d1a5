#include "harness/support/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(diagnostic *error, exit_code code, const char *format, ...) {
    /* An argument may be the message that is being replaced. */
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(error->message, message, strlen(message) + 1);
    error->code = code;
}

int error_report(const diagnostic *error) {
    fflush(stdout);
    fprintf(stderr, "wavecheck: %s\n", error->message);
    return (int)error->code;
}
