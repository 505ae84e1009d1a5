#include "recompiler/translate/turn_facts.h"

#include <sys/param.h>

/* No access needs more alignment than 8 bytes, and the fewer steps, the sooner the facts settle. */
enum { MOST_LOW_ZEROS = 3, CONSTANT };

typedef struct register_fact {
    uint32_t strength; /* CONSTANT, or how many low bits are 0 */
    uint32_t bits;
} register_fact;

void turn_facts_init(turn_facts *facts, const guest_graph *graph) {
    *facts = (turn_facts){.graph = graph};
    facts->at = arena_take_zeroed(graph->pool, graph->block_count, sizeof(register_fact *));
}

static register_fact fact_of(const ir_program *ir, ir_value value) {
    register_fact fact = {CONSTANT, 0};
    if (!ir_known(ir, value, &fact.bits))
        fact.strength = MIN(ir_low_zeros(ir, value), MOST_LOW_ZEROS);
    return fact;
}

static uint32_t low_zeros(register_fact fact) {
    return fact.strength == CONSTANT ? (uint32_t)__builtin_ctz(fact.bits | 1U << MOST_LOW_ZEROS)
                                     : fact.strength;
}

static register_fact common_fact(register_fact a, register_fact b) {
    if (a.strength == CONSTANT && b.strength == CONSTANT && a.bits == b.bits)
        return a;
    return (register_fact){MIN(low_zeros(a), low_zeros(b)), 0};
}

void turn_facts_arrive(turn_facts *facts, translator *t, const guest_block *from, uint32_t to) {
    if (facts->given_up)
        return;
    bool first = !facts->at[to], changed = first;
    if (first)
        facts->at[to] = arena_take(t->ir->pool, registers_count(&facts->parked), sizeof(register_fact));
    register_fact *fact = facts->at[to];
    for (unsigned code = 0; (code = registers_next(&facts->parked, code)) < REG_COUNT; code++, fact++) {
        register_fact now = fact_of(t->ir, tr_read(t, code));
        now = first ? now : common_fact(*fact, now);
        changed = changed || now.strength != fact->strength;
        *fact = now;
    }
    const guest_block *target = &facts->graph->blocks[to];
    facts->weakened |= changed && target->resumes && target->position < from->position;
}

bool turn_facts_restore(const turn_facts *facts, translator *t, uint32_t block) {
    bool is_start = block == facts->graph->entry;
    const register_fact *fact = facts->at[block];
    if (!is_start && (facts->given_up || !fact))
        return facts->given_up;
    for (unsigned code = 0, i = 0; (code = registers_next(&facts->parked, code)) < REG_COUNT; code++, i++) {
        if (is_start)
            registers_set(&t->registers, code, facts->at_start[code]);
        else if (code != REG_SCC && fact[i].strength == CONSTANT)
            registers_set(&t->registers, code, ir_const(t->ir, fact[i].bits));
        else if (code != REG_SCC && fact[i].strength > ir_low_zeros(t->ir, tr_read(t, code)))
            registers_set(&t->registers, code,
                          ir_op_imm(t->ir, IR_AND, tr_read(t, code), ~0U << fact[i].strength));
    }
    return true;
}
