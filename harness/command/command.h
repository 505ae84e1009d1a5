/* Commands and their options. A new command is one file, and one line in commands.def. */
#ifndef HARNESS_COMMAND_COMMAND_H
#define HARNESS_COMMAND_COMMAND_H

#include "harness/backend/backend.h"
#include "harness/case/load.h"

typedef struct command_info {
    const char *name;
    const char *usage;       /* what follows the name */
    const char *summary;     /* one line */
    const char *description; /* whole lines, or NULL */
    const char *examples;    /* whole lines */
    int (*main)(int argc, char **argv);
} command_info;

#define COMMAND(name) extern const command_info name##_command;
#include "harness/command/commands.def"
#undef COMMAND

/* Stores an option's argument in `target`. Returns NULL, or what the argument should have been. */
typedef const char *option_parser(const char *argument, void *target);

typedef struct command_option {
    const char *name;
    const char *argument; /* its name in the help, or NULL if there is none */
    const char *help;
    option_parser *parse;
    void *target;
    char letter; /* its short form, or 0 */
} command_option;

#define OPTION(long_name, argument_name, help_text, parser, destination)                          \
    {                                                                                             \
        .name = (long_name), .argument = (argument_name), .help = (help_text), .parse = (parser), \
        .target = (destination)                                                                   \
    }

option_parser option_flag;     /* bool */
option_parser option_text;     /* const char * */
option_parser option_count;    /* uint32_t, from 1 */
option_parser option_number;   /* uint32_t, from 0 */
option_parser option_number64; /* uint64_t, from 0 */
option_parser option_seconds;  /* double, above 0 */
option_parser option_mode;     /* uint32_t, in hex */
option_parser option_isa;      /* wc_isa */
option_parser option_wave;     /* uint32_t, 32 or 64 */
option_parser option_shard;    /* shard_choice */
option_parser option_filter;   /* case_selection */
option_parser option_lowering; /* bool: true for "host" */
option_parser option_pass;     /* uint32_t, a bit for each */

/* These groups take a backend_options *. */
#define DEVICE_OPTION(options)                                                                   \
    OPTION("device", "TEXT", "an index or part of a name from `wavecheck devices`", option_text, \
           &(options)->device)
#define RECOMPILER_OPTIONS(options)                                                                          \
    OPTION("profile", "FILE", "use the lowerings that `wavecheck qualify` proved", option_text,              \
           &(options)->profile_path),                                                                        \
        OPTION("lowering", "exact|host", "host: use the host's instructions, exact or not", option_lowering, \
               &(options)->host_lowerings),                                                                  \
        OPTION("disable-pass", "NAME", "skip a pass of the recompiler; may be repeated", option_pass,        \
               &(options)->disabled_passes)
#define BACKEND_OPTIONS(options)                                                               \
    OPTION("backend", "KIND", "vulkan (the default), model, amd or exec:COMMAND", option_text, \
           &(options)->backend),                                                               \
        DEVICE_OPTION(options), RECOMPILER_OPTIONS(options)

/* These take a case_selection *. */
#define FILTER_OPTION(selection) \
    OPTION("filter", "GLOB", "only cases whose name matches; may be repeated", option_filter, selection)
#define SELECTION_OPTIONS(selection) \
    FILTER_OPTION(selection),        \
        OPTION("shard", "I/N", "only the I-th of N equal parts, from 1", option_shard, &(selection)->shard)

typedef struct argument_list {
    const char *const *values;
    size_t count;
} argument_list;

/* Applies `options`, which end with {0}, and returns what is left. It exits after --help, and on bad usage.
 */
argument_list parse_arguments(const command_info *command, const command_option *options, int argc,
                              char **argv);

/* Prints the complaint with the command's usage, and returns EXIT_BAD_INPUT. */
int usage_error(const command_info *command, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
