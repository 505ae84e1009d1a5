/* `wavecheck sweep`. */
#include "harness/command/command.h"
#include "harness/report/progress.h"
#include "harness/suite/form.h"
#include "harness/support/clock.h"
#include "harness/support/processors.h"
#include "harness/sweep/sweep.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MODES = 256 };
static const uint64_t most_samples = 1ULL << 44;
static const char *const any_vector_opcode = "v_*";

typedef struct mode_list {
    uint32_t modes[MAX_MODES];
    size_t count;
} mode_list;

typedef struct sweep_request {
    wc_isa isa;
    mode_list modes;
    const char *operands;
    uint64_t seed, samples;
    sweep_job *jobs;
    size_t job_count;
} sweep_request;

typedef struct sweep_totals {
    size_t passed, failed;
    uint64_t values;
} sweep_totals;

static const char *option_modes(const char *argument, void *target) {
    mode_list *list = target;
    return list->count < MAX_MODES ? option_mode(argument, &list->modes[list->count++])
                                   : "one of at most 256";
}

static const char *option_samples(const char *argument, void *target) {
    uint64_t *samples = target;
    return !option_number64(argument, samples) && *samples >= 1 && *samples <= most_samples
               ? NULL
               : "from 1 to 2^44";
}

/* Whether its sources are of just these types, spelt as in "f16,f16". */
static bool has_operands(const sweep_domain *domain, const char *wanted) {
    static const char *const names[TYPE_COUNT] = {
        [TYPE_I16] = "i16",       [TYPE_U16] = "i16",       [TYPE_F16] = "f16",   [TYPE_B32] = "i32",
        [TYPE_I32] = "i32",       [TYPE_U32] = "i32",       [TYPE_F32] = "f32",   [TYPE_PK_I16] = "pk_i16",
        [TYPE_PK_U16] = "pk_i16", [TYPE_PK_F16] = "pk_f16", [TYPE_B64] = "i64",   [TYPE_I64] = "i64",
        [TYPE_U64] = "i64",       [TYPE_F64] = "f64",       [TYPE_B128] = "i128", [TYPE_MASK] = "bit"};
    text_buffer spelling = {0};
    for (unsigned i = 0; i < domain->source_count; i++)
        text_format(&spelling, "%s%s", i ? "," : "", names[domain->sources[i].operand.type]);
    bool same = strcasecmp(text_string(&spelling), wanted) == 0;
    text_free(&spelling);
    return same;
}

/* An opcode that takes no notice of MODE runs once. */
static void add_jobs(sweep_request *request, isa_opcode opcode) {
    sweep_domain domain = sweep_domain_of(request->isa, opcode, 0, request->seed, request->samples);
    if (!domain.source_count || (request->operands && !has_operands(&domain, request->operands)))
        return;
    for (size_t i = 0; i < (form_mode_bits(request->isa, opcode) ? request->modes.count : 1); i++) {
        domain.mode = request->modes.modes[i];
        APPEND(request->jobs, request->job_count) = (sweep_job){.domain = domain};
    }
}

static bool choose_jobs(sweep_request *request, const char *glob, diagnostic *error) {
    size_t before = request->job_count;
    const char *obstacle = NULL;
    for (isa_opcode opcode = 0; opcode < OP_COUNT; opcode++) {
        if (!isa_has_opcode(request->isa, opcode) ||
            fnmatch(glob, isa_opcodes[opcode].mnemonic, FNM_CASEFOLD) != 0)
            continue;
        if (sweep_obstacle(opcode))
            obstacle = sweep_obstacle(opcode);
        else
            add_jobs(request, opcode);
    }
    if (request->job_count > before)
        return true;
    if (request->operands)
        return fail(error, "no opcode \"%s\" of %s has the operands \"%s\"", glob, wc_isa_name(request->isa),
                    request->operands);
    return obstacle ? fail(error, "%s cannot be swept: %s", glob, obstacle)
                    : fail(error, "%s has no opcode \"%s\" with an operand to sweep",
                           wc_isa_name(request->isa), glob);
}

static void print_job(void *context, sweep_job *job) {
    sweep_totals *totals = context;
    const sweep_domain *domain = &job->domain;
    bool failed = *job->error || job->tally.wrong;
    if (!failed && !job->tally.checked)
        return;
    *(failed ? &totals->failed : &totals->passed) += 1;
    totals->values += job->tally.checked;

    char instruction[ISA_MAX_TEXT];
    isa_print(domain->target, &domain->inst, instruction, sizeof instruction);
    text_buffer details = {0};
    if (job->tally.wrong)
        text_format(&details, ", %" PRIu64 " wrong", job->tally.wrong);
    if (form_is_estimate(domain->inst.opcode))
        text_format(&details, " (no measurement settles the model's low bits)");
    text_format(&details, "%s%s\n", *job->error ? ": " : "", job->error);
    tally_describe(&job->tally, domain, &details);
    printf("%s%s%s %s, MODE 0x%03x: %s%" PRIu64 " %svalues%s",
           colour_code(stdout, failed ? COLOUR_RED : COLOUR_GREEN), failed ? "FAIL" : "ok  ",
           colour_code(stdout, COLOUR_RESET), instruction, domain->mode,
           domain->whole && job->tally.checked == domain->values ? "all " : "", job->tally.checked,
           domain->whole ? "" : "sampled ", details.data);
    fflush(stdout);
    text_free(&details);
    free(job->tally.classes);
}

static int run_jobs(sweep_plan plan) {
    double started = clock_seconds();
    diagnostic error;
    backend *device = backend_open(plan.options, &error);
    if (!device)
        return error_report(&error);
    printf("Sweeping %s (%s) against the model\n", device->identity.device, device->identity.driver);
    sweep_totals totals = {0};
    plan.finished = print_job;
    plan.context = &totals;
    sweep_run(&plan, device);
    double seconds = clock_seconds() - started;
    printf("%" PRIu64 " values in %.2f s: %.1f million a second\n%zu passed, %zu failed\n", totals.values,
           seconds, (double)totals.values / seconds / 1e6, totals.passed, totals.failed);
    return totals.failed ? EXIT_FAILED : totals.passed ? EXIT_AS_EXPECTED : EXIT_UNCHECKED;
}

static int sweep_main(int argc, char **argv) {
    backend_options device = {0};
    sweep_request request = {.seed = 1};
    sweep_plan plan = {.options = &device, .threads = processor_count()};
    const command_option options[] = {
        OPTION("isa", "NAME", "gfx1030 (the default), gfx1013 or gfx700", option_isa, &request.isa),
        OPTION("mode", "HEX", "the MODE register (0x1c0); may be repeated", option_modes, &request.modes),
        OPTION("operands", "TYPES", "only opcodes with these sources, such as f32 or f16,f16", option_text,
               &request.operands),
        OPTION("samples", "N", "sample this many values, even of a small domain", option_samples,
               &request.samples),
        OPTION("seed", "N", "of the sample (1)", option_number64, &request.seed),
        OPTION("shard", "I/N", "only the I-th of N equal parts, from 1", option_shard, &plan.shard),
        OPTION("jobs", "N", "threads (one for each processor)", option_count, &plan.threads),
        OPTION("timeout", "S", "the longest wait for one dispatch", option_seconds, &device.timeout),
        BACKEND_OPTIONS(&device),
        {0},
    };
    argument_list globs = parse_arguments(&sweep_command, options, argc, argv);
    if (!globs.count && !request.operands)
        return usage_error(&sweep_command, "name an opcode, or give --operands");
    if (!globs.count)
        globs = (argument_list){&any_vector_opcode, 1};
    if (!request.modes.count)
        request.modes = (mode_list){{WC_MODE_DEFAULT}, 1};

    diagnostic error;
    size_t chosen = 0;
    while (chosen < globs.count && choose_jobs(&request, globs.values[chosen], &error))
        chosen++;
    plan.jobs = request.jobs;
    plan.job_count = request.job_count;
    int code = chosen < globs.count ? error_report(&error) : run_jobs(plan);
    free(request.jobs);
    return code;
}

const command_info sweep_command = {
    .name = "sweep",
    .usage = "[OPTION...] OPCODE...",
    .summary = "Compare a device with the model over all of an opcode's operands",
    .description =
        "An OPCODE is a mnemonic or a glob. A domain of up to 2^32 values is swept whole: every f16, every\n"
        "pair of them, every f32. Of a larger one, 2^26 values are sampled, weighted toward the edges.\n"
        "Mismatches are counted by the classes of their operands.\n",
    .examples = "wavecheck sweep v_min_f32\n"
                "wavecheck sweep --operands f16 --mode 0x1c0 --mode 0x100\n"
                "wavecheck sweep 'v_cvt_*_f32' --shard 1/4\n"
                "wavecheck sweep v_fma_f32 --lowering host --samples 1000000\n",
    .main = sweep_main,
};
