/* The formats of typed buffers and images, and values that try their conversions. */
#ifndef HARNESS_SUITE_MEMORY_ELEMENT_H
#define HARNESS_SUITE_MEMORY_ELEMENT_H

#include "harness/suite/memory/probe.h"

typedef struct element_format {
    uint8_t data, number; /* GCN's two fields */
    uint8_t unified;      /* gfx10's one */
    uint8_t bytes;
} element_format;

enum { SELECT_RGBA = 0xfac };
enum {
    NUMBER_UNORM,
    NUMBER_SNORM,
    NUMBER_USCALED,
    NUMBER_SSCALED,
    NUMBER_UINT,
    NUMBER_SINT,
    NUMBER_FLOAT = 7
};

/* Successive indices take in turn each format of the probe's ISA and kind of resource. */
element_format element_format_for(const probe *self, size_t index);

/* A descriptor's four dst_sel fields: often in order, else shuffled or with constants. */
uint32_t element_draw_selects(random_state *rng);

/* Fills the data registers for a store, or else the window, with values at the edges of the conversions. */
void element_fill(probe_row *row, element_format format);

#endif
