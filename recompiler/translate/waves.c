/* How a guest workgroup runs on a host workgroup. A host invocation is always a lane.
 *
 * A host barrier is legal only where the whole workgroup arrives, and waves may branch apart. So the waves
 * run side by side only where none can wait for a barrier that another skips. Otherwise the host workgroup is
 * one wave wide and runs them in turn, each up to its next s_barrier, parking their registers in between. */
#include "recompiler/translate/flow.h"

static uint32_t thread_count(const wc_guest *guest) {
    return guest->threads[0] * guest->threads[1] * guest->threads[2];
}

static void choose_shape(ir_program *ir, const guest_graph *graph, const wc_options *options) {
    const wc_guest *guest = &options->guest;
    ir->wave_size = guest->wave_size;
    ir->guest_waves = (thread_count(guest) + guest->wave_size - 1) / guest->wave_size;
    ir->subgroup_holds_wave = options->profile.subgroup_size == guest->wave_size;
    bool side_by_side = ir->subgroup_holds_wave && !(graph->has_barriers && graph->has_branches) &&
                        ir->guest_waves * guest->wave_size <= options->profile.max_threads;
    ir->host_waves = side_by_side ? ir->guest_waves : 1;
    ir->space_bytes[IR_LDS] = guest->lds_bytes;
    ir->space_bytes[IR_GDS] = WC_GDS_BYTES;
    ir->space_bytes[IR_SCRATCH] = guest->scratch_bytes;
}

static void start_vgprs(translator *t) {
    ir_program *ir = t->ir;
    const uint32_t *threads = t->options->guest.threads;
    ir_value rest = ir->thread;
    for (unsigned axis = 0; axis < 3; axis++) {
        /* The last axis in use takes what is left, so that a flat workgroup's v0 is plainly the thread. */
        bool is_last = axis == 2 || threads[2] * (axis == 0 ? threads[1] : 1) == 1;
        registers_set(&t->registers, REG_V0 + axis,
                      is_last ? rest : ir_op_imm(ir, IR_UMOD, rest, threads[axis]));
        rest = is_last ? ir_const(ir, 0) : ir_op_imm(ir, IR_UDIV, rest, threads[axis]);
    }
}

static void start_exec(translator *t) {
    ir_program *ir = t->ir;
    uint32_t in_last_wave = thread_count(&t->options->guest) % ir->wave_size;
    ir_value exec = ir_const64(ir, ~0ULL >> (64 - ir->wave_size));
    if (in_last_wave) {
        ir_value is_last = ir_op_imm(ir, IR_EQ, t->wave, ir->guest_waves - 1);
        exec = ir_select(ir, is_last, ir_const64(ir, ~0ULL >> (64 - in_last_wave)), exec);
    }
    tr_write_span(t, REG_EXEC_LO, exec);
}

static void start_wave(translator *t, const guest_graph *graph, ir_value wave) {
    ir_program *ir = t->ir;
    const wc_guest *guest = &t->options->guest;
    register_file *file = &t->registers;
    t->wave = wave;
    ir_value first_thread = ir_op_imm(ir, IR_MUL, wave, ir->wave_size);
    ir->thread = ir_add(ir, ir_op0(ir, IR_LANE, 0), first_thread);

    registers_init(file, ir);
    for (uint32_t i = 0; i < guest->user_sgpr_count; i++)
        registers_set(file, i,
                      t->options->pushed_sgprs >> i & 1 ? ir_op0(ir, IR_PUSHED, i)
                                                        : ir_const(ir, guest->user_sgprs[i]));
    for (uint32_t axis = 0; axis < guest->group_id_sgprs; axis++)
        registers_set(file, guest->user_sgpr_count + axis, ir_op0(ir, IR_GROUP_ID, axis));
    start_vgprs(t);
    start_exec(t);
    registers_set(file, REG_MODE, ir_const(ir, guest->mode));
    registers_set(file, REG_NEXT, ir_const(ir, graph->blocks[0].position));
    registers_set(file, REG_RESUME, ir_const(ir, POSITION_EXIT));
}

/* ---- Taking turns ---- */

/* Those of a wave's registers that outlast its turn. Each has a row in IR_PARKED, with a dword for each wave.
 */
typedef struct parking {
    isa_registers registers;
    ir_value wave_offset;
} parking;

static ir_place parked(translator *t, const parking *lot, uint32_t row) {
    uint32_t bytes = 4 * t->ir->guest_waves, first = row * bytes;
    return (ir_place){IR_PARKED, ir_op_imm(t->ir, IR_ADD, lot->wave_offset, first), IR_TRUE, first,
                      first + bytes - 1};
}

static void unpark(translator *t, const parking *lot) {
    uint32_t row = 0;
    for (unsigned code = 0; (code = registers_next(&lot->registers, code)) < REG_COUNT; code++) {
        ir_value value = ir_load(t->ir, IR_LOAD, parked(t, lot, row++));
        if (code < REG_V0)
            t->ir->insts[value].lane_step = 0;
        registers_set(&t->registers, code, code == REG_SCC ? ir_is_nonzero(t->ir, value) : value);
    }
}

static void park(translator *t, const parking *lot) {
    uint32_t row = 0;
    for (unsigned code = 0; (code = registers_next(&lot->registers, code)) < REG_COUNT; code++) {
        ir_value value = code == REG_SCC ? ir_from_bool(t->ir, tr_read(t, code)) : tr_read(t, code);
        ir_store(t->ir, parked(t, lot, row++), value);
    }
    t->ir->space_bytes[IR_PARKED] = 4 * row * t->ir->guest_waves;
}

/* Runs a wave from where it stopped to its next barrier. Returns whether that ended it. */
static ir_value take_turn(translator *t, const guest_graph *graph, ir_value first_round) {
    ir_program *ir = t->ir;
    parking lot = {.wave_offset = ir_op_imm(ir, IR_MUL, t->wave, 4)};
    translate_written(t, graph, 0, graph->block_count, &lot.registers);
    registers_add(&lot.registers, REG_NEXT);

    register_branch branch = registers_if(&t->registers, first_round);
    registers_else(&t->registers, &branch);
    unpark(t, &lot);
    registers_end_if(&t->registers, &branch);
    ir_value was_running = ir_op_imm(ir, IR_NE, tr_read(t, REG_NEXT), POSITION_EXIT);

    translate_flow(t, graph, true);
    registers_set(&t->registers, REG_NEXT, tr_read(t, REG_RESUME));
    park(t, &lot);
    ir_op0(ir, IR_GROUP_BARRIER, 0);
    return ir_both(ir, was_running, ir_op_imm(ir, IR_EQ, tr_read(t, REG_NEXT), POSITION_EXIT));
}

static void run_in_turns(translator *t, const guest_graph *graph) {
    ir_program *ir = t->ir;
    ir_value zero = ir_const(ir, 0);
    ir_op0(ir, IR_LOOP, 0);
    ir_value turn = ir_loop_phi(ir, zero, true), ended = ir_loop_phi(ir, zero, true);
    start_wave(t, graph, ir_op_imm(ir, IR_UMOD, turn, ir->guest_waves));

    ir_value ends = IR_TRUE;
    if (graph->has_barriers)
        ends = take_turn(t, graph, ir_op_imm(ir, IR_ULT, turn, ir->guest_waves));
    else
        translate_flow(t, graph, false);

    ir_value now_ended = ir_add(ir, ended, ir_from_bool(ir, ends));
    ir_carry(ir, ended, now_ended);
    ir_carry(ir, turn, ir_op_imm(ir, IR_ADD, turn, 1));
    ir_op1(ir, IR_END_LOOP, ir_op_imm(ir, IR_ULT, now_ended, ir->guest_waves));
}

uint32_t translate_shader(ir_program *ir, guest_graph *graph, const wc_options *options) {
    translator t = {.ir = ir, .options = options, .target = {options->guest.isa, options->guest.wave_size}};
    choose_shape(ir, graph, options);
    if (!graph->block_count)
        return 0;
    bool in_turns = ir->host_waves < ir->guest_waves;
    graph_order(graph, in_turns);
    if (in_turns) {
        run_in_turns(&t, graph);
    } else {
        start_wave(&t, graph, ir->guest_waves > 1 ? ir_op0(ir, IR_WAVE, 0) : ir_const(ir, 0));
        translate_flow(&t, graph, false);
    }
    return t.lowerings;
}
