#include "reference/model/image_layout.h"

static uint32_t descriptor_field(const uint32_t *words, unsigned first, unsigned width) {
    uint64_t pair = words[first / 32] | (uint64_t)words[first / 32 + 1] << 32;
    return (uint32_t)(pair >> first % 32 & low_bits(width));
}

image describe_image(wc_isa isa, const uint32_t descriptor[8]) {
    enum { GCN_LINEAR_TILING = 8 };
    const uint32_t *d = descriptor;
    bool gcn = isa == WC_GFX700;
    image im = {
        .base = (d[0] | (uint64_t)(d[1] & 0xff) << 32) << 8,
        .format = image_format(isa, descriptor_field(d, 52, gcn ? 10 : 9)),
        .selects = d[3],
        .type = descriptor_field(d, 124, 4),
        .width = descriptor_field(d, gcn ? 64 : 62, 14) + 1,
        .height = descriptor_field(d, 78, 14) + 1,
        .depth = descriptor_field(d, 128, 13) + 1,
        .base_level = descriptor_field(d, 108, 4),
        .last_level = descriptor_field(d, 112, 4),
        .stored_levels = gcn ? 16 : descriptor_field(d, 164, 4) + 1,
        .first_layer = descriptor_field(d, gcn ? 160 : 144, 13),
        .last_layer = descriptor_field(d, gcn ? 173 : 128, 13),
        .gcn = gcn,
        .unbound = !descriptor_field(d, 52, gcn ? 6 : 9),
        .linear = gcn ? descriptor_field(d, 116, 5) == GCN_LINEAR_TILING
                      : !descriptor_field(d, 116, 5) && !descriptor_field(d, 213, 1),
        .padded = gcn && descriptor_field(d, 121, 1),
    };
    im.layered = im.type >= IMAGE_CUBE || (im.type == IMAGE_3D && !gcn && descriptor_field(d, 160, 1));
    if (im.type == IMAGE_1D || im.type == IMAGE_1D_ARRAY)
        im.height = 1;
    if (im.type <= IMAGE_2D)
        im.depth = 1;
    if (gcn)
        im.pitch = descriptor_field(d, 141, 14) + 1;
    else if (isa == WC_GFX1030 && im.type <= IMAGE_2D && im.stored_levels == 1 &&
             descriptor_field(d, 128, 14))
        im.pitch = descriptor_field(d, 128, 14) + 1;
    return im;
}

static uint32_t at_least(uint32_t least, uint32_t x) {
    return x > least ? x : least;
}

static uint32_t halved(uint32_t size, uint32_t level) {
    return at_least(1, size >> level);
}

static uint32_t halved_up(uint32_t size, uint32_t level) {
    return ((size - 1) >> level) + 1;
}

static uint32_t rounded_up(uint32_t x, uint32_t multiple) {
    return (x + multiple - 1) / multiple * multiple;
}

bool image_extent(const image *im, uint32_t mip, uint32_t extent[3]) {
    uint64_t level = (uint64_t)im->base_level + mip;
    if (im->unbound || level > im->last_level || level >= im->stored_levels)
        return false;
    extent[0] = halved(im->width, level);
    extent[1] = halved(im->height, level);
    extent[2] = im->layered ? at_least(im->first_layer, im->last_layer + 1) - im->first_layer
                            : halved(im->depth, level);
    return true;
}

/* All in texels. */
typedef struct level_layout {
    uint64_t start, slice, pitch;
} level_layout;

/* Each slice holds the whole chain of levels, the smallest first. */
static level_layout rdna_layout(const image *im, uint32_t level) {
    level_layout found = {0};
    for (uint32_t each = im->stored_levels; each--;) {
        uint64_t pitch =
            im->pitch ? im->pitch : rounded_up(halved_up(im->width, each), 256 / im->format.bytes);
        if (each == level) {
            found.start = found.slice;
            found.pitch = pitch;
        }
        found.slice += pitch * halved_up(im->height, each);
    }
    return found;
}

static uint32_t padded(const image *im, uint32_t size) {
    return im->padded && size > 1 ? 2U << (31 - __builtin_clz(size - 1)) : size;
}

/* Each level holds all its slices, the largest level first. */
static level_layout gcn_layout(const image *im, uint32_t level) {
    uint32_t pitch_step = at_least(8, 64 / im->format.bytes),
             slice_step = at_least(64, 256 / im->format.bytes);
    level_layout found = {0};
    for (uint32_t each = 0;; each++) {
        uint32_t rows = padded(im, halved(im->height, each));
        found.pitch = rounded_up(padded(im, halved(im->pitch, each)), pitch_step);
        while (found.pitch * rows % slice_step)
            found.pitch += pitch_step;
        found.slice = found.pitch * rows;
        if (each == level)
            return found;
        uint32_t slices = im->type == IMAGE_3D ? halved(im->depth, each) : im->depth;
        found.start += found.slice * padded(im, im->type == IMAGE_CUBE ? 6 * slices : slices);
    }
}

bool texel_address(const image *im, texel_place at, uint64_t *address) {
    uint32_t extent[3], level = im->base_level + at.mip;
    if (!image_extent(im, at.mip, extent) || at.x >= extent[0] || at.y >= extent[1] || at.z >= extent[2])
        return false;
    level_layout layout = im->gcn ? gcn_layout(im, level) : rdna_layout(im, level);
    uint32_t slice = at.z + (im->layered ? im->first_layer : 0);
    *address =
        im->base + im->format.bytes * (layout.start + slice * layout.slice + at.y * layout.pitch + at.x);
    return true;
}
