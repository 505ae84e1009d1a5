/* Packed halves, dot products and mixed precision. */
#include "recompiler/translate/vector.h"

static ir_value element(ir_program *ir, ir_value word, unsigned index, unsigned width, bool is_signed) {
    return (is_signed ? ir_signed_field : ir_field)(ir, word, index * width, width);
}

static isa_type element_type(isa_type type) {
    switch (type) {
    case TYPE_PK_I16: return TYPE_I16;
    case TYPE_PK_U16: return TYPE_U16;
    case TYPE_PK_F16: return TYPE_F16;
    default: return type;
    }
}

ir_value tr_join_halves(translator *t, ir_value low, ir_value high) {
    return ir_insert_field(t->ir, low, high, 16, 16);
}

static ir_value apply_to_half(translator *t, element_rule *rule, const ir_value sources[3], unsigned half) {
    ir_value halves[3] = {0};
    for (unsigned i = 0; i < 3 && sources[i]; i++)
        halves[i] = element(t->ir, sources[i], half, 16, tr_is_signed(t->inst->src[i].type));
    return rule(t, element_type(t->inst->dst.type), halves);
}

void tr_each_element(translator *t, element_rule *rule) {
    ir_value sources[3] = {0};
    for (unsigned i = 0; i < 3 && t->inst->src[i].type != TYPE_NONE; i++)
        sources[i] = tr_source(t, i);

    isa_type type = t->inst->dst.type;
    if (element_type(type) == type) {
        tr_result(t, rule(t, type, sources));
        return;
    }
    ir_value low = apply_to_half(t, rule, sources, 0);
    tr_result(t, tr_join_halves(t, low, apply_to_half(t, rule, sources, 1)));
}

void tr_integer_dot(translator *t) {
    unsigned width = t->arg[0], count = 32 / width;
    ir_value factors[2][8];
    for (unsigned side = 0; side < 2; side++) {
        ir_value word = tr_source(t, side);
        for (unsigned i = 0; i < count; i++)
            factors[side][i] = element(t->ir, word, i, width, tr_is_signed(t->inst->dst.type));
    }
    tr_result(t, tr_accumulate(t, factors[0], factors[1], count, tr_source(t, 2)));
}

/* Here op_sel_hi makes a source an f16, and neg_hi stands for abs. */
static ir_value mix_source(translator *t, unsigned index) {
    const isa_operand *encoded = &t->inst->src[index];
    isa_operand operand = {
        .code = encoded->code, .type = TYPE_F32, .dwords = 1, .neg = encoded->neg, .abs = encoded->neg_hi};
    if (!encoded->op_sel_hi)
        return tr_operand(t, &operand);
    operand.type = TYPE_F16;
    operand.op_sel = encoded->op_sel;
    operand.op_sel_hi = true; /* so that an inline float is an f16 too */
    return ir_call(t->ir, RT_f16_to_f32, tr_operand(t, &operand), tr_float_mode(t, TYPE_F16, MODE_INPUTS));
}

void tr_mix(translator *t) {
    ir_value sources[3];
    for (unsigned i = 0; i < 3; i++)
        sources[i] = mix_source(t, i);
    if (t->inst->dst.type == TYPE_F32) {
        tr_float_result(t, tr_float_op(t, FLOAT_FMA, TYPE_F32, sources, 0), 0);
        return;
    }
    ir_value mode = tr_mode(t, WC_MODE_KEEP_F32_INPUTS | tr_mode_bits(TYPE_F16, MODE_PACKING));
    ir_value half =
        tr_modify(t, TYPE_F16, ir_call(t->ir, RT_f16_from_fma, sources[0], sources[1], sources[2], mode), 0);
    unsigned dst = t->inst->dst.code;
    tr_write(t, dst, ir_insert_field(t->ir, tr_dword(t, &t->inst->dst, 0), half, t->arg[0] * 16U, 16));
}
