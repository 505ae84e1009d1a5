#include "harness/sweep/domain.h"

#include "harness/suite/edge.h"
#include "harness/suite/form.h"

#include <sys/param.h>

enum { CHUNK_VALUES = 1 << 20, DEFAULT_SAMPLES = 1 << 26 };

const char *sweep_obstacle(isa_opcode opcode) {
    const isa_opcode_info *info = &isa_opcodes[opcode];
    if (!form_stands_alone(opcode) || (info->flags & (CROSSES_LANES | SWAPS | READS_EXEC)))
        return "its result does not follow from its operands alone";
    return NULL;
}

static void add_source(sweep_domain *domain, isa_operand operand) {
    unsigned dwords = operand.type == TYPE_MASK ? 1 : operand.dwords, at = domain->operand_dwords;
    domain->sources[domain->source_count++] = (sweep_source){operand, at, dwords};
    domain->operand_dwords = at + dwords;
}

static void find_operands(sweep_domain *domain) {
    const isa_inst *inst = &domain->inst;
    uint32_t flags = isa_opcodes[inst->opcode].flags;
    for (unsigned i = 0; i < 3; i++)
        if (form_is_register(&inst->src[i]))
            add_source(domain, inst->src[i]);
    if (flags & READS_DST)
        add_source(domain, inst->dst);
    if (flags & (READS_VCC | READS_SCC))
        add_source(domain,
                   (isa_operand){.code = flags & READS_SCC ? REG_SCC : REG_VCC_LO, .type = TYPE_MASK});
    domain->has_flag = inst->sdst.type != TYPE_NONE || (flags & (WRITES_EXEC | WRITES_SCC));
    domain->result_dwords = inst->dst.dwords + domain->has_flag;
}

/* How many lanes' worth of operands this many values need. */
static size_t loading_lanes(const sweep_domain *domain, uint32_t values) {
    return values / domain->values_per_lane / domain->sharing_waves;
}

sweep_domain sweep_domain_of(wc_isa isa, isa_opcode opcode, uint32_t mode, uint64_t seed, uint64_t samples) {
    sweep_domain domain = {.target = {isa, SWEEP_LANES}, .mode = mode, .seed = seed};
    domain.inst = form_plain(domain.target, opcode, &(random_state){seed});
    find_operands(&domain);
    unsigned bits = 0;
    for (unsigned i = 0; i < domain.source_count; i++)
        bits += edge_bits(domain.sources[i].operand.type);
    domain.whole = !samples && bits <= 32;
    domain.values = domain.whole ? 1ULL << bits : samples ? samples : DEFAULT_SAMPLES;

    /* A driver takes longer to compile sixteen copies of an instruction than a short sweep takes to run. */
    bool is_long = domain.values > 4ULL * CHUNK_VALUES, has_partners = domain.source_count > 1;
    domain.values_per_lane = is_long ? 16 : 4;
    domain.sets_per_lane = domain.whole ? 1 : has_partners ? 4 : domain.values_per_lane;
    domain.sharing_waves = is_long && has_partners ? 4 : 1;
    domain.values =
        roundup(domain.values, (uint64_t)SWEEP_LANES * domain.values_per_lane * domain.sharing_waves);
    domain.chunk_values = MIN(domain.values, CHUNK_VALUES);
    size_t sets = domain.whole ? 0 : loading_lanes(&domain, domain.chunk_values) * domain.sets_per_lane;
    domain.results_at = SWEEP_HEADER_WORDS + sets * domain.operand_dwords;
    domain.memory_words = domain.results_at + (size_t)domain.chunk_values * domain.result_dwords;
    return domain;
}

uint64_t sweep_chunk_count(const sweep_domain *domain) {
    return howmany(domain->values, domain->chunk_values);
}

uint32_t sweep_values_in(const sweep_domain *domain, uint64_t chunk) {
    return MIN(domain->chunk_values, domain->values - chunk * domain->chunk_values);
}

/* Where word `word` of a lane's `words` lies. Four words of each lane of a wave lie side by side, so that one
 * instruction moves a whole block. */
static size_t word_of_lane(size_t lane, unsigned words, unsigned word) {
    size_t in_wave = lane % SWEEP_LANES;
    return (lane - in_wave) * words + (size_t)(word / 4) * 4 * SWEEP_LANES + in_wave * 4 + word % 4;
}

static size_t operand_word(const sweep_domain *domain, size_t lane, unsigned word) {
    return SWEEP_HEADER_WORDS + word_of_lane(lane, domain->sets_per_lane * domain->operand_dwords, word);
}

static void put_set(const sweep_domain *domain, const isa_type *types, random_state *rng, size_t lane,
                    unsigned set, uint32_t *memory) {
    uint64_t values[SWEEP_MAX_SOURCES];
    edge_operands(rng, types, domain->source_count, values);
    for (unsigned i = 0; i < domain->source_count; i++) {
        for (unsigned dword = 0; dword < domain->sources[i].dwords; dword++) {
            if (dword == 2)
                values[i] = edge_value(rng, types[i]);
            memory[operand_word(domain, lane, sweep_operand_at(domain, set, i) + dword)] =
                (uint32_t)(values[i] >> 32 * (dword % 2));
        }
    }
}

void sweep_put_operands(const sweep_domain *domain, uint64_t chunk, uint32_t *memory) {
    memory[0] = (uint32_t)(chunk * domain->chunk_values);
    if (domain->whole)
        return;
    random_state rng = rng_stream(domain->seed, chunk);
    isa_type types[SWEEP_MAX_SOURCES];
    for (unsigned i = 0; i < domain->source_count; i++)
        types[i] = domain->sources[i].operand.type;
    for (size_t lane = 0, lanes = loading_lanes(domain, sweep_values_in(domain, chunk)); lane < lanes; lane++)
        for (unsigned set = 0; set < domain->sets_per_lane; set++)
            put_set(domain, types, &rng, lane, set, memory);
}

void sweep_get_operands(const sweep_domain *domain, const uint32_t *memory, uint32_t index,
                        sweep_value *value) {
    size_t thread = index / domain->values_per_lane, wave = thread / SWEEP_LANES;
    for (unsigned i = 0; i < domain->source_count; i++) {
        size_t lane = wave / domain->sharing_waves * SWEEP_LANES +
                      (thread % SWEEP_LANES ^ wave % domain->sharing_waves * i);
        unsigned at = sweep_operand_at(domain, index % domain->values_per_lane, i);
        for (unsigned dword = 0; dword < domain->sources[i].dwords; dword++)
            value->operands[i][dword] = domain->whole ? (memory[0] + index) >> 16 * i
                                                      : memory[operand_word(domain, lane, at + dword)];
    }
}

void sweep_get_result(const sweep_domain *domain, const uint32_t *memory, uint32_t index,
                      sweep_value *value) {
    unsigned per_lane = domain->values_per_lane, dwords = domain->result_dwords;
    for (unsigned dword = 0; dword < dwords; dword++)
        value->result[dword] = memory[domain->results_at + word_of_lane(index / per_lane, per_lane * dwords,
                                                                        index % per_lane * dwords + dword)];
}
