/* Results from a file. Keys that this release does not know are kept and passed on. */
#include "harness/report/output.h"
#include "harness/report/results.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { MAX_SHARDS = 1 << 20 };

/* Blanks all but the page's JSON, and keeps the lines, so that a complaint names the right one. */
static void keep_embedded_results(text_buffer *page) {
    char *start = page->data ? strstr(page->data, PAGE_RESULTS_TAG) : NULL;
    if (!start)
        return;
    start += strlen(PAGE_RESULTS_TAG);
    for (char *c = page->data; c < start; c++)
        if (*c != '\n')
            *c = ' ';
    page->length = (size_t)(strchrnul(start, '<') - page->data);
    page->data[page->length] = '\0';
}

bool results_open(json_document *document, const char *path, diagnostic *error) {
    static char in_folder[PATH_MAX];
    if (is_folder(path)) {
        snprintf(in_folder, sizeof in_folder, "%s/results.json", path);
        path = in_folder;
    }
    *document = (json_document){0};
    if (!file_read(path, RESULTS_MAX_FILE_BYTES, &document->source, error))
        return false;
    keep_embedded_results(&document->source);
    return document_parse(document, path, document->source, error);
}

bool results_check_outcome(const json_document *document, const json_t *result) {
    unsigned verdict;
    json_t *unused;
    return document_require(document, result, "status") &&
           document_get_choice(document, result, "status", verdict_names + VERDICT_PASS,
                               VERDICT_COUNT - VERDICT_PASS, &verdict) &&
           document_get(document, result, "wrong", JSON_INTEGER, &unused) &&
           document_get(document, result, "digest", JSON_STRING, &unused);
}

bool results_check_texts(const json_document *document, const json_t *object, const char *key) {
    json_t *list = NULL, *item;
    size_t index;
    if (!document_get(document, object, key, JSON_ARRAY, &list))
        return false;
    json_array_foreach(list, index, item) {
        if (!json_is_string(item))
            return document_fail(document, item, "\"%s\" must be a list of strings", key);
    }
    return true;
}

static bool check_shard(const json_document *document, const json_t *shard) {
    uint32_t index, count;
    return !shard || (document_require(document, shard, "index count selection") &&
                      document_get_number(document, shard, "count", 1, MAX_SHARDS, &count) &&
                      document_get_number(document, shard, "index", 1, count, &index));
}

static bool check_cases_of(const json_document *document, const json_t *run) {
    json_t *cases = NULL, *result;
    size_t index;
    const char *name;
    if (!document_get(document, run, "cases", JSON_ARRAY, &cases))
        return false;
    json_array_foreach(cases, index, result) {
        if (!document_require(document, result, "name") ||
            !document_get_string(document, result, "name", &name) || !results_check_outcome(document, result))
            return false;
    }
    return true;
}

static bool check_run(const json_document *document, const json_t *run) {
    static const char *const texts[] = {"wavecheck", "started", "backend", "device", "driver"};
    const char *text;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (!document_require(document, run, texts[i]) ||
            !document_get_string(document, run, texts[i], &text))
            return false;
    return document_require(document, run, "problems cases paths filters") &&
           results_check_texts(document, run, "problems") && results_check_texts(document, run, "paths") &&
           results_check_texts(document, run, "filters") &&
           results_check_texts(document, json_object_get(run, "baseline"), "missing") &&
           check_shard(document, json_object_get(run, "shard")) && check_cases_of(document, run);
}

bool results_take_runs(const json_document *document, json_t *runs) {
    if (!document_check_format(document, RESULTS_FORMAT))
        return false;
    const json_t *several = json_object_get(document->root, "runs");
    size_t count = json_array_size(several);
    if (!json_object_get(count ? json_array_get(several, 0) : document->root, "started"))
        return document_fail(document, document->root,
                             "these are not results; `wavecheck run --out DIR` writes those");
    for (size_t i = 0; i == 0 || i < count; i++) {
        json_t *run = count ? json_array_get(several, i) : document->root;
        if (!check_run(document, run))
            return false;
        json_array_append(runs, run);
    }
    return true;
}
