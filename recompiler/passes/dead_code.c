/* Removes what no effect depends on. */
#include "recompiler/passes/passes.h"

void pass_dead_code(ir_program *ir) {
    bool *live = arena_take_zeroed(ir->pool, ir->count, sizeof *live);
    ir_value *unvisited = arena_take(ir->pool, ir->count, sizeof *unvisited);
    uint32_t unvisited_count = 0;
    for (ir_value value = 1; value < ir->count; value++) {
        if (ir_effects(&ir->insts[value]) & (IR_KEEP | IR_WRITES | IR_UNSCOPED)) {
            live[value] = true;
            unvisited[unvisited_count++] = value;
        }
    }
    while (unvisited_count) {
        const ir_inst *inst = &ir->insts[unvisited[--unvisited_count]];
        for (unsigned i = 0; i < inst->arg_count; i++) {
            if (!live[inst->arg[i]]) {
                live[inst->arg[i]] = true;
                unvisited[unvisited_count++] = inst->arg[i];
            }
        }
    }
    for (ir_value value = 1; value < ir->count; value++)
        if (!live[value])
            ir->insts[value] = (ir_inst){.op = IR_NOP};
}
