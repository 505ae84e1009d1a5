/* The wrapper's dealings with the data shares, LDS and GDS. */
#include "harness/program/wrapper.h"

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

static void copy_dword(wrapper_plan *plan, const record_table *table, size_t slot, code_operand further) {
    code_operand value = own_vgpr(plan, OWN_VALUE);
    emit1(&plan->code, OP_v_mov_b32, own_vgpr(plan, OWN_ADDRESS), further);
    if (table == &plan->program->inputs) {
        emit_record_access(plan, OP_buffer_load_dword, value, slot, further);
        emit_settle(plan, false);
        emit_share_access(plan, OP_ds_write_b32, table->places[slot]);
        emit_settle(plan, false);
    } else {
        emit_share_access(plan, OP_ds_read_b32, table->places[slot]);
        emit_settle(plan, false);
        emit_record_access(plan, OP_buffer_store_dword, value, slot, further);
    }
}

/* Copies the place in `slot`, or in a loop all that follow on from it, since drivers take long to compile
 * each access. Returns how many. */
static size_t copy_stretch(wrapper_plan *plan, const record_table *table, size_t slot) {
    enum { LEAST_FOR_A_LOOP = 3 };
    uint32_t count = 1;
    while (slot + count < table->count &&
           find_place(&table->places[slot + count], 1, place_after(table->places[slot], count)) == 0)
        count++;
    if (count < LEAST_FOR_A_LOOP) {
        copy_dword(plan, table, slot, constant(0));
        return 1;
    }
    size_t top = begin_counted_loop(plan);
    emit2(&plan->code, OP_s_lshl_b32, own_sgpr(plan, OWN_TEMPORARY), own_sgpr(plan, OWN_COUNTER),
          constant(2));
    copy_dword(plan, table, slot, own_sgpr(plan, OWN_TEMPORARY));
    end_counted_loop(plan, top, 1, count);
    return count;
}

static void copy_shares(wrapper_plan *plan, const record_table *table) {
    for (place_kind kind = PLACE_LDS; kind <= PLACE_GDS; kind++) {
        if (has_place_of_kind(table, kind))
            emit_share_limit(plan, kind);
        for (size_t slot = 0; slot < table->count;)
            slot += table->places[slot].kind == kind ? copy_stretch(plan, table, slot) : 1;
    }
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
