/* Storage images. They are linear and in guest memory, so a texel is one more address there, and loads of it
 * merge and are forgotten like any others. */
#include "recompiler/translate/image_layout.h"
#include "recompiler/translate/memory.h"

typedef struct coordinates {
    ir_value x, y, z, mip;
} coordinates;

/* gfx700's address has no stated length, so some of what is asked for here may lie past v255. */
static ir_value address_component(translator *t, unsigned index) {
    const isa_inst *inst = t->inst;
    unsigned dword = inst->memory.a16 ? index / 2 : index;
    isa_operand vgpr = inst->src[0];
    vgpr.dwords = 1;
    vgpr.code += dword;
    if (inst->memory.address_count)
        vgpr.code = REG_V0 + inst->memory.addresses[dword];
    ir_value value = vgpr.code < REG_COUNT ? tr_dword(t, &vgpr, 0) : ir_const(t->ir, 0);
    return inst->memory.a16 ? ir_field(t->ir, value, index % 2 * 16, 16) : value;
}

static bool has_mip(const translator *t) {
    return isa_opcodes[t->inst->opcode].flags & IMAGE_LOD;
}

/* The instruction says which coordinates there are. */
static coordinates gfx10_coordinates(translator *t) {
    isa_dim dim = t->inst->memory.dim;
    ir_value zero = ir_const(t->ir, 0);
    if (dim >= DIM_2D_MSAA)
        tr_refuse(t, NO_MSAA);
    unsigned next = 0;
    coordinates at = {address_component(t, next++), zero, zero, zero};
    if (dim != DIM_1D && dim != DIM_1D_ARRAY)
        at.y = address_component(t, next++);
    if (dim > DIM_2D)
        at.z = address_component(t, next++);
    if (has_mip(t))
        at.mip = address_component(t, next);
    return at;
}

/* The descriptor does, with the da bit. */
static coordinates gfx700_coordinates(translator *t, const image *img) {
    ir_program *ir = t->ir;
    ir_value zero = ir_const(ir, 0), given[4];
    for (unsigned i = 0; i < 4; i++)
        given[i] = i < 3 || has_mip(t) ? address_component(t, i) : zero;
    ir_value has_z =
        t->inst->memory.da ? IR_TRUE : ir_either(ir, img->is_3d, ir_op_imm(ir, IR_EQ, img->dim, DIM_CUBE));
    ir_value after_y = ir_select(ir, img->is_1d, given[1], given[2]);
    ir_value after_z = ir_select(ir, img->is_1d, given[2], given[3]);
    coordinates at = {given[0], ir_select(ir, img->is_1d, zero, given[1]), zero, zero};
    at.z = ir_select(ir, has_z, after_y, zero);
    if (has_mip(t))
        at.mip = ir_select(ir, has_z, after_z, after_y);
    return at;
}

static ir_value count_from(ir_program *ir, ir_value first, ir_value last) {
    return ir_op2(ir, IR_SUB, ir_op2(ir, IR_UMAX, ir_op_imm(ir, IR_ADD, last, 1), first), first);
}

/* What the program sees of an image at one level. */
typedef struct view {
    ir_value level, level_count, has_level;
    ir_value width, height, slices;
} view;

static view view_of(translator *t, const image *img, ir_value mip) {
    ir_program *ir = t->ir;
    view v = {.level = ir_add(ir, img->first_level, mip)};
    v.level_count = count_from(ir, img->first_level, img->last_level);
    v.has_level = ir_op2(ir, IR_ULT, mip, v.level_count);
    v.width = tr_size_at(t, img->width, v.level);
    v.height = tr_size_at(t, img->height, v.level);
    ir_value depth = tr_size_at(t, img->depth, v.level);
    v.slices = ir_select(ir, img->layered, count_from(ir, img->first_slice, img->last_slice), depth);
    return v;
}

static void check_type(translator *t, const image *img, ir_value bound) {
    ir_value unknown = ir_op2(t->ir, IR_ULE, ir_const(t->ir, DIM_2D_MSAA), img->dim);
    tr_reject_resource(t, ir_both(t->ir, bound, unknown),
                       "its descriptor is of a multisampled image, or of no image");
}

typedef struct texel {
    memory_access access;
    element_format format;
    ir_value selects;
} texel;

static ir_value is_inside(translator *t, const view *v, const coordinates *at) {
    ir_program *ir = t->ir;
    ir_value inside = ir_both(ir, v->has_level, ir_op2(ir, IR_ULT, at->x, v->width));
    inside = ir_both(ir, inside, ir_op2(ir, IR_ULT, at->y, v->height));
    return ir_both(ir, inside, ir_op2(ir, IR_ULT, at->z, v->slices));
}

/* The guest address of a slice of a level. */
static ir_value slice_address(translator *t, const image *img, const level_layout *layout, ir_value z,
                              ir_value log_bytes) {
    ir_program *ir = t->ir;
    ir_value slice = ir_select(ir, img->layered, ir_add(ir, z, img->first_slice), z);
    ir_value texels = ir_wide2(ir, IR_ADD, tr_full_product(t, layout->slice_size, slice), layout->start);
    ir_value base =
        ir_wide2(ir, IR_SHL, ir_pair(ir, img->words[0], ir_field(ir, img->words[1], 0, 8)), ir_const(ir, 8));
    return ir_wide2(ir, IR_ADD, base, ir_wide2(ir, IR_SHL, texels, log_bytes));
}

static texel find_texel(translator *t) {
    ir_program *ir = t->ir;
    image img = tr_read_image(t);
    coordinates at = t->target.isa == WC_GFX700 ? gfx700_coordinates(t, &img) : gfx10_coordinates(t);
    texel found = {.access = {.space = IR_MEMORY, .piece_bytes = 4, .pieces = MAX_PIECES},
                   .selects = img.words[3]};
    found.format = tr_element_format(t, img.format_number, img.gcn_kind);
    check_type(t, &img, found.format.bound);
    tr_reject_resource(t, ir_both(ir, found.format.bound, ir_invert(ir, img.is_linear)),
                       "the image is tiled or compressed; only linear images are translated");

    view v = view_of(t, &img, at.mip);
    level_layout layout = tr_level_layout(t, &img, v.level, found.format.bytes);
    ir_value in_range = ir_both(ir, ir_both(ir, found.format.bound, layout.exists), is_inside(t, &v, &at));
    ir_value log_bytes = ir_op1(ir, IR_LOWEST_BIT, found.format.bytes);
    ir_value in_slice =
        ir_op2(ir, IR_SHL, ir_add(ir, ir_op2(ir, IR_MUL, at.y, layout.pitch), at.x), log_bytes);
    found.access.address[0] =
        tr_locate(t, slice_address(t, &img, &layout, at.z, log_bytes), 0, in_slice, &in_range);
    for (unsigned i = 0; i < MAX_PIECES; i++)
        found.access.in_range[i] = in_range;
    return found;
}

static void move_typed(translator *t, typed_move *move) {
    texel found = find_texel(t);
    data_place place = t->inst->memory.d16 ? IN_HALVES : IN_DWORDS;
    move(t, &found.access, &found.format, (channel_layout){t->inst->memory.dmask, place, found.selects});
}

void tr_image_load(translator *t) {
    move_typed(t, tr_load_typed);
}

void tr_image_store(translator *t) {
    move_typed(t, tr_store_typed);
}

static void refuse_d16(translator *t) {
    if (t->inst->memory.d16)
        tr_refuse(t, "d16 needs an opcode that converts its data");
}

static void write_by_dmask(translator *t, const ir_value values[4]) {
    refuse_d16(t);
    for (unsigned i = 0, slot = 0; i < 4; i++)
        if (t->inst->memory.dmask & (1U << i))
            tr_write_slot(t, IN_DWORDS, slot++, values[i]);
}

void tr_image_load_raw(translator *t) {
    ir_program *ir = t->ir;
    texel found = find_texel(t);
    ir_value dwords[MAX_PIECES];
    tr_load_element(t, &found.access, &found.format, dwords);
    if (t->arg[0]) {
        ir_value bits = ir_op_imm(ir, IR_MUL, ir_op_imm(ir, IR_UMIN, found.format.bytes, 4), 8);
        ir_value spare = ir_op2(ir, IR_SUB, ir_const(ir, 32), bits);
        dwords[0] = ir_op2(ir, IR_SAR, ir_op2(ir, IR_SHL, dwords[0], spare), spare);
    }
    write_by_dmask(t, dwords);
}

void tr_image_store_raw(translator *t) {
    refuse_d16(t);
    texel found = find_texel(t);
    ir_value dwords[MAX_PIECES];
    for (unsigned i = 0, slot = 0; i < MAX_PIECES; i++)
        dwords[i] =
            t->inst->memory.dmask & (1U << i) ? tr_dword(t, &t->inst->src[1], slot++) : ir_const(t->ir, 0);
    tr_store_element(t, &found.access, &found.format, dwords);
}

void tr_image_atomic(translator *t) {
    ir_program *ir = t->ir;
    const isa_operand *operand = &t->inst->src[1];
    texel found = find_texel(t);
    found.access.piece_bytes = tr_atomic_bytes(t, operand);
    ir_value other_size = ir_op_imm(ir, IR_NE, found.format.bytes, found.access.piece_bytes);
    tr_reject_resource(t, ir_both(ir, found.format.bound, other_size),
                       "the image's texels are not as wide as the atomic");
    atomic_data data = tr_atomic_data(t, operand);
    tr_write_wide(t, 0, tr_atomic(t, &found.access, tr_active(t), t->arg[0], data));
}

/* A 1D array gives its layers as its height. */
void tr_image_size(translator *t) {
    ir_program *ir = t->ir;
    image img = tr_read_image(t);
    ir_value bound = ir_op_imm(ir, IR_NE, img.format_number, 0), zero = ir_const(ir, 0), sizes[4];
    check_type(t, &img, bound);
    view v = view_of(t, &img, address_component(t, 0));
    ir_value exists = ir_both(ir, bound, v.has_level);
    sizes[0] = ir_select(ir, exists, v.width, zero);
    sizes[1] = ir_select(ir, exists, ir_select(ir, img.is_1d, v.slices, v.height), zero);
    sizes[2] = ir_select(ir, exists, ir_select(ir, img.is_1d, ir_const(ir, 1), v.slices), zero);
    sizes[3] = ir_select(ir, bound, v.level_count, zero);
    write_by_dmask(t, sizes);
}
