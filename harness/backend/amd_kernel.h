/* From a guest program to a kernel that may run on a real GPU. */
#ifndef HARNESS_BACKEND_AMD_KERNEL_H
#define HARNESS_BACKEND_AMD_KERNEL_H

#include "harness/backend/amd_code_object.h"
#include "harness/backend/backend.h"

/* Declines, through backend_fail, a program that the chip would not run as written with its memory at
 * `address`, or that could fault or hang it. */
backend_status amd_vet(backend *device, const amd_chip *chip, const backend_request *request,
                       uint64_t address);

/* The code object of a kernel that sets the user SGPRs, and then runs the guest's code. Returns
 * memory to be freed. */
void *amd_kernel(const amd_chip *chip, const backend_request *request, uint64_t address, size_t *size);

#endif
