#include "recompiler/tests/main.h"
#include "reference/digests.h"
#include "reference/model/transcendental.h"

#include <math.h>

static fp_function function_of(isa_opcode opcode) {
    switch (opcode) {
    case OP_v_rcp_f32: return FP_RCP;
    case OP_v_rsq_f32: return FP_RSQ;
    case OP_v_sqrt_f32: return FP_SQRT;
    case OP_v_log_f32:
    case OP_v_log_f16: return FP_LOG;
    default: return FP_EXP;
    }
}

START_TEST(the_model_gives_the_published_digest) {
    enum { BATCH = 256 };
    const published_digest *digest = &published_digests[_i];
    uint64_t hash = DIGEST_START, x[BATCH], y[BATCH];
    for (uint32_t first = 0; first < digest_domains[digest->domain].count; first += BATCH) {
        for (uint32_t i = 0; i < BATCH; i++)
            x[i] = digest_input(digest->domain, first + i);
        fp_evaluate(function_of(digest->opcode), digest->domain == EVERY_F16 ? 16 : 32, digest->mode, x, y,
                    BATCH);
        for (uint32_t i = 0; i < BATCH; i++)
            hash = digest_add(digest->hash, hash, (uint32_t)y[i]);
    }
    ck_assert_uint_eq(hash, digest->value);
}
END_TEST

static double value_of(fp_function function, unsigned bits, uint64_t x) {
    const fp_unit unit = fp_unit_for(bits, WC_MODE_DEFAULT);
    uint64_t y;
    fp_evaluate(function, bits, WC_MODE_DEFAULT, &x, &y, 1);
    return fp_value(&unit, y);
}

/* No digest covers these, so they are at least held to the true functions. */
START_TEST(sine_and_cosine_are_close) {
    double worst = 0;
    for (int i = -300000; i <= 300000; i++) {
        float turns = (float)i / 140001;
        worst = fmax(worst, fabs(value_of(FP_SIN, 32, f32_bits(turns)) - sin(2 * M_PI * turns)));
        worst = fmax(worst, fabs(value_of(FP_COS, 32, f32_bits(turns)) - cos(2 * M_PI * turns)));
    }
    ck_assert_double_lt(worst, 0x1p-22);
}
END_TEST

START_TEST(f64_forms_keep_the_manuals_precision) {
    const fp_unit unit = fp_unit_for(64, WC_MODE_DEFAULT);
    double worst = 0;
    for (uint64_t x = 1ULL << 51; x < unit.infinity; x += 0x5a827999fcef) {
        double value = f64_value(x);
        worst = fmax(worst, fabs(value_of(FP_RCP, 64, x) * value - 1));
        worst = fmax(worst, fabs(value_of(FP_RSQ, 64, x) * sqrt(value) - 1));
        worst = fmax(worst, fabs(value_of(FP_SQRT, 64, x) / sqrt(value) - 1));
    }
    ck_assert_double_lt(worst, 0x1p-22);
    ck_assert_double_eq(value_of(FP_RCP, 64, f64_bits(-4)), -0.25);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("transcendentals");
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 300);
    tcase_add_loop_test(tests, the_model_gives_the_published_digest, 0, DIGEST_COUNT);
    tcase_add_test(tests, sine_and_cosine_are_close);
    tcase_add_test(tests, f64_forms_keep_the_manuals_precision);
    suite_add_tcase(suite, tests);
    return suite;
}
