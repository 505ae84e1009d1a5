/* A guard after each host float instruction costs more than the instruction. This pass runs a stretch of
 * arithmetic unguarded, tests once whether any result was a NaN, and only then does it again with the guards.
 *
 * Its branches are the only ones that lanes take apart, so it comes last and puts nothing but arithmetic in
 * them. */
#include "recompiler/ir/build.h"
#include "recompiler/passes/passes.h"

/* A longer stretch has fewer tests, but more to do again for one NaN. */
enum { MOST_GUARDS = 8 };

typedef struct value_state {
    ir_value last_use;
    ir_value copy;    /* in the new program */
    ir_value guarded; /* its second copy, in the stretch at hand; 0 if no guard there bears on it */
    bool passes_on;   /* were it a NaN, a later result in its stretch would be one too */
} value_state;

typedef struct merger {
    ir_program *ir;
    const ir_inst *old;
    uint32_t old_count;
    value_state *values;
} merger;

bool ir_is_f32_guard(const ir_inst *inst) {
    return inst->op == IR_CALL && (inst->imm == RT_f32_guard_pair || inst->imm == RT_f32_guard_fma ||
                                   inst->imm == RT_f32_guard_choice);
}

static bool is_arithmetic(const ir_inst *inst) {
    enum { HARMLESS = IR_COMMUTES | IR_CALLS | IR_NUMBERED | IR_UNSCOPED | IR_PER_LANE };
    return inst->op == IR_NOTE || (inst->op != IR_SHUFFLE && !(ir_effects(inst) & ~HARMLESS));
}

/* The last guard of the stretch that starts with the guard at `first`. */
static ir_value stretch_end(const merger *m, ir_value first) {
    ir_value last = first;
    unsigned guards = 0;
    for (ir_value value = first;
         value < m->old_count && guards < MOST_GUARDS && is_arithmetic(&m->old[value]); value++) {
        if (ir_is_f32_guard(&m->old[value])) {
            last = value;
            guards++;
        }
    }
    return last;
}

static void copy(merger *m, ir_value value) {
    ir_inst inst = m->old[value];
    if (inst.op == IR_NOP || inst.op == IR_CONST)
        return;
    for (unsigned i = 0; i < inst.arg_count; i++)
        inst.arg[i] = m->values[inst.arg[i]].copy;
    m->values[value].copy = ir_append(m->ir, &inst);
}

/* Returns whether a NaN came up. The results are summed, since on a GPU that is cheaper than testing each. */
static ir_value copy_unguarded(merger *m, ir_value first, ir_value last) {
    for (ir_value value = first; value <= last; value++) {
        const ir_inst *inst = &m->old[value];
        if (ir_is_f32_guard(inst) && inst->imm != RT_f32_guard_choice)
            for (unsigned i = 1; i < inst->arg_count; i++)
                m->values[inst->arg[i]].passes_on = true;
    }
    ir_value sum = 0;
    for (ir_value value = first; value <= last; value++) {
        if (!ir_is_f32_guard(&m->old[value])) {
            copy(m, value);
            continue;
        }
        ir_value result = m->values[value].copy = m->values[m->old[value].arg[0]].copy;
        if (!m->values[value].passes_on)
            sum = sum ? ir_call(m->ir, RT_host_f32_add, sum, result) : result;
    }
    return ir_call(m->ir, RT_host_f32_is_nan, sum);
}

static void copy_guarded(merger *m, ir_value first, ir_value last) {
    for (ir_value value = first; value <= last; value++) {
        ir_inst inst = m->old[value];
        bool differs = ir_is_f32_guard(&inst);
        for (unsigned i = 0; i < inst.arg_count; i++) {
            const value_state *operand = &m->values[inst.arg[i]];
            differs |= operand->guarded != 0;
            inst.arg[i] = operand->guarded ? operand->guarded : operand->copy;
        }
        if (differs)
            m->values[value].guarded = ir_append(m->ir, &inst);
    }
}

static void merge_stretch(merger *m, ir_value first, ir_value last) {
    ir_value any_nan = copy_unguarded(m, first, last);
    ir_append(m->ir, &(ir_inst){.op = IR_IF, .arg_count = 1, .arg = {any_nan}});
    copy_guarded(m, first, last);
    ir_append(m->ir, &(ir_inst){.op = IR_ELSE});
    ir_append(m->ir, &(ir_inst){.op = IR_END_IF});
    for (ir_value value = first; value <= last; value++) {
        value_state *state = &m->values[value];
        if (state->guarded && state->last_use > last)
            state->copy = ir_append(m->ir, &(ir_inst){.op = IR_PHI,
                                                      .type = m->old[value].type,
                                                      .arg_count = 2,
                                                      .arg = {state->guarded, state->copy}});
        state->guarded = 0;
    }
}

/* Starts the program anew, with its constants, and notes where each value is last used. */
static void restart(merger *m) {
    ir_program *ir = m->ir;
    ir->insts = NULL;
    ir->count = ir->capacity = 0;
    ir_reserve(ir, 2 * (size_t)m->old_count);
    for (ir_value value = 0; value < m->old_count; value++) {
        const ir_inst *inst = &m->old[value];
        if (!value || inst->op == IR_CONST) {
            m->values[value].copy = ir->count;
            ir->insts[ir->count++] = *inst;
        }
        for (unsigned i = 0; i < inst->arg_count; i++) {
            ir_value *last_use = &m->values[inst->arg[i]].last_use;
            if (*last_use < value)
                *last_use = inst->arg[i] > value ? m->old_count : value;
        }
    }
    for (uint32_t slot = 0; slot < ir->constant_slots; slot++)
        ir->constants[slot] = m->values[ir->constants[slot]].copy;
}

void pass_merge_guards(ir_program *ir) {
    merger m = {ir, ir->insts, ir->count, arena_take_zeroed(ir->pool, ir->count, sizeof *m.values)};
    restart(&m);
    for (ir_value value = 1; value < m.old_count; value++) {
        ir_value last = ir_is_f32_guard(&m.old[value]) ? stretch_end(&m, value) : value;
        if (last == value)
            copy(&m, value);
        else
            merge_stretch(&m, value, last);
        value = last;
    }
    /* What a loop's phi takes from the trip before has only now been copied. */
    for (ir_value value = 1; value < m.old_count; value++)
        if (m.old[value].op == IR_LOOP_PHI)
            ir->insts[m.values[value].copy].arg[1] = m.values[m.old[value].arg[1]].copy;
}
