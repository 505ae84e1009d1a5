/* From the state that a case leaves to its output records. Every lane that holds a row stores every output,
 * so a scalar that differs between lanes shows. */
#include "harness/program/wrapper.h"

static void save_state(wrapper_plan *plan) {
    code_builder *code = &plan->code;
    const record_table *outputs = &plan->program->outputs;
    if (has_place(outputs, (case_place){PLACE_SCALAR, REG_SCC}))
        emit2(code, OP_s_cselect_b32, own_sgpr(plan, OWN_SCC), constant(1), constant(0));
    if (has_place(outputs, (case_place){PLACE_LANE_BIT, REG_EXEC_LO}) ||
        has_place(outputs, (case_place){PLACE_SCALAR, REG_EXEC_LO}))
        emit_mask_move(code, own_sgpr(plan, OWN_EXEC), reg(REG_EXEC_LO));
    if (has_place(outputs, (case_place){PLACE_SCALAR, REG_EXEC_HI}))
        emit1(code, OP_s_mov_b32, own_sgpr(plan, OWN_EXEC + 1), reg(REG_EXEC_HI));
}

static void recover_descriptor(wrapper_plan *plan) {
    code_builder *code = &plan->code;
    const uint32_t *descriptor = &plan->program->guest.user_sgprs[USER_OUTPUTS];
    emit1(code, OP_v_readfirstlane_b32, own_sgpr(plan, OWN_OUTPUTS), own_vgpr(plan, OWN_VALUE));
    emit1(code, OP_v_readfirstlane_b32, own_sgpr(plan, OWN_OUTPUTS + 1), own_vgpr(plan, OWN_ADDRESS));
    emit1(code, OP_s_mov_b32, own_sgpr(plan, OWN_OUTPUTS + 2), constant(descriptor[2]));
    emit1(code, OP_s_mov_b32, own_sgpr(plan, OWN_OUTPUTS + 3), constant(descriptor[3]));
    /* GCN leaves it to the code to wait between a vector write of an SGPR and its use in a descriptor. */
    emit_immediate(code, OP_s_nop, 4);
}

static void recover_offset(wrapper_plan *plan) {
    code_builder *code = &plan->code;
    code_operand row = own_vgpr(plan, OWN_OUTPUT_OFFSET);
    emit1(code, OP_v_mov_b32, row, own_sgpr(plan, OWN_WAVE_ROW));
    if (plan->program->rows_per_group > 1) {
        emit2(code, OP_v_mbcnt_lo_u32_b32, row, constant(-1U), row);
        if (code->target.wave_size == 64)
            emit2(code, OP_v_mbcnt_hi_u32_b32, row, constant(-1U), row);
    }
    emit_record_offset(plan, &plan->program->outputs, row, row);
}

static void store_registers(wrapper_plan *plan) {
    const record_table *outputs = &plan->program->outputs;
    for (size_t slot = 0; slot < outputs->count; slot++) {
        case_place place = outputs->places[slot];
        code_operand value = place.kind == PLACE_VGPR ? vgpr(place.index) : own_vgpr(plan, OWN_VALUE);
        if (place.kind == PLACE_SCALAR)
            emit1(&plan->code, OP_v_mov_b32, value, waiting_place(plan, place.index));
        else if (place.kind == PLACE_LANE_BIT)
            emit3(&plan->code, OP_v_cndmask_b32, value, constant(0), constant(1),
                  waiting_place(plan, place.index));
        if (is_register(place.kind))
            emit_record_access(plan, OP_buffer_store_dword, value, slot, constant(0));
    }
}

void emit_epilogue(wrapper_plan *plan) {
    emit_settle(plan, false);
    save_state(plan);
    emit_row_lanes(plan);
    if (!plan->sgprs_survive)
        recover_descriptor(plan);
    if (!plan->vgprs_survive)
        recover_offset(plan);
    store_registers(plan);
    emit_share_outputs(plan);
    emit_immediate(&plan->code, OP_s_endpgm, 0);
}
