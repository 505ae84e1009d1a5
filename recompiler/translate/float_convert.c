/* Conversions to, from and among floats. */
#include "recompiler/translate/vector.h"

/* The bits of MODE that a conversion between two float types reads. GCN 1.1 has no f16 fields: it keeps f16
 * denormals, and rounds by the f32 field. */
static ir_value conversion_mode(translator *t, isa_type from, isa_type to, uint32_t bits) {
    ir_program *ir = t->ir;
    if (t->target.isa != WC_GFX700 || (from != TYPE_F16 && to != TYPE_F16))
        return tr_mode(t, tr_mode_bits(from, bits & MODE_INPUTS) |
                              tr_mode_bits(to, bits & ~(uint32_t)MODE_INPUTS));
    ir_value rounding = ir_op_imm(ir, IR_SHL, tr_float_mode(t, TYPE_F32, bits & MODE_ROUNDING), 2);
    ir_value rest = tr_float_mode(t, TYPE_F32, bits & (MODE_INPUTS | WC_MODE_IEEE));
    return ir_op_imm(ir, IR_OR, ir_or(ir, rounding, rest), tr_mode_bits(TYPE_F16, MODE_DENORMALS));
}

static bool lowers_half(translator *t, wc_lowering lowering) {
    return t->target.isa != WC_GFX700 && tr_lowers(t, lowering, 0);
}

static ir_value converted(translator *t, isa_type from, isa_type to, ir_value value) {
    enum { NARROWING = MODE_INPUTS | MODE_PACKING, WIDENING = MODE_INPUTS | WC_MODE_IEEE };
    ir_program *ir = t->ir;
    if (from == TYPE_F64)
        return ir_call(ir, RT_f64_to_f32, value, conversion_mode(t, from, to, NARROWING));
    if (to == TYPE_F64)
        return ir_call(ir, RT_f32_to_f64, value, conversion_mode(t, from, to, WIDENING));
    if (from == TYPE_F16)
        return lowers_half(t, WC_LOWERING_UNPACK_HALF)
                   ? ir_call(ir, RT_host_unpack_half, tr_host_operand(t, value))
                   : ir_call(ir, RT_f16_to_f32, value, conversion_mode(t, from, to, WIDENING));
    return lowers_half(t, WC_LOWERING_PACK_HALF)
               ? ir_call(ir, RT_host_pack_halves, tr_host_operand(t, value), ir_const(ir, 0))
               : ir_call(ir, RT_f32_to_f16, value, conversion_mode(t, from, to, NARROWING));
}

void tr_convert_float(translator *t) {
    isa_type to = t->inst->dst.type;
    ir_value value = converted(t, t->inst->src[0].type, to, tr_source(t, 0));
    /* omod acts only on results that are flushed, which GCN 1.1's f16 ones never are. */
    bool never_flushed = to == TYPE_F16 && t->target.isa == WC_GFX700;
    tr_result(t, never_flushed ? tr_clamp(t, to, value) : tr_modify(t, to, value, 0));
}

/* The next two ignore clamp and omod. */
void tr_pack_toward_zero(translator *t) {
    ir_value sources[] = {tr_source(t, 0), tr_source(t, 1)};
    if (lowers_half(t, WC_LOWERING_PACK_HALF_RTZ)) {
        tr_result(t, ir_call(t->ir, RT_host_pack_halves, tr_host_operand(t, sources[0]),
                             tr_host_operand(t, sources[1])));
        return;
    }
    ir_value mode = conversion_mode(t, TYPE_F32, TYPE_F16, MODE_RESULTS);
    for (unsigned i = 0; i < 2; i++)
        sources[i] = ir_call(t->ir, RT_f32_to_f16_toward_zero, sources[i], mode);
    tr_result(t, tr_join_halves(t, sources[0], sources[1]));
}

void tr_pack_halves(translator *t) {
    ir_value mode = tr_float_mode(t, TYPE_F16, MODE_DENORMALS | WC_MODE_IEEE), halves[2];
    for (unsigned i = 0; i < 2; i++)
        halves[i] = ir_call(t->ir, RT_float_canonicalize, tr_source(t, i), tr_format(t, TYPE_F16), mode);
    tr_result(t, tr_join_halves(t, halves[0], halves[1]));
}

static ir_value from_integer(translator *t, ir_value value, uint32_t mode_bits) {
    isa_type to = t->inst->dst.type;
    ir_value is_signed = tr_flag(tr_is_signed(t->inst->src[0].type));
    if (to == TYPE_F64)
        return ir_call(t->ir, RT_f64_from_integer, value, is_signed);
    if (to == TYPE_F32 && tr_lowers(t, WC_LOWERING_FROM_INTEGER, 0))
        return ir_call(t->ir, RT_host_f32_from_integer, tr_host_operand(t, value), is_signed);
    return ir_call(t->ir, RT_float_from_integer, value, is_signed, tr_format(t, to),
                   tr_float_mode(t, to, mode_bits));
}

void tr_from_integer(translator *t) {
    tr_float_result(t, from_integer(t, tr_source(t, 0), MODE_ROUNDING | WC_MODE_FP16_OVFL), 0);
}

void tr_from_byte(translator *t) {
    tr_float_result(t, from_integer(t, ir_field(t->ir, tr_source(t, 0), 8U * t->arg[0], 8), 0), 0);
}

void tr_from_sixteenths(translator *t) {
    tr_float_result(t, ir_call(t->ir, RT_f32_from_sixteenths, tr_source(t, 0)), 0);
}

static ir_value highest(translator *t, unsigned bits, bool is_signed) {
    return ir_const(t->ir, UINT32_MAX >> (32 - bits + is_signed));
}

void tr_to_integer(translator *t) {
    isa_type from = t->inst->src[0].type;
    bool is_signed = tr_is_signed(t->inst->dst.type);
    ir_value value = tr_source(t, 0), limit = highest(t, from == TYPE_F16 ? 16 : 32, is_signed);
    if (from == TYPE_F64)
        tr_result(t, ir_call(t->ir, RT_f64_to_integer, value, limit, tr_flag(is_signed)));
    else if (from == TYPE_F32 && tr_lowers(t, WC_LOWERING_TO_INTEGER, 0))
        tr_result(t, ir_call(t->ir, RT_host_f32_to_integer, tr_host_operand(t, value), tr_flag(is_signed)));
    else
        tr_result(t,
                  ir_call(t->ir, RT_float_to_integer, value, limit, tr_flag(is_signed), tr_format(t, from)));
}

void tr_floor_to_integer(translator *t) {
    tr_result(t,
              ir_call(t->ir, RT_f32_floor_to_i32, tr_source(t, 0), tr_float_mode(t, TYPE_F32, MODE_INPUTS)));
}

void tr_half_up_to_integer(translator *t) {
    tr_result(t, ir_call(t->ir, RT_f32_half_up_to_i32, tr_source(t, 0)));
}

/* It replaces the byte of src2 that src1 names. */
void tr_to_byte(translator *t) {
    ir_program *ir = t->ir;
    ir_value byte = ir_call(ir, RT_f32_to_u8, tr_source(t, 0));
    ir_value offset = ir_op_imm(ir, IR_SHL, tr_source(t, 1), 3), word = tr_source(t, 2);
    ir_value rest = ir_and(ir, word, ir_op1(ir, IR_NOT, ir_op2(ir, IR_SHL, ir_const(ir, UINT8_MAX), offset)));
    tr_result(t, ir_or(ir, rest, ir_op2(ir, IR_SHL, byte, offset)));
}

static ir_value to_norm(translator *t, unsigned index) {
    isa_type from = t->inst->src[index].type;
    bool is_signed = tr_is_signed(t->inst->dst.type);
    /* An f32 denormal is too small to count. */
    return ir_call(t->ir, RT_float_to_norm, tr_source(t, index), highest(t, 16, is_signed),
                   tr_flag(is_signed), tr_format(t, from),
                   tr_float_mode(t, from, WC_MODE_KEEP_F16_F64_INPUTS));
}

void tr_to_norm(translator *t) {
    ir_value first = to_norm(t, 0);
    tr_result(t, t->inst->src[1].type == TYPE_NONE ? first : tr_join_halves(t, first, to_norm(t, 1)));
}
