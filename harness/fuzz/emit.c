/* From a program's steps to guest code, and so to a case. */
#include "harness/fuzz/program.h"
#include "harness/program/builder.h"
#include "harness/suite/form.h"
#include "harness/suite/mode.h"

#include <stdlib.h>

enum { MOST_TRIPS = 4, MAX_EXITS = FUZZ_MAX_STEPS };

typedef struct open_block {
    bool is_open;
    size_t top;
    size_t to_middle; /* a branch */
    size_t exits[MAX_EXITS], exit_count;
} open_block;

typedef struct emitter {
    code_builder code;
    open_block blocks[FUZZ_MAX_DEPTH];
    bool uses_buffer;
} emitter;

static bool is_gcn(const emitter *self) {
    return self->code.target.isa == WC_GFX700;
}

static isa_opcode for_masks(const emitter *self, isa_opcode wave32, isa_opcode wave64) {
    return self->code.target.wave_size == 32 ? wave32 : wave64;
}

static code_operand any_sgpr(random_state *rng) {
    return reg(S_DATA + fuzz_draw_register(rng, S_DATA_COUNT));
}

static void emit_alu(emitter *self, const isa_inst *inst) {
    if (is_gcn(self) && (isa_opcodes[inst->opcode].flags & (READS_VCC | CROSSES_LANES)))
        emit_immediate(&self->code, OP_s_nop,
                       4); /* GCN does not wait for a scalar that a vector opcode wrote */
    emit(&self->code, inst);
    if (inst->encoding == ENC_DS)
        emit_wait(&self->code);
}

/* A pair of SGPRs must stay aligned, and the "_2" forms read an index from each half. */
static void emit_relative(emitter *self, const isa_inst *inst, random_state *rng) {
    bool two_indices = inst->opcode == OP_s_movrelsd_2_b32 || inst->opcode == OP_v_movrelsd_2_b32 ||
                       inst->opcode == OP_v_swaprel_b32;
    uint32_t indices = inst->dst.dwords == 2 ? 2 : two_indices ? 0x30003 : 3;
    emit2(&self->code, OP_s_and_b32, reg(REG_M0), any_sgpr(rng), constant(indices));
    emit_immediate(&self->code, OP_s_nop, 0);
    emit(&self->code, inst);
}

static void emit_mode_change(emitter *self, random_state *rng) {
    wc_isa isa = self->code.target.isa;
    if (rng_one_in(rng, 2)) {
        mode_emit_constant(&self->code, mode_draw(isa, rng), rng);
        return;
    }
    emit2(&self->code, OP_s_and_b32, reg(S_MODE), any_sgpr(rng), constant(mode_arithmetic_bits(isa)));
    mode_emit_from_register(&self->code, S_MODE);
}

static void emit_access(emitter *self, const fuzz_step *step, random_state *rng) {
    code_builder *code = &self->code;
    uint32_t lanes = code->target.wave_size;
    code_operand address = vgpr(V_ADDRESS), data = vgpr(fuzz_draw_register(rng, V_DATA_COUNT));
    if (step->kind == STEP_OWN_SLOT)
        emit2(code, OP_v_xor_b32, address, constant(rng_below(rng, lanes)), vgpr(V_THREAD));
    else if (step->kind == STEP_WAVE_SLOT)
        emit3(code, OP_v_bfi_b32, address, constant(lanes - 1), data, vgpr(V_THREAD));
    else
        emit2(code, OP_v_and_b32, address, constant(lanes * FUZZ_MAX_WAVES - 1), data);
    emit2(code, OP_v_lshlrev_b32, address, constant(__builtin_ctz(FUZZ_SLOT_BYTES)), address);
    if (is_gcn(self) && step->inst.encoding == ENC_DS)
        emit1(code, OP_s_mov_b32, reg(REG_M0), constant(-1U));
    self->uses_buffer |= step->inst.encoding == ENC_MUBUF;

    bool between_barriers = step->kind == STEP_GROUP_SLOT;
    if (between_barriers)
        emit_immediate(code, OP_s_barrier, 0);
    emit(code, &step->inst);
    emit_wait(code);
    if (between_barriers)
        emit_immediate(code, OP_s_barrier, 0);
}

/* ---- Blocks ---- */

/* Runs the step's compare, and branches on what it gave. */
static size_t emit_conditional(emitter *self, const fuzz_step *step, random_state *rng) {
    static const isa_opcode branches[2][2] = {{OP_s_cbranch_vccz, OP_s_cbranch_vccnz},
                                              {OP_s_cbranch_scc0, OP_s_cbranch_scc1}};
    emit(&self->code, &step->inst);
    return emit_branch(&self->code, branches[form_is_scalar(step->inst.opcode)][rng_below(rng, 2)]);
}

static void add_exit(open_block *block, size_t branch) {
    block->exits[block->exit_count++] = branch;
}

static bool is_loop(const fuzz_step *step) {
    return step->shape == BLOCK_LOOP || step->shape == BLOCK_LANES_LOOP;
}

static code_operand saved_pair(const fuzz_step *step) {
    return reg(S_SAVED + 2 * step->depth);
}

static void emit_call(emitter *self, const fuzz_step *step, open_block *block) {
    enum { PAST_THE_BRANCH = 1 };
    isa_inst call = isa_blank(self->code.target, OP_s_call_b64);
    call.dst.code = saved_pair(step).code;
    call.immediate = PAST_THE_BRANCH;
    emit(&self->code, &call);
    add_exit(block, emit_branch(&self->code, OP_s_branch));
}

static void emit_open(emitter *self, const fuzz_step *step, open_block *block, random_state *rng) {
    code_builder *code = &self->code;
    *block = (open_block){.is_open = true};
    if (step->shape == BLOCK_CALL) {
        emit_call(self, step, block);
    } else if (is_loop(step)) {
        code_operand trips = reg(S_TRIPS + step->depth);
        if (step->shape == BLOCK_LANES_LOOP)
            emit_mask_move(code, saved_pair(step), reg(REG_EXEC_LO));
        emit2(code, OP_s_and_b32, trips, any_sgpr(rng), constant(MOST_TRIPS - 1));
        if (step->has_middle)
            block->to_middle = emit_conditional(self, step, rng);
        block->top = code->count;
    } else if (step->shape == BLOCK_BRANCH) {
        block->to_middle = emit_conditional(self, step, rng);
    } else {
        emit(code, &step->inst);
        emit1(code, for_masks(self, OP_s_and_saveexec_b32, OP_s_and_saveexec_b64), saved_pair(step),
              reg(step->inst.sdst.code));
        block->to_middle = emit_branch(code, OP_s_cbranch_execz);
    }
    if (!step->has_middle && step->shape <= BLOCK_LANES)
        add_exit(block, block->to_middle);
}

static void emit_middle(emitter *self, const fuzz_step *step, open_block *block) {
    code_builder *code = &self->code;
    if (step->shape == BLOCK_BRANCH)
        add_exit(block, emit_branch(code, OP_s_branch));
    aim_branch(code, block->to_middle, code->count);
    if (step->shape == BLOCK_LANES)
        emit2(code, for_masks(self, OP_s_andn2_b32, OP_s_andn2_b64), reg(REG_EXEC_LO), saved_pair(step),
              reg(REG_EXEC_LO));
}

static void emit_close(emitter *self, const fuzz_step *step, open_block *block) {
    code_builder *code = &self->code;
    code_operand exec = reg(REG_EXEC_LO), trips = reg(S_TRIPS + step->depth);
    if (step->shape == BLOCK_CALL)
        emit1(code, OP_s_setpc_b64, IMPLIED, saved_pair(step));
    if (step->shape == BLOCK_LANES_LOOP) {
        emit(code, &step->inst);
        emit2(code, for_masks(self, OP_s_and_b32, OP_s_and_b64), exec, exec, reg(step->inst.sdst.code));
        add_exit(block, emit_branch(code, OP_s_cbranch_execz));
    }
    if (is_loop(step)) {
        emit2(code, OP_s_sub_u32, trips, trips, constant(1));
        aim_branch(code, emit_branch(code, OP_s_cbranch_scc0), block->top);
    }
    for (size_t i = 0; i < block->exit_count; i++)
        aim_branch(code, block->exits[i], code->count);
    if (step->shape == BLOCK_LANES || step->shape == BLOCK_LANES_LOOP)
        emit_mask_move(code, exec, saved_pair(step));
    block->is_open = false;
}

static void emit_step(emitter *self, const fuzz_step *step) {
    random_state rng = {step->seed};
    open_block *block = &self->blocks[step->depth % FUZZ_MAX_DEPTH];
    switch (step->kind) {
    case STEP_ALU: emit_alu(self, &step->inst); break;
    case STEP_RELATIVE: emit_relative(self, &step->inst, &rng); break;
    case STEP_MODE: emit_mode_change(self, &rng); break;
    case STEP_OWN_SLOT:
    case STEP_WAVE_SLOT:
    case STEP_GROUP_SLOT: emit_access(self, step, &rng); break;
    case STEP_OPEN: emit_open(self, step, block, &rng); break;
    case STEP_MIDDLE: emit_middle(self, step, block); break;
    case STEP_CLOSE: emit_close(self, step, block); break;
    case STEP_LEAVE:
        if (block->is_open)
            add_exit(block, emit_conditional(self, step, &rng));
        break;
    }
}

static emitter emit_program(const fuzz_program *program) {
    emitter self = {.code.target = program->target};
    for (size_t i = 0; i < program->step_count; i++)
        emit_step(&self, &program->steps[i]);
    if (self.code.count == 0)
        emit_immediate(&self.code, OP_s_nop, 0);
    return self;
}

void fuzz_find_registers(const fuzz_program *program, isa_registers *read, isa_registers *written) {
    code_builder code = emit_program(program).code;
    test_case test = {.target = program->target, .words = code.words, .word_count = code.count};
    for (isa_inst inst = {0}; case_next_instruction(&test, &inst);) {
        isa_add_reads(test.target, &inst, read);
        isa_add_writes(test.target, &inst, written);
    }
    free(code.words);
}

test_case fuzz_case(const fuzz_program *program, const char *name, memory_pool *pool) {
    emitter self = emit_program(program);
    case_run run = {.modes = pool_copy(pool, &program->mode, 1, sizeof program->mode),
                    .mode_count = 1,
                    .factors = pool_copy(pool, &program->rows, 1, sizeof program->rows),
                    .factor_count = 1};
    test_case test = case_blank(program->target);
    test.name = name;
    test.scope = program->scope;
    test.waves = program->waves;
    test.memory_bytes = self.uses_buffer ? CASE_DEFAULT_BYTES : 0;
    test.words = pool_adopt(pool, self.code.words);
    test.word_count = self.code.count;
    test.inputs = pool_copy(pool, program->inputs, program->input_count, sizeof(case_place));
    test.input_count = program->input_count;
    test.outputs = pool_copy(pool, program->outputs, program->output_count, sizeof(case_place));
    test.output_count = program->output_count;
    test.runs = pool_copy(pool, &run, 1, sizeof run);
    test.run_count = 1;
    return test;
}
