/* Runs the command as a user does: from a shell, in a scratch folder. There, `wavecheck` is the command under
 * test, $TOP is the source tree and $BUILT the build folder. */
#ifndef HARNESS_TESTS_SHELL_H
#define HARNESS_TESTS_SHELL_H

#include "recompiler/tests/main.h"

/* Adds a group whose tests each start in an empty folder of their own. */
TCase *shell_tests(Suite *suite, const char *name);

/* Runs a command line. The test fails unless it exits with `status` and its output, standard error included,
 * holds `text`. Gives that output, which lasts until the next call. */
#define expect_shell(status, text, ...) expect_shell_at(__FILE__, __LINE__, status, text, __VA_ARGS__)
const char *expect_shell_at(const char *file, int line, int status, const char *text, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

/* Makes its folder too. */
void write_file(const char *path, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
