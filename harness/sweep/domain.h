/* One opcode in one mode over many operands, as a guest program that runs a chunk of them at a time.
 *
 * Moving operands costs far more than computing on them. So a whole domain is counted off inside the program,
 * and of a sample each lane loads four sets of operands and computes sixteen combinations of them. */
#ifndef HARNESS_SWEEP_DOMAIN_H
#define HARNESS_SWEEP_DOMAIN_H

#include "harness/backend/backend.h"
#include "recompiler/isa/isa.h"

enum {
    SWEEP_LANES = 64,
    SWEEP_MAX_SOURCES = 4, /* the last may be a mask or SCC */
    SWEEP_MAX_DWORDS = 5,  /* of a result and its flag */
    SWEEP_HEADER_WORDS = 64,
};

typedef struct sweep_source {
    isa_operand operand;
    unsigned at, dwords; /* within a set of operands */
} sweep_source;

typedef struct sweep_domain {
    isa_target target;
    isa_inst inst; /* in its plain form */
    uint32_t mode;
    uint64_t seed;
    bool whole;
    uint64_t values; /* a value is one set of operands with its result */
    sweep_source sources[SWEEP_MAX_SOURCES];
    unsigned source_count, operand_dwords;
    bool has_flag; /* a mask bit, EXEC or SCC follows the result */
    unsigned result_dwords;
    unsigned sets_per_lane, values_per_lane;
    uint32_t chunk_values;
    size_t results_at, memory_words;
} sweep_domain;

typedef struct sweep_value {
    uint32_t operands[SWEEP_MAX_SOURCES][4];
    uint32_t result[SWEEP_MAX_DWORDS];
} sweep_value;

/* NULL, or why the opcode cannot be swept. */
const char *sweep_obstacle(isa_opcode opcode);

/* With `samples` 0, it takes the whole domain if that has at most 2^32 values. */
sweep_domain sweep_domain_of(wc_isa isa, isa_opcode opcode, uint32_t mode, uint64_t seed, uint64_t samples);

uint64_t sweep_chunk_count(const sweep_domain *domain);
uint32_t sweep_values_in(const sweep_domain *domain, uint64_t chunk);

/* Fills in the memory before `results_at`. */
void sweep_put_operands(const sweep_domain *domain, uint64_t chunk, uint32_t *memory);

void sweep_get_operands(const sweep_domain *domain, const uint32_t *memory, uint32_t index,
                        sweep_value *value);
void sweep_get_result(const sweep_domain *domain, const uint32_t *memory, uint32_t index, sweep_value *value);

/* Which of its lane's sets gives `source` to the lane's value number `index`. */
static inline unsigned sweep_set_for(const sweep_domain *domain, unsigned index, unsigned source) {
    return (index + source * (index / domain->sets_per_lane)) % domain->sets_per_lane;
}

#endif
