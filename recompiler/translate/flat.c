/* Flat, global and scratch instructions. A flat address may name guest memory, LDS or scratch, lane by lane,
 * so it makes an access to each, in which only those lanes take part. */
#include "recompiler/translate/memory.h"

enum { MAX_SPACES = 3 };

static ir_value aligned(translator *t, ir_value address, unsigned piece_bytes) {
    return tr_aligned(t, address, piece_bytes < 4 ? piece_bytes : 4);
}

static void restrict_to(translator *t, memory_access *access, ir_value lanes) {
    for (unsigned i = 0; i < access->pieces; i++)
        access->in_range[i] = ir_both(t->ir, access->in_range[i], lanes);
}

static memory_access guest_access(translator *t, ir_value base, int32_t displacement, ir_value offset,
                                  unsigned piece_bytes, unsigned pieces) {
    memory_access access = {.space = IR_MEMORY, .piece_bytes = piece_bytes, .pieces = pieces};
    ir_value near = IR_TRUE;
    access.address[0] = aligned(t, tr_locate(t, base, displacement, offset, &near), piece_bytes);
    for (unsigned i = 0; i < pieces; i++)
        access.in_range[i] = near;
    return access;
}

static memory_access scratch_access(translator *t, ir_value address, unsigned piece_bytes, unsigned pieces) {
    return tr_bounded_access(t, IR_SCRATCH, aligned(t, address, piece_bytes),
                             ir_const(t->ir, t->options->guest.scratch_bytes), piece_bytes, pieces);
}

static memory_access global_access(translator *t, unsigned piece_bytes, unsigned pieces) {
    ir_program *ir = t->ir;
    const isa_operand *vaddr = &t->inst->src[0], *saddr = &t->inst->src[2];
    ir_value base, offset = ir_const(ir, 0);
    if (vaddr->type == TYPE_U64) {
        base = tr_read_wide(t, vaddr, 0, 8);
    } else {
        base = saddr->type == TYPE_NONE ? ir_const64(ir, 0) : tr_read_wide(t, saddr, 0, 8);
        bool adds_lane = vaddr->type == TYPE_NONE;
        offset = adds_lane ? ir_op_imm(ir, IR_MUL, ir_op0(ir, IR_LANE, 0), 4) : tr_dword(t, vaddr, 0);
    }
    return guest_access(t, base, t->inst->immediate, offset, piece_bytes, pieces);
}

static ir_value scratch_address(translator *t) {
    const isa_inst *inst = t->inst;
    const isa_operand *given = inst->src[0].type != TYPE_NONE ? &inst->src[0] : &inst->src[2];
    ir_value start = given->type == TYPE_NONE ? ir_const(t->ir, 0) : tr_dword(t, given, 0);
    return ir_op_imm(t->ir, IR_ADD, start, inst->immediate);
}

static unsigned flat_accesses(translator *t, unsigned piece_bytes, unsigned pieces,
                              memory_access accesses[MAX_SPACES]) {
    ir_program *ir = t->ir;
    ir_value address = tr_read_wide(t, &t->inst->src[0], 0, 8);
    address = ir_wide2(ir, IR_ADD, address, ir_const64(ir, t->inst->immediate));
    ir_value shared = ir_op_imm(ir, IR_EQ, ir_hi(ir, address), WC_SHARED_APERTURE);
    ir_value private = ir_op_imm(ir, IR_EQ, ir_hi(ir, address), WC_PRIVATE_APERTURE);
    accesses[0] = guest_access(t, address, 0, ir_const(ir, 0), piece_bytes, pieces);
    accesses[1] = tr_lds_access(t, aligned(t, ir_lo(ir, address), piece_bytes), piece_bytes, pieces);
    accesses[2] = scratch_access(t, ir_lo(ir, address), piece_bytes, pieces);
    restrict_to(t, &accesses[0], ir_invert(ir, ir_either(ir, shared, private)));
    restrict_to(t, &accesses[1], shared);
    restrict_to(t, &accesses[2], private);
    return MAX_SPACES;
}

/* Returns how many there are. */
static unsigned accesses_of(translator *t, unsigned piece_bytes, unsigned pieces,
                            memory_access accesses[MAX_SPACES]) {
    tr_check_lds_bit(t);
    if (t->inst->encoding == ENC_FLAT)
        return flat_accesses(t, piece_bytes, pieces, accesses);
    accesses[0] = t->inst->encoding == ENC_GLOBAL
                      ? global_access(t, piece_bytes, pieces)
                      : scratch_access(t, scratch_address(t), piece_bytes, pieces);
    return 1;
}

void tr_flat_load(translator *t) {
    memory_access accesses[MAX_SPACES];
    ir_value merged[MAX_PIECES] = {0}, values[MAX_PIECES];
    unsigned count = accesses_of(t, tr_piece_bytes(t), tr_piece_count(t), accesses);
    for (unsigned n = 0; n < count; n++) {
        tr_load(t, &accesses[n], values);
        for (unsigned i = 0; i < accesses[n].pieces; i++)
            merged[i] = n == 0 ? values[i] : ir_or(t->ir, merged[i], values[i]);
    }
    tr_write_loaded(t, merged);
}

void tr_flat_store(translator *t) {
    memory_access accesses[MAX_SPACES];
    ir_value values[MAX_PIECES];
    unsigned count = accesses_of(t, tr_piece_bytes(t), tr_piece_count(t), accesses);
    tr_read_stored(t, values);
    for (unsigned n = 0; n < count; n++)
        tr_store(t, &accesses[n], values);
}

void tr_flat_atomic(translator *t) {
    const isa_operand *operand = &t->inst->src[1];
    memory_access accesses[MAX_SPACES];
    unsigned count = accesses_of(t, tr_atomic_bytes(t, operand), 1, accesses);
    atomic_data data = tr_atomic_data(t, operand);
    ir_value merged = 0;
    for (unsigned n = 0; n < count; n++) {
        ir_value old = tr_atomic(t, &accesses[n], tr_active(t), t->arg[0], data);
        merged = n == 0 ? old : ir_wide2(t->ir, IR_OR, merged, old);
    }
    tr_write_wide(t, 0, merged);
}
