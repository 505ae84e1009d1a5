#include "harness/suite/edge.h"
#include "harness/suite/memory/probe.h"

#include <string.h>
#include <xxhash.h>

/* ---- Which forms there are ---- */

static bool takes_feature(const access_request *request, access_feature feature) {
    const isa_opcode_info *info = &isa_opcodes[request->opcode];
    isa_encoding encoding = info->on[request->isa].encoding;
    bool atomic = info->flags & IS_ATOMIC, gcn = request->isa == WC_GFX700;
    switch (feature) {
    case ACCESS_GLC: return encoding != ENC_DS;
    case ACCESS_WILD:
        return info->family != FAMILY_LDS && info->family != FAMILY_IMAGE && encoding != ENC_SCRATCH;
    case ACCESS_GDS: return encoding == ENC_DS;
    case ACCESS_SOFFSET: return encoding == ENC_SMEM;
    case ACCESS_DESCRIPTOR: return info->family == FAMILY_BUFFER || encoding == ENC_MIMG;
    case ACCESS_OFFEN:
    case ACCESS_IDXEN: return info->family == FAMILY_BUFFER;
    case ACCESS_ADDR64: return info->family == FAMILY_BUFFER && gcn;
    case ACCESS_TO_LDS:
        return encoding == ENC_MUBUF && info->dst == TYPE_B32 && !atomic && !(info->flags & READS_DST);
    case ACCESS_FORMATS: return encoding == ENC_MUBUF && probe_names(request, "format");
    case ACCESS_SADDR: return encoding == ENC_GLOBAL || encoding == ENC_SCRATCH;
    case ACCESS_SHARED: return encoding == ENC_FLAT;
    case ACCESS_PRIVATE: return encoding == ENC_FLAT && !atomic;
    case ACCESS_X2: return encoding == ENC_MIMG && atomic;
    case ACCESS_DMASK: return encoding == ENC_MIMG && !atomic;
    case ACCESS_D16:
        return encoding == ENC_MIMG && !gcn && !atomic && !probe_names(request, "pck") &&
               request->opcode != OP_image_get_resinfo;
    default: return encoding == ENC_MIMG && !gcn;
    }
}

/* Cache maintenance, clocks, wave synchronisation and sampling are no plain access. */
static bool is_access(const access_request *request) {
    uint32_t flags = isa_opcodes[request->opcode].flags;
    if (flags & GDS_ONLY || request->opcode == OP_image_msaa_load)
        return false;
    return flags & IS_ATOMIC || request->opcode == OP_image_get_resinfo || probe_names(request, "_load") ||
           probe_names(request, "_store") || probe_names(request, "_read") || probe_names(request, "_write");
}

bool access_fits(const access_request *request) {
    for (size_t i = 0; i < request->form->count; i++)
        if (!takes_feature(request, request->form->features[i]))
            return false;
    return is_access(request);
}

isa_type access_value_type(const access_request *request) {
    static const char *const floats[] = {"_f32", "_f64", "_fmin", "_fmax", "_fcmpswap"};
    bool wide = probe_has(request, ACCESS_X2) || probe_names(request, "_x2") ||
                probe_names(request, "_b64") || probe_names(request, "_u64") ||
                probe_names(request, "_i64") || probe_names(request, "_f64");
    for (size_t i = 0; i < COUNT_OF(floats); i++)
        if (probe_names(request, floats[i]))
            return wide ? TYPE_F64 : TYPE_F32;
    return wide ? TYPE_I64 : TYPE_I32;
}

/* ---- Rows ---- */

static void set_operands(const probe_row *row) {
    const probe *self = row->probe;
    size_t dwords = self->operands.columns[0].dwords;
    uint32_t values[3 * 2];
    self->operand_rows.make(self->operand_rows.context, row->index, values);
    /* A compare-swap shows little unless it finds its value. */
    if (self->has_second_data && row->index % 3 == 0)
        memcpy(values + dwords, values, dwords * sizeof *values);
    case_place target = place_after(self->window, TARGET_BYTE / sizeof(uint32_t));
    for (size_t i = 0; i < dwords; i++) {
        row_set(row, place_after(target, i), values[i]);
        row_set(row, place_after(self->first_data, i), values[dwords + i]);
        if (self->has_second_data)
            row_set(row, place_after(self->second_data, i), values[2 * dwords + i]);
    }
}

/* An atomic's crossed rows all hit the target, and so do half of its random ones. */
static void make_row(const void *context, size_t index, uint32_t *inputs) {
    const probe *self = context;
    probe_row row = {self, inputs, index, {scramble(self->request.seed + index)}, false};
    for (size_t i = 0; i < self->test.input_count; i++)
        inputs[i] = (uint32_t)rng_next(&row.rng);
    if (probe_is_atomic(self)) {
        row.on_target = index < self->operands.crossed_rows || index % 2;
        set_operands(&row);
    }
    self->aim(&row);
}

static size_t plan_operands(probe *self, const case_recipe *recipe) {
    if (!probe_is_atomic(self))
        return recipe->random_rows;
    isa_type type = access_value_type(&self->request);
    row_column crossed = {.set = recipe->sources[0], .type = type, .dwords = edge_bits(type) / 32};
    row_column drawn = crossed;
    drawn.set = (operand_set){0};
    self->operands = (row_plan){
        .columns = {crossed, crossed, drawn}, .column_count = 3, .seed = self->request.seed, .lanes = 1};
    self->operand_rows = rows_of(&self->operands, recipe->most_crossed, recipe->random_rows);
    return self->operand_rows.count;
}

/* ---- The case ---- */

static void build_code(probe *self) {
    self->inst = isa_blank(self->test.target, self->request.opcode);
    /* The clamped subtraction exists only with a result. */
    self->inst.memory.glc = probe_has(&self->request, ACCESS_GLC) || probe_names(&self->request, "csub");
    self->inst.dst.code = self->inst.src[1].code = REG_V0 + DATA_VGPR;
    self->inst.src[0].code = REG_V0;
    switch (isa_opcodes[self->request.opcode].family) {
    case FAMILY_LDS: probe_lds(self); break;
    case FAMILY_SCALAR_MEMORY: probe_scalar(self); break;
    case FAMILY_BUFFER: probe_buffer(self); break;
    case FAMILY_FLAT: probe_flat(self); break;
    default: probe_image(self); break;
    }
}

test_case access_case(const access_request *request, const case_recipe *recipe, memory_pool *pool) {
    isa_target target = {request->isa, request->isa == WC_GFX700 ? 64 : 32};
    /* The code is drawn alike for gfx1030 and gfx1013, so that where they agree, one module serves both. */
    const char *mnemonic = isa_opcodes[request->opcode].mnemonic;
    uint64_t code_seed = XXH3_64bits_withSeed(mnemonic, strlen(mnemonic), request->draw);
    probe *self = pool_allocate(pool, 1, sizeof *self);
    *self = (probe){.request = *request,
                    .rng = {code_seed},
                    .pool = pool,
                    .test = case_blank(target),
                    .code.target = target};
    self->request.form = pool_copy(pool, request->form, 1, sizeof *request->form);
    size_t row_count = plan_operands(self, recipe);
    build_code(self);

    test_case *test = &self->test;
    test->words = pool_adopt(pool, self->code.words);
    test->word_count = self->code.failed ? 0 : self->code.count;
    test->inputs = pool_adopt(pool, self->inputs);
    test->outputs = pool_adopt(pool, self->outputs);
    const operand_set rows = {
        .width = test->input_count, .count = row_count, .make = make_row, .context = self};
    const case_run run = {.modes = recipe->modes,
                          .mode_count = recipe->mode_count,
                          .factors = pool_copy(pool, &rows, 1, sizeof rows),
                          .factor_count = 1};
    test->runs = pool_copy(pool, &run, 1, sizeof run);
    test->run_count = 1;
    return *test;
}
