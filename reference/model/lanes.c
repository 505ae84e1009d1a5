/* Moves between lanes, and between registers that M0 picks. */
#include "reference/model/bits.h"
#include "reference/model/vector.h"

enum { NO_LANE = MAX_LANES };

static bool has_lane(uint64_t mask, unsigned lane) {
    return lane < MAX_LANES && (mask >> lane & 1);
}

/* Each active lane takes the value of its source lane. One with no live source takes 0, or else is left out
 * of the mask returned. */
static uint64_t gather(const wave *w, const vgpr sources, bool fetch_inactive, bool zero_if_dead,
                       const vgpr from, vgpr to) {
    uint64_t written = exec_mask(w), live = fetch_inactive ? UINT64_MAX : written;
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        bool alive = has_lane(live, sources[lane]);
        to[lane] = alive ? from[sources[lane]] : 0;
        if (!alive && !zero_if_dead)
            written &= ~(1ULL << lane);
    }
    return written;
}

static unsigned quad_source(unsigned selectors, unsigned lane) {
    return (lane & ~3U) | (selectors >> 2 * (lane & 3) & 3);
}

static unsigned dpp16_source(unsigned control, unsigned lane) {
    unsigned row = lane & ~15U, column = lane & 15, count = control & 15;
    switch (control >> 4) {
    case 0x10: return column + count < 16 ? lane + count : NO_LANE; /* row_shl */
    case 0x11: return column >= count ? lane - count : NO_LANE;     /* row_shr */
    case 0x12: return row | ((column - count) & 15);                /* row_ror */
    case 0x14: return lane ^ (count ? 7 : 15);                      /* row_half_mirror, row_mirror */
    case 0x15: return row | count;                                  /* row_share */
    case 0x16: return lane ^ count;                                 /* row_xmask */
    default: return quad_source(control, lane);
    }
}

uint64_t apply_dpp(const wave *w, const isa_inst *inst, const vgpr from, vgpr to) {
    bool eight = inst->alu.extension == EXT_DPP8;
    uint32_t control = inst->alu.dpp_control;
    uint64_t enabled = 0;
    vgpr sources;
    for (unsigned lane = 0; lane < w->lanes; lane++) {
        sources[lane] = eight ? (lane & ~7U) | (control >> 3 * (lane & 7) & 7) : dpp16_source(control, lane);
        if (eight || (has_lane(inst->alu.row_mask, lane / 16) && has_lane(inst->alu.bank_mask, lane / 4 % 4)))
            enabled |= 1ULL << lane;
    }
    return enabled & gather(w, sources, inst->alu.fetch_inactive, eight || inst->alu.bound_ctrl, from, to);
}

static void gather_into_dst(wave *w, const isa_inst *inst, const vgpr sources, const isa_operand *from,
                            bool fetch_inactive, bool zero_if_dead) {
    vgpr moved;
    uint64_t written = gather(w, sources, fetch_inactive, zero_if_dead, *vgprs_of(w, from), moved);
    write_lanes(*vgprs_of(w, &inst->dst), moved, written);
}

static void execute_permlane(wave *w, const step *s) {
    const isa_inst *inst = &s->inst;
    uint64_t selectors = read_scalar(w, inst, &inst->src[1]) | read_scalar(w, inst, &inst->src[2]) << 32;
    unsigned other_row = inst->opcode == OP_v_permlanex16_b32 ? 16 : 0;
    vgpr sources;
    for (unsigned lane = 0; lane < w->lanes; lane++)
        sources[lane] = ((lane & ~15U) ^ other_row) | (selectors >> 4 * (lane & 15) & 15);
    gather_into_dst(w, inst, sources, &inst->src[0], inst->src[0].op_sel, inst->src[1].op_sel);
}

/* Within 32 lanes. GCN 1.1 lacks the FFT and rotate patterns. */
static unsigned swizzle_source(wc_isa isa, unsigned pattern, unsigned lane) {
    unsigned mask = pattern & 31, middle = pattern >> 5 & 31;
    if (pattern < 0x8000)
        return ((lane & mask) | middle) ^ (pattern >> 10 & 31);
    if (pattern < 0xc000 || isa == WC_GFX700)
        return quad_source(pattern, lane);
    if (pattern < 0xe000)
        return (lane & mask) | ((pattern & 0x400 ? lane - middle : lane + middle) & ~mask & 31);
    return (unsigned)reverse_bits(lane, 5) >> __builtin_popcount(mask) | (lane & mask);
}

static void execute_swizzle(wave *w, const step *s) {
    vgpr sources;
    for (unsigned lane = 0; lane < w->lanes; lane++)
        sources[lane] = (lane & 32) | swizzle_source(w->isa, s->inst.immediate & 0xffff, lane & 31);
    gather_into_dst(w, &s->inst, sources, &s->inst.src[0], false, true);
}

/* A wave64 is permuted as two halves. */
static void execute_permute(wave *w, const step *s) {
    const isa_inst *inst = &s->inst;
    const uint32_t *addresses = *vgprs_of(w, &inst->src[0]);
    vgpr sources;
    for (unsigned lane = 0; lane < w->lanes; lane++)
        sources[lane] = NO_LANE;
    FOR_EACH_LANE(lane, exec_mask(w)) {
        unsigned named = (lane & 32) | ((addresses[lane] + inst->immediate) / 4 & 31);
        if (inst->opcode == OP_ds_bpermute_b32)
            sources[lane] = named;
        else
            sources[named] = lane;
    }
    gather_into_dst(w, inst, sources, &inst->src[1], false, true);
}

static void execute_one_lane(wave *w, const step *s) {
    const isa_inst *inst = &s->inst;
    vgpr spare;
    const uint32_t *from = raw_lanes(w, inst, &inst->src[0], 0, spare);
    unsigned lane = read_scalar(w, inst, &inst->src[1]) & (w->lanes - 1);
    if (inst->opcode == OP_v_readfirstlane_b32 && exec_mask(w))
        lane = __builtin_ctzll(exec_mask(w));
    if (inst->opcode == OP_v_writelane_b32)
        (*vgprs_of(w, &inst->dst))[lane] = from[lane];
    else
        write_scalar(w, inst->dst.code, 1, from[lane]);
}

/* Returns false if that leaves the allocated registers, and then names v0. */
static bool advance(const wave *w, isa_operand *operand, uint32_t distance) {
    uint64_t number = (uint64_t)(operand->code - REG_V0) + distance;
    bool allocated = number < w->machine->guest->vgpr_count;
    operand->code = REG_V0 + (allocated ? number : 0);
    return allocated;
}

static void swap(wave *w, const isa_inst *inst) {
    uint32_t *first = *vgprs_of(w, &inst->dst), *second = *vgprs_of(w, &inst->src[0]);
    FOR_EACH_LANE(lane, exec_mask(w)) {
        uint32_t kept = first[lane];
        first[lane] = second[lane];
        second[lane] = kept;
    }
}

static void execute_register_move(wave *w, const step *s) {
    step plain = *s;
    isa_inst *move = &plain.inst;
    uint32_t flags = isa_opcodes[move->opcode].flags, m0 = w->sgpr[REG_M0];
    bool split = move->opcode == OP_v_movrelsd_2_b32 || move->opcode == OP_v_swaprel_b32;
    bool source_exists = !(flags & RELATIVE_SRC) || !is_vgpr(&move->src[0]) ||
                         advance(w, &move->src[0], split ? m0 & 1023 : m0);
    if ((flags & RELATIVE_DST) && !advance(w, &move->dst, split ? m0 >> 16 & 1023 : m0))
        return;
    move->opcode = OP_v_mov_b32;
    if (!(flags & SWAPS))
        execute_vector(w, &plain);
    else if (source_exists)
        swap(w, move);
}

executor *lane_executor(isa_opcode opcode) {
    switch (opcode) {
    case OP_v_permlane16_b32:
    case OP_v_permlanex16_b32: return execute_permlane;
    case OP_ds_swizzle_b32: return execute_swizzle;
    case OP_ds_permute_b32:
    case OP_ds_bpermute_b32: return execute_permute;
    case OP_v_readfirstlane_b32:
    case OP_v_readlane_b32:
    case OP_v_writelane_b32: return execute_one_lane;
    case OP_v_movreld_b32:
    case OP_v_movrels_b32:
    case OP_v_movrelsd_b32:
    case OP_v_movrelsd_2_b32:
    case OP_v_swap_b32:
    case OP_v_swaprel_b32: return execute_register_move;
    default: return NULL;
    }
}
