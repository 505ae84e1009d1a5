/* Gathers modules into programs, streams their rows through the backend, and has the outputs compared. */
#include "harness/run/check.h"

#include "harness/program/program.h"
#include "harness/run/compare.h"
#include "harness/run/handshake.h"
#include "harness/run/modules.h"
#include "harness/support/clock.h"

#include <stdlib.h>
#include <sys/param.h>

/* What outputs start as. One that still holds it is run again from the opposite bits, which tells a value
 * that was never written from one that happens to be this. */
static const uint32_t poison = 0xbad0c0de;

enum { MOST_BATCH_WORDS = 1 << 20 };

/* Rows of one run of one module, on their way through a dispatch. */
typedef struct row_piece {
    const case_run *run;
    size_t first;
    row_span span;
    uint32_t *inputs, *outputs;
    bool *unwritten;
} row_piece;

typedef struct pack_run {
    backend *device;
    const case_module *modules;
    guest_program program;
    row_piece *pieces;
    size_t piece_count, groups, words;
    backend_status status;
} pack_run;

static size_t output_words(const pack_run *pack, const row_piece *piece) {
    return piece->span.rows * pack->modules[piece->span.body].test->output_count;
}

static bool dispatch(pack_run *pack, uint32_t fill) {
    for (size_t i = 0; i < pack->piece_count; i++) {
        const row_piece *piece = &pack->pieces[i];
        uint32_t *fills = allocate(output_words(pack, piece), sizeof *fills);
        for (size_t word = 0, end = output_words(pack, piece); word < end; word++)
            fills[word] = fill;
        program_put_rows(&pack->program, piece->span, piece->inputs, fills);
        free(fills);
    }
    pack->status = program_dispatch(&pack->program, pack->device, pack->groups);
    return pack->status == BACKEND_OK;
}

static bool holds_poison(const pack_run *pack, const row_piece *piece) {
    bool found = false;
    for (size_t word = 0, end = output_words(pack, piece); word < end; word++)
        found |= piece->outputs[word] == poison;
    return found;
}

static void find_unwritten(const pack_run *pack, row_piece *piece) {
    size_t words = output_words(pack, piece);
    uint32_t *again = allocate(words, sizeof *again);
    program_get_rows(&pack->program, piece->span, again);
    piece->unwritten = allocate(words, sizeof *piece->unwritten);
    for (size_t word = 0; word < words; word++)
        piece->unwritten[word] = piece->outputs[word] == poison && again[word] != poison;
    free(again);
}

static bool collect_outputs(pack_run *pack) {
    if (!dispatch(pack, poison))
        return false;
    bool doubtful = false;
    for (size_t i = 0; i < pack->piece_count; i++) {
        program_get_rows(&pack->program, pack->pieces[i].span, pack->pieces[i].outputs);
        doubtful |= holds_poison(pack, &pack->pieces[i]);
    }
    if (doubtful && !dispatch(pack, ~poison))
        return false;
    for (size_t i = 0; doubtful && i < pack->piece_count; i++)
        find_unwritten(pack, &pack->pieces[i]);
    return true;
}

static void judge_piece(const pack_run *pack, const row_piece *piece) {
    const case_module *module = &pack->modules[piece->span.body];
    row_batch batch = {module->test,  piece->run,     piece->first,    piece->span.rows,
                       piece->inputs, piece->outputs, piece->unwritten};
    for (size_t i = next_mode_of_run(module, piece->run, 0); i < module->mode_count;
         i = next_mode_of_run(module, piece->run, i + 1))
        if (!ends_backend(module->result->verdict))
            compare_rows(&batch, module->modes[i], module->result);
}

static void flush(pack_run *pack) {
    bool ran = pack->piece_count > 0 && collect_outputs(pack);
    for (size_t i = 0; i < pack->piece_count; i++) {
        if (ran)
            judge_piece(pack, &pack->pieces[i]);
        free(pack->pieces[i].inputs);
        free(pack->pieces[i].outputs);
        free(pack->pieces[i].unwritten);
    }
    free(pack->pieces);
    pack->pieces = NULL;
    pack->piece_count = pack->groups = pack->words = 0;
}

static void stream_run(pack_run *pack, size_t body, const case_run *run) {
    const test_case *test = pack->modules[body].test;
    const guest_program *program = &pack->program;
    size_t width = test->input_count + test->output_count;
    size_t most_groups = MAX(1, MOST_BATCH_WORDS / (width * program->rows_per_group));
    for (size_t first = 0, rows = run_row_count(run); first < rows && pack->status == BACKEND_OK;) {
        size_t count =
            MIN(rows - first, MIN(most_groups, program->max_groups - pack->groups) * program->rows_per_group);
        row_piece piece = {run,
                           first,
                           {body, pack->groups, count},
                           allocate(count * test->input_count, sizeof(uint32_t)),
                           allocate(count * test->output_count, sizeof(uint32_t)),
                           NULL};
        run_inputs(run, first, count, piece.inputs);
        APPEND(pack->pieces, pack->piece_count) = piece;
        pack->groups += program_groups_for(program, count);
        pack->words += count * width;
        first += count;
        if (pack->groups == program->max_groups || pack->words >= MOST_BATCH_WORDS)
            flush(pack);
    }
}

static void build_pack(pack_run *pack, size_t count, size_t most_rows) {
    program_body *bodies = allocate(count, sizeof *bodies);
    size_t rows = 0;
    for (size_t i = 0; i < count; i++) {
        const case_module *module = &pack->modules[i];
        bodies[i] = (program_body){module->test, module->modes[0]};
        /* Each run starts a workgroup of its own. */
        rows += module->rows + module->test->run_count * (module->rows_per_group - 1);
    }
    diagnostic error;
    if (!program_build(&pack->program, bodies, count, MIN(rows, most_rows), &error))
        pack->status = backend_fail(pack->device, BACKEND_UNSUPPORTED, "%s", error.message);
    free(bodies);
}

static backend_status run_pack(backend *device, const case_module *modules, size_t count, size_t most_rows) {
    pack_run pack = {.device = device, .modules = modules};
    build_pack(&pack, count, most_rows);
    for (size_t body = 0; body < count; body++) {
        const test_case *test = modules[body].test;
        for (const case_run *run = test->runs; run < test->runs + test->run_count; run++)
            if (next_mode_of_run(&modules[body], run, 0) < modules[body].mode_count)
                stream_run(&pack, body, run);
    }
    flush(&pack);
    program_free(&pack.program);
    return pack.status;
}

static backend_status run_modules(backend *device, const case_module *modules, size_t count) {
    backend_status status = run_pack(device, modules, count, MOST_BATCH_WORDS);
    if (status == BACKEND_UNSUPPORTED && device->is_adapter && modules->test->memory_bytes)
        status = run_pack(device, modules, count, PROGRAM_FIXED_DESCRIPTORS);
    for (size_t i = 0; status != BACKEND_OK && i < count; i++)
        note_failure(modules[i].result, status, "%s", device->error);
    return status;
}

/* Float controls hold for a whole module, so code that uses them shares one only with code in its own mode.
 */
static uint64_t mode_tie(const case_module *module) {
    return module->lowerings >> WC_LOWERING_FLOAT_CONTROLS & 1 ? module->modes[0] + 1ULL : 0;
}

static int by_mode_tie(const void *first, const void *second) {
    const case_module *a = first, *b = second;
    if (mode_tie(a) != mode_tie(b))
        return mode_tie(a) < mode_tie(b) ? -1 : 1;
    if (a->result != b->result)
        return a->result < b->result ? -1 : 1;
    return (a->modes[0] > b->modes[0]) - (a->modes[0] < b->modes[0]);
}

/* A driver's time grows faster than a module does, and some drivers take every lane through every body. */
static size_t pack_length(const case_module *modules, size_t count) {
    size_t MOST_BODIES = getenv("PB") ? atoi(getenv("PB")) : 32,
           MOST_LANE_RUNS = getenv("PL") ? atol(getenv("PL")) : 1 << 21;
    size_t length = 0, lanes = 0;
    for (; length < MIN(count, MOST_BODIES) && mode_tie(&modules[length]) == mode_tie(modules); length++) {
        const case_module *module = &modules[length];
        lanes += module->rows * module->test->target.wave_size / module->rows_per_group;
        if (length > 0 && lanes * (length + 1) > MOST_LANE_RUNS)
            break;
    }
    return length;
}

static void conclude(const test_case *test, case_result *result) {
    const char *disputed = NULL;
    for (const case_run *run = test->runs; run < test->runs + test->run_count; run++) {
        if (run->disputed) {
            disputed = run->disputed;
            result->values_left_out += run_row_count(run) * run->mode_count * test->output_count;
        }
    }
    if (result->verdict != VERDICT_NOT_RUN)
        return;
    result->verdict = over_origins(result->wrong)     ? VERDICT_FAIL
                      : over_origins(result->checked) ? VERDICT_PASS
                                                      : VERDICT_SKIP;
    if (result->verdict == VERDICT_SKIP)
        snprintf(result->message, sizeof result->message, "%s%s",
                 disputed ? "disputed: " : "no output has a value to check", disputed ? disputed : "");
}

static void check(backend *device, const test_case *const *tests, size_t count, bool packed,
                  case_result *results) {
    double started = clock_seconds();
    module_list list = {0};
    for (size_t i = 0; i < count; i++) {
        results[i] = (case_result){0};
        add_modules(device, tests[i], &results[i], &list);
    }
    if (packed && list.modules)
        qsort(list.modules, list.count, sizeof *list.modules, by_mode_tie);
    backend_status status = BACKEND_OK;
    for (size_t first = 0, length; first < list.count; first += length) {
        length = packed ? pack_length(list.modules + first, list.count - first) : 1;
        if (status < BACKEND_LOST)
            status = run_modules(device, list.modules + first, length);
    }
    for (size_t i = 0; i < count; i++) {
        if (status >= BACKEND_LOST)
            note_failure(&results[i], status, "%s", device->error);
        conclude(tests[i], &results[i]);
        results[i].seconds = (clock_seconds() - started) / (double)count;
    }
    for (size_t i = 0; i < list.count; i++)
        free(list.modules[i].modes);
    free(list.modules);
}

void check_case(backend *device, const test_case *test, case_result *result) {
    check(device, &test, 1, false, result);
    if (device->is_adapter)
        check_handshake(device, test, result);
}

void check_cases(backend *device, const test_case *const *tests, size_t count, case_result *results) {
    check(device, tests, count, true, results);
}
