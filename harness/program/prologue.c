/* From the state that a wave starts in to the state that a case asks for. Silicon zeroes nothing by itself.
 */
#include "harness/program/wrapper.h"

static bool rows_in_lanes(const wrapper_plan *plan) {
    return plan->program->rows_per_group > 1;
}

static bool has_scalar_loads(const wrapper_plan *plan) {
    return plan->program->body_count > 1 || has_place_of_kind(&plan->program->inputs, PLACE_SCALAR);
}

static void find_records(wrapper_plan *plan) {
    code_builder *code = &plan->code;
    const guest_program *program = plan->program;
    for (unsigned i = 0; i < 4; i += 2) {
        emit1(code, OP_s_mov_b64, own_sgpr(plan, OWN_INPUTS + i), reg(USER_INPUTS + i));
        emit1(code, OP_s_mov_b64, own_sgpr(plan, OWN_OUTPUTS + i), reg(USER_OUTPUTS + i));
    }
    code_operand wave_row = own_sgpr(plan, OWN_WAVE_ROW), row = own_vgpr(plan, OWN_VALUE);
    size_t rows = program->rows_per_group;
    if (rows & (rows - 1))
        emit2(code, OP_s_mul_i32, wave_row, reg(USER_GROUP), constant((uint32_t)rows));
    else
        emit2(code, OP_s_lshl_b32, wave_row, reg(USER_GROUP), constant((uint32_t)__builtin_ctzl(rows)));
    if (rows_in_lanes(plan))
        emit_vector_add(plan, row, wave_row, vgpr(0));
    else
        emit1(code, OP_v_mov_b32, row, wave_row);
    emit_record_offset(plan, &program->inputs, own_vgpr(plan, OWN_INPUT_OFFSET), row);
    emit_record_offset(plan, &program->outputs, own_vgpr(plan, OWN_OUTPUT_OFFSET), row);
    if (plan->test->waves > 1 && (has_scalar_loads(plan) || !plan->vgprs_survive))
        emit1(code, OP_v_readfirstlane_b32, wave_row, row);
}

/* The user SGPRs are overwritten from here on, so the buffer's address waits where EXEC will. */
static void build_descriptors(wrapper_plan *plan) {
    code_builder *code = &plan->code;
    code_operand low = own_sgpr(plan, OWN_EXEC), high = own_sgpr(plan, OWN_EXEC + 1);
    code_operand group = plan->program->fixed_descriptors ? constant(0) : reg(USER_GROUP);
    emit2(code, OP_s_mul_i32, low, group, constant(4 * (uint32_t)plan->program->buffer_stride));
    emit2(code, OP_s_add_u32, low, reg(USER_BUFFERS), low);
    emit2(code, OP_s_addc_u32, high, reg(USER_BUFFERS + 1), constant(0));
    for (size_t i = 0; i < descriptor_count_of(plan->test); i++) {
        case_descriptor descriptor = descriptor_of(plan->test, i);
        code_operand first = reg(descriptor.sgpr), second = reg(descriptor.sgpr + 1);
        emit2(code, OP_s_add_u32, first, low, constant(descriptor.at));
        emit2(code, OP_s_addc_u32, second, high, constant(0));
        if (descriptor.word_count == 8)
            emit2(code, OP_s_lshr_b64, first, first, constant(8));
        if (descriptor.words[0] || descriptor.words[1]) {
            emit2(code, OP_s_add_u32, first, first, constant(descriptor.words[0]));
            emit2(code, OP_s_addc_u32, second, second, constant(descriptor.words[1]));
        }
        for (unsigned word = 2; word < descriptor.word_count; word++)
            emit1(code, OP_s_mov_b32, reg(descriptor.sgpr + word), constant(descriptor.words[word]));
    }
}

/* The registers that get another value than 0 in every lane, and the wrapper's own. */
static isa_registers set_elsewhere(const wrapper_plan *plan) {
    isa_registers set = {0};
    const record_table *inputs = &plan->program->inputs;
    for (size_t i = 0; i < inputs->count; i++)
        if (inputs->places[i].kind != PLACE_VGPR || rows_in_lanes(plan))
            add_place_registers(plan->code.target, inputs->places[i], &set);
    for (size_t i = 0; i < descriptor_count_of(plan->test); i++)
        add_registers(&set, descriptor_of(plan->test, i).sgpr, descriptor_of(plan->test, i).word_count);
    add_registers(&set, plan->sgprs, OWN_SGPR_COUNT);
    for (size_t i = 0; i < OWN_VGPR_COUNT; i++)
        add_registers(&set, REG_V0 + plan->vgprs[i], 1);
    return set;
}

static void zero_registers(wrapper_plan *plan, unsigned first, unsigned count) {
    isa_registers skipped = set_elsewhere(plan);
    for (unsigned code = first; code < first + count; code++)
        if (isa_has_register(&plan->traits.observed, code) && !isa_has_register(&skipped, code))
            emit1(&plan->code, code >= REG_V0 ? OP_v_mov_b32 : OP_s_mov_b32, reg(code), constant(0));
}

/* From the record of the wave's first lane. */
static void load_scalar(wrapper_plan *plan, code_operand dst, size_t slot) {
    code_builder *code = &plan->code;
    code_operand offset = own_sgpr(plan, OWN_TEMPORARY);
    uint32_t shift = (uint32_t)__builtin_ctzl(plan->program->inputs.stride * 4);
    emit2(code, OP_s_lshl_b32, offset, own_sgpr(plan, OWN_WAVE_ROW), constant(shift));
    emit2(code, OP_s_add_u32, offset, offset, constant(4 * (uint32_t)slot));
    bool direct = dst.code < SGPR_COUNT;
    isa_inst load = isa_blank(code->target, OP_s_buffer_load_dword);
    set_operand(&load, &load.dst, direct ? dst : offset);
    set_operand(&load, &load.src[0], own_sgpr(plan, OWN_INPUTS));
    set_operand(&load, &load.src[1], offset);
    emit(code, &load);
    emit_settle(plan, false);
    if (!direct)
        emit1(code, OP_s_mov_b32, dst, offset);
}

static void load_registers(wrapper_plan *plan) {
    const record_table *inputs = &plan->program->inputs;
    for (size_t slot = 0; slot < inputs->count; slot++) {
        case_place place = inputs->places[slot];
        if (place.kind == PLACE_VGPR) {
            emit_record_access(plan, OP_buffer_load_dword, vgpr(place.index), slot, constant(0));
        } else if (place.kind == PLACE_SCALAR) {
            load_scalar(plan, waiting_place(plan, place.index), slot);
        } else if (place.kind == PLACE_LANE_BIT) {
            emit_record_access(plan, OP_buffer_load_dword, own_vgpr(plan, OWN_VALUE), slot, constant(0));
            emit_settle(plan, false);
            emit2(&plan->code, OP_v_cmp_ne_u32, waiting_place(plan, place.index), constant(0),
                  own_vgpr(plan, OWN_VALUE));
        }
    }
    if (plan->program->body_count > 1)
        load_scalar(plan, own_sgpr(plan, OWN_BODY), inputs->count);
    emit_settle(plan, false);
}

/* Zeroes the wrapper's VGPRs where the case can see them, or else has them carry the output descriptor. */
static void vacate_registers(wrapper_plan *plan) {
    code_builder *code = &plan->code;
    if (!plan->vgprs_survive) {
        emit_mask_move(code, reg(REG_EXEC_LO), constant(-1U));
        for (unsigned i = 0; i < OWN_VGPR_COUNT; i++)
            emit1(code, OP_v_mov_b32, own_vgpr(plan, i), constant(0));
        emit_row_lanes(plan);
    } else if (!plan->sgprs_survive) {
        emit1(code, OP_v_mov_b32, own_vgpr(plan, OWN_VALUE), own_sgpr(plan, OWN_OUTPUTS));
        emit1(code, OP_v_mov_b32, own_vgpr(plan, OWN_ADDRESS), own_sgpr(plan, OWN_OUTPUTS + 1));
    }
}

static void set_exec(wrapper_plan *plan) {
    code_builder *code = &plan->code;
    const record_table *inputs = &plan->program->inputs;
    bool low = has_place(inputs, (case_place){PLACE_SCALAR, REG_EXEC_LO});
    bool high = has_place(inputs, (case_place){PLACE_SCALAR, REG_EXEC_HI});
    if (has_place(inputs, (case_place){PLACE_LANE_BIT, REG_EXEC_LO}))
        emit_mask_move(code, reg(REG_EXEC_LO), own_sgpr(plan, OWN_EXEC));
    if (low)
        emit1(code, OP_s_mov_b32, reg(REG_EXEC_LO), own_sgpr(plan, OWN_EXEC));
    if (high)
        emit1(code, OP_s_mov_b32, reg(REG_EXEC_HI), own_sgpr(plan, OWN_EXEC + 1));
    if (code->target.wave_size == 32)
        zero_registers(plan, REG_EXEC_HI, 1);
}

void emit_prologue(wrapper_plan *plan) {
    find_records(plan);
    emit_share_zeroing(plan);
    if (plan->test->memory_bytes)
        build_descriptors(plan);
    if (compares_for_first_lane(plan))
        emit2(&plan->code, OP_v_cmp_eq_u32, own_sgpr(plan, OWN_FIRST_LANE), constant(0), vgpr(0));
    zero_registers(plan, REG_V0, plan->vgpr_count);
    if (!rows_in_lanes(plan))
        emit_row_lanes(plan);
    emit_share_inputs(plan);
    zero_registers(plan, REG_S0, REG_VCC_HI + 1);
    zero_registers(plan, REG_M0, 1);
    load_registers(plan);
    /* GCN works out VCCZ only when all of VCC is written at once. */
    if (plan->code.target.isa == WC_GFX700 && isa_has_register(&plan->traits.observed, REG_VCC_LO))
        emit1(&plan->code, OP_s_mov_b64, reg(REG_VCC_LO), reg(REG_VCC_LO));
    vacate_registers(plan);
    set_exec(plan);
}
