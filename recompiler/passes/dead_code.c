/* Removes what no effect depends on. */
#include "recompiler/passes/passes.h"

typedef struct marker {
    bool *live;
    ir_value *unvisited;
    uint32_t unvisited_count;
} marker;

static void mark(marker *pass, ir_value value) {
    if (!pass->live[value]) {
        pass->live[value] = true;
        pass->unvisited[pass->unvisited_count++] = value;
    }
}

void pass_dead_code(ir_program *ir) {
    marker pass = {.live = arena_take_zeroed(ir->pool, ir->count, sizeof *pass.live),
                   .unvisited = arena_take(ir->pool, ir->count, sizeof *pass.unvisited)};
    /* Parking a register is no effect in itself: its one store lives only if its load does. */
    ir_value *parking = arena_take_zeroed(ir->pool, ir->space_bytes[IR_PARKED] / 4, sizeof *parking);
    for (ir_value value = 1; value < ir->count; value++) {
        const ir_inst *inst = &ir->insts[value];
        if (!(ir_effects(inst) & (IR_KEEP | IR_WRITES | IR_UNSCOPED)))
            continue;
        if (inst->space == IR_PARKED)
            parking[inst->first / 4] = value;
        else
            mark(&pass, value);
    }
    while (pass.unvisited_count) {
        const ir_inst *inst = &ir->insts[pass.unvisited[--pass.unvisited_count]];
        for (unsigned i = 0; i < inst->arg_count; i++)
            mark(&pass, inst->arg[i]);
        if (inst->space == IR_PARKED)
            mark(&pass, parking[inst->first / 4]);
    }
    for (ir_value value = 1; value < ir->count; value++)
        if (!pass.live[value])
            ir->insts[value] = (ir_inst){.op = IR_NOP};
}
