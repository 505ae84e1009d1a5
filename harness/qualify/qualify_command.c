#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/case/recordings.h"
#include "harness/command/command.h"
#include "harness/qualify/qualify.h"
#include "harness/qualify/trial.h"
#include "harness/report/progress.h"
#include "harness/report/report.h"
#include "harness/run/describe.h"
#include "harness/run/schedule.h"

enum { FAILURES_SHOWN = 10, MISMATCHES_SHOWN = 2 };

typedef struct qualify_job {
    backend_options options;
    case_selection selection;
    run_report report;
    uint32_t jobs;
    qualification found;
    progress bar;
} qualify_job;

static void print_device(const qualification *found) {
    const backend_identity *device = &found->device;
    printf("Device: %s, %s\n", device->device, device->driver);
    printf("Subgroup size: %" PRIu32 " reported, ", device->subgroup_size);
    if (found->measured_subgroup_size)
        printf("%" PRIu32 " measured", found->measured_subgroup_size);
    else
        printf("none measured");
    puts(device->profile.subgroup_size ? "" : "; lanes will meet through shared memory");
}

static void case_finished(void *context, const run_summary *run, size_t index) {
    qualify_job *job = context;
    bool failed = is_failure(run->results[index].verdict);
    if (failed && job->bar.failed < FAILURES_SHOWN) {
        text_buffer text = {0};
        describe_failure(run, index, MISMATCHES_SHOWN, &text);
        progress_hide(&job->bar);
        fputs(text_string(&text), stdout);
        text_free(&text);
    }
    progress_advance(&job->bar, 1, failed);
}

static bool run_exact_path(qualify_job *job, run_summary *run, diagnostic *error) {
    printf("The exact path: %zu cases\n", run->count);
    job->bar = progress_start("cases", run->count);
    bool ran =
        run_cases(&(run_plan){.jobs = job->jobs, .finished = case_finished, .context = job}, run, error);
    progress_hide(&job->bar);
    return ran;
}

static void print_counterexample(const counterexample *example) {
    printf("      MODE 0x%03" PRIx32 ", %s", example->mode, example->instruction);
    if (*example->message) {
        printf(": %s\n", example->message);
        return;
    }
    for (unsigned i = 0; i < example->input_count; i++)
        printf("%s %0*" PRIx64, i ? "" : " on", (int)example->input_digits, example->inputs[i]);
    printf(": %0*" PRIx64 ", not %0*" PRIx64 "\n", (int)example->output_digits, example->actual,
           (int)example->output_digits, example->expected);
}

static void print_finding(wc_lowering lowering, const lowering_finding *finding) {
    colour shade = finding->classes_exact ? COLOUR_GREEN : finding->classes_tried ? COLOUR_RED : COLOUR_DIM;
    printf("  %-16s %s", wc_lowering_name(lowering), colour_code(stdout, shade));
    if (finding->classes_exact && finding->classes_exact < finding->classes_tried)
        printf("exact in %u of %u classes of MODE", finding->classes_exact, finding->classes_tried);
    else
        fputs(finding_verdict(finding), stdout);
    puts(colour_code(stdout, COLOUR_RESET));
    if (*finding->example.instruction)
        print_counterexample(&finding->example);
    fflush(stdout);
}

static bool try_lowerings(qualify_job *job, diagnostic *error) {
    puts("Host lowerings:");
    for (size_t i = 0; i < WC_LOWERING_COUNT; i++) {
        if (!qualify_lowering(&job->options, job->jobs, trial_order[i], &job->found, error))
            return false;
        print_finding(trial_order[i], &job->found.findings[trial_order[i]]);
    }
    return true;
}

static bool write_profile(const qualify_job *job, const json_t *profile, diagnostic *error) {
    memory_pool pool = {0};
    const char *folder = job->report.out;
    char *json =
        pool_format(&pool, "%s\n", (char *)pool_adopt(&pool, must_have(json_dumps(profile, JSON_INDENT(1)))));
    char text[WC_PROFILE_TEXT_BYTES];
    const backend_identity *device = &job->found.device;
    wc_device_id id = {device->vendor_id, device->device_id, device->driver_version, {0}};
    memcpy(id.pipeline_cache_uuid, device->pipeline_cache_uuid, sizeof id.pipeline_cache_uuid);
    wc_profile_print(&device->profile, &id, text);
    bool written = file_replace(pool_format(&pool, "%s/profile.json", folder), json, strlen(json), error) &&
                   file_replace(pool_format(&pool, "%s/profile.txt", folder), text, strlen(text), error);
    pool_free(&pool);
    if (written)
        printf("Wrote %s/profile.json for --profile, and profile.txt for the library. The file to send is "
               "report.html.\n",
               folder);
    return written;
}

static int qualify_and_report(qualify_job *job, run_summary *run) {
    diagnostic error;
    if (!run_exact_path(job, run, &error))
        return error_report(&error);
    if (!run->incomplete && !try_lowerings(job, &error)) {
        error_report(&error);
        run->incomplete = true;
    }
    if (run->incomplete)
        return (int)report_run(&job->report, run, NULL);
    json_t *profile = profile_to_json(&job->found);
    int code = write_profile(job, profile, &error) ? (int)report_run(&job->report, run, profile)
                                                   : error_report(&error);
    json_decref(profile);
    return code;
}

static int qualify_main(int argc, char **argv) {
    qualify_job job = {.report.out = "wavecheck-results"};
    const command_option options[] = {
        DEVICE_OPTION(&job.options),
        OUT_OPTION(&job.report),
        FILTER_OPTION(&job.selection),
        OPTION("jobs", "N", "worker processes (default: one for each processor)", option_count, &job.jobs),
        OPTION("timeout", "S", "seconds that one case may take", option_seconds, &job.options.timeout),
        {0},
    };
    argument_list paths = parse_arguments(&qualify_command, options, argc, argv);
    job.selection.paths = paths.values;
    job.selection.path_count = paths.count;

    diagnostic error;
    case_list list = {0};
    int code;
    if (cases_load(&job.selection, &list, &error) && attach_recordings(&list, &error) &&
        probe_device(&job.options, &job.found, &error) && report_open(&job.report, &error)) {
        print_device(&job.found);
        wc_profile exact = job.found.device.profile;
        job.options.profile = &exact;
        run_summary run = {
            .selection = &job.selection, .options = &job.options, .cases = list.cases, .count = list.count};
        code = qualify_and_report(&job, &run);
        free(run.results);
    } else {
        code = error_report(&error);
    }
    report_close(&job.report);
    case_list_free(&list);
    return code;
}

const command_info qualify_command = {
    .name = "qualify",
    .usage = "[PATH...] [OPTION...]",
    .summary = "Validate a device, and find the host instructions that it gets right",
    .description =
        "Measures the subgroup size, runs the suites (or PATH) on the exact path, and tries each host\n"
        "lowering in each class of MODE. The --out folder, by default wavecheck-results, also gets\n"
        "profile.json, which enables only what was bit-exact. The exit code is that of the exact path.\n",
    .examples = "wavecheck qualify\n"
                "wavecheck qualify --device Radeon --out radeon\n"
                "wavecheck run --device Radeon --profile radeon/profile.json\n",
    .main = qualify_main,
};
