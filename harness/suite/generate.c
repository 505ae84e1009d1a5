#include "harness/suite/generate.h"

#include "harness/program/builder.h"
#include "harness/suite/edge.h"
#include "harness/suite/mode.h"
#include "harness/suite/rows.h"

enum { MAX_PLACES = 32, MODE_SGPR = FORM_FIRST_FREE_SGPR };

static bool has(const case_draft *draft, setup_feature feature) {
    return draft->setup >> feature & 1;
}

static bool add_feature(case_draft *draft, unsigned feature) {
    isa_opcode opcode = draft->inst.opcode;
    if (feature < FORM_FEATURE_COUNT)
        return form_add(draft->target, &draft->inst, feature, &draft->rng);
    bool fits = feature == SETUP_WAVE64 ? draft->target.isa != WC_GFX700
                : feature == SETUP_EXEC ? !form_is_scalar(opcode)
                                        : form_mode_bits(draft->target.isa, opcode) != 0;
    draft->setup |= (uint32_t)fits << feature;
    return fits;
}

bool draft_case(case_draft *draft, wc_isa isa, isa_opcode opcode, const case_form *form, uint64_t seed) {
    *draft = (case_draft){.target = {isa, isa == WC_GFX700 ? 64 : 32}, .rng = {seed}};
    for (size_t i = 0; i < form->count; i++)
        if (form->features[i] == SETUP_WAVE64)
            draft->target.wave_size = 64;
    draft->inst = form_plain(draft->target, opcode, &draft->rng);
    for (size_t i = 0; i < form->count; i++)
        if (!add_feature(draft, form->features[i]) && i == 0)
            return false;
    return true;
}

typedef struct place_list {
    case_place places[MAX_PLACES];
    size_t count;
} place_list;

typedef struct case_parts {
    place_list inputs, outputs;
    row_plan rows;
} case_parts;

static case_place place_of(const isa_operand *operand) {
    if (operand->type == TYPE_MASK)
        return (case_place){PLACE_LANE_BIT, operand->code};
    return operand->code >= REG_V0 ? (case_place){PLACE_VGPR, operand->code - REG_V0}
                                   : (case_place){PLACE_SCALAR, operand->code};
}

static unsigned place_count(const isa_operand *operand) {
    return operand->type == TYPE_MASK ? 1 : operand->dwords;
}

/* Returns how many of the operand's places were new. They are its last. */
static unsigned add_places(place_list *list, const isa_operand *operand) {
    size_t before = list->count;
    for (unsigned i = 0; i < place_count(operand); i++) {
        case_place place = place_after(place_of(operand), i);
        if (find_place(list->places, list->count, place) == list->count)
            list->places[list->count++] = place;
    }
    return (unsigned)(list->count - before);
}

static void add_input(case_parts *parts, const isa_operand *operand, row_column column) {
    column.dwords = add_places(&parts->inputs, operand);
    column.per_wave = place_of(operand).kind == PLACE_SCALAR;
    if (column.dwords)
        parts->rows.columns[parts->rows.column_count++] = column;
}

static const isa_operand vcc_bit = {.code = REG_VCC_LO, .type = TYPE_MASK};
static const isa_operand exec_bit = {.code = REG_EXEC_LO, .type = TYPE_MASK};
static const isa_operand whole_exec = {.code = REG_EXEC_LO, .type = TYPE_B64, .dwords = 2};
static const isa_operand scc = {.code = REG_SCC, .type = TYPE_B32, .dwords = 1};
static const row_column either_bit = {.set = {(const uint32_t[]){0, 1}, 1, 2}, .type = TYPE_MASK};

/* The set's members go to the part of the register that the instruction reads. */
static row_column source_column(const isa_inst *inst, unsigned source, const operand_set *set) {
    const isa_operand *operand = &inst->src[source];
    row_column column = {.set = *set, .type = form_source_type(inst, source)};
    if (operand->select >= SEL_WORD0) {
        column.bits = 16;
        column.shift = 16 * (operand->select - SEL_WORD0);
    } else if (operand->select >= SEL_BYTE0) {
        column.bits = 8;
        column.shift = 8 * (operand->select - SEL_BYTE0);
    } else if (isa_is_16_bit(column.type)) {
        column.bits = 16;
        column.shift = 16 * operand->op_sel;
    }
    return column;
}

static void add_sources(case_parts *parts, const isa_inst *inst, const case_recipe *recipe) {
    uint32_t flags = isa_opcodes[inst->opcode].flags;
    for (unsigned i = 0; i < COUNT_OF(recipe->sources); i++) {
        const isa_operand *source = &inst->src[i];
        if (form_is_register(source))
            add_input(parts, source,
                      source->type == TYPE_MASK ? either_bit : source_column(inst, i, &recipe->sources[i]));
    }
    if (flags & READS_VCC)
        add_input(parts, &vcc_bit, either_bit);
    if (flags & READS_SCC)
        add_input(parts, &scc, either_bit);
}

/* Each result starts out random, so that a bit which should be kept, or should not be, shows. */
static void add_result(case_parts *parts, const isa_operand *result, bool preset) {
    if (result->type == TYPE_NONE)
        return;
    add_places(&parts->outputs, result);
    if (preset)
        add_input(parts, result, (row_column){.type = result->code == REG_SCC ? TYPE_MASK : result->type});
}

static void add_results(case_parts *parts, const case_draft *draft) {
    const isa_inst *inst = &draft->inst;
    uint32_t flags = isa_opcodes[inst->opcode].flags;
    bool scalar = form_is_scalar(inst->opcode), some_lanes_off = has(draft, SETUP_EXEC);
    bool partial = some_lanes_off || parts->inputs.count == 0 || (flags & READS_DST) ||
                   isa_is_16_bit(inst->dst.type) ||
                   (!scalar && inst->encoding != ENC_DS && inst->alu.extension != EXT_NONE);
    add_result(parts, &inst->dst, partial);
    add_result(parts, &inst->sdst, some_lanes_off);
    if (flags & SWAPS)
        add_result(parts, &inst->src[0], false);
    if (scalar)
        add_result(parts, &scc, true);
    if (flags & WRITES_EXEC)
        add_result(parts, scalar ? &whole_exec : &exec_bit, scalar);
    if ((flags & WRITES_EXEC) && !scalar)
        add_result(parts, &vcc_bit, true);
    if (some_lanes_off)
        add_input(parts, &exec_bit, (row_column){.type = TYPE_MASK});
}

/* DX10_CLAMP matters only to clamp. */
static uint32_t mode_bits(const case_draft *draft) {
    uint32_t bits = form_mode_bits(draft->target.isa, draft->inst.opcode);
    return draft->inst.alu.clamp ? bits : bits & ~WC_MODE_DX10_CLAMP;
}

/* Every value of the bits that matter. The others are random, which catches a read of the wrong field. */
static void add_mode_input(case_parts *parts, case_draft *draft, memory_pool *pool) {
    uint32_t bits = mode_bits(draft), subset = 0;
    size_t count = (size_t)1 << __builtin_popcount(bits);
    uint32_t *modes = pool_allocate(pool, count, sizeof *modes);
    for (size_t i = 0; i < count; i++, subset = (subset - bits) & bits)
        modes[i] = subset | (mode_draw(draft->target.isa, &draft->rng) & ~bits);
    add_input(parts, &(isa_operand){.code = MODE_SGPR, .type = TYPE_B32, .dwords = 1},
              (row_column){.set = {modes, 1, count}, .type = TYPE_B32, .set_only = true});
}

/* With omod, it is one in which omod acts. */
static uint32_t draw_mode(case_draft *draft) {
    uint32_t mode = mode_draw(draft->target.isa, &draft->rng);
    uint32_t stops_omod = WC_MODE_IEEE | WC_MODE_KEEP_F32_RESULTS | WC_MODE_KEEP_F16_F64_RESULTS;
    return draft->inst.alu.omod ? mode & ~stops_omod : mode;
}

/* A literal from the source's own set is sure to meet its equal in some row. */
static void pick_literal(case_draft *draft, const case_recipe *recipe) {
    for (unsigned i = 0; i < COUNT_OF(recipe->sources); i++) {
        const operand_set *set = &recipe->sources[i];
        if (draft->inst.src[i].code != REG_LITERAL)
            continue;
        size_t member = rng_below(&draft->rng, set->count) * set->width;
        draft->inst.literal = set->words[member + (draft->inst.src[i].type == TYPE_F64 ? set->width - 1 : 0)];
    }
}

static void write_code(test_case *test, case_draft *draft, memory_pool *pool) {
    code_builder code = {.target = draft->target};
    if (has(draft, SETUP_SETREG))
        mode_emit_from_register(&code, MODE_SGPR);
    if (has(draft, SETUP_MODE_SWITCH))
        mode_emit_constant(&code, draw_mode(draft), &draft->rng);
    emit(&code, &draft->inst);
    if (draft->inst.encoding == ENC_DS)
        emit_wait(&code);
    test->words = pool_adopt(pool, code.words);
    test->word_count = code.count;
}

/* Rows are lanes of whole waves if lanes see each other, or if that spares each row a wave of its own. */
static case_scope scope_of(const case_draft *draft, const row_plan *rows) {
    const isa_inst *inst = &draft->inst;
    if (form_is_scalar(inst->opcode))
        return SCOPE_ROW;
    bool together = (isa_opcodes[inst->opcode].flags & CROSSES_LANES) || inst->alu.extension >= EXT_DPP16;
    for (size_t i = 0; i < rows->column_count; i++)
        together |= rows->columns[i].per_wave;
    return together ? SCOPE_WAVE : SCOPE_ROW;
}

test_case generate_case(case_draft *draft, const case_recipe *recipe, memory_pool *pool) {
    case_parts parts = {.rows.seed = rng_next(&draft->rng)};
    pick_literal(draft, recipe);
    add_sources(&parts, &draft->inst, recipe);
    if (has(draft, SETUP_SETREG))
        add_mode_input(&parts, draft, pool);
    add_results(&parts, draft);

    test_case test = case_blank(draft->target);
    write_code(&test, draft, pool);
    test.scope = scope_of(draft, &parts.rows);
    test.inputs = pool_copy(pool, parts.inputs.places, parts.inputs.count, sizeof(case_place));
    test.input_count = parts.inputs.count;
    test.outputs = pool_copy(pool, parts.outputs.places, parts.outputs.count, sizeof(case_place));
    test.output_count = parts.outputs.count;

    parts.rows.lanes = case_rows_together(&test);
    row_plan *plan = pool_copy(pool, &parts.rows, 1, sizeof *plan);
    operand_set rows = rows_of(plan, recipe->most_crossed, recipe->random_rows);
    bool modes_matter = form_mode_bits(draft->target.isa, draft->inst.opcode);
    case_run run = {.modes = recipe->modes,
                    .mode_count = modes_matter ? recipe->mode_count : 1,
                    .factors = pool_copy(pool, &rows, 1, sizeof rows),
                    .factor_count = 1};
    if (has(draft, SETUP_MODE)) {
        run.modes = pool_copy(pool, &(uint32_t){draw_mode(draft)}, 1, sizeof(uint32_t));
        run.mode_count = 1;
    }
    if (recipe->low_dword_left_out) {
        left_out_bits low_dword = {0, UINT32_MAX, recipe->low_dword_left_out};
        run.left_out = pool_copy(pool, &low_dword, 1, sizeof low_dword);
        run.left_out_count = 1;
    }
    test.runs = pool_copy(pool, &run, 1, sizeof run);
    test.run_count = 1;
    return test;
}
