/* An image descriptor, and where the texels of a linear image lie. The layouts are those of AMD's address
 * library. */
#ifndef RECOMPILER_TRANSLATE_IMAGE_LAYOUT_H
#define RECOMPILER_TRANSLATE_IMAGE_LAYOUT_H

#include "recompiler/translate/translate.h"

typedef struct image {
    ir_value words[8];
    ir_value format_number, gcn_kind; /* for tr_element_format */
    ir_value dim;                     /* isa_dim, or 8 and up for what is no image */
    ir_value is_1d, is_3d, is_linear;
    ir_value layered;              /* z picks one of the slices from first_slice to last_slice */
    ir_value width, height, depth; /* of level 0 */
    ir_value first_level, last_level, first_slice, last_slice;
} image;

image tr_read_image(translator *t);

/* A width, height or depth as the program sees it at a level. */
ir_value tr_size_at(translator *t, ir_value size, ir_value level);

/* Counted in texels. */
typedef struct level_layout {
    ir_value start; /* a pair */
    ir_value slice_size, pitch;
    ir_value exists;
} level_layout;

level_layout tr_level_layout(translator *t, const image *img, ir_value level, ir_value texel_bytes);

/* The 64-bit product of two words. */
ir_value tr_full_product(translator *t, ir_value a, ir_value b);

#endif
