/* The guest's control-flow graph. Only what the entry can reach is decoded, so data may follow the code. */
#ifndef RECOMPILER_TRANSLATE_GRAPH_H
#define RECOMPILER_TRANSLATE_GRAPH_H

#include "recompiler/ir/arena.h"
#include "recompiler/isa/isa.h"

/* In place of a block: the end of the program, and an address outside the code. */
#define BLOCK_EXIT UINT32_MAX
#define BLOCK_NOWHERE (UINT32_MAX - 1)

typedef struct guest_block {
    const isa_inst *insts;
    uint32_t count;          /* 0 only for a block that resumes */
    const char *undecodable; /* why its last instruction is none, or NULL */
    uint32_t taken;          /* a branch's target */
    uint32_t following;      /* where it falls through to, or where its wave resumes */
    bool branches, falls_through, jumps;
    bool yields, resumes; /* the two sides of a barrier at which waves take turns */

    uint32_t position; /* in `order` */
    uint32_t loop_end; /* the position after the loop that it heads, or 0 */
} guest_block;

typedef struct guest_graph {
    arena *pool;
    guest_block *blocks;
    uint32_t entry;
    uint32_t block_count;
    uint32_t first_resume;  /* the blocks from here on are those that resume */
    uint32_t *jump_targets; /* the blocks that any computed jump may go to */
    uint32_t jump_target_count;
    bool has_branches, has_barriers;

    /* The blocks, so that every edge leads forward but for those back to the head of a loop, and so
     * that each loop is one stretch. */
    uint32_t *order;
} guest_graph;

void graph_build(guest_graph *graph, arena *pool, const wc_guest *guest);

/* Makes each s_barrier leave the graph. What followed it is reached from a new block that resumes, and so is
 * the start of the code. */
void graph_cut_at_barriers(guest_graph *graph);

void graph_order(guest_graph *graph);

/* The instructions by address, as llvm-mc spells them. Returns text from malloc. */
char *graph_disassemble(const guest_graph *graph, isa_target target);

static inline const isa_inst *block_last(const guest_block *block) {
    return &block->insts[block->count - 1];
}

#endif
