/* Each function picks a row of coefficients by its argument's leading bits and evaluates a cubic in the rest,
 * u, with multipliers of limited width. Every intermediate is exact in a double, so a value changes only
 * where down, up, near or product says so. */
#include "reference/model/transcendental.h"

#include "reference/model/clones.h"
#include "reference/model/coefficients.h"

#include <math.h>

/* ---- Fixed point ---- */

static double power_of_two(int exponent) {
    return f64_value((uint64_t)(1023 + exponent) << 52);
}

static double down(int places, double x) {
    return floor(x * power_of_two(places)) * power_of_two(-places);
}

static double up(int places, double x) {
    return ceil(x * power_of_two(places)) * power_of_two(-places);
}

/* The sum has no room for further places, so the host's addition does the rounding. */
static double near(int places, double x) {
    double crowding = 1.5 * power_of_two(52 - places);
    return x + crowding - crowding;
}

static double lesser(double x, double y) {
    return x < y ? x : y;
}

/* The output of a multiplier that keeps at most 24 bits. */
static double product(int places, double x) {
    double coarse = near(places - 1, x), fine = near(places, x);
    return fabs(x) >= power_of_two(24 - places) ? coarse : fine;
}

/* Small arguments gain places four at a time. */
static int zoom(double u) {
    int places = 0;
    while (u > 0 && u * power_of_two(places + 4) < 1)
        places += 4;
    return places;
}

static double square(double x) {
    return x * x;
}

typedef struct cubic {
    double c0, c1, c2, c3;
} cubic;

static cubic scaled_row(const coefficient_row *rows, int row, int places0, int places1, int places2,
                        int places3) {
    return (cubic){rows[row][0] * power_of_two(-places0), rows[row][1] * power_of_two(-places1),
                   rows[row][2] * power_of_two(-places2), rows[row][3] * power_of_two(-places3)};
}

/* ---- Formats ---- */

/* A magnitude as 2^exponent * (1 + fraction), with the 23 fraction bits that the unit takes. */
typedef struct reduced {
    int exponent;
    double fraction;
} reduced;

static reduced reduce(const fp_unit *unit, uint64_t x) {
    if (unit->bits == 32)
        return (reduced){fp_exponent_field(unit, x) - 127, (int)(x & 0x7fffff) * 0x1p-23};
    int boost = unit->bits == 64 && fp_is_tiny(unit, x) ? 64 : 0;
    uint64_t bits = f64_bits(fp_value(unit, x) * power_of_two(boost));
    return (reduced){(int)(bits >> 52 & 0x7ff) - 1023 - boost, (int)(bits >> 29 & 0x7fffff) * 0x1p-23};
}

/* All but sine flush an f32 denormal in every mode. */
static uint64_t argument(const fp_unit *unit, uint64_t x) {
    return unit->bits == 32 ? fp_flush(unit, x) : fp_input(unit, x);
}

static uint64_t pole(const fp_unit *unit, uint64_t sign) {
    return sign | (unit->infinity - unit->cap_overflow);
}

/* Rounds to nearest, whatever MODE says. */
static uint64_t round_nearest(const fp_unit *unit, double y, int exponent) {
    fp_unit nearest = *unit, wide = fp_unit_for(64, 0);
    nearest.rounding = FP_NEAREST_EVEN;
    nearest.keep_results = true;
    fp_exact exact = fp_unpack(&wide, f64_bits(y));
    exact.exponent += exponent;
    return fp_result(unit, fp_round(&nearest, exact));
}

/* y * 2^exponent. An f16 is made from the f32; an f64 takes the sum as it is. */
static uint64_t finish(const fp_unit *unit, double y, int exponent) {
    if (unit->bits != 32)
        return round_nearest(unit, unit->bits == 16 ? (float)y : y, exponent);
    int64_t scaled = f32_bits((float)y) + exponent * (int64_t)unit->min_normal;
    return scaled < (int64_t)unit->min_normal ? 0 : scaled;
}

/* The greatest f32 that is not above y. */
static double f32_below(double y) {
    const uint64_t extra = (1U << 29) - 1;
    return f64_value((f64_bits(y) + (y < 0 ? extra : 0)) & ~extra);
}

/* ---- Reciprocals and roots ---- */

static double reciprocal(const fp_unit *unit, const coefficient_row *rows, int first_row, int extra_places,
                         double fraction) {
    int slice = (int)(32 * fraction);
    double u = 32 * fraction - slice;
    cubic c = scaled_row(rows, first_row + slice, 26, 26, 26, 26);
    double linear = down(29, -product(30 + extra_places, c.c1 * u));
    double curve = near(34 + extra_places, c.c2 - c.c3 * (u + 0x1p-20));
    double y = c.c0 + linear + product(35 + extra_places, curve * down(24, square(down(17, u))));
    /* The one ordinary value measured for each f64 opcode lies half a step of c0 above the sum. */
    return unit->bits == 64 ? lesser(y + 0x1p-27, 1) : y;
}

static uint64_t rcp_significand(const fp_unit *unit, uint64_t x) {
    return f64_bits(reciprocal(unit, rcp_rows, 0, 0, reduce(unit, x).fraction));
}

static uint64_t rcp_from(const fp_unit *unit, uint64_t x, uint64_t significand) {
    x = argument(unit, x);
    uint64_t sign = x & unit->sign;
    if (!fp_is_finite(unit, x))
        return fp_is_nan(unit, x) ? fp_pass_nan(unit, x) : sign;
    if (fp_is_zero(unit, x))
        return pole(unit, sign);
    return sign | finish(unit, f64_value(significand), -reduce(unit, x).exponent);
}

static uint64_t rsq_of(const fp_unit *unit, uint64_t x) {
    x = argument(unit, x);
    if (fp_is_nan(unit, x))
        return fp_pass_nan(unit, x);
    if (fp_is_zero(unit, x))
        return pole(unit, x);
    if (x >= unit->infinity)
        return x == unit->infinity ? 0 : fp_invalid(unit);
    reduced r = reduce(unit, x);
    return finish(unit, reciprocal(unit, rsq_rows, 32 * (r.exponent & 1), 1, r.fraction), -(r.exponent >> 1));
}

static uint64_t sqrt_of(const fp_unit *unit, uint64_t x) {
    x = argument(unit, x);
    if (fp_is_nan(unit, x))
        return fp_pass_nan(unit, x);
    if (fp_is_zero(unit, x) || x == unit->infinity)
        return x;
    if (fp_is_negative(unit, x))
        return fp_invalid(unit);
    reduced r = reduce(unit, x);
    int slice = (int)(16 * r.fraction);
    double u = 16 * r.fraction - slice;
    cubic c = scaled_row(sqrt_rows, slice + 16 * (r.exponent & 1), 25, 26, 26, 25);
    double linear = down(28, product(29, c.c1 * u));
    double curve = near(34, c.c2 - c.c3 * (u + 0x1p-20));
    double y = 1 + c.c0 + linear - product(35, curve * down(24, square(down(17, u))));
    return finish(unit, y, r.exponent >> 1);
}

/* ---- Logarithm and exponential ---- */

static double log_far_from_one(reduced r) {
    int slice = (int)(32 * r.fraction);
    double u = 32 * r.fraction - slice;
    cubic c = scaled_row(log_rows, slice == 1 && u >= 0.5 ? 32 : slice, 30, 28, 34, 37);
    double curve = near(34, c.c2 - c.c3 * (u + 0x1p-19));
    return r.exponent + c.c0 + down(30, c.c1 * u) - product(35, curve * down(24, square(u)));
}

static double log_just_above_one(double u) {
    cubic c = scaled_row(log_rows, u < 0.25 ? 33 : u < 0.5 ? 34 : 35, 35, 28, 34, 37);
    int n = zoom(u);
    double curve = near(34, c.c2 - c.c3 * (u + 0x1p-19));
    return c.c0 + down(33 + n, c.c1 * u) - product(35 + n, curve * down(24 + n, square(u)));
}

static double log_just_below_one(double u) {
    cubic c = scaled_row(log_rows, u < 0.25 ? 36 : 37, 34, 28, 34, 37);
    int n = zoom(2 * u);
    double curve = near(34, c.c2 + c.c3 * (u - 0x1p-19));
    return c.c0 - down(34 + n, c.c1 * u) - up(34 + n, curve * down(26 + n, square(u)));
}

static uint64_t log_of(const fp_unit *unit, uint64_t x) {
    x = argument(unit, x);
    if (fp_is_nan(unit, x))
        return fp_pass_nan(unit, x);
    if (fp_is_zero(unit, x))
        return pole(unit, unit->sign);
    if (x >= unit->infinity)
        return x == unit->infinity ? x : fp_invalid(unit);
    double value = fp_value(unit, x);
    if (unit->bits == 16)
        return round_nearest(unit, log2(value), 0);
    if (value < 63.0 / 64 || value >= 33.0 / 32)
        return f32_bits((float)f32_below(log_far_from_one(reduce(unit, x))));
    if (value < 1)
        return f32_bits((float)f32_below(log_just_below_one(32 * (1 - value))));
    return value == 1 ? 0 : f32_bits((float)f32_below(log_just_above_one(32 * (value - 1)))) + 1;
}

static uint64_t exp_of(const fp_unit *unit, uint64_t x) {
    if (fp_is_nan(unit, x))
        return fp_pass_nan(unit, x);
    double value = fp_value(unit, argument(unit, x));
    if (fabs(value) < 0x1p-24)
        return unit->one;
    if (value >= 128)
        return x == unit->infinity ? x : pole(unit, 0);
    if (value < -126)
        return 0;
    if (unit->bits == 16)
        return round_nearest(unit, exp2(value), 0);

    /* A negative argument is a ones' complement, so an integer lands just under itself. */
    double fixed = value > 0 ? down(29, value) : -down(29, -value) - 0x1p-29;
    double whole = floor(fixed);
    int slice = (int)(32 * (fixed - whole));
    double u = 32 * (fixed - whole) - slice, coarse = down(18, u);
    cubic c = scaled_row(exp_rows, slice, 28, 28, 35, 24);
    double curve = near(35, c.c2 + c.c3 * coarse);
    double y = c.c0 + down(28, product(29, c.c1 * u)) + product(36, curve * down(24, square(coarse)));
    return finish(unit, y, (int)whole);
}

/* ---- Sine and cosine ---- */

/* The sine or cosine of at most an eighth of a turn. The distance of a mirrored octant is a ones' complement.
 */
static double octant(bool cosine, bool mirrored, double distance) {
    double complement = distance - (mirrored ? 0x1p-31 : 0);
    if (cosine ? complement < 91 * 0x1p-22 : distance == 0)
        return cosine;
    int slice = (int)(128 * complement);
    double u = 128 * distance - slice, v = 128 * complement - slice;
    cubic c = scaled_row(sincos_rows, 16 * cosine + slice, 26, 26, 26, 26);
    double curve = near(33, -c.c2 - c.c3 * (down(18, v) + (cosine ? 0x1p-18 : 0)));
    double squared = square(down(17, v));

    if (!cosine && slice == 0) {
        int n = zoom(u);
        if (mirrored && down(n + 4, u) == u)
            u -= power_of_two(-24 - zoom(u / 2));
        return down(32 + n, c.c1 * u) - near(34 + n, curve * down(24 + n, squared));
    }
    if (!cosine && slice == 1) {
        u = lesser(down(22, v + 0x1p-23), down(2, v) + 0.25 - 0x1p-22);
        return c.c0 + down(30, c.c1 * u) - near(34, curve * down(24, squared));
    }
    u = lesser(down(20, v + 0x1p-21), 1 - 0x1p-20);
    return c.c0 + product(29, c.c1 * u) - up(28, product(34, curve * down(24, squared)));
}

static uint64_t sine_or_cosine(const fp_unit *unit, uint64_t x, bool cosine) {
    if (!fp_is_finite(unit, x))
        return fp_is_nan(unit, x) ? fp_pass_nan(unit, x) : fp_invalid(unit);
    double turns = fp_value(unit, fp_input(unit, x));
    if (!cosine && fabs(turns) < 3 * 0x1p-13) {
        double y = turns * 0x1.921faap2; /* six ULP below 2 pi */
        return unit->bits == 32 ? fp_result(unit, f32_bits((float)y)) : round_nearest(unit, (float)y, 0);
    }

    /* What follows would give the same for these, which are most of all bit patterns. */
    if (fabs(turns) >= 0x1p23 || fabs(turns) < 0x1p-16)
        return cosine ? unit->one : 0;

    double phase = down(31, fabs(turns) - floor(fabs(turns)));
    int quadrant = (int)(4 * phase);
    double rest = phase - quadrant * 0.25;
    bool mirrored = rest >= 0.125;
    double y = f32_below(octant((cosine + quadrant + mirrored) & 1, mirrored, mirrored ? 0.25 - rest : rest));
    bool negative = cosine ? quadrant == 1 || quadrant == 2 : (quadrant >= 2) != (turns < 0);
    return y == 0 ? 0 : (negative ? unit->sign : 0) | finish(unit, y, 0);
}

static uint64_t sin_of(const fp_unit *unit, uint64_t x) {
    return sine_or_cosine(unit, x, false);
}

static uint64_t cos_of(const fp_unit *unit, uint64_t x) {
    return sine_or_cosine(unit, x, true);
}

/* ---- Many at a time ---- */

static void map(uint64_t (*function)(const fp_unit *, uint64_t), const fp_unit *unit, const uint64_t *x,
                uint64_t *restrict y, size_t count) {
    for (size_t i = 0; i < count; i++)
        y[i] = function(unit, x[i]);
}

static void map_named(fp_function function, const fp_unit *unit, const uint64_t *x, uint64_t *y,
                      size_t count) {
    switch (function) {
    case FP_RCP:
        /* Nearly every input needs the polynomial, and in a loop of its own it vectorises. */
        map(rcp_significand, unit, x, y, count);
        for (size_t i = 0; i < count; i++)
            y[i] = rcp_from(unit, x[i], y[i]);
        break;
    case FP_RSQ: map(rsq_of, unit, x, y, count); break;
    case FP_SQRT: map(sqrt_of, unit, x, y, count); break;
    case FP_LOG: map(log_of, unit, x, y, count); break;
    case FP_EXP: map(exp_of, unit, x, y, count); break;
    case FP_SIN: map(sin_of, unit, x, y, count); break;
    case FP_COS: map(cos_of, unit, x, y, count); break;
    }
}

CLONED void fp_evaluate(fp_function function, unsigned bits, uint32_t mode, const uint64_t *x, uint64_t *y,
                        size_t count) {
    /* f32 gets a copy of the code in which the format is a constant. */
    const fp_unit single = fp_unit_for(32, mode), other = fp_unit_for(bits, mode);
    if (bits == 32)
        map_named(function, &single, x, y, count);
    else
        map_named(function, &other, x, y, count);
}
