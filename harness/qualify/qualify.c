#include "harness/qualify/qualify.h"

#include <stdlib.h>

#include "harness/qualify/trial.h"
#include "harness/run/schedule.h"

enum {
    MOST_CLASSES = 64,
    GPU_JOBS = 2, /* a trial is over sooner than more workers can open a GPU */
};

/* One value of MODE for each class that has not failed yet. */
typedef struct class_list {
    uint32_t modes[MOST_CLASSES];
    size_t count;
} class_list;

/* The default MODE comes first, so that its counterexample is the one that is kept. */
static class_list all_classes(wc_lowering lowering) {
    class_list classes = {0};
    uint32_t bits = wc_describe_lowering(lowering)->mode_bits, change = 0;
    do
        classes.modes[classes.count++] = WC_MODE_DEFAULT ^ change;
    while ((change = next_mode_within(bits, change)));
    return classes;
}

/* Float controls do nothing alone, so they are judged by the arithmetic that runs under them. */
static wc_profile trial_profile(const qualification *found, wc_lowering lowering) {
    wc_profile profile = found->device.profile;
    profile.lowering_modes[lowering] = UINT64_MAX;
    if (lowering == WC_LOWERING_FLOAT_CONTROLS)
        profile.lowering_modes[WC_LOWERING_GUARDED_ADD_MUL] = UINT64_MAX;
    return profile;
}

/* A pass proves nothing unless the module really used the lowering. */
static void drop_failures(const lowering_trial *trial, wc_lowering lowering, const case_result *results,
                          class_list *classes, lowering_finding *finding) {
    size_t kept = 0;
    for (size_t i = 0; i < classes->count; i++) {
        uint32_t mode = classes->modes[i];
        finding->values += over_origins(results[i].checked);
        if (results[i].verdict == VERDICT_PASS && (results[i].lowerings >> lowering & 1))
            classes->modes[kept++] = mode;
        else if (!*finding->example.instruction || mode == WC_MODE_DEFAULT)
            finding->example = trial_counterexample(trial, mode, &results[i]);
    }
    classes->count = kept;
}

/* A case for each class, unpacked, since a module has one set of execution modes. */
static bool run_stage(const backend_options *options, uint32_t jobs, const lowering_trial *trial,
                      wc_lowering lowering, class_list *classes, lowering_finding *finding,
                      diagnostic *error) {
    test_case cases[MOST_CLASSES];
    case_run runs[MOST_CLASSES];
    for (size_t i = 0; i < classes->count; i++) {
        runs[i] = trial->run;
        runs[i].modes = &classes->modes[i];
        runs[i].mode_count = 1;
        cases[i] = trial->test;
        cases[i].runs = &runs[i];
    }
    run_summary run = {.options = options, .cases = cases, .count = classes->count};
    bool finished = run_cases(&(run_plan){.jobs = jobs, .no_pack = true}, &run, error) &&
                    (!run.incomplete ||
                     fail_with(error, EXIT_FAILED, "the run was cut short, so no profile was written"));
    if (finished)
        drop_failures(trial, lowering, run.results, classes, finding);
    free(run.results);
    return finished;
}

bool qualify_lowering(const backend_options *options, uint32_t jobs, wc_lowering lowering,
                      qualification *found, diagnostic *error) {
    if (!wc_profile_offers(&found->device.profile, lowering))
        return true;
    if (!jobs && found->device.is_gpu)
        jobs = GPU_JOBS;
    wc_profile profile = trial_profile(found, lowering);
    backend_options with_profile = *options;
    with_profile.profile = &profile;
    lowering_finding *finding = &found->findings[lowering];
    class_list classes = all_classes(lowering);
    finding->classes_tried = (unsigned)classes.count;

    memory_pool pool = {0};
    bool finished = true;
    for (trial_stage stage = 0; stage < TRIAL_STAGES && classes.count && finished; stage++) {
        const lowering_trial *trial = trial_build(lowering, stage, &pool);
        finished = !trial || run_stage(&with_profile, jobs, trial, lowering, &classes, finding, error);
    }
    pool_free(&pool);
    if (!finished)
        return false;
    finding->classes_exact = (unsigned)classes.count;
    for (size_t i = 0; i < classes.count; i++)
        wc_profile_allow(&found->device.profile, lowering, classes.modes[i]);
    return true;
}
