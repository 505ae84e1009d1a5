/* Appending to a program. Each call returns a value, folded where possible, so that expressions nest. */
#ifndef RECOMPILER_IR_BUILD_H
#define RECOMPILER_IR_BUILD_H

#include "recompiler/ir/ir.h"

/* Appends the instruction as it stands, with no folding. */
ir_value ir_append(ir_program *ir, const ir_inst *inst);

ir_value ir_const(ir_program *ir, uint32_t bits);
ir_value ir_op0(ir_program *ir, ir_op op, uint32_t imm);
ir_value ir_op1(ir_program *ir, ir_op op, ir_value a);
ir_value ir_op2(ir_program *ir, ir_op op, ir_value a, ir_value b);
ir_value ir_select(ir_program *ir, ir_value condition, ir_value if_true, ir_value if_false);
ir_value ir_quad(ir_program *ir, const ir_value parts[4]);
ir_value ir_extract(ir_program *ir, ir_value pair_or_quad, uint32_t index);

/* Takes as many of `args` as the function has parameters. */
ir_value ir_call_with(ir_program *ir, runtime_function function, const ir_value *args);
#define ir_call(ir, function, ...) ir_call_with(ir, function, (const ir_value[IR_MAX_ARGS]){__VA_ARGS__})

/* A value that changes from trip to trip, made straight after IR_LOOP; ir_carry gives it its next one.
 * `uniform` promises that it is the same in all lanes. */
ir_value ir_loop_phi(ir_program *ir, ir_value on_entry, bool uniform);
static inline void ir_carry(ir_program *ir, ir_value phi, ir_value next) {
    ir->insts[phi].arg[1] = next;
}

/* Reports `fault` if `condition` holds in any lane. */
void ir_fault(ir_program *ir, wc_fault fault, ir_value condition);

static inline ir_type ir_type_of(const ir_program *ir, ir_value value) {
    return (ir_type)ir->insts[value].type;
}

/* True if the value is a constant, which then goes to `bits`. */
static inline bool ir_known(const ir_program *ir, ir_value value, uint32_t *bits) {
    *bits = ir->insts[value].imm;
    return ir->insts[value].op == IR_CONST;
}

static inline unsigned ir_low_zeros(const ir_program *ir, ir_value value) {
    return ir->insts[value].low_zeros;
}

/* An operation whose second operand is a constant. */
static inline ir_value ir_op_imm(ir_program *ir, ir_op op, ir_value a, uint32_t b) {
    return ir_op2(ir, op, a, ir_const(ir, b));
}

static inline ir_value ir_add(ir_program *ir, ir_value a, ir_value b) {
    return ir_op2(ir, IR_ADD, a, b);
}

static inline ir_value ir_and(ir_program *ir, ir_value a, ir_value b) {
    return ir_op2(ir, IR_AND, a, b);
}

static inline ir_value ir_or(ir_program *ir, ir_value a, ir_value b) {
    return ir_op2(ir, IR_OR, a, b);
}

static inline ir_value ir_both(ir_program *ir, ir_value a, ir_value b) {
    return ir_op2(ir, IR_BOTH, a, b);
}

static inline ir_value ir_either(ir_program *ir, ir_value a, ir_value b) {
    return ir_op2(ir, IR_EITHER, a, b);
}

static inline ir_value ir_invert(ir_program *ir, ir_value a) {
    return ir_op1(ir, IR_INVERT, a);
}

static inline ir_value ir_pair(ir_program *ir, ir_value lo, ir_value hi) {
    return ir_op2(ir, IR_PAIR, lo, hi);
}

static inline ir_value ir_lo(ir_program *ir, ir_value pair) {
    return ir_extract(ir, pair, 0);
}

static inline ir_value ir_hi(ir_program *ir, ir_value pair) {
    return ir_extract(ir, pair, 1);
}

/* ---- Compounds of the above (compound.c) ---- */

/* 1 or 0. */
ir_value ir_from_bool(ir_program *ir, ir_value condition);
ir_value ir_test_bit(ir_program *ir, ir_value word, ir_value index);

/* A field that lies within the word. */
ir_value ir_field(ir_program *ir, ir_value word, unsigned offset, unsigned width);
ir_value ir_signed_field(ir_program *ir, ir_value word, unsigned offset, unsigned width);
ir_value ir_insert_field(ir_program *ir, ir_value word, ir_value field, unsigned offset, unsigned width);

/* IR_ADD or IR_SUB with a boolean carry or borrow in `*carry`, which then takes the one that comes out. */
ir_value ir_with_carry(ir_program *ir, ir_op op, ir_value a, ir_value b, ir_value *carry);

ir_value ir_const64(ir_program *ir, uint64_t bits);

/* Like ir_op1 and ir_op2, on words or on pairs, whichever `a` is. For pairs: ADD, SUB, AND, OR, XOR, NOT,
 * BIT_REVERSE, the comparisons, the shifts (by a word, modulo 64) and the three that count bits (giving a
 * word). */
ir_value ir_wide1(ir_program *ir, ir_op op, ir_value a);
ir_value ir_wide2(ir_program *ir, ir_op op, ir_value a, ir_value b);

/* Counts from the top down to the first set bit of a word or a pair; ~0 if there is none. */
ir_value ir_leading_zeros(ir_program *ir, ir_value a);

ir_value ir_is_nonzero(ir_program *ir, ir_value word_or_pair);

/* ---- Lane masks: a word in wave32, a pair in wave64 (masks.c) ---- */

ir_value ir_mask_of(ir_program *ir, ir_value bit);
ir_value ir_mask_bit(ir_program *ir, ir_value mask); /* this lane's */
ir_value ir_mask_bit_at(ir_program *ir, ir_value mask, ir_value lane);
bool ir_is_ballot(const ir_program *ir, ir_value mask);

/* The boolean whose ballot has this word as its half `*half`, which is -1 for a constant; 0 if there is none.
 */
ir_value ir_bit_behind(const ir_program *ir, ir_value word, int *half);

/* Whether one is a ballot and the other is the same in all lanes too. */
bool ir_are_masks(const ir_program *ir, ir_value a, ir_value b);

/* IR_AND, IR_OR or IR_XOR, done on each lane's boolean. */
ir_value ir_combine_masks(ir_program *ir, ir_op op, ir_value a, ir_value b);

/* ---- Memory (memory.c) ---- */

/* A dword, or for ir_update with a pair, two. An access outside its space is dropped, and gives 0. */
typedef struct ir_place {
    ir_space space;
    ir_value address;     /* in bytes, a multiple of the width */
    ir_value taking_part; /* leave EXEC out of it for a load, so that equal loads merge */
    uint32_t first, last; /* bytes that every lane which takes part stays within; last = 0 if not known */
} ir_place;

/* `op` is IR_LOAD or IR_FRESH_LOAD. */
ir_value ir_load(ir_program *ir, ir_op op, ir_place place);
void ir_store(ir_program *ir, ir_place place, ir_value data);

/* Says that the writes from `first` on make up one guest store, so that lanes need no order among them. */
void ir_join_writes(ir_program *ir, ir_value first);

/* The rest are atomic, and return what memory held. */
ir_value ir_atomic(ir_program *ir, ir_op op, ir_place place, ir_value data);
ir_value ir_compare_swap(ir_program *ir, ir_place place, ir_value data, ir_value comparand);

/* Memory becomes function(memory, args...), on a uint or a uvec2. */
ir_value ir_update_with(ir_program *ir, ir_place place, runtime_function function, const ir_value *args);
#define ir_update(ir, place, function, ...) \
    ir_update_with(ir, place, function, (const ir_value[IR_MAX_ARGS]){__VA_ARGS__})

#endif
