/* Writes the IR's instructions, in order, as the module's main function. */
#include <spirv/unified1/GLSL.std.450.h>

#include "recompiler/spirv/spirv.h"
#include "recompiler/spirv/writer.h"

/* The operations that are one host instruction on the same operands. */
static const struct {
    uint16_t core, glsl;
} direct[IR_OP_COUNT] = {
    [IR_ADD] = {.core = SpvOpIAdd},
    [IR_SUB] = {.core = SpvOpISub},
    [IR_MUL] = {.core = SpvOpIMul},
    [IR_UDIV] = {.core = SpvOpUDiv},
    [IR_UMOD] = {.core = SpvOpUMod},
    [IR_UMIN] = {.glsl = GLSLstd450UMin},
    [IR_UMAX] = {.glsl = GLSLstd450UMax},
    [IR_AND] = {.core = SpvOpBitwiseAnd},
    [IR_OR] = {.core = SpvOpBitwiseOr},
    [IR_XOR] = {.core = SpvOpBitwiseXor},
    [IR_NOT] = {.core = SpvOpNot},
    [IR_BIT_COUNT] = {.core = SpvOpBitCount},
    [IR_BIT_REVERSE] = {.core = SpvOpBitReverse},
    [IR_LOWEST_BIT] = {.glsl = GLSLstd450FindILsb},
    [IR_HIGHEST_BIT] = {.glsl = GLSLstd450FindUMsb},
    [IR_EQ] = {.core = SpvOpIEqual},
    [IR_NE] = {.core = SpvOpINotEqual},
    [IR_ULT] = {.core = SpvOpULessThan},
    [IR_ULE] = {.core = SpvOpULessThanEqual},
    [IR_SLT] = {.core = SpvOpSLessThan},
    [IR_SLE] = {.core = SpvOpSLessThanEqual},
    [IR_BOTH] = {.core = SpvOpLogicalAnd},
    [IR_EITHER] = {.core = SpvOpLogicalOr},
    [IR_DIFFER] = {.core = SpvOpLogicalNotEqual},
    [IR_INVERT] = {.core = SpvOpLogicalNot},
    [IR_PAIR] = {.core = SpvOpCompositeConstruct},
    [IR_QUAD] = {.core = SpvOpCompositeConstruct},
};

/* SPIR-V leaves a shift by 32 or more undefined, although most drivers mask the count. */
static spirv_id shift(writer *w, SpvOp op, const ir_inst *inst) {
    const ir_inst *count = &w->ir->insts[inst->arg[1]];
    spirv_id count_id = count->op == IR_CONST && count->imm < 32 ? writer_id(w, inst->arg[1]) : 0;
    if (!count_id) {
        spirv_id mask = writer_const(w, 31);
        count_id = writer_word_op(w, SpvOpBitwiseAnd, WORDS(writer_id(w, inst->arg[1]), mask));
    }
    return writer_word_op(w, op, WORDS(writer_id(w, inst->arg[0]), count_id));
}

/* lavapipe 22 turns a choice between 1.0 and a zero into a conversion from bool, which gives the zero the
 * one's sign. Where their signs differ, the choice is made with the lowest bit of each flipped. */
static bool looks_like_a_conversion(const writer *w, const ir_value *arms) {
    const ir_inst *first = &w->ir->insts[arms[0]], *second = &w->ir->insts[arms[1]];
    return first->op == IR_CONST && second->op == IR_CONST && (first->imm ^ second->imm) == 0xbf800000;
}

static spirv_id arm_id(writer *w, const ir_value *arms, unsigned index) {
    return looks_like_a_conversion(w, arms) ? writer_const(w, w->ir->insts[arms[index]].imm ^ 1)
                                            : writer_id(w, arms[index]);
}

static spirv_id unflipped(writer *w, const ir_value *arms, spirv_id chosen) {
    return looks_like_a_conversion(w, arms)
               ? writer_word_op(w, SpvOpBitwiseXor, WORDS(chosen, writer_const(w, 1)))
               : chosen;
}

static spirv_id choose(writer *w, const ir_inst *inst, spirv_id condition) {
    const ir_value *arms = &inst->arg[1];
    spirv_id first = arm_id(w, arms, 0), second = arm_id(w, arms, 1);
    return unflipped(w, arms,
                     writer_op(w, SpvOpSelect, w->types[inst->type], WORDS(condition, first, second)));
}

static spirv_id high_product(writer *w, SpvOp op, const spirv_id *args) {
    spirv_id both = spirv_intern(&w->module, SpvOpTypeStruct, 0, WORDS(w->types[IR_U32], w->types[IR_U32]));
    return writer_word_op(w, SpvOpCompositeExtract, WORDS(writer_op(w, op, both, args, 2), 1));
}

/* SMin and SMax would do, but SPIRV-Tools' optimiser, which SwiftShader runs, folds them by their operands'
 * type, and that is unsigned here. */
static spirv_id signed_choice(writer *w, SpvOp first_wins, const spirv_id *args) {
    spirv_id choice = writer_op(w, first_wins, w->types[IR_BOOL], args, 2);
    return writer_word_op(w, SpvOpSelect, WORDS(choice, args[0], args[1]));
}

static spirv_id memory_bytes(writer *w) {
    spirv_id words = writer_word_op(w, SpvOpArrayLength, WORDS(w->spaces[IR_MEMORY].variable, 0));
    return writer_word_op(w, SpvOpShiftLeftLogical, WORDS(words, writer_const(w, 2)));
}

/* Returns the result's id, or 0 if it has none. */
static spirv_id write_operation(writer *w, const ir_inst *inst) {
    if (ir_ops[inst->op].bytes)
        return writer_access(w, inst);
    /* The two words before the operands are for an extended instruction. */
    spirv_id words[2 + IR_MAX_ARGS] = {SPIRV_GLSL, direct[inst->op].glsl}, *args = words + 2;
    for (unsigned i = 0; i < inst->arg_count; i++)
        args[i] = writer_id(w, inst->arg[i]);
    if (direct[inst->op].core)
        return writer_op(w, direct[inst->op].core, w->types[inst->type], args, inst->arg_count);
    if (direct[inst->op].glsl)
        return writer_word_op(w, SpvOpExtInst, words, 2 + inst->arg_count);

    switch (inst->op) {
    case IR_CALL: return writer_call(w, inst->imm, args, inst->arg_count);
    case IR_SELECT: return choose(w, inst, args[0]);
    case IR_SHL: return shift(w, SpvOpShiftLeftLogical, inst);
    case IR_SHR: return shift(w, SpvOpShiftRightLogical, inst);
    case IR_SAR: return shift(w, SpvOpShiftRightArithmetic, inst);
    case IR_SMIN: return signed_choice(w, SpvOpSLessThan, args);
    case IR_SMAX: return signed_choice(w, SpvOpSGreaterThan, args);
    case IR_UMUL_HI: return high_product(w, SpvOpUMulExtended, args);
    case IR_SMUL_HI: return high_product(w, SpvOpSMulExtended, args);
    case IR_EXTRACT: return writer_word_op(w, SpvOpCompositeExtract, WORDS(args[0], inst->imm));
    case IR_BALLOT: return writer_ballot(w, args[0]);
    case IR_SHUFFLE: return writer_shuffle(w, args[0], args[1]);
    case IR_LANE: return w->lane;
    case IR_WAVE: return writer_built_in(w, SpvBuiltInSubgroupId);
    case IR_GROUP_ID:
        return writer_word_op(w, SpvOpCompositeExtract,
                              WORDS(writer_built_in(w, SpvBuiltInWorkgroupId), inst->imm));
    case IR_PUSHED: return writer_push_constant(w, inst->imm);
    case IR_MEMORY_BYTES: return memory_bytes(w);
    case IR_WAVE_BARRIER:
        writer_barrier(w, w->ir->subgroup_holds_wave ? SpvScopeSubgroup : SpvScopeWorkgroup);
        break;
    case IR_GROUP_BARRIER: writer_barrier(w, SpvScopeWorkgroup); break;
    case IR_FAULT: writer_fault(w, inst->imm, args[0]); break;
    default: /* IR_FENCE and IR_INVALIDATE */
        if (w->talks_across_groups)
            writer_fence(w);
    }
    return 0;
}

/* The load is atomic so that it counts as an effect. */
static spirv_id unknown_zero(writer *w) {
    spirv_id pointer = writer_pointer(w, &w->work, writer_const(w, WORK_ZERO));
    return writer_word_op(w, SpvOpAtomicLoad, WORDS(pointer, w->work.scope, w->zero));
}

static const ir_inst *write_sequence(writer *w, const ir_inst *inst);

static const ir_inst *skip_blanks(const writer *w, const ir_inst *inst) {
    while (inst < w->ir->insts + w->ir->count && (inst->op == IR_NOP || inst->op == IR_CONST))
        inst++;
    return inst;
}

static bool is_at(const writer *w, const ir_inst *inst, ir_op op) {
    return inst < w->ir->insts + w->ir->count && inst->op == op;
}

static const ir_inst *write_branch(writer *w, const ir_inst *inst) {
    host_branch branch = writer_if(w, writer_id(w, inst->arg[0]), true);
    inst = write_sequence(w, inst + 1);
    writer_else(w, &branch);
    inst = write_sequence(w, inst + 1);
    writer_end_if(w, &branch);
    const ir_inst *phi = inst;
    while (is_at(w, inst = skip_blanks(w, inst + 1), IR_PHI)) {
        spirv_id first = arm_id(w, inst->arg, 0), second = arm_id(w, inst->arg, 1);
        w->ids[inst - w->ir->insts] = writer_phi(w, &branch, w->types[inst->type], first, second);
    }
    while (is_at(w, phi = skip_blanks(w, phi + 1), IR_PHI))
        w->ids[phi - w->ir->insts] = unflipped(w, phi->arg, w->ids[phi - w->ir->insts]);
    return inst;
}

static const ir_inst *write_loop(writer *w, const ir_inst *inst) {
    host_loop loop = writer_loop(w);
    const ir_inst *phis = inst + 1;
    uint32_t patch_at = w->module.sections[SECTION_MAIN].count;
    enum { PHI_WORDS = 7, CARRIED_WORD = 5 };
    while (is_at(w, inst = skip_blanks(w, inst + 1), IR_LOOP_PHI))
        w->ids[inst - w->ir->insts] = writer_op(
            w, SpvOpPhi, w->types[inst->type], WORDS(writer_id(w, inst->arg[0]), loop.before, 0, loop.latch));
    writer_loop_body(w, &loop);
    inst = write_sequence(w, inst);
    for (phis = skip_blanks(w, phis); phis->op == IR_LOOP_PHI;
         phis = skip_blanks(w, phis + 1), patch_at += PHI_WORDS) {
        spirv_id carried = writer_id(w, phis->arg[1]);
        w->module.sections[SECTION_MAIN].words[patch_at + CARRIED_WORD] = carried;
    }

    /* A driver would drop an endless loop that it saw to be one, or the check for cut loops behind it. */
    spirv_id again = inst->arg[0] == IR_TRUE
                         ? writer_op(w, SpvOpIEqual, w->types[IR_BOOL], WORDS(unknown_zero(w), w->zero))
                         : writer_id(w, inst->arg[0]);
    writer_end_loop(w, &loop, again);
    return inst + 1;
}

/* Writes up to the end of the arm, the loop or the program, and returns that end. */
static const ir_inst *write_sequence(writer *w, const ir_inst *inst) {
    const char *note = NULL;
    while (inst < w->ir->insts + w->ir->count) {
        switch (inst->op) {
        case IR_ELSE:
        case IR_END_IF:
        case IR_END_LOOP: return inst;
        case IR_IF: inst = write_branch(w, inst); continue;
        case IR_LOOP: inst = write_loop(w, inst); continue;
        case IR_NOTE: note = w->ir->notes[inst->imm]; break;
        case IR_NOP:
        case IR_CONST: break;
        default:
            w->ids[inst - w->ir->insts] = write_operation(w, inst);
            if (note && inst->type != IR_VOID && inst->op != IR_LANE)
                spirv_name(&w->module, w->ids[inst - w->ir->insts], note);
        }
        inst++;
    }
    return inst;
}

static void survey(writer *w) {
    for (const ir_inst *inst = w->ir->insts; inst < w->ir->insts + w->ir->count; inst++) {
        w->uses_op[inst->op] = true;
        if (!ir_ops[inst->op].bytes)
            continue;
        w->uses_space[inst->space] = true;
        w->uses_lock[inst->space] |= inst->op == IR_UPDATE64;
        w->talks_across_groups |=
            (ir_effects(inst) & IR_ATOMIC) && (inst->space == IR_MEMORY || inst->space == IR_GDS);
    }
}

static void declare_types(writer *w) {
    spirv_module *module = &w->module;
    spirv_id word = w->types[IR_U32] = spirv_intern(module, SpvOpTypeInt, 0, WORDS(32, 0));
    w->types[IR_VOID] = spirv_intern(module, SpvOpTypeVoid, 0, NULL, 0);
    w->types[IR_BOOL] = spirv_intern(module, SpvOpTypeBool, 0, NULL, 0);
    w->types[IR_U64] = spirv_intern(module, SpvOpTypeVector, 0, WORDS(word, 2));
    w->types[IR_U128] = spirv_intern(module, SpvOpTypeVector, 0, WORDS(word, 4));
    w->zero = writer_const(w, 0);
}

static spirv_id begin_main(writer *w) {
    spirv_id type = spirv_intern(&w->module, SpvOpTypeFunction, 0, &w->types[IR_VOID], 1);
    spirv_id main = writer_op(w, SpvOpFunction, w->types[IR_VOID], WORDS(SpvFunctionControlMaskNone, type));
    spirv_name(&w->module, main, "main");
    w->label = writer_new_id(w);
    writer_do(w, SpvOpLabel, &w->label, 1);
    writer_lay_out_memory(w);

    if (w->ir->subgroup_holds_wave) {
        spirv_require(&w->module, SpvCapabilityGroupNonUniform);
        w->lane = writer_built_in(w, SpvBuiltInSubgroupLocalInvocationId);
    } else {
        w->lane = writer_built_in(w, SpvBuiltInLocalInvocationIndex);
        if (w->uses_op[IR_BALLOT] || w->uses_op[IR_SHUFFLE] || w->uses_op[IR_UPDATE64])
            writer_call(w, RT_wave_begin, &w->lane, 1);
    }
    if (w->uses_lock[IR_LDS])
        writer_open_lds_locks(w);
    return main;
}

static void end_main(writer *w) {
    if (w->uses_op[IR_LOOP] || w->uses_op[IR_UPDATE] || w->uses_op[IR_UPDATE64])
        writer_fault(w, WC_FAULT_LOOP_CUT, writer_call(w, RT_loops_were_cut, WORDS(unknown_zero(w))));
    writer_do(w, SpvOpReturn, NULL, 0);
    writer_do(w, SpvOpFunctionEnd, NULL, 0);
}

void spirv_write(const ir_program *ir, const wc_options *options, wc_shader *shader) {
    writer w = {.ir = ir,
                .options = options,
                .shader = shader,
                .ids = arena_take_zeroed(ir->pool, ir->count, sizeof *w.ids)};
    spirv_init(&w.module, ir->pool, options->debug_names);
    w.module.features = ir->features;
    survey(&w);
    declare_types(&w);
    spirv_id main = begin_main(&w);
    write_sequence(&w, ir->insts);
    end_main(&w);
    writer_preamble(&w, main);
    spirv_finish(&w.module, shader);
}
