/* `wavecheck fuzz`. */
#include "harness/command/command.h"
#include "harness/case/write.h"
#include "harness/fuzz/shrink.h"
#include "harness/report/minimal_case.h"
#include "harness/report/progress.h"
#include "harness/run/describe.h"
#include "harness/run/schedule.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BATCH = 4096 /* programs held at once */, MOST_STEPS = 100 };
_Static_assert(MOST_STEPS + 2 <= FUZZ_MAX_STEPS, "two last loads follow a program's steps");

typedef struct finding {
    uint64_t number;
    case_result result;
} finding;

typedef struct fuzzer {
    backend_options device;
    run_plan plan;
    case_selection except; /* only its filters are used */
    shard_choice shard;
    wc_isa isa; /* WC_ISA_COUNT for each in turn */
    uint64_t seed;
    uint32_t first, count, steps, most_findings;
    const char *folder;

    fuzz_opcodes opcodes[WC_ISA_COUNT];
    progress bar;
    finding *findings;
    size_t finding_count;
    uint64_t passed, failed;
    bool announced, interrupted;
    diagnostic error; /* its code is 0 until there is one */
} fuzzer;

static const char *generate(const fuzzer *self, uint64_t number, fuzz_program *program, memory_pool *pool) {
    wc_isa isa = self->isa == WC_ISA_COUNT ? number % WC_ISA_COUNT : self->isa;
    fuzz_generate(program, &self->opcodes[isa], self->steps, rng_stream(self->seed, number), pool);
    return pool_format(pool, "fuzz-%s-%" PRIu64 "-%" PRIu64, wc_isa_name(isa), self->seed, number);
}

/* After Ctrl-C, the cases that did not run say so. */
static case_result *judge(void *context, const test_case *cases, size_t count) {
    fuzzer *self = context;
    if (self->interrupted)
        return NULL;
    run_summary run = {.options = &self->device, .cases = cases, .count = count};
    diagnostic error;
    bool opened = run_cases(&self->plan, &run, &error);
    if (!opened)
        self->error = error;
    self->interrupted = !opened || run.incomplete;
    return run.results;
}

static void announce(void *context, const run_summary *run) {
    fuzzer *self = context;
    if (!self->announced)
        printf("Fuzzing %s (%s) against the model, seed %" PRIu64 "\n", run->identity.device,
               run->identity.driver, self->seed);
    fflush(stdout);
    self->announced = true;
}

static void count_result(void *context, const run_summary *run, size_t index) {
    fuzzer *self = context;
    bool failed = is_failure(run->results[index].verdict);
    *(failed ? &self->failed : &self->passed) += 1;
    progress_advance(&self->bar, 1, failed);
}

static void run_batch(fuzzer *self, uint64_t first, uint64_t step, size_t count) {
    memory_pool pool = {0};
    test_case *cases = pool_allocate(&pool, count, sizeof *cases);
    for (size_t i = 0; i < count; i++) {
        fuzz_program program;
        const char *name = generate(self, first + i * step, &program, &pool);
        cases[i] = fuzz_case(&program, name, &pool);
    }
    case_result *results = judge(self, cases, count);
    for (size_t i = 0; results && i < count && self->finding_count < self->most_findings; i++)
        if (is_failure(results[i].verdict))
            APPEND(self->findings, self->finding_count) = (finding){first + i * step, results[i]};
    free(results);
    pool_free(&pool);
}

static void run_programs(fuzzer *self) {
    uint64_t step = self->shard.count ? self->shard.count : 1,
             skipped = self->shard.count ? self->shard.index - 1 : 0;
    uint64_t count = (self->count + step - 1 - skipped) / step;
    self->plan.started = announce;
    self->plan.finished = count_result;
    self->bar = progress_start("programs", count);
    for (uint64_t done = 0; done < count && !self->interrupted; done += BATCH)
        run_batch(self, self->first + skipped + done * step, step,
                  count - done < BATCH ? count - done : BATCH);
    progress_hide(&self->bar);
    self->plan.finished = NULL;
}

static void print_finding(const test_case *test, const case_result *result, size_t words_before,
                          const char *path) {
    text_buffer text = {0};
    text_format(&text, "\n%s%s%s %s, shrunk from %zu words of code to %zu\n    ",
                colour_code(stdout, COLOUR_RED), verdict_names[result->verdict],
                colour_code(stdout, COLOUR_RESET), test->name, words_before, test->word_count);
    case_describe_code(test, "\n    ", &text);
    text_format(&text, "\n%s%s%s", *result->message ? "  " : "", result->message,
                *result->message ? "\n" : "");
    if (result->mismatch_count)
        describe_mismatch(test, &result->mismatches[0], &text);
    printf("%s  written to %s\n", text.data, path);
    fflush(stdout);
    text_free(&text);
}

static bool report_finding(fuzzer *self, finding *found) {
    memory_pool pool = {0};
    fuzz_program program;
    const char *name = generate(self, found->number, &program, &pool);
    size_t words_before = fuzz_case(&program, name, &pool).word_count;
    fuzz_shrink(&program, &found->result, judge, self, &pool);
    test_case test = fuzz_case(&program, name, &pool), minimal = minimal_case(&test, &found->result, &pool);
    const char *path = pool_format(&pool, "%s/%s.json", self->folder, name);
    bool written = make_folder(self->folder, &self->error) && cases_write(path, &minimal, 1, &self->error);
    if (written)
        print_finding(&test, &found->result, words_before, path);
    pool_free(&pool);
    return written;
}

static int fuzz(fuzzer *self) {
    for (wc_isa isa = 0; isa < WC_ISA_COUNT; isa++)
        fuzz_find_opcodes(&self->opcodes[isa], isa, self->except.filters, self->except.filter_count);
    run_programs(self);
    size_t reported = 0;
    while (reported < self->finding_count && report_finding(self, &self->findings[reported]))
        reported++;
    if (self->error.code)
        return error_report(&self->error);
    if (self->failed > reported)
        printf("\n%" PRIu64 " more failed, and were not shrunk\n", self->failed - reported);
    printf("%s%" PRIu64 " passed, %" PRIu64 " failed\n", self->interrupted ? "Cut short.\n" : "",
           self->passed, self->failed);
    return self->failed                         ? EXIT_FAILED
           : self->passed && !self->interrupted ? EXIT_AS_EXPECTED
                                                : EXIT_UNCHECKED;
}

static int fuzz_main(int argc, char **argv) {
    fuzzer self = {.isa = WC_ISA_COUNT,
                   .seed = 1,
                   .count = 1000,
                   .steps = 8,
                   .most_findings = 3,
                   .folder = "fuzz-findings"};
    self.plan.context = &self;
    const command_option options[] = {
        OPTION("count", "N", "how many programs (1000)", option_count, &self.count),
        OPTION("seed", "N", "the same seed gives the same programs (1)", option_number64, &self.seed),
        OPTION("steps", "N", "their length; a step is an instruction, an access or a branch (8)",
               option_count, &self.steps),
        OPTION("first", "N", "the number of the first program (0)", option_number, &self.first),
        OPTION("isa", "NAME", "gfx1030, gfx1013 or gfx700; by default each in turn", option_isa, &self.isa),
        OPTION("except", "GLOB", "draw no opcode that matches; may be repeated", option_filter, &self.except),
        OPTION("out", "DIR", "where the case files go (fuzz-findings)", option_text, &self.folder),
        OPTION("shrink", "N", "how many failures to shrink and write (3)", option_number,
               &self.most_findings),
        OPTION("shard", "I/N", "only the I-th of N equal parts, from 1", option_shard, &self.shard),
        OPTION("jobs", "N", "worker processes (one for each processor)", option_count, &self.plan.jobs),
        OPTION("timeout", "S", "the longest that one program may take", option_seconds, &self.device.timeout),
        BACKEND_OPTIONS(&self.device),
        {0},
    };
    argument_list rest = parse_arguments(&fuzz_command, options, argc, argv);
    if (rest.count)
        return usage_error(&fuzz_command, "unexpected argument \"%s\"", rest.values[0]);
    if (self.steps > MOST_STEPS)
        return usage_error(&fuzz_command, "--steps is at most %d", MOST_STEPS);
    int code = fuzz(&self);
    free(self.findings);
    return code;
}

const command_info fuzz_command = {
    .name = "fuzz",
    .usage = "[OPTION...]",
    .summary = "Compare a device with the model on random programs, and shrink what fails",
    .description =
        "The programs have modifiers, constants, modes, branches, loops, calls, lane operations, LDS and\n"
        "buffers, in one to four waves, and nothing whose outcome the hardware leaves open. A failure\n"
        "becomes a minimal case file, which `wavecheck run` and `wavecheck explain` take.\n",
    .examples = "wavecheck fuzz\n"
                "wavecheck fuzz --count 20000 --seed 7 --isa gfx700\n"
                "wavecheck fuzz --backend exec:./adapter --except '*_f64'\n",
    .main = fuzz_main,
};
