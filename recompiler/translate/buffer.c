/* MUBUF and MTBUF. The descriptor is just four values, so the arithmetic on it folds away when they are
 * known. */
#include "recompiler/translate/memory.h"

enum { OOB_STRUCTURED, OOB_INDEX, OOB_EMPTY, OOB_RAW };

/* The descriptor, and the place in it that the instruction names. */
typedef struct buffer {
    ir_value base; /* a pair, without soffset */
    ir_value stride, records, swizzled, flags;
    ir_value index, offset, soffset;
    ir_value indexed; /* by a VGPR or by the lane's number */
} buffer;

ir_value tr_buffer_base(translator *t, const isa_operand *descriptor) {
    ir_value lo = tr_dword(t, descriptor, 0);
    return ir_pair(t->ir, lo, ir_field(t->ir, tr_dword(t, descriptor, 1), 0, 16));
}

ir_value tr_buffer_stride(translator *t, const isa_operand *descriptor) {
    return ir_field(t->ir, tr_dword(t, descriptor, 1), 16, 14);
}

static ir_value has_bit(ir_program *ir, ir_value word, unsigned bit) {
    return ir_test_bit(ir, word, ir_const(ir, bit));
}

static buffer read_buffer(translator *t) {
    ir_program *ir = t->ir;
    const isa_inst *inst = t->inst;
    const isa_operand *vaddr = &inst->src[0], *descriptor = &inst->src[2];
    tr_check_lds_bit(t);
    buffer b = {.base = tr_buffer_base(t, descriptor)};
    b.stride = tr_buffer_stride(t, descriptor);
    b.records = tr_dword(t, descriptor, 2);
    b.flags = tr_dword(t, descriptor, 3);
    b.soffset = tr_dword(t, &inst->src[3], 0);
    b.offset = b.index = ir_const(ir, 0);
    b.swizzled = b.indexed = IR_FALSE;
    if (inst->memory.offen)
        b.offset = tr_dword(t, vaddr, inst->memory.idxen);
    b.offset = ir_op_imm(ir, IR_ADD, b.offset, inst->immediate);
    if (inst->memory.addr64) {
        b.base = ir_wide2(ir, IR_ADD, b.base, tr_read_wide(t, vaddr, 0, 8));
        return b;
    }
    b.swizzled = has_bit(ir, tr_dword(t, descriptor, 1), 31);
    b.indexed = has_bit(ir, b.flags, 23);
    if (b.indexed != IR_FALSE)
        b.index = ir_select(ir, b.indexed, ir_op0(ir, IR_LANE, 0), b.index);
    if (inst->memory.idxen) {
        b.index = ir_add(ir, b.index, tr_dword(t, vaddr, 0));
        b.indexed = IR_TRUE;
    }
    return b;
}

/* The data format on gfx700. */
static ir_value format_number(translator *t, const buffer *b) {
    bool gcn = t->target.isa == WC_GFX700;
    if (t->inst->encoding == ENC_MTBUF)
        return ir_const(t->ir, t->inst->memory.format & (gcn ? 0xf : 0x7f));
    return gcn ? ir_field(t->ir, b->flags, 15, 4) : ir_field(t->ir, b->flags, 12, 7);
}

/* Every kind of range check comes down to one test of the record and one limit on the offset. */
typedef struct range {
    ir_value record_exists;
    ir_value limited, limit;
    ir_value raw; /* the limit is the end of the buffer, in bytes */
} range;

static range range_of(translator *t, const buffer *b) {
    ir_program *ir = t->ir;
    if (t->inst->memory.addr64)
        return (range){IR_TRUE, IR_FALSE, b->records, IR_FALSE};
    range r;
    ir_value strided = ir_op_imm(ir, IR_NE, b->stride, 0), index = b->index;
    if (t->target.isa == WC_GFX700) {
        r.raw = ir_invert(ir, strided);
        r.limited = ir_either(ir, r.raw, b->indexed);
    } else {
        ir_value select = ir_field(ir, b->flags, 28, 2), last_kind = ir_op_imm(ir, IR_EQ, select, OOB_RAW);
        r.raw = ir_both(ir, last_kind, ir_invert(ir, ir_both(ir, b->swizzled, strided)));
        r.limited = ir_either(ir, last_kind, ir_op_imm(ir, IR_EQ, select, OOB_STRUCTURED));
        index = ir_select(ir, ir_op_imm(ir, IR_EQ, select, OOB_EMPTY), ir_const(ir, 0), index);
    }
    ir_value bytes_left = ir_op2(ir, IR_SUB, ir_op2(ir, IR_UMAX, b->records, b->soffset), b->soffset);
    r.limit = ir_select(ir, r.raw, bytes_left, b->stride);
    r.record_exists = ir_either(ir, r.raw, ir_op2(ir, IR_ULT, index, b->records));
    r.record_exists = ir_both(ir, r.record_exists, ir_op_imm(ir, IR_NE, format_number(t, b), 0));
    return r;
}

static ir_value ends_in_range(translator *t, const buffer *b, const range *r, ir_value bytes) {
    ir_value fits = tr_fits(t, b->offset, bytes, r->limit);
    return ir_both(t->ir, r->record_exists, ir_either(t->ir, ir_invert(t->ir, r->limited), fits));
}

/* Swizzling interleaves a group of records, one element of each at a time. */
static ir_value swizzled_position(translator *t, const buffer *b, ir_value offset) {
    ir_program *ir = t->ir;
    ir_value element_size = t->target.isa == WC_GFX700 ? ir_field(ir, b->flags, 19, 2) : ir_const(ir, 1);
    ir_value element_bytes = ir_op2(ir, IR_SHL, ir_const(ir, 2), element_size);
    ir_value group = ir_op2(ir, IR_SHL, ir_const(ir, 8), ir_field(ir, b->flags, 21, 2));
    ir_value in_group = ir_and(ir, b->index, ir_op_imm(ir, IR_SUB, group, 1));
    ir_value in_element = ir_and(ir, offset, ir_op_imm(ir, IR_SUB, element_bytes, 1));
    ir_value position = ir_op2(ir, IR_MUL, ir_op2(ir, IR_SUB, b->index, in_group), b->stride);
    position = ir_add(ir, position, ir_op2(ir, IR_MUL, ir_op2(ir, IR_SUB, offset, in_element), group));
    return ir_add(ir, ir_add(ir, position, ir_op2(ir, IR_MUL, in_group, element_bytes)), in_element);
}

static ir_value position_of(translator *t, const buffer *b, unsigned piece) {
    ir_program *ir = t->ir;
    ir_value offset = ir_op_imm(ir, IR_ADD, b->offset, 4 * piece);
    ir_value linear = ir_add(ir, ir_op2(ir, IR_MUL, b->index, b->stride), offset);
    return b->swizzled == IR_FALSE ? linear
                                   : ir_select(ir, b->swizzled, swizzled_position(t, b, offset), linear);
}

/* A known raw buffer needs no 64-bit arithmetic, and its bounds let the passes tell it from other buffers. */
static bool place_known_buffer(translator *t, const buffer *b, const range *r, memory_access *access) {
    ir_program *ir = t->ir;
    uint32_t lo, hi, size, record_start;
    if (r->raw != IR_TRUE || b->swizzled != IR_FALSE || !ir_known(ir, ir_lo(ir, b->base), &lo) ||
        !ir_known(ir, ir_hi(ir, b->base), &hi) || !ir_known(ir, b->records, &size) ||
        !ir_known(ir, ir_op2(ir, IR_MUL, b->index, b->stride), &record_start) || record_start != 0)
        return false;
    uint64_t start = ((uint64_t)hi << 32 | lo) - t->options->guest.memory_address;
    if (start > UINT32_MAX - size || size == 0)
        return false;
    access->address[0] = ir_op_imm(ir, IR_ADD, ir_add(ir, b->offset, b->soffset), start);
    access->first = start & ~7U;
    access->last = (start + size - 1) | 7;
    return true;
}

/* `element_bytes` is 0 if each piece is checked by itself. */
static memory_access access_of(translator *t, const buffer *b, unsigned piece_bytes, unsigned pieces,
                               ir_value element_bytes) {
    ir_program *ir = t->ir;
    memory_access access = {.space = IR_MEMORY,
                            .piece_bytes = piece_bytes,
                            .pieces = pieces,
                            .scattered = b->swizzled != IR_FALSE && pieces > 1};
    range r = range_of(t, b);
    for (unsigned i = 0; i < pieces; i++) {
        ir_value bytes = element_bytes ? element_bytes : ir_const(ir, 4 * i + piece_bytes);
        access.in_range[i] = element_bytes && i > 0 ? access.in_range[0] : ends_in_range(t, b, &r, bytes);
    }
    if (place_known_buffer(t, b, &r, &access))
        return access;

    ir_value start = ir_wide2(ir, IR_ADD, b->base, ir_pair(ir, b->soffset, ir_const(ir, 0))), near = IR_TRUE;
    for (unsigned i = 0; i < pieces; i++) {
        if (i == 0 || access.scattered) {
            near = IR_TRUE;
            access.address[i] = tr_locate(t, start, 0, position_of(t, b, i), &near);
        }
        access.in_range[i] = ir_both(ir, access.in_range[i], near);
    }
    return access;
}

static memory_access untyped_access(translator *t) {
    buffer b = read_buffer(t);
    memory_access access = access_of(t, &b, tr_piece_bytes(t), tr_piece_count(t), 0);
    for (unsigned i = 0; i < (access.scattered ? access.pieces : 1); i++)
        access.address[i] = tr_aligned(t, access.address[i], access.piece_bytes);
    return access;
}

void tr_buffer_load(translator *t) {
    ir_value values[MAX_PIECES];
    memory_access access = untyped_access(t);
    tr_load(t, &access, values);
    tr_write_loaded(t, values);
}

void tr_buffer_store(translator *t) {
    ir_value values[MAX_PIECES];
    memory_access access = untyped_access(t);
    tr_read_stored(t, values);
    tr_store(t, &access, values);
}

static void move_typed(translator *t, typed_move *move) {
    ir_program *ir = t->ir;
    bool own_format = t->inst->encoding == ENC_MTBUF;
    buffer b = read_buffer(t);
    ir_value gcn_kind = own_format ? ir_const(ir, t->inst->memory.format >> 4) : ir_field(ir, b.flags, 12, 3);
    element_format format = tr_element_format(t, format_number(t, &b), gcn_kind);
    memory_access access = access_of(t, &b, 4, MAX_PIECES, format.bytes);
    move(t, &access, &format, (channel_layout){(1U << t->arg[0]) - 1, t->arg[1], own_format ? 0 : b.flags});
}

void tr_buffer_load_typed(translator *t) {
    move_typed(t, tr_load_typed);
}

void tr_buffer_store_typed(translator *t) {
    move_typed(t, tr_store_typed);
}

void tr_buffer_atomic(translator *t) {
    const isa_operand *operand = &t->inst->src[1];
    buffer b = read_buffer(t);
    memory_access access = access_of(t, &b, tr_atomic_bytes(t, operand), 1, 0);
    atomic_data data = tr_atomic_data(t, operand);
    tr_write_wide(t, 0, tr_atomic(t, &access, tr_active(t), t->arg[0], data));
}
