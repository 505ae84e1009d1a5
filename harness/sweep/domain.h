/* One opcode in one mode over many operands, as a guest program that runs a chunk of them at a time.
 *
 * Making and moving operands costs more than computing on them. So a whole domain is counted off inside the
 * program, and a sample's operands are used many times over, each time with other partners. */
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
    unsigned sharing_waves; /* load one block of operands; the Nth takes source I from lane `lane ^ N * I` */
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

/* A lane holds each source's values side by side. This is where, among its operands' dwords, it has the one
 * for its result number `value`. */
static inline unsigned sweep_operand_at(const sweep_domain *domain, unsigned value, unsigned source) {
    unsigned sets = domain->sets_per_lane, set = (value + source * (value / sets)) % sets;
    return domain->sources[source].at * sets + set * domain->sources[source].dwords;
}

#endif
