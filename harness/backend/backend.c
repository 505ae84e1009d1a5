#include "harness/backend/backend.h"

#include "harness/support/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct backend_kind {
    const char *name;
    backend_opener *open;
    bool takes_argument;
} backend_kind;

static const backend_kind kinds[] = {
    {"vulkan", vulkan_open, false},
    {"model", model_backend_open, false},
    {"amd", amd_open, false},
    {"exec", exec_open, true},
};

static bool check_options(const backend_kind *kind, const char *argument, const backend_options *options,
                          diagnostic *error) {
    if (!kind || (kind->takes_argument ? !argument || !*argument : argument != NULL))
        return fail(error, "--backend is \"%s\", but must be vulkan, model, amd or exec:COMMAND",
                    options->backend);
    bool tunes_recompiler = options->profile_path || options->host_lowerings || options->disabled_passes;
    return kind->open == vulkan_open || !tunes_recompiler ||
           fail(error, "--profile, --lowering and --disable-pass are for the vulkan backend");
}

backend *backend_open(const backend_options *options, diagnostic *error) {
    const char *choice = options->backend ? options->backend : "vulkan";
    size_t length = strcspn(choice, ":");
    const char *argument = choice[length] ? choice + length + 1 : NULL;
    const backend_kind *kind = NULL;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strlen(kinds[i].name) == length && strncmp(kinds[i].name, choice, length) == 0)
            kind = &kinds[i];
    return check_options(kind, argument, options, error) ? kind->open(options, argument, error) : NULL;
}

backend_status backend_fail(backend *device, backend_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(device->error, sizeof device->error, format, arguments);
    va_end(arguments);
    return status;
}
