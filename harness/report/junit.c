/* junit.xml. It is red just where the gate is: a known failure counts as skipped, an unexpected pass as
 * failed. */
#include "harness/report/output.h"

#include <string.h>

typedef enum junit_outcome {
    JUNIT_PASSED,
    JUNIT_FAILURE,
    JUNIT_ERROR,
    JUNIT_SKIPPED,
    JUNIT_OUTCOME_COUNT
} junit_outcome;

typedef struct junit_suite {
    text_buffer name, body;
    size_t tests, outcomes[JUNIT_OUTCOME_COUNT];
} junit_suite;

/* XML has no way at all to spell most control characters, U+FFFE or U+FFFF. */
static void append_escaped(const char *text, text_buffer *out) {
    for (const char *c = text; *c; c++) {
        bool noncharacter = strncmp(c, "\xef\xbf\xbe", 3) == 0 || strncmp(c, "\xef\xbf\xbf", 3) == 0;
        if (strchr("&<>\"\t\n\r", *c))
            text_format(out, "&#%d;", *c);
        else
            text_append(out, noncharacter || (unsigned char)*c < ' ' ? "?" : c, 1);
        c += noncharacter ? 2 : 0;
    }
}

static void append_attribute(const char *name, const char *value, text_buffer *out) {
    text_format(out, " %s=\"", name);
    append_escaped(value, out);
    text_format(out, "\"");
}

static void describe_evidence(const json_t *result, text_buffer *out) {
    size_t index;
    json_t *mismatch, *word;
    const char *place;
    json_array_foreach(json_object_get(result, "mismatches"), index, mismatch) {
        text_format(out, "MODE %s", text_at(mismatch, "mode"));
        json_t *inputs = json_object_get(mismatch, "inputs");
        json_object_foreach(inputs, place, word)
            text_format(out, " %s=%s", place, text_at(inputs, place));
        text_format(out, ": %s is %s, expected %s (%s)\n", text_at(mismatch, "output"),
                    text_at(mismatch, "actual"), text_at(mismatch, "expected"), text_at(mismatch, "origin"));
    }
    text_format(out, "%s", text_at(result, "rerun"));
}

static void add_test(junit_suite *suite, const json_t *result, junit_outcome outcome) {
    static const char *const tags[JUNIT_OUTCOME_COUNT] = {NULL, "failure", "error", "skipped"};
    text_buffer *out = &suite->body;
    suite->tests++;
    suite->outcomes[outcome]++;
    text_format(out, "  <testcase");
    append_attribute("name", text_at(result, "name"), out);
    append_attribute("classname", suite->name.data, out);
    text_format(out, " time=\"%.6f\"", json_number_value(json_object_get(result, "seconds")));
    if (outcome == JUNIT_PASSED) {
        text_format(out, "/>\n");
        return;
    }
    text_buffer message = {0}, evidence = {0};
    result_describe(result, &message);
    describe_evidence(result, &evidence);
    text_format(out, "><%s", tags[outcome]);
    append_attribute("message", message.data, out);
    if (outcome != JUNIT_SKIPPED)
        append_attribute("type", text_at(result, "status"), out);
    text_format(out, ">");
    append_escaped(evidence.data, out);
    text_format(out, "</%s></testcase>\n", tags[outcome]);
    text_free(&message);
    text_free(&evidence);
}

static void add_absence(junit_suite *suite, const char *name, const char *why, junit_outcome outcome) {
    json_t *result = json_pack("{ss ss ss}", "name", name, "status", "Missing", "message", why);
    add_test(suite, result, outcome);
    json_decref(result);
}

static junit_outcome outcome_of(const json_t *result) {
    case_verdict verdict = result_verdict(result);
    if (!result_is_unexpected(result))
        return verdict == VERDICT_PASS ? JUNIT_PASSED : JUNIT_SKIPPED;
    return verdict == VERDICT_CRASH || verdict == VERDICT_TIMEOUT ? JUNIT_ERROR : JUNIT_FAILURE;
}

static void append_suite(const json_t *run, text_buffer *out) {
    junit_suite suite = {0};
    results_describe_device(run, &suite.name);
    size_t index;
    json_t *item;
    json_array_foreach(json_object_get(run, "cases"), index, item)
        add_test(&suite, item, outcome_of(item));
    json_array_foreach(results_missing(run), index, item)
        add_absence(&suite, json_string_value(item), "the baseline has this case", JUNIT_FAILURE);
    json_array_foreach(json_object_get(run, "problems"), index, item)
        add_absence(&suite, "(incomplete run)", json_string_value(item), JUNIT_ERROR);

    text_format(out, " <testsuite");
    append_attribute("name", suite.name.data, out);
    text_format(
        out,
        " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.6f\">\n%s </testsuite>\n",
        suite.tests, suite.outcomes[JUNIT_FAILURE], suite.outcomes[JUNIT_ERROR],
        suite.outcomes[JUNIT_SKIPPED], json_number_value(json_object_get(run, "seconds")),
        text_string(&suite.body));
    text_free(&suite.name);
    text_free(&suite.body);
}

void format_junit(json_t *runs, text_buffer *out) {
    text_format(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"wavecheck\">\n");
    for (size_t i = 0; i < json_array_size(runs); i++)
        append_suite(json_array_get(runs, i), out);
    text_format(out, "</testsuites>\n");
}
