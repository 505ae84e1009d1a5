#include "harness/command/command.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* getopt_long's codes for long options start past every letter. */
enum { MAX_OPTIONS = 40, FIRST_CODE = 256 };

int usage_error(const command_info *command, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "wavecheck %s: ", command->name);
    vfprintf(stderr, format, values);
    va_end(values);
    fprintf(stderr, "\nUsage: wavecheck %s %s\nTry `wavecheck %s --help`.\n", command->name, command->usage,
            command->name);
    return EXIT_BAD_INPUT;
}

static void print_option(const command_option *option) {
    text_buffer spelling = {0};
    if (option->letter)
        text_format(&spelling, "-%c, ", option->letter);
    text_format(&spelling, "--%s %s", option->name, option->argument ? option->argument : "");
    printf("  %-24s %s\n", spelling.data, option->help);
    text_free(&spelling);
}

static void print_help(const command_info *command, const command_option *options) {
    printf("Usage: wavecheck %s %s\n\n%s.\n", command->name, command->usage, command->summary);
    if (command->description)
        printf("\n%s", command->description);
    printf("\nOptions:\n");
    for (const command_option *option = options; option->name; option++)
        print_option(option);
    print_option(&(command_option){.name = "help", .letter = 'h', .help = "show this help"});
    printf("\nExamples:\n");
    for (const char *line = command->examples; *line; line += *line == '\n') {
        line += strspn(line, " ");
        int length = (int)strcspn(line, "\n");
        printf("  %.*s\n", length, line);
        line += length;
    }
}

static const command_option *option_with_code(const command_option *options, int code) {
    if (code >= FIRST_CODE)
        return &options[code - FIRST_CODE];
    for (; options->name; options++)
        if (options->letter == code)
            return options;
    return NULL;
}

static void apply(const command_info *command, const command_option *options, int code,
                  const char *spelling) {
    if (code == 'h') {
        print_help(command, options);
        exit(EXIT_AS_EXPECTED);
    }
    if (code == ':')
        exit(usage_error(command, "%s needs a value", spelling));
    const command_option *option = option_with_code(options, code);
    if (!option && optopt > 0 && optopt < FIRST_CODE)
        exit(usage_error(command, "unknown option -%c", optopt));
    if (!option)
        exit(usage_error(command, "unknown option %s", spelling));
    const char *wanted = option->parse(optarg, option->target);
    if (wanted)
        exit(usage_error(command, "--%s is \"%s\", but must be %s", option->name, optarg, wanted));
}

argument_list parse_arguments(const command_info *command, const command_option *options, int argc,
                              char **argv) {
    struct option long_options[MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    char letters[2 * MAX_OPTIONS + 3] = ":h";
    for (int i = 0; i < MAX_OPTIONS && options[i].name; i++) {
        bool has_value = options[i].argument;
        long_options[i + 1] = (struct option){options[i].name, has_value ? required_argument : no_argument,
                                              NULL, FIRST_CODE + i};
        if (options[i].letter)
            snprintf(strchr(letters, '\0'), 3, "%c%s", options[i].letter, has_value ? ":" : "");
    }
    optind = 0;
    for (int code; (code = getopt_long(argc, argv, letters, long_options, NULL)) != -1;)
        apply(command, options, code, argv[optind - 1]);
    return (argument_list){(const char *const *)argv + optind, (size_t)(argc - optind)};
}
