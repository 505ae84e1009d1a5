#include "harness/run/pack.h"

#include "harness/program/program.h"
#include "harness/run/compare.h"

#include <stdlib.h>
#include <sys/param.h>

/* What outputs start as. One that still holds it is run again from the opposite bits, which tells a value
 * that was never written from one that happens to be this. */
static const uint32_t poison = 0xbad0c0de;

enum { MOST_BATCH_WORDS = 1 << 20 };

/* Rows of one run of one module, on their way through a dispatch. */
typedef struct row_piece {
    const case_module *module;
    const case_run *run;
    size_t first;
    row_span span;
    uint32_t *inputs, *outputs;
    bool *unwritten;
} row_piece;

typedef struct pack_run {
    backend *device;
    guest_program program;
    row_piece *pieces;
    size_t piece_count, groups, words;
    backend_status status;
} pack_run;

static size_t output_words(const row_piece *piece) {
    return piece->span.rows * piece->module->test->output_count;
}

static bool dispatch(pack_run *pack, uint32_t fill) {
    for (size_t i = 0; i < pack->piece_count; i++) {
        const row_piece *piece = &pack->pieces[i];
        uint32_t *fills = allocate(output_words(piece), sizeof *fills);
        for (size_t word = 0, end = output_words(piece); word < end; word++)
            fills[word] = fill;
        program_put_rows(&pack->program, piece->span, piece->inputs, fills);
        free(fills);
    }
    pack->status = program_dispatch(&pack->program, pack->device, pack->groups);
    return pack->status == BACKEND_OK;
}

static bool holds_poison(const row_piece *piece) {
    bool found = false;
    for (size_t word = 0, end = output_words(piece); word < end; word++)
        found |= piece->outputs[word] == poison;
    return found;
}

static void find_unwritten(const pack_run *pack, row_piece *piece) {
    size_t words = output_words(piece);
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
        doubtful |= holds_poison(&pack->pieces[i]);
    }
    if (doubtful && !dispatch(pack, ~poison))
        return false;
    for (size_t i = 0; doubtful && i < pack->piece_count; i++)
        find_unwritten(pack, &pack->pieces[i]);
    return true;
}

static void judge_piece(const row_piece *piece) {
    const case_module *module = piece->module;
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
            judge_piece(&pack->pieces[i]);
        free(pack->pieces[i].inputs);
        free(pack->pieces[i].outputs);
        free(pack->pieces[i].unwritten);
    }
    free(pack->pieces);
    pack->pieces = NULL;
    pack->piece_count = pack->groups = pack->words = 0;
}

static void stream_run(pack_run *pack, const case_module *module, size_t body, const case_run *run) {
    const test_case *test = module->test;
    const guest_program *program = &pack->program;
    size_t width = test->input_count + test->output_count;
    size_t most_groups = MAX(1, MOST_BATCH_WORDS / (width * program->rows_per_group));
    for (size_t first = 0, rows = run_row_count(run); first < rows && pack->status == BACKEND_OK;) {
        size_t count =
            MIN(rows - first, MIN(most_groups, program->max_groups - pack->groups) * program->rows_per_group);
        row_piece piece = {.module = module, .run = run, .first = first, .span = {body, pack->groups, count}};
        piece.inputs = allocate(count * test->input_count, sizeof *piece.inputs);
        piece.outputs = allocate(count * test->output_count, sizeof *piece.outputs);
        run_inputs(run, first, count, piece.inputs);
        APPEND(pack->pieces, pack->piece_count) = piece;
        pack->groups += program_groups_for(program, count);
        pack->words += count * width;
        first += count;
        if (pack->groups == program->max_groups || pack->words >= MOST_BATCH_WORDS)
            flush(pack);
    }
}

static void build_pack(pack_run *pack, const case_module *modules, size_t count, size_t most_rows) {
    program_body *bodies = allocate(count, sizeof *bodies);
    size_t body_count = 0, rows = 0;
    for (const case_module *module = modules; module < modules + count; module++) {
        if (module == modules || !module->is_twin)
            bodies[body_count++] = (program_body){module->test, module->modes[0]};
        /* Each run starts a workgroup of its own. */
        rows += module->rows + module->test->run_count * (module->rows_per_group - 1);
    }
    diagnostic error;
    if (!program_build(&pack->program, bodies, body_count, MIN(rows, most_rows), &error))
        pack->status = backend_fail(pack->device, BACKEND_UNSUPPORTED, "%s", error.message);
    free(bodies);
}

static backend_status run_pack(backend *device, const case_module *modules, size_t count, size_t most_rows) {
    pack_run pack = {.device = device};
    build_pack(&pack, modules, count, most_rows);
    size_t body = 0;
    for (const case_module *module = modules; pack.status == BACKEND_OK && module < modules + count;
         module++) {
        const test_case *test = module->test;
        body += module > modules && !module->is_twin;
        for (const case_run *run = test->runs; run < test->runs + test->run_count; run++)
            if (next_mode_of_run(module, run, 0) < module->mode_count)
                stream_run(&pack, module, body, run);
    }
    flush(&pack);
    program_free(&pack.program);
    return pack.status;
}

backend_status run_modules(backend *device, const case_module *modules, size_t count) {
    backend_status status = run_pack(device, modules, count, MOST_BATCH_WORDS);
    if (status == BACKEND_UNSUPPORTED && device->is_adapter && modules->test->memory_bytes)
        status = run_pack(device, modules, count, PROGRAM_FIXED_DESCRIPTORS);
    for (size_t i = 0; status != BACKEND_OK && i < count; i++)
        note_failure(modules[i].result, status, "%s", device->error);
    return status;
}
