/* Typed elements of buffers and images: their formats, and the way between their bits and the VGPRs.
 * Converting one component is runtime/format.glsl's part. */
#include "recompiler/translate/memory.h"

enum { KIND_UNORM, KIND_SNORM, KIND_USCALED, KIND_SSCALED, KIND_UINT, KIND_SINT, KIND_FLOAT, GCN_KIND_FLOAT };
enum { SELECT_ZERO, SELECT_ONE, SELECT_RED = 4 };
enum { CHANNELS = 4, ALPHA = 3 };
enum { FOR_BUFFERS = 1, FOR_IMAGES = 2, FOR_BOTH = 3 };

#define WIDTHS(r, g, b, a) ((r) | (g) << 8 | (b) << 16 | (a) << 24)

/* gfx10 numbers the kinds of each layout in a row. AMD's names list the components from the top bit down. */
static const struct layout {
    uint32_t widths;
    uint8_t gcn_number, first_number, first_kind, last_kind, uses;
} layouts[] = {
    /* clang-format off */
    {WIDTHS( 8,  0,  0,  0),  1,   1, KIND_UNORM, KIND_SINT,  FOR_BOTH},
    {WIDTHS(16,  0,  0,  0),  2,   7, KIND_UNORM, KIND_FLOAT, FOR_BOTH},
    {WIDTHS( 8,  8,  0,  0),  3,  14, KIND_UNORM, KIND_SINT,  FOR_BOTH},
    {WIDTHS(32,  0,  0,  0),  4,  20, KIND_UINT,  KIND_FLOAT, FOR_BOTH},
    {WIDTHS(16, 16,  0,  0),  5,  23, KIND_UNORM, KIND_FLOAT, FOR_BOTH},
    {WIDTHS(11, 11, 10,  0),  6,  30, KIND_UNORM, KIND_FLOAT, FOR_BOTH},
    {WIDTHS(10, 11, 11,  0),  7,  37, KIND_UNORM, KIND_FLOAT, FOR_BOTH},
    {WIDTHS( 2, 10, 10, 10),  8,  44, KIND_UNORM, KIND_SINT,  FOR_BOTH},
    {WIDTHS(10, 10, 10,  2),  9,  50, KIND_UNORM, KIND_SINT,  FOR_BOTH},
    {WIDTHS( 8,  8,  8,  8), 10,  56, KIND_UNORM, KIND_SINT,  FOR_BOTH},
    {WIDTHS(32, 32,  0,  0), 11,  62, KIND_UINT,  KIND_FLOAT, FOR_BOTH},
    {WIDTHS(16, 16, 16, 16), 12,  65, KIND_UNORM, KIND_FLOAT, FOR_BOTH},
    {WIDTHS(32, 32, 32,  0), 13,  72, KIND_UINT,  KIND_FLOAT, FOR_BUFFERS},
    {WIDTHS(32, 32, 32, 32), 14,  75, KIND_UINT,  KIND_FLOAT, FOR_BOTH},
    {WIDTHS( 5,  6,  5,  0), 16, 133, KIND_UNORM, KIND_UNORM, FOR_IMAGES},
    {WIDTHS( 5,  5,  5,  1), 17, 134, KIND_UNORM, KIND_UNORM, FOR_IMAGES},
    {WIDTHS( 1,  5,  5,  5), 18, 135, KIND_UNORM, KIND_UNORM, FOR_IMAGES},
    {WIDTHS( 4,  4,  4,  4), 19, 136, KIND_UNORM, KIND_UNORM, FOR_IMAGES},
    /* clang-format on */
};

void tr_reject_resource(translator *t, ir_value bad, const char *why) {
    if (bad == IR_TRUE)
        tr_refuse(t, "%s", why);
    ir_fault(t->ir, WC_FAULT_BAD_RESOURCE, ir_both(t->ir, tr_active(t), bad));
}

/* Byte N of the result is the sum of the bytes up to N. */
static ir_value running_sums(ir_program *ir, ir_value widths) {
    return ir_op_imm(ir, IR_MUL, widths, 0x01010101);
}

static ir_value is_gcn_layout(ir_program *ir, const struct layout *layout, ir_value number, ir_value kind) {
    ir_value has_kind = ir_op_imm(ir, IR_ULE, kind, KIND_SINT);
    if (layout->last_kind == KIND_FLOAT)
        has_kind = ir_either(ir, has_kind, ir_op_imm(ir, IR_EQ, kind, GCN_KIND_FLOAT));
    return ir_both(ir, has_kind, ir_op_imm(ir, IR_EQ, number, layout->gcn_number));
}

element_format tr_element_format(translator *t, ir_value number, ir_value gcn_kind) {
    ir_program *ir = t->ir;
    bool gcn = t->target.isa == WC_GFX700;
    element_format format = {.widths = ir_const(ir, 0)};
    format.kind = gcn ? ir_op_imm(ir, IR_UMIN, gcn_kind, KIND_FLOAT) : format.widths;
    for (const struct layout *layout = layouts; layout < layouts + sizeof layouts / sizeof *layouts;
         layout++) {
        if (!(layout->uses & (t->inst->encoding == ENC_MIMG ? FOR_IMAGES : FOR_BUFFERS)))
            continue;
        ir_value matches;
        if (gcn) {
            matches = is_gcn_layout(ir, layout, number, gcn_kind);
        } else {
            ir_value place = ir_op_imm(ir, IR_SUB, number, layout->first_number);
            matches = ir_op_imm(ir, IR_ULE, place, layout->last_kind - layout->first_kind);
            format.kind =
                ir_select(ir, matches, ir_op_imm(ir, IR_ADD, place, layout->first_kind), format.kind);
        }
        format.widths = ir_select(ir, matches, ir_const(ir, layout->widths), format.widths);
    }
    format.bytes = ir_op_imm(ir, IR_UMAX, ir_field(ir, running_sums(ir, format.widths), 27, 5), 1);
    format.bound = ir_op_imm(ir, IR_NE, number, 0);
    tr_reject_resource(t, ir_both(ir, format.bound, ir_op_imm(ir, IR_EQ, format.widths, 0)),
                       "its data format is not translated");
    return format;
}

/* An element is aligned to its size or to a dword, whichever is less. This is its place in its first dword,
 * in bits. */
static ir_value element_shift(ir_program *ir, const memory_access *access, const element_format *format) {
    ir_value alignment = ir_op_imm(ir, IR_UMIN, format->bytes, 4);
    ir_value kept_bits = ir_op_imm(ir, IR_AND, ir_op2(ir, IR_SUB, ir_const(ir, 0), alignment), 3);
    return ir_op_imm(ir, IR_SHL, ir_and(ir, access->address[0], kept_bits), 3);
}

static ir_value low_bits(ir_program *ir, ir_value count) {
    ir_value below = ir_op_imm(ir, IR_SUB, ir_op2(ir, IR_SHL, ir_const(ir, 1), count), 1);
    return ir_select(ir, ir_op_imm(ir, IR_ULT, count, 32), below, ir_const(ir, ~0U));
}

static ir_value first_dword_mask(ir_program *ir, const element_format *format) {
    return low_bits(ir, ir_op_imm(ir, IR_MUL, format->bytes, 8));
}

void tr_load_element(translator *t, const memory_access *access, const element_format *format,
                     ir_value dwords[MAX_PIECES]) {
    ir_program *ir = t->ir;
    for (unsigned i = 0; i < MAX_PIECES; i++) {
        ir_value present = i == 0 ? IR_TRUE : ir_op2(ir, IR_ULT, ir_const(ir, 4 * i), format->bytes);
        dwords[i] = tr_load_dword(t, access, i, ir_both(ir, access->in_range[i], present));
    }
    dwords[0] = ir_op2(ir, IR_SHR, dwords[0], element_shift(ir, access, format));
    dwords[0] = ir_and(ir, dwords[0], first_dword_mask(ir, format));
}

void tr_store_element(translator *t, const memory_access *access, const element_format *format,
                      const ir_value dwords[MAX_PIECES]) {
    ir_program *ir = t->ir;
    ir_value first = ir->count;
    for (unsigned i = 0; i < MAX_PIECES; i++) {
        ir_value whole =
            ir_both(ir, access->in_range[i], ir_op2(ir, IR_ULE, ir_const(ir, 4 * i + 4), format->bytes));
        tr_store_dword(t, access, i, whole, dwords[i]);
    }
    ir_value small = ir_both(ir, access->in_range[0], ir_op_imm(ir, IR_ULT, format->bytes, 4));
    ir_value shift = element_shift(ir, access, format);
    ir_value value = ir_op2(ir, IR_SHL, dwords[0], shift),
             mask = ir_op2(ir, IR_SHL, first_dword_mask(ir, format), shift);
    ir_update(ir, tr_place_of(t, access, 0, ir_both(ir, tr_active(t), small)), RT_replace_bits, value, mask);
    ir_join_writes(ir, first);
}

typedef struct component {
    ir_value width, start; /* in bits */
} component;

static component component_of(ir_program *ir, const element_format *format, unsigned index) {
    ir_value width = ir_field(ir, format->widths, 8 * index, 8);
    return (component){
        width, ir_op2(ir, IR_SUB, ir_field(ir, running_sums(ir, format->widths), 8 * index, 8), width)};
}

static ir_value lies_in(ir_program *ir, component part, unsigned dword) {
    return ir_op_imm(ir, IR_EQ, ir_op_imm(ir, IR_SHR, part.start, 5), dword);
}

/* A 32-bit component is never converted, and a missing one needs no call either. */
static ir_value convert(ir_program *ir, runtime_function function, ir_value value, component part,
                        const element_format *format) {
    uint32_t width;
    if (ir_known(ir, part.width, &width) && width % 32 == 0)
        return value;
    return ir_call(ir, function, value, part.width, format->kind);
}

static ir_value unpack_component(ir_program *ir, const ir_value dwords[MAX_PIECES],
                                 const element_format *format, unsigned index) {
    component part = component_of(ir, format, index);
    ir_value dword = dwords[0];
    for (unsigned i = 1; i <= index; i++)
        dword = ir_select(ir, lies_in(ir, part, i), dwords[i], dword);
    ir_value bits = ir_op2(ir, IR_SHR, dword, part.start);
    return convert(ir, RT_component_value, ir_and(ir, bits, low_bits(ir, part.width)), part, format);
}

static void pack_component(ir_program *ir, ir_value dwords[MAX_PIECES], const element_format *format,
                           unsigned index, ir_value value) {
    component part = component_of(ir, format, index);
    ir_value bits = convert(ir, RT_component_bits, value, part, format);
    bits = ir_op2(ir, IR_SHL, ir_and(ir, bits, low_bits(ir, part.width)), part.start);
    for (unsigned i = 0; i <= index; i++)
        dwords[i] = ir_or(ir, dwords[i], ir_select(ir, lies_in(ir, part, i), bits, ir_const(ir, 0)));
}

static ir_value is_integer(ir_program *ir, const element_format *format) {
    return ir_op_imm(ir, IR_EQ, ir_op_imm(ir, IR_AND, format->kind, ~1U), KIND_UINT);
}

static ir_value selects(ir_program *ir, channel_layout layout, unsigned channel, unsigned select) {
    return ir_op_imm(ir, IR_EQ, ir_field(ir, layout.selects, 3 * channel, 3), select);
}

/* Through dst_sel, the missing alpha of an element that exists is 1. */
static void apply_selects(ir_program *ir, const element_format *format, channel_layout layout,
                          ir_value in_range, ir_value values[CHANNELS]) {
    ir_value one = ir_select(ir, is_integer(ir, format), ir_const(ir, 1), ir_const(ir, 0x3f800000));
    ir_value lacks_alpha =
        ir_both(ir, in_range, ir_op_imm(ir, IR_EQ, component_of(ir, format, ALPHA).width, 0));
    ir_value components[CHANNELS] = {values[0], values[1], values[2],
                                     ir_select(ir, lacks_alpha, one, values[ALPHA])};
    for (unsigned channel = 0; channel < CHANNELS; channel++) {
        values[channel] = ir_select(ir, selects(ir, layout, channel, SELECT_ONE), one, ir_const(ir, 0));
        for (unsigned i = 0; i < CHANNELS; i++)
            values[channel] =
                ir_select(ir, selects(ir, layout, channel, SELECT_RED + i), components[i], values[channel]);
    }
}

void tr_load_typed(translator *t, const memory_access *access, const element_format *format,
                   channel_layout layout) {
    ir_program *ir = t->ir;
    ir_value dwords[MAX_PIECES], values[CHANNELS];
    tr_load_element(t, access, format, dwords);
    for (unsigned i = 0; i < CHANNELS; i++)
        values[i] = unpack_component(ir, dwords, format, i);
    if (layout.selects)
        apply_selects(ir, format, layout, access->in_range[0], values);
    for (unsigned channel = 0, slot = 0; channel < CHANNELS; channel++) {
        ir_value value = values[channel];
        if (!(layout.mask & (1U << channel)))
            continue;
        if (layout.place != IN_DWORDS)
            value = ir_select(ir, is_integer(ir, format), value, ir_call(ir, RT_narrow_component, value));
        tr_write_slot(t, layout.place, slot++, value);
    }
}

static ir_value read_slot(translator *t, const element_format *format, data_place place, unsigned slot) {
    ir_program *ir = t->ir;
    if (place == IN_DWORDS)
        return tr_dword(t, &t->inst->src[1], slot);
    unsigned half = slot + (place == IN_HIGH_HALF);
    return ir_call(ir, RT_widen_component,
                   ir_field(ir, tr_dword(t, &t->inst->src[1], half / 2), half % 2 * 16, 16), format->kind);
}

/* A store takes dst_sel backwards: each component comes from the first channel that would load it. */
static ir_value channel_for(ir_program *ir, channel_layout layout, const ir_value channels[CHANNELS],
                            unsigned index) {
    if (!layout.selects)
        return channels[index];
    ir_value value = ir_const(ir, 0);
    for (unsigned channel = CHANNELS; channel-- > 0;)
        value = ir_select(ir, selects(ir, layout, channel, SELECT_RED + index), channels[channel], value);
    return value;
}

void tr_store_typed(translator *t, const memory_access *access, const element_format *format,
                    channel_layout layout) {
    ir_program *ir = t->ir;
    ir_value zero = ir_const(ir, 0), dwords[MAX_PIECES] = {zero, zero, zero, zero}, channels[CHANNELS];
    for (unsigned channel = 0, slot = 0; channel < CHANNELS; channel++)
        channels[channel] = layout.mask & (1U << channel) ? read_slot(t, format, layout.place, slot++) : zero;
    for (unsigned i = 0; i < CHANNELS; i++)
        pack_component(ir, dwords, format, i, channel_for(ir, layout, channels, i));
    tr_store_element(t, access, format, dwords);
}
