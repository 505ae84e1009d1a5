/* DS instructions, on LDS or on GDS. */
#include "recompiler/translate/memory.h"

memory_access tr_lds_access(translator *t, ir_value address, unsigned piece_bytes, unsigned pieces) {
    ir_value limit = ir_const(t->ir, t->options->guest.lds_bytes);
    if (t->target.isa == WC_GFX700)
        limit = ir_op2(t->ir, IR_UMIN, limit, tr_read(t, REG_M0));
    return tr_bounded_access(t, IR_LDS, address, limit, piece_bytes, pieces);
}

/* For GDS, M0 holds the start and the size of the window that the wave may use. */
static memory_access access_at(translator *t, ir_value address, unsigned piece_bytes, unsigned pieces) {
    ir_program *ir = t->ir;
    if (!t->inst->memory.gds)
        return tr_lds_access(t, address, piece_bytes, pieces);
    ir_value m0 = tr_read(t, REG_M0);
    memory_access access =
        tr_bounded_access(t, IR_GDS, address, ir_field(ir, m0, 0, 16), piece_bytes, pieces);
    access.address[0] = ir_add(ir, address, ir_field(ir, m0, 16, 16));
    return access;
}

static memory_access data_access(translator *t, ir_value address, unsigned piece_bytes, unsigned pieces) {
    return access_at(t, tr_aligned(t, address, piece_bytes * (pieces == 3 ? 4 : pieces)), piece_bytes,
                     pieces);
}

/* Where gfx10 faults on a misaligned 64-bit atomic, gfx700 aligns it. */
static ir_value update(translator *t, ir_value address, atomic_kind kind, atomic_data data) {
    unsigned bytes = ir_type_of(t->ir, data.first) == IR_U64 ? 8 : 4;
    memory_access access =
        access_at(t, tr_aligned(t, address, t->target.isa == WC_GFX700 ? bytes : 4), bytes, 1);
    return tr_atomic(t, &access, tr_active(t), kind, data);
}

ir_value tr_lds_lane_address(translator *t) {
    ir_program *ir = t->ir;
    ir_value start = ir_op_imm(ir, IR_ADD, ir_field(ir, tr_read(t, REG_M0), 0, 16), t->inst->immediate);
    return ir_add(ir, start, ir_op_imm(ir, IR_MUL, ir_op0(ir, IR_LANE, 0), 4));
}

static ir_value single_address(translator *t) {
    const isa_inst *inst = t->inst;
    if (inst->src[0].type == TYPE_NONE)
        return tr_lds_lane_address(t);
    return ir_op_imm(t->ir, IR_ADD, tr_dword(t, &inst->src[0], 0), inst->immediate);
}

void tr_lds_load(translator *t) {
    ir_value values[MAX_PIECES];
    memory_access access = data_access(t, single_address(t), tr_piece_bytes(t), tr_piece_count(t));
    tr_load(t, &access, values);
    tr_write_loaded(t, values);
}

void tr_lds_store(translator *t) {
    ir_value values[MAX_PIECES];
    memory_access access = data_access(t, single_address(t), tr_piece_bytes(t), tr_piece_count(t));
    tr_read_stored(t, values);
    tr_store(t, &access, values);
}

static unsigned offset_of(const translator *t, unsigned which) {
    return (t->inst->immediate >> (8 * which)) & 0xff;
}

/* Equal offsets make a single access, with the first data. */
static unsigned distinct_offsets(const translator *t) {
    return offset_of(t, 0) == offset_of(t, 1) ? 1 : 2;
}

static ir_value one_of_two_addresses(translator *t, unsigned which, unsigned dwords) {
    return ir_op_imm(t->ir, IR_ADD, tr_dword(t, &t->inst->src[0], 0),
                     offset_of(t, which) * t->arg[0] * dwords * 4);
}

void tr_lds_load_two(translator *t) {
    unsigned dwords = t->inst->dst.dwords / 2;
    ir_value values[2][2];
    for (unsigned which = 0; which < 2; which++) {
        memory_access access = data_access(t, one_of_two_addresses(t, which, dwords), 4, dwords);
        tr_load(t, &access, values[which]);
    }
    for (unsigned i = 0; i < 2 * dwords; i++)
        tr_write_slot(t, IN_DWORDS, i, values[i / dwords][i % dwords]);
}

void tr_lds_store_two(translator *t) {
    for (unsigned which = 0; which < distinct_offsets(t); which++) {
        const isa_operand *data = &t->inst->src[1 + which];
        ir_value values[2];
        for (unsigned i = 0; i < data->dwords; i++)
            values[i] = tr_dword(t, data, i);
        memory_access access = data_access(t, one_of_two_addresses(t, which, data->dwords), 4, data->dwords);
        tr_store(t, &access, values);
    }
}

void tr_lds_swap_two(translator *t) {
    unsigned dwords = t->inst->src[1].dwords, count = distinct_offsets(t);
    ir_value old[2];
    for (unsigned which = 0; which < count; which++) {
        atomic_data data = {.first = tr_read_wide(t, &t->inst->src[1 + which], 0, 4 * dwords)};
        old[which] = update(t, one_of_two_addresses(t, which, dwords), ATOMIC_SWAP, data);
    }
    tr_write_wide(t, 0, old[0]);
    tr_write_wide(t, dwords, old[count - 1]);
}

void tr_lds_atomic(translator *t) {
    const isa_operand *sources = t->inst->src;
    atomic_kind kind = t->arg[0];
    unsigned bytes = 4 * sources[1].dwords;
    ir_value data0 = tr_read_wide(t, &sources[1], 0, bytes);
    ir_value data1 = sources[2].type == TYPE_NONE ? 0 : tr_read_wide(t, &sources[2], 0, bytes);
    /* Unlike every other compare-swap, this one takes the comparand first. */
    bool compares = kind == ATOMIC_COMPARE_SWAP || kind == ATOMIC_FLOAT_COMPARE_SWAP;
    tr_write_wide(t, 0,
                  update(t, single_address(t), kind,
                         compares ? (atomic_data){data1, data0} : (atomic_data){data0, data1}));
}

/* The operand is in LDS too, a signed number of dwords away. The offset's top bit takes that number from the
 * top of the address register instead of from the offset. */
void tr_lds_atomic_src2(translator *t) {
    ir_program *ir = t->ir;
    unsigned bytes = t->arg[1];
    bool per_lane = t->inst->immediate & 0x8000;
    ir_value given = tr_dword(t, &t->inst->src[0], 0);
    ir_value address = ir_op_imm(ir, IR_AND, given, (per_lane ? 0x1ffff : ~0U) & -bytes);
    ir_value distance = per_lane ? ir_signed_field(ir, given, 17, 15)
                                 : ir_signed_field(ir, ir_const(ir, t->inst->immediate), 0, 15);
    ir_value source = ir_op_imm(ir, IR_AND, ir_add(ir, address, ir_op_imm(ir, IR_MUL, distance, 4)), -bytes);

    ir_value values[2];
    memory_access access = access_at(t, source, 4, bytes / 4);
    tr_load(t, &access, values);
    update(t, address, t->arg[0],
           (atomic_data){.first = bytes == 8 ? ir_pair(ir, values[0], values[1]) : values[0]});
}

/* ds_append and ds_consume: one update for the wave, by the number of its active lanes. */
void tr_lds_count_lanes(translator *t) {
    ir_program *ir = t->ir;
    atomic_data count = {.first = ir_wide1(ir, IR_BIT_COUNT, ir_mask_of(ir, tr_active(t)))};
    memory_access access = access_at(t, ir_const(ir, t->inst->immediate & ~3), 4, 1);
    tr_write_wide(t, 0, tr_from_first_lane(t, tr_atomic(t, &access, tr_is_first_lane(t), t->arg[0], count)));
}

/* ds_condxchg32_rtn_b64 */
void tr_lds_swap_marked(translator *t) {
    ir_program *ir = t->ir;
    memory_access access = access_at(t, ir_op_imm(ir, IR_AND, single_address(t), 0xfff8), 8, 1);
    ir_place place = tr_place_of(t, &access, 0, ir_both(ir, tr_active(t), access.in_range[0]));
    tr_write_wide(t, 0,
                  ir_update(ir, place, RT_atomic_swap_marked64, tr_read_wide(t, &t->inst->src[1], 0, 8)));
}
