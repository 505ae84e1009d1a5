#include "harness/run/modules.h"

#include "harness/backend/spirv_tools.h"
#include "harness/program/program.h"

#include <stdarg.h>
#include <stdlib.h>

void note_failure(case_result *result, backend_status status, const char *format, ...) {
    static const case_verdict verdicts[] = {
        [BACKEND_UNSUPPORTED] = VERDICT_UNSUPPORTED,
        [BACKEND_FAULTED] = VERDICT_FAIL,
        [BACKEND_LOST] = VERDICT_CRASH,
        [BACKEND_TIMED_OUT] = VERDICT_TIMEOUT,
    };
    if (result->verdict != VERDICT_NOT_RUN && !ends_backend(verdicts[status]))
        return;
    result->verdict = verdicts[status];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result->message, sizeof result->message, format, arguments);
    va_end(arguments);
}

size_t next_mode_of_run(const case_module *module, const case_run *run, size_t from) {
    while (from < module->mode_count && (run->disputed || !run_has_mode(run, module->modes[from])))
        from++;
    return from;
}

static void apply_rule(const spirv_rule *rule, const char *listing, uint32_t mode, case_result *result) {
    size_t count = spirv_count(listing, rule->instruction);
    if (count < rule->least || count > rule->most)
        note_failure(result, BACKEND_FAULTED, "in mode 0x%03x the SPIR-V has %zu of %s, but the case %s %u",
                     mode, count, rule->instruction,
                     count < rule->least ? "requires at least" : "allows at most",
                     count < rule->least ? rule->least : rule->most);
}

static void apply_rules(const test_case *test, const wc_shader *shader, uint32_t mode, case_result *result) {
    text_buffer listing = {0};
    for (const spirv_rule *rule = test->rules; rule && rule < test->rules + test->rule_count; rule++) {
        bool uses_lowering = shader->lowerings >> rule->lowering & 1;
        if (rule->condition != RULE_ALWAYS && uses_lowering != (rule->condition == RULE_WITH_LOWERING))
            continue;
        if (!listing.data)
            spirv_disassemble(shader, &listing);
        apply_rule(rule, text_string(&listing), mode, result);
    }
    text_free(&listing);
}

/* The modules of one case, while its modes are sorted into them. */
typedef struct mode_sorter {
    backend *device;
    const test_case *test;
    case_result *result;
    guest_program program;
    module_list found;
} mode_sorter;

static bool has_mode(const module_list *list, uint32_t mode) {
    for (size_t i = 0; i < list->count; i++)
        if (run_has_mode(
                &(case_run){.modes = list->modules[i].modes, .mode_count = list->modules[i].mode_count},
                mode))
            return true;
    return false;
}

static bool translate(mode_sorter *sorter, uint32_t mode, wc_shader *shader) {
    backend *device = sorter->device;
    sorter->program.guest.mode = mode;
    backend_status status = device->translate(device, &sorter->program.guest, shader);
    size_t offset = shader->error_offset - sorter->program.case_offset;
    if (status == BACKEND_UNSUPPORTED && offset < 4 * sorter->test->word_count)
        note_failure(sorter->result, status, "%s (offset 0x%zx in the case's own code)", device->error,
                     offset);
    else if (status != BACKEND_OK)
        note_failure(sorter->result, status, "%s", device->error);
    return status == BACKEND_OK;
}

static void add_mode(mode_sorter *sorter, uint32_t mode, const wc_shader *shader) {
    module_list *found = &sorter->found;
    XXH128_hash_t fingerprint =
        XXH3_128bits_withSeed(shader->spirv, 4 * shader->spirv_words, shader->lowerings);
    size_t index = shader->spirv ? 0 : found->count;
    while (index < found->count && !XXH128_isEqual(found->modules[index].fingerprint, fingerprint))
        index++;
    if (index == found->count) {
        if (shader->spirv)
            apply_rules(sorter->test, shader, mode, sorter->result);
        sorter->result->lowerings |= shader->lowerings;
        APPEND(found->modules, found->count) = (case_module){
            .test = sorter->test,
            .result = sorter->result,
            .rows_per_group = sorter->program.rows_per_group,
            .spirv_words = shader->spirv_words,
            .fingerprint = fingerprint,
            .lowerings = shader->lowerings,
        };
    }
    APPEND(found->modules[index].modes, found->modules[index].mode_count) = mode;
}

static bool sort_mode(mode_sorter *sorter, uint32_t mode) {
    wc_shader shader = {0};
    bool translated = !sorter->device->translate || translate(sorter, mode, &shader);
    if (translated)
        add_mode(sorter, mode, &shader);
    wc_shader_free(&shader);
    return translated;
}

static bool sort_modes(mode_sorter *sorter) {
    const test_case *test = sorter->test;
    diagnostic error;
    if (!program_build(&sorter->program, &(program_body){test, WC_MODE_DEFAULT}, 1, case_rows_together(test),
                       &error)) {
        note_failure(sorter->result, BACKEND_UNSUPPORTED, "%s", error.message);
        return false;
    }
    for (const case_run *run = test->runs; run < test->runs + test->run_count; run++)
        for (size_t i = 0; i < run->mode_count && !run->disputed; i++)
            if (!has_mode(&sorter->found, run->modes[i]) && !sort_mode(sorter, run->modes[i]))
                return false;
    return true;
}

void add_modules(backend *device, const test_case *test, case_result *result, module_list *list) {
    mode_sorter sorter = {.device = device, .test = test, .result = result};
    bool sorted = sort_modes(&sorter);
    for (size_t i = 0; i < sorter.found.count; i++) {
        case_module *module = &sorter.found.modules[i];
        for (const case_run *run = test->runs; run < test->runs + test->run_count; run++)
            module->rows += next_mode_of_run(module, run, 0) < module->mode_count ? run_row_count(run) : 0;
        if (sorted)
            APPEND(list->modules, list->count) = *module;
        else
            free(module->modes);
    }
    free(sorter.found.modules);

    program_free(&sorter.program);
}
