/* Which of a case's modes need a program of their own. */
#ifndef HARNESS_RUN_MODULES_H
#define HARNESS_RUN_MODULES_H

#include "harness/run/result.h"

#include <xxhash.h>

/* Modes in which a case translates to the very same SPIR-V, so that one dispatch answers for them all. */
typedef struct case_module {
    const test_case *test;
    case_result *result;
    uint32_t *modes; /* for the caller to free */
    size_t mode_count;
    size_t rows; /* of the runs that have one of the modes */
    size_t rows_per_group;
    size_t spirv_words; /* 0 if the backend does not translate */
    XXH128_hash_t fingerprint;
    uint32_t lowerings;
    bool is_twin; /* of the module before it, whose code then serves for both */
} case_module;

typedef struct module_list {
    case_module *modules;
    size_t count;
} module_list;

/* Adds the case's modules and holds them to its SPIR-V rules. A refusal goes into `result`, and adds none. */
void add_modules(backend *device, const test_case *test, case_result *result, module_list *list);

/* The first of the module's modes that the run is judged in, from `from` on; mode_count if there is none. */
size_t next_mode_of_run(const case_module *module, const case_run *run, size_t from);

/* Gives the result the verdict for a backend's failure, unless it has one already. */
void note_failure(case_result *result, backend_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
