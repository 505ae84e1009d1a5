#include "recompiler/translate/image_layout.h"

enum { FIRST_IMAGE_TYPE = 8, GCN_LINEAR_TILING = 8, HIGHEST_LEVEL = 15, CUBE_FACES = 6 };

/* Bits as the manuals number them, from the start of the descriptor. */
static ir_value field(ir_program *ir, const image *img, unsigned low, unsigned width) {
    unsigned below = 32 - low % 32;
    if (width <= below)
        return ir_field(ir, img->words[low / 32], low % 32, width);
    ir_value upper = ir_op_imm(ir, IR_SHL, field(ir, img, low + below, width - below), below);
    return ir_or(ir, upper, field(ir, img, low, below));
}

static ir_value size_field(ir_program *ir, const image *img, unsigned low, unsigned width) {
    return ir_op_imm(ir, IR_ADD, field(ir, img, low, width), 1);
}

static ir_value flag(ir_program *ir, const image *img, unsigned bit) {
    return ir_op_imm(ir, IR_NE, field(ir, img, bit, 1), 0);
}

static void read_gfx10_fields(ir_program *ir, image *img) {
    img->format_number = field(ir, img, 52, 9);
    img->width = size_field(ir, img, 62, 14);
    ir_value untiled = ir_op_imm(ir, IR_EQ, field(ir, img, 116, 5), 0);
    img->is_linear = ir_both(ir, untiled, ir_invert(ir, flag(ir, img, 213)));
    img->first_slice = field(ir, img, 144, 13);
    img->last_slice = field(ir, img, 128, 13);
    img->layered = ir_either(ir, img->layered, ir_both(ir, img->is_3d, flag(ir, img, 160)));
}

static void read_gfx700_fields(ir_program *ir, image *img) {
    img->format_number = field(ir, img, 52, 6);
    img->gcn_kind = field(ir, img, 58, 4);
    img->width = size_field(ir, img, 64, 14);
    img->is_linear = ir_op_imm(ir, IR_EQ, field(ir, img, 116, 5), GCN_LINEAR_TILING);
    img->first_slice = field(ir, img, 160, 13);
    img->last_slice = field(ir, img, 173, 13);
}

image tr_read_image(translator *t) {
    ir_program *ir = t->ir;
    const isa_operand *descriptor = &t->inst->src[2];
    image img = {0};
    for (unsigned i = 0; i < 8; i++)
        img.words[i] = i < descriptor->dwords ? tr_dword(t, descriptor, i) : ir_const(ir, 0);
    img.dim = ir_op_imm(ir, IR_XOR, field(ir, &img, 124, 4), FIRST_IMAGE_TYPE);
    img.is_1d = ir_op_imm(ir, IR_EQ, ir_op_imm(ir, IR_AND, img.dim, ~(unsigned)DIM_1D_ARRAY), DIM_1D);
    img.is_3d = ir_op_imm(ir, IR_EQ, img.dim, DIM_3D);
    img.layered = ir_op2(ir, IR_ULT, ir_const(ir, DIM_3D), img.dim);
    img.height = ir_select(ir, img.is_1d, ir_const(ir, 1), size_field(ir, &img, 78, 14));
    img.depth =
        ir_select(ir, ir_op_imm(ir, IR_ULT, img.dim, DIM_3D), ir_const(ir, 1), size_field(ir, &img, 128, 13));
    img.first_level = field(ir, &img, 108, 4);
    img.last_level = field(ir, &img, 112, 4);
    (t->target.isa == WC_GFX700 ? read_gfx700_fields : read_gfx10_fields)(ir, &img);
    return img;
}

ir_value tr_size_at(translator *t, ir_value size, ir_value level) {
    return ir_op_imm(t->ir, IR_UMAX, ir_op2(t->ir, IR_SHR, size, level), 1);
}

ir_value tr_full_product(translator *t, ir_value a, ir_value b) {
    ir_value lo = ir_op2(t->ir, IR_MUL, a, b);
    return ir_pair(t->ir, lo, ir_op2(t->ir, IR_UMUL_HI, a, b));
}

/* `multiple` is a power of two. */
static ir_value round_up(ir_program *ir, ir_value size, ir_value multiple) {
    return ir_op_imm(ir, IR_ADD,
                     ir_or(ir, ir_op_imm(ir, IR_SUB, size, 1), ir_op_imm(ir, IR_SUB, multiple, 1)), 1);
}

static ir_value texels_in(ir_program *ir, unsigned bytes, ir_value texel_bytes) {
    return ir_op2(ir, IR_UDIV, ir_const(ir, bytes), texel_bytes);
}

/* The levels are unrolled, and as few as are known to matter. */
static unsigned at_most(const ir_program *ir, ir_value level) {
    uint32_t known;
    return ir_known(ir, level, &known) && known < HIGHEST_LEVEL ? known : HIGHEST_LEVEL;
}

/* Stored sizes round up, where visible ones round down. */
static ir_value gfx10_stored_size(ir_program *ir, ir_value size, ir_value level) {
    return ir_op_imm(ir, IR_ADD, ir_op2(ir, IR_SHR, ir_op_imm(ir, IR_SUB, size, 1), level), 1);
}

/* Each slice holds all the levels, the smallest first. */
static level_layout gfx10_layout(translator *t, const image *img, ir_value level, ir_value texel_bytes) {
    ir_program *ir = t->ir;
    ir_value max_level = field(ir, img, 164, 4), alignment = texels_in(ir, 256, texel_bytes),
             zero = ir_const(ir, 0);
    ir_value start = zero, slice_size = zero;
    for (unsigned n = 0; n <= at_most(ir, max_level); n++) {
        ir_value other = ir_const(ir, n);
        ir_value pitch = round_up(ir, gfx10_stored_size(ir, img->width, other), alignment);
        ir_value size = ir_op2(ir, IR_MUL, pitch, gfx10_stored_size(ir, img->height, other));
        size = ir_select(ir, ir_op2(ir, IR_ULE, other, max_level), size, zero);
        slice_size = ir_add(ir, slice_size, size);
        start = ir_add(ir, start, ir_select(ir, ir_op2(ir, IR_ULT, level, other), size, zero));
    }
    ir_value pitch = round_up(ir, gfx10_stored_size(ir, img->width, level), alignment);
    if (t->target.isa ==
        WC_GFX1030) { /* a single slice of a single level may state its pitch in place of a depth */
        ir_value stated = field(ir, img, 128, 14);
        ir_value plain =
            ir_both(ir, ir_op_imm(ir, IR_ULT, img->dim, DIM_3D), ir_op_imm(ir, IR_EQ, max_level, 0));
        pitch = ir_select(ir, ir_both(ir, plain, ir_op_imm(ir, IR_NE, stated, 0)),
                          ir_op_imm(ir, IR_ADD, stated, 1), pitch);
    }
    return (level_layout){ir_pair(ir, start, zero), slice_size, pitch, ir_op2(ir, IR_ULE, level, max_level)};
}

static ir_value gfx700_padded(ir_program *ir, const image *img, ir_value size) {
    ir_value top = ir_op1(ir, IR_HIGHEST_BIT, ir_op_imm(ir, IR_SUB, size, 1));
    return ir_select(ir, flag(ir, img, 121),
                     ir_op2(ir, IR_SHL, ir_const(ir, 1), ir_op_imm(ir, IR_ADD, top, 1)), size);
}

/* The pitch grows until both a row and a slice are aligned. */
static level_layout gfx700_level(translator *t, const image *img, ir_value level, ir_value texel_bytes) {
    ir_program *ir = t->ir;
    ir_value rows = gfx700_padded(ir, img, tr_size_at(t, img->height, level));
    ir_value for_row = ir_op_imm(ir, IR_UMAX, texels_in(ir, 64, texel_bytes), 8);
    ir_value for_slice = ir_op_imm(ir, IR_UMAX, texels_in(ir, 256, texel_bytes), 64);
    for_slice = ir_op2(ir, IR_SHR, for_slice, ir_op1(ir, IR_LOWEST_BIT, rows));
    ir_value pitch = gfx700_padded(ir, img, tr_size_at(t, size_field(ir, img, 141, 14), level));
    pitch = round_up(ir, pitch, ir_op2(ir, IR_UMAX, for_row, for_slice));
    return (level_layout){.slice_size = ir_op2(ir, IR_MUL, pitch, rows), .pitch = pitch, .exists = IR_TRUE};
}

/* Each level holds all its slices, and the largest comes first. */
static level_layout gfx700_layout(translator *t, const image *img, ir_value level, ir_value texel_bytes) {
    ir_program *ir = t->ir;
    level_layout layout = gfx700_level(t, img, level, texel_bytes);
    ir_value is_cube = ir_op_imm(ir, IR_EQ, img->dim, DIM_CUBE);
    ir_value layers = ir_select(ir, is_cube, ir_op_imm(ir, IR_MUL, img->depth, CUBE_FACES), img->depth);
    layout.start = ir_const64(ir, 0);
    for (unsigned n = 0; n < at_most(ir, level) && n < at_most(ir, img->last_level); n++) {
        ir_value other = ir_const(ir, n);
        ir_value slices =
            gfx700_padded(ir, img, ir_select(ir, img->is_3d, tr_size_at(t, img->depth, other), layers));
        slices = ir_select(ir, ir_op2(ir, IR_ULT, other, level), slices, ir_const(ir, 0));
        ir_value size = tr_full_product(t, gfx700_level(t, img, other, texel_bytes).slice_size, slices);
        layout.start = ir_wide2(ir, IR_ADD, layout.start, size);
    }
    return layout;
}

level_layout tr_level_layout(translator *t, const image *img, ir_value level, ir_value texel_bytes) {
    return (t->target.isa == WC_GFX700 ? gfx700_layout : gfx10_layout)(t, img, level, texel_bytes);
}
