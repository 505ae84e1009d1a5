/* Float arithmetic. The rules are in recompiler/runtime; this picks the function, and the bits of MODE for
 * it. */
#include "recompiler/translate/vector.h"

uint32_t tr_mode_bits(isa_type type, uint32_t bits) {
    enum { F32_ONLY = WC_MODE_ROUND_F32 | WC_MODE_KEEP_F32_INPUTS | WC_MODE_KEEP_F32_RESULTS };
    if (type == TYPE_F32)
        return bits & (F32_ONLY | WC_MODE_DX10_CLAMP | WC_MODE_IEEE);
    return bits & ~(uint32_t)(type == TYPE_F16 ? F32_ONLY : F32_ONLY | WC_MODE_FP16_OVFL);
}

ir_value tr_float_mode(translator *t, isa_type type, uint32_t bits) {
    return tr_mode(t, tr_mode_bits(type, bits));
}

ir_value tr_format(translator *t, isa_type type) {
    static const uint32_t infinities[TYPE_COUNT] = {
        [TYPE_F16] = 0x7c00, [TYPE_F32] = 0x7f800000, [TYPE_F64] = 0x7ff00000};
    return ir_const(t->ir, infinities[type]);
}

ir_value tr_float_head(translator *t, isa_type type, ir_value value) {
    return type == TYPE_F64 ? ir_call(t->ir, RT_f64_head, value) : value;
}

/* The narrow function takes the operands, the format and MODE; the one for f64 has no format. */
static const struct float_rule {
    uint16_t narrow, wide;
    uint8_t operands;
    uint32_t mode_bits;
} rules[FLOAT_OP_COUNT] = {
    [FLOAT_ADD] = {RT_float_add, RT_f64_add, 2, MODE_ARITHMETIC},
    [FLOAT_MUL] = {RT_float_mul, RT_f64_mul, 2, MODE_ARITHMETIC},
    [FLOAT_FMA] = {RT_float_fma, RT_f64_fma, 3, MODE_ARITHMETIC},
    [FLOAT_MIN] = {RT_float_min, RT_f64_min, 2, MODE_INPUTS | WC_MODE_IEEE},
    [FLOAT_MAX] = {RT_float_max, RT_f64_max, 2, MODE_INPUTS | WC_MODE_IEEE},
    [FLOAT_MED3] = {RT_float_med3, RT_COUNT, 3, MODE_INPUTS | WC_MODE_IEEE},
    [FLOAT_LDEXP] = {RT_float_ldexp, RT_f64_ldexp, 2, MODE_ARITHMETIC},
    [FLOAT_FREXP_MANT] = {RT_float_frexp_mant, RT_f64_frexp_mant, 1, MODE_INPUTS | WC_MODE_IEEE},
    [FLOAT_FREXP_EXP] = {RT_float_frexp_exp, RT_f64_frexp_exp, 1, MODE_INPUTS},
    [FLOAT_FRACT] = {RT_float_fract, RT_f64_fract, 1, MODE_ARITHMETIC & ~WC_MODE_FP16_OVFL},
    [FLOAT_ROUND] = {RT_float_round, RT_f64_round, 2, MODE_INPUTS | WC_MODE_IEEE},
    [FLOAT_COMPARE] = {RT_float_compare, RT_f64_compare, 3, MODE_INPUTS},
    [FLOAT_OMOD] = {RT_float_omod, RT_f64_omod, 2, MODE_PACKING | WC_MODE_IEEE},
    [FLOAT_CLAMP] = {RT_float_clamp, RT_f64_clamp, 1, WC_MODE_DX10_CLAMP},
};

ir_value tr_float_op(translator *t, float_op op, isa_type type, const ir_value operands[3],
                     uint32_t ignored) {
    ir_value by_host = tr_host_float_op(t, op, type, operands, ignored);
    if (by_host)
        return by_host;

    const struct float_rule *rule = &rules[op];
    ir_value args[IR_MAX_ARGS];
    unsigned count = 0;
    for (; count < rule->operands; count++)
        args[count] = operands[count];
    if (type != TYPE_F64)
        args[count++] = tr_format(t, type);
    args[count] = tr_float_mode(t, type, rule->mode_bits & ~ignored);
    return ir_call_with(t->ir, type == TYPE_F64 ? rule->wide : rule->narrow, args);
}

static ir_value with_omod(translator *t, isa_type type, ir_value value, uint32_t ignored) {
    uint32_t prevents;
    if (ir_known(t->ir, tr_float_mode(t, type, (MODE_RESULTS | WC_MODE_IEEE) & ~ignored), &prevents) &&
        prevents)
        return value;
    return tr_float_op(t, FLOAT_OMOD, type, (ir_value[3]){value, ir_const(t->ir, t->inst->alu.omod)},
                       ignored);
}

ir_value tr_clamp(translator *t, isa_type type, ir_value value) {
    return t->inst->alu.clamp ? tr_float_op(t, FLOAT_CLAMP, type, (ir_value[3]){value}, 0) : value;
}

ir_value tr_modify(translator *t, isa_type type, ir_value value, uint32_t ignored) {
    return tr_clamp(t, type, t->inst->alu.omod != OMOD_NONE ? with_omod(t, type, value, ignored) : value);
}

void tr_float_result(translator *t, ir_value value, uint32_t ignored) {
    tr_result(t, tr_modify(t, t->inst->dst.type, value, ignored));
}

static ir_value plain(translator *t, isa_type type, const ir_value sources[3]) {
    return tr_modify(t, type, tr_float_op(t, t->arg[0], type, sources, 0), 0);
}

void tr_float(translator *t) {
    tr_each_element(t, plain);
}

static void binary_result(translator *t, float_op op, ir_value a, ir_value b) {
    tr_float_result(t, tr_float_op(t, op, t->inst->dst.type, (ir_value[3]){a, b}, 0), 0);
}

void tr_float_nested(translator *t) {
    ir_value inner =
        tr_float_op(t, t->arg[0], t->inst->dst.type, (ir_value[3]){tr_source(t, 0), tr_source(t, 1)}, 0);
    binary_result(t, t->arg[0], inner, tr_source(t, 2));
}

/* The subtrahend's sign flips even if it is a NaN, and src0 stays the first operand. */
void tr_float_subtract(translator *t) {
    ir_value terms[] = {tr_source(t, 0), tr_source(t, 1)};
    ir_value *subtrahend = &terms[t->arg[0] == IN_ORDER];
    *subtrahend = ir_op_imm(t->ir, IR_XOR, *subtrahend, t->inst->dst.type == TYPE_F16 ? 1U << 15 : 1U << 31);
    binary_result(t, FLOAT_ADD, terms[0], terms[1]);
}

void tr_float_round(translator *t) {
    ir_value value = tr_source(t, 0);
    binary_result(t, FLOAT_ROUND, value, ir_const(t->ir, t->arg[0]));
}

void tr_float_exponent(translator *t) {
    tr_result(t, tr_float_op(t, FLOAT_FREXP_EXP, t->inst->src[0].type, (ir_value[3]){tr_source(t, 0)}, 0));
}

/* A legacy multiply by a zero is one of +0 by +0. */
static void clear_if_zero(translator *t, ir_value factors[2], uint32_t ignored) {
    ir_value any_zero = ir_call(t->ir, RT_either_is_zero, factors[0], factors[1], tr_format(t, TYPE_F32),
                                tr_float_mode(t, TYPE_F32, MODE_INPUTS & ~ignored));
    for (unsigned i = 0; i < 2; i++)
        factors[i] = ir_select(t->ir, any_zero, ir_const(t->ir, 0), factors[i]);
}

void tr_float_multiply(translator *t) {
    unsigned quirks = t->arg[0];
    uint32_t ignored = quirks & (FLUSHING | UNFUSED) ? MODE_DENORMALS : 0;
    bool adds = t->inst->src[2].type != TYPE_NONE;
    ir_value operands[] = {tr_source(t, 0), tr_source(t, 1), adds ? tr_source(t, 2) : 0};
    if (quirks & LEGACY)
        clear_if_zero(t, operands, ignored);

    ir_value result =
        tr_float_op(t, adds && !(quirks & UNFUSED) ? FLOAT_FMA : FLOAT_MUL, TYPE_F32, operands, ignored);
    if (quirks & UNFUSED)
        result = tr_float_op(t, FLOAT_ADD, TYPE_F32, (ir_value[3]){result, operands[2]}, ignored);
    tr_float_result(t, result, ignored);
}

void tr_multiply_lit(translator *t) {
    ir_program *ir = t->ir;
    ir_value operands[] = {tr_source(t, 0), tr_source(t, 1), tr_source(t, 2)};
    ir_value unlit =
        ir_call(ir, RT_is_unlit, operands[1], operands[2], tr_float_mode(t, TYPE_F32, MODE_INPUTS));
    clear_if_zero(t, operands, 0);
    ir_value product = tr_float_op(t, FLOAT_MUL, TYPE_F32, operands, 0);
    tr_float_result(t, ir_select(ir, unlit, ir_const(ir, 0xff7fffff), product), 0);
}

void tr_legacy_choice(translator *t) {
    tr_float_result(t,
                    ir_call(t->ir, RT_f32_legacy_choice, tr_source(t, 0), tr_source(t, 1),
                            ir_const(t->ir, t->arg[0]), tr_float_mode(t, TYPE_F32, MODE_INPUTS)),
                    0);
}
