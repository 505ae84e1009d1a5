/* Draws a program's steps and its inputs. */
#include "harness/fuzz/program.h"
#include "harness/suite/edge.h"
#include "harness/suite/form.h"
#include "harness/suite/mode.h"
#include "recompiler/isa/form.h"

#include <string.h>

enum { WORKGROUPS = 3, RELATIVE_REACH = 4 };

typedef enum step_choice {
    CHOOSE_SCALAR = GROUP_SCALAR,
    CHOOSE_RELATIVE = GROUP_RELATIVE,
    CHOOSE_MODE,
    CHOOSE_MEMORY,
    CHOOSE_BLOCK,
    CHOOSE_LEAVE,
    CHOICE_COUNT,
} step_choice;

typedef struct generator {
    fuzz_program *program;
    const fuzz_opcodes *opcodes;
    random_state rng;
    uint32_t weights[CHOICE_COUNT], total_weight;
    uint8_t next_id;
    size_t room; /* steps that may still be added */
} generator;

/* ---- Instructions ---- */

static unsigned draw_vgpr(random_state *rng, unsigned dwords) {
    return REG_V0 + fuzz_draw_register(rng, V_DATA_COUNT + 1 - dwords);
}

static unsigned draw_sgpr(random_state *rng, unsigned dwords) {
    return S_DATA + fuzz_draw_register(rng, S_DATA_COUNT / dwords) * dwords;
}

static void scatter_operand(isa_operand *operand, bool is_source, random_state *rng) {
    static const uint16_t conditions[] = {REG_SCC, REG_VCCZ, REG_EXECZ};
    if (!form_is_register(operand) || operand->code == REG_M0)
        return;
    if (operand->code >= REG_V0)
        operand->code = draw_vgpr(rng, operand->dwords);
    else if (rng_one_in(rng, 5))
        operand->code = is_source && rng_one_in(rng, 2) ? REG_EXEC_LO : REG_VCC_LO;
    else if (is_source && operand->dwords == 1 && rng_one_in(rng, 16))
        operand->code = RNG_PICK(rng, conditions);
    else
        operand->code = draw_sgpr(rng, operand->dwords);
}

/* Moves the plain form's registers to random data registers, until the encoder takes the result. */
static void scatter(isa_target target, isa_inst *inst, random_state *rng) {
    bool implied_masks = isa_is_short_vector(inst->encoding);
    for (;;) {
        isa_inst draft = *inst;
        scatter_operand(&draft.dst, false, rng);
        if (!implied_masks || draft.sdst.code != REG_VCC_LO)
            scatter_operand(&draft.sdst, false, rng);
        for (unsigned i = 0; i < 3; i++)
            if (!implied_masks || draft.src[i].type != TYPE_MASK)
                scatter_operand(&draft.src[i], true, rng);
        if (!isa_check(target, &draft) && !form_clobbers_its_source(&draft)) {
            *inst = draft;
            return;
        }
    }
}

static isa_opcode draw_opcode(generator *self, opcode_group group) {
    return self->opcodes->members[group][rng_below(&self->rng, self->opcodes->counts[group])];
}

static isa_inst draw_alu(generator *self, opcode_group group) {
    isa_target target = self->program->target;
    isa_inst inst = form_plain(target, draw_opcode(self, group), &self->rng);
    for (form_feature feature = 0; feature < FORM_SAME; feature++)
        if (rng_one_in(&self->rng, feature == FORM_M0 || feature == FORM_DPP8 ? 24 : 7))
            form_add(target, &inst, feature, &self->rng);
    scatter(target, &inst, &self->rng);
    return inst;
}

static isa_inst draw_relative(generator *self) {
    isa_inst inst = isa_blank(self->program->target, draw_opcode(self, GROUP_RELATIVE));
    isa_operand *operands[] = {&inst.dst, &inst.src[0]};
    for (unsigned i = 0; i < 2; i++)
        operands[i]->code = form_is_scalar(inst.opcode) ? S_DATA + 2 * rng_below(&self->rng, 2)
                                                        : draw_vgpr(&self->rng, RELATIVE_REACH);
    return inst;
}

/* The table gives registers' types, so the size in memory comes from the name. */
static unsigned access_bytes(const isa_inst *inst) {
    const char *name = isa_opcodes[inst->opcode].mnemonic;
    if (strstr(name, "byte") || strchr(name, '8'))
        return 1;
    if (strstr(name, "short") || strstr(name, "16"))
        return 2;
    return strstr(name, "x2") || strstr(name, "64") ? 8 : 4;
}

static isa_inst draw_access(generator *self, isa_opcode opcode, opcode_group group) {
    isa_inst inst = isa_blank(self->program->target, opcode);
    unsigned size = access_bytes(&inst);
    inst.immediate = (int32_t)(size * rng_below(&self->rng, FUZZ_SLOT_BYTES / size));
    inst.src[0].code = REG_V0 + V_ADDRESS;
    if (inst.src[1].type != TYPE_NONE)
        inst.src[1].code = draw_vgpr(&self->rng, inst.src[1].dwords);
    if (inst.dst.type != TYPE_NONE)
        inst.dst.code = draw_vgpr(&self->rng, inst.dst.dwords);
    if (inst.encoding == ENC_DS && inst.src[2].type != TYPE_NONE)
        inst.src[2].code = draw_vgpr(&self->rng, inst.src[2].dwords);
    if (inst.encoding == ENC_MUBUF) {
        inst.src[2].code = S_BUFFER;
        inst.src[3].code = REG_ZERO;
        inst.memory.offen = true;
        inst.memory.glc = group != GROUP_COMMUTING; /* loads bypass the cache, and lone atomics return */
        inst.memory.dlc = group == GROUP_LOAD && self->program->target.isa != WC_GFX700;
    }
    return inst;
}

/* ---- Steps ---- */

static fuzz_step *add_step(generator *self, step_kind kind, unsigned depth) {
    fuzz_step *step = &self->program->steps[self->program->step_count++];
    *step = (fuzz_step){.kind = kind, .id = self->next_id++, .depth = depth, .seed = rng_next(&self->rng)};
    return step;
}

static bool has(const generator *self, opcode_group group) {
    return self->opcodes->counts[group] > 0;
}

static void add_access(generator *self, step_kind kind, opcode_group group) {
    if (has(self, group)) {
        isa_inst inst = draw_access(self, draw_opcode(self, group), group);
        add_step(self, kind, 0)->inst = inst;
    }
}

/* Only where every wave arrives may there be a barrier. */
static void add_memory_step(generator *self, unsigned depth) {
    unsigned choice = rng_below(&self->rng, 8);
    if (choice < 4)
        add_access(self, STEP_OWN_SLOT, GROUP_UPDATE);
    else if (choice == 4)
        add_access(self, STEP_WAVE_SLOT, GROUP_COMMUTING);
    else
        add_access(self, choice == 5 && depth == 0 ? STEP_GROUP_SLOT : STEP_WAVE_SLOT, GROUP_LOAD);
}

static void add_steps(generator *self, unsigned count, unsigned depth, bool exec_is_saved);

static void add_block(generator *self, unsigned depth, bool exec_is_saved) {
    bool can_call = isa_has_opcode(self->program->target.isa, OP_s_call_b64) && rng_one_in(&self->rng, 2);
    block_shape shape = rng_below(&self->rng, can_call ? BLOCK_SHAPE_COUNT : BLOCK_CALL);
    bool by_lanes = shape == BLOCK_LANES || shape == BLOCK_LANES_LOOP;
    opcode_group test = by_lanes || rng_one_in(&self->rng, 3) ? GROUP_COMPARE : GROUP_SCALAR_TEST;
    if (depth == FUZZ_MAX_DEPTH || self->room < 3 || !has(self, test))
        return;
    self->room -= 2;
    fuzz_step *open = add_step(self, STEP_OPEN, depth);
    open->shape = shape;
    open->inst = draw_alu(self, test);
    open->has_middle = shape != BLOCK_CALL && rng_one_in(&self->rng, shape <= BLOCK_LANES ? 2 : 4);
    for (step_kind kind = open->has_middle ? STEP_MIDDLE : STEP_CLOSE; kind <= STEP_CLOSE; kind++) {
        add_steps(self, 1 + rng_below(&self->rng, 4), depth + 1, exec_is_saved || by_lanes);
        fuzz_step *part = &self->program->steps[self->program->step_count++];
        *part = *open;
        part->kind = kind;
    }
}

static void add_chosen_step(generator *self, step_choice choice, unsigned depth, bool exec_is_saved) {
    opcode_group group = (opcode_group)choice;
    if (choice == CHOOSE_MODE) {
        add_step(self, STEP_MODE, depth);
    } else if (choice == CHOOSE_MEMORY) {
        add_memory_step(self, depth);
    } else if (choice == CHOOSE_BLOCK) {
        add_block(self, depth, exec_is_saved);
    } else if (choice == CHOOSE_LEAVE) {
        if (depth && has(self, GROUP_SCALAR_TEST)) {
            fuzz_step *step = add_step(self, STEP_LEAVE, rng_below(&self->rng, depth));
            step->inst = draw_alu(self, GROUP_SCALAR_TEST);
        }
    } else if (has(self, group) && (group != GROUP_WRITES_EXEC || exec_is_saved)) {
        isa_inst inst = choice == CHOOSE_RELATIVE ? draw_relative(self) : draw_alu(self, group);
        add_step(self, choice == CHOOSE_RELATIVE ? STEP_RELATIVE : STEP_ALU, depth)->inst = inst;
    }
}

static void add_steps(generator *self, unsigned count, unsigned depth, bool exec_is_saved) {
    for (; count && self->room; count--) {
        step_choice choice = CHOOSE_SCALAR;
        for (uint32_t mark = rng_below(&self->rng, self->total_weight); mark >= self->weights[choice];
             choice++)
            mark -= self->weights[choice];
        self->room--;
        add_chosen_step(self, choice, depth, exec_is_saved);
    }
}

/* Each program does without some kinds of step, and so has more of the rest. That finds more than one even
 * mixture does. */
static void draw_weights(generator *self) {
    static const uint32_t usual[CHOICE_COUNT] = {
        [GROUP_SCALAR] = 6,  [GROUP_INTEGER] = 8,     [GROUP_FLOAT] = 6,    [GROUP_COMPARE] = 3,
        [GROUP_LANES] = 3,   [GROUP_WRITES_EXEC] = 2, [GROUP_RELATIVE] = 1, [CHOOSE_MODE] = 1,
        [CHOOSE_MEMORY] = 6, [CHOOSE_BLOCK] = 6,      [CHOOSE_LEAVE] = 2};
    for (step_choice choice = 0; choice < CHOICE_COUNT; choice++) {
        bool kept = (unsigned)choice == GROUP_INTEGER || !rng_one_in(&self->rng, 3);
        self->weights[choice] = kept ? usual[choice] : 0;
        self->total_weight += self->weights[choice];
    }
}

/* Brings what is left in LDS or in the buffer into registers, where it is compared. */
static void add_last_load(generator *self, isa_opcode opcode, unsigned vgpr) {
    isa_inst load = draw_access(self, opcode, GROUP_LOAD);
    load.dst.code = REG_V0 + vgpr;
    bool updated = false;
    for (size_t i = 0; i < self->program->step_count; i++) {
        const isa_inst *inst = &self->program->steps[i].inst;
        updated |= inst->encoding == load.encoding && inst->src[1].type != TYPE_NONE;
    }
    if (updated)
        add_step(self, STEP_OWN_SLOT, 0)->inst = load;
}

/* ---- Places and rows ---- */

/* Each place costs a driver as much as several instructions do, so there are only those that the code uses.
 */
static void add_places(fuzz_program *program) {
    static const struct {
        uint16_t first, count;
    } data[] = {{REG_V0, V_DATA_COUNT}, {S_DATA, S_DATA_COUNT}, {REG_VCC_LO, 2}, {REG_M0, 1}, {REG_SCC, 1}};
    isa_registers read = {0}, written = {0};
    fuzz_find_registers(program, &read, &written);
    for (size_t i = 0; i < COUNT_OF(data); i++) {
        for (unsigned code = data[i].first; code < data[i].first + data[i].count; code++) {
            case_place place = {code >= REG_V0 ? PLACE_VGPR : PLACE_SCALAR, code % REG_V0};
            if (isa_has_register(&read, code) || code == REG_V0)
                program->inputs[program->input_count++] = place;
            if (isa_has_register(&written, code) || code == REG_V0)
                program->outputs[program->output_count++] = place;
        }
    }
    program->inputs[program->input_count++] = (case_place){PLACE_VGPR, V_THREAD};
}

static uint32_t draw_input(case_place place, random_state *rng) {
    static const isa_type types[] = {TYPE_F32, TYPE_F32, TYPE_B32, TYPE_B32, TYPE_PK_F16};
    if (place.kind == PLACE_SCALAR && place.index == REG_SCC)
        return rng_below(rng, 2);
    return (uint32_t)edge_value(rng, RNG_PICK(rng, types));
}

typedef struct row_source {
    uint64_t seed;
    uint32_t wave_size, threads;
    case_place inputs[FUZZ_MAX_PLACES];
    size_t input_count;
} row_source;

static void make_row(const void *context, size_t row, uint32_t *words) {
    const row_source *source = context;
    random_state lane = rng_stream(source->seed, row),
                 wave = rng_stream(~source->seed, row / source->wave_size);
    for (size_t i = 0; i + 1 < source->input_count; i++)
        words[i] = draw_input(source->inputs[i], source->inputs[i].kind == PLACE_VGPR ? &lane : &wave);
    words[source->input_count - 1] = row % source->threads;
}

static void add_rows(generator *self, memory_pool *pool) {
    fuzz_program *program = self->program;
    add_places(program);
    row_source source = {rng_next(&self->rng), program->target.wave_size,
                         program->waves * program->target.wave_size, .input_count = program->input_count};
    memcpy(source.inputs, program->inputs, sizeof source.inputs);
    program->rows = (operand_set){.width = program->input_count,
                                  .count = (size_t)WORKGROUPS * source.threads,
                                  .make = make_row,
                                  .context = pool_copy(pool, &source, 1, sizeof source)};
}

void fuzz_generate(fuzz_program *program, const fuzz_opcodes *opcodes, uint32_t most_steps, random_state rng,
                   memory_pool *pool) {
    generator self = {program, opcodes, rng, .room = most_steps};
    *program = (fuzz_program){.target.isa = opcodes->isa, .scope = SCOPE_WAVE};
    program->target.wave_size = opcodes->isa == WC_GFX700 || rng_one_in(&self.rng, 2) ? 64 : 32;
    program->waves = rng_one_in(&self.rng, 4) ? 2 + rng_below(&self.rng, FUZZ_MAX_WAVES - 1) : 1;
    program->mode = rng_one_in(&self.rng, 2) ? WC_MODE_DEFAULT : mode_draw(opcodes->isa, &self.rng);
    draw_weights(&self);
    add_steps(&self, most_steps, 0, false);
    add_last_load(&self, OP_ds_read_b64, V_DATA_COUNT - 2);
    add_last_load(&self, OP_buffer_load_dwordx2, V_DATA_COUNT - 4);
    add_rows(&self, pool);
}
