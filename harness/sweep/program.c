#include "harness/sweep/program.h"

#include "harness/case/traits.h"
#include "harness/program/builder.h"
#include "harness/suite/form.h"

#include <sys/param.h>

enum {
    S_MEMORY = 0,
    S_GROUP = 4,
    S_OFFSET,
    S_LANE,
    S_FLAG,
    S_PLAIN = 16 /* where the plain form's s0 goes */
};
enum { V_THREAD, V_ADDRESS, V_INDEX, V_OPERANDS };
enum { BLOCK_BYTES = SWEEP_LANES * 16, BLOCKS_IN_REACH = 4 /* of an instruction's offset field */ };

static const uint64_t memory_address = 0x1200000000;

typedef struct sweep_writer {
    const sweep_domain *domain;
    code_builder code;
    unsigned results; /* their first VGPR */
} sweep_writer;

static isa_inst memory_access(const sweep_writer *writer, isa_opcode opcode, unsigned data) {
    isa_inst inst = isa_blank(writer->code.target, opcode);
    (inst.dst.type == TYPE_NONE ? &inst.src[1] : &inst.dst)->code = REG_V0 + data;
    inst.src[2].code = S_MEMORY;
    inst.src[3].code = REG_ZERO;
    return inst;
}

/* Loads or stores `dwords` registers of each lane. The lane is in V_ADDRESS and the wave in S_OFFSET; the
 * first wave's blocks are at byte `at`, and a wave has `lane_dwords` for each of its lanes. */
static void emit_transfer(sweep_writer *writer, isa_opcode opcode, size_t at, unsigned lane_dwords,
                          unsigned first, unsigned dwords) {
    code_builder *code = &writer->code;
    emit2(code, OP_v_lshlrev_b32, vgpr(V_ADDRESS), constant(4), vgpr(V_ADDRESS));
    emit2(code, OP_s_mul_i32, reg(S_OFFSET), reg(S_OFFSET), constant(lane_dwords / 4 * BLOCK_BYTES));
    for (unsigned block = 0; block < dwords / 4; block++) {
        if (block % BLOCKS_IN_REACH == 0)
            emit2(code, OP_s_add_u32, reg(S_OFFSET), reg(S_OFFSET),
                  constant(block ? BLOCKS_IN_REACH * BLOCK_BYTES : (uint32_t)at));
        isa_inst inst = memory_access(writer, opcode, first + 4 * block);
        inst.src[0].code = REG_V0 + V_ADDRESS;
        inst.src[3].code = S_OFFSET;
        inst.memory.offen = true;
        inst.immediate = (int32_t)(block % BLOCKS_IN_REACH * BLOCK_BYTES);
        emit(code, &inst);
    }
}

static void emit_loads(sweep_writer *writer) {
    const sweep_domain *domain = writer->domain;
    code_builder *code = &writer->code;
    unsigned sets = domain->sets_per_lane;
    for (unsigned i = 0; i < domain->source_count; i++) {
        unsigned first = sweep_operand_at(domain, 0, i);
        emit2(code, OP_s_and_b32, reg(S_LANE), reg(S_GROUP), constant(domain->sharing_waves - 1));
        emit2(code, OP_s_mul_i32, reg(S_LANE), reg(S_LANE), constant(i));
        emit2(code, OP_v_xor_b32, vgpr(V_ADDRESS), reg(S_LANE), vgpr(V_THREAD));
        emit2(code, OP_s_lshr_b32, reg(S_OFFSET), reg(S_GROUP),
              constant(__builtin_ctz(domain->sharing_waves)));
        emit_transfer(writer, OP_buffer_load_dwordx4, 4 * SWEEP_HEADER_WORDS + first / 4 * BLOCK_BYTES,
                      sets * domain->operand_dwords, V_OPERANDS + first, sets * domain->sources[i].dwords);
    }
    emit_wait(code);
}

static void emit_stores(sweep_writer *writer, unsigned dwords) {
    emit1(&writer->code, OP_v_mov_b32, vgpr(V_ADDRESS), vgpr(V_THREAD));
    emit1(&writer->code, OP_s_mov_b32, reg(S_OFFSET), reg(S_GROUP));
    emit_transfer(writer, OP_buffer_store_dwordx4, 4 * writer->domain->results_at, dwords, writer->results,
                  dwords);
}

/* The chunk's first index comes from memory, so that every chunk is the same program. */
static void emit_counting(sweep_writer *writer) {
    const sweep_domain *domain = writer->domain;
    code_builder *code = &writer->code;
    isa_inst load = memory_access(writer, OP_buffer_load_dword, V_INDEX);
    emit(code, &load);
    emit2(code, OP_s_mul_i32, reg(S_OFFSET), reg(S_GROUP), constant(SWEEP_LANES * domain->values_per_lane));
    emit2(code, OP_v_mul_u32_u24, vgpr(V_ADDRESS), constant(domain->values_per_lane), vgpr(V_THREAD));
    emit2(code, OP_v_or_b32, vgpr(V_ADDRESS), reg(S_OFFSET), vgpr(V_ADDRESS));
    emit_wait(code);
    emit2(code, OP_v_or_b32, vgpr(V_INDEX), vgpr(V_ADDRESS), vgpr(V_INDEX));
    if (domain->source_count == 2)
        emit2(code, OP_v_lshrrev_b32, vgpr(V_OPERANDS + 1), constant(16), vgpr(V_INDEX));
}

static unsigned operand_vgpr(const sweep_domain *domain, unsigned value, unsigned source) {
    return V_OPERANDS + sweep_operand_at(domain, value, source);
}

static void emit_vector_value(sweep_writer *writer, unsigned value) {
    const sweep_domain *domain = writer->domain;
    code_builder *code = &writer->code;
    isa_inst inst = domain->inst;
    unsigned result = writer->results + value * domain->result_dwords;
    code_operand flag = vgpr(result + inst.dst.dwords);
    if (domain->whole)
        emit2(code, OP_v_or_b32, vgpr(V_OPERANDS), constant(value), vgpr(V_INDEX));
    for (unsigned i = 0, slot = 0; i < domain->source_count; i++, slot++) {
        const isa_operand *operand = &domain->sources[i].operand;
        code_operand held = vgpr(operand_vgpr(domain, value, i));
        slot += slot < 3 && inst.src[slot].code == REG_LITERAL;
        if (operand->type == TYPE_MASK) {
            emit2(code, OP_v_cmp_ne_u32, reg(operand->code), constant(0), held);
            emit_immediate(code, OP_s_nop, 3); /* GCN's v_div_fmas does not wait for VCC */
        } else if (operand->code == inst.dst.code) {
            emit1(code, OP_v_mov_b32, vgpr(result), held);
        } else {
            inst.src[slot].code = held.code;
        }
    }
    if (inst.dst.type != TYPE_NONE)
        inst.dst.code = REG_V0 + result;
    emit(code, &inst);
    if (isa_opcodes[inst.opcode].flags & WRITES_EXEC) {
        emit1(code, OP_v_mov_b32, flag, constant(1));
        emit_mask_move(code, reg(REG_EXEC_LO), constant(-1U));
    } else if (domain->has_flag) {
        emit3(code, OP_v_cndmask_b32, flag, constant(0), constant(1), reg(inst.sdst.code));
    }
}

/* For the lane whose number is in M0. */
static void emit_scalar_value(sweep_writer *writer, unsigned value) {
    const sweep_domain *domain = writer->domain;
    code_builder *code = &writer->code;
    isa_inst inst = domain->inst;
    for (unsigned i = 0; i < domain->source_count; i++) {
        const sweep_source *source = &domain->sources[i];
        bool is_scc = source->operand.code == REG_SCC;
        unsigned first = is_scc ? S_FLAG : S_PLAIN + source->operand.code;
        unsigned held = domain->whole ? V_INDEX : operand_vgpr(domain, value, i);
        for (unsigned dword = 0; dword < source->dwords; dword++)
            emit2(code, OP_v_readlane_b32, reg(first + dword), vgpr(held + dword), reg(REG_M0));
        if (domain->whole)
            emit2(code, OP_s_or_b32, reg(first), reg(first), constant(value));
        if (is_scc)
            emit2(code, OP_s_cmp_lg_u32, IMPLIED, reg(S_FLAG), constant(0));
    }
    isa_operand *operands[] = {&inst.dst, &inst.src[0], &inst.src[1]};
    for (unsigned i = 0; i < 3; i++)
        operands[i]->code += form_is_register(operands[i]) ? S_PLAIN : 0;
    emit(code, &inst);
    emit2(code, OP_s_cselect_b32, reg(S_FLAG), constant(1), constant(0));
    for (unsigned dword = 0; dword < domain->result_dwords; dword++)
        emit2(code, OP_v_writelane_b32, vgpr(writer->results + value * domain->result_dwords + dword),
              reg(dword < inst.dst.dwords ? inst.dst.code + dword : S_FLAG), reg(REG_M0));
}

/* A scalar opcode takes the lanes' operands in turn. */
static void emit_scalar_loop(sweep_writer *writer) {
    code_builder *code = &writer->code;
    emit1(code, OP_s_mov_b32, reg(S_LANE), constant(SWEEP_LANES - 1));
    size_t top = code->count;
    emit1(code, OP_s_mov_b32, reg(REG_M0), reg(S_LANE));
    for (unsigned value = 0; value < writer->domain->values_per_lane; value++)
        emit_scalar_value(writer, value);
    emit2(code, OP_s_sub_u32, reg(S_LANE), reg(S_LANE), constant(1));
    aim_branch(code, emit_branch(code, OP_s_cbranch_scc0), top);
}

uint32_t *sweep_program(const sweep_domain *domain, backend_request *request) {
    unsigned loaded = domain->operand_dwords * domain->sets_per_lane;
    unsigned stored = domain->result_dwords * domain->values_per_lane;
    sweep_writer writer = {domain, {.target = domain->target}, V_OPERANDS + loaded};
    if (domain->whole)
        emit_counting(&writer);
    else
        emit_loads(&writer);
    if (form_is_scalar(domain->inst.opcode))
        emit_scalar_loop(&writer);
    else
        for (unsigned value = 0; value < domain->values_per_lane; value++)
            emit_vector_value(&writer, value);
    emit_stores(&writer, stored);
    emit_immediate(&writer.code, OP_s_endpgm, 0);

    *request = (backend_request){
        .guest = {.isa = domain->target.isa,
                  .code = writer.code.words,
                  .code_words = writer.code.count,
                  .wave_size = SWEEP_LANES,
                  .mode = domain->mode,
                  .threads = {SWEEP_LANES, 1, 1},
                  .vgpr_count = roundup(writer.results + stored, 8),
                  .user_sgpr_count = S_GROUP,
                  .user_sgprs = {(uint32_t)memory_address, (uint32_t)(memory_address >> 32),
                                 (uint32_t)(4 * domain->memory_words), raw_buffer_flags(domain->target.isa)},
                  .group_id_sgprs = 1,
                  .memory_address = memory_address},
        .address_sgprs = 1 << S_MEMORY,
        .memory_words = domain->memory_words,
        .input_words = domain->results_at,
    };
    return writer.code.words;
}
