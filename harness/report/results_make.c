/* From a run to its JSON. */
#include "harness/report/results.h"
#include "harness/run/describe.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* These keep the page small enough to send, whatever fails. `explain` shows the rest. */
enum { MANY_FAILURES = 1000, MISMATCHES_AMONG_MANY = 2, MOST_INPUTS = 24, MOST_CODE_BYTES = 2000 };

/* Paths and other programs' messages may hold any bytes, but JSON only UTF-8. */
static json_t *json_text(const char *text) {
    json_t *string = json_string(text);
    if (string)
        return string;
    char *copy = must_have(strdup(text));
    for (char *c = copy; *c; c++)
        if (*c & 0x80)
            *c = '?';
    string = json_string(copy);
    free(copy);
    return string;
}

/* What is empty or zero is left out. */
static void set_text(json_t *object, const char *key, const char *text) {
    if (text && *text)
        json_object_set_new(object, key, json_text(text));
}

static void set_count(json_t *object, const char *key, uint64_t count) {
    if (count)
        json_object_set_new(object, key, json_integer((json_int_t)count));
}

static void set_and_free(json_t *object, const char *key, text_buffer *text) {
    set_text(object, key, text->data);
    text_free(text);
}

static json_t *json_seconds(double seconds) {
    return json_real(round(seconds * 1e6) / 1e6);
}

static json_t *json_hex(uint64_t bits, int digits) {
    return json_sprintf("%0*" PRIx64, digits, bits);
}

static json_t *json_origins(const uint64_t counts[ORIGIN_COUNT]) {
    json_t *object = json_object();
    for (origin_kind origin = 0; origin < ORIGIN_COUNT; origin++)
        set_count(object, origin_kind_names[origin], counts[origin]);
    return object;
}

/* A shipped file goes by the same name wherever wavecheck is installed. */
static json_t *json_path(const char *path, const char *shipped) {
    size_t length = shipped ? strlen(shipped) : 0;
    return json_text(length && strncmp(path, shipped, length) == 0 && path[length] == '/' ? path + length + 1
                                                                                          : path);
}

static json_t *json_operands(const test_case *test, const value_mismatch *mismatch) {
    uint32_t *inputs = allocate(test->input_count + 1, sizeof *inputs);
    run_inputs(&test->runs[mismatch->run], mismatch->row, 1, inputs);
    json_t *operands = json_object();
    for (size_t i = 0; i < test->input_count && i < MOST_INPUTS; i++)
        json_object_set_new(operands, name_of_place(test->inputs[i]).text, json_hex(inputs[i], 8));
    free(inputs);
    return operands;
}

static json_t *json_mismatch(const test_case *test, const value_mismatch *mismatch) {
    static const char *const float_types[TYPE_COUNT] = {
        [TYPE_F16] = "f16", [TYPE_PK_F16] = "pk_f16", [TYPE_F32] = "f32", [TYPE_F64] = "f64"};
    isa_type type = mismatch->type;
    bool wide = type >= TYPE_B64;
    int digits = wide ? 16 : 8;
    json_t *object =
        json_pack("{so sI so ss so so}", "mode", json_sprintf("0x%03x", mismatch->mode), "row",
                  (json_int_t)mismatch->row + 1, "inputs", json_operands(test, mismatch), "output",
                  name_of_place(test->outputs[mismatch->output]).text, "expected",
                  json_hex(mismatch->expected, digits), "actual", json_hex(mismatch->actual, digits));
    uint64_t left_out = ~mismatch->compared & (wide ? UINT64_MAX : UINT32_MAX);
    if (left_out)
        json_object_set_new(object, "left_out", json_hex(left_out, digits));
    set_text(object, "type", float_types[type]);
    set_text(object, "expected_as", float_class(type, mismatch->expected));
    set_text(object, "actual_as",
             mismatch->unwritten ? "never written" : float_class(type, mismatch->actual));
    text_buffer origin = {0};
    describe_origin(mismatch->origin, &origin);
    set_and_free(object, "origin", &origin);
    return object;
}

static void add_failure(json_t *object, const run_summary *run, size_t index) {
    const test_case *test = &run->cases[index];
    const case_result *result = &run->results[index];
    text_buffer text = {0};
    case_describe_code(test, "\n", &text);
    char *cut = text.length > MOST_CODE_BYTES ? strchr(text.data + MOST_CODE_BYTES, '\n') : NULL;
    if (cut) {
        text.length = (size_t)(cut - text.data);
        text_format(&text, "\n...");
    }
    set_and_free(object, "code", &text);
    describe_rerun(run, test, &text);
    set_and_free(object, "rerun", &text);

    size_t most = run->verdicts[VERDICT_FAIL] > MANY_FAILURES ? MISMATCHES_AMONG_MANY : KEPT_MISMATCHES;
    json_t *mismatches = json_array();
    for (size_t i = 0; i < result->mismatch_count && i < most; i++)
        json_array_append_new(mismatches, json_mismatch(test, &result->mismatches[i]));
    json_object_set_new(object, "mismatches", mismatches);
}

static void add_details(json_t *object, const run_summary *run, size_t index) {
    isa_opcode opcode = case_opcode(&run->cases[index]);
    json_object_set_new(object, "seconds", json_seconds(run->results[index].seconds));
    set_text(object, "isa", wc_isa_name(run->cases[index].target.isa));
    set_text(object, "opcode", opcode < OP_COUNT ? isa_opcodes[opcode].mnemonic : NULL);
    if (is_failure(run->results[index].verdict))
        add_failure(object, run, index);
}

json_t *result_in_brief(const run_summary *run, size_t index) {
    const case_result *result = &run->results[index];
    json_t *object = json_pack("{so ss}", "name", json_text(run->cases[index].name), "status",
                               verdict_names[result->verdict]);
    if (over_origins(result->wrong)) {
        set_count(object, "wrong", over_origins(result->wrong));
        json_object_set_new(object, "digest", json_hex(result->digest, 16));
    }
    return object;
}

static json_t *json_result(const run_summary *run, size_t index, const char *shipped) {
    const case_result *result = &run->results[index];
    json_t *object = result_in_brief(run, index);
    set_text(object, "message", result->message);
    if (run->cases[index].path)
        json_object_set_new(object, "file", json_path(run->cases[index].path, shipped));
    json_object_set_new(object, "values", json_origins(result->checked));
    if (over_origins(result->wrong))
        json_object_set_new(object, "wrong_values", json_origins(result->wrong));
    set_count(object, "bits_left_out", result->bits_left_out);
    set_count(object, "values_left_out", result->values_left_out);
    return object;
}

static void add_vulkan_identity(json_t *results, const backend_identity *identity) {
    uint32_t api = identity->api_version;
    if (!api)
        return;
    json_t *vulkan = json_pack(
        "{so}", "version", json_sprintf("%u.%u.%u", (api >> 22) & 0x7f, (api >> 12) & 0x3ff, api & 0xfff));
    set_count(vulkan, "vendor_id", identity->vendor_id);
    set_count(vulkan, "device_id", identity->device_id);
    set_count(vulkan, "driver_version", identity->driver_version);
    set_count(vulkan, "subgroup_size", identity->subgroup_size);
    set_count(vulkan, "shared_bytes", identity->profile.shared_bytes);
    set_count(vulkan, "features", identity->profile.features);
    json_object_set_new(results, "vulkan", vulkan);
}

void describe_settings(const backend_options *options, text_buffer *out) {
    if (options->host_lowerings)
        text_format(out, " --lowering host");
    if (options->profile_path)
        text_format(out, " --profile");
    for (wc_pass pass = 0; pass < WC_PASS_COUNT; pass++)
        if (options->disabled_passes >> pass & 1)
            text_format(out, " --disable-pass %s", wc_pass_name(pass));
}

static void add_settings(json_t *results, const backend_options *options) {
    text_buffer text = {0};
    describe_settings(options, &text);
    set_text(results, "settings", text.data ? text.data + 1 : NULL);
    text_free(&text);
}

static void add_selection(json_t *results, const case_selection *selection, const char *shipped) {
    json_t *paths = json_array(), *filters = json_array();
    for (size_t i = 0; i < selection->path_count; i++)
        json_array_append_new(paths, json_path(selection->paths[i], shipped));
    for (size_t i = 0; i < selection->filter_count; i++)
        json_array_append_new(filters, json_text(selection->filters[i]));
    json_object_set_new(results, "paths", paths);
    json_object_set_new(results, "filters", filters);
}

void results_add_problem(json_t *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json_array_append_new(json_object_get(run, "problems"), json_vsprintf(format, arguments));
    va_end(arguments);
    json_object_set_new(run, "complete", json_false());
}

json_t *results_of_run(const run_summary *run, bool detailed) {
    char started[32];
    time_t start = time(NULL) - (time_t)run->seconds;
    strftime(started, sizeof started, "%FT%TZ", gmtime(&start));
    json_t *results =
        json_pack("{si ss sb s[] ss so so so so}", "format", RESULTS_FORMAT, "wavecheck", WC_VERSION,
                  "complete", true, "problems", "started", started, "seconds", json_seconds(run->seconds),
                  "backend", json_text(run->identity.kind), "device", json_text(run->identity.device),
                  "driver", json_text(run->identity.driver));
    const char *shipped = data_folder(&(diagnostic){0});
    add_vulkan_identity(results, &run->identity);
    add_settings(results, run->options);
    add_selection(results, run->selection, shipped);

    json_t *cases = json_array();
    for (size_t i = 0; i < run->count; i++) {
        if (run->results[i].verdict == VERDICT_NOT_RUN)
            continue;
        json_t *result = json_result(run, i, shipped);
        if (detailed)
            add_details(result, run, i);
        json_array_append_new(cases, result);
    }
    if (run->incomplete)
        results_add_problem(results, "The run stopped after %zu of %zu cases", json_array_size(cases),
                            run->count);
    json_object_set_new(results, "cases", cases);
    return results;
}
