/* The few HIP calls that the amd backend makes. They are looked up at run time, so that only those who record
 * need ROCm. A test holds these declarations to HIP's own headers. */
#ifndef HARNESS_BACKEND_AMD_HIP_H
#define HARNESS_BACKEND_AMD_HIP_H

#include "harness/support/error.h"

#include <stddef.h>

/* hipDeviceProp_t as the unversioned hipGetDeviceProperties fills it, which ROCm 6 and 7 keep. */
typedef struct hip_properties {
    _Alignas(8) char name[256];
    char unused0[108];
    int pci_domain, pci_bus, pci_device;
    char unused1[20];
    char target[256]; /* "gfx1013:xnack-" */
    char unused2[1024];
} hip_properties;

struct ihipModule_t;
struct ihipModuleSymbol_t;
struct ihipStream_t;
typedef unsigned hip_error; /* 0 is success */

#define HIP_CALLS(CALL)                                                                                      \
    CALL(const char *, hipGetErrorString, hip_error)                                                         \
    CALL(hip_error, hipRuntimeGetVersion, int *)                                                             \
    CALL(hip_error, hipGetDeviceCount, int *)                                                                \
    CALL(hip_error, hipGetDeviceProperties, hip_properties *, int)                                           \
    CALL(hip_error, hipSetDevice, int)                                                                       \
    CALL(hip_error, hipMalloc, void **, size_t)                                                              \
    CALL(hip_error, hipFree, void *)                                                                         \
    CALL(hip_error, hipMemcpyHtoD, void *, void *, size_t)                                                   \
    CALL(hip_error, hipMemcpyDtoH, void *, void *, size_t)                                                   \
    CALL(hip_error, hipModuleLoadData, struct ihipModule_t **, const void *)                                 \
    CALL(hip_error, hipModuleUnload, struct ihipModule_t *)                                                  \
    CALL(hip_error, hipModuleGetFunction, struct ihipModuleSymbol_t **, struct ihipModule_t *, const char *) \
    CALL(hip_error, hipModuleLaunchKernel, struct ihipModuleSymbol_t *, unsigned, unsigned, unsigned,        \
         unsigned, unsigned, unsigned, unsigned, struct ihipStream_t *, void **, void **)                    \
    CALL(hip_error, hipDeviceSynchronize, void)

typedef struct hip_library {
#define MEMBER(result, name, ...) result (*(name))(__VA_ARGS__);
    HIP_CALLS(MEMBER)
#undef MEMBER
} hip_library;

/* The library stays loaded. */
bool hip_load(hip_library *hip, diagnostic *error);

/* The name, such as "gfx1033", that the kernel's driver gives the AMD GPU at the device's PCI address. False
 * if there is none: then whatever answers HIP's calls is not silicon. `nodes` is HIP_KERNEL_NODES. */
bool hip_find_silicon(const char *nodes, const hip_properties *device, char *chip, size_t chip_size);

#define HIP_KERNEL_NODES "/sys/class/kfd/kfd/topology/nodes"

#endif
