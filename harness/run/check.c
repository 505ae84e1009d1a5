/* Decides which modules share a program, and gives each case its verdict. */
#include "harness/run/check.h"

#include "harness/run/handshake.h"
#include "harness/run/pack.h"
#include "harness/support/clock.h"

#include <stdlib.h>

/* The rows of one can go through the other's code. A buffer's contents belong to a body, so those cannot. */
static bool are_twins(const case_module *first, const case_module *second) {
    const test_case *a = first->test, *b = second->test;
    return first->spirv_words && XXH128_isEqual(first->fingerprint, second->fingerprint) &&
           !a->memory_bytes && a->input_count == b->input_count && a->output_count == b->output_count;
}

/* A program has one ISA. Float controls hold for a whole module, so code that uses them shares one only with
 * code in its own mode. */
static uint64_t kind_of(const case_module *module) {
    bool keeps_mode = module->lowerings >> WC_LOWERING_FLOAT_CONTROLS & 1;
    return (uint64_t)module->test->target.isa << 32 | (keeps_mode ? module->modes[0] + 1 : 0);
}

/* Keeps the order, but for gathering each kind, and putting twins right after the first of them. */
static void arrange(module_list *list) {
    case_module *arranged = allocate(list->count, sizeof *arranged), *modules = list->modules;
    bool *placed = allocate(list->count, sizeof *placed);
    for (size_t first = 0, count = 0; first < list->count; first++) {
        bool opens_kind = !placed[first];
        for (size_t leader = first; opens_kind && leader < list->count; leader++) {
            if (placed[leader] || kind_of(&modules[leader]) != kind_of(&modules[first]))
                continue;
            for (size_t i = leader; i < list->count; i++) {
                if (placed[i] || (i > leader && !are_twins(&modules[leader], &modules[i])))
                    continue;
                placed[i] = true;
                arranged[count] = modules[i];
                arranged[count++].is_twin = i > leader;
            }
        }
    }
    list->modules = arranged;
    free(modules);
    free(placed);
}

/* A driver's time grows faster than a module does, and some drivers take every lane through every body. */
static size_t pack_length(const case_module *modules, size_t count) {
    enum { MOST_BODIES = 32, MOST_SPIRV_WORDS = 24000, MOST_LANE_RUNS = 1 << 21 };
    size_t length = 0;
    for (size_t bodies = 0, words = 0, lanes = 0; length < count; length++) {
        const case_module *module = &modules[length];
        lanes += module->rows * module->test->target.wave_size / module->rows_per_group;
        if (module->is_twin)
            continue;
        bodies++;
        words += module->spirv_words;
        bool full = bodies > MOST_BODIES || words > MOST_SPIRV_WORDS || lanes * bodies > MOST_LANE_RUNS;
        if (length > 0 && (full || kind_of(module) != kind_of(modules)))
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
    if (packed)
        arrange(&list);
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
