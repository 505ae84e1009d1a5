/* Transcendentals, the steps of a division, and cube maps. */
#include "recompiler/translate/vector.h"

static const struct {
    uint16_t f32, f64;
} transcendentals[] = {
    [TRANS_RCP] = {RT_f32_rcp, RT_f64_rcp},    [TRANS_RSQ] = {RT_f32_rsq, RT_f64_rsq},
    [TRANS_SQRT] = {RT_f32_sqrt, RT_f64_sqrt}, [TRANS_LOG] = {RT_f32_log, RT_COUNT},
    [TRANS_SIN] = {RT_f32_sin, RT_COUNT},      [TRANS_COS] = {RT_f32_cos, RT_COUNT},
};

static ir_value evaluate(translator *t, transcendental function, isa_type type, ir_value x,
                         uint32_t mode_bits) {
    ir_program *ir = t->ir;
    ir_value mode = tr_float_mode(t, type, mode_bits);
    if (function == TRANS_EXP)
        return ir_call(ir, RT_float_exp, x, tr_format(t, type), mode);
    if (type != TYPE_F16)
        return ir_call(ir, type == TYPE_F64 ? transcendentals[function].f64 : transcendentals[function].f32,
                       x, mode);
    ir_value wide = ir_call(ir, transcendentals[function].f32, ir_call(ir, RT_f16_to_f32, x, mode), mode);
    return ir_call(ir, RT_f16_from_transcendental, wide, x, mode);
}

void tr_transcendental(translator *t) {
    ir_program *ir = t->ir;
    isa_type type = t->inst->dst.type;
    uint32_t ignored = type == TYPE_F32 && t->arg[0] != TRANS_SIN ? MODE_DENORMALS : 0;
    ir_value y = evaluate(t, t->arg[0], type, tr_source(t, 0), MODE_ARITHMETIC & ~(MODE_ROUNDING | ignored));
    if (t->arg[1] != INF_STAYS && type == TYPE_F64)
        y = ir_call(ir, RT_f64_cap_infinity, y);
    else if (t->arg[1] != INF_STAYS)
        y = ir_call(ir, RT_f32_replace_infinity, y, ir_const(ir, t->arg[1] == INF_TO_MAX ? 0x7f7fffff : 0));
    tr_float_result(t, y, ignored);
}

void tr_div_scale(translator *t) {
    ir_program *ir = t->ir;
    isa_type type = t->inst->dst.type;
    ir_value x = tr_source(t, 0), denominator = tr_source(t, 1), numerator = tr_source(t, 2);
    ir_value mode = tr_float_mode(t, type, MODE_ARITHMETIC & ~WC_MODE_IEEE);
    tr_float_result(
        t,
        ir_call(ir, type == TYPE_F64 ? RT_f64_div_scale : RT_f32_div_scale, x, denominator, numerator, mode),
        0);
    tr_mask_result(t, t->inst->sdst.code,
                   ir_call(ir, RT_div_needs_rescale, tr_float_head(t, type, denominator),
                           tr_float_head(t, type, numerator), tr_format(t, type)));
}

void tr_div_fmas(translator *t) {
    isa_type type = t->inst->dst.type;
    isa_operand vcc = {.code = REG_VCC_LO, .type = TYPE_MASK, .dwords = (uint8_t)(t->target.wave_size / 32)};
    tr_float_result(t,
                    ir_call(t->ir, type == TYPE_F64 ? RT_f64_div_fmas : RT_f32_div_fmas, tr_source(t, 0),
                            tr_source(t, 1), tr_source(t, 2), tr_operand(t, &vcc),
                            tr_float_mode(t, type, MODE_PACKING | WC_MODE_IEEE)),
                    0);
}

void tr_div_fixup(translator *t) {
    ir_program *ir = t->ir;
    isa_type type = t->inst->dst.type;
    ir_value pairs[3];
    for (unsigned i = 0; i < 3; i++) {
        ir_value source = tr_source(t, i);
        pairs[i] = type == TYPE_F64 ? source : ir_pair(ir, ir_const(ir, 0), source);
    }
    ir_value fixed = ir_call(ir, RT_div_fixup, pairs[0], pairs[1], pairs[2], tr_format(t, type),
                             tr_float_mode(t, type, MODE_ARITHMETIC));
    tr_float_result(t, type == TYPE_F64 ? fixed : ir_hi(ir, fixed), 0);
}

void tr_trig_preop(translator *t) {
    tr_float_result(t,
                    ir_call(t->ir, RT_f64_trig_preop, tr_source(t, 0), tr_source(t, 1),
                            tr_float_mode(t, TYPE_F64, MODE_RESULTS)),
                    0);
}

void tr_cube(translator *t) {
    uint32_t mode_bits = t->arg[0] == RT_cube_ma ? MODE_ROUNDING | WC_MODE_IEEE : WC_MODE_IEEE;
    tr_float_result(t,
                    ir_call(t->ir, t->arg[0], tr_source(t, 0), tr_source(t, 1), tr_source(t, 2),
                            tr_float_mode(t, TYPE_F32, mode_bits)),
                    MODE_DENORMALS);
}
