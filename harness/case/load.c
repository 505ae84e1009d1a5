/* Finds the files, and picks the cases. */
#include "harness/case/loader.h"

#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* A file with none of `needles` in its text or its path is not worth parsing. */
typedef struct text_search {
    const char *const *needles;
    size_t count;
} text_search;

bool name_matches(const char *glob, const char *name) {
    for (const char *rest = name;; rest++) {
        if (fnmatch(glob, rest, 0) == 0)
            return true;
        if (!(rest = strchr(rest, '/')))
            return false;
    }
}

const json_document *loader_document(const case_loader *loader) {
    return loader->document;
}

memory_pool *loader_pool(case_loader *loader) {
    return &loader->list->pool;
}

bool loader_wants(const case_loader *loader, const char *name) {
    char full[2 * CASE_MAX_NAME_BYTES + 2];
    snprintf(full, sizeof full, "%s%s%s", loader->group ? loader->group : "", loader->group ? "/" : "", name);
    for (size_t i = 0; i < loader->selection->filter_count; i++)
        if (name_matches(loader->selection->filters[i], full))
            return true;
    return loader->selection->filter_count == 0;
}

bool loader_may_want(const case_loader *loader, const char *start) {
    for (size_t i = 0; i < loader->selection->filter_count; i++) {
        const char *glob = loader->selection->filters[i];
        size_t plain = strcspn(glob, "*?[\\");
        for (const char *rest = start; rest; rest = strchr(rest, '/') ? strchr(rest, '/') + 1 : NULL)
            if (strncmp(glob, rest, strnlen(rest, plain)) == 0)
                return true;
    }
    return loader->selection->filter_count == 0 || loader->group;
}

static bool is_printable(const char *name) {
    for (const char *c = name; *c; c++)
        if (iscntrl((unsigned char)*c))
            return false;
    return true;
}

bool loader_add(case_loader *loader, const json_t *at, const test_case *test) {
    case_list *list = loader->list;
    const char *name =
        loader->group ? pool_format(&list->pool, "%s/%s", loader->group, test->name) : test->name;
    if (!*test->name || strlen(name) > CASE_MAX_NAME_BYTES || !is_printable(name))
        return loader_fail(loader, at, "a name takes from 1 to %d bytes, and no control character",
                           CASE_MAX_NAME_BYTES);
    const json_t *earlier = json_object_get(loader->names, name);
    if (earlier)
        return loader_fail(loader, at, "duplicate name \"%s\": a case in %s has it already", name,
                           list->cases[json_integer_value(earlier)].path);
    if (json_object_set_new(loader->names, name, json_integer((json_int_t)list->count)) != 0)
        return loader_fail(loader, at, "the case needs a \"name\", since its file's name is not UTF-8");
    test_case *added = &APPEND(list->cases, list->count);
    *added = *test;
    added->name = name;
    added->path = loader->path;
    return true;
}

const json_document *loader_open(case_loader *loader, const char *path, text_buffer source) {
    json_document *document = allocate(1, sizeof *document);
    APPEND(loader->documents, loader->document_count) = document;
    json_t *checked;
    bool ok = document_parse(document, pool_format(&loader->list->pool, "%s", path), source, loader->error) &&
              document_check_format(document, CASE_FORMAT) &&
              document_check_keys(document, document->root, FILE_KEYS) &&
              document_get(document, document->root, "cases", JSON_ARRAY, &checked) &&
              document_get(document, document->root, "origins", JSON_OBJECT, &checked) &&
              document_get(document, document->root, "mode_sets", JSON_OBJECT, &checked) &&
              document_get(document, document->root, "operand_sets", JSON_OBJECT, &checked);
    return ok ? document : NULL;
}

static bool read_listed_case(case_loader *loader, json_t *node) {
    if (!document_check_keys(loader->document, node, CASE_KEYS))
        return false;
    json_t *fields = must_have(json_copy(loader->document->root));
    json_object_del(fields, "name");
    json_object_update(fields, node);
    bool ok = document_require(loader->document, node, "name") && read_case(loader, node, fields);
    json_decref(fields);
    return ok;
}

static bool read_document(case_loader *loader) {
    json_t *root = loader->document->root, *suites = json_object_get(root, "suites"),
           *cases = json_object_get(root, "cases");
    loader->path = loader->document->path;
    loader->group = NULL;
    if (!read_string(loader, root, "group", &loader->group) || (suites && !suite_expand(loader, suites)))
        return false;
    for (size_t i = 0; i < json_array_size(cases); i++)
        if (!read_listed_case(loader, json_array_get(cases, i)))
            return false;
    bool defines = json_object_get(root, "operand_sets") || json_object_get(root, "mode_sets") ||
                   json_object_get(root, "origins");
    bool has_case =
        json_object_get(root, "code") || json_object_get(root, "words") || json_object_get(root, "runs");
    return suites || cases || (defines && !has_case) || read_case(loader, root, root);
}

static void close_document(json_document *document) {
    document_close(document);
    free(document);
}

/* Results, baselines and profiles may well lie among the cases of a folder. */
static bool is_stray_output(const case_loader *loader, const char *path, const json_t *root) {
    for (size_t i = 0; i < loader->selection->path_count; i++)
        if (strcmp(loader->selection->paths[i], path) == 0)
            return false;
    return json_object_get(root, "wavecheck") || json_object_get(root, "driver");
}

static bool load_text(case_loader *loader, const char *path, text_buffer source) {
    size_t slot = loader->document_count, unsettled = loader->unsettled_count;
    loader->document = loader_open(loader, path, source);
    bool ok = loader->document ? read_document(loader)
                               : is_stray_output(loader, path, loader->documents[slot]->root);
    if (loader->unsettled_count == unsettled) {
        close_document(loader->documents[slot]);
        loader->documents[slot] = loader->documents[--loader->document_count];
    }
    json_object_clear(loader->definitions);
    return ok;
}

static bool is_found(text_search search, const char *path, const text_buffer *source) {
    for (size_t i = 0; i < search.count; i++)
        if (strstr(path, search.needles[i]) || strstr(text_string(source), search.needles[i]))
            return true;
    return search.count == 0;
}

static bool load_files(case_loader *loader, const path_list *files, text_search search) {
    json_t *seen = must_have(json_object());
    bool ok = true;
    for (size_t i = 0; ok && i < files->count; i++) {
        char resolved[PATH_MAX];
        const char *path = files->paths[i],
                   *identity = search.count || !realpath(path, resolved) ? path : resolved;
        if (json_object_get(seen, identity))
            continue;
        json_object_set_nocheck(seen, identity, json_true());
        text_buffer source = {0};
        ok = file_read(path, CASE_MAX_FILE_BYTES, &source, loader->error);
        if (ok && is_found(search, path, &source))
            ok = load_text(loader, path, source);
        else
            text_free(&source);
    }
    json_decref(seen);
    return ok;
}

static case_loader start_loader(const case_selection *selection, case_list *list, diagnostic *error) {
    return (case_loader){.selection = selection,
                         .list = list,
                         .error = error,
                         .names = must_have(json_object()),
                         .definitions = must_have(json_object())};
}

static bool finish_loader(case_loader *loader, bool ok) {
    ok = ok && settle_code(loader);
    for (size_t i = 0; i < loader->document_count; i++)
        close_document(loader->documents[i]);
    free(loader->documents);
    free(loader->shipped_sets);
    free(loader->unsettled);
    json_decref(loader->names);
    json_decref(loader->definitions);
    return ok;
}

static bool find_shipped(const char *folder, path_list *files, diagnostic *error) {
    const char *data = data_folder(error);
    return data && find_files(pool_format(&files->pool, "%s/%s", data, folder), ".json", files, error);
}

bool load_shipped(const char *folder, const char *const *needles, size_t needle_count, case_list *list,
                  diagnostic *error) {
    path_list files = {0};
    case_loader loader = start_loader(&(case_selection){0}, list, error);
    loader.shipped = true;
    bool ok = find_shipped(folder, &files, error) &&
              load_files(&loader, &files, (text_search){needles, needle_count});
    path_list_free(&files);
    return finish_loader(&loader, ok);
}

/* The longest plain stretch of a glob, which any file with a matching name must spell out. */
static const char *plain_part(const char *glob, memory_pool *pool) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";
    const char *best = glob;
    size_t best_length = 0;
    for (const char *c = glob; *c && *c != '['; c += *c && *c != '[') {
        size_t length = strspn(c, plain);
        if (length > best_length) {
            best = c;
            best_length = length;
        }
        c += length;
    }
    return pool_format(pool, "%.*s", (int)best_length, best);
}

static text_search search_for_filters(const case_selection *selection, memory_pool *pool) {
    const char **needles = pool_allocate(pool, selection->filter_count + 1, sizeof *needles);
    for (size_t i = 0; i < selection->filter_count; i++)
        needles[i] = plain_part(selection->filters[i], pool);
    needles[selection->filter_count] = "\"suites\"";
    return (text_search){needles, selection->filter_count ? selection->filter_count + 1 : 0};
}

static int by_name(const void *first, const void *second) {
    return strcmp(((const test_case *)first)->name, ((const test_case *)second)->name);
}

/* Dealt in the order of their names, which neither paths nor machines change. Neighbours cost about the same,
 * so the shards do too. */
static void keep_shard(case_list *list, shard_choice shard) {
    if (shard.count == 0 || list->count == 0)
        return;
    qsort(list->cases, list->count, sizeof *list->cases, by_name);
    size_t kept = 0;
    for (size_t i = shard.index - 1; i < list->count; i += shard.count)
        list->cases[kept++] = list->cases[i];
    list->count = kept;
}

bool cases_load(const case_selection *selection, case_list *list, diagnostic *error) {
    path_list files = {0};
    text_search search = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < selection->path_count; i++)
        ok = find_files(selection->paths[i], ".json", &files, error);
    if (selection->path_count == 0) {
        ok = find_shipped("cases", &files, error) && find_shipped("reference/recorded", &files, error);
        search = search_for_filters(selection, &files.pool);
    }
    case_loader loader = start_loader(selection, list, error);
    loader.shipped = selection->path_count == 0;
    ok = finish_loader(&loader, ok && load_files(&loader, &files, search));
    path_list_free(&files);
    keep_shard(list, selection->shard);
    return ok;
}

bool cases_parse(const char *path, const char *source, size_t size, case_list *list, diagnostic *error) {
    text_buffer copy = {0};
    text_append(&copy, source, size);
    case_loader loader = start_loader(&(case_selection){0}, list, error);
    return finish_loader(&loader, load_text(&loader, path, copy));
}

void case_list_free(case_list *list) {
    free(list->cases);
    pool_free(&list->pool);
    *list = (case_list){0};
}
