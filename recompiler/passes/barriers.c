/* A guest wave runs in lockstep, so its code has no barrier between one lane's store and another's load. The
 * host promises no such thing. This pass puts a wave barrier between any two accesses through which lanes
 * could meet.
 *
 * Every place is a legal one, since control flow is uniform over the wave, and the host workgroup is either
 * that one wave or made of subgroups that each hold one. */
#include "recompiler/passes/alias.h"
#include "recompiler/passes/passes.h"

/* An access is checked against all those since the last barrier; past this many, a barrier is cheaper. */
enum { MAX_UNORDERED = 256 };

typedef struct access {
    const ir_inst *inst;
    bool many_trips; /* it ran in a loop that has ended, so with other addresses than its operands now say */
} access;

/* An open branch or loop. */
typedef struct frame {
    uint32_t unordered;      /* on entry to a branch; after its first arm, on leaving that */
    uint32_t first_inside;   /* the first of its accesses */
    uint32_t first_shielded; /* the first that follows a barrier which every trip passes */
} frame;

typedef struct placer {
    ir_program *ir;
    access *accesses;
    uint32_t count;
    uint32_t unordered; /* the accesses from this one on may not have passed a barrier */
    uint32_t last_write;
    frame *frames;
    uint32_t depth;
    ir_value *barriers;
    uint32_t barrier_count;
} placer;

static bool either_writes(const ir_inst *a, const ir_inst *b) {
    return (ir_effects(a) | ir_effects(b)) & IR_WRITES;
}

static bool must_wait(const placer *pass, const ir_inst *inst, bool in_another_trip) {
    if (!(ir_effects(inst) & IR_WRITES) && pass->last_write <= pass->unordered)
        return false;
    if (pass->count - pass->unordered > MAX_UNORDERED)
        return true;
    const access *end = pass->accesses + pass->count;
    for (const ir_inst *part = inst; part->joined && !in_another_trip; part = end->inst)
        end--;
    for (const access *earlier = pass->accesses + pass->unordered; earlier < end; earlier++) {
        if (!either_writes(earlier->inst, inst))
            continue;
        alias_answer answer = in_another_trip || earlier->many_trips
                                  ? alias_by_region(earlier->inst, inst)
                                  : alias_by_address(pass->ir, earlier->inst, inst);
        if (answer == ALIAS_ACROSS_LANES)
            return true;
    }
    return false;
}

static void note_barrier(placer *pass) {
    frame *top = &pass->frames[pass->depth];
    top->first_shielded = top->first_shielded < pass->count ? top->first_shielded : pass->count;
    pass->unordered = pass->count;
}

static void place_barrier(placer *pass, ir_value before) {
    pass->barriers[pass->barrier_count++] = before;
    note_barrier(pass);
}

static void visit_access(placer *pass, ir_value value) {
    const ir_inst *inst = &pass->ir->insts[value];
    if (must_wait(pass, inst, false))
        place_barrier(pass, value);
    pass->accesses[pass->count++] = (access){inst, false};
    if (ir_effects(inst) & IR_WRITES)
        pass->last_write = pass->count;
}

/* What is unordered at the end of one trip is followed by the accesses of the next. */
static void end_loop(placer *pass, const frame *loop, ir_value end) {
    for (uint32_t i = loop->first_inside; i < pass->count; i++) {
        pass->accesses[i].many_trips = true;
        if (i < loop->first_shielded && must_wait(pass, pass->accesses[i].inst, true))
            place_barrier(pass, end);
    }
}

static void visit_control(placer *pass, ir_value value) {
    frame *top = &pass->frames[pass->depth];
    uint32_t unordered = pass->unordered;
    switch (pass->ir->insts[value].op) {
    case IR_IF:
    case IR_LOOP: pass->frames[++pass->depth] = (frame){unordered, pass->count, UINT32_MAX}; break;
    case IR_ELSE:
        pass->unordered = top->unordered;
        top->unordered = unordered;
        break;
    case IR_END_IF:
        pass->unordered = top->unordered < unordered ? top->unordered : unordered;
        pass->depth--;
        break;
    case IR_END_LOOP:
        end_loop(pass, top, value);
        pass->depth--;
        break;
    default: break;
    }
}

void pass_barriers(ir_program *ir) {
    placer pass = {.ir = ir,
                   .accesses = arena_take(ir->pool, ir->count, sizeof *pass.accesses),
                   .frames = arena_take(ir->pool, ir->count, sizeof *pass.frames),
                   .barriers = arena_take(ir->pool, ir->count, sizeof *pass.barriers)};
    pass.frames[0] = (frame){0};
    for (ir_value value = 1; value < ir->count; value++) {
        const ir_inst *inst = &ir->insts[value];
        unsigned effects = ir_effects(inst);
        if (effects & IR_ORDERS)
            note_barrier(&pass);
        else if ((effects & IR_UPDATES) && !ir_is_private(inst->space))
            visit_access(&pass, value);
        else if (effects & IR_KEEP)
            visit_control(&pass, value);
    }
    if (pass.barrier_count)
        ir_insert(ir, IR_WAVE_BARRIER, pass.barriers, pass.barrier_count);
}
