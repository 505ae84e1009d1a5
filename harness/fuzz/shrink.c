#include "harness/fuzz/shrink.h"

#include "harness/suite/form.h"

#include <stdlib.h>
#include <string.h>

/* A program whose rows are those of one workgroup, held in `values` with a column for each input it began
 * with. */
typedef struct candidate {
    fuzz_program program;
    uint32_t values[FUZZ_MAX_WAVES * 64][FUZZ_MAX_PLACES];
    uint32_t dropped_inputs; /* a bit for each column */
    size_t rows, failing_row, failing_output;
} candidate;

/* Returns false if it changes nothing. `which` counts from 0 to the edit's `choices`. */
typedef bool edit_function(candidate *self, unsigned which);

static bool is_memory_step(const fuzz_step *step) {
    return step->kind >= STEP_OWN_SLOT && step->kind <= STEP_GROUP_SLOT;
}

static bool drop_step(candidate *self, unsigned id) {
    fuzz_program *program = &self->program;
    size_t kept = 0, before = program->step_count;
    for (size_t i = 0; i < before; i++)
        if (program->steps[i].id != id)
            program->steps[kept++] = program->steps[i];
    program->step_count = kept;
    return kept < before;
}

typedef enum simplification {
    NO_EXTENSION_WORD,
    NO_SIGNS,
    NO_OMOD,
    NO_CLAMP,
    NO_OP_SEL,
    SIMPLIFICATIONS
} simplification;

static void simplify(isa_inst *inst, simplification what) {
    for (isa_operand *operand = inst->src; operand < inst->src + 3; operand++) {
        if (what == NO_SIGNS)
            operand->neg = operand->abs = operand->neg_hi = false;
        operand->op_sel &= what != NO_OP_SEL;
        if (what == NO_EXTENSION_WORD)
            operand->select = operand->sext = false;
    }
    inst->dst.op_sel &= what != NO_OP_SEL;
    inst->alu.clamp &= what != NO_CLAMP;
    if (what == NO_OMOD)
        inst->alu.omod = OMOD_NONE;
    if (what == NO_EXTENSION_WORD && inst->alu.extension != EXT_NONE) {
        inst->alu = (__typeof__(inst->alu)){.omod = inst->alu.omod, .clamp = inst->alu.clamp};
        inst->dst.select = SEL_DWORD;
    }
}

static bool simplify_step(candidate *self, unsigned which) {
    fuzz_program *program = &self->program;
    for (fuzz_step *step = program->steps; step < program->steps + program->step_count; step++) {
        if (step->id != which / SIMPLIFICATIONS || step->kind != STEP_ALU || step->inst.encoding > ENC_VOP3P)
            continue;
        isa_inst simpler = step->inst;
        simplify(&simpler, which % SIMPLIFICATIONS);
        uint32_t before[ISA_MAX_WORDS] = {0}, after[ISA_MAX_WORDS] = {0};
        isa_encode(program->target, &step->inst, before);
        if (!isa_encode(program->target, &simpler, after) || memcmp(before, after, sizeof before) == 0)
            return false;
        step->inst = simpler;
        return true;
    }
    return false;
}

static bool use_default_mode(candidate *self, unsigned which) {
    (void)which;
    bool changes = self->program.mode != WC_MODE_DEFAULT;
    self->program.mode = WC_MODE_DEFAULT;
    return changes;
}

/* The last input numbers the threads, so that column stays as it is. */
static void keep_rows(candidate *self, size_t first, size_t count) {
    for (size_t row = 0; row < count; row++)
        memmove(self->values[row], self->values[first + row],
                (self->program.input_count - 1) * sizeof(uint32_t));
    self->rows = count;
    self->failing_row -= first;
}

static bool keep_one_wave(candidate *self, unsigned which) {
    (void)which;
    size_t lanes = self->program.target.wave_size;
    if (self->program.waves == 1)
        return false;
    self->program.waves = 1;
    keep_rows(self, self->failing_row / lanes * lanes, lanes);
    return true;
}

static bool uses_memory(const fuzz_program *program) {
    for (size_t i = 0; i < program->step_count; i++)
        if (is_memory_step(&program->steps[i]))
            return true;
    return false;
}

/* Not with memory: lanes that have no row have no slot of their own either. */
static bool keep_one_row(candidate *self, unsigned which) {
    (void)which;
    if (self->rows == 1 || self->program.waves > 1 || uses_memory(&self->program))
        return false;
    self->program.scope = SCOPE_ROW;
    keep_rows(self, self->failing_row, 1);
    return true;
}

static bool keep_one_output(candidate *self, unsigned which) {
    (void)which;
    fuzz_program *program = &self->program;
    bool changes = program->output_count > 1;
    program->outputs[0] = program->outputs[changes ? self->failing_output : 0];
    program->output_count = 1;
    return changes;
}

static bool is_data(const candidate *self, unsigned column) {
    return column + 1 < self->program.input_count && !(self->dropped_inputs >> column & 1);
}

/* A place that is no input starts at 0. */
static bool drop_input(candidate *self, unsigned column) {
    bool unused_numbers = column + 1 == self->program.input_count && !uses_memory(&self->program);
    uint32_t before = self->dropped_inputs;
    if (is_data(self, column) || unused_numbers)
        self->dropped_inputs |= 1U << column;
    return self->dropped_inputs != before;
}

static bool repeat_failing_row(candidate *self, unsigned column) {
    bool changes = false;
    for (size_t row = 0; row < self->rows && is_data(self, column); row++) {
        changes |= self->values[row][column] != self->values[self->failing_row][column];
        self->values[row][column] = self->values[self->failing_row][column];
    }
    return changes;
}

static bool clear_nibble(candidate *self, unsigned which) {
    unsigned column = which / 8;
    uint32_t nibble = 15U << 4 * (which % 8), cleared = 0;
    for (size_t row = 0; row < self->rows && is_data(self, column); row++) {
        cleared |= self->values[row][column] & nibble;
        self->values[row][column] &= ~nibble;
    }
    return cleared;
}

typedef struct edit_kind {
    edit_function *apply;
    unsigned choices;
} edit_kind;

/* Those that save the most come first, since each makes the tries of the rest fewer and cheaper. */
static const edit_kind edit_kinds[] = {
    {drop_step, FUZZ_MAX_STEPS},
    {keep_one_wave, 1},
    {keep_one_row, 1},
    {keep_one_output, 1},
    {simplify_step, FUZZ_MAX_STEPS *SIMPLIFICATIONS},
    {use_default_mode, 1},
    {drop_input, FUZZ_MAX_PLACES},
    {repeat_failing_row, FUZZ_MAX_PLACES},
    {clear_nibble, FUZZ_MAX_PLACES * 8},
};

static fuzz_program program_of(const candidate *self, memory_pool *pool) {
    fuzz_program program = self->program;
    uint32_t *words = pool_allocate(pool, self->rows * FUZZ_MAX_PLACES, sizeof *words), *next = words;
    program.input_count = 0;
    for (size_t column = 0; column < self->program.input_count; column++)
        if (!(self->dropped_inputs >> column & 1))
            program.inputs[program.input_count++] = self->program.inputs[column];
    for (size_t row = 0; row < self->rows; row++)
        for (size_t column = 0; column < self->program.input_count; column++)
            if (!(self->dropped_inputs >> column & 1))
                *next++ = self->values[row][column];
    program.rows = (operand_set){.words = words, .width = program.input_count, .count = self->rows};
    return program;
}

typedef struct shrinker {
    candidate best;
    case_result result;
    case_judge *judge;
    void *context;
    bool stopped;
} shrinker;

static void accept(shrinker *self, const candidate *smaller, const case_result *result) {
    self->best = *smaller;
    self->result = *result;
    self->best.failing_row = result->mismatch_count ? result->mismatches[0].row % smaller->rows : 0;
    self->best.failing_output = result->mismatch_count ? result->mismatches[0].output : 0;
}

/* Tries each choice, alone or on top of those before it, all in one batch. It accepts the last that still
 * fails, leaves in `choices` those that did, and returns how many they are. */
static size_t try_edits(shrinker *self, edit_function *apply, unsigned *choices, size_t count, bool stacked) {
    memory_pool pool = {0};
    candidate *tries = pool_allocate(&pool, count, sizeof *tries);
    test_case *cases = pool_allocate(&pool, count, sizeof *cases);
    size_t tried = 0, failing = 0, last = 0;
    for (size_t i = 0; i < count; i++) {
        tries[tried] = stacked && tried ? tries[tried - 1] : self->best;
        if (!apply(&tries[tried], choices[i]))
            continue;
        fuzz_program program = program_of(&tries[tried], &pool);
        cases[tried] = fuzz_case(&program, pool_format(&pool, "try-%zu", i), &pool);
        choices[tried++] = choices[i];
    }
    case_result *results = tried ? self->judge(self->context, cases, tried) : NULL;
    self->stopped = tried && !results;
    for (size_t i = 0; results && i < tried; i++) {
        if (results[i].verdict == self->result.verdict) {
            choices[failing++] = choices[i];
            last = i;
        }
    }
    if (failing)
        accept(self, &tries[last], &results[last]);
    free(results);
    pool_free(&pool);
    return failing;
}

static bool shrink_by(shrinker *self, const edit_kind *kind) {
    unsigned *choices = allocate(kind->choices, sizeof *choices);
    for (unsigned i = 0; i < kind->choices; i++)
        choices[i] = i;
    size_t harmless = try_edits(self, kind->apply, choices, kind->choices, false);
    if (harmless > 1)
        try_edits(self, kind->apply, choices, harmless - 1, true);
    free(choices);
    return harmless > 0;
}

static void take_failing_group(shrinker *self, const fuzz_program *program, const case_result *result) {
    candidate *whole = allocate(1, sizeof *whole);
    whole->program = *program;
    whole->rows = (size_t)program->waves * program->target.wave_size;
    size_t first = result->mismatch_count ? result->mismatches[0].row / whole->rows * whole->rows : 0;
    for (size_t row = 0; row < whole->rows; row++)
        program->rows.make(program->rows.context, first + row, whole->values[row]);
    accept(self, whole, result);
    free(whole);
}

void fuzz_shrink(fuzz_program *program, case_result *result, case_judge *judge, void *context,
                 memory_pool *pool) {
    shrinker *self = allocate(1, sizeof *self);
    self->judge = judge;
    self->context = context;
    take_failing_group(self, program, result);
    bool shrunk = false;
    for (bool again = true; again && !self->stopped;) {
        again = false;
        for (size_t kind = 0; kind < COUNT_OF(edit_kinds); kind++)
            while (!self->stopped && shrink_by(self, &edit_kinds[kind]))
                again = shrunk = true;
    }
    if (shrunk) {
        *program = program_of(&self->best, pool);
        *result = self->result;
    }
    free(self);
}
