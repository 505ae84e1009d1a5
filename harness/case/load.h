/* From files and folders to a list of cases. */
#ifndef HARNESS_CASE_LOAD_H
#define HARNESS_CASE_LOAD_H

#include "harness/case/case.h"
#include "harness/support/document.h"

/* It starts as {0}. */
typedef struct case_list {
    test_case *cases;
    size_t count;
    memory_pool pool; /* holds all that the cases point to */
} case_list;

typedef struct shard_choice {
    uint32_t index, count; /* from 1; both 0 for everything */
} shard_choice;

typedef struct case_selection {
    const char *const *paths; /* none: the shipped suites, which are cases/ and reference/recorded/ */
    size_t path_count;
    const char *const *filters; /* globs; a case is taken if any matches. None: every case */
    size_t filter_count;
    shard_choice shard;
    bool reassemble; /* take the words from "code", whatever "words" says */
} case_selection;

bool cases_load(const case_selection *selection, case_list *list, diagnostic *error);

/* Loads one file's text, as if it were at `path`. */
bool cases_parse(const char *path, const char *source, size_t size, case_list *list, diagnostic *error);

void case_list_free(case_list *list);

/* A glob matches a whole name, or all that follows one of its slashes. */
bool name_matches(const char *glob, const char *name);

/* ---- For harness/suite/, which expands a file's "suites" into cases ---- */

typedef struct case_loader case_loader;

bool suite_expand(case_loader *loader, json_t *suites);

const json_document *loader_document(const case_loader *loader);
memory_pool *loader_pool(case_loader *loader);

/* Whether the filters take a case of this name. Ask before building one. */
bool loader_wants(const case_loader *loader, const char *name);

/* False only if they take no name that has this start, and no slash after it. */
bool loader_may_want(const case_loader *loader, const char *start);

/* Copies the struct, whose pointers must lead to static data or into the pool, and sets its path. */
bool loader_add(case_loader *loader, const json_t *at, const test_case *test);

/* The set of this name in the file, else in the shipped cases/sets/. A complaint points at `at`. */
bool loader_operand_set(case_loader *loader, const json_t *at, const char *name, operand_set *set);
bool loader_mode_set(case_loader *loader, const json_t *at, const char *name, const uint32_t **modes,
                     size_t *count);

#endif
