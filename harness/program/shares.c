/* The wrapper's dealings with the data shares, LDS and GDS. */
#include "harness/program/wrapper.h"

#include "harness/support/memory.h"

#include <stdlib.h>

static void emit_share_limit(wrapper_plan *plan, place_kind kind) {
    if (kind == PLACE_GDS || plan->code.target.isa == WC_GFX700)
        emit1(&plan->code, OP_s_mov_b32, reg(REG_M0),
              constant(kind == PLACE_GDS ? plan->test->gds_bytes : -1U));
}

/* Of OWN_VALUE, at OWN_ADDRESS plus the place's offset. */
static void emit_share_access(wrapper_plan *plan, isa_opcode opcode, case_place place) {
    isa_inst inst = isa_blank(plan->code.target, opcode);
    set_operand(&inst, opcode == OP_ds_read_b32 ? &inst.dst : &inst.src[1], own_vgpr(plan, OWN_VALUE));
    set_operand(&inst, &inst.src[0], own_vgpr(plan, OWN_ADDRESS));
    inst.memory.gds = place.kind == PLACE_GDS;
    inst.immediate = (int32_t)place.index;
    emit(&plan->code, &inst);
}

static void end_counted_loop(wrapper_plan *plan, size_t top, uint32_t step, uint32_t end) {
    code_builder *code = &plan->code;
    code_operand counter = own_sgpr(plan, OWN_COUNTER);
    emit2(code, OP_s_add_u32, counter, counter, constant(step));
    emit2(code, OP_s_cmp_lt_u32, IMPLIED, counter, constant(end));
    size_t again = emit_branch(code, OP_s_cbranch_scc1);
    aim_branch(code, again, top);
}

/* Loops count dwords, and shift last, so that a recompiler sees the alignment. */
static size_t begin_counted_loop(wrapper_plan *plan) {
    emit1(&plan->code, OP_s_mov_b32, own_sgpr(plan, OWN_COUNTER), constant(0));
    return plan->code.count;
}

static void zero_share(wrapper_plan *plan, place_kind kind, uint32_t dwords) {
    code_builder *code = &plan->code;
    code_operand address = own_vgpr(plan, OWN_ADDRESS);
    uint32_t threads = plan->program->guest.threads[0];
    emit_share_limit(plan, kind);
    emit1(code, OP_v_mov_b32, own_vgpr(plan, OWN_VALUE), constant(0));
    size_t top = begin_counted_loop(plan);
    emit_vector_add(plan, address, own_sgpr(plan, OWN_COUNTER), vgpr(0));
    if (dwords % threads)
        emit2(code, OP_v_min_u32, address, constant(dwords - 1), address);
    emit2(code, OP_v_lshlrev_b32, address, constant(2), address);
    emit_share_access(plan, OP_ds_write_b32, (case_place){kind, 0});
    end_counted_loop(plan, top, threads, dwords);
    emit_settle(plan, true);
}

void emit_share_zeroing(wrapper_plan *plan) {
    if (plan->program->guest.lds_bytes)
        zero_share(plan, PLACE_LDS, plan->program->guest.lds_bytes / 4);
    if (plan->traits.uses_gds && plan->test->gds_bytes)
        zero_share(plan, PLACE_GDS, plan->test->gds_bytes / 4);
}

/* Between a record and a share, `record_offset` and `share_offset` bytes past the slot and the place. */
static void copy_dword(wrapper_plan *plan, const record_table *table, size_t slot, code_operand record_offset,
                       case_place place, code_operand share_offset) {
    code_operand value = own_vgpr(plan, OWN_VALUE);
    emit1(&plan->code, OP_v_mov_b32, own_vgpr(plan, OWN_ADDRESS), share_offset);
    if (table == &plan->program->inputs) {
        emit_record_access(plan, OP_buffer_load_dword, value, slot, record_offset);
        emit_settle(plan, false);
        emit_share_access(plan, OP_ds_write_b32, place);
        emit_settle(plan, false);
    } else {
        emit_share_access(plan, OP_ds_read_b32, place);
        emit_settle(plan, false);
        emit_record_access(plan, OP_buffer_store_dword, value, slot, record_offset);
    }
}

/* `dst` becomes four times dwords[counter]. It takes a select for each break in their sequence. */
static void look_up_offset(wrapper_plan *plan, code_operand dst, const uint32_t *dwords, uint32_t count) {
    code_builder *code = &plan->code;
    code_operand counter = own_sgpr(plan, OWN_COUNTER);
    emit1(code, OP_s_mov_b32, dst, constant(dwords[0]));
    for (uint32_t i = 1; i < count; i++) {
        if (dwords[i] == dwords[i - 1] + 1)
            continue;
        emit2(code, OP_s_cmp_lt_u32, IMPLIED, counter, constant(i));
        emit2(code, OP_s_cselect_b32, dst, dst, constant(dwords[i] - i));
    }
    emit2(code, OP_s_add_u32, dst, dst, counter);
    emit2(code, OP_s_lshl_b32, dst, dst, constant(2));
}

/* More than a few places are copied in a loop, since drivers take long to compile each access. */
static void copy_share(wrapper_plan *plan, const record_table *table, place_kind kind) {
    enum { LEAST_FOR_A_LOOP = 3 };
    uint32_t *slots = allocate(table->count, sizeof *slots), *dwords = allocate(table->count, sizeof *dwords),
             count = 0;
    for (uint32_t slot = 0; slot < table->count; slot++) {
        slots[count] = slot;
        dwords[count] = table->places[slot].index / 4;
        count += table->places[slot].kind == kind;
    }
    if (count > 0)
        emit_share_limit(plan, kind);
    if (count < LEAST_FOR_A_LOOP) {
        for (uint32_t i = 0; i < count; i++)
            copy_dword(plan, table, slots[i], constant(0), table->places[slots[i]], constant(0));
    } else {
        code_operand record_offset = own_sgpr(plan, OWN_TEMPORARY),
                     share_offset = own_sgpr(plan, OWN_SHARE_OFFSET);
        size_t top = begin_counted_loop(plan);
        look_up_offset(plan, record_offset, slots, count);
        look_up_offset(plan, share_offset, dwords, count);
        copy_dword(plan, table, 0, record_offset, (case_place){kind, 0}, share_offset);
        end_counted_loop(plan, top, 1, count);
    }
    free(slots);
    free(dwords);
}

static void copy_shares(wrapper_plan *plan, const record_table *table) {
    copy_share(plan, table, PLACE_LDS);
    copy_share(plan, table, PLACE_GDS);
}

static bool has_shares(const record_table *table) {
    return has_place_of_kind(table, PLACE_LDS) || has_place_of_kind(table, PLACE_GDS);
}

void emit_share_inputs(wrapper_plan *plan) {
    copy_shares(plan, &plan->program->inputs);
    if (has_shares(&plan->program->inputs))
        emit_settle(plan, true);
}

void emit_share_outputs(wrapper_plan *plan) {
    if (has_shares(&plan->program->outputs))
        emit_settle(plan, true);
    copy_shares(plan, &plan->program->outputs);
}
