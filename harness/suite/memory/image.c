/* Storage image instructions, on small linear images. The descriptor is a constant, or with the feature
 * "descriptor" each row makes one. */
#include "harness/suite/memory/element.h"

enum { IMAGE_SGPR = 8, ROW_DESCRIPTOR_SGPR = 20, VARYING_WORDS = 5, LINE_BYTES = 128 };
enum { TYPE_FIELD_1D = 8, GCN_LINEAR_TILING = 8, GCN_POW2PAD = 1 << 25 };

typedef struct image_view {
    element_format format;
    uint32_t selects;
    uint32_t width, height, slices, levels;
    uint32_t first_slice, first_level;
    bool padded; /* GCN's POW2PAD */
} image_view;

static isa_dim dim_of(const probe *self) {
    static const isa_dim dims[] = {DIM_2D, DIM_3D, DIM_2D_ARRAY, DIM_1D, DIM_1D_ARRAY, DIM_CUBE};
    /* Opcodes start at different ones, so that a single draw of each still covers them. */
    size_t first = isa_opcodes[self->request.opcode].on[self->request.isa].number + self->request.isa;
    size_t choices = probe_is_atomic(self) ? COUNT_OF(dims) - 1 : COUNT_OF(dims);
    return dims[(self->request.draw + first) % choices];
}

static bool has_rows(isa_dim dim) {
    return dim != DIM_1D && dim != DIM_1D_ARRAY;
}

static bool has_slices(isa_dim dim) {
    return dim != DIM_1D && dim != DIM_2D;
}

/* No less than the image takes, in either generation's layout. */
static uint32_t most_bytes(const probe *self, const image_view *view) {
    if (self->request.isa != WC_GFX700)
        return view->slices * view->levels * view->height * 256;
    uint32_t slice = (view->format.bytes > 4 ? 64 * view->format.bytes : 256) *
                     (view->height == 3 && !view->padded ? 3 : 1);
    uint32_t slices = view->slices * (dim_of(self) == DIM_CUBE ? 6 : 1);
    return view->levels * slice *
           (view->padded && slices > 1 ? 2u << (31 - __builtin_clz(slices - 1)) : slices);
}

static image_view draw_view(const probe *self, random_state *rng, size_t format_index) {
    isa_dim dim = dim_of(self);
    image_view view;
    do {
        view = (image_view){
            .format = element_format_for(self, format_index++),
            .selects = element_draw_selects(rng),
        };
        view.width = 1 + rng_below(rng, 7);
        view.height = has_rows(dim) ? 1 + rng_below(rng, 4) : 1;
        view.slices = has_slices(dim) ? 1 + rng_below(rng, 3) : 1;
        view.levels = 1 + rng_below(rng, 3);
        view.padded = rng_below(rng, 2);
    } while (most_bytes(self, &view) > self->test.memory_bytes);
    view.first_slice = dim == DIM_3D || rng_below(rng, 2) ? 0 : rng_below(rng, view.slices);
    view.first_level = rng_below(rng, 2) ? 0 : rng_below(rng, view.levels);
    return view;
}

/* Each row of an atomic's image is 16 bytes, so the first is the window. */
static image_view atomic_view(const probe *self) {
    static const element_format integers[] = {{4, NUMBER_UINT, 20, 4}, {11, NUMBER_UINT, 62, 8}};
    element_format format = integers[probe_has(&self->request, ACCESS_X2)];
    isa_dim dim = dim_of(self);
    return (image_view){.format = format,
                        .selects = SELECT_RGBA,
                        .width = 16 / format.bytes,
                        .height = 1 + has_rows(dim),
                        .slices = 1 + has_slices(dim),
                        .levels = 1};
}

static image_view constant_view(const probe *self) {
    random_state rng = {self->request.seed};
    return probe_is_atomic(self) ? atomic_view(self) : draw_view(self, &rng, self->request.seed);
}

static void describe(const probe *self, const image_view *view, uint32_t words[8]) {
    isa_dim dim = dim_of(self);
    uint32_t last_x = view->width - 1, last_slice = view->slices - 1, last_level = view->levels - 1;
    words[2] = (view->height - 1) << 14;
    words[3] =
        view->selects | view->first_level << 12 | last_level << 16 | (uint32_t)(TYPE_FIELD_1D + dim) << 28;
    if (self->request.isa == WC_GFX700) {
        words[1] = view->format.data << 20 | view->format.number << 26;
        words[2] |= last_x;
        words[3] |= GCN_LINEAR_TILING << 20 | (view->padded ? GCN_POW2PAD : 0);
        words[4] = last_slice | last_x << 13;
        words[5] = view->first_slice | (dim == DIM_CUBE ? 6 * view->slices - 1 : last_slice) << 13;
    } else {
        words[1] = view->format.unified << 20 | last_x << 30;
        words[2] |= last_x >> 2 | 1u << 31;
        words[4] = last_slice | view->first_slice << 16;
        words[5] = last_level << 4;
    }
}

/* Mostly inside, where a level leaves anything; else just outside, or far outside. */
static uint32_t draw_coordinate(probe_row *row, uint32_t size) {
    static const uint32_t far[] = {0xffffffff, 0x80000000, 0x10000, 0x4000, 0x2000};
    if (row->on_target)
        return 0;
    if (row_one_in(row, 24))
        return far[rng_below(&row->rng, COUNT_OF(far))];
    return row_one_in(row, 12) ? size : rng_below(&row->rng, size ? size : 1);
}

static size_t draw_coordinates(probe_row *row, const image_view *view, uint32_t coordinates[4]) {
    const probe *self = row->probe;
    isa_dim dim = dim_of(self);
    bool has_level = isa_opcodes[self->request.opcode].flags & IMAGE_LOD;
    uint32_t mip = has_level ? draw_coordinate(row, view->levels - view->first_level) : 0;
    uint32_t level = (view->first_level + mip) % 4;
    size_t count = 0;
    if (self->request.opcode != OP_image_get_resinfo) {
        coordinates[count++] =
            row->on_target ? TARGET_BYTE / view->format.bytes : draw_coordinate(row, view->width >> level);
        if (has_rows(dim))
            coordinates[count++] = draw_coordinate(row, view->height >> level);
        if (has_slices(dim))
            coordinates[count++] = draw_coordinate(row, dim == DIM_3D ? view->slices >> level
                                                                      : view->slices - view->first_slice);
    }
    if (has_level)
        coordinates[count++] = mip;
    return count;
}

/* With the feature "nsa" the address registers are listed, from v3 down. */
static unsigned address_vgpr(const probe *self, unsigned index) {
    return self->inst.memory.address_count ? 3 - index : index;
}

static void aim(probe_row *row) {
    const probe *self = row->probe;
    bool varies = probe_has(&self->request, ACCESS_DESCRIPTOR) && !probe_is_atomic(self);
    image_view view = varies ? draw_view(self, &row->rng, row->index) : constant_view(self);
    if (!probe_is_atomic(self))
        element_fill(row, view.format);
    uint32_t words[8], at[4] = {0};
    describe(self, &view, words);
    if (row_one_in(row, 32))
        words[1] = 0; /* unbound */
    for (unsigned i = 0; i < VARYING_WORDS; i++)
        row_set(row, in_sgpr(ROW_DESCRIPTOR_SGPR + i), words[1 + i]);

    size_t count = draw_coordinates(row, &view, at);
    for (size_t i = 0; i < count; i++)
        if (self->inst.memory.a16)
            row_set(row, in_vgpr(address_vgpr(self, i / 2)), (at[i & ~1] & 0xffff) | at[i | 1] << 16);
        else
            row_set(row, in_vgpr(address_vgpr(self, i)), at[i]);
}

static void set_up_descriptor(probe *self) {
    case_descriptor descriptor = {.sgpr = IMAGE_SGPR, .word_count = 8};
    if (probe_has(&self->request, ACCESS_DESCRIPTOR)) {
        probe_add_inputs(self, in_sgpr(ROW_DESCRIPTOR_SGPR), VARYING_WORDS);
        for (unsigned i = 0; i < VARYING_WORDS; i++)
            emit2(&self->code, OP_s_or_b32, reg(IMAGE_SGPR + 1 + i), reg(IMAGE_SGPR + 1 + i),
                  reg(ROW_DESCRIPTOR_SGPR + i));
    } else {
        image_view view = constant_view(self);
        describe(self, &view, descriptor.words);
    }
    self->test.descriptors = pool_copy(self->pool, &descriptor, 1, sizeof descriptor);
    self->test.descriptor_count = 1;
}

static void set_up_memory(probe *self) {
    bool atomic = probe_is_atomic(self);
    uint32_t bytes = atomic ? 1024 : probe_writes(self) ? 2048 : 4096;
    probe_use_buffer(self, bytes);
    for (uint32_t line = 0; probe_writes(self) && line < bytes; line += LINE_BYTES)
        probe_add_outputs(self, (case_place){PLACE_MEMORY, line}, atomic ? 6 : LINE_BYTES / 4);
    probe_set_window(self, (case_place){PLACE_MEMORY, 0}, atomic ? 4 : 8);
}

static unsigned address_count(const probe *self) {
    isa_dim dim = dim_of(self);
    bool has_level = isa_opcodes[self->request.opcode].flags & IMAGE_LOD;
    unsigned count =
        self->request.opcode == OP_image_get_resinfo ? 1 : 1 + has_rows(dim) + has_slices(dim) + has_level;
    return self->inst.memory.a16 ? (count + 1) / 2 : count;
}

static uint8_t draw_dmask(probe *self) {
    if (!probe_is_atomic(self))
        return probe_has(&self->request, ACCESS_DMASK) ? 1 + rng_below(&self->rng, 14) : 15;
    unsigned dwords = 1u << (probe_has(&self->request, ACCESS_X2) + probe_names(&self->request, "cmpswap"));
    return (1u << dwords) - 1;
}

void probe_image(probe *self) {
    isa_inst *inst = &self->inst;
    isa_dim dim = dim_of(self);
    set_up_memory(self);
    set_up_descriptor(self);
    inst->src[2].code = IMAGE_SGPR;
    inst->memory.unorm = true;
    inst->memory.dmask = draw_dmask(self);
    inst->memory.d16 = probe_has(&self->request, ACCESS_D16);
    inst->memory.a16 = probe_has(&self->request, ACCESS_A16);
    if (self->request.isa == WC_GFX700)
        inst->memory.da = has_slices(dim) && dim != DIM_3D;
    else
        inst->memory.dim = dim;

    unsigned count = address_count(self);
    if (probe_has(&self->request, ACCESS_NSA) && count > 1)
        inst->memory.address_count = count;
    for (unsigned i = 0; i < inst->memory.address_count; i++)
        inst->memory.addresses[i] = address_vgpr(self, i);
    for (unsigned i = 0; i < count; i++)
        probe_add_inputs(self, in_vgpr(address_vgpr(self, i)), 1);
    inst->src[0].code = REG_V0 + address_vgpr(self, 0);
    probe_emit(self);
    self->aim = aim;
}
