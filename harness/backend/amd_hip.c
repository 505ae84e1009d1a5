#include "harness/backend/amd_hip.h"

#include "harness/support/memory.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *open_library(void) {
    /* Without the development package there is only the versioned name. */
    static const char *const names[] = {"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6",
                                        "libamdhip64.so.5", "/opt/rocm/lib/libamdhip64.so"};
    void *library = NULL;
    for (size_t i = 0; i < COUNT_OF(names) && !library; i++)
        library = dlopen(names[i], RTLD_NOW);
    return library;
}

bool hip_load(hip_library *hip, diagnostic *error) {
    void *library = open_library();
    if (!library)
        return fail_with(
            error, EXIT_UNCHECKED,
            "HIP's library, libamdhip64.so, is missing; install ROCm's HIP runtime (libamdhip64-dev on "
            "Debian and Ubuntu, hip-runtime-amd on Arch)");
    const char *missing = NULL;
#define LOOK_UP(result, name, ...)            \
    if (!(hip->name = dlsym(library, #name))) \
        missing = #name;
    HIP_CALLS(LOOK_UP)
#undef LOOK_UP
    if (missing)
        error_set(error, EXIT_UNCHECKED, "libamdhip64.so lacks %s; it must be ROCm 5 or later", missing);
    return !missing;
}

/* A node's properties are lines of a name and a number. */
static long long property(FILE *node, const char *name) {
    size_t length = strlen(name);
    rewind(node);
    for (char line[128]; fgets(line, sizeof line, node);)
        if (strncmp(line, name, length) == 0 && line[length] == ' ')
            return strtoll(line + length, NULL, 10);
    return -1;
}

static bool is_device(FILE *node, const hip_properties *device) {
    enum { VENDOR_AMD = 0x1002 };
    return property(node, "vendor_id") == VENDOR_AMD && property(node, "gfx_target_version") > 0 &&
           property(node, "domain") == device->pci_domain &&
           property(node, "location_id") >> 3 == device->pci_bus * 32LL + device->pci_device;
}

bool hip_find_silicon(const char *nodes, const hip_properties *device, char *chip, size_t chip_size) {
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/*/properties", nodes);
    glob_t paths = {0};
    glob(pattern, 0, NULL, &paths);
    long long version = 0;
    for (size_t i = 0; i < paths.gl_pathc && !version; i++) {
        FILE *node = fopen(paths.gl_pathv[i], "re");
        if (!node)
            continue;
        if (is_device(node, device))
            version = property(node, "gfx_target_version");
        fclose(node);
    }
    globfree(&paths);
    if (version)
        snprintf(chip, chip_size, "gfx%lld%llx%llx", version / 10000, version / 100 % 100, version % 100);
    return version != 0;
}
