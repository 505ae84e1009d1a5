/* What the parts of the loader share. */
#ifndef HARNESS_CASE_LOADER_H
#define HARNESS_CASE_LOADER_H

#include "harness/case/load.h"

/* A case whose words must come from llvm-mc, or be confirmed by it. */
typedef struct unsettled_code {
    size_t case_index;
    const json_document *document;
    const json_t *code;

} unsettled_code;

struct case_loader {
    const case_selection *selection;
    bool shipped; /* it reads the project's own files, and no user's */
    case_list *list;
    diagnostic *error;
    const json_document *document; /* the one being read */
    const char *path, *group;      /* its path and its "group", in the pool */
    json_t *names;                 /* of the cases so far, each with its index */
    json_t *definitions;           /* the named things that were read already, by the address of their JSON */
    json_document **documents;     /* those still open */
    size_t document_count;
    const json_document **shipped_sets;
    size_t shipped_set_count;
    unsettled_code *unsettled;
    size_t unsettled_count;
};

#define CASE_KEYS                                                                                 \
    "name note isa wave scope waves lds_bytes gds_bytes scratch_bytes vgprs memory_bytes memory " \
    "descriptors "                                                                                \
    "code words inputs outputs origin modes left_out disputed spirv runs"
#define FILE_KEYS "format $schema group cases suites origins mode_sets operand_sets " CASE_KEYS

#define loader_fail(loader, node, ...) document_fail((loader)->document, node, __VA_ARGS__)

/* Opens a case file and checks its top level. The loader closes it. */
const json_document *loader_open(case_loader *loader, const char *path, text_buffer source);

/* A copy in the pool of the string object[key], if there is one. */
bool read_string(case_loader *loader, const json_t *object, const char *key, const char **value);

bool refuse_word(const case_loader *loader, const json_t *node, const char *cursor);

/* A string of hex words, or a list of such strings. */
bool read_words(case_loader *loader, const json_t *node, size_t most, const uint32_t **words, size_t *count);

/* These three take a name, or the thing itself. */
bool read_origin(case_loader *loader, json_t *node, const value_origin **origin);
bool read_modes(case_loader *loader, json_t *node, const uint32_t **modes, size_t *count);
bool read_operand_set(case_loader *loader, json_t *node, operand_set *set);

/* `fields` has the case's own fields over those that it inherits; `node` is the case as written. */
bool read_case(case_loader *loader, const json_t *node, json_t *fields);
bool read_places(case_loader *loader, const json_t *fields, test_case *test);
bool read_memory(case_loader *loader, const json_t *fields, test_case *test);
bool read_code(case_loader *loader, const json_t *node, const json_t *fields, test_case *test);
bool read_runs(case_loader *loader, const json_t *fields, test_case *test);

/* Asks llvm-mc about all the unsettled code. */
bool settle_code(case_loader *loader);

/* Loads the files of a shipped folder whose text holds one of `needles`; with none, all of them. */
bool load_shipped(const char *folder, const char *const *needles, size_t needle_count, case_list *list,
                  diagnostic *error);

#endif
