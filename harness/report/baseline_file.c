/* A baseline's compact form, made for version control: sorted, with no times, and with the names folded. */
#include "harness/report/baseline.h"
#include "harness/report/name_patterns.h"
#include "harness/report/output.h"

enum { BASELINE_FORMAT = 1 };

static bool read_names(run_baseline *baseline, const json_document *document, const json_t *cases,
                       const char *file) {
    if (!results_check_texts(document, cases, file))
        return false;
    json_t *names = json_array(), *file_name = json_string(file), *item;
    size_t index;
    bool ok = true;
    json_array_foreach(json_object_get(cases, file), index, item) {
        ok = ok && (name_patterns_expand(json_string_value(item), names) ||
                    document_fail(document, item, "this pattern is malformed, or spells over %d names",
                                  MAX_PATTERN_NAMES));
    }
    json_array_foreach(names, index, item)
        json_object_set(baseline->files, json_string_value(item), file_name);
    json_decref(file_name);
    json_decref(names);
    return ok && (json_object_size(baseline->files) <= MAX_PATTERN_NAMES ||
                  document_fail(document, cases, "a baseline may hold up to %d cases", MAX_PATTERN_NAMES));
}

static bool read_compact(run_baseline *baseline, const json_document *document) {
    json_t *root = document->root, *cases = NULL, *known = NULL, *value;
    if (!document_check_format(document, BASELINE_FORMAT) ||
        !document_check_keys(document, root, "format backend device driver settings paths known cases") ||
        !document_require(document, root, "known cases") || !results_check_texts(document, root, "paths") ||
        !document_get(document, root, "known", JSON_OBJECT, &known) ||
        !document_get(document, root, "cases", JSON_OBJECT, &cases))
        return false;
    const char *key;
    json_object_foreach(cases, key, value) {
        if (!read_names(baseline, document, cases, key))
            return false;
    }
    json_object_foreach(known, key, value) {
        if (!document_check_keys(document, value, "status wrong digest") ||
            !results_check_outcome(document, value))
            return false;
        if (!json_object_get(baseline->files, key))
            return document_fail(document, value, "\"%s\" is not among the \"cases\"", key);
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
    bool compact =
        json_object_get(document.root, "known") || json_is_object(json_object_get(document.root, "cases"));
    ok = ok && (compact ? read_compact(baseline, &document) : read_results(baseline, &document));
    document_close(&document);
    return ok;
}

static json_t *patterns_by_file(const run_baseline *baseline) {
    json_t *by_file = json_object(), *value;
    const char *key;
    json_object_foreach(baseline->files, key, value) {
        const char *file = json_string_value(value);
        if (!json_object_get(by_file, file))
            json_object_set_new(by_file, file, json_array());
        json_array_append_new(json_object_get(by_file, file), json_string(key));
    }
    json_object_foreach(by_file, key, value)
        json_object_set_new(by_file, key, name_patterns_fold(value));
    return by_file;
}

bool baseline_save(const run_baseline *baseline, const json_t *run, const char *path, diagnostic *error) {
    json_t *compact =
        json_pack("{si ss ss ss sO* sO sO so}", "format", BASELINE_FORMAT, "backend", text_at(run, "backend"),
                  "device", text_at(run, "device"), "driver", text_at(run, "driver"), "settings",
                  json_object_get(run, "settings"), "paths", baseline->paths, "known", baseline->known,
                  "cases", patterns_by_file(baseline));
    text_buffer text = {0};
    format_json(compact, JSON_INDENT(1) | JSON_SORT_KEYS, &text);
    bool ok = file_replace(path, text.data, text.length, error);
    text_free(&text);
    json_decref(compact);
    return ok;
}
