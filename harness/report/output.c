#include "harness/report/output.h"

static int append_bytes(const char *bytes, size_t size, void *out) {
    text_append(out, bytes, size);
    return 0;
}

void format_json(const json_t *value, size_t flags, text_buffer *out) {
    json_dump_callback(value, append_bytes, out, flags | JSON_REAL_PRECISION(12));
    text_format(out, "\n");
}

void format_results(json_t *runs, size_t flags, text_buffer *out) {
    json_t *several =
        json_pack("{si ss sO}", "format", RESULTS_FORMAT, "wavecheck", WC_VERSION, "runs", runs);
    format_json(json_array_size(runs) == 1 ? json_array_get(runs, 0) : several, flags, out);
    json_decref(several);
}

static void format_indented(json_t *runs, text_buffer *out) {
    format_results(runs, JSON_INDENT(1), out);
}

bool output_write(const char *folder, json_t *runs, diagnostic *error) {
    /* results.json comes first: the others can be made again from it. */
    static const struct {
        const char *name;
        output_format *format;
    } files[] = {{"results.json", format_indented},
                 {"results.csv", format_csv},
                 {"junit.xml", format_junit},
                 {"report.html", format_page}};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(files); i++) {
        text_buffer path = {0}, contents = {0};
        text_format(&path, "%s/%s", folder, files[i].name);
        files[i].format(runs, &contents);
        ok = file_replace(path.data, contents.data, contents.length, error);
        text_free(&contents);
        text_free(&path);
    }
    return ok;
}
