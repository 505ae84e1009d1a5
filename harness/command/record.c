#include "harness/backend/amd_code_object.h"
#include "harness/case/recordings.h"
#include "harness/case/write.h"
#include "harness/command/command.h"
#include "harness/record/measure.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define FOLDER_PREFIX "folder:"

typedef struct record_job {
    case_selection selection;
    backend_options options;
    const char *out;
    bool wanted;
    uint32_t most_rows;
    wc_isa isa;
    value_origin origin; /* starts as what the user stated */
    case_list cases;
    record_plan plan;
    case_recorder recorder;
    memory_pool pool;
} record_job;

/* ---- Provenance ---- */

/* WC_ISA_COUNT for a name that is not a chip with one of the ISAs. */
static wc_isa isa_of_chip(const char *name) {
    if (strcmp(name, "ps4") == 0 || strcmp(name, "ps4-pro") == 0 ||
        (strlen(name) == 6 && strncmp(name, "gfx70", 5) == 0))
        return WC_GFX700;
    const amd_chip *chip = amd_find_chip(strcmp(name, "ps5") == 0 ? "gfx1013" : name);
    return chip ? chip->isa : WC_ISA_COUNT;
}

static bool open_folder(record_job *job, const char *path, diagnostic *error) {
    value_origin *origin = &job->origin;
    if (!origin->chip || !origin->driver || !origin->source || !origin->driver[0] || !origin->source[0])
        return fail(error, "a folder's answers need --chip, --driver and --source, since wavecheck cannot "
                           "see what made them");
    if (isa_of_chip(origin->chip) == WC_ISA_COUNT)
        return fail(
            error,
            "--chip takes ps4, ps4-pro, ps5, gfx700 to gfx705, gfx1013 or gfx1030 to gfx1036, and not \"%s\"",
            origin->chip);
    origin->kind = ORIGIN_HARDWARE;
    origin->evidence = "claimed";
    job->recorder.folder = folder_open(path, error);
    job->recorder.device = job->recorder.folder ? &job->recorder.folder->base : NULL;
    return job->recorder.device != NULL;
}

static bool open_device(record_job *job, diagnostic *error) {
    value_origin *origin = &job->origin;
    if (origin->chip || origin->driver)
        return fail(error,
                    "--chip and --driver are for --backend folder:DIR; any other backend says what it is");
    job->recorder.device = backend_open(&job->options, error);
    if (!job->recorder.device)
        return false;
    const backend_identity *identity =
        pool_copy(&job->pool, &job->recorder.device->identity, 1, sizeof *identity);
    printf("Recording on %s, %s\n", identity->device, identity->driver);
    bool is_silicon = identity->silicon[0];
    origin->kind = is_silicon ? ORIGIN_HARDWARE : ORIGIN_MODEL;
    origin->chip = is_silicon ? identity->silicon : NULL;
    origin->evidence = is_silicon ? "raw" : NULL;
    origin->driver = identity->driver;
    origin->source = pool_format(&job->pool, "%s%swavecheck %s on %s%s", origin->source ? origin->source : "",
                                 origin->source ? "; " : "", WC_VERSION, identity->device,
                                 is_silicon ? "" : ", which did not run the code natively on AMD silicon");
    return true;
}

/* The group keeps the names of this recording's cases apart from those of every other. */
static void name_recording(record_job *job) {
    char date[16];
    struct tm now;
    strftime(date, sizeof date, "%Y-%m-%d", gmtime_r(&(time_t){time(NULL)}, &now));
    job->origin.date = pool_format(&job->pool, "%s", date);
    const char *who = job->origin.chip ? job->origin.chip : job->recorder.device->identity.kind;
    job->recorder.group = pool_format(&job->pool, "%s-%s-%04x", who, date, arc4random() & 0xffff);
    if (!job->out)
        job->out = pool_format(&job->pool, "%s.json", job->recorder.group);
}

static bool open_backends(record_job *job, diagnostic *error) {
    const char *kind = job->options.backend;
    bool is_folder = strncmp(kind, FOLDER_PREFIX, strlen(FOLDER_PREFIX)) == 0;
    if (!(is_folder ? open_folder(job, kind + strlen(FOLDER_PREFIX), error) : open_device(job, error)))
        return false;
    if (job->origin.chip) {
        wc_isa native = isa_of_chip(job->origin.chip);
        if (job->isa != WC_ISA_COUNT && job->isa != native)
            return fail(error, "%s does not run %s code as written", job->origin.chip, wc_isa_name(job->isa));
        job->isa = native;
    }
    name_recording(job);
    job->recorder.model = backend_open(&(backend_options){.backend = "model"}, error);
    return job->recorder.model != NULL;
}

/* ---- The plan ---- */

static bool plan_what_is_wanted(record_job *job, diagnostic *error) {
    const char *data = data_folder(error);
    if (!data)
        return false;
    const char *recorded = pool_format(&job->pool, "%s/reference/recorded", data);
    case_list measured = {0};
    bool loaded = cases_load(&(case_selection){.paths = &recorded, .path_count = 1}, &measured, error);
    if (loaded)
        plan_wanted(&job->plan, &job->cases, &measured, job->isa == WC_ISA_COUNT ? WC_GFX1030 : job->isa,
                    job->most_rows);
    case_list_free(&measured);
    return loaded;
}

static void name_other_isas(const record_job *job) {
    size_t others = 0;
    for (size_t i = 0; i < job->cases.count; i++)
        others += job->isa != WC_ISA_COUNT && job->cases.cases[i].target.isa != job->isa;
    if (others)
        printf("Left out %zu cases that are not %s code\n", others, wc_isa_name(job->isa));
}

static bool make_plan(record_job *job, diagnostic *error) {
    if (job->wanted) {
        if (!plan_what_is_wanted(job, error))
            return false;
    } else {
        plan_all(&job->plan, &job->cases, job->isa, job->most_rows);
        name_other_isas(job);
    }
    if (job->plan.bytes > CASE_MAX_FILE_BYTES)
        return fail(
            error,
            "the recording could take %" PRIu64
            " MiB, and a case file may have %d; choose less with --wanted, --filter, --shard or --rows",
            job->plan.bytes >> 20, CASE_MAX_FILE_BYTES >> 20);
    return true;
}

/* ---- The file ---- */

static bool refuse_to_overwrite(const char *path, diagnostic *error) {
    return fail(error, "%s exists, and a recording is never overwritten", path);
}

/* Asked first, so that no measuring is done in vain. */
static bool can_create(record_job *job, diagnostic *error) {
    struct stat status;
    if (lstat(job->out, &status) == 0)
        return refuse_to_overwrite(job->out, error);
    const char *folder = dirname(pool_format(&job->pool, "%s", job->out));
    if (!make_folder(folder, error))
        return false;
    return access(folder, W_OK) == 0 || fail(error, "%s: %s", folder, strerror(errno));
}

/* The name is claimed first, in case something took it during the measuring. */
static bool save(const record_job *job, diagnostic *error) {
    int claim = open(job->out, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (claim < 0)
        return errno == EEXIST ? refuse_to_overwrite(job->out, error)
                               : fail(error, "%s: %s", job->out, strerror(errno));
    close(claim);
    bool saved = cases_write(job->out, job->recorder.recorded.cases, job->recorder.recorded.count, error);
    if (!saved)
        unlink(job->out);
    return saved;
}

static int conclude(const record_job *job, diagnostic *error) {
    const case_recorder *recorder = &job->recorder;
    if (recorder->folder && recorder->folder->written) {
        printf("%zu requests in %s await answers. Put an X.answer beside each X.request, then run this "
               "command again.\n",
               recorder->folder->unanswered, recorder->folder->path);
        return EXIT_AS_EXPECTED;
    }
    printf("%" PRIu64 " values recorded from %zu cases, %" PRIu64
           " varied; %zu cases declined, %zu crashed\n",
           recorder->kept, recorder->recorded.count, recorder->varied, recorder->declined, recorder->crashed);
    if (!recorder->kept) {
        error_set(error, recorder->varied || recorder->crashed ? EXIT_FAILED : EXIT_UNCHECKED,
                  "nothing was recorded");
        return error_report(error);
    }
    if (!save(job, error))
        return error_report(error);
    printf("%" PRIu64 " values disagree with the case or a recording, %" PRIu64 " with the model\n",
           recorder->disagreed[WITNESS_STATED], recorder->disagreed[WITNESS_MODEL]);
    printf("Wrote %s, with origin %s\n", job->out, origin_kind_names[job->origin.kind]);
    if (job->origin.kind == ORIGIN_HARDWARE)
        printf("To contribute it, add it to reference/recorded/%s/ in a pull request.\n", job->origin.chip);
    bool needs_a_look = recorder->varied || recorder->crashed || recorder->disagreed[WITNESS_STATED] ||
                        recorder->disagreed[WITNESS_MODEL];
    return needs_a_look ? EXIT_FAILED : EXIT_AS_EXPECTED;
}

static void free_job(record_job *job) {
    if (job->recorder.device)
        job->recorder.device->close(job->recorder.device);
    if (job->recorder.model)
        job->recorder.model->close(job->recorder.model);
    case_list_free(&job->recorder.recorded);
    plan_free(&job->plan);
    case_list_free(&job->cases);
    pool_free(&job->pool);
}

static int record_main(int argc, char **argv) {
    record_job job = {.options.backend = "amd",
                      .isa = WC_ISA_COUNT,
                      .recorder = {.options = &job.options, .origin = &job.origin}};
    const command_option options[] = {
        OPTION("backend", "KIND", "amd (the default), folder:DIR, vulkan, model or exec:COMMAND", option_text,
               &job.options.backend),
        OPTION("device", "TEXT", "an index or part of the device's name", option_text, &job.options.device),
        OPTION("timeout", "S", "seconds that an adapter may take over a request", option_seconds,
               &job.options.timeout),
        OPTION("wanted", NULL, "only what is disputed or has never been measured", option_flag, &job.wanted),
        SELECTION_OPTIONS(&job.selection),
        OPTION("isa", "ISA", "only cases of this ISA; the chip's own by default", option_isa, &job.isa),
        OPTION("rows", "N", "at most N rows of each run, spread over it", option_count, &job.most_rows),
        OPTION("out", "FILE", "the new file; by default it is named after the chip and the date", option_text,
               &job.out),
        OPTION("source", "TEXT", "who measured, for the credits", option_text, &job.origin.source),
        OPTION("chip", "NAME", "with a folder: what answered it, such as ps4, ps5 or gfx1033", option_text,
               &job.origin.chip),
        OPTION("driver", "TEXT", "with a folder: the firmware or driver", option_text, &job.origin.driver),
        {0},
    };
    argument_list paths = parse_arguments(&record_command, options, argc, argv);
    job.selection.paths = paths.values;
    job.selection.path_count = paths.count;

    diagnostic error;
    bool measured = cases_load(&job.selection, &job.cases, &error) && attach_recordings(&job.cases, &error) &&
                    open_backends(&job, &error) && can_create(&job, &error) && make_plan(&job, &error) &&
                    measure_plan(&job.recorder, &job.plan, &error);
    int code = measured ? conclude(&job, &error) : error_report(&error);
    free_job(&job);
    return code;
}

const command_info record_command = {
    .name = "record",
    .usage = "[OPTION...] [PATH...]",
    .summary = "Measure cases on AMD hardware, and write a new reference file",
    .description =
        "Each case runs twice, and a value that varies is left out. Only AMD silicon gives the origin\n"
        "\"hardware\". It exits 1 if anything varied, crashed or disagreed with another recording or the\n"
        "model; the file is written all the same.\n",
    .examples = "wavecheck record --wanted\n"
                "wavecheck record my-case.json --out my-case-measured.json\n"
                "wavecheck record --wanted --backend folder:requests --chip ps5 --driver 'firmware 4.03' "
                "--source 'my console'\n",
    .main = record_main,
};
