/* From bytes at any address to the IR's aligned dwords, and between those and the VGPRs. */
#include "recompiler/translate/memory.h"

ir_value tr_locate(translator *t, ir_value base, int32_t displacement, ir_value offset, ir_value *in_range) {
    /* Measuring from a little below guest memory keeps the end of an access that starts before it. */
    enum { LONGEST_ACCESS = 64 };
    ir_program *ir = t->ir;
    uint64_t shift = (uint64_t)displacement + LONGEST_ACCESS - t->options->guest.memory_address;
    ir_value start = ir_wide2(ir, IR_ADD, base, ir_const64(ir, shift));
    ir_value distance = ir_wide2(ir, IR_ADD, start, ir_pair(ir, offset, ir_const(ir, 0)));
    *in_range = ir_both(ir, *in_range, ir_op_imm(ir, IR_EQ, ir_hi(ir, distance), 0));
    return ir_op_imm(ir, IR_SUB, ir_lo(ir, distance), LONGEST_ACCESS);
}

ir_value tr_fits(translator *t, ir_value offset, ir_value bytes, ir_value limit) {
    ir_program *ir = t->ir;
    ir_value further = ir_op_imm(ir, IR_SUB, bytes, 1);
    return ir_op2(ir, IR_ULT, offset, ir_op2(ir, IR_SUB, ir_op2(ir, IR_UMAX, limit, further), further));
}

static bool is_aligned(const ir_program *ir, ir_value address, unsigned bytes) {
    return ir_low_zeros(ir, address) >= (unsigned)__builtin_ctz(bytes);
}

memory_access tr_bounded_access(translator *t, ir_space space, ir_value address, ir_value limit,
                                unsigned piece_bytes, unsigned pieces) {
    ir_program *ir = t->ir;
    memory_access access = {
        .space = space, .piece_bytes = piece_bytes, .pieces = pieces, .address = {address}};
    uint32_t size;
    bool whole_space = ir_known(ir, limit, &size) && size == ir->space_bytes[space];
    for (unsigned i = 0; i < pieces; i++) {
        /* The IR's own check will do for an aligned piece, unless its address could have wrapped round. */
        unsigned end = 4 * i + piece_bytes;
        bool checked = whole_space && piece_bytes <= 4 && is_aligned(ir, address, end == 12 ? 16 : end);
        access.in_range[i] = checked ? IR_TRUE : tr_fits(t, address, ir_const(ir, end), limit);
    }
    return access;
}

ir_value tr_aligned(translator *t, ir_value address, unsigned alignment) {
    return t->target.isa == WC_GFX1030 && !(isa_opcodes[t->inst->opcode].flags & IS_ATOMIC)
               ? address
               : ir_op_imm(t->ir, IR_AND, address, -alignment);
}

ir_place tr_place_of(translator *t, const memory_access *access, unsigned piece, ir_value taking_part) {
    ir_program *ir = t->ir;
    ir_value start = ir_op_imm(ir, IR_AND, access->address[access->scattered ? piece : 0],
                               access->piece_bytes == 8 ? ~7U : ~3U);
    ir_value address = access->scattered ? start : ir_op_imm(ir, IR_ADD, start, 4 * piece);
    return (ir_place){access->space, address, taking_part, access->first, access->last};
}

static memory_access single_piece(const memory_access *access, unsigned piece) {
    memory_access single = *access;
    single.scattered = false;
    single.pieces = 1;
    single.address[0] = access->address[piece];
    single.in_range[0] = access->in_range[piece];
    return single;
}

/* How consecutive pieces lie across dwords. */
typedef struct skew {
    ir_value shift;  /* in bits, modulo 32 */
    ir_value spills; /* whether each piece ends in the dword after the one that it starts in */
} skew;

static skew skew_of(ir_program *ir, const memory_access *access) {
    ir_value bytes = ir_op_imm(ir, IR_AND, access->address[0], 3);
    bool aligned = is_aligned(ir, access->address[0], access->piece_bytes);
    return (skew){ir_op_imm(ir, IR_SHL, bytes, 3),
                  aligned ? IR_FALSE : ir_op2(ir, IR_ULT, ir_const(ir, 4 - access->piece_bytes), bytes)};
}

/* A shift by 32 - `shift`, which gives 0 when that is 32. */
static ir_value shift_by_rest(ir_program *ir, ir_op op, ir_value word, ir_value shift) {
    return ir_op2(ir, op, ir_op_imm(ir, op, word, 1), ir_op_imm(ir, IR_XOR, shift, 31));
}

static bool is_whole_dwords(const ir_program *ir, const memory_access *access) {
    return access->piece_bytes == 4 && is_aligned(ir, access->address[0], 4);
}

ir_value tr_load_dword(translator *t, const memory_access *access, unsigned piece, ir_value taking_part) {
    return ir_load(t->ir, t->inst->memory.glc ? IR_FRESH_LOAD : IR_LOAD,
                   tr_place_of(t, access, piece, taking_part));
}

static void load_skewed(translator *t, const memory_access *access, ir_value *values) {
    ir_program *ir = t->ir;
    skew lie = skew_of(ir, access);
    ir_value dwords[MAX_PIECES + 1], ends_here = IR_FALSE;
    bool ranges_differ = false;
    for (unsigned i = 0; i <= access->pieces; i++) {
        ir_value starts_here = i < access->pieces ? access->in_range[i] : IR_FALSE;
        dwords[i] = tr_load_dword(t, access, i, ir_either(ir, starts_here, ends_here));
        ends_here = ir_both(ir, starts_here, lie.spills);
        ranges_differ |= i < access->pieces && starts_here != access->in_range[0];
    }
    for (unsigned i = 0; i < access->pieces; i++) {
        values[i] = ir_or(ir, ir_op2(ir, IR_SHR, dwords[i], lie.shift),
                          shift_by_rest(ir, IR_SHL, dwords[i + 1], lie.shift));
        if (ranges_differ)
            values[i] = ir_select(ir, access->in_range[i], values[i], ir_const(ir, 0));
    }
}

void tr_load(translator *t, const memory_access *access, ir_value *values) {
    if (access->scattered) {
        for (unsigned i = 0; i < access->pieces; i++) {
            memory_access single = single_piece(access, i);
            tr_load(t, &single, &values[i]);
        }
    } else if (is_whole_dwords(t->ir, access)) {
        for (unsigned i = 0; i < access->pieces; i++)
            values[i] = tr_load_dword(t, access, i, access->in_range[i]);
    } else {
        load_skewed(t, access, values);
    }
}

void tr_store_dword(translator *t, const memory_access *access, unsigned piece, ir_value taking_part,
                    ir_value value) {
    ir_store(t->ir, tr_place_of(t, access, piece, ir_both(t->ir, tr_active(t), taking_part)), value);
}

/* The pieces in range are consecutive, so only the first and the last of them can fill part of a dword. Other
 * lanes may be storing to the rest of it, which takes an atomic update. */
static void store_edge(translator *t, const memory_access *access, const ir_value *values, skew lie,
                       bool last) {
    ir_program *ir = t->ir;
    ir_value partial = last || access->piece_bytes == 4 ? lie.spills : IR_TRUE;
    if (partial == IR_FALSE)
        return;
    ir_value any = IR_FALSE, offset = 0, value = 0;
    for (unsigned n = 0; n < access->pieces; n++) {
        unsigned i = last ? n : access->pieces - 1 - n;
        ir_value in_range = access->in_range[i], place = ir_const(ir, 4 * (i + last));
        bool decides = n == 0 || in_range == any;
        offset = decides ? place : ir_select(ir, in_range, place, offset);
        value = decides ? values[i] : ir_select(ir, in_range, values[i], value);
        any = ir_either(ir, any, in_range);
    }
    ir_value mask = ir_const(ir, access->piece_bytes < 4 ? (1U << 8 * access->piece_bytes) - 1 : ~0U);
    mask = last ? shift_by_rest(ir, IR_SHR, mask, lie.shift) : ir_op2(ir, IR_SHL, mask, lie.shift);
    value = last ? shift_by_rest(ir, IR_SHR, value, lie.shift) : ir_op2(ir, IR_SHL, value, lie.shift);
    ir_place place = tr_place_of(t, access, 0, ir_both(ir, tr_active(t), ir_both(ir, any, partial)));
    place.address = ir_add(ir, place.address, offset);
    ir_update(ir, place, RT_replace_bits, value, mask);
}

static void store_skewed(translator *t, const memory_access *access, const ir_value *values) {
    ir_program *ir = t->ir;
    skew lie = skew_of(ir, access);
    for (unsigned i = 0; access->piece_bytes == 4 && i < access->pieces; i++) {
        ir_value whole = ir_invert(ir, lie.spills), value = values[i];
        if (i > 0) {
            whole = ir_either(ir, whole, access->in_range[i - 1]);
            ir_value spilt = shift_by_rest(ir, IR_SHR, values[i - 1], lie.shift);
            value = ir_or(ir, ir_op2(ir, IR_SHL, value, lie.shift), spilt);
        }
        tr_store_dword(t, access, i, ir_both(ir, access->in_range[i], whole), value);
    }
    store_edge(t, access, values, lie, false);
    store_edge(t, access, values, lie, true);
}

void tr_store(translator *t, const memory_access *access, const ir_value *values) {
    ir_value first = t->ir->count;
    if (access->scattered) {
        for (unsigned i = 0; i < access->pieces; i++) {
            memory_access single = single_piece(access, i);
            tr_store(t, &single, &values[i]);
        }
    } else if (is_whole_dwords(t->ir, access)) {
        for (unsigned i = 0; i < access->pieces; i++)
            tr_store_dword(t, access, i, access->in_range[i], values[i]);
    } else {
        store_skewed(t, access, values);
    }
    ir_join_writes(t->ir, first);
}

unsigned tr_piece_bytes(const translator *t) {
    static const uint8_t bytes[] = {
        [DATA_DWORDS] = 4, [DATA_U8] = 1, [DATA_I8] = 1, [DATA_U16] = 2, [DATA_I16] = 2};
    return bytes[t->arg[0]];
}

unsigned tr_piece_count(const translator *t) {
    const isa_inst *inst = t->inst;
    if (inst->memory.lds)
        return 1;
    return inst->src[1].type != TYPE_NONE ? inst->src[1].dwords : inst->dst.dwords - inst->memory.tfe;
}

void tr_read_stored(translator *t, ir_value values[MAX_PIECES]) {
    for (unsigned i = 0; i < t->inst->src[1].dwords; i++)
        values[i] =
            ir_op_imm(t->ir, IR_SHR, tr_dword(t, &t->inst->src[1], i), t->arg[1] == IN_HIGH_HALF ? 16 : 0);
}

static void write_to_lds(translator *t, ir_value value) {
    ir_value address = ir_op_imm(t->ir, IR_AND, tr_lds_lane_address(t), ~3U);
    ir_store(t->ir, (ir_place){.space = IR_LDS, .address = address, .taking_part = tr_active(t)}, value);
}

void tr_write_slot(translator *t, data_place place, unsigned index, ir_value value) {
    const isa_operand *dst = &t->inst->dst;
    unsigned half = index + (place == IN_HIGH_HALF);
    if (t->inst->memory.lds)
        write_to_lds(t, value);
    else if (place == IN_DWORDS)
        tr_write(t, dst->code + index, value);
    else
        tr_write(t, dst->code + half / 2,
                 ir_insert_field(t->ir, tr_dword(t, dst, half / 2), value, half % 2 * 16, 16));
}

void tr_write_loaded(translator *t, const ir_value values[MAX_PIECES]) {
    bool is_signed = t->arg[0] == DATA_I8 || t->arg[0] == DATA_I16;
    for (unsigned i = 0; i < tr_piece_count(t); i++)
        tr_write_slot(t, t->arg[1], i,
                      (is_signed ? ir_signed_field : ir_field)(t->ir, values[i], 0, 8 * tr_piece_bytes(t)));
}

void tr_check_lds_bit(translator *t) {
    const char *broken = t->inst->memory.lds ? isa_check(t->target, t->inst) : NULL;
    if (broken)
        tr_refuse(t, "%s", broken);
}

ir_value tr_is_first_lane(translator *t) {
    return ir_op_imm(t->ir, IR_EQ, ir_op0(t->ir, IR_LANE, 0), 0);
}

ir_value tr_from_first_lane(translator *t, ir_value word_or_pair) {
    ir_program *ir = t->ir;
    if (ir_type_of(ir, word_or_pair) == IR_U32)
        return ir_op_imm(ir, IR_SHUFFLE, word_or_pair, 0);
    ir_value lo = tr_from_first_lane(t, ir_lo(ir, word_or_pair));
    return ir_pair(ir, lo, tr_from_first_lane(t, ir_hi(ir, word_or_pair)));
}

void tr_invalidate_caches(translator *t) {
    ir_op0(t->ir, IR_INVALIDATE, 0);
}

void tr_write_back_caches(translator *t) {
    ir_op0(t->ir, IR_FENCE, 0);
}
