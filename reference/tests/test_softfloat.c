/* The model's IEEE arithmetic against MPFR, for each format and rounding mode, with denormals kept and
 * flushed. */
#include "recompiler/tests/main.h"
#include "reference/model/softfloat.h"
#include "wavecheck.h"

#include <math.h>
#include <mpfr.h>
#include <stdlib.h>

enum { SAMPLES = 12000, FORMATS = 3, ROUNDINGS = 4, SETTINGS = FORMATS * ROUNDINGS * 2 };

static unsigned short seed[3];

static uint64_t random_bits(void) {
    uint64_t high = (uint32_t)jrand48(seed);
    return high << 32 | (uint32_t)jrand48(seed);
}

static fp_unit start_setting(int index) {
    uint32_t rounding = index / FORMATS % ROUNDINGS, denormals = index < SETTINGS / 2 ? 0xf0 : 0;
    seed[0] = (unsigned short)index;
    return fp_unit_for(16 << index % FORMATS, rounding | rounding << 2 | denormals);
}

/* Runs of ones and zeros make ties and carries; the exponents crowd both ends and the middle. */
static uint64_t random_operand(const fp_unit *u) {
    uint64_t fraction = random_bits(), top = 2ULL * u->bias + 1,
             step = random_bits() % (u->fraction_bits + 3);
    if (random_bits() % 2)
        fraction = UINT64_MAX << fraction % u->bits ^ UINT64_MAX << random_bits() % u->bits;
    const uint64_t fields[] = {0, step, top - step, u->bias - step, u->bias + step, random_bits() % top};
    uint64_t field = fields[random_bits() % 6];
    return (random_bits() & u->sign) | field << u->fraction_bits |
           (field == top ? 0 : fraction & (u->min_normal - 1));
}

static const mpfr_rnd_t mpfr_roundings[] = {MPFR_RNDN, MPFR_RNDU, MPFR_RNDD, MPFR_RNDZ};

/* Wide enough for any sum of a product and an addend to be exact. */
static mpfr_t exact, rounded;

static void set_up(void) {
    mpfr_inits2(4400, exact, rounded, NULL);
}

static void tear_down(void) {
    mpfr_clears(exact, rounded, NULL);
    mpfr_free_cache();
}

static double operand_value(const fp_unit *u, uint64_t x) {
    double value = fp_value(u, x);
    return !u->keep_inputs && fabs(value) < ldexp(1, 1 - u->bias) ? copysign(0, value) : value;
}

static double round_exact(const fp_unit *u) {
    mpfr_rnd_t rounding = mpfr_roundings[u->rounding];
    mpfr_set_prec(rounded, u->fraction_bits + 1);
    int direction = mpfr_set(rounded, exact, rounding);
    if (!u->keep_results && mpfr_regular_p(rounded) && mpfr_get_exp(rounded) < 2 - u->bias)
        return mpfr_signbit(rounded) ? -0.0 : 0.0;

    mpfr_exp_t least = mpfr_get_emin(), most = mpfr_get_emax();
    mpfr_set_emin(2 - u->bias - u->fraction_bits);
    mpfr_set_emax(u->bias + 1);
    mpfr_subnormalize(rounded, mpfr_check_range(rounded, direction, rounding), rounding);
    mpfr_set_emin(least);
    mpfr_set_emax(most);
    return mpfr_get_d(rounded, rounding);
}

static void expect_exact(const fp_unit *u, uint64_t actual, const char *name, uint64_t a, uint64_t b,
                         uint64_t c) {
    double expected = round_exact(u);
    if (isnan(expected) ? actual != fp_invalid(u) : f64_bits(fp_value(u, actual)) != f64_bits(expected))
        ck_abort_msg("f%u %s of %lx, %lx, %lx in rounding mode %d: %lx, expected %a", u->bits, name, a, b, c,
                     u->rounding, actual, expected);
}

START_TEST(add_mul_and_fma) {
    const fp_unit unit = start_setting(_i), *u = &unit;
    mpfr_rnd_t rounding = mpfr_roundings[u->rounding];
    for (int i = 0; i < SAMPLES; i++) {
        uint64_t a = random_operand(u), b = random_operand(u), c = random_operand(u);
        mpfr_set_d(exact, operand_value(u, a), rounding);
        mpfr_add_d(exact, exact, operand_value(u, b), rounding);
        expect_exact(u, fp_add(u, a, b), "add", a, b, 0);

        mpfr_set_d(exact, operand_value(u, a), rounding);
        mpfr_mul_d(exact, exact, operand_value(u, b), rounding);
        uint64_t product = fp_mul(u, a, b);
        expect_exact(u, product, "mul", a, b, 0);

        if (i % 4 == 0 && fp_is_finite(u, product))
            c = product ^ u->sign ^ (random_bits() & 3);
        mpfr_add_d(exact, exact, operand_value(u, c), rounding);
        expect_exact(u, fp_fma(u, a, b, c), "fma", a, b, c);
    }
}
END_TEST

START_TEST(ldexp_and_conversions) {
    const fp_unit unit = start_setting(_i), *u = &unit, wide = fp_unit_for(64, WC_MODE_DEFAULT);
    for (int i = 0; i < SAMPLES; i++) {
        uint64_t a = random_operand(u);
        int64_t scale = (int64_t)random_bits() % (i % 2 ? 40 : 3 * u->bias);
        mpfr_set_d(exact, operand_value(u, a), MPFR_RNDN);
        mpfr_mul_2si(exact, exact, scale, MPFR_RNDN);
        expect_exact(u, fp_ldexp(u, a, scale), "ldexp", a, scale, 0);

        uint64_t extra =
            fp_is_finite(u, a) ? random_bits() >> 11 << random_bits() % 53 & (wide.min_normal - 1) : 0;
        uint64_t source = f64_bits(fp_value(u, a)) ^ extra;
        mpfr_set_d(exact, f64_value(source), MPFR_RNDN);
        expect_exact(u, fp_convert(u, &wide, source), "conversion", source, 0, 0);
        expect_exact(u, fp_from_double(u, f64_value(source)), "rounding", source, 0, 0);
    }
}
END_TEST

/* In doubles this sum lands on a tie that the exact sum is just short of. */
START_TEST(fma_is_not_rounded_twice) {
    const fp_unit u = fp_unit_for(32, WC_MODE_DEFAULT);
    ck_assert_uint_eq(fp_fma(&u, 0x3f800001, 0x337ffffe, 0x3f800001), 0x3f800001);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("softfloat");
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 120);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, add_mul_and_fma, 0, SETTINGS);
    tcase_add_loop_test(tests, ldexp_and_conversions, 0, SETTINGS);
    tcase_add_test(tests, fma_is_not_rounded_twice);
    suite_add_tcase(suite, tests);
    return suite;
}
