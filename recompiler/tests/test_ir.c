/* The builder's compounds and folding against C's own arithmetic, and the validator against broken programs.
 */
#include <stdlib.h>
#include <string.h>

#include "recompiler/ir/build.h"
#include "recompiler/tests/main.h"

static wc_shader shader;
static arena pool;
static ir_program program, *const ir = &program;

static void begin(void) {
    pool = (arena){.shader = &shader};
    ir_init(ir, &pool, true, 0);
    ir->wave_size = 64;
}

static void end(void) {
    arena_free(&pool);
}

static uint64_t folded(ir_value value) {
    uint32_t lo, hi = 0;
    bool is_pair = ir_type_of(ir, value) == IR_U64;
    ck_assert(ir_known(ir, is_pair ? ir_lo(ir, value) : value, &lo));
    ck_assert(!is_pair || ir_known(ir, ir_hi(ir, value), &hi));
    return (uint64_t)hi << 32 | lo;
}

static const uint64_t edges[] = {0,          1,          0x7fffffff,         0x80000000,         0xffffffff,
                                 1ULL << 32, 1ULL << 63, 0x123456789abcdef0, 0xffffffff00000000, ~0ULL};
enum { EDGE_COUNT = sizeof edges / sizeof *edges };

START_TEST(pairs_add_and_compare_as_64_bit_integers) {
    uint64_t a = edges[_i / EDGE_COUNT], b = edges[_i % EDGE_COUNT];
    ir_value x = ir_const64(ir, a), y = ir_const64(ir, b);
    ck_assert_uint_eq(folded(ir_wide2(ir, IR_ADD, x, y)), a + b);
    ck_assert_uint_eq(folded(ir_wide2(ir, IR_SUB, x, y)), a - b);
    ck_assert_uint_eq(folded(ir_wide2(ir, IR_NE, x, y)), a != b);
    ck_assert_uint_eq(folded(ir_wide2(ir, IR_ULT, x, y)), a < b);
    ck_assert_uint_eq(folded(ir_wide2(ir, IR_SLE, x, y)), (int64_t)a <= (int64_t)b);
}
END_TEST

START_TEST(pairs_shift_and_count_as_64_bit_integers) {
    uint64_t a = edges[_i];
    ir_value x = ir_const64(ir, a);
    for (uint32_t count = 0; count <= 65; count++) {
        ck_assert_uint_eq(folded(ir_wide2(ir, IR_SHL, x, ir_const(ir, count))), a << count % 64);
        ck_assert_uint_eq(folded(ir_wide2(ir, IR_SHR, x, ir_const(ir, count))), a >> count % 64);
        ck_assert_uint_eq(folded(ir_wide2(ir, IR_SAR, x, ir_const(ir, count))),
                          (uint64_t)((int64_t)a >> count % 64));
    }
    ck_assert_uint_eq(folded(ir_wide1(ir, IR_LOWEST_BIT, x)), a ? (uint32_t)__builtin_ctzll(a) : ~0U);
    ck_assert_uint_eq(folded(ir_leading_zeros(ir, x)), a ? (uint32_t)__builtin_clzll(a) : ~0U);
}
END_TEST

START_TEST(an_address_keeps_its_alignment_and_its_step) {
    ir_value lane = ir_op0(ir, IR_LANE, 0), group = ir_op0(ir, IR_GROUP_ID, 0);
    ir_value address = ir_add(ir, ir_op_imm(ir, IR_MUL, lane, 24), ir_op_imm(ir, IR_SHL, group, 12));
    ck_assert_uint_eq(ir_low_zeros(ir, address), 3);
    ck_assert_int_eq(ir->insts[address].lane_step, 24);
    ck_assert_int_eq(ir->insts[ir_op_imm(ir, IR_XOR, address, 8)].lane_step, IR_ANY_STEP);
}
END_TEST

START_TEST(a_ballot_mixed_with_lane_data_is_no_mask) {
    ir->wave_size = 32;
    ir_value lane = ir_op0(ir, IR_LANE, 0), bit = ir_op_imm(ir, IR_ULT, lane, 5), mask = ir_mask_of(ir, bit);
    ck_assert_uint_eq(ir_mask_bit(ir, mask), bit);
    ck_assert(ir_is_ballot(ir, ir_and(ir, mask, ir_op0(ir, IR_GROUP_ID, 0))));
    ck_assert(!ir_is_ballot(ir, ir_and(ir, mask, lane)));
}
END_TEST

static void assert_complaint(ir_value expected_at, const char *expected) {
    ir_value at;
    const char *complaint = ir_validate(ir, &at);
    ck_assert_ptr_nonnull(complaint);
    ck_assert_uint_eq(at, expected_at);

    char *listing;
    size_t size;
    FILE *out = open_memstream(&listing, &size);
    ir_print(ir, out, at, complaint);
    fclose(out);
    ck_assert_msg(strstr(listing, expected), "%s", listing);
    free(listing);
}

START_TEST(the_validator_finds_a_wrong_type) {
    ir_value lane = ir_op0(ir, IR_LANE, 0);
    assert_complaint(ir_both(ir, lane, ir_op0(ir, IR_WAVE, 0)),
                     "both %3, %4\n^^^ an operand has the wrong type");
}
END_TEST

START_TEST(the_validator_finds_a_value_that_left_its_arm) {
    ir_op1(ir, IR_IF, IR_TRUE);
    ir_value inside = ir_op0(ir, IR_LANE, 0);
    ir_op0(ir, IR_ELSE, 0);
    ir_op0(ir, IR_END_IF, 0);
    ir_value at;
    ck_assert_ptr_null(ir_validate(ir, &at));
    assert_complaint(ir_op1(ir, IR_NOT, inside), "^^^ an operand is not defined on every path");
}
END_TEST

START_TEST(the_validator_finds_bad_nesting) {
    ir_value loop = ir_op0(ir, IR_LOOP, 0);
    assert_complaint(loop, "^^^ this never ends");
    assert_complaint(ir_op0(ir, IR_END_IF, 0), "^^^ control flow does not nest");
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("ir");
    TCase *all = tcase_create("ir");
    tcase_add_checked_fixture(all, begin, end);
    tcase_add_loop_test(all, pairs_add_and_compare_as_64_bit_integers, 0, EDGE_COUNT * EDGE_COUNT);
    tcase_add_loop_test(all, pairs_shift_and_count_as_64_bit_integers, 0, EDGE_COUNT);
    tcase_add_test(all, an_address_keeps_its_alignment_and_its_step);
    tcase_add_test(all, a_ballot_mixed_with_lane_data_is_no_mask);
    tcase_add_test(all, the_validator_finds_a_wrong_type);
    tcase_add_test(all, the_validator_finds_a_value_that_left_its_arm);
    tcase_add_test(all, the_validator_finds_bad_nesting);
    suite_add_tcase(suite, all);
    return suite;
}
