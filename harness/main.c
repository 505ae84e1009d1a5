#include "harness/command/command.h"

#include <errno.h>
#include <malloc.h>
#include <string.h>

static const command_info *const commands[] = {
#define COMMAND(name) &name##_command,
#include "harness/command/commands.def"
#undef COMMAND
    NULL,
};

static void print_help(FILE *stream) {
    fprintf(
        stream,
        "Usage: wavecheck COMMAND [OPTION...]\n\n"
        "Checks that AMD shader code, recompiled to SPIR-V, gives the very bits that AMD silicon gives.\n\n"
        "Commands:\n");
    for (const command_info *const *entry = commands; *entry; entry++)
        fprintf(stream, "  %-10s %s\n", (*entry)->name, (*entry)->summary);
    fprintf(stream, "\nExamples:\n  wavecheck run\n  wavecheck run --help\n  wavecheck --version\n");
}

static int run_named(const char *name, int argc, char **argv) {
    for (const command_info *const *entry = commands; *entry; entry++)
        if (strcmp(name, (*entry)->name) == 0)
            return (*entry)->main(argc, argv);
    fprintf(stderr, "wavecheck: unknown command \"%s\"\n", name);
    for (const command_info *const *entry = commands; *entry; entry++)
        if (edit_distance(name, (*entry)->name) <= 2)
            fprintf(stderr, "Did you mean `wavecheck %s`?\n", (*entry)->name);
    fprintf(stderr, "Try `wavecheck --help`.\n");
    return EXIT_BAD_INPUT;
}

static int dispatch(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return EXIT_BAD_INPUT;
    }
    bool help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0;
    if (help && argc > 2)
        return run_named(argv[2], 2, (char *[]){argv[2], (char[]){"--help"}, NULL});
    if (help)
        print_help(stdout);
    else if (strcmp(argv[1], "--version") == 0)
        printf("wavecheck %s\n", WC_VERSION);
    else
        return run_named(argv[1], argc - 1, argv + 1);
    return EXIT_AS_EXPECTED;
}

/* Drivers' compilers and our batches of rows give back and retake the same memory thousands of times. */
static void keep_freed_memory(void) {
    mallopt(M_MXFAST, 0);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
}

int main(int argc, char **argv) {
    keep_freed_memory();
    int code = dispatch(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return code;
    fprintf(stderr, "wavecheck: cannot write the output: %s\n", strerror(errno));
    return EXIT_BAD_INPUT;
}
