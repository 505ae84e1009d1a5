#include "harness/suite/memory/element.h"

#include "harness/suite/edge.h"

#include <string.h>

enum {
    UNORM = 1 << NUMBER_UNORM,
    FLOAT = 1 << NUMBER_FLOAT,
    SCALED = 1 << NUMBER_USCALED | 1 << NUMBER_SSCALED,
    INTEGERS = 1 << NUMBER_UINT | 1 << NUMBER_SINT,
    FIXED = UNORM | 1 << NUMBER_SNORM | SCALED | INTEGERS,
};

/* gfx10 numbers a layout's formats one after another, from `unified`. RDNA2 dropped a few. */
static const struct {
    uint8_t data, unified, bytes, numbers, dropped;
} layouts[] = {
    {1, 1, 1, FIXED, 0},               /* 8 */
    {2, 7, 2, FIXED | FLOAT, 0},       /* 16 */
    {3, 14, 2, FIXED, 0},              /* 8_8 */
    {4, 20, 4, INTEGERS | FLOAT, 0},   /* 32 */
    {5, 23, 4, FIXED | FLOAT, 0},      /* 16_16 */
    {6, 30, 4, FIXED | FLOAT, FIXED},  /* 10_11_11 */
    {7, 37, 4, FIXED | FLOAT, FIXED},  /* 11_11_10 */
    {8, 44, 4, FIXED, SCALED},         /* 10_10_10_2 */
    {9, 50, 4, FIXED, 0},              /* 2_10_10_10 */
    {10, 56, 4, FIXED, 0},             /* 8_8_8_8 */
    {11, 62, 8, INTEGERS | FLOAT, 0},  /* 32_32 */
    {12, 65, 8, FIXED | FLOAT, 0},     /* 16_16_16_16 */
    {13, 72, 12, INTEGERS | FLOAT, 0}, /* 32_32_32, of buffers only */
    {14, 75, 16, INTEGERS | FLOAT, 0}, /* 32_32_32_32 */
    {16, 133, 2, UNORM, 0},            /* 5_6_5; this and the rest are of images only */
    {17, 134, 2, UNORM, 0},            /* 1_5_5_5 */
    {18, 135, 2, UNORM, 0},            /* 5_5_5_1 */
    {19, 136, 2, UNORM, 0},            /* 4_4_4_4 */
};

enum { MAX_FORMATS = 96, BUFFER_LAYOUTS = 14 };

static size_t list_formats(const probe *self, element_format formats[MAX_FORMATS]) {
    bool image = self->inst.encoding == ENC_MIMG;
    size_t count = 0;
    for (size_t i = 0; i < (image ? COUNT_OF(layouts) : BUFFER_LAYOUTS); i++) {
        uint8_t unified = layouts[i].unified;
        for (uint8_t number = 0; number <= NUMBER_FLOAT && !(image && layouts[i].bytes == 12); number++) {
            if (!(layouts[i].numbers >> number & 1))
                continue;
            if (self->request.isa != WC_GFX1030 || !(layouts[i].dropped >> number & 1))
                formats[count++] = (element_format){layouts[i].data, number, unified, layouts[i].bytes};
            unified++;
        }
    }
    return count;
}

element_format element_format_for(const probe *self, size_t index) {
    element_format formats[MAX_FORMATS];
    size_t count = list_formats(self, formats);
    return formats[index % count];
}

uint32_t element_draw_selects(random_state *rng) {
    enum { SELECT_BGRA = 0xf2e };
    static const uint32_t choices[] = {0, 1, 4, 5, 6, 7};
    uint32_t kind = rng_below(rng, 4), selects = 0;
    if (kind)
        return kind == 1 ? SELECT_BGRA : SELECT_RGBA;
    for (int i = 0; i < 4; i++)
        selects = selects << 3 | choices[rng_below(rng, COUNT_OF(choices))];
    return selects;
}

/* On, or a bit to either side of, a step of some field or the midpoint of two. */
static uint32_t near_a_step(random_state *rng, bool normalised) {
    static const uint8_t widths[] = {1, 2, 4, 5, 6, 7, 8, 9, 10, 11, 15, 16};
    uint32_t largest = (1u << widths[rng_below(rng, COUNT_OF(widths))]) - 1, bits;
    uint32_t half_steps =
        rng_below(rng, 2) ? rng_below(rng, 2 * largest) + 1 : 2 * largest - 1 + rng_below(rng, 4);
    float value = (float)half_steps / 2 / (float)(normalised ? largest : 1);
    memcpy(&bits, &value, sizeof bits);
    return (bits + rng_below(rng, 3) - 1) | (uint32_t)(rng_below(rng, 4) == 0) << 31;
}

static uint32_t value_to_store(random_state *rng, element_format format, bool halves) {
    bool integer = INTEGERS >> format.number & 1;
    if (halves)
        return (uint32_t)edge_value(rng, integer ? TYPE_PK_I16 : TYPE_PK_F16);
    if (integer || format.number == NUMBER_FLOAT || rng_below(rng, 4) == 0)
        return (uint32_t)edge_value(rng, integer ? TYPE_I32 : TYPE_F32);
    return near_a_step(rng, format.number <= NUMBER_SNORM);
}

void element_fill(probe_row *row, element_format format) {
    static const isa_type in_memory[] = {TYPE_F32, TYPE_I32, TYPE_PK_F16, TYPE_PK_I16};
    const probe *self = row->probe;
    bool halves = self->inst.memory.d16 || probe_names(&self->request, "d16");
    for (unsigned i = 0; probe_writes(self) && i < 4; i++)
        row_set(row, in_vgpr(DATA_VGPR + i), value_to_store(&row->rng, format, halves));
    for (unsigned i = 0; !probe_writes(self) && i < self->window_dwords; i++)
        if (rng_below(&row->rng, 4))
            row_set(row, place_after(self->window, i),
                    (uint32_t)edge_value(&row->rng, in_memory[rng_below(&row->rng, COUNT_OF(in_memory))]));
}
