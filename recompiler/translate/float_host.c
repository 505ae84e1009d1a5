/* Where the profile allows it, float operations go to the host's own instructions. */
#include "recompiler/translate/vector.h"

enum {
    /* The lowerings that f32 execution modes bear on. */
    F32_LOWERINGS = 1 << WC_LOWERING_MIN_MAX | 1 << WC_LOWERING_ADD_MUL | 1 << WC_LOWERING_FMA |
                    1 << WC_LOWERING_COMPARE | 1 << WC_LOWERING_FROM_INTEGER | 1 << WC_LOWERING_TO_INTEGER |
                    1 << WC_LOWERING_GUARDED_MIN_MAX | 1 << WC_LOWERING_GUARDED_ADD_MUL |
                    1 << WC_LOWERING_GUARDED_FMA | 1 << WC_LOWERING_PACK_HALF |
                    1 << WC_LOWERING_PACK_HALF_RTZ | 1 << WC_LOWERING_UNPACK_HALF,
};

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
    if (t->lowerings & F32_LOWERINGS)
        return t->ir->features == controls;
    t->ir->features = controls;
    t->lowerings |= (uint32_t)(controls != 0) << WC_LOWERING_FLOAT_CONTROLS;
    return true;
}

bool tr_lowers(translator *t, wc_lowering lowering, uint32_t ignored) {
    const wc_profile *profile = &t->options->profile;
    if (!profile->lowering_modes[lowering])
        return false;

    uint32_t mode, bit = 1U << lowering;
    if (!ir_known(t->ir, tr_mode(t, MODE_ARITHMETIC & ~ignored), &mode) ||
        !wc_profile_allows(profile, lowering, mode))
        return false;
    /* `qualify` tries a class with the other bits of MODE at their defaults. */
    uint32_t class_bits = wc_describe_lowering(lowering)->mode_bits;
    mode = (mode & class_bits) | (WC_MODE_DEFAULT & ~class_bits);
    if ((bit & F32_LOWERINGS) && !claim_controls(t, float_controls(profile, mode)))
        return false;
    t->lowerings |= bit;
    return true;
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
    [FLOAT_ADD] =     {2, WC_LOWERING_ADD_MUL, RT_host_f32_add, WC_LOWERING_GUARDED_ADD_MUL, RT_f32_guard_sum},
    [FLOAT_MUL] =     {2, WC_LOWERING_ADD_MUL, RT_host_f32_mul, WC_LOWERING_GUARDED_ADD_MUL, RT_f32_guard_product},
    [FLOAT_FMA] =     {3, WC_LOWERING_FMA,     RT_host_f32_fma, WC_LOWERING_GUARDED_FMA,     RT_f32_guard_fma},
    [FLOAT_MIN] =     {2, WC_LOWERING_MIN_MAX, RT_host_f32_min, WC_LOWERING_GUARDED_MIN_MAX, RT_f32_guard_choice},
    [FLOAT_MAX] =     {2, WC_LOWERING_MIN_MAX, RT_host_f32_max, WC_LOWERING_GUARDED_MIN_MAX, RT_f32_guard_choice},
    [FLOAT_COMPARE] = {3, WC_LOWERING_COMPARE, RT_host_f32_compare, 0, 0},
};

static const host_form f64_forms[FLOAT_OP_COUNT] = {
    [FLOAT_ADD] = {2, WC_LOWERING_F64, RT_host_f64_add, WC_LOWERING_GUARDED_F64, RT_f64_guard_sum},
    [FLOAT_MUL] = {2, WC_LOWERING_F64, RT_host_f64_mul, WC_LOWERING_GUARDED_F64, RT_f64_guard_product},
    [FLOAT_FMA] = {3, WC_LOWERING_F64, RT_host_f64_fma, WC_LOWERING_GUARDED_F64, RT_f64_guard_fma},
};
/* clang-format on */

ir_value tr_host_float_op(translator *t, float_op op, isa_type type, const ir_value *operands,
                          uint32_t ignored) {
    static const host_form *const forms[TYPE_COUNT] = {
        [TYPE_F16] = f16_forms, [TYPE_F32] = f32_forms, [TYPE_F64] = f64_forms};
    const host_form *form = &forms[type][op];
    if (!form->operands)
        return 0;
    if (tr_lowers(t, form->lowering, ignored))
        return ir_call_with(t->ir, form->instruction, operands);
    if (!form->guarded_lowering || !tr_lowers(t, form->guarded_lowering, ignored))
        return 0;

    ir_value args[IR_MAX_ARGS] = {ir_call_with(t->ir, form->instruction, operands)};
    for (unsigned i = 0; i < form->operands; i++)
        args[1 + i] = operands[i];
    args[1 + form->operands] = tr_float_mode(t, type, (MODE_INPUTS | WC_MODE_IEEE) & ~ignored);
    return ir_call_with(t->ir, form->guard, args);
}
