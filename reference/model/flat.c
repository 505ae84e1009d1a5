/* Accesses by address: flat, global and scratch. */
#include "reference/model/memory.h"

static uint64_t lane_address(wave *w, const step *s, unsigned lane) {
    const isa_inst *inst = &s->inst;
    const isa_operand *vaddr = &inst->src[0];
    uint64_t own = s->access.adds_lane ? 4ULL * lane
                   : vaddr->type == TYPE_NONE
                       ? 0
                       : vgpr_pair(vgprs_of(w, vaddr), lane) & low_bits(32 * vaddr->dwords);
    uint64_t address = own + read_scalar(w, inst, &inst->src[2]) + inst->immediate;
    return inst->encoding == ENC_SCRATCH ? (uint64_t)WC_PRIVATE_APERTURE << 32 | (uint32_t)address : address;
}

static places find(wave *w, const step *s, unsigned lane, uint64_t address) {
    unsigned bytes = s->access.bytes;
    uint32_t aperture = s->inst.encoding == ENC_GLOBAL ? 0 : address >> 32, offset = (uint32_t)address;
    if (aperture == WC_PRIVATE_APERTURE) {
        size_t size = w->machine->guest->scratch_bytes;
        return locate_each((region){w->scratch + lane * size, size}, offset, bytes);
    }
    if (aperture == WC_SHARED_APERTURE) {
        use_lds(w->machine, (uint64_t)offset + bytes);
        return locate_each(shared_window(w, false), offset, bytes);
    }
    return locate_each_in_memory(w, address, bytes);
}

void execute_flat(wave *w, const step *s) {
    FOR_EACH_LANE(lane, exec_mask(w)) {
        uint64_t address = aligned_address(w, &s->access, lane_address(w, s, lane));
        places p = find(w, s, lane, address);
        if (is_atomic(&s->access))
            all_or_nothing(&p, s->access.bytes);
        check_atomic_alignment(w, s, &p, address);
        transfer_lane(w, s, &s->access, lane, &p);
    }
}
