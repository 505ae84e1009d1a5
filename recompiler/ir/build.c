#include "recompiler/ir/build.h"

#include "recompiler/passes/passes.h"

static ir_value fold_or_append(ir_program *ir, const ir_inst *inst) {
    ir_value folded = ir->fold && inst->type != IR_VOID ? pass_fold(ir, inst) : 0;
    return folded ? folded : ir_append(ir, inst);
}

static ir_inst blank(ir_op op, unsigned arg_count) {
    return (ir_inst){.op = op, .type = ir_type_of_letter(ir_ops[op].signature[0]), .arg_count = arg_count};
}

ir_value ir_op0(ir_program *ir, ir_op op, uint32_t imm) {
    ir_inst inst = blank(op, 0);
    inst.imm = imm;
    return ir_append(ir, &inst);
}

ir_value ir_op1(ir_program *ir, ir_op op, ir_value a) {
    ir_inst inst = blank(op, 1);
    inst.arg[0] = a;
    return fold_or_append(ir, &inst);
}

ir_value ir_op2(ir_program *ir, ir_op op, ir_value a, ir_value b) {
    /* With constants always second, the folding rules need only one form each. */
    bool swap = (ir_ops[op].effects & IR_COMMUTES) && ir->insts[a].op == IR_CONST;
    ir_inst inst = blank(op, 2);
    inst.arg[0] = swap ? b : a;
    inst.arg[1] = swap ? a : b;
    return fold_or_append(ir, &inst);
}

ir_value ir_select(ir_program *ir, ir_value condition, ir_value if_true, ir_value if_false) {
    ir_inst inst = {.op = IR_SELECT,
                    .type = ir_type_of(ir, if_true),
                    .arg_count = 3,
                    .arg = {condition, if_true, if_false}};
    if (inst.type == IR_BOOL || inst.type == IR_U32)
        return fold_or_append(ir, &inst);

    /* SPIR-V 1.3 cannot choose between vectors by one boolean. */
    ir_value parts[4] = {0};
    for (unsigned i = 0; i < (inst.type == IR_U64 ? 2 : 4); i++) {
        ir_value true_part = ir_extract(ir, if_true, i);
        parts[i] = ir_select(ir, condition, true_part, ir_extract(ir, if_false, i));
    }
    return inst.type == IR_U64 ? ir_pair(ir, parts[0], parts[1]) : ir_quad(ir, parts);
}

ir_value ir_quad(ir_program *ir, const ir_value parts[4]) {
    ir_inst inst = blank(IR_QUAD, 4);
    for (unsigned i = 0; i < 4; i++)
        inst.arg[i] = parts[i];
    return ir_append(ir, &inst);
}

ir_value ir_extract(ir_program *ir, ir_value pair_or_quad, uint32_t index) {
    ir_inst inst = blank(IR_EXTRACT, 1);
    inst.arg[0] = pair_or_quad;
    inst.imm = index;
    return fold_or_append(ir, &inst);
}

ir_value ir_call_with(ir_program *ir, runtime_function function, const ir_value *args) {
    const char *signature = runtime_functions[function].signature;
    ir_inst inst = {.op = IR_CALL, .type = ir_type_of_letter(signature[0]), .imm = function};
    for (unsigned i = 0; signature[2 + i] && i < IR_MAX_ARGS; i++)
        inst.arg[inst.arg_count++] = args[i];
    return ir_append(ir, &inst);
}

ir_value ir_loop_phi(ir_program *ir, ir_value on_entry, bool uniform) {
    ir_inst inst = {
        .op = IR_LOOP_PHI, .type = ir_type_of(ir, on_entry), .arg_count = 2, .arg = {on_entry, on_entry}};
    ir_value phi = ir_append(ir, &inst);
    ir->insts[phi].lane_step = uniform ? 0 : IR_ANY_STEP;
    return phi;
}

void ir_fault(ir_program *ir, wc_fault fault, ir_value condition) {
    if (condition != IR_FALSE)
        ir_append(ir, &(ir_inst){.op = IR_FAULT, .imm = fault, .arg_count = 1, .arg = {condition}});
}
