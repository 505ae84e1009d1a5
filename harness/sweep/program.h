/* The guest program of a sweep. */
#ifndef HARNESS_SWEEP_PROGRAM_H
#define HARNESS_SWEEP_PROGRAM_H

#include "harness/sweep/domain.h"

/* Fills in all of `request` but its memory and groups, and returns its code, which the caller frees. */
uint32_t *sweep_program(const sweep_domain *domain, backend_request *request);

#endif
