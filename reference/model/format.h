/* Typed buffer elements and texels. */
#ifndef REFERENCE_MODEL_FORMAT_H
#define REFERENCE_MODEL_FORMAT_H

#include "reference/model/memory.h"

/* As GCN numbers them. */
typedef enum number_format {
    NUMBER_UNORM,
    NUMBER_SNORM,
    NUMBER_USCALED,
    NUMBER_SSCALED,
    NUMBER_UINT,
    NUMBER_SINT,
    NUMBER_FLOAT = 7,
} number_format;

typedef struct format {
    uint8_t bits[4]; /* of each component, from the lowest address up */
    unsigned bytes;  /* 0 for a format that the model does not know */
    number_format number;
    bool wraps; /* a store keeps an integer's low bits, where others saturate */
} format;

format gcn_format(unsigned data_format, unsigned number);
format unified_format(unsigned code);
/* On GCN the code is the number format times 64, plus the data format. */
format image_format(wc_isa isa, unsigned code);

/* The dst_sel fields that leave a format's components in their order, and give 0 for those that it lacks. */
unsigned selects_in_order(format f);

/* How an instruction's registers map to an element's components. */
typedef struct element_view {
    format format;
    unsigned selects; /* the descriptor's dst_sel fields */
    unsigned mask;    /* the components that have a register, or half of one */
} element_view;

/* One lane's typed load or store. */
void transfer_element(wave *w, const step *s, const memory_access *access, const element_view *view,
                      unsigned lane, const places *p);

#endif
