/* How a guest workgroup runs on a host workgroup. A host invocation is always a lane.
 *
 * A host barrier is legal only where the whole workgroup arrives, and waves may branch apart. So the waves
 * run side by side only where none can wait for a barrier that another skips. Otherwise the host workgroup is
 * one wave wide and runs them in turn, each up to its next s_barrier, parking their registers in between. */
#include "recompiler/translate/flow.h"

#include <string.h>

/* Each loop with a barrier may take a few; the limit keeps translation linear. */
enum { MAX_HOPEFUL_TRIES = 12 };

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
    registers_set(file, REG_NEXT, ir_const(ir, graph->blocks[graph->entry].position));
    registers_set(file, REG_RESUME, ir_const(ir, POSITION_EXIT));
}

/* ---- Taking turns ---- */

/* Each register that the shader writes has a row in IR_PARKED, with a dword for each wave. */
static ir_place parked(translator *t, uint32_t row) {
    uint32_t bytes = 4 * t->ir->guest_waves, first = row * bytes;
    ir_value address = ir_op_imm(t->ir, IR_ADD, ir_op_imm(t->ir, IR_MUL, t->wave, 4), first);
    return (ir_place){IR_PARKED, address, IR_TRUE, first, first + bytes - 1};
}

static void unpark(translator *t, const isa_registers *registers) {
    uint32_t row = 0;
    for (unsigned code = 0; (code = registers_next(registers, code)) < REG_COUNT; code++) {
        ir_value value = ir_load(t->ir, IR_LOAD, parked(t, row++));
        if (code < REG_V0)
            t->ir->insts[value].lane_step = 0;
        registers_set(&t->registers, code, code == REG_SCC ? ir_is_nonzero(t->ir, value) : value);
    }
}

static void park(translator *t, const isa_registers *registers) {
    uint32_t row = 0;
    for (unsigned code = 0; (code = registers_next(registers, code)) < REG_COUNT; code++) {
        ir_value value = code == REG_SCC ? ir_from_bool(t->ir, tr_read(t, code)) : tr_read(t, code);
        ir_store(t->ir, parked(t, row++), value);
    }
    t->ir->space_bytes[IR_PARKED] = 4 * row * t->ir->guest_waves;
}

/* Runs a wave from where it stopped to its next barrier. Returns whether that ended it. */
static ir_value take_turn(translator *t, const guest_graph *graph, turn_facts *facts, ir_value first_round) {
    ir_program *ir = t->ir;
    translate_written(t, graph, 0, graph->block_count, &facts->parked);
    isa_registers outlasting = facts->parked;
    registers_add(&outlasting, REG_NEXT);
    memcpy(facts->at_start, t->registers.values, sizeof facts->at_start);

    ir_value entry = tr_read(t, REG_NEXT);
    unpark(t, &outlasting);
    registers_set(&t->registers, REG_NEXT, ir_select(ir, first_round, entry, tr_read(t, REG_NEXT)));
    ir_value was_running = ir_op_imm(ir, IR_NE, tr_read(t, REG_NEXT), POSITION_EXIT);

    translate_flow(t, graph, facts);
    registers_set(&t->registers, REG_NEXT, tr_read(t, REG_RESUME));
    park(t, &outlasting);
    ir_op0(ir, IR_GROUP_BARRIER, 0);
    return ir_both(ir, was_running, ir_op_imm(ir, IR_EQ, tr_read(t, REG_NEXT), POSITION_EXIT));
}

static void run_in_turns(translator *t, const guest_graph *graph, turn_facts *facts) {
    ir_program *ir = t->ir;
    ir_value zero = ir_const(ir, 0);
    ir_op0(ir, IR_LOOP, 0);
    ir_value turn = ir_loop_phi(ir, zero, true), ended = ir_loop_phi(ir, zero, true);
    start_wave(t, graph, ir_op_imm(ir, IR_UMOD, turn, ir->guest_waves));

    ir_value ends = IR_TRUE;
    if (graph->has_barriers)
        ends = take_turn(t, graph, facts, ir_op_imm(ir, IR_ULT, turn, ir->guest_waves));
    else
        translate_flow(t, graph, NULL);

    ir_value now_ended = ir_add(ir, ended, ir_from_bool(ir, ends));
    ir_carry(ir, ended, now_ended);
    ir_carry(ir, turn, ir_op_imm(ir, IR_ADD, turn, 1));
    ir_op1(ir, IR_END_LOOP, ir_op_imm(ir, IR_ULT, now_ended, ir->guest_waves));
}

static translator begin(ir_program *ir, const guest_graph *graph, const wc_options *options) {
    ir_init(ir, graph->pool, !(options->disabled_passes >> WC_PASS_FOLD & 1), options->guest.code_words);
    choose_shape(ir, graph, options);
    return (translator){
        .ir = ir, .options = options, .target = {options->guest.isa, options->guest.wave_size}};
}

uint32_t translate_shader(ir_program *ir, guest_graph *graph, const wc_options *options) {
    translator t = begin(ir, graph, options);
    if (!graph->block_count)
        return 0;
    if (ir->host_waves == ir->guest_waves) {
        graph_order(graph);
        start_wave(&t, graph, ir->guest_waves > 1 ? ir_op0(ir, IR_WAVE, 0) : ir_const(ir, 0));
        translate_flow(&t, graph, NULL);
        return t.lowerings;
    }

    graph_cut_at_barriers(graph);
    graph_order(graph);
    turn_facts facts;
    turn_facts_init(&facts, graph);
    for (unsigned tries = 1;; tries++) {
        run_in_turns(&t, graph, &facts);
        if (!facts.weakened)
            return t.lowerings;
        facts.weakened = false;
        facts.given_up = tries >= MAX_HOPEFUL_TRIES;
        t = begin(ir, graph, options);
    }
}
