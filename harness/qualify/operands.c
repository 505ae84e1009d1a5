#include "harness/qualify/operands.h"

#include "harness/suite/edge.h"

typedef struct float_layout {
    uint64_t sign, infinity, one, unit; /* `unit` is the least normal number */
} float_layout;

static float_layout layout_of(isa_type type) {
    unsigned bits = edge_bits(type);
    uint64_t sign = UINT64_C(1) << (bits - 1), unit = UINT64_C(1) << edge_fraction_bits(bits);
    return (float_layout){sign, sign - unit, sign / 2 - unit, unit};
}

uint64_t landmark(isa_type type, unsigned index) {
    float_layout f = layout_of(type);
    const uint64_t landmarks[LANDMARK_COUNT] = {
        0,
        f.sign,
        [LANDMARK_ONE] = f.one,
        [LANDMARK_MINUS_ONE] = f.sign | f.one,
        f.unit / 4,
        f.infinity,
        f.infinity | f.unit / 4,
        f.sign | f.infinity | f.unit / 2 | f.unit / 8,
        f.sign | 1,
        f.unit,
        f.one - 1,
        f.infinity - 1,
        f.sign | f.infinity,
        f.infinity | f.unit / 2 | 1,
    };
    return landmarks[index];
}

/* Factors whose product is within a unit or so of the least normal number, where hosts differ on what is
 * tiny. */
static void barely_normal_product(random_state *rng, isa_type type, uint64_t values[3]) {
    float_layout f = layout_of(type);
    uint64_t fraction = 2 + rng_next(rng) % (f.unit - 2);
    uint64_t inverse = (uint64_t)((unsigned __int128)f.unit * f.unit * 2 / (f.unit + fraction));
    values[0] = (rng_next(rng) & f.sign) | f.unit | fraction;
    values[1] = f.one - 2 * f.unit + inverse + rng_below(rng, 2);
    values[2] = rng_next(rng) & (f.sign | 1);
}

static void make_row(const void *context, size_t index, uint32_t *row) {
    isa_type type = *(const isa_type *)context;
    random_state rng = {scramble(index)};
    uint64_t values[3];
    if (index < CROSSED_ROWS) {
        for (unsigned i = 0; i < 3; i++, index /= LANDMARK_COUNT)
            values[i] = landmark(type, index % LANDMARK_COUNT);
    } else if (index % 16 == 0) {
        barely_normal_product(&rng, type, values);
    } else {
        edge_operands(&rng, (isa_type[]){type, type, type}, 3, values);
    }
    for (unsigned i = 0; i < 3; i++) {
        *row++ = (uint32_t)values[i];
        if (edge_bits(type) == 64)
            *row++ = (uint32_t)(values[i] >> 32);
    }
}

operand_set trial_operands(isa_type type, size_t count, memory_pool *pool) {
    return (operand_set){.width = edge_bits(type) == 64 ? 6 : 3,
                         .count = count,
                         .make = make_row,
                         .context = pool_copy(pool, &type, 1, sizeof type)};
}
