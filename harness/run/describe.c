#include "harness/run/describe.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_CODE_LINES = 10, MOST_OPERANDS = 12, LABEL_WIDTH = 18 };

const char *const verdict_names[VERDICT_COUNT] = {"NotRun",  "Pass",        "Fail", "Crash",
                                                  "Timeout", "Unsupported", "Skip", "Flake"};

typedef struct float_fields {
    unsigned exponent_bits, fraction_bits; /* both 0 if it is no float */
    bool negative;
    uint64_t exponent, fraction;
} float_fields;

static float_fields fields_of(isa_type type, uint64_t bits) {
    unsigned exponent_bits = type == TYPE_F16 ? 5 : type == TYPE_F32 ? 8 : type == TYPE_F64 ? 11 : 0;
    unsigned fraction_bits = type == TYPE_F16 ? 10 : type == TYPE_F32 ? 23 : type == TYPE_F64 ? 52 : 0;
    return (float_fields){exponent_bits, fraction_bits, bits >> (exponent_bits + fraction_bits) & 1,
                          bits >> fraction_bits & ((1U << exponent_bits) - 1),
                          bits & ((1ULL << fraction_bits) - 1)};
}

const char *float_class(isa_type type, uint64_t bits) {
    float_fields value = fields_of(type, bits);
    if (value.fraction_bits == 0)
        return NULL;
    if (value.exponent == 0)
        return value.fraction ? "denormal" : value.negative ? "-0" : "+0";
    if (value.exponent != (1U << value.exponent_bits) - 1)
        return "normal";
    if (value.fraction == 0)
        return value.negative ? "-infinity" : "+infinity";
    return value.fraction >> (value.fraction_bits - 1) ? "quiet NaN" : "signalling NaN";
}

static void describe_float(isa_type type, uint64_t bits, text_buffer *out) {
    float_fields value = fields_of(type, bits);
    text_format(out, "  sign %c  exponent %0*" PRIx64 "  fraction %0*" PRIx64 "  %s",
                value.negative ? '-' : '+', (int)howmany(value.exponent_bits, 4), value.exponent,
                (int)howmany(value.fraction_bits, 4), value.fraction, float_class(type, bits));
}

void describe_value(isa_type type, uint64_t bits, text_buffer *out) {
    text_format(out, "%0*" PRIx64, type >= TYPE_B64 ? 16 : 8, bits);
    if (type == TYPE_PK_F16) {
        describe_float(TYPE_F16, bits >> 16, out);
        text_format(out, "  |");
        describe_float(TYPE_F16, bits, out);
    } else if (isa_is_float(type)) {
        describe_float(type, bits, out);
    }
}

void describe_origin(const value_origin *origin, text_buffer *out) {
    text_format(out, "%s", origin_kind_names[origin->kind]);
    const char *details[] = {origin->chip, origin->evidence, origin->source, origin->driver, origin->date},
               *separator = ": ";
    for (size_t i = 0; i < COUNT_OF(details); i++) {
        if (details[i]) {
            text_format(out, "%s%s", separator, details[i]);
            separator = ", ";
        }
    }
    if (origin->assumed)
        text_format(out, " (assumed: %s)", origin->assumed);
}

static void start_line(case_place place, isa_type type, const char *suffix, text_buffer *out) {
    char label[64];
    if (type < TYPE_B64)
        snprintf(label, sizeof label, "%s%s", name_of_place(place).text, suffix);
    else
        snprintf(label, sizeof label, "%s:%s%s", name_of_place(place_after(place, 1)).text,
                 name_of_place(place).text, suffix);
    text_format(out, "    %-*s ", LABEL_WIDTH, label);
}

static void describe_operands(const test_case *test, const value_mismatch *mismatch, text_buffer *out) {
    uint32_t *inputs = allocate(test->input_count, sizeof *inputs);
    run_inputs(&test->runs[mismatch->run], mismatch->row, 1, inputs);
    size_t next = 0;
    for (size_t shown = 0; shown < MOST_OPERANDS && next < test->input_count; shown++) {
        isa_type type = case_input_type(test, next);
        start_line(test->inputs[next], type, "", out);
        uint64_t bits = inputs[next++];
        if (type >= TYPE_B64)
            bits |= (uint64_t)inputs[next++] << 32;
        describe_value(type, bits, out);
        text_format(out, "\n");
    }
    if (next < test->input_count)
        text_format(out, "    ... and %zu more inputs\n", test->input_count - next);
    free(inputs);
}

void describe_mismatch(const test_case *test, const value_mismatch *mismatch, text_buffer *out) {
    text_format(out, "  mode 0x%03x, run %u, row %u", mismatch->mode, mismatch->run + 1, mismatch->row + 1);
    if (test->scope == SCOPE_WAVE)
        text_format(out, " (wave %u, lane %u)", mismatch->row / test->target.wave_size,
                    mismatch->row % test->target.wave_size);
    text_format(out, "\n");
    describe_operands(test, mismatch, out);
    case_place place = test->outputs[mismatch->output];
    start_line(place, mismatch->type, " expected", out);
    describe_value(mismatch->type, mismatch->expected, out);
    text_format(out, "\n");
    start_line(place, mismatch->type, " actual", out);
    if (mismatch->unwritten)
        text_format(out, "never written");
    else
        describe_value(mismatch->type, mismatch->actual, out);
    bool wide = mismatch->type >= TYPE_B64;
    if (mismatch->compared != (wide ? UINT64_MAX : UINT32_MAX))
        text_format(out, "\n    %-*s %0*" PRIx64, LABEL_WIDTH, "bits compared", wide ? 16 : 8,
                    mismatch->compared);
    text_format(out, "\n    %-*s ", LABEL_WIDTH, "origin");
    describe_origin(mismatch->origin, out);
    text_format(out, "\n");
}

static void add_option(const char *name, const char *value, text_buffer *out) {
    if (!value)
        return;
    text_format(out, " --%s ", name);
    text_shell_word(out, value);
}

void describe_rerun(const run_summary *run, const test_case *test, text_buffer *out) {
    text_shell_word(out, program_invocation_name);
    text_format(out, " run");
    if (test->path && (!run->selection || run->selection->path_count)) {
        text_format(out, *test->path == '-' ? " ./" : " ");
        text_shell_word(out, test->path);
    }
    text_buffer glob = {0};
    for (const char *c = test->name; *c; c++)
        text_format(&glob, "%s%c", strchr("*?[\\", *c) ? "\\" : "", *c);
    add_option("filter", glob.data, out);
    text_free(&glob);
    const backend_options *options = run->options;
    add_option("backend", options->backend, out);
    add_option("device", options->device, out);
    add_option("profile", options->profile_path, out);
    add_option("lowering", options->host_lowerings ? "host" : NULL, out);
    for (wc_pass pass = 0; pass < WC_PASS_COUNT; pass++)
        add_option("disable-pass", options->disabled_passes >> pass & 1 ? wc_pass_name(pass) : NULL, out);
    if (options->timeout > 0)
        text_format(out, " --timeout %g", options->timeout);
}

static void describe_code(const test_case *test, text_buffer *out) {
    text_buffer code = {0};
    case_describe_code(test, "\n", &code);
    size_t lines = 0;
    for (char *rest = code.data; rest; lines++) {
        const char *line = strsep(&rest, "\n");
        if (lines < MOST_CODE_LINES)
            text_format(out, "    %s\n", line);
    }
    if (lines > MOST_CODE_LINES)
        text_format(out, "    ... and %zu more lines\n", lines - MOST_CODE_LINES);
    text_free(&code);
}

void describe_verdict(const test_case *test, const case_result *result, text_buffer *out) {
    text_format(out, "%s: %s", verdict_names[result->verdict], test->name);
    if (*result->message)
        text_format(out, ": %s", result->message);
    if (over_origins(result->wrong))
        text_format(out, "%s %" PRIu64 " of %" PRIu64 " values differ", *result->message ? ";" : ":",
                    over_origins(result->wrong), over_origins(result->checked));
    text_format(out, "\n");
}

void describe_failure(const run_summary *run, size_t index, size_t most, text_buffer *out) {
    const test_case *test = &run->cases[index];
    const case_result *result = &run->results[index];
    describe_verdict(test, result, out);
    text_format(out, "  %s, wave%u\n", wc_isa_name(test->target.isa), test->target.wave_size);
    describe_code(test, out);
    uint64_t shown = 0;
    for (size_t i = 0; i < MIN(most, result->mismatch_count); i++) {
        const value_mismatch *mismatch = &result->mismatches[i];
        describe_mismatch(test, mismatch, out);
        uint64_t wrong_bits = mismatch->unwritten
                                  ? mismatch->compared
                                  : (mismatch->expected ^ mismatch->actual) & mismatch->compared;
        shown += ((uint32_t)wrong_bits != 0) + (wrong_bits >> 32 != 0);
    }
    if (over_origins(result->wrong) > shown)
        text_format(out, "  ... and %" PRIu64 " more\n", over_origins(result->wrong) - shown);
    text_format(out, "  rerun: ");
    describe_rerun(run, test, out);
    text_format(out, "\n");
}
