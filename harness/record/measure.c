#include "harness/record/measure.h"

#include "harness/case/recordings.h"
#include "harness/program/program.h"
#include "harness/run/describe.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TAKES = 2, MOST_CASES_SHOWN = 20 };

/* One case while it is measured. */
typedef struct measurement {
    case_recorder *recorder;
    const test_case *test;
    case_run *runs;
    size_t run_count;
    uint64_t kept, varied, disagreed[WITNESS_COUNT];
    text_buffer first_disagreement;
} measurement;

/* A planned run in one mode. All but `inputs` have an entry for each output of each row. */
typedef struct sample {
    const planned_run *planned;
    uint32_t mode;
    const uint32_t *inputs;
    size_t values;
    uint32_t *takes[TAKES];
    uint8_t *answers;
} sample;

static bool needs_reopening(backend_status status) {
    return status == BACKEND_LOST || status == BACKEND_TIMED_OUT;
}

/* The takes have opposite poison, so an output that is never written varies too. */
static backend_status run_takes(case_recorder *recorder, const sample *seen) {
    backend_status status = BACKEND_OK;
    for (unsigned take = 0; take < TAKES && !needs_reopening(status); take++) {
        if (recorder->folder)
            recorder->folder->take = take + 1;
        memset(seen->takes[take], take ? 0x5a : 0xa5, seen->values * sizeof(uint32_t));
        backend_status outcome = run_rows(recorder->device, seen->planned->test, seen->mode, seen->inputs,
                                          seen->planned->row_count, seen->takes[take]);
        if (outcome != BACKEND_OK)
            status = outcome;
    }
    return status;
}

static const case_run *source_run(const sample *seen) {
    return &seen->planned->test->runs[seen->planned->run];
}

/* Where the sample's `value` is among those of the run that it was drawn from. */
static size_t source_value(const sample *seen, size_t value) {
    size_t outputs = seen->planned->test->output_count;
    return planned_row(seen->planned, value / outputs) * outputs + value % outputs;
}

static answer_kind source_answer(const sample *seen, size_t value) {
    const case_run *run = source_run(seen);
    return run->answers ? run->answers[source_value(seen, value)] : ANSWER_ASKED;
}

static uint32_t compared_bits(const sample *seen, size_t value) {
    const case_run *run = source_run(seen);
    uint32_t bits = UINT32_MAX;
    for (size_t i = 0; i < run->left_out_count; i++)
        if (run->left_out[i].output == value % seen->planned->test->output_count)
            bits &= ~run->left_out[i].bits;
    return bits;
}

/* A dash in the case stays one: two takes that agree do not show that the hardware settles it. */
static void reject_what_varies(measurement *measured, const sample *seen) {
    for (size_t i = 0; i < seen->values; i++) {
        bool open = source_answer(seen, i) == ANSWER_UNKNOWN;
        bool varied = !open && ((seen->takes[0][i] ^ seen->takes[1][i]) & compared_bits(seen, i));
        seen->answers[i] = open || varied ? ANSWER_UNKNOWN : ANSWER_GIVEN;
        if (open || varied)
            seen->takes[0][i] = 0;
        measured->varied += varied;
        measured->kept += !open && !varied;
    }
}

static void compare_with(measurement *measured, const sample *seen, witness who, const uint32_t *expected,
                         const value_origin *const *origins) {
    const test_case *test = measured->test;
    for (size_t i = 0; i < seen->values; i++) {
        const value_origin *origin = origins ? origins[i] : &model_origin;
        uint32_t bits = compared_bits(seen, i);
        if (!origin || seen->answers[i] != ANSWER_GIVEN || !((expected[i] ^ seen->takes[0][i]) & bits))
            continue;
        measured->disagreed[who]++;
        if (measured->first_disagreement.length)
            continue;
        isa_type type = case_output_type(test, i % test->output_count);
        const value_mismatch mismatch = {
            .run = seen->planned->run,
            .row = (uint32_t)planned_row(seen->planned, i / test->output_count),
            .mode = seen->mode,
            .output = (uint32_t)(i % test->output_count),
            .type = type <= TYPE_PK_F16 ? type : TYPE_B32,
            .expected = expected[i],
            .actual = seen->takes[0][i],
            .compared = bits,
            .origin = origin,
        };
        describe_mismatch(test, &mismatch, &measured->first_disagreement);
    }
}

static void ask_witnesses(measurement *measured, const sample *seen) {
    const case_run *run = source_run(seen);
    size_t rows = seen->planned->row_count;
    uint32_t *expected = allocate(seen->values, sizeof *expected);
    const value_origin **origins = allocate(seen->values, sizeof(const value_origin *));
    for (size_t i = 0; i < seen->values; i++)
        if (source_answer(seen, i) == ANSWER_GIVEN) {
            expected[i] = run->expected[source_value(seen, i)];
            origins[i] = run->origin;
        }
    recorded_answers(measured->test, seen->mode, seen->inputs, rows, expected, origins);
    compare_with(measured, seen, WITNESS_STATED, expected, origins);
    if (run_rows(measured->recorder->model, measured->test, seen->mode, seen->inputs, rows, expected) ==
        BACKEND_OK)
        compare_with(measured, seen, WITNESS_MODEL, expected, NULL);
    free(expected);
    free(origins);
}

/* Modes that gave the same answers share a run. */
static void keep(measurement *measured, const sample *seen, const operand_set *rows) {
    memory_pool *pool = &measured->recorder->recorded.pool;
    case_run *run = measured->runs, *end = run + measured->run_count;
    while (run < end && (run->factors != rows || memcmp(run->answers, seen->answers, seen->values) != 0 ||
                         memcmp(run->expected, seen->takes[0], seen->values * sizeof(uint32_t)) != 0))
        run++;
    if (run == end) {
        run = &APPEND(measured->runs, measured->run_count);
        *run = (case_run){
            .factors = rows,
            .factor_count = 1,
            .expected = pool_copy(pool, seen->takes[0], seen->values, sizeof(uint32_t)),
            .answers = pool_copy(pool, seen->answers, seen->values, 1),
            .origin = measured->recorder->origin,
            .left_out = source_run(seen)->left_out,
            .left_out_count = source_run(seen)->left_out_count,
        };
    }
    uint32_t *modes = pool_allocate(pool, run->mode_count + 1, sizeof *modes);
    for (size_t i = 0; i < run->mode_count; i++)
        modes[i] = run->modes[i];
    modes[run->mode_count++] = seen->mode;
    run->modes = modes;
}

static const operand_set *planned_inputs(memory_pool *pool, const planned_run *planned) {
    size_t width = planned->test->input_count;
    uint32_t *words = pool_allocate(pool, planned->row_count * width, sizeof *words);
    for (size_t row = 0; row < planned->row_count; row++)
        run_inputs(&planned->test->runs[planned->run], planned_row(planned, row), 1, words + row * width);
    return pool_copy(pool, &(operand_set){.words = words, .width = width, .count = planned->row_count}, 1,
                     sizeof(operand_set));
}

/* It goes on past a mode that is declined: the backend may have others, and a folder wants every request. */
static backend_status measure_run(measurement *measured, const planned_run *planned) {
    const operand_set *rows = planned_inputs(&measured->recorder->recorded.pool, planned);
    size_t values = planned->row_count * planned->test->output_count;
    sample seen = {.planned = planned,
                   .inputs = rows->words,
                   .values = values,
                   .answers = allocate(values, 1),
                   .takes = {allocate(values, sizeof(uint32_t)), allocate(values, sizeof(uint32_t))}};
    backend_status status = BACKEND_OK;
    for (size_t i = 0; i < planned->mode_count && !needs_reopening(status); i++) {
        seen.mode = planned->modes[i];
        backend_status outcome = run_takes(measured->recorder, &seen);
        if (outcome != BACKEND_OK) {
            status = outcome;
            continue;
        }
        reject_what_varies(measured, &seen);
        ask_witnesses(measured, &seen);
        keep(measured, &seen, rows);
    }
    free(seen.takes[0]);
    free(seen.takes[1]);
    free(seen.answers);
    return status;
}

static void add_case(measurement *measured) {
    case_recorder *recorder = measured->recorder;
    test_case copy = *measured->test;
    copy.name = pool_format(&recorder->recorded.pool, "%s/%s", recorder->group, copy.name);
    copy.runs = pool_copy(&recorder->recorded.pool, measured->runs, measured->run_count, sizeof(case_run));
    copy.run_count = measured->run_count;
    copy.rule_count = copy.recording_count = 0;
    APPEND(recorder->recorded.cases, recorder->recorded.count) = copy;
}

static void tell(const measurement *measured, backend_status status) {
    case_recorder *recorder = measured->recorder;
    const char *name = measured->test->name;
    if (status != BACKEND_OK && status != BACKEND_UNSUPPORTED)
        printf("Crashed   %s: %s\n", name, recorder->device->error);
    if (status == BACKEND_UNSUPPORTED && recorder->declined < MOST_CASES_SHOWN &&
        !(recorder->folder && recorder->folder->written))
        printf("Declined  %s: %s\n", name, recorder->device->error);
    if (measured->varied)
        printf("Varies    %s: %" PRIu64 " values differed between the two takes, and are left out\n", name,
               measured->varied);
    if (measured->first_disagreement.length)
        printf("Disagrees %s: %" PRIu64 " values with the case or a recording, %" PRIu64
               " with the model. The first:\n%s",
               name, measured->disagreed[WITNESS_STATED], measured->disagreed[WITNESS_MODEL],
               measured->first_disagreement.data);
}

static backend_status measure_case(case_recorder *recorder, const planned_run *runs, size_t count) {
    measurement measured = {.recorder = recorder, .test = runs->test};
    backend_status status = BACKEND_OK;
    for (size_t i = 0; i < count && !needs_reopening(status); i++) {
        backend_status outcome = measure_run(&measured, &runs[i]);
        if (outcome != BACKEND_OK)
            status = outcome;
    }
    if (measured.kept)
        add_case(&measured);
    if (!(recorder->folder && status == BACKEND_LOST))
        tell(&measured, status);

    recorder->kept += measured.kept;
    recorder->varied += measured.varied;
    for (int who = 0; who < WITNESS_COUNT; who++)
        recorder->disagreed[who] += measured.disagreed[who];
    recorder->declined += status == BACKEND_UNSUPPORTED;
    recorder->crashed += status != BACKEND_OK && status != BACKEND_UNSUPPORTED;
    text_free(&measured.first_disagreement);
    free(measured.runs);
    return status;
}

bool measure_plan(case_recorder *recorder, const record_plan *plan, diagnostic *error) {
    for (size_t first = 0, end = 0; first < plan->count; first = end) {
        while (end < plan->count && plan->runs[end].test == plan->runs[first].test)
            end++;
        if (!needs_reopening(measure_case(recorder, &plan->runs[first], end - first)))
            continue;
        if (recorder->folder) {
            *error = recorder->folder->trouble;
            return false;
        }
        recorder->device->close(recorder->device);
        recorder->device = backend_open(recorder->options, error);
        if (!recorder->device)
            return false;
    }
    return true;
}
