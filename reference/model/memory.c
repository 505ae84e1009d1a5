#include "reference/model/memory.h"

#include "reference/model/float_rules.h"

uint8_t *locate_in_memory(wave *w, uint64_t address, size_t bytes) {
    machine *m = w->machine;
    uint8_t *at = locate(m->memory, address - m->guest->memory_address, bytes);
    m->dispatch->left_memory |= !at;
    return at;
}

places locate_each_in_memory(wave *w, uint64_t address, unsigned bytes) {
    places p = {0};
    for (size_t i = 0; i < dwords_in(bytes); i++)
        p.at[i] = locate_in_memory(w, address + 4 * i, piece_size(bytes));
    return p;
}

uint64_t aligned_address(const wave *w, const memory_access *access, uint64_t address) {
    bool exact = w->isa == WC_GFX1030 && !is_atomic(access) && !access->components;
    return exact ? address : address & -(uint64_t)piece_size(access->bytes);
}

void all_or_nothing(places *p, unsigned bytes) {
    for (unsigned i = 0; i < dwords_in(bytes); i++)
        if (!p->at[i])
            *p = (places){0};
}

void check_atomic_alignment(wave *w, const step *s, const places *p, uint64_t address) {
    if (is_atomic(&s->access) && s->access.bytes == 8 && p->at[0] && address % 8)
        wave_stop(w, &s->inst, MODEL_FAULTED, "a 64-bit atomic is not aligned to 8 bytes");
}

region shared_window(const wave *w, bool gds) {
    uint32_t m0 = w->sgpr[REG_M0];
    region all = gds ? w->machine->gds : w->machine->lds;
    size_t base = gds ? m0 >> 16 : 0;
    size_t limit = gds ? m0 & 0xffff : w->isa == WC_GFX700 ? m0 : all.size;
    return (region){all.bytes + base, limit < all.size - base ? limit : all.size - base};
}

void use_lds(machine *m, uint64_t end) {
    if (end > m->lds_used)
        m->lds_used = end < m->lds.size ? end : m->lds.size;
}

uint32_t load_piece(const uint8_t *at, unsigned bytes) {
    uint32_t value = 0;
    if (at)
        memcpy(&value, at, bytes);
    return value;
}

void store_piece(uint8_t *at, unsigned bytes, uint32_t value) {
    if (at)
        memcpy(at, &value, bytes);
}

uint64_t load_value(const places *p, unsigned bytes) {
    return load_piece(p->at[0], 4) | (bytes == 8 ? (uint64_t)load_piece(p->at[1], 4) << 32 : 0);
}

/* Memory has float units of its own: of MODE they heed only the denormal fields, and the data comes first. */
static uint64_t float_update(const memory_access *access, uint32_t mode, uint64_t old, uint64_t data,
                             uint64_t expected) {
    mode &= ~(uint32_t)(WC_MODE_ROUND_F32 | WC_MODE_ROUND_F16_F64);
    const fp_unit u = fp_unit_for(8 * access->bytes, mode | WC_MODE_IEEE);
    if (access->kind == ATOMIC_COMPARE_SWAP)
        return fp_value(&u, fp_input(&u, old)) == fp_value(&u, fp_input(&u, expected)) ? data : old;
    return access->kind == ATOMIC_ADD ? fp_add(&u, data, old)
                                      : fp_pick(&u, data, old, access->kind == ATOMIC_MAX);
}

static uint64_t integer_update(const memory_access *access, uint64_t old, uint64_t data, uint64_t second) {
    uint64_t bias = (uint64_t)access->is_signed << (8 * access->bytes - 1);
    bool data_less = (data ^ bias) < (old ^ bias);
    switch (access->kind) {
    case ATOMIC_COMPARE_SWAP: return old == second ? data : old;
    case ATOMIC_ADD: return old + data;
    case ATOMIC_SUB: return old - data;
    case ATOMIC_REVERSE_SUB: return data - old;
    case ATOMIC_CLAMPED_SUB: return old < data ? 0 : old - data;
    case ATOMIC_MIN: return data_less ? data : old;
    case ATOMIC_MAX: return data_less ? old : data;
    case ATOMIC_AND: return old & data;
    case ATOMIC_OR: return old | data;
    case ATOMIC_XOR: return old ^ data;
    case ATOMIC_MASK_OR: return (old & ~data) | second;
    case ATOMIC_INCREMENT: return old >= data ? 0 : old + 1;
    case ATOMIC_DECREMENT: return old == 0 || old > data ? data : old - 1;
    case ATOMIC_WRAP: return old >= data ? old - data : old + second;
    default: return data;
    }
}

uint64_t apply_atomic(const memory_access *access, uint32_t mode, const places *p, uint64_t data,
                      uint64_t second) {
    uint64_t old = load_value(p, access->bytes);
    uint64_t value = access->is_float ? float_update(access, mode, old, data, second)
                                      : integer_update(access, old, data, second);
    for (unsigned i = 0; i < dwords_in(access->bytes); i++, value >>= 32)
        store_piece(p->at[i], 4, (uint32_t)value);
    return old;
}

static void transfer_atomic(wave *w, const isa_inst *inst, const memory_access *access, unsigned lane,
                            const places *p) {
    bool lds = inst->encoding == ENC_DS;
    unsigned dwords = dwords_in(access->bytes);
    vgpr *first = vgprs_of(w, &inst->src[1]), *second = lds ? vgprs_of(w, &inst->src[2]) : first + dwords;
    /* The LDS takes the value to compare first, and all other memory takes it second. */
    bool reversed = lds && access->kind == ATOMIC_COMPARE_SWAP;
    uint64_t mask = low_bits(32 * dwords);
    uint64_t old = apply_atomic(access, w->mode, p, vgpr_pair(reversed ? second : first, lane) & mask,
                                vgpr_pair(reversed ? first : second, lane) & mask);
    for (unsigned i = 0; inst->dst.type != TYPE_NONE && i < dwords; i++, old >>= 32)
        vgprs_of(w, &inst->dst)[i][lane] = (uint32_t)old;
}

void put_loaded(const memory_access *access, uint32_t *to, uint32_t value) {
    *to = !access->half       ? value
          : access->high_half ? (*to & 0xffff) | value << 16
                              : (*to & 0xffff0000) | (value & 0xffff);
}

void put_in_lds(wave *w, const isa_inst *inst, unsigned lane, uint32_t value) {
    uint32_t offset = ((w->sgpr[REG_M0] & 0xffff) + inst->immediate + 4 * lane) & ~3U;
    store_piece(locate(w->machine->lds, offset, 4), 4, value);
    use_lds(w->machine, offset + 4);
}

void transfer_lane(wave *w, const step *s, const memory_access *access, unsigned lane, const places *p) {
    const isa_inst *inst = &s->inst;
    if (is_atomic(access)) {
        transfer_atomic(w, inst, access, lane, p);
        return;
    }
    unsigned size = piece_size(access->bytes);
    for (unsigned i = 0; i < dwords_in(access->bytes); i++) {
        if (access->kind == ACCESS_STORE) {
            store_piece(p->at[i], size, vgprs_of(w, &inst->src[1])[i][lane] >> 16 * access->high_half);
            continue;
        }
        uint32_t value = load_piece(p->at[i], size);
        value = access->is_signed ? (uint32_t)sign_extend(value, 8 * size) : value;
        if (inst->memory.lds)
            put_in_lds(w, inst, lane, value);
        else
            put_loaded(access, &vgprs_of(w, &inst->dst)[i][lane], value);
    }
}
