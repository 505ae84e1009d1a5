/* Some drivers report a subgroup size other than the one that they run with. */
#include <sys/wait.h>
#include <unistd.h>

#include "harness/backend/vulkan.h"
#include "harness/qualify/qualify.h"
#include "harness/support/file.h"

enum { PROBE_THREADS = 128, PROBE_GROUPS = 4 };

typedef struct probe_answer {
    bool opened;
    diagnostic error;
    backend_identity device;
    uint32_t subgroup_size;
} probe_answer;

/* 0 unless every invocation is in a subgroup of the same size. */
static uint32_t measure_subgroups(backend *device) {
    uint32_t spirv[] = {
#include "subgroup_probe.inc"
    };
    uint32_t sizes[PROBE_THREADS * PROBE_GROUPS] = {0};
    wc_shader shader = {.spirv = spirv, .spirv_words = COUNT_OF(spirv), .work_bytes = sizeof(uint32_t)};
    backend_request request = {.groups = PROBE_GROUPS, .memory = sizes, .memory_words = COUNT_OF(sizes)};
    if (vulkan_run_module(device, &shader, &request) != BACKEND_OK)
        return 0;
    for (size_t i = 1; i < COUNT_OF(sizes); i++)
        if (sizes[i] != sizes[0])
            return 0;
    return sizes[0];
}

static _Noreturn void probe_in_child(const backend_options *options, int reply) {
    probe_answer answer = {0};
    backend *device = backend_open(options, &answer.error);
    if (device) {
        answer.opened = true;
        answer.device = device->identity;
        answer.subgroup_size = device->identity.profile.subgroup_size ? measure_subgroups(device) : 0;
        device->close(device);
    }
    _exit(!write_exactly(reply, &answer, sizeof answer));
}

/* In a child, since a process that has opened a device must not fork the workers. */
bool probe_device(const backend_options *options, qualification *found, diagnostic *error) {
    int ends[2];
    if (pipe(ends) != 0)
        return fail_with(error, EXIT_FAILED, "cannot make a pipe: %m");
    pid_t child = fork();
    if (child == 0)
        probe_in_child(options, ends[1]);
    close(ends[1]);
    probe_answer answer;
    bool answered = child > 0 && read_exactly(ends[0], &answer, sizeof answer);
    close(ends[0]);
    if (child > 0)
        waitpid(child, NULL, 0);
    if (!answered)
        return fail_with(error, EXIT_FAILED, "the driver crashed while its subgroups were being measured");
    if (!answer.opened) {
        *error = answer.error;
        return false;
    }
    *found = (qualification){.device = answer.device, .measured_subgroup_size = answer.subgroup_size};
    if (answer.subgroup_size != answer.device.profile.subgroup_size)
        found->device.profile.subgroup_size = 0;
    return true;
}
