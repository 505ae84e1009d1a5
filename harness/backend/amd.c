/* Real silicon: the guest program runs natively, by way of HIP's module API. */
#include "harness/backend/amd_hip.h"
#include "harness/backend/amd_kernel.h"
#include "harness/support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where the silicon's idea of a range differs from the model's, a near miss should not fault. */
enum { SLACK_BYTES = 1 << 20 };

typedef struct amd_backend {
    backend base;
    hip_library hip;
    const amd_chip *chip;
} amd_backend;

static bool succeeded(amd_backend *self, const char *call, hip_error result) {
    if (result)
        backend_fail(&self->base, BACKEND_LOST, "%s: %s", call, self->hip.hipGetErrorString(result));
    return !result;
}

#define HIP(call, ...) succeeded(self, #call, self->hip.call(__VA_ARGS__))

static bool launch(amd_backend *self, const backend_request *request, void *memory) {
    size_t size;
    void *object = amd_kernel(self->chip, request, (uintptr_t)memory, &size);
    struct ihipModule_t *module;
    bool done = HIP(hipModuleLoadData, &module, object);
    if (done) {
        const uint32_t *threads = request->guest.threads;
        struct ihipModuleSymbol_t *kernel;
        void *no_arguments[1] = {NULL};
        done = HIP(hipModuleGetFunction, &kernel, module, AMD_KERNEL_NAME) &&
               HIP(hipModuleLaunchKernel, kernel, request->groups, 1, 1, threads[0], threads[1], threads[2],
                   0, NULL, no_arguments, NULL) &&
               HIP(hipDeviceSynchronize);
        self->hip.hipModuleUnload(module);
    }
    free(object);
    return done;
}

/* hipMalloc gives device memory. On fine-grained system memory, float atomics would do nothing. */
static backend_status amd_run(backend *base, backend_request *request) {
    amd_backend *self = (amd_backend *)base;
    size_t bytes = request->memory_words * sizeof(uint32_t);
    void *memory;
    if (!HIP(hipMalloc, &memory, bytes + SLACK_BYTES))
        return BACKEND_LOST;
    backend_status status = amd_vet(base, self->chip, request, (uintptr_t)memory);
    if (status == BACKEND_OK &&
        !(HIP(hipMemcpyHtoD, memory, request->memory, bytes) && launch(self, request, memory) &&
          HIP(hipMemcpyDtoH, request->memory, memory, bytes)))
        status = BACKEND_LOST;
    self->hip.hipFree(memory);
    return status;
}

static void amd_close(backend *base) {
    free(base);
}

static bool is_chosen(const char *choice, int index, const hip_properties *device) {
    if (!choice)
        return true;
    char *end;
    long number = strtol(choice, &end, 10);
    if (end != choice && !*end)
        return number == index;
    return strcasestr(device->name, choice) || strcasestr(device->target, choice);
}

/* HSA_OVERRIDE_GFX_VERSION makes HIP name another chip than the real one. The code object must be for the
 * chip that HIP names, and the real one must have the same ISA. */
static bool adopt(amd_backend *self, const hip_properties *device, diagnostic *error) {
    backend_identity *identity = &self->base.identity;
    bool is_silicon = hip_find_silicon(HIP_KERNEL_NODES, device, identity->silicon, sizeof identity->silicon);
    const char *real_name = is_silicon ? identity->silicon : device->target;
    const amd_chip *real = amd_find_chip(real_name);
    self->chip = amd_find_chip(device->target);
    if (!real)
        return fail_with(error, EXIT_UNCHECKED,
                         "%s is a %s; the amd backend needs RDNA2 (gfx1030 to gfx1036) or gfx1013",
                         device->name, real_name);
    if (!self->chip || self->chip->isa != real->isa)
        return fail_with(error, EXIT_UNCHECKED, "HIP takes this %s for a %s; unset HSA_OVERRIDE_GFX_VERSION",
                         real_name, device->target);

    int version = 0;
    self->hip.hipRuntimeGetVersion(&version);
    snprintf(identity->device, sizeof identity->device, "%.200s (%s%s)", device->name, real->name,
             is_silicon ? "" : ", unknown to the kernel's driver");
    snprintf(identity->driver, sizeof identity->driver, "HIP %d.%d.%d", version / 10000000,
             version / 100000 % 100, version % 100000);
    identity->is_gpu = is_silicon;
    return true;
}

static bool pick_device(amd_backend *self, const char *choice, diagnostic *error) {
    int count = 0;
    if (!HIP(hipGetDeviceCount, &count) || count == 0)
        return fail_with(
            error, EXIT_UNCHECKED,
            "HIP finds no AMD GPU; it needs the amdgpu driver and access to /dev/kfd (the render group)");
    error_set(error, EXIT_UNCHECKED, "no AMD GPU matches \"%s\"", choice ? choice : "");
    for (int index = 0; index < count; index++) {
        hip_properties device = {0};
        if (!HIP(hipGetDeviceProperties, &device, index))
            return fail_with(error, EXIT_UNCHECKED, "%s", self->base.error);
        device.target[strcspn(device.target, ":")] = '\0';
        if (is_chosen(choice, index, &device) && adopt(self, &device, error))
            return HIP(hipSetDevice, index) || fail_with(error, EXIT_UNCHECKED, "%s", self->base.error);
    }
    return false;
}

backend *amd_open(const backend_options *options, const char *argument, diagnostic *error) {
    (void)argument;
    amd_backend *self = allocate(1, sizeof *self);
    self->base = (backend){.run = amd_run, .close = amd_close, .identity.kind = "amd"};
    if (hip_load(&self->hip, error) && pick_device(self, options->device, error))
        return &self->base;
    free(self);
    return NULL;
}
