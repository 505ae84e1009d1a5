/* What is known of the registers on entry to each block, where waves take turns. A block there seems to be
 * reachable with any wave's parked registers, so descriptors, EXEC and MODE would all be run-time values, and
 * addresses unaligned. These facts follow the guest's real edges instead.
 *
 * Code after a barrier in a loop is translated before the barrier is. So the facts start out hopeful and only
 * weaken, and the shader is translated again until none has weakened after it was used. */
#ifndef RECOMPILER_TRANSLATE_TURN_FACTS_H
#define RECOMPILER_TRANSLATE_TURN_FACTS_H

#include "recompiler/translate/graph.h"
#include "recompiler/translate/translate.h"

typedef struct turn_facts {
    const guest_graph *graph;
    isa_registers parked;
    ir_value at_start[REG_COUNT];
    struct register_fact *
        *at;       /* by block, for each parked register; NULL for a block that no edge has reached */
    bool given_up; /* assume nothing */
    bool weakened;
} turn_facts;

void turn_facts_init(turn_facts *facts, const guest_graph *graph);
void turn_facts_arrive(turn_facts *facts, translator *t, const guest_block *from, uint32_t to);

/* Tells the registers what is known of them. Returns false if no wave is known to get to the block. */
bool turn_facts_restore(const turn_facts *facts, translator *t, uint32_t block);

#endif
