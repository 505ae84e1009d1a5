/* The DS instructions, on the workgroup's LDS or the dispatch's GDS. */
#include "reference/model/memory.h"

static places find(wave *w, const step *s, uint32_t address) {
    const memory_access *access = &s->access;
    bool atomic = is_atomic(access);
    if (w->isa == WC_GFX700 || (w->isa == WC_GFX1013 && !atomic))
        address &= -(access->bytes == 12 ? 16U : access->bytes);
    else if (atomic)
        address &= ~3U;
    places p = locate_each(shared_window(w, s->inst.memory.gds), address, access->bytes);
    if (atomic)
        all_or_nothing(&p, access->bytes);
    check_atomic_alignment(w, s, &p, address);
    if (access->kind != ACCESS_LOAD && p.at[0])
        use_lds(w->machine, (uint64_t)address + access->bytes);
    return p;
}

/* Both addresses are read before either is written, and where they are the same the first data wins. */
static void transfer_pair(wave *w, const step *s, unsigned lane, uint32_t address) {
    const isa_inst *inst = &s->inst;
    unsigned dwords = dwords_in(s->access.bytes);
    uint32_t old[4];
    places p[2];
    for (unsigned half = 0; half < 2; half++) {
        p[half] =
            find(w, s, address + (inst->immediate >> 8 * half & 0xff) * s->access.pair_step * 4 * dwords);
        for (unsigned i = 0; i < dwords; i++)
            old[half * dwords + i] = load_piece(p[half].at[i], 4);
    }
    for (unsigned half = 2; s->access.kind != ACCESS_LOAD && half--;)
        for (unsigned i = 0; i < dwords; i++)
            store_piece(p[half].at[i], 4, vgprs_of(w, &inst->src[1 + half])[i][lane]);
    for (unsigned i = 0; s->access.kind != ACCESS_STORE && i < 2 * dwords; i++)
        vgprs_of(w, &inst->dst)[i][lane] = old[i];
}

/* The data lies a signed number of dwords away, given by the offset or else by the address's top bits. */
static void update_from_memory(wave *w, const step *s, uint32_t address) {
    bool in_address = s->inst.immediate & 0x8000;
    uint32_t distance = (uint32_t)sign_extend(in_address ? address >> 17 : (uint32_t)s->inst.immediate, 15);
    address &= -(uint32_t)s->access.bytes & (in_address ? 0x1ffff : UINT32_MAX);
    places target = find(w, s, address);
    places source = locate_each(shared_window(w, s->inst.memory.gds),
                                (address + 4 * distance) & -s->access.bytes, s->access.bytes);
    apply_atomic(&s->access, w->mode, &target, load_value(&source, s->access.bytes), 0);
}

/* Each dword is replaced only if the data's top bit is set, and that bit is not stored. */
static void exchange_if_marked(wave *w, const step *s, unsigned lane, uint32_t address) {
    places p = locate_each(shared_window(w, s->inst.memory.gds), address & 0xfff8, 8);
    uint64_t data = vgpr_pair(vgprs_of(w, &s->inst.src[1]), lane);
    all_or_nothing(&p, 8);
    use_lds(w->machine, (address & 0xfff8) + 8);
    for (unsigned i = 0; i < 2; i++, data >>= 32) {
        vgprs_of(w, &s->inst.dst)[i][lane] = load_piece(p.at[i], 4);
        if (data & 0x80000000)
            store_piece(p.at[i], 4, data & 0x7fffffff);
    }
}

static void count_lanes(wave *w, const step *s) {
    places counter = find(w, s, (uint16_t)s->inst.immediate);
    uint64_t old = apply_atomic(&s->access, w->mode, &counter, __builtin_popcountll(exec_mask(w)), 0);
    FOR_EACH_LANE(lane, exec_mask(w))(*vgprs_of(w, &s->inst.dst))[lane] = (uint32_t)old;
}

void execute_lds(wave *w, const step *s) {
    const isa_inst *inst = &s->inst;
    const memory_access *access = &s->access;
    if (inst->opcode == OP_ds_append || inst->opcode == OP_ds_consume) {
        count_lanes(w, s);
        return;
    }
    bool conditional = inst->opcode == OP_ds_condxchg32_rtn_b64;
    if (access->kind == ACCESS_UNKNOWN && !conditional) {
        wave_refuse(w, inst);
        return;
    }
    uint32_t offset = (uint16_t)inst->immediate;
    FOR_EACH_LANE(lane, exec_mask(w)) {
        uint32_t address =
            access->adds_lane ? (w->sgpr[REG_M0] & 0xffff) + 4 * lane : (*vgprs_of(w, &inst->src[0]))[lane];
        if (access->pair_step) {
            transfer_pair(w, s, lane, address);
        } else if (access->data_in_memory) {
            update_from_memory(w, s, address);
        } else if (conditional) {
            exchange_if_marked(w, s, lane, address + offset);
        } else {
            places p = find(w, s, address + offset);
            transfer_lane(w, s, access, lane, &p);
        }
    }
}
