/* Flat, global and scratch instructions. */
#include "harness/suite/memory/probe.h"

enum { BUFFER_BYTES = 64, LDS_BYTES = 512, WINDOW_BYTES = 32, WINDOW_VGPR = 16, COPY_ADDRESS_VGPR = 24 };

static bool has_saddr(const probe *self) {
    return probe_has(&self->request, ACCESS_SADDR) || probe_names(&self->request, "addtid");
}

/* Global memory checks no range, so these rows keep to the window. */
static void aim_at_buffer(probe_row *row) {
    const probe *self = row->probe;
    /* The register's offset is unsigned, even with its top bit set. */
    uint32_t own = has_saddr(self) && self->inst.src[0].type != TYPE_NONE ? (uint32_t)rng_next(&row->rng) : 0;
    row_set(row, in_vgpr(0), own);
    row_set_base(row,
                 (uint64_t)WINDOW_START + row_window_byte(row, WINDOW_BYTES) - self->inst.immediate - own);
}

static void use_buffer(probe *self) {
    self->test.lds_bytes = 0; /* which spares a flat access its path to the LDS */
    probe_use_whole_buffer(self, BUFFER_BYTES);
    probe_add_base(self);
    if (!has_saddr(self)) {
        emit1(&self->code, OP_v_mov_b32, vgpr(0), reg(BASE_SGPR));
        emit1(&self->code, OP_v_mov_b32, vgpr(1), reg(BASE_SGPR + 1));
    } else if (self->inst.src[0].type != TYPE_NONE) {
        probe_add_inputs(self, in_vgpr(0), 1);
    }
    probe_emit(self);
    self->aim = aim_at_buffer;
}

static void aim_at_aperture(probe_row *row) {
    const probe *self = row->probe;
    bool shared = self->window.kind == PLACE_LDS;
    uint32_t address =
        (shared ? self->window.index : WINDOW_START) + row_any_byte(row) - self->inst.immediate;
    row_set(row, has_saddr(self) ? in_sgpr(OFFSET_SGPR) : in_vgpr(0), address);
    row_set(row, in_vgpr(1), shared ? WC_SHARED_APERTURE : WC_PRIVATE_APERTURE);
}

static void emit_for_aperture(probe *self) {
    probe_add_inputs(self, has_saddr(self) ? in_sgpr(OFFSET_SGPR) : in_vgpr(0),
                     self->inst.encoding == ENC_FLAT ? 2 : 1);
    probe_emit(self);
    self->aim = aim_at_aperture;
}

static void use_lds(probe *self) {
    self->test.lds_bytes = LDS_BYTES;
    probe_set_window(self, (case_place){PLACE_LDS, LDS_BYTES - WINDOW_BYTES}, WINDOW_BYTES / 4);
    if (self->request.isa == WC_GFX700)
        emit1(&self->code, OP_s_mov_b32, reg(REG_M0), constant(UINT32_MAX));
    emit_for_aperture(self);
}

/* No place names scratch memory, so registers are copied to it and back. */
static void copy_window(probe *self, isa_opcode scratch, isa_opcode flat) {
    isa_inst copy = isa_blank(self->test.target, self->request.isa == WC_GFX700 ? flat : scratch);
    copy.src[0].code = REG_V0 + COPY_ADDRESS_VGPR;
    emit1(&self->code, OP_v_mov_b32, vgpr(COPY_ADDRESS_VGPR + 1), constant(WC_PRIVATE_APERTURE));
    for (uint32_t byte = 0; byte < WINDOW_BYTES; byte += 16) {
        emit1(&self->code, OP_v_mov_b32, vgpr(COPY_ADDRESS_VGPR), constant(WINDOW_START + byte));
        copy.dst.code = copy.src[1].code = REG_V0 + WINDOW_VGPR + byte / 4;
        copy.src[2].code = REG_NULL;
        emit(&self->code, &copy);
    }
    emit_wait(&self->code);
}

static void use_scratch(probe *self) {
    self->test.scratch_bytes = WINDOW_START + WINDOW_BYTES;
    probe_set_window(self, in_vgpr(WINDOW_VGPR), WINDOW_BYTES / 4);
    copy_window(self, OP_scratch_store_dwordx4, OP_flat_store_dwordx4);
    emit_for_aperture(self);
    if (probe_writes(self))
        copy_window(self, OP_scratch_load_dwordx4, OP_flat_load_dwordx4);
}

void probe_flat(probe *self) {
    isa_inst *inst = &self->inst;
    bool shared = probe_has(&self->request, ACCESS_SHARED);
    bool private = probe_has(&self->request, ACCESS_PRIVATE) || inst->encoding == ENC_SCRATCH;
    inst->src[2].code = !has_saddr(self) ? REG_NULL : private ? OFFSET_SGPR : BASE_SGPR;
    if (self->request.isa != WC_GFX700)
        inst->immediate = (int32_t)rng_below(&self->rng, shared || private ? WINDOW_START : 2048);
    if (inst->encoding != ENC_FLAT && rng_below(&self->rng, 2))
        inst->immediate = -inst->immediate;

    if (shared)
        use_lds(self);
    else if (private)
        use_scratch(self);
    else
        use_buffer(self);
}
