/* Scalar loads, and the stores and atomics of gfx1013. Each part of an address loses its low two bits by
 * itself. */
#include "recompiler/translate/memory.h"

typedef struct scalar_address {
    ir_value address;      /* in IR_MEMORY */
    ir_value near;         /* as tr_locate narrows it */
    ir_value offset, size; /* within a buffer; `size` is 0 for a plain address */
    uint32_t first, last;  /* as in ir_place */
} scalar_address;

static ir_value buffer_size(translator *t, const isa_operand *descriptor) {
    ir_program *ir = t->ir;
    ir_value record_bytes = ir_op_imm(ir, IR_UMAX, tr_buffer_stride(t, descriptor), 1);
    ir_value records = tr_dword(t, descriptor, 2);
    ir_value huge = ir_op_imm(ir, IR_NE, ir_op2(ir, IR_UMUL_HI, records, record_bytes), 0);
    return ir_select(ir, huge, ir_const(ir, ~0U), ir_op2(ir, IR_MUL, records, record_bytes));
}

/* The bounds of a known buffer let the passes tell it from other buffers. */
static void note_bounds(translator *t, ir_value base, scalar_address *at) {
    ir_program *ir = t->ir;
    uint32_t lo, hi, size;
    if (!ir_known(ir, ir_lo(ir, base), &lo) || !ir_known(ir, ir_hi(ir, base), &hi) ||
        !ir_known(ir, at->size, &size))
        return;
    uint64_t start = ((uint64_t)hi << 32 | lo) - t->options->guest.memory_address;
    if (size > 0 && start <= UINT32_MAX - size) {
        at->first = start & ~7U;
        at->last = (start + size - 1) | 7;
    }
}

static scalar_address address_of(translator *t, bool scratch) {
    ir_program *ir = t->ir;
    const isa_inst *inst = t->inst;
    bool in_buffer = inst->src[0].type == TYPE_B128;
    ir_value soffset = ir_op_imm(ir, IR_MUL, tr_dword(t, &inst->src[1], 0), scratch ? 64 : 1);
    scalar_address at = {.near = IR_TRUE, .offset = ir_op_imm(ir, IR_AND, soffset, ~3U)};
    int32_t displacement = inst->immediate & ~3;
    if (in_buffer || t->target.isa == WC_GFX700) { /* where the constant is unsigned */
        at.offset = ir_op_imm(ir, IR_ADD, at.offset, displacement);
        displacement = 0;
    }
    ir_value base = in_buffer ? tr_buffer_base(t, &inst->src[0]) : tr_read_wide(t, &inst->src[0], 0, 8);
    base = ir_wide2(ir, IR_AND, base, ir_const64(ir, ~(uint64_t)3));
    at.address = tr_locate(t, base, displacement, at.offset, &at.near);
    at.size = in_buffer ? buffer_size(t, &inst->src[0]) : 0;
    if (in_buffer)
        note_bounds(t, base, &at);
    return at;
}

static memory_access piece_at(translator *t, const scalar_address *at, unsigned dword, unsigned bytes) {
    ir_program *ir = t->ir;
    ir_value fits = at->size ? tr_fits(t, at->offset, ir_const(ir, 4 * dword + bytes), at->size) : IR_TRUE;
    return (memory_access){.space = IR_MEMORY,
                           .piece_bytes = bytes,
                           .pieces = 1,
                           .address = {ir_op_imm(ir, IR_ADD, at->address, 4 * dword)},
                           .in_range = {ir_both(ir, at->near, fits)},
                           .first = at->first,
                           .last = at->last};
}

void tr_scalar_load(translator *t) {
    scalar_address at = address_of(t, t->arg[0] == BY_SCRATCH_UNITS);
    for (unsigned i = 0; i < t->inst->dst.dwords; i++) {
        memory_access access = piece_at(t, &at, i, 4);
        ir_value value;
        tr_load(t, &access, &value);
        /* With glc the word may be changing, and all lanes must still agree on it. */
        tr_write_wide(t, i, t->inst->memory.glc ? tr_from_first_lane(t, value) : value);
    }
}

void tr_scalar_store(translator *t) {
    const isa_operand *data = &t->inst->src[2];
    scalar_address at = address_of(t, t->arg[0] == BY_SCRATCH_UNITS);
    for (unsigned i = 0; i < data->dwords; i++) {
        memory_access access = piece_at(t, &at, i, 4);
        ir_place place = tr_place_of(t, &access, 0, ir_both(t->ir, tr_is_first_lane(t), access.in_range[0]));
        ir_store(t->ir, place, tr_dword(t, data, i));
    }
}

void tr_scalar_atomic(translator *t) {
    const isa_operand *operand = &t->inst->src[2];
    scalar_address at = address_of(t, false);
    memory_access access = piece_at(t, &at, 0, tr_atomic_bytes(t, operand));
    atomic_data data = tr_atomic_data(t, operand);
    tr_write_wide(t, 0, tr_from_first_lane(t, tr_atomic(t, &access, tr_is_first_lane(t), t->arg[0], data)));
}
