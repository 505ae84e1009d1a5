/* DS instructions. The window is the very end of the LDS or GDS, so that rows run past that end. */
#include "harness/suite/memory/probe.h"

enum { SHARE_BYTES = 1024 };

static bool is_pair(const probe *self) {
    return isa_opcodes[self->request.opcode].flags & TWO_OFFSETS;
}

/* How many bytes one unit of a pair's offsets is. */
static uint32_t pair_unit(const probe *self) {
    return (probe_names(&self->request, "_b64") ? 8 : 4) * (probe_names(&self->request, "st64") ? 64 : 1);
}

/* What the instruction adds to its address, to reach the higher of its places. */
static uint32_t built_in_offset(const probe *self) {
    uint32_t immediate = (uint32_t)self->inst.immediate, first = immediate & 0xff, second = immediate >> 8;
    if (is_pair(self))
        return (first > second ? first : second) * pair_unit(self);
    return probe_names(&self->request, "src2") ? 0 : immediate;
}

static uint32_t draw_immediate(probe *self) {
    if (is_pair(self)) {
        uint32_t lower = rng_below(&self->rng, 255);
        return rng_below(&self->rng, 2) ? lower | (lower + 1) << 8 : (lower + 1) | lower << 8;
    }
    if (probe_names(&self->request, "src2"))
        return -(TARGET_BYTE / 4) & 0x7fff; /* the data is at the start of the window */
    if (self->inst.src[0].type == TYPE_NONE)
        return probe_names(&self->request, "addtid") ? 260 : self->window.index + TARGET_BYTE;
    /* An offset beyond the window needs an address that wraps round. */
    return rng_below(&self->rng, rng_below(&self->rng, 4) ? self->window.index : 0x10000);
}

/* M0 holds the base and size of the GDS, and on GCN the size of the LDS. */
static void aim(probe_row *row) {
    const probe *self = row->probe;
    uint32_t address = self->window.index + row_any_byte(row) - built_in_offset(self);
    uint32_t end = SHARE_BYTES - (row_one_in(row, 4) ? 4 * rng_below(&row->rng, self->window_dwords + 1) : 0);
    uint32_t m0 = end == SHARE_BYTES && row->index % 2 ? UINT32_MAX : end;
    if (self->inst.memory.gds) {
        uint32_t base =
            self->inst.src[0].type != TYPE_NONE ? 256 * rng_below(&row->rng, 4) : 4 * row_one_in(row, 2);
        address -= base;
        m0 = base << 16 | (end - base);
    } else if (probe_names(&self->request, "addtid")) {
        m0 = address & 0xfffc;
    } else if (self->request.isa != WC_GFX700) {
        m0 = 0;
    }
    row_set(row, in_vgpr(0), address);
    row_set(row, in_sgpr(REG_M0), m0);
}

void probe_lds(probe *self) {
    const isa_opcode_info *info = &isa_opcodes[self->request.opcode];
    isa_inst *inst = &self->inst;
    inst->memory.gds = probe_has(&self->request, ACCESS_GDS);
    *(inst->memory.gds ? &self->test.gds_bytes : &self->test.lds_bytes) = SHARE_BYTES;

    bool far_pair = probe_names(&self->request, "st64");
    bool wide = (is_pair(self) && !far_pair) || inst->dst.dwords > 2 || inst->src[1].dwords > 2;
    unsigned dwords = wide && !far_pair ? 8 : 4;
    case_place window = {inst->memory.gds ? PLACE_GDS : PLACE_LDS, SHARE_BYTES - 4 * dwords};
    probe_set_window(self, window, dwords);
    if (far_pair)
        probe_watch(self, (case_place){window.kind, window.index - pair_unit(self)}, dwords);
    if (inst->src[0].type != TYPE_NONE)
        probe_add_inputs(self, in_vgpr(0), 1);
    if (inst->memory.gds || self->request.isa == WC_GFX700 || info->flags & READS_M0)
        probe_add_inputs(self, in_sgpr(REG_M0), 1);

    self->first_data = window; /* unless the instruction has data registers */
    inst->src[2].code = REG_V0 + SECOND_DATA_VGPR;
    inst->dst.code = REG_V0 + RESULT_VGPR;
    inst->immediate = (int32_t)draw_immediate(self);
    probe_emit(self);
    self->aim = aim;
}
