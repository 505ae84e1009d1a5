#include "harness/backend/spirv_tools.h"
#include "harness/case/recordings.h"
#include "harness/case/write.h"
#include "harness/command/command.h"
#include "harness/program/program.h"
#include "harness/report/minimal_case.h"
#include "harness/report/progress.h"
#include "harness/report/results.h"
#include "harness/run/describe.h"
#include "harness/run/schedule.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHOICES_LISTED = 8 };

/* A name that is given in full wins over those that it merely matches. */
static const test_case *pick_case(const case_list *list, const char *wanted, diagnostic *error) {
    for (size_t i = 0; i < list->count; i++)
        if (list->count == 1 || strcmp(list->cases[i].name, wanted) == 0)
            return &list->cases[i];
    text_buffer names = {0};
    for (size_t i = 0; i < list->count && i < CHOICES_LISTED; i++)
        text_format(&names, "\n  %s", list->cases[i].name);
    if (list->count == 0)
        error_set(error, EXIT_BAD_INPUT, "no case is called \"%s\"; `wavecheck list` names them", wanted);
    else
        error_set(error, EXIT_BAD_INPUT,
                  "\"%s\" is %zu cases; name one, as in `wavecheck explain NAME [PATH]`:%s%s", wanted,
                  list->count, names.data, list->count > CHOICES_LISTED ? "\n  ..." : "");
    text_free(&names);
    return NULL;
}

static void print_part(const char *title, const char *body) {
    size_t length = strlen(body);
    printf("%s== %s%s\n%s%s\n", colour_code(stdout, COLOUR_BOLD), title, colour_code(stdout, COLOUR_RESET),
           body, length && body[length - 1] == '\n' ? "" : "\n");
}

static void print_code(const test_case *test) {
    text_buffer title = {0}, code = {0};
    text_format(&title, "Code of %s (%s, wave%u)", test->name, wc_isa_name(test->target.isa),
                test->target.wave_size);
    case_describe_code(test, "\n", &code);
    if (test->note)
        text_format(&code, "\n; %s", test->note);
    print_part(title.data, text_string(&code));
    text_free(&title);
    text_free(&code);
}

static void print_stages(const run_summary *run, const guest_program *program) {
    bool on_vulkan = strcmp(run->identity.kind, "vulkan") == 0;
    wc_options options = wc_default_options();
    options.guest = program->guest;
    options.profile = on_vulkan ? run->identity.profile : options.profile;
    options.disabled_passes = run->options->disabled_passes;
    options.debug_names = options.dump_asm = options.dump_ir = true;
    wc_shader shader;
    wc_status status = wc_compile(&options, &shader);

    text_buffer text = {0};
    text_format(&text, "Guest program, in MODE 0x%03x", program->guest.mode);
    print_part(text.data, shader.asm_text ? shader.asm_text : shader.error);
    text_free(&text);
    if (shader.ir_text)
        print_part("IR", shader.ir_text);
    if (status == WC_OK)
        spirv_disassemble(&shader, &text);
    print_part(on_vulkan ? "SPIR-V" : "SPIR-V, for any Vulkan device; this backend does not run it",
               status == WC_OK ? text_string(&text) : shader.error);
    text_free(&text);
    wc_shader_free(&shader);
}

static void print_translation(const run_summary *run) {
    program_body body = {run->cases, telling_mode(run->cases, run->results)};
    guest_program program;
    diagnostic why;
    if (program_build(&program, &body, 1, run_row_count(&run->cases->runs[0]), &why))
        print_stages(run, &program);
    else
        print_part("Guest program", why.message);
    program_free(&program);
}

static void print_verdict(const run_summary *run) {
    text_buffer title = {0}, body = {0};
    text_format(&title, "Result on %s, %s", run->identity.device, run->identity.driver);
    if (run->results->verdict == VERDICT_PASS)
        text_format(&body, "Pass: all %" PRIu64 " values match", over_origins(run->results->checked));
    else
        describe_failure(run, 0, KEPT_MISMATCHES, &body);
    print_part(title.data, body.data);
    text_free(&title);
    text_free(&body);
}

/* In a worker, since the case may well crash the driver or never end. The caller frees run->results. */
static bool run_alone(run_summary *run, const test_case *test, diagnostic *error) {
    *run = (run_summary){.selection = run->selection, .options = run->options, .cases = test, .count = 1};
    return run_cases(&(run_plan){.jobs = 1, .no_pack = true}, run, error) &&
           (!run->incomplete || fail_with(error, EXIT_FAILED, "the run was cut short"));
}

/* A file in the current folder that does not exist yet. */
static const char *free_path_for(const test_case *test, memory_pool *pool) {
    char *stem = pool_format(pool, "%s", test->name);
    for (char *c = stem; *c; c++)
        if (!isalnum((unsigned char)*c) && (c == stem || !strchr(".-", *c)))
            *c = '_';
    const char *path = pool_format(pool, "%s.minimal.json", stem);
    for (int copy = 2; access(path, F_OK) == 0; copy++)
        path = pool_format(pool, "%s.minimal-%d.json", stem, copy);
    return path;
}

static bool is_same_file(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static void label_minimal(test_case *minimal, const run_summary *run, memory_pool *pool) {
    /* Under its own name, it could not be run along with the case that it came from. */
    const char *name = pool_format(pool, "%s.minimal", minimal->name);
    minimal->name = strlen(name) <= CASE_MAX_NAME_BYTES ? name : "minimal";
    text_buffer note = {0};
    text_format(&note, "%s on %s, %s, with wavecheck " WC_VERSION, verdict_names[run->results->verdict],
                run->identity.device, run->identity.driver);
    describe_settings(run->options, &note);
    minimal->note = pool_adopt(pool, note.data);
}

static bool write_minimal(const run_summary *run, const char *path, memory_pool *pool, diagnostic *error) {
    if (path && is_same_file(path, run->cases->path))
        return fail(error, "%s: the minimal case would replace the whole one", path);
    test_case minimal = minimal_case(run->cases, run->results, pool);
    run_summary again = *run;
    bool ok = run_alone(&again, &minimal, error);
    bool alike = ok && again.results->verdict == run->results->verdict;
    free(again.results);
    if (!alike)
        minimal = *run->cases;
    label_minimal(&minimal, run, pool);
    minimal.path = path ? path : free_path_for(run->cases, pool);
    if (!ok || !cases_write(minimal.path, &minimal, 1, error))
        return false;
    text_buffer rerun = {0};
    describe_rerun(&(run_summary){.options = run->options}, &minimal, &rerun);
    printf("Wrote %s: %s.\n  %s\n", minimal.path,
           alike ? "the case cut down, which gives the same verdict"
                 : "the whole case, since a part of it gave another verdict",
           rerun.data);
    text_free(&rerun);
    return true;
}

static int explain(run_summary *run, const test_case *test, const char *output, memory_pool *pool) {
    diagnostic error;
    if (!run_alone(run, test, &error))
        return error_report(&error);
    print_code(test);
    print_translation(run);
    print_verdict(run);
    fflush(stdout);
    case_verdict verdict = run->results->verdict;
    if ((output || is_failure(verdict)) && !write_minimal(run, output, pool, &error))
        return error_report(&error);
    return is_failure(verdict) ? EXIT_FAILED : verdict == VERDICT_PASS ? EXIT_AS_EXPECTED : EXIT_UNCHECKED;
}

static int explain_main(int argc, char **argv) {
    backend_options backend_choice = {0};
    const char *output = NULL;
    const command_option options[] = {
        {"output", "FILE", "where the minimal case goes; by default NAME.minimal.json", option_text, &output,
         'o'},
        BACKEND_OPTIONS(&backend_choice),
        OPTION("timeout", "SECONDS", "give up on the case after this many seconds", option_seconds,
               &backend_choice.timeout),
        {0}};
    argument_list arguments = parse_arguments(&explain_command, options, argc, argv);
    if (arguments.count == 0)
        return usage_error(&explain_command, "name a case, or a file that holds one");

    const char *wanted = arguments.values[0], *suffix = strrchr(wanted, '.');
    bool has_suffix = suffix && strcasecmp(suffix, ".json") == 0;
    bool is_path = arguments.count == 1 && (has_suffix || is_folder(wanted));
    case_selection selection = {.paths = arguments.values + !is_path,
                                .path_count = arguments.count - !is_path,
                                .filters = &wanted,
                                .filter_count = !is_path};
    run_summary run = {.selection = &selection, .options = &backend_choice};
    case_list list = {0};
    diagnostic error;
    bool loaded = cases_load(&selection, &list, &error) && attach_recordings(&list, &error);
    const test_case *test = loaded ? pick_case(&list, wanted, &error) : NULL;
    int code = test ? explain(&run, test, output, &list.pool) : error_report(&error);
    free(run.results);
    case_list_free(&list);
    return code;
}

const command_info explain_command = {
    .name = "explain",
    .usage = "CASE [PATH...] [OPTION...]",
    .summary = "Show one case's code, IR, SPIR-V and failing rows",
    .description =
        "CASE is a name in the shipped suites or in the PATHs, or a file with one case. If it fails,\n"
        "it is cut down to one row and written as a case file for a bug report.\n",
    .examples = "wavecheck explain gfx1036/v_min_f32 --lowering host\n"
                "wavecheck explain my-case.json -o bug.json\n",
    .main = explain_main,
};
