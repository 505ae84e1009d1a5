/* Chooses the wrapper's registers, and joins prologue, bodies and epilogue. */
#include "harness/program/wrapper.h"

#include <stdlib.h>
#include <sys/param.h>

enum { VGPR_LIMIT = REG_COUNT - REG_V0, THREAD_ID_VGPRS = 3 };

bool has_place(const record_table *table, case_place place) {
    return find_place(table->places, table->count, place) < table->count;
}

bool has_place_of_kind(const record_table *table, place_kind kind) {
    for (size_t i = 0; i < table->count; i++)
        if (table->places[i].kind == kind)
            return true;
    return false;
}

code_operand waiting_place(const wrapper_plan *plan, unsigned code) {
    if (code == REG_EXEC_LO || code == REG_EXEC_HI)
        return own_sgpr(plan, OWN_EXEC + code - REG_EXEC_LO);
    return code == REG_SCC ? own_sgpr(plan, OWN_SCC) : reg(code);
}

bool compares_for_first_lane(const wrapper_plan *plan) {
    return plan->program->rows_per_group == 1 && plan->sgprs_survive &&
           (plan->traits.uses_lds || plan->traits.uses_gds || plan->test->memory_bytes);
}

void emit_row_lanes(wrapper_plan *plan) {
    code_operand lanes = constant(plan->program->rows_per_group > 1 ? -1U : 1);
    emit_mask_move(&plan->code, reg(REG_EXEC_LO),
                   compares_for_first_lane(plan) ? own_sgpr(plan, OWN_FIRST_LANE) : lanes);
}

void emit_record_offset(wrapper_plan *plan, const record_table *table, code_operand dst, code_operand row) {
    emit2(&plan->code, OP_v_lshlrev_b32, dst, constant((uint32_t)__builtin_ctzl(table->stride * 4)), row);
}

void emit_record_access(wrapper_plan *plan, isa_opcode opcode, code_operand data, size_t slot,
                        code_operand further) {
    bool loads = opcode == OP_buffer_load_dword;
    isa_inst inst = isa_blank(plan->code.target, opcode);
    set_operand(&inst, loads ? &inst.dst : &inst.src[1], data);
    set_operand(&inst, &inst.src[0], own_vgpr(plan, loads ? OWN_INPUT_OFFSET : OWN_OUTPUT_OFFSET));
    set_operand(&inst, &inst.src[2], own_sgpr(plan, loads ? OWN_INPUTS : OWN_OUTPUTS));
    set_operand(&inst, &inst.src[3], further);
    inst.memory.offen = true;
    inst.immediate = (int32_t)slot * 4;
    emit(&plan->code, &inst);
}

void emit_vector_add(wrapper_plan *plan, code_operand dst, code_operand a, code_operand b) {
    emit2(&plan->code, plan->code.target.isa == WC_GFX700 ? OP_v_add_i32 : OP_v_add_nc_u32, dst, a, b);
}

void emit_settle(wrapper_plan *plan, bool all_waves) {
    if (plan->settled_at != plan->code.count)
        emit_immediate(&plan->code, OP_s_waitcnt, 0);
    plan->settled_at = plan->code.count;
    if (all_waves && plan->test->waves > 1)
        emit_immediate(&plan->code, OP_s_barrier, 0);
}

static bool choose_sgprs(wrapper_plan *plan, const isa_registers *taken) {
    enum { FIRST = 12, END = 104 }; /* past the user SGPRs, and short of gfx700's FLAT_SCRATCH */
    for (unsigned first = FIRST; first + OWN_SGPR_COUNT <= END; first += 4) {
        unsigned vacant = 0;
        while (vacant < OWN_SGPR_COUNT && !isa_has_register(taken, first + vacant))
            vacant++;
        plan->sgprs = first;
        if (vacant == OWN_SGPR_COUNT)
            return true;
    }
    return false;
}

static bool choose_vgprs(wrapper_plan *plan, const isa_registers *taken, unsigned limit) {
    unsigned found = 0;
    for (unsigned number = THREAD_ID_VGPRS; number < limit && found < OWN_VGPR_COUNT; number++)
        if (!isa_has_register(taken, REG_V0 + number))
            plan->vgprs[found++] = number;
    return found == OWN_VGPR_COUNT;
}

static isa_registers place_registers(const wrapper_plan *plan) {
    isa_registers set = {0};
    const record_table *tables[] = {&plan->program->inputs, &plan->program->outputs};
    for (size_t i = 0; i < 2; i++)
        for (size_t slot = 0; slot < tables[i]->count; slot++)
            add_place_registers(plan->code.target, tables[i]->places[slot], &set);
    for (size_t i = 0; i < descriptor_count_of(plan->test); i++)
        add_registers(&set, descriptor_of(plan->test, i).sgpr, descriptor_of(plan->test, i).word_count);
    return set;
}

static unsigned allocated_vgprs(const wrapper_plan *plan) {
    enum { GRANULE = 16, LEAST = 32 };
    unsigned needed = VGPR_LIMIT;
    while (needed > 0 && !isa_has_register(&plan->traits.named, REG_V0 + needed - 1))
        needed--;
    if (plan->test->vgprs)
        return MAX(plan->test->vgprs, needed);
    return MIN(VGPR_LIMIT, MAX(LEAST, roundup(needed + OWN_VGPR_COUNT, GRANULE)));
}

static bool choose_registers(wrapper_plan *plan) {
    const case_traits *traits = &plan->traits;
    plan->vgpr_count = allocated_vgprs(plan);
    bool vacant_sgprs = choose_sgprs(plan, &traits->named);
    bool vacant_vgprs = choose_vgprs(plan, &traits->named, plan->vgpr_count);
    plan->vgprs_survive = vacant_vgprs && !traits->relative_vgprs;
    /* With relative moves of both kinds nowhere is out of reach, and SGPRs that are not named must do. */
    plan->sgprs_survive = vacant_sgprs && !(traits->relative_sgprs && plan->vgprs_survive);
    isa_registers places = place_registers(plan);
    return (plan->sgprs_survive || plan->vgprs_survive) && (vacant_sgprs || choose_sgprs(plan, &places)) &&
           (vacant_vgprs || choose_vgprs(plan, &places, plan->vgpr_count));
}

static void emit_mode(code_builder *code, uint32_t mode) {
    enum { MODE_BITS_23_TO_0 = 1 | 23 << 11 };
    isa_inst inst = isa_blank(code->target, OP_s_setreg_imm32_b32);
    inst.immediate = (int16_t)MODE_BITS_23_TO_0;
    inst.literal = mode;
    emit(code, &inst);
}

/* Choosing a body takes SCC, so each sets it anew. */
static void emit_body(wrapper_plan *plan, const program_body *body) {
    code_builder *code = &plan->code;
    if (body->mode != plan->program->guest.mode)
        emit_mode(code, body->mode);
    if (isa_has_register(&plan->traits.observed, REG_SCC)) {
        bool given = has_place(&plan->program->inputs, (case_place){PLACE_SCALAR, REG_SCC});
        emit2(code, OP_s_cmp_lg_u32, IMPLIED, given ? own_sgpr(plan, OWN_SCC) : constant(0), constant(0));
    }
    for (unsigned i = 0; i < OWN_SGPR_COUNT && !plan->sgprs_survive; i++)
        emit1(code, OP_s_mov_b32, own_sgpr(plan, i), constant(0));
    /* GCN leaves it to the code to wait for the scalar registers that the prologue wrote. */
    if (code->target.isa == WC_GFX700)
        emit_immediate(code, OP_s_nop, 4);
    emit_words(code, body->test->words, body->test->word_count);
}

/* A tree of branches, since drivers limit how deep they nest. Each body sees the prologue's state untouched.
 */
static void emit_bodies(wrapper_plan *plan, size_t first, size_t end) {
    code_builder *code = &plan->code;
    if (end - first == 1) {
        emit_body(plan, &plan->program->bodies[first]);
        return;
    }
    size_t middle = first + (end - first) / 2;
    emit2(code, OP_s_cmp_lt_u32, IMPLIED, own_sgpr(plan, OWN_BODY), constant((uint32_t)middle));
    size_t to_second_half = emit_branch(code, OP_s_cbranch_scc0);
    emit_bodies(plan, first, middle);
    size_t to_end = emit_branch(code, OP_s_branch);
    aim_branch(code, to_second_half, code->count);
    emit_bodies(plan, middle, end);
    aim_branch(code, to_end, code->count);
}

bool wrap_bodies(guest_program *program, const case_traits *traits, diagnostic *error) {
    const test_case *test = program->bodies[0].test;
    wrapper_plan plan = {
        .code = {.target = test->target}, .program = program, .test = test, .traits = *traits};
    if (!choose_registers(&plan))
        return fail(
            error,
            "the wrapper needs %d aligned SGPRs from s12 on, and %d VGPRs from v3 on, that are neither "
            "inputs nor outputs; the code must leave one of the two kinds alone",
            OWN_SGPR_COUNT, OWN_VGPR_COUNT);
    emit_prologue(&plan);
    emit_bodies(&plan, 0, program->body_count);
    program->case_offset = 4 * (plan.code.count - test->word_count);
    emit_epilogue(&plan);
    program->guest.code = program->code = plan.code.words;
    program->guest.code_words = plan.code.count;
    program->guest.vgpr_count = plan.vgpr_count;
    return !plan.code.failed || fail(error, "the wrapper's %s cannot be encoded", plan.code.failed);
}
