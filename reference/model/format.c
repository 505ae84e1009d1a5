#include "reference/model/format.h"

#include "reference/model/float_rules.h"

#include <math.h>

#define NUMBERS_INTEGER (1 << NUMBER_UINT | 1 << NUMBER_SINT)
#define NUMBERS_FIXED \
    (1 << NUMBER_UNORM | 1 << NUMBER_SNORM | 1 << NUMBER_USCALED | 1 << NUMBER_SSCALED | NUMBERS_INTEGER)
#define NUMBERS_WIDE (NUMBERS_INTEGER | 1 << NUMBER_FLOAT)
#define NUMBERS_ALL (NUMBERS_FIXED | 1 << NUMBER_FLOAT)

/* By GCN's data format. RDNA numbers the same pairs of layout and number format one after another. */
static const struct {
    uint8_t bits[4];
    uint8_t numbers;
} layouts[] = {
    {{0}, 0},
    {{8}, NUMBERS_FIXED},
    {{16}, NUMBERS_ALL},
    {{8, 8}, NUMBERS_FIXED},
    {{32}, NUMBERS_WIDE},
    {{16, 16}, NUMBERS_ALL},
    {{11, 11, 10}, NUMBERS_ALL},
    {{10, 11, 11}, NUMBERS_ALL},
    {{2, 10, 10, 10}, NUMBERS_FIXED},
    {{10, 10, 10, 2}, NUMBERS_FIXED},
    {{8, 8, 8, 8}, NUMBERS_FIXED},
    {{32, 32}, NUMBERS_WIDE},
    {{16, 16, 16, 16}, NUMBERS_ALL},
    {{32, 32, 32}, NUMBERS_WIDE},
    {{32, 32, 32, 32}, NUMBERS_WIDE},
};
enum { LAYOUT_COUNT = sizeof layouts / sizeof *layouts };

static format make_format(const uint8_t *bits, number_format number) {
    return (format){
        {bits[0], bits[1], bits[2], bits[3]}, (bits[0] + bits[1] + bits[2] + bits[3]) / 8, number, false};
}

format gcn_format(unsigned data_format, unsigned number) {
    if (data_format >= LAYOUT_COUNT)
        return (format){0};
    /* GCN lets a 32-bit component pass under any name. */
    unsigned numbers = layouts[data_format].bits[0] == 32 ? NUMBERS_ALL : layouts[data_format].numbers;
    return numbers >> number & 1 ? make_format(layouts[data_format].bits, number) : (format){0};
}

format unified_format(unsigned code) {
    unsigned counted = 0;
    for (unsigned data_format = 0; data_format < LAYOUT_COUNT; data_format++)
        for (unsigned number = 0; number <= NUMBER_FLOAT; number++)
            if ((layouts[data_format].numbers >> number & 1) && ++counted == code)
                return gcn_format(data_format, number);
    return (format){0};
}

format image_format(wc_isa isa, unsigned code) {
    static const uint8_t small_layouts[4][4] = {{5, 6, 5}, {5, 5, 5, 1}, {1, 5, 5, 5}, {4, 4, 4, 4}};
    bool gcn = isa == WC_GFX700;
    unsigned small = gcn ? (code & 63) - 16 : code - 133, number = gcn ? code >> 6 : NUMBER_UNORM;
    if (small < 4)
        return number <= NUMBER_SINT ? make_format(small_layouts[small], number) : (format){0};
    format found = gcn ? gcn_format(code & 63, number) : unified_format(code);
    return found.bytes == 12 ? (format){0} : found;
}

unsigned selects_in_order(format f) {
    unsigned selects = 0;
    for (unsigned i = 0; i < 4 && f.bits[i]; i++)
        selects |= (4 + i) << 3 * i;
    return selects;
}

static bool is_integer(number_format number) {
    return number == NUMBER_UINT || number == NUMBER_SINT;
}

static bool is_signed(number_format number) {
    return number == NUMBER_SNORM || number == NUMBER_SSCALED || number == NUMBER_SINT;
}

/* Conversions on the way to and from memory keep denormals and truncate, whatever MODE says. */
static uint32_t convert(unsigned to_bits, unsigned from_bits, uint32_t x) {
    const uint32_t mode =
        WC_MODE_KEEP_F32_INPUTS | WC_MODE_KEEP_F16_F64_INPUTS | WC_MODE_KEEP_F16_F64_RESULTS;
    fp_unit to = fp_unit_for(to_bits, mode), from = fp_unit_for(from_bits, mode);
    to.rounding = FP_TOWARD_ZERO;
    return (uint32_t)fp_convert(&to, &from, x);
}

/* A float of 10 or 11 bits is the top of an f16 that has no sign. */
static uint32_t small_float(uint32_t x, unsigned bits) {
    bool negative = x >> 31 && !isnan(f32_value(x));
    return negative ? 0 : (convert(16, 32, x) & 0x7fff) >> (15 - bits);
}

static uint32_t decode(number_format number, unsigned bits, uint32_t field) {
    int64_t value = is_signed(number) ? sign_extend(field, bits) : field;
    if (is_integer(number) || bits == 32)
        return (uint32_t)value;
    if (number == NUMBER_FLOAT)
        return convert(32, 16, bits == 16 ? field : field << (15 - bits));
    if (number == NUMBER_USCALED || number == NUMBER_SSCALED)
        return f32_bits((float)value);
    return f32_bits(fmaxf((float)value / (float)low_bits(bits - is_signed(number)), -1));
}

static uint32_t encode(const format *f, unsigned bits, uint32_t x) {
    number_format number = f->number;
    if (bits == 32 || f->wraps)
        return x;
    if (number == NUMBER_FLOAT)
        return bits == 16 ? convert(16, 32, x) : small_float(x, bits);
    double value = number == NUMBER_UINT   ? (double)x
                   : number == NUMBER_SINT ? (double)(int32_t)x
                                           : f32_value(x);
    /* Halves round away from zero, which differs from nearest even only where there is a single step. */
    if (number <= NUMBER_SNORM && bits - is_signed(number) == 1)
        value = round(value);
    if (number == NUMBER_UNORM || number == NUMBER_SNORM)
        return (uint32_t)fp_to_normalised(value, bits, is_signed(number));
    return (uint32_t)fp_to_integer(value, bits, is_signed(number));
}

static uint32_t narrow(number_format number, uint32_t x) {
    return is_integer(number) ? x & 0xffff : convert(16, 32, x);
}

static uint32_t widen(number_format number, uint16_t x) {
    return number == NUMBER_UINT ? x : number == NUMBER_SINT ? (uint32_t)(int16_t)x : convert(32, 16, x);
}

static void load_element(wave *w, const step *s, memory_access access, const element_view *view,
                         unsigned lane, const places *p) {
    const format *f = &view->format;
    uint32_t one = is_integer(f->number) ? 1 : f32_bits(1);
    uint32_t choices[8] = {[1] = one, [7] = p->at[0] ? one : 0}; /* by dst_sel */
    for (unsigned i = 0, bit = 0; i < 4 && f->bits[i]; bit += f->bits[i++]) {
        uint32_t field = load_piece(p->at[bit / 32], piece_size(f->bytes)) >> bit % 32 & low_bits(f->bits[i]);
        choices[4 + i] = decode(f->number, f->bits[i], field);
    }
    for (unsigned i = 0, slot = access.high_half; i < 4; i++) {
        if (!(view->mask >> i & 1))
            continue;
        uint32_t value = choices[view->selects >> 3 * i & 7];
        access.high_half = slot & 1;
        if (s->inst.memory.lds)
            put_in_lds(w, &s->inst, lane, value);
        else
            put_loaded(&access, &vgprs_of(w, &s->inst.dst)[slot >> access.half][lane],
                       access.half ? narrow(f->number, value) : value);
        slot++;
    }
}

/* A store follows dst_sel backwards: a component takes the first value that a load would give it to. */
static void store_element(wave *w, const step *s, const memory_access *access, const element_view *view,
                          unsigned lane, const places *p) {
    const format *f = &view->format;
    uint32_t choices[8] = {0}, dwords[4] = {0};
    for (unsigned i = 4; i--;) {
        unsigned slot = access->high_half + __builtin_popcount(view->mask & low_bits(i));
        uint32_t value = view->mask >> i & 1 ? vgprs_of(w, &s->inst.src[1])[slot >> access->half][lane] : 0;
        choices[view->selects >> 3 * i & 7] =
            access->half ? widen(f->number, value >> 16 * (slot & 1)) : value;
    }
    for (unsigned i = 0, bit = 0; i < 4 && f->bits[i]; bit += f->bits[i++])
        dwords[bit / 32] |= (encode(f, f->bits[i], choices[4 + i]) & low_bits(f->bits[i])) << bit % 32;
    for (unsigned i = 0; i < dwords_in(f->bytes); i++)
        store_piece(p->at[i], piece_size(f->bytes), dwords[i]);
}

void transfer_element(wave *w, const step *s, const memory_access *access, const element_view *view,
                      unsigned lane, const places *p) {
    if (access->kind == ACCESS_LOAD)
        load_element(w, s, *access, view, lane, p);
    else
        store_element(w, s, access, view, lane, p);
}
