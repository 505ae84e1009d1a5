/* Loads, stores, atomics and their ordering. All atomics are relaxed, as the guest's are. */
#include "recompiler/spirv/writer.h"

enum {
    RELAXED = SpvMemorySemanticsMaskNone,
    ALL_MEMORY = SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsUniformMemoryMask |
                 SpvMemorySemanticsWorkgroupMemoryMask,
};

static const SpvOp host_atomics[IR_OP_COUNT] = {
    [IR_ATOMIC_ADD] = SpvOpAtomicIAdd,  [IR_ATOMIC_SUB] = SpvOpAtomicISub,
    [IR_ATOMIC_UMIN] = SpvOpAtomicUMin, [IR_ATOMIC_UMAX] = SpvOpAtomicUMax,
    [IR_ATOMIC_SMIN] = SpvOpAtomicSMin, [IR_ATOMIC_SMAX] = SpvOpAtomicSMax,
    [IR_ATOMIC_AND] = SpvOpAtomicAnd,   [IR_ATOMIC_OR] = SpvOpAtomicOr,
    [IR_ATOMIC_XOR] = SpvOpAtomicXor,   [IR_ATOMIC_SWAP] = SpvOpAtomicExchange,
};

void writer_barrier(writer *w, SpvScope scope) {
    spirv_id scope_id = writer_const(w, scope);
    writer_do(w, SpvOpControlBarrier, WORDS(scope_id, scope_id, writer_const(w, ALL_MEMORY)));
}

void writer_fence(writer *w) {
    writer_do(w, SpvOpMemoryBarrier, WORDS(w->work.scope, writer_const(w, ALL_MEMORY)));
}

static spirv_id atomic(writer *w, SpvOp op, const host_array *array, spirv_id pointer, spirv_id data) {
    return writer_word_op(w, op, WORDS(pointer, array->scope, writer_const(w, RELAXED), data));
}

static spirv_id compare_exchange(writer *w, const host_array *array, spirv_id type, spirv_id pointer,
                                 spirv_id data, spirv_id comparand) {
    spirv_id relaxed = writer_const(w, RELAXED);
    return writer_op(w, SpvOpAtomicCompareExchange, type,
                     WORDS(pointer, array->scope, relaxed, relaxed, data, comparand));
}

static spirv_id atomic_load(writer *w, const host_array *array, spirv_id type, spirv_id pointer) {
    return writer_op(w, SpvOpAtomicLoad, type, WORDS(pointer, array->scope, writer_const(w, RELAXED)));
}

void writer_fault(writer *w, wc_fault fault, spirv_id condition) {
    host_branch branch = writer_if(w, condition, false);
    spirv_id pointer = writer_pointer(w, &w->work, writer_const(w, WORK_FAULTS));
    atomic(w, SpvOpAtomicOr, &w->work, pointer, writer_const(w, fault));
    writer_end_if(w, &branch);
}

static spirv_id updated(writer *w, const ir_inst *inst, spirv_id old) {
    spirv_id args[IR_MAX_ARGS] = {old};
    for (unsigned i = 2; i < inst->arg_count; i++)
        args[i - 1] = writer_id(w, inst->arg[i]);
    return writer_call(w, inst->imm, args, inst->arg_count - 1);
}

static spirv_id cast(writer *w, spirv_id value, spirv_id from, spirv_id to) {
    return from == to ? value : writer_op(w, SpvOpBitcast, to, &value, 1);
}

/* `stored` is the type of the array's elements. */
static spirv_id update_by_retrying(writer *w, const ir_inst *inst, const host_array *array, spirv_id stored,
                                   spirv_id index) {
    spirv_id type = w->types[inst->type], pointer = writer_pointer(w, array, index);
    host_loop loop = writer_loop(w);
    writer_loop_body(w, &loop);
    spirv_id expected = atomic_load(w, array, stored, pointer), old = cast(w, expected, stored, type);
    spirv_id data = cast(w, updated(w, inst, old), type, stored);
    spirv_id found = compare_exchange(w, array, stored, pointer, data, expected);
    writer_end_loop(w, &loop, writer_op(w, SpvOpINotEqual, w->types[IR_BOOL], WORDS(found, expected)));
    return old;
}

static spirv_id zero_of(writer *w, ir_type type) {
    return type == IR_U32 ? w->zero : spirv_intern(&w->module, SpvOpConstantNull, w->types[type], NULL, 0);
}

/* LDS has its own locks, after its last dword, so that no workgroup waits for another. */
static spirv_id lock_of(writer *w, ir_space space, spirv_id index) {
    spirv_id count = writer_const(w, space == IR_LDS ? LDS_LOCK_COUNT : LOCK_COUNT);
    index = writer_word_op(w, SpvOpUMod, WORDS(index, count));
    if (space != IR_LDS)
        return writer_pointer(w, &w->locks, index);
    spirv_id first = writer_const(w, w->ir->space_bytes[IR_LDS] / 4);
    return writer_pointer(w, &w->spaces[IR_LDS], writer_word_op(w, SpvOpIAdd, WORDS(first, index)));
}

void writer_open_lds_locks(writer *w) {
    atomic(w, SpvOpAtomicExchange, &w->spaces[IR_LDS], lock_of(w, IR_LDS, w->lane), w->zero);
    writer_barrier(w, SpvScopeWorkgroup);
}

static spirv_id update_two_words(writer *w, const ir_inst *inst, spirv_id index) {
    const host_array *array = writer_array_of(w, inst);
    spirv_id pointers[2], halves[2];
    for (unsigned i = 0; i < 2; i++) {
        pointers[i] =
            writer_pointer(w, array, writer_word_op(w, SpvOpIAdd, WORDS(index, writer_const(w, i))));
        halves[i] = writer_word_op(w, SpvOpLoad, &pointers[i], 1);
    }
    spirv_id old = writer_op(w, SpvOpCompositeConstruct, w->types[IR_U64], halves, 2),
             data = updated(w, inst, old);
    for (unsigned i = 0; i < 2; i++)
        writer_do(w, SpvOpStore,
                  WORDS(pointers[i], writer_word_op(w, SpvOpCompositeExtract, WORDS(data, i))));
    return old;
}

/* Returns what the lock held, or 1 for a lane that does not ask. */
static spirv_id swap_lock(writer *w, ir_space space, spirv_id index, spirv_id asks, uint32_t value) {
    host_branch branch = writer_if(w, asks, false);
    spirv_id lock = lock_of(w, space, index);
    spirv_id held = atomic(w, SpvOpAtomicExchange, &w->spaces[space], lock, writer_const(w, value));
    writer_end_if(w, &branch);
    return writer_phi(w, &branch, w->types[IR_U32], held, writer_const(w, 1));
}

/* The whole wave goes round until every lane has had its lock, and gives its locks back within each trip. So
 * no lane waits for one that runs in lockstep with it, and the fences stand in uniform control flow, which
 * lavapipe 22 needs, since it makes full barriers of them. */
static spirv_id update_under_lock(writer *w, const ir_inst *inst, spirv_id index) {
    spirv_id boolean = w->types[IR_BOOL], pair = w->types[IR_U64];
    spirv_id still_waiting = writer_new_id(w), result = writer_new_id(w);
    host_loop loop = writer_loop(w);
    spirv_id waiting = writer_op(w, SpvOpPhi, boolean,
                                 WORDS(writer_id(w, inst->arg[1]), loop.before, still_waiting, loop.latch));
    spirv_id so_far =
        writer_op(w, SpvOpPhi, pair, WORDS(zero_of(w, IR_U64), loop.before, result, loop.latch));
    writer_loop_body(w, &loop);

    spirv_id holds =
        writer_op(w, SpvOpIEqual, boolean, WORDS(swap_lock(w, inst->space, index, waiting, 1), w->zero));
    writer_fence(w);
    host_branch branch = writer_if(w, holds, false);
    spirv_id old = update_two_words(w, inst, index);
    writer_end_if(w, &branch);
    writer_do(w, SpvOpPhi, WORDS(pair, result, old, branch.from[0], so_far, branch.from[1]));
    writer_fence(w);
    swap_lock(w, inst->space, index, holds, 0);

    writer_do(w, SpvOpLogicalNotEqual, WORDS(boolean, still_waiting, waiting, holds));
    spirv_id halves =
        writer_op(w, SpvOpINotEqual, spirv_intern(&w->module, SpvOpTypeVector, 0, WORDS(boolean, 2)),
                  WORDS(writer_ballot(w, still_waiting), zero_of(w, IR_U64)));
    writer_end_loop(w, &loop, writer_op(w, SpvOpAny, boolean, &halves, 1));
    return result;
}

static spirv_id update_wide_word(writer *w, const ir_inst *inst, spirv_id index) {
    spirv_id wide = spirv_intern(&w->module, SpvOpTypeInt, 0, WORDS(64, 0));
    index = writer_word_op(w, SpvOpShiftRightLogical, WORDS(index, writer_const(w, 1)));
    return update_by_retrying(w, inst, &w->wide_memory, wide, index);
}

static spirv_id access_at(writer *w, const ir_inst *inst, spirv_id index) {
    const host_array *array = writer_array_of(w, inst);
    spirv_id word = w->types[IR_U32];
    if (inst->op == IR_UPDATE)
        return update_by_retrying(w, inst, array, word, index);
    if (inst->op == IR_UPDATE64)
        return update_wide_word(w, inst, index);

    spirv_id pointer = writer_pointer(w, array, index);
    spirv_id data = inst->arg_count > 2 ? writer_id(w, inst->arg[2]) : 0;
    switch (inst->op) {
    case IR_LOAD: return writer_word_op(w, SpvOpLoad, &pointer, 1);
    case IR_FRESH_LOAD: return atomic_load(w, array, word, pointer);
    case IR_STORE: writer_do(w, SpvOpStore, WORDS(pointer, data)); return 0;
    case IR_COMPARE_SWAP: return compare_exchange(w, array, word, pointer, data, writer_id(w, inst->arg[3]));
    default: return atomic(w, host_atomics[inst->op], array, pointer, data);
    }
}

spirv_id writer_access(writer *w, const ir_inst *inst) {
    spirv_id address = writer_id(w, inst->arg[0]);
    spirv_id index = writer_word_op(w, SpvOpShiftRightLogical, WORDS(address, writer_const(w, 2)));
    if (inst->op == IR_UPDATE64 && w->uses_lock[inst->space])
        return update_under_lock(w, inst, index);
    if (inst->arg[1] == IR_TRUE)
        return access_at(w, inst, index);

    spirv_id taking_part = writer_id(w, inst->arg[1]);
    if (inst->op == IR_LOAD) {
        /* Reading the first dword instead spares a branch. */
        spirv_id loaded =
            access_at(w, inst, writer_word_op(w, SpvOpSelect, WORDS(taking_part, index, w->zero)));
        return writer_word_op(w, SpvOpSelect, WORDS(taking_part, loaded, w->zero));
    }
    host_branch branch = writer_if(w, taking_part, false);
    spirv_id result = access_at(w, inst, index);
    writer_end_if(w, &branch);
    return result ? writer_phi(w, &branch, w->types[inst->type], result, zero_of(w, inst->type)) : 0;
}
