/* results.csv, in deqp-runner's form: name,Status,seconds. */
#include "harness/report/output.h"

#include <string.h>

static void append_field(const char *text, text_buffer *out) {
    /* A spreadsheet would run such a field as a formula, unless an apostrophe comes first. */
    const char *first = text + strspn(text, " ");
    bool formula = *first && strchr("=+-@\t\r", *first);
    bool quoted = strpbrk(text, ",;\"\t\r\n");
    text_format(out, "%s%s", quoted ? "\"" : "", formula ? "'" : "");
    for (const char *c = text; *c; c++)
        text_append(out, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    text_format(out, "%s", quoted ? "\"" : "");
}

static void append_row(const char *prefix, const char *name, const char *status, double seconds,
                       text_buffer *out) {
    text_buffer field = {0};
    text_format(&field, "%s%s", prefix, name);
    append_field(field.data, out);
    text_format(out, ",%s,%.6f\n", status, seconds);
    text_free(&field);
}

static const char *status_of(const json_t *result) {
    switch (result_standing_of(result)) {
    case STANDING_KNOWN: return "ExpectedFail";
    case STANDING_FIXED: return "UnexpectedPass";
    default: return verdict_names[result_verdict(result)];
    }
}

static void append_run(const json_t *run, const char *prefix, text_buffer *out) {
    size_t index;
    json_t *item;
    json_array_foreach(json_object_get(run, "cases"), index, item)
        append_row(prefix, text_at(item, "name"), status_of(item),
                   json_number_value(json_object_get(item, "seconds")), out);
    json_array_foreach(results_missing(run), index, item)
        append_row(prefix, json_string_value(item), "Missing", 0, out);
    if (json_array_size(json_object_get(run, "problems")) > 0)
        append_row(prefix, "(incomplete run)", "Missing", 0, out);
}

void format_csv(json_t *runs, text_buffer *out) {
    size_t index;
    json_t *run;
    json_array_foreach(runs, index, run) {
        text_buffer prefix = {0};
        if (json_array_size(runs) > 1) {
            results_describe_device(run, &prefix);
            text_format(&prefix, ": ");
        }
        append_run(run, text_string(&prefix), out);
        text_free(&prefix);
    }
}
