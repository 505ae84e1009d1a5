/* Where the profile allows it, float operations go to the host's own instructions. */
#include "recompiler/passes/passes.h"
#include "recompiler/translate/vector.h"

/* The execution modes, of those that the device has, which say what MODE says. */
static uint32_t float_controls(const wc_profile *profile, uint32_t mode) {
    static const uint32_t by_rounding[4] = {WC_FEATURE_ROUND_NEAREST_F32, 0, 0, WC_FEATURE_ROUND_TO_ZERO_F32};
    static const uint32_t by_denormals[4] = {WC_FEATURE_FLUSH_DENORMALS_F32, 0, 0,
                                             WC_FEATURE_KEEP_DENORMALS_F32};
    if (!wc_profile_allows(profile, WC_LOWERING_FLOAT_CONTROLS, mode))
        return 0;
    return profile->features &
           (by_rounding[mode & 3] | by_denormals[mode >> 4 & 3] | WC_FEATURE_KEEP_ZERO_INF_NAN_F32);
}

/* Execution modes hold for a whole module, and a lowering is proven only under the ones that go with its
 * MODE. So the first to be used decides, and one that needs others gives way to exact code. */
static bool claim_controls(translator *t, uint32_t controls) {
    if (t->lowerings)
        return t->ir->features == controls;
    t->ir->features = controls;
    t->lowerings |= (uint32_t)(controls != 0) << WC_LOWERING_FLOAT_CONTROLS;
    return true;
}

bool tr_lowers(translator *t, wc_lowering lowering, uint32_t ignored) {
    const wc_profile *profile = &t->options->profile;
    if (!profile->lowering_modes[lowering])
        return false;

    uint32_t mode;
    if (!ir_known(t->ir, tr_mode(t, MODE_ARITHMETIC & ~ignored), &mode) ||
        !wc_profile_allows(profile, lowering, mode))
        return false;
    /* `qualify` tries a class with the other bits of MODE at their defaults. */
    uint32_t class_bits = wc_describe_lowering(lowering)->mode_bits;
    mode = (mode & class_bits) | (WC_MODE_DEFAULT & ~class_bits);
    if (!claim_controls(t, float_controls(profile, mode)))
        return false;
    t->lowerings |= 1U << lowering;
    return true;
}

/* The value before any change of its sign. */
static const ir_inst *before_signs(const ir_program *ir, ir_value value) {
    const ir_inst *inst = &ir->insts[value];
    uint32_t bits;
    while ((inst->op == IR_XOR || inst->op == IR_AND) && ir_known(ir, inst->arg[1], &bits) &&
           bits == (inst->op == IR_XOR ? 1U << 31 : INT32_MAX))
        inst = &ir->insts[inst->arg[0]];
    return inst;
}

/* Whether no driver can know anything of the value: it comes from memory or from host arithmetic. */
static bool is_opaque(const ir_program *ir, ir_value value) {
    const ir_inst *inst = before_signs(ir, value);
    if (inst->op == IR_CALL)
        return ir_is_f32_guard(inst) || inst->imm == RT_host_f32_from_integer;
    return ir_effects(inst) & IR_READS;
}

/* Mixes in a word that is 0 unless guest memory is empty. To a driver, each `variant` is another one. */
static ir_value with_unknown_zero(ir_program *ir, ir_value word, unsigned variant) {
    ir_value lowest = ir_op1(ir, IR_LOWEST_BIT, ir_op0(ir, IR_MEMORY_BYTES, 0));
    return ir_op2(ir, IR_XOR, word, ir_op_imm(ir, IR_SHR, lowest, 5 + variant));
}

static ir_value hide_word(ir_program *ir, ir_value word) {
    return is_opaque(ir, word) ? word : with_unknown_zero(ir, word, 0);
}

/* Drivers simplify around operands that they know, `precise` or not: NVIDIA's drops the flush of x * 1 and
 * the sign of fma(x, y, 0). What `qualify` proves holds for operands that arrive at run time, so all of them
 * do. */
ir_value tr_host_operand(translator *t, ir_value value) {
    ir_program *ir = t->ir;
    if (t->options->profile.unproven)
        return value;
    if (ir_type_of(ir, value) != IR_U64)
        return hide_word(ir, value);
    ir_value low = hide_word(ir, ir_lo(ir, value));
    return ir_pair(ir, low, hide_word(ir, ir_hi(ir, value)));
}

/* Nor may a driver see that two operands differ only in sign: lavapipe 26 then compares x and -x unflushed.
 */
static ir_value nth_host_operand(translator *t, const ir_value operands[3], unsigned index) {
    ir_value value = operands[index];
    for (unsigned i = 0; i < index && !t->options->profile.unproven; i++)
        if (operands[i] != value && before_signs(t->ir, operands[i]) == before_signs(t->ir, value))
            return with_unknown_zero(t->ir, value, index);
    return tr_host_operand(t, value);
}

typedef struct host_form {
    uint8_t operands; /* 0 where there is no such form */
    uint8_t lowering;
    uint16_t instruction;
    uint8_t guarded_lowering; /* 0 where there is no guard */
    uint16_t guard;
} host_form;

/* clang-format off */
static const host_form f16_forms[FLOAT_OP_COUNT] = {
    [FLOAT_ADD] = {2, WC_LOWERING_F16, RT_host_f16_add, 0, 0},
    [FLOAT_MUL] = {2, WC_LOWERING_F16, RT_host_f16_mul, 0, 0},
    [FLOAT_FMA] = {3, WC_LOWERING_F16, RT_host_f16_fma, 0, 0},
};

static const host_form f32_forms[FLOAT_OP_COUNT] = {
    [FLOAT_ADD] =     {2, WC_LOWERING_ADD_MUL, RT_host_f32_add, WC_LOWERING_GUARDED_ADD_MUL, RT_f32_guard_pair},
    [FLOAT_MUL] =     {2, WC_LOWERING_ADD_MUL, RT_host_f32_mul, WC_LOWERING_GUARDED_ADD_MUL, RT_f32_guard_pair},
    [FLOAT_FMA] =     {3, WC_LOWERING_FMA,     RT_host_f32_fma, WC_LOWERING_GUARDED_FMA,     RT_f32_guard_fma},
    [FLOAT_MIN] =     {2, WC_LOWERING_MIN_MAX, RT_host_f32_min, WC_LOWERING_GUARDED_MIN_MAX, RT_f32_guard_choice},
    [FLOAT_MAX] =     {2, WC_LOWERING_MIN_MAX, RT_host_f32_max, WC_LOWERING_GUARDED_MIN_MAX, RT_f32_guard_choice},
    [FLOAT_COMPARE] = {2, WC_LOWERING_COMPARE, RT_host_f32_compare, 0, 0},
};

static const host_form f64_forms[FLOAT_OP_COUNT] = {
    [FLOAT_ADD] = {2, WC_LOWERING_F64, RT_host_f64_add, WC_LOWERING_GUARDED_F64, RT_f64_guard_sum},
    [FLOAT_MUL] = {2, WC_LOWERING_F64, RT_host_f64_mul, WC_LOWERING_GUARDED_F64, RT_f64_guard_product},
    [FLOAT_FMA] = {3, WC_LOWERING_F64, RT_host_f64_fma, WC_LOWERING_GUARDED_F64, RT_f64_guard_fma},
};
/* clang-format on */

/* A host that flushes in arithmetic need not do so in NMin and NMax, so their result is multiplied by 1. */
static ir_value flushed_choice(translator *t, ir_value chosen) {
    uint32_t keeps;
    if (ir_known(t->ir, tr_mode(t, WC_MODE_KEEP_F32_INPUTS), &keeps) && keeps)
        return chosen;
    return ir_call(t->ir, RT_host_f32_mul, chosen, tr_host_operand(t, ir_const(t->ir, 0x3f800000)));
}

ir_value tr_host_float_op(translator *t, float_op op, isa_type type, const ir_value operands[3],
                          uint32_t ignored) {
    static const host_form *const forms[TYPE_COUNT] = {
        [TYPE_F16] = f16_forms, [TYPE_F32] = f32_forms, [TYPE_F64] = f64_forms};
    const host_form *form = &forms[type][op];
    bool unguarded = form->operands && tr_lowers(t, form->lowering, ignored);
    if (!unguarded && !(form->guarded_lowering && tr_lowers(t, form->guarded_lowering, ignored)))
        return 0;

    /* A guard takes the host's result, then the host's operands, then MODE. */
    ir_value args[1 + IR_MAX_ARGS];
    for (unsigned i = 0; i < 3; i++)
        args[1 + i] = i < form->operands ? nth_host_operand(t, operands, i) : operands[i];
    args[0] = ir_call_with(t->ir, form->instruction, &args[1]);
    if (unguarded)
        return args[0];
    if (form->guard == RT_f32_guard_choice)
        args[0] = flushed_choice(t, args[0]);
    args[1 + form->operands] = tr_float_mode(t, type, (MODE_INPUTS | WC_MODE_IEEE) & ~ignored);
    return ir_call_with(t->ir, form->guard, args);
}
