/* A baseline's compact form, made for version control: sorted, with no times, and with the names folded. */
#include "harness/report/baseline.h"
#include "harness/report/name_patterns.h"
#include "harness/report/output.h"

enum { BASELINE_FORMAT = 1 };

static bool read_names(run_baseline *baseline, const json_document *document) {
    json_t *pattern;
    size_t index;
    json_array_foreach(json_object_get(document->root, "cases"), index, pattern) {
        if (!name_patterns_expand(json_string_value(pattern), baseline->names))
            return document_fail(document, pattern,
                                 "this pattern is malformed, repeats a name, or passes the limit of %d names",
                                 MAX_PATTERN_NAMES);
    }
    return true;
}

static bool read_compact(run_baseline *baseline, const json_document *document) {
    json_t *root = document->root, *known = NULL, *outcome;
    if (!document_check_format(document, BASELINE_FORMAT) ||
        !document_check_keys(document, root, "format backend device driver settings paths known cases") ||
        !document_require(document, root, "known cases") || !results_check_texts(document, root, "paths") ||
        !results_check_texts(document, root, "cases") ||
        !document_get(document, root, "known", JSON_OBJECT, &known) || !read_names(baseline, document))
        return false;
    const char *name;
    json_object_foreach(known, name, outcome) {
        if (!document_check_keys(document, outcome, "status wrong digest") ||
            !results_check_outcome(document, outcome))
            return false;
        if (!json_object_get(baseline->names, name))
            return document_fail(document, outcome, "\"%s\" is not among the \"cases\"", name);
    }
    json_object_update(baseline->known, known);
    json_array_extend(baseline->paths, json_object_get(root, "paths"));
    return true;
}

static bool read_results(run_baseline *baseline, const json_document *document) {
    json_t *runs = json_array();
    bool ok = results_take_runs(document, runs);
    json_t *run = json_array_get(runs, 0), *problem = json_array_get(json_object_get(run, "problems"), 0);
    if (ok && json_array_size(runs) > 1)
        ok = document_fail(document, document->root, "a baseline is one run, but this file holds %zu",
                           json_array_size(runs));
    if (ok && problem)
        ok = document_fail(document, problem, "an incomplete run cannot be a baseline: %s",
                           json_string_value(problem));
    if (ok)
        baseline_absorb(baseline, run);
    json_decref(runs);
    return ok;
}

bool baseline_load(run_baseline *baseline, const char *path, diagnostic *error) {
    json_document document;
    bool ok = results_open(&document, path, error);
    bool compact = json_object_get(document.root, "known") ||
                   json_is_string(json_array_get(json_object_get(document.root, "cases"), 0));
    ok = ok && (compact ? read_compact(baseline, &document) : read_results(baseline, &document));
    document_close(&document);
    return ok;
}

bool baseline_save(const run_baseline *baseline, const json_t *run, const char *path, diagnostic *error) {
    json_t *compact =
        json_pack("{si ss ss ss sO* sO sO so}", "format", BASELINE_FORMAT, "backend", text_at(run, "backend"),
                  "device", text_at(run, "device"), "driver", text_at(run, "driver"), "settings",
                  json_object_get(run, "settings"), "paths", baseline->paths, "known", baseline->known,
                  "cases", name_patterns_fold(baseline->names));
    text_buffer text = {0};
    format_json(compact, JSON_INDENT(1) | JSON_SORT_KEYS, &text);
    bool ok = file_replace(path, text.data, text.length, error);
    text_free(&text);
    json_decref(compact);
    return ok;
}
