/* Scalar memory instructions, by address or through a buffer descriptor. */
#include "harness/suite/memory/probe.h"

enum { BUFFER_BYTES = 128, SCRATCH_OFFSET_UNIT = 64 };

static bool has_descriptor(const probe *self) {
    return isa_opcodes[self->request.opcode].src[0] == TYPE_B128;
}

/* A descriptor's size ends within or near the access, in bytes or in records. */
static void aim(probe_row *row) {
    const probe *self = row->probe;
    uint32_t unit = probe_names(&self->request, "scratch") ? SCRATCH_OFFSET_UNIT : 1;
    uint32_t offset = probe_has(&self->request, ACCESS_SOFFSET) ? row_window_byte(row, 16) : 0;
    uint32_t reach = (uint32_t)self->inst.immediate + offset * unit;
    uint64_t distance = (uint64_t)WINDOW_START + row_window_byte(row, 16) - (reach & ~3u);
    if (has_descriptor(self)) {
        uint32_t stride = row_one_in(row, 3) ? 4 + 4 * rng_below(&row->rng, 3) : 0;
        uint32_t moved = 4 * (self->inst.dst.dwords > 4 ? self->inst.dst.dwords : 4);
        uint32_t size = row->on_target ? UINT32_MAX : reach + rng_below(&row->rng, 2 * moved);
        distance += (uint64_t)stride << 48;
        row_set(row, in_sgpr(BASE_SGPR + 2), stride ? size / stride : size);
        if (row_one_in(row, 16))
            offset |= 0x40000000;
    }
    row_set(row, in_sgpr(OFFSET_SGPR), offset);
    row_set_base(row, distance);
}

void probe_scalar(probe *self) {
    isa_inst *inst = &self->inst;
    probe_use_whole_buffer(self, BUFFER_BYTES);
    probe_add_base(self);
    if (has_descriptor(self)) {
        probe_add_inputs(self, in_sgpr(BASE_SGPR + 2), 1);
        emit1(&self->code, OP_s_mov_b32, reg(BASE_SGPR + 3), reg(3));
    }
    bool by_register = probe_has(&self->request, ACCESS_SOFFSET);
    if (by_register)
        probe_add_inputs(self, in_sgpr(OFFSET_SGPR), 1);

    /* GCN takes a register or a constant, and needs a second word for a constant past 1,020. */
    if (!by_register || self->request.isa != WC_GFX700)
        inst->immediate = (int32_t)(8 * rng_below(&self->rng, 256));
    inst->src[0].code = BASE_SGPR;
    inst->src[1].code = by_register ? OFFSET_SGPR : REG_NULL;
    inst->dst.code = inst->src[2].code = DATA_SGPR;
    probe_emit(self);
    self->aim = aim;
}
