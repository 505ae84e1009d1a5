/* An AMDHSA code object, version 4, with one kernel that takes no arguments. The layout is the one that
 * LLVM's "User Guide for AMDGPU Backend" states. */
#ifndef HARNESS_BACKEND_AMD_CODE_OBJECT_H
#define HARNESS_BACKEND_AMD_CODE_OBJECT_H

#include "wavecheck.h"

#define AMD_KERNEL_NAME "guest"

/* The kernel starts with the private segment's descriptor in s[0:3], the workgroup's x, y and z in the next
 * three SGPRs, and the thread's in v0, v1 and v2. */
enum { AMD_GROUP_ID_SGPR = 4 };

typedef struct amd_chip {
    const char *name;
    uint32_t elf_machine; /* EF_AMDGPU_MACH_* */
    bool has_xnack;
    wc_isa isa;
} amd_chip;

/* NULL for a chip that runs none of the ISAs as written. */
const amd_chip *amd_find_chip(const char *name);

/* Of `guest`, this takes the code, MODE, wave size, workgroup shape, VGPR count and LDS size. Returns memory
 * to be freed. */
void *amd_code_object(const amd_chip *chip, const wc_guest *guest, size_t *size);

#endif
