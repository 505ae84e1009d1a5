/* Image descriptors, and where a linear image keeps its texels. The manuals leave that out; this follows
 * AMD's address library. */
#ifndef REFERENCE_MODEL_IMAGE_LAYOUT_H
#define REFERENCE_MODEL_IMAGE_LAYOUT_H

#include "reference/model/format.h"

typedef enum image_type {
    IMAGE_1D = 8,
    IMAGE_2D,
    IMAGE_3D,
    IMAGE_CUBE,
    IMAGE_1D_ARRAY,
    IMAGE_2D_ARRAY,
} image_type;

typedef struct image {
    uint64_t base;
    format format;
    unsigned selects;
    image_type type;
    uint32_t width, height, depth; /* of level 0 */
    uint32_t pitch;                /* in texels; 0 if it follows from the width */
    uint32_t base_level, last_level, stored_levels;
    uint32_t first_layer, last_layer;
    bool gcn, unbound, linear;
    bool layered; /* z counts from first_layer, and does not shrink with the level */
    bool padded;  /* to powers of two */
} image;

typedef struct texel_place {
    uint32_t x, y, z, mip;
} texel_place;

image describe_image(wc_isa isa, const uint32_t descriptor[8]);

/* How far x, y and z reach at this mip level of the view. Returns false if there is no such level. */
bool image_extent(const image *im, uint32_t mip, uint32_t extent[3]);

/* Returns false if the place is out of range. */
bool texel_address(const image *im, texel_place at, uint64_t *address);

#endif
