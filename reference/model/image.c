/* Storage images: loads, stores, atomics and size queries. */
#include "reference/model/image_layout.h"

#include <string.h>

static uint32_t address_part(const wave *w, const isa_inst *inst, unsigned lane, unsigned index) {
    unsigned dword = index >> inst->memory.a16;
    uint32_t value = inst->memory.address_count ? w->vgpr[inst->memory.addresses[dword]][lane]
                                                : vgprs_of(w, &inst->src[0])[dword][lane];
    return inst->memory.a16 ? value >> 16 * (index & 1) & 0xffff : value;
}

/* RDNA's instruction says which coordinates it gives. On GCN the descriptor does, but for an array's slice.
 */
static texel_place place_of(const wave *w, const isa_inst *inst, const image *im, unsigned lane) {
    image_type shape = im->gcn ? im->type : (image_type)(IMAGE_1D + inst->memory.dim);
    bool has_y = shape != IMAGE_1D && shape != IMAGE_1D_ARRAY;
    bool has_z = shape == IMAGE_3D || shape == IMAGE_CUBE || (im->gcn ? inst->memory.da : shape > IMAGE_CUBE);
    bool has_mip = isa_opcodes[inst->opcode].flags & IMAGE_LOD;
    return (texel_place){
        .x = address_part(w, inst, lane, 0),
        .y = has_y ? address_part(w, inst, lane, 1) : 0,
        .z = has_z ? address_part(w, inst, lane, 1 + has_y) : 0,
        .mip = has_mip ? address_part(w, inst, lane, 1 + has_y + has_z) : 0,
    };
}

static void report_size(wave *w, const isa_inst *inst, const image *im, unsigned lane) {
    uint32_t info[4] = {[3] = im->unbound ? 0 : im->last_level - im->base_level + 1};
    if (image_extent(im, address_part(w, inst, lane, 0), info) && im->type == IMAGE_1D_ARRAY) {
        info[1] = info[2];
        info[2] = 1;
    }
    for (unsigned i = 0, slot = 0; i < 4; i++)
        if (inst->memory.dmask >> i & 1)
            vgprs_of(w, &inst->dst)[slot++][lane] = info[i];
}

/* The texel as whole dwords, or as one narrow integer, of which a store keeps the low bits. */
static element_view unconverted_view(const step *s, unsigned bytes) {
    format raw = {.bytes = bytes, .number = s->access.is_signed ? NUMBER_SINT : NUMBER_UINT, .wraps = true};
    memset(raw.bits, (int)(8 * piece_size(bytes)), dwords_in(bytes));
    return (element_view){raw, selects_in_order(raw), s->inst.memory.dmask};
}

static const char *fault_of(const image *im, const memory_access *access, bool sizes_only) {
    if (im->unbound)
        return NULL;
    if (im->type < IMAGE_1D || im->type > IMAGE_2D_ARRAY)
        return "the descriptor is not that of an image with one sample";
    if (sizes_only)
        return NULL;
    return !im->linear                                              ? "the image is not linear"
           : !im->format.bytes                                      ? "the model lacks the image's format"
           : is_atomic(access) && access->bytes != im->format.bytes ? "the atomic is not as wide as a texel"
                                                                    : NULL;
}

void execute_image(wave *w, const step *s) {
    const isa_inst *inst = &s->inst;
    bool sizes_only = inst->opcode == OP_image_get_resinfo;
    if ((s->access.kind == ACCESS_UNKNOWN && !sizes_only) || inst->opcode == OP_image_msaa_load) {
        wave_refuse(w, inst);
        return;
    }
    uint32_t descriptor[8] = {0};
    memcpy(descriptor, &w->sgpr[inst->src[2].code % REG_ZERO], inst->memory.r128 ? 16 : 32);
    image im = describe_image(w->isa, descriptor);

    memory_access access = s->access;
    access.half = inst->memory.d16;
    access.bytes = 4 * __builtin_popcount(inst->memory.dmask) >> (access.kind == ATOMIC_COMPARE_SWAP);
    const char *fault = fault_of(&im, &access, sizes_only);
    if (fault && exec_mask(w)) {
        wave_stop(w, inst, MODEL_REFUSED, fault);
        return;
    }

    element_view view = access.unconverted ? unconverted_view(s, im.format.bytes)
                                           : (element_view){im.format, im.selects, inst->memory.dmask};
    FOR_EACH_LANE(lane, exec_mask(w)) {
        if (sizes_only) {
            report_size(w, inst, &im, lane);
            continue;
        }
        uint64_t address = 0;
        places p = {0};
        if (texel_address(&im, place_of(w, inst, &im, lane), &address))
            p = locate_each_in_memory(w, address, im.format.bytes);
        if (is_atomic(&access))
            transfer_lane(w, s, &access, lane, &p);
        else
            transfer_element(w, s, &access, &view, lane, &p);
    }
}
