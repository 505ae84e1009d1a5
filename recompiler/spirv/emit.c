/* Instructions and structured control flow in the module's main function. */
#include "recompiler/spirv/writer.h"

spirv_id writer_const(writer *w, uint32_t bits) {
    return spirv_intern(&w->module, SpvOpConstant, w->types[IR_U32], &bits, 1);
}

static spirv_id declare_constant(writer *w, const ir_inst *inst) {
    if (inst->type == IR_U32)
        return writer_const(w, inst->imm);
    return spirv_intern(&w->module, inst->imm ? SpvOpConstantTrue : SpvOpConstantFalse, w->types[IR_BOOL],
                        NULL, 0);
}

spirv_id writer_id(writer *w, ir_value value) {
    if (!w->ids[value])
        w->ids[value] = declare_constant(w, &w->ir->insts[value]);
    return w->ids[value];
}

void writer_do(writer *w, SpvOp op, const uint32_t *operands, size_t count) {
    spirv_emit(&w->module, SECTION_MAIN, op, operands, count);
}

spirv_id writer_op(writer *w, SpvOp op, spirv_id type, const uint32_t *operands, size_t count) {
    uint32_t *words = spirv_extend(&w->module, SECTION_MAIN, 3 + count);
    words[0] = (uint32_t)(3 + count) << SpvWordCountShift | op;
    words[1] = type;
    for (size_t i = 0; i < count; i++)
        words[3 + i] = operands[i];
    return words[2] = writer_new_id(w);
}

spirv_id writer_word_op(writer *w, SpvOp op, const uint32_t *operands, size_t count) {
    return writer_op(w, op, w->types[IR_U32], operands, count);
}

spirv_id writer_call(writer *w, runtime_function function, const spirv_id *args, size_t count) {
    uint32_t operands[1 + IR_MAX_ARGS] = {spirv_link(&w->module, function)};
    for (size_t i = 0; i < count; i++)
        operands[1 + i] = args[i];
    ir_type result = ir_type_of_letter(runtime_functions[function].signature[0]);
    return writer_op(w, SpvOpFunctionCall, w->types[result], operands, 1 + count);
}

spirv_id writer_ballot(writer *w, spirv_id vote) {
    if (!w->ir->subgroup_holds_wave)
        return writer_call(w, RT_wave_ballot, WORDS(vote, w->lane));
    spirv_require(&w->module, SpvCapabilityGroupNonUniformBallot);
    spirv_id bits = writer_op(w, SpvOpGroupNonUniformBallot, w->types[IR_U128],
                              WORDS(writer_const(w, SpvScopeSubgroup), vote));
    return writer_op(w, SpvOpVectorShuffle, w->types[IR_U64], WORDS(bits, bits, 0, 1));
}

spirv_id writer_shuffle(writer *w, spirv_id value, spirv_id source) {
    if (!w->ir->subgroup_holds_wave)
        return writer_call(w, RT_wave_shuffle, WORDS(value, source, w->lane));
    spirv_require(&w->module, SpvCapabilityGroupNonUniformShuffle);
    return writer_word_op(w, SpvOpGroupNonUniformShuffle,
                          WORDS(writer_const(w, SpvScopeSubgroup), value, source));
}

static void begin_block(writer *w, spirv_id label) {
    writer_do(w, SpvOpLabel, &label, 1);
    w->label = label;
}

static void fall_into(writer *w, spirv_id label) {
    writer_do(w, SpvOpBranch, &label, 1);
    begin_block(w, label);
}

host_branch writer_if(writer *w, spirv_id condition, bool has_second_arm) {
    spirv_id first = writer_new_id(w), merge = writer_new_id(w);
    host_branch branch = {
        .other = has_second_arm ? writer_new_id(w) : merge, .merge = merge, .from[1] = w->label};
    writer_do(w, SpvOpSelectionMerge, WORDS(merge, SpvSelectionControlMaskNone));
    writer_do(w, SpvOpBranchConditional, WORDS(condition, first, branch.other));
    begin_block(w, first);
    return branch;
}

void writer_else(writer *w, host_branch *branch) {
    branch->from[0] = w->label;
    writer_do(w, SpvOpBranch, &branch->merge, 1);
    begin_block(w, branch->other);
}

void writer_end_if(writer *w, host_branch *branch) {
    branch->from[branch->other != branch->merge] = w->label;
    fall_into(w, branch->merge);
}

spirv_id writer_phi(writer *w, const host_branch *branch, spirv_id type, spirv_id first, spirv_id second) {
    return writer_op(w, SpvOpPhi, type, WORDS(first, branch->from[0], second, branch->from[1]));
}

host_loop writer_loop(writer *w) {
    host_loop loop = {.before = w->label};
    loop.header = writer_new_id(w);
    loop.latch = writer_new_id(w);
    loop.merge = writer_new_id(w);
    fall_into(w, loop.header);
    return loop;
}

void writer_loop_body(writer *w, const host_loop *loop) {
    writer_do(w, SpvOpLoopMerge, WORDS(loop->merge, loop->latch, SpvLoopControlMaskNone));
    fall_into(w, writer_new_id(w));
}

void writer_end_loop(writer *w, const host_loop *loop, spirv_id again) {
    fall_into(w, loop->latch);
    writer_do(w, SpvOpBranchConditional, WORDS(again, loop->header, loop->merge));
    begin_block(w, loop->merge);
}
