#include "harness/suite/memory/probe.h"

#include <stdlib.h>
#include <string.h>

bool probe_has(const access_request *request, access_feature feature) {
    return memchr(request->form->features, feature, request->form->count) != NULL;
}

bool probe_names(const access_request *request, const char *part_of_mnemonic) {
    return strstr(isa_opcodes[request->opcode].mnemonic, part_of_mnemonic) != NULL;
}

bool probe_is_atomic(const probe *self) {
    return isa_opcodes[self->request.opcode].flags & IS_ATOMIC;
}

bool probe_writes(const probe *self) {
    return !probe_names(&self->request, "_load") && !probe_names(&self->request, "_read") &&
           self->request.opcode != OP_image_get_resinfo;
}

static case_place place_of(const isa_operand *operand) {
    return operand->code >= REG_V0 ? in_vgpr(operand->code - REG_V0) : in_sgpr(operand->code);
}

/* Outside DS the data registers are outputs too: an atomic without glc must leave them alone. */
static void add_data_places(probe *self, const isa_inst *inst) {
    const isa_operand *data = &inst->src[inst->encoding == ENC_SMEM ? 2 : 1];
    bool is_ds = inst->encoding == ENC_DS;
    if (data->type != TYPE_NONE) {
        self->first_data = place_of(data);
        probe_add_inputs(self, self->first_data, data->dwords);
        if (!is_ds && probe_is_atomic(self))
            probe_add_outputs(self, self->first_data, data->dwords);
    }
    if (is_ds && inst->src[2].type != TYPE_NONE) {
        self->second_data = place_of(&inst->src[2]);
        self->has_second_data = true;
        probe_add_inputs(self, self->second_data, inst->src[2].dwords);
    } else if (probe_names(&self->request, "cmpswap")) {
        /* Here the value to compare comes second, and it is the one to cross with memory. */
        self->second_data = self->first_data;
        self->first_data = place_after(self->first_data, data->dwords / 2);
        self->has_second_data = true;
    }
    if (inst->dst.type != TYPE_NONE) {
        probe_add_inputs(self, place_of(&inst->dst), inst->dst.dwords);
        probe_add_outputs(self, place_of(&inst->dst), inst->dst.dwords);
    }
}

void probe_emit(probe *self) {
    size_t at = self->code.count;
    isa_inst encoded; /* which has the operands' true widths */
    if (emit(&self->code, &self->inst) &&
        !isa_decode(self->test.target, self->code.words, self->code.count, at, &encoded))
        add_data_places(self, &encoded);
    emit_wait(&self->code);
}

static void add_places(case_place **places, size_t *listed, case_place first, unsigned count) {
    size_t before = *listed;
    for (unsigned i = 0; i < count; i++)
        if (find_place(*places, before, place_after(first, i)) == before)
            APPEND(*places, *listed) = place_after(first, i);
}

void probe_add_inputs(probe *self, case_place first, unsigned count) {
    add_places(&self->inputs, &self->test.input_count, first, count);
}

void probe_add_outputs(probe *self, case_place first, unsigned count) {
    add_places(&self->outputs, &self->test.output_count, first, count);
}

void probe_watch(probe *self, case_place first, unsigned dwords) {
    probe_add_inputs(self, first, dwords);
    if (probe_writes(self))
        probe_add_outputs(self, first, dwords);
}

void probe_set_window(probe *self, case_place first, unsigned dwords) {
    self->window = first;
    self->window_dwords = dwords;
    probe_watch(self, first, dwords);
}

void probe_use_buffer(probe *self, uint32_t bytes) {
    size_t count = bytes / sizeof(uint32_t);
    uint32_t *words = pool_allocate(self->pool, count, sizeof *words);
    for (size_t i = 0; i < count; i++)
        words[i] = (uint32_t)scramble(i + 1);
    self->test.memory_bytes = bytes;
    self->test.memory = words;
    self->test.memory_words = count;
}

void probe_use_whole_buffer(probe *self, uint32_t bytes) {
    probe_use_buffer(self, bytes);
    if (probe_writes(self))
        probe_add_outputs(self, (case_place){PLACE_MEMORY, 0}, bytes / sizeof(uint32_t));
    probe_set_window(self, (case_place){PLACE_MEMORY, WINDOW_START}, 8);
}

void probe_add_base(probe *self) {
    probe_add_inputs(self, in_sgpr(BASE_SGPR), 2);
    emit2(&self->code, OP_s_add_u32, reg(BASE_SGPR), reg(BASE_SGPR), reg(0));
    emit2(&self->code, OP_s_addc_u32, reg(BASE_SGPR + 1), reg(BASE_SGPR + 1), reg(1));
}

void row_set(const probe_row *row, case_place place, uint32_t value) {
    size_t count = row->probe->test.input_count, index = find_place(row->probe->test.inputs, count, place);
    if (index < count)
        row->inputs[index] = value;
}

unsigned probe_least_alignment(const probe *self) {
    return probe_is_atomic(self) && self->operands.columns[0].dwords == 2 ? 8 : 1;
}

uint32_t row_window_byte(probe_row *row, uint32_t limit) {
    static const uint32_t alignments[] = {1, 1, 2, 4, 4, 4, 8, 16};
    if (row->on_target)
        return TARGET_BYTE;
    uint32_t alignment = alignments[rng_below(&row->rng, COUNT_OF(alignments))];
    return rng_below(&row->rng, limit) & -alignment & -probe_least_alignment(row->probe);
}

uint32_t row_any_byte(probe_row *row) {
    static const uint32_t far[] = {0x400, 0x10000, 0x40000000, 0x80000000, 0xffff0000};
    uint32_t byte = row_window_byte(row, (row->probe->window_dwords + 1) * sizeof(uint32_t));
    return byte + (row_one_in(row, 8) ? far[rng_below(&row->rng, COUNT_OF(far))] : 0);
}

void row_set_base(probe_row *row, uint64_t distance) {
    /* All but the first leave the low dword of the address inside the buffer. */
    static const uint64_t wild[] = {0xf0000000, UINT64_C(1) << 32, UINT64_C(1) << 40, UINT64_C(1) << 45};
    if (probe_has(&row->probe->request, ACCESS_WILD) && row_one_in(row, 2))
        distance += wild[rng_below(&row->rng, COUNT_OF(wild))];
    row_set(row, in_sgpr(BASE_SGPR), (uint32_t)distance);
    row_set(row, in_sgpr(BASE_SGPR + 1), (uint32_t)(distance >> 32));
}
