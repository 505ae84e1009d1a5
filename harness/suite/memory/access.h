/* From a memory opcode and a form to a case. Each row is one lane with a memory of its own, and all that can
 * vary at run time does: addresses, descriptors, formats and data. */
#ifndef HARNESS_SUITE_MEMORY_ACCESS_H
#define HARNESS_SUITE_MEMORY_ACCESS_H

#include "harness/suite/generate.h"

/* docs/suites.md says what each means. */
#define ACCESS_FEATURES(FEATURE)    \
    FEATURE(GLC, glc)               \
    FEATURE(WILD, wild)             \
    FEATURE(GDS, gds)               \
    FEATURE(SOFFSET, soffset)       \
    FEATURE(DESCRIPTOR, descriptor) \
    FEATURE(OFFEN, offen)           \
    FEATURE(IDXEN, idxen)           \
    FEATURE(ADDR64, addr64)         \
    FEATURE(TO_LDS, to_lds)         \
    FEATURE(FORMATS, formats)       \
    FEATURE(SADDR, saddr)           \
    FEATURE(SHARED, shared)         \
    FEATURE(PRIVATE, private)       \
    FEATURE(X2, x2)                 \
    FEATURE(DMASK, dmask)           \
    FEATURE(D16, d16)               \
    FEATURE(A16, a16)               \
    FEATURE(NSA, nsa)

typedef enum access_feature {
#define FEATURE(name, spelling) ACCESS_##name,
    ACCESS_FEATURES(FEATURE)
#undef FEATURE
        ACCESS_FEATURE_COUNT
} access_feature;

typedef struct access_request {
    wc_isa isa;
    isa_opcode opcode;
    const case_form *form; /* of access_feature; each must fit */
    uint64_t seed;
    uint32_t draw; /* successive draws of an image take successive dimensions */
} access_request;

static inline bool is_memory_family(unsigned family) {
    return family >= FAMILY_LDS && family <= FAMILY_IMAGE;
}

bool access_fits(const access_request *request);

/* The type of the value in memory. An atomic crosses recipe->sources[0], a set of this type, with itself. */
isa_type access_value_type(const access_request *request);

/* All but the name and the note. */
test_case access_case(const access_request *request, const case_recipe *recipe, memory_pool *pool);

#endif
