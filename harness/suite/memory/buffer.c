/* MUBUF and MTBUF instructions. The descriptor is a raw one of constants, unless a feature has each row make
 * its own. */
#include "harness/suite/memory/element.h"

enum { RAW_BYTES = WINDOW_START + 32, LDS_BYTES = 512 };
enum { CHECK_INDEX_AND_OFFSET, CHECK_INDEX, CHECK_NO_RECORDS, CHECK_RAW }; /* gfx10's OOB_SELECT */

typedef struct buffer_view {
    uint32_t stride, records, check;
    bool swizzled;
    uint32_t index_stride, element_size; /* as encoded */
    uint32_t selects;
    element_format format;
} buffer_view;

static bool is_typed(const probe *self) {
    return probe_names(&self->request, "format");
}

static bool varies_addressing(const probe *self) {
    return probe_has(&self->request, ACCESS_DESCRIPTOR);
}

static uint32_t last_word(const probe *self, const buffer_view *view) {
    uint32_t last = view->selects | view->index_stride << 21;
    if (self->request.isa == WC_GFX700)
        last |= view->format.number << 12 | view->format.data << 15 | view->element_size << 19;
    else
        last |= view->format.unified << 12 | 1 << 24 | view->check << 28;
    return last;
}

static void set_descriptor(probe_row *row, const buffer_view *view) {
    row_set_base(row, (uint64_t)view->stride << 48 | (uint64_t)view->swizzled << 63);
    row_set(row, in_sgpr(BASE_SGPR + 2), view->records);
    row_set(row, in_sgpr(BASE_SGPR + 3), last_word(row->probe, view));
}

static element_format built_in_format(const probe *self) {
    return element_format_for(self, self->request.seed);
}

static bool rows_make_descriptor(const probe *self) {
    return varies_addressing(self) || probe_has(&self->request, ACCESS_WILD) ||
           probe_has(&self->request, ACCESS_FORMATS);
}

static buffer_view raw_view(probe_row *row) {
    const probe *self = row->probe;
    bool own_format = self->inst.encoding == ENC_MTBUF || !rows_make_descriptor(self);
    buffer_view view = {.records = self->test.memory_bytes,
                        .check = CHECK_RAW,
                        .selects = element_draw_selects(&row->rng),
                        .format = element_format_for(self, row->index)};
    if (is_typed(self))
        element_fill(row, own_format ? built_in_format(self) : view.format);
    return view;
}

static void aim_raw(probe_row *row) {
    const probe *self = row->probe;
    buffer_view view = raw_view(row);
    bool keeps_inside = self->inst.memory.addr64 || (is_typed(self) && !row_one_in(row, 4));
    uint32_t byte = keeps_inside ? row_window_byte(row, 16) : row_any_byte(row);
    set_descriptor(row, &view);
    row_set(row, in_vgpr(0), WINDOW_START + byte - self->inst.immediate);
    row_set(row, in_vgpr(1), 0);
    row_set(row, in_sgpr(REG_M0), 4 * rng_below(&row->rng, 4));
}

/* Whatever passes the range check stays within the buffer; an index or offset is huge only where it fails. */
static void aim_structured(probe_row *row) {
    const probe *self = row->probe;
    random_state *rng = &row->rng;
    bool gcn = self->request.isa == WC_GFX700, narrow = probe_least_alignment(self) == 1;
    buffer_view view = raw_view(row);
    view.stride = (narrow ? 4 : 8) * rng_below(rng, narrow ? 6 : 3);
    view.check = rng_below(rng, 4);
    view.swizzled = narrow && !is_typed(self) && rng_below(rng, 3) == 0;
    view.index_stride = rng_below(rng, probe_writes(self) ? 2 : 4);
    view.element_size = 1 + rng_below(rng, 3);
    bool counts_bytes = gcn ? !view.stride : view.check == CHECK_RAW && !(view.swizzled && view.stride);
    view.records = rng_below(rng, counts_bytes ? 64 : 16);

    uint32_t alignment = view.swizzled ? 4 : probe_least_alignment(self);
    uint32_t index = rng_below(rng, 10), offset = row_window_byte(row, 20) & -alignment;
    if (!counts_bytes && (gcn || view.check != CHECK_NO_RECORDS) && row_one_in(row, 16))
        index |= 0x40000000;
    if ((counts_bytes || (!gcn && view.check == CHECK_INDEX_AND_OFFSET)) && row_one_in(row, 16))
        offset |= 0x80000000;
    if (row_one_in(row, 32) && !self->inst.memory.addr64)
        view.format = (element_format){0}; /* unbound */
    set_descriptor(row, &view);
    row_set(row, in_vgpr(self->inst.memory.idxen), offset);
    if (self->inst.memory.idxen)
        row_set(row, in_vgpr(0), index);
    row_set(row, in_sgpr(OFFSET_SGPR), rng_below(rng, 2) ? 0 : row_window_byte(row, 24) & -alignment);
}

static uint32_t buffer_bytes(const probe *self) {
    if (varies_addressing(self))
        return probe_writes(self) ? 1024 : 4096; /* a swizzle spreads the records out */
    return RAW_BYTES;
}

static void choose_addressing(probe *self) {
    const access_request *request = &self->request;
    isa_inst *inst = &self->inst;
    inst->memory.addr64 = probe_has(request, ACCESS_ADDR64);
    inst->memory.idxen = probe_has(request, ACCESS_IDXEN);
    inst->memory.offen =
        probe_has(request, ACCESS_OFFEN) || !(varies_addressing(self) || inst->memory.addr64);
    inst->immediate = (int32_t)(8 * rng_below(&self->rng, 2));
    probe_add_inputs(self, in_vgpr(0), inst->memory.addr64 ? 2 : inst->memory.idxen + inst->memory.offen);

    inst->src[2].code = 0;
    inst->src[3].code = varies_addressing(self) ? OFFSET_SGPR : REG_ZERO;
    if (rows_make_descriptor(self)) {
        probe_add_base(self);
        probe_add_inputs(self, in_sgpr(BASE_SGPR + 2), 2 + varies_addressing(self));
        inst->src[2].code = BASE_SGPR;
    } else if (is_typed(self) && inst->encoding == ENC_MUBUF) {
        buffer_view view = {.check = CHECK_RAW, .selects = SELECT_RGBA, .format = built_in_format(self)};
        emit1(&self->code, OP_s_mov_b32, reg(3), constant(last_word(self, &view)));
    }
    self->aim = varies_addressing(self) ? aim_structured : aim_raw;
}

void probe_buffer(probe *self) {
    probe_use_whole_buffer(self, buffer_bytes(self));
    choose_addressing(self);
    self->inst.memory.lds = probe_has(&self->request, ACCESS_TO_LDS);
    if (self->inst.memory.lds) {
        self->test.lds_bytes = LDS_BYTES;
        probe_add_inputs(self, in_sgpr(REG_M0), 1);
        probe_add_outputs(self, (case_place){PLACE_LDS, 0}, 6);
    }
    if (self->inst.encoding == ENC_MTBUF) {
        element_format format = built_in_format(self);
        self->inst.memory.format =
            self->request.isa == WC_GFX700 ? format.number << 4 | format.data : format.unified;
    }
    probe_emit(self);
}
