/* profile.json: what `qualify` found on one device and driver. */
#ifndef HARNESS_QUALIFY_PROFILE_H
#define HARNESS_QUALIFY_PROFILE_H

#include <jansson.h>

#include "harness/backend/backend.h"

enum { PROFILE_FORMAT = 1 };

typedef struct counterexample {
    char instruction[96]; /* empty if there is none */
    char message[256];    /* instead of the values, if the trial did not run to its end */
    uint32_t mode;
    uint64_t inputs[3];
    unsigned input_count;
    unsigned input_digits, output_digits;
    uint64_t expected, actual;
} counterexample;

/* What came of trying one lowering in each of its classes of MODE. */
typedef struct lowering_finding {
    unsigned classes_tried, classes_exact;
    uint64_t values;
    counterexample example;
} lowering_finding;

typedef struct qualification {
    backend_identity device; /* with the profile that it earned */
    uint32_t measured_subgroup_size;
    lowering_finding findings[WC_LOWERING_COUNT];
} qualification;

/* "exact", "partly", "wrong" or "unavailable". */
const char *finding_verdict(const lowering_finding *finding);

json_t *profile_to_json(const qualification *found);

/* Adds what the file proves to `profile`, which comes in as the device's own. It refuses a file that was made
 * on another device or driver version. */
bool profile_load(const char *path, const backend_identity *device, wc_profile *profile, diagnostic *error);

/* Steps through the values of MODE that have no bit outside `bits`, from 0. It returns 0 after the last. */
static inline uint32_t next_mode_within(uint32_t bits, uint32_t mode) {
    return (mode - bits) & bits;
}

#endif
