/* Puts the blocks in a weak topological order (Bourdoncle, 1993): the graph's strongly connected parts in
 * topological order, and within each of those loops its head, then the rest ordered in the same way. That
 * exists for any graph; an irreducible loop is just one that can also be entered past its head. */
#include "recompiler/translate/graph.h"

/* SPIR-V allows 1,023 levels of nesting, and each loop may take two. */
enum { MAX_LOOP_DEPTH = 256 };

typedef struct visit {
    uint32_t block, edges_done;
} visit;

typedef struct node {
    uint32_t number; /* in the order of discovery; UNSEEN, or PLACED if it is no part of the search */
    uint32_t low;    /* the least number that it is known to reach */
    uint32_t depth;  /* of loops round it */
    bool reaches_itself;
} node;

enum { UNSEEN = 0, PLACED = UINT32_MAX };

/* Tarjan's search, with its own stack: a shader may be a chain of many thousand blocks. */
typedef struct search {
    guest_graph *graph;
    node *nodes;
    visit *path;
    uint32_t *unplaced;
    uint32_t unplaced_count, next_number;
    uint32_t end; /* the order is filled from the back */
} search;

/* Targets come before the block that follows, which then lands first in the order, as in the guest's code. */
static bool edge_of(const guest_graph *graph, const guest_block *block, uint32_t index, uint32_t *target) {
    if (block->jumps) {
        *target =
            index < graph->jump_target_count ? graph->jump_targets[graph->jump_target_count - 1 - index] : 0;
        return index < graph->jump_target_count;
    }
    *target = block->branches && index == 0 ? block->taken : block->following;
    return index < (uint32_t)block->branches + block->falls_through;
}

static void place_component(search *s, uint32_t head) {
    uint32_t end = s->end, block;
    do {
        block = s->unplaced[--s->unplaced_count];
        s->graph->order[--s->end] = block;
        s->nodes[block].number = PLACED;
    } while (block != head);
    bool is_loop = end - s->end > 1 || s->nodes[head].reaches_itself;
    s->graph->blocks[head].loop_end = is_loop ? end : 0;
}

static visit discover(search *s, uint32_t block) {
    s->nodes[block].number = s->nodes[block].low = ++s->next_number;
    s->unplaced[s->unplaced_count++] = block;
    return (visit){block, 0};
}

static void search_from(search *s, uint32_t root) {
    if (root >= s->graph->block_count || s->nodes[root].number != UNSEEN)
        return;
    uint32_t length = 1, target;
    s->path[0] = discover(s, root);
    while (length) {
        visit *top = &s->path[length - 1];
        node *here = &s->nodes[top->block];
        if (!edge_of(s->graph, &s->graph->blocks[top->block], top->edges_done++, &target)) {
            length--;
            if (here->low == here->number)
                place_component(s, top->block);
            else if (here->low < s->nodes[top[-1].block].low)
                s->nodes[top[-1].block].low = here->low;
        } else if (target >= s->graph->block_count) {
            continue;
        } else if (s->nodes[target].number == UNSEEN) {
            s->path[length++] = discover(s, target);
        } else {
            here->reaches_itself |= target == top->block;
            here->low = s->nodes[target].number < here->low ? s->nodes[target].number : here->low;
        }
    }
}

static void order_loop_body(search *s, uint32_t head_position) {
    guest_graph *graph = s->graph;
    const guest_block *head = &graph->blocks[graph->order[head_position]];
    uint32_t depth = s->nodes[graph->order[head_position]].depth + 1, target;
    if (depth > MAX_LOOP_DEPTH)
        arena_fail(graph->pool, WC_REFUSED, "loops are nested more than %d deep", MAX_LOOP_DEPTH);
    s->end = head->loop_end;
    for (uint32_t position = head_position + 1; position < head->loop_end; position++)
        s->nodes[graph->order[position]] = (node){.number = UNSEEN, .depth = depth};
    for (uint32_t i = 0; edge_of(graph, head, i, &target); i++)
        search_from(s, target);
}

void graph_order(guest_graph *graph) {
    uint32_t count = graph->block_count;
    search s = {.graph = graph,
                .nodes = arena_take_zeroed(graph->pool, count, sizeof *s.nodes),
                .path = arena_take(graph->pool, count, sizeof *s.path),
                .unplaced = arena_take(graph->pool, count, sizeof *s.unplaced),
                .end = count};
    graph->order = arena_take(graph->pool, count, sizeof *graph->order);
    /* What is searched last comes first: the entry, then what follows each barrier in turn. */
    for (uint32_t block = count; block-- > graph->first_resume;)
        search_from(&s, block);
    for (uint32_t block = 0; block < graph->first_resume; block++)
        search_from(&s, block);
    for (uint32_t position = 0; position < count; position++) {
        guest_block *block = &graph->blocks[graph->order[position]];
        block->position = position;
        if (block->loop_end)
            order_loop_body(&s, position);
    }
}
