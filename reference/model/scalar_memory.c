/* Scalar loads, and the stores and atomics that gfx1013 still has. */
#include "reference/model/memory.h"

enum { MAX_DWORDS = 16 };

/* A descriptor's stride serves only to give its size. */
static uint64_t buffer_size(const uint32_t *descriptor) {
    uint64_t stride = descriptor[1] >> 16 & 0x3fff;
    return descriptor[2] * (stride ? stride : 1);
}

static void scalar_atomic(wave *w, const step *s, uint8_t *const *at, uint64_t address) {
    const isa_inst *inst = &s->inst;
    unsigned dwords = dwords_in(s->access.bytes), data = inst->src[2].code % REG_ZERO;
    places p = {{at[0], at[1]}};
    all_or_nothing(&p, s->access.bytes);
    check_atomic_alignment(w, s, &p, address);
    uint64_t mask = low_bits(32 * dwords);
    uint64_t old =
        apply_atomic(&s->access, w->mode, &p, sgpr_pair(w, data) & mask, sgpr_pair(w, data + dwords) & mask);
    if (inst->dst.type != TYPE_NONE)
        write_scalar(w, inst->dst.code, dwords, old);
}

void execute_scalar_memory(wave *w, const step *s) {
    const isa_inst *inst = &s->inst;
    if (s->access.kind == ACCESS_UNKNOWN) {
        wave_refuse(w, inst);
        return;
    }
    unsigned base_code = inst->src[0].code % REG_ZERO, dwords = dwords_in(s->access.bytes);
    bool buffer = inst->src[0].dwords == 4;
    uint64_t base = sgpr_pair(w, base_code) & low_bits(buffer ? 48 : 64) & ~3ULL;
    uint64_t offset = read_scalar(w, inst, &inst->src[1]) * (s->access.in_scratch ? 64 : 1);
    offset = ((offset & ~3ULL) + (inst->immediate & ~3)) & low_bits(buffer ? 32 : 64);

    uint8_t *at[MAX_DWORDS] = {0};
    for (size_t i = 0; i < dwords; i++)
        if (!buffer || offset + 4 * i + 4 <= buffer_size(&w->sgpr[base_code]))
            at[i] = locate_in_memory(w, base + offset + 4 * i, 4);

    if (is_atomic(&s->access))
        scalar_atomic(w, s, at, base + offset);
    for (unsigned i = 0; s->access.kind == ACCESS_STORE && i < dwords; i++)
        store_piece(at[i], 4, w->sgpr[inst->src[2].code % REG_ZERO + i]);
    for (unsigned i = 0; s->access.kind == ACCESS_LOAD && inst->dst.code != REG_NULL && i < dwords; i++)
        write_scalar(w, inst->dst.code + i, 1, load_piece(at[i], 4));
}
