/* Turns any control-flow graph into nested branches and loops, in one walk over the ordered blocks.
 *
 * Each block ends by putting its successor's position in REG_NEXT, and runs under `if (next == its
 * position)`; a loop goes round while `next` is its head. That alone is right for every graph. Counting the
 * edges that have been taken but not yet followed then makes it the code that one would write:
 *   - a block that all open edges lead to needs no test;
 *   - a block whose edges all come from inside an arm goes into that arm;
 *   - a block that takes all the edges which an `if` left over is its `else`;
 *   - folding turns the test of `next` back into the branch's condition.
 * So `next` outlives this only where a path leaves several levels at once, or where a loop has a second
 * entry. */
#include "recompiler/translate/flow.h"

#include "recompiler/translate/opcodes.h"

/* Deeper arms become siblings, which is as right, so that a long chain of early exits nests no further. */
enum { MAX_ARM_DEPTH = 24 };

/* The open edges into a block or a loop, and when the first and the last of them were made. */
typedef struct arrivals {
    uint32_t count, earliest, latest;
} arrivals;

typedef struct flow {
    translator *t;
    const guest_graph *graph;
    turn_facts *facts;
    arrivals *into; /* by position */
    uint32_t open_edges;
    uint32_t clock; /* ticks when an arm or a loop begins */
    uint32_t arm_depth;
    uint32_t note_count, note_capacity;
} flow;

/* The whole program, a loop's body, or an arm. */
typedef struct scope {
    uint32_t end;         /* the position that it cannot pass */
    uint32_t other_edges; /* the open edges that are not of its making */
    uint32_t began;       /* for an arm, when; the others take all blocks up to their end, and have 0 */
} scope;

static const guest_block *block_at(const flow *f, uint32_t position) {
    return &f->graph->blocks[f->graph->order[position]];
}

static void join(arrivals *all, arrivals more) {
    if (!more.count)
        return;
    all->earliest = all->count && all->earliest < more.earliest ? all->earliest : more.earliest;
    all->latest = all->count && all->latest > more.latest ? all->latest : more.latest;
    all->count += more.count;
}

/* Returns the value for REG_NEXT. */
static ir_value add_edge(flow *f, uint32_t block) {
    if (block == BLOCK_NOWHERE)
        tr_refuse(f->t, "it branches out of the code");
    f->open_edges++;
    if (block == BLOCK_EXIT)
        return ir_const(f->t->ir, POSITION_EXIT);
    uint32_t position = f->graph->blocks[block].position;
    join(&f->into[position], (arrivals){1, f->clock, f->clock});
    return ir_const(f->t->ir, position);
}

static uint32_t follow_edges(flow *f, uint32_t position) {
    uint32_t count = f->into[position].count;
    f->open_edges -= count;
    f->into[position].count = 0;
    return count;
}

/* ---- Blocks ---- */

static ir_value go_to(flow *f, const guest_block *from, uint32_t to) {
    if (f->facts && to < f->graph->block_count)
        turn_facts_arrive(f->facts, f->t, from, to);
    return add_edge(f, to);
}

static ir_value jump(flow *f, const guest_block *from) {
    translator *t = f->t;
    ir_program *ir = t->ir;
    const wc_guest *guest = &t->options->guest;
    ir_value next = 0, found = IR_FALSE;
    for (uint32_t i = 0; i < f->graph->jump_target_count && found != IR_TRUE; i++) {
        uint32_t block = f->graph->jump_targets[i];
        uint64_t offset = block == BLOCK_EXIT ? 4 * guest->code_words : f->graph->blocks[block].insts->offset;
        ir_value matches = ir_wide2(ir, IR_EQ, t->jump_address, ir_const64(ir, guest->code_address + offset));
        if (matches == IR_FALSE)
            continue;
        ir_value otherwise = next || matches == IR_TRUE ? next : add_edge(f, BLOCK_EXIT);
        next = go_to(f, from, block);
        next = otherwise ? ir_select(ir, matches, next, otherwise) : next;
        found = ir_either(ir, found, matches);
    }
    if (!next)
        tr_refuse(t, "its target is neither a return address nor a constant distance from an s_getpc_b64");
    ir_fault(ir, WC_FAULT_JUMP, ir_invert(ir, found));
    return next;
}

static ir_value leave_block(flow *f, const guest_block *block) {
    translator *t = f->t;
    if (block->jumps)
        return jump(f, block);
    if (block->yields) {
        registers_set(&t->registers, REG_RESUME,
                      ir_const(t->ir, f->graph->blocks[block->following].position));
        turn_facts_arrive(f->facts, t, block, block->following);
        return add_edge(f, BLOCK_EXIT);
    }
    if (!block->branches || t->branch_taken == IR_FALSE)
        return go_to(f, block, block->following);
    ir_value taken = go_to(f, block, block->taken);
    return t->branch_taken == IR_TRUE
               ? taken
               : ir_select(t->ir, t->branch_taken, taken, go_to(f, block, block->following));
}

static void add_note(flow *f) {
    translator *t = f->t;
    ir_program *ir = t->ir;
    char text[ISA_MAX_TEXT];
    isa_print(t->target, t->inst, text, sizeof text);
    size_t size = (size_t)snprintf(NULL, 0, "%04x: %s", t->inst->offset, text) + 1;
    char *note = arena_take(ir->pool, size, 1);
    snprintf(note, size, "%04x: %s", t->inst->offset, text);
    if (f->note_count == f->note_capacity)
        ir->notes = arena_grow(ir->pool, ir->notes, &f->note_capacity, f->note_count + 1, sizeof *ir->notes);
    ir->notes[f->note_count] = note;
    ir_op0(ir, IR_NOTE, f->note_count++);
}

static void translate_block(flow *f, uint32_t position) {
    translator *t = f->t;
    const guest_block *block = block_at(f, position);
    bool notes = t->options->dump_ir || t->options->debug_names;
    follow_edges(f, position);
    if (f->facts && !block->loop_end && !turn_facts_restore(f->facts, t, f->graph->order[position])) {
        registers_set(&t->registers, REG_NEXT, add_edge(f, BLOCK_EXIT));
        return;
    }
    t->active = 0;
    for (uint32_t i = 0; i < block->count; i++) {
        t->inst = &block->insts[i];
        if (t->inst->encoding == ENC_NONE)
            tr_refuse(t, "%s", block->undecodable);
        if (notes)
            add_note(f);
        translate_instruction(t);
    }
    registers_set(&t->registers, REG_NEXT, leave_block(f, block));
}

/* ---- Loops and arms ---- */

/* A block, or a whole loop. */
typedef struct part {
    uint32_t first, end;
    bool is_loop;
    arrivals into;
} part;

static uint32_t translate_parts(flow *f, scope within, uint32_t position);
static uint32_t translate_guarded(flow *f, const scope *within, const part *next);

/* The first part from `position` on that any edge leads to; if there is none, it has no arrivals. */
static part next_part(const flow *f, uint32_t position, uint32_t end) {
    part next = {.end = position};
    while (next.end < end && !next.into.count) {
        uint32_t loop_end = block_at(f, next.end)->loop_end;
        next = (part){.first = next.end, .end = loop_end ? loop_end : next.end + 1, .is_loop = loop_end != 0};
        for (uint32_t i = next.first; i < next.end; i++)
            join(&next.into, f->into[i]);
    }
    return next;
}

void translate_written(const translator *t, const guest_graph *graph, uint32_t first, uint32_t end,
                       isa_registers *set) {
    for (uint32_t position = first; position < end; position++) {
        const guest_block *block = &graph->blocks[graph->order[position]];
        for (uint32_t i = 0; i < block->count - (block->undecodable != NULL); i++)
            isa_add_writes(t->target, &block->insts[i], set);
    }
}

static ir_value next_is(flow *f, uint32_t position) {
    return ir_op_imm(f->t->ir, IR_EQ, tr_read(f->t, REG_NEXT), position);
}

static bool takes_all_edges(const flow *f, const scope *within, const part *next) {
    return f->open_edges - within->other_edges == next->into.count;
}

static void translate_loop(flow *f, const part *loop) {
    translator *t = f->t;
    isa_registers written = {0};
    translate_written(t, f->graph, loop->first, loop->end, &written);
    registers_add(&written, REG_NEXT);
    scope body = {.end = loop->end, .other_edges = f->open_edges - loop->into.count};
    if (f->facts && loop->into.count == f->into[loop->first].count)
        turn_facts_restore(f->facts, t, f->graph->order[loop->first]);
    ir_value start = registers_loop(&t->registers, &written);

    /* This edge stands for those from the trip before. */
    add_edge(f, f->graph->order[loop->first]);
    part head = {.first = loop->first, .end = loop->first + 1, .into = f->into[loop->first]};
    uint32_t position = head.end;
    if (takes_all_edges(f, &body, &head))
        translate_block(f, head.first);
    else
        position = translate_guarded(f, &body, &head);
    translate_parts(f, body, position);

    bool repeats = follow_edges(f, loop->first) > 0, leaves = f->open_edges > body.other_edges;
    ir_value again = !repeats ? IR_FALSE : !leaves ? IR_TRUE : next_is(f, loop->first);
    registers_end_loop(&t->registers, start, &written, again);
}

static void translate_part(flow *f, const part *next) {
    if (next->is_loop)
        translate_loop(f, next);
    else
        translate_block(f, next->first);
}

static uint32_t translate_arm(flow *f, const scope *within, const part *first) {
    scope arm = {.end = within->end, .other_edges = f->open_edges - first->into.count, .began = ++f->clock};
    f->arm_depth++;
    translate_part(f, first);
    uint32_t position = translate_parts(f, arm, first->end);
    f->arm_depth--;
    return position;
}

static uint32_t translate_guarded(flow *f, const scope *within, const part *next) {
    ir_program *ir = f->t->ir;
    uint32_t edges_left = f->open_edges - within->other_edges - next->into.count, before = f->clock;
    ir_value chosen = next_is(f, next->first);
    if (next->into.count > f->into[next->first].count)
        chosen = ir_op_imm(ir, IR_ULT, ir_op_imm(ir, IR_SUB, tr_read(f->t, REG_NEXT), next->first),
                           next->end - next->first);

    register_branch branch = registers_if(&f->t->registers, chosen);
    uint32_t position = translate_arm(f, within, next);
    registers_else(&f->t->registers, &branch);
    part other = next_part(f, position, within->end);
    if (other.into.count == edges_left && other.into.earliest >= within->began && other.into.latest <= before)
        position = translate_arm(f, within, &other);
    registers_end_if(&f->t->registers, &branch);
    return position;
}

/* Translates parts for as long as they belong in the scope, and returns the position after them. */
static uint32_t translate_parts(flow *f, scope within, uint32_t position) {
    for (;;) {
        part next = next_part(f, position, within.end);
        if (!next.into.count)
            return next.end;
        if (next.into.earliest < within.began)
            return next.first;
        if (takes_all_edges(f, &within, &next)) {
            translate_part(f, &next);
            position = next.end;
        } else if (within.began && f->arm_depth >= MAX_ARM_DEPTH) {
            return next.first;
        } else {
            position = translate_guarded(f, &within, &next);
        }
    }
}

void translate_flow(translator *t, const guest_graph *graph, turn_facts *facts) {
    flow f = {.t = t,
              .graph = graph,
              .facts = facts,
              .into = arena_take_zeroed(t->ir->pool, graph->block_count, sizeof *f.into)};
    add_edge(&f, facts ? BLOCK_EXIT : graph->entry);
    for (uint32_t block = graph->first_resume; block < graph->block_count; block++)
        add_edge(&f, block);
    translate_parts(&f, (scope){.end = graph->block_count}, 0);
}
