/* MUBUF and MTBUF: addressing and range checks by a buffer descriptor. */
#include "reference/model/clones.h"
#include "reference/model/format.h"

#include <string.h>

typedef enum range_check {
    CHECK_INDEX_AND_OFFSET,
    CHECK_INDEX,
    CHECK_ANY_RECORDS,
    CHECK_BYTES,
    CHECK_NOTHING,
} range_check;

typedef struct buffer {
    uint64_t base; /* with the scalar offset */
    uint32_t scalar_offset, stride, records;
    uint32_t swizzle_bytes, swizzle_indices; /* the shape of one block; 0 if it is linear */
    range_check check;
    bool adds_lane;
} buffer;

static range_check check_of(const wave *w, const isa_inst *inst, const buffer *b, uint32_t last_word) {
    if (w->isa != WC_GFX700) {
        range_check check = last_word >> 28 & 3;
        return check == CHECK_BYTES && b->swizzle_bytes && b->stride ? CHECK_INDEX_AND_OFFSET : check;
    }
    return inst->memory.addr64                  ? CHECK_NOTHING
           : !b->stride                         ? CHECK_BYTES
           : inst->memory.idxen || b->adds_lane ? CHECK_INDEX_AND_OFFSET
                                                : CHECK_INDEX;
}

static buffer describe(wave *w, const isa_inst *inst, const uint32_t *words) {
    bool gcn = w->isa == WC_GFX700;
    bool unbound = inst->encoding == ENC_MUBUF && !(gcn ? words[3] >> 15 & 15 : words[3] >> 12 & 127);
    buffer b = {
        .scalar_offset = (uint32_t)read_scalar(w, inst, &inst->src[3]),
        .stride = words[1] >> 16 & 0x3fff,
        .records = unbound ? 0 : words[2],
        .adds_lane = !inst->memory.addr64 && (words[3] >> 23 & 1),
    };
    b.base = (words[0] | (uint64_t)(words[1] & 0xffff) << 32) + b.scalar_offset;
    if (!inst->memory.addr64 && words[1] >> 31) {
        b.swizzle_bytes = gcn ? 2 << (words[3] >> 19 & 3) : 4;
        b.swizzle_indices = 8 << (words[3] >> 21 & 3);
    }
    b.check = check_of(w, inst, &b, words[3]);
    return b;
}

static bool in_range(const buffer *b, uint32_t index, uint64_t end) {
    switch (b->check) {
    case CHECK_INDEX_AND_OFFSET: return index < b->records && end <= b->stride;
    case CHECK_INDEX: return index < b->records;
    case CHECK_ANY_RECORDS: return b->records;
    case CHECK_BYTES: return b->scalar_offset + end <= b->records;
    default: return true;
    }
}

static uint32_t offset_in_buffer(const buffer *b, uint32_t index, uint32_t offset) {
    if (!b->swizzle_bytes)
        return index * b->stride + offset;
    uint32_t block = index / b->swizzle_indices * b->stride + offset / b->swizzle_bytes * b->swizzle_bytes;
    return block * b->swizzle_indices + index % b->swizzle_indices * b->swizzle_bytes +
           offset % b->swizzle_bytes;
}

static places find(wave *w, const step *s, const memory_access *access, const buffer *b, unsigned lane) {
    const isa_inst *inst = &s->inst;
    vgpr *vaddr = vgprs_of(w, &inst->src[0]);
    uint64_t base = b->base + (inst->memory.addr64 ? vgpr_pair(vaddr, lane) : 0);
    uint32_t index = (inst->memory.idxen ? vaddr[0][lane] : 0) + (b->adds_lane ? lane : 0);
    uint32_t offset = (inst->memory.offen ? vaddr[inst->memory.idxen][lane] : 0) + inst->immediate;
    unsigned size = piece_size(access->bytes);
    places p = {0};
    for (uint32_t i = 0; i < dwords_in(access->bytes); i++) {
        uint64_t address = aligned_address(w, access, base + offset_in_buffer(b, index, offset + 4 * i));
        if (in_range(b, index, offset + 4ULL * i + size))
            p.at[i] = locate_in_memory(w, address, size);
    }
    if (is_atomic(access) || access->components)
        all_or_nothing(&p, access->bytes);
    check_atomic_alignment(w, s, &p, aligned_address(w, access, base + offset_in_buffer(b, index, offset)));
    return p;
}

/* Eight lanes to a turn of the loop, since every wave size is a multiple of that. */
static void gather_dwords(uint32_t *restrict to, const uint8_t *start, const vgpr offsets, size_t lanes) {
    for (size_t first = 0; first < lanes; first += 8)
        for (size_t lane = first; lane < first + 8; lane++)
            memcpy(&to[lane], start + offsets[lane], 4);
}

static void scatter_dwords(uint8_t *start, const vgpr offsets, const vgpr *from, size_t dwords,
                           size_t lanes) {
    for (size_t first = 0; first < lanes; first += 8)
        for (size_t lane = first; lane < first + 8; lane++)
            for (size_t i = 0; i < dwords; i++)
                memcpy(start + offsets[lane] + 4 * i, &from[i][lane], 4);
}

/* The common case, without a check for each lane: a whole wave's aligned dwords, all inside a raw buffer. */
static bool transfer_raw_dwords(wave *w, const step *s, const buffer *b) {
    const isa_inst *inst = &s->inst;
    const memory_access *access = &s->access;
    if (b->check != CHECK_BYTES || b->stride || b->swizzle_bytes || !inst->memory.offen ||
        inst->memory.idxen || inst->memory.lds || is_atomic(access) || access->bytes < 4 ||
        exec_mask(w) != low_bits(w->lanes))
        return false;

    const size_t lanes = w->lanes == MAX_LANES ? MAX_LANES : MAX_LANES / 2;
    vgpr offsets;
    uint32_t greatest = 0, any_bits = (uint32_t)b->base;
    for (size_t lane = 0; lane < lanes; lane++) {
        offsets[lane] = (*vgprs_of(w, &inst->src[0]))[lane] + inst->immediate;
        greatest = offsets[lane] > greatest ? offsets[lane] : greatest;
        any_bits |= offsets[lane];
    }
    uint64_t end = (uint64_t)greatest + access->bytes;
    uint8_t *start = locate(w->machine->memory, b->base - w->machine->guest->memory_address, end);
    if (!start || any_bits % 4 || !in_range(b, 0, end))
        return false;

    if (access->kind == ACCESS_LOAD)
        for (size_t i = 0; i < access->bytes / 4; i++)
            gather_dwords(vgprs_of(w, &inst->dst)[i], start + 4 * i, offsets, lanes);
    else if (access->bytes == 4)
        scatter_dwords(start, offsets, vgprs_of(w, &inst->src[1]), 1, lanes);
    else
        scatter_dwords(start, offsets, vgprs_of(w, &inst->src[1]), access->bytes / 4, lanes);
    return true;
}

static void transfer_typed(wave *w, const step *s, const buffer *b, uint32_t last_word) {
    const isa_inst *inst = &s->inst;
    bool own_format = inst->encoding == ENC_MTBUF;
    unsigned code = own_format ? inst->memory.format : last_word >> 12 & 127;
    unsigned data_format = own_format ? code & 15 : code >> 3, number = own_format ? code >> 4 : code & 7;
    format f = w->isa == WC_GFX700 ? gcn_format(data_format, number) : unified_format(code);
    element_view view = {f, own_format ? selects_in_order(f) : last_word, low_bits(s->access.components)};
    if (!f.bytes && (w->isa == WC_GFX700 ? data_format : code) && exec_mask(w)) {
        wave_stop(w, inst, MODEL_REFUSED, "its format does not exist");
        return;
    }
    memory_access access = s->access;
    access.bytes = view.format.bytes;
    FOR_EACH_LANE(lane, exec_mask(w)) {
        places p = find(w, s, &access, b, lane);
        transfer_element(w, s, &access, &view, lane, &p);
    }
}

CLONED void execute_buffer(wave *w, const step *s) {
    const uint32_t *words = &w->sgpr[s->inst.src[2].code % REG_ZERO];
    buffer b = describe(w, &s->inst, words);
    if (s->access.components) {
        transfer_typed(w, s, &b, words[3]);
    } else if (!transfer_raw_dwords(w, s, &b)) {
        FOR_EACH_LANE(lane, exec_mask(w)) {
            places p = find(w, s, &s->access, &b, lane);
            transfer_lane(w, s, &s->access, lane, &p);
        }
    }
}
