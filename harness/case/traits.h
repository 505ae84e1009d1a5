/* What a case's code may touch, and so how it can be run. */
#ifndef HARNESS_CASE_TRAITS_H
#define HARNESS_CASE_TRAITS_H

#include "harness/case/case.h"

typedef struct case_traits {
    isa_registers named;    /* by the code or the places; not those that only a relative move reaches */
    isa_registers observed; /* those whose first value may show */
    bool relative_sgprs, relative_vgprs;
    bool uses_lds, uses_gds;
    bool rows_share_waves; /* a lane can tell nothing of the others, so each may hold a row */
    bool ignores_wave_size;
    bool may_be_packed; /* it only runs forward, to its end, and does not ask where it is */
} case_traits;

case_traits traits_of(const test_case *test);

/* Cases with the same key and ISA may share a program. 0: this one shares with none. */
uint64_t pack_key(const test_case *test);

/* The case's descriptors; index 0 is the raw one in s[0:3], which those stated may overwrite. */
size_t descriptor_count_of(const test_case *test);
case_descriptor descriptor_of(const test_case *test, size_t index);

/* The last word of a descriptor for raw bytes. */
uint32_t raw_buffer_flags(wc_isa isa);

#endif
