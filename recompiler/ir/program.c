/* The instruction array and its constants. */
#include "recompiler/ir/build.h"

const ir_op_info ir_ops[IR_OP_COUNT] = {
#define IR_OP(name, signature, effects, bytes) {#name, signature, effects, bytes},
#include "recompiler/ir/ops.def"
#undef IR_OP
};

enum { FIRST_CONSTANT_SLOTS = 64 };

void ir_init(ir_program *ir, arena *pool, bool fold, size_t guest_words) {
    *ir = (ir_program){.pool = pool, .fold = fold, .constant_slots = FIRST_CONSTANT_SLOTS};
    ir->constants = arena_take_zeroed(pool, ir->constant_slots, sizeof *ir->constants);
    ir_reserve(ir, 256 + 4 * guest_words);
    ir->insts[0] = (ir_inst){.op = IR_NOP};
    ir->insts[IR_FALSE] = (ir_inst){.op = IR_CONST, .type = IR_BOOL};
    ir->insts[IR_TRUE] = (ir_inst){.op = IR_CONST, .type = IR_BOOL, .imm = 1};
    ir->count = 3;
}

void ir_reserve(ir_program *ir, size_t more) {
    if (ir->count + more > ir->capacity)
        ir->insts = arena_grow(ir->pool, ir->insts, &ir->capacity, ir->count + more, sizeof *ir->insts);
}

ir_value ir_append(ir_program *ir, const ir_inst *inst) {
    ir_reserve(ir, 1);
    ir->insts[ir->count] = *inst;
    ir_derive_facts(ir, &ir->insts[ir->count]);
    return ir->count++;
}

static ir_value *constant_slot(const ir_program *ir, uint32_t bits) {
    uint32_t slot = (uint32_t)((bits * 0x9e3779b97f4a7c15ULL) >> 32);
    for (;; slot++) {
        ir_value *entry = &ir->constants[slot & (ir->constant_slots - 1)];
        if (!*entry || ir->insts[*entry].imm == bits)
            return entry;
    }
}

static void enlarge_constants(ir_program *ir) {
    const ir_value *old = ir->constants;
    uint32_t old_slots = ir->constant_slots;
    ir->constant_slots *= 4;
    ir->constants = arena_take_zeroed(ir->pool, ir->constant_slots, sizeof *ir->constants);
    for (uint32_t i = 0; i < old_slots; i++)
        if (old[i])
            *constant_slot(ir, ir->insts[old[i]].imm) = old[i];
}

ir_value ir_const(ir_program *ir, uint32_t bits) {
    ir_value *entry = constant_slot(ir, bits);
    if (*entry)
        return *entry;
    ir_value value = *entry = ir_append(ir, &(ir_inst){.op = IR_CONST, .type = IR_U32, .imm = bits});
    if (++ir->constant_count > ir->constant_slots / 2)
        enlarge_constants(ir);
    return value;
}

void ir_insert(ir_program *ir, ir_op op, const ir_value *before, uint32_t count) {
    ir_value *moved = arena_take(ir->pool, ir->count, sizeof *moved);
    for (uint32_t value = 0, shift = 0; value < ir->count; value++) {
        shift += shift < count && before[shift] == value;
        moved[value] = value + shift;
    }
    ir_reserve(ir, count);
    for (ir_value value = ir->count; value-- > 0;) {
        ir_inst *inst = &ir->insts[moved[value]];
        *inst = ir->insts[value];
        for (unsigned i = 0; i < inst->arg_count; i++)
            inst->arg[i] = moved[inst->arg[i]];
    }
    for (uint32_t i = 0; i < count; i++)
        ir->insts[before[i] + i] = (ir_inst){.op = op};
    for (uint32_t slot = 0; slot < ir->constant_slots; slot++)
        ir->constants[slot] = moved[ir->constants[slot]];
    ir->count += count;
}
