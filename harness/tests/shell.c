#include "harness/tests/shell.h"

#include "harness/support/file.h"

#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIMEOUT_SECONDS = 300, OUTPUT_SHOWN = 1500 };

static char scratch[PATH_MAX];

/* These two run outside the tests' own processes, so the folder goes even if a test crashes. */
static void make_scratch(void) {
    const char *parent = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/wavecheck-test-XXXXXX", parent && *parent ? parent : "/tmp");
    ck_assert_ptr_nonnull(mkdtemp(scratch));
    setenv("SCRATCH", scratch, 1);
}

static void remove_scratch(void) {
    expect_shell(0, "", "rm -rf \"$SCRATCH\"");
}

static void enter_folder(void) {
    char top[PATH_MAX], built[PATH_MAX];
    const char *command = getenv("WAVECHECK");
    ck_assert_msg(command && realpath(command, built), "set WAVECHECK to the command's path");
    ck_assert_ptr_nonnull(getcwd(top, sizeof top));
    setenv("WAVECHECK", built, 1);
    setenv("BUILT", dirname(built), 1);
    setenv("TOP", top, 1);
    memory_pool pool = {0};
    setenv("PATH", pool_format(&pool, "%s:%s", getenv("BUILT"), getenv("PATH")), 1);
    char *folder = mkdtemp(pool_format(&pool, "%s/XXXXXX", scratch));
    ck_assert(folder && chdir(folder) == 0);
    pool_free(&pool);
}

TCase *shell_tests(Suite *suite, const char *name) {
    TCase *tests = tcase_create(name);
    tcase_add_unchecked_fixture(tests, make_scratch, remove_scratch);
    tcase_add_checked_fixture(tests, enter_folder, NULL);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    suite_add_tcase(suite, tests);
    return tests;
}

const char *expect_shell_at(const char *file, int line, int status, const char *text, const char *format,
                            ...) {
    static text_buffer command, output;
    va_list arguments;
    va_start(arguments, format);
    text_free(&command);
    text_format(&command, "exec 2>&1; ");
    text_format_list(&command, format, arguments);
    va_end(arguments);

    text_free(&output);
    FILE *pipe = popen(command.data, "r");
    ck_assert_ptr_nonnull(pipe);
    char block[4096];
    for (size_t size; (size = fread(block, 1, sizeof block, pipe)) > 0;)
        text_append(&output, block, size);
    int ending = pclose(pipe), actual = WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);

    const char *tail =
        text_string(&output) + (output.length > OUTPUT_SHOWN ? output.length - OUTPUT_SHOWN : 0);
    ck_assert_msg(actual == status && strstr(text_string(&output), text),
                  "%s:%d: `%.300s` exited %d; wanted %d and \"%s\", in:\n%s", file, line, command.data,
                  actual, status, text, tail);
    return text_string(&output);
}

void write_file(const char *path, const char *format, ...) {
    text_buffer contents = {0}, folder = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&contents, format, arguments);
    va_end(arguments);
    text_format(&folder, "%s", path);
    diagnostic error = {0};
    bool written = make_folder(dirname(folder.data), &error) &&
                   file_replace(path, contents.data, contents.length, &error);
    ck_assert_msg(written, "%s", error.message);
    text_free(&folder);
    text_free(&contents);
}
