#include "recompiler/tests/main.h"
#include "reference/digests.h"
#include "reference/model/transcendental.h"

#include <math.h>

typedef uint64_t transcendental(const fp_unit *unit, uint64_t x);

static transcendental *function_of(isa_opcode opcode) {
    switch (opcode) {
    case OP_v_rcp_f32: return fp_rcp;
    case OP_v_rsq_f32: return fp_rsq;
    case OP_v_sqrt_f32: return fp_sqrt;
    case OP_v_log_f32:
    case OP_v_log_f16: return fp_log;
    default: return fp_exp;
    }
}

START_TEST(the_model_gives_the_published_digest) {
    const published_digest *digest = &published_digests[_i];
    const fp_unit unit = fp_unit_for(digest->domain == EVERY_F16 ? 16 : 32, digest->mode);
    transcendental *function = function_of(digest->opcode);
    uint64_t hash = DIGEST_START;
    for (uint32_t i = 0; i < digest_domains[digest->domain].count; i++)
        hash = digest_add(digest->hash, hash, (uint32_t)function(&unit, digest_input(digest->domain, i)));
    ck_assert_uint_eq(hash, digest->value);
}
END_TEST

/* No digest covers these, so they are at least held to the true functions. */
START_TEST(sine_and_cosine_are_close) {
    const fp_unit unit = fp_unit_for(32, WC_MODE_DEFAULT);
    double worst = 0;
    for (int i = -300000; i <= 300000; i++) {
        float turns = (float)i / 140001;
        worst = fmax(worst, fabs(f32_value(fp_sin(&unit, f32_bits(turns))) - sin(2 * M_PI * turns)));
        worst = fmax(worst, fabs(f32_value(fp_cos(&unit, f32_bits(turns))) - cos(2 * M_PI * turns)));
    }
    ck_assert_double_lt(worst, 0x1p-22);
}
END_TEST

START_TEST(f64_forms_keep_the_manuals_precision) {
    const fp_unit unit = fp_unit_for(64, WC_MODE_DEFAULT);
    double worst = 0;
    for (uint64_t x = 1ULL << 51; x < unit.infinity; x += 0x5a827999fcef) {
        double value = f64_value(x);
        worst = fmax(worst, fabs(f64_value(fp_rcp(&unit, x)) * value - 1));
        worst = fmax(worst, fabs(f64_value(fp_rsq(&unit, x)) * sqrt(value) - 1));
        worst = fmax(worst, fabs(f64_value(fp_sqrt(&unit, x)) / sqrt(value) - 1));
    }
    ck_assert_double_lt(worst, 0x1p-22);
    ck_assert_uint_eq(fp_rcp(&unit, f64_bits(-4)), f64_bits(-0.25));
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
