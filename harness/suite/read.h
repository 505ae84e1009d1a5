/* A suite as its file states it. docs/suites.md describes the keys. */
#ifndef HARNESS_SUITE_READ_H
#define HARNESS_SUITE_READ_H

#include "harness/case/load.h"
#include "harness/suite/generate.h"
#include "harness/suite/memory/access.h"

enum { MAX_FORMS = 64 };

/* Globs with spaces between them. */
typedef struct opcode_choice {
    const char *opcodes, *except;
} opcode_choice;

typedef struct suite {
    case_loader *loader;
    const json_document *document;
    json_t *node, *operands, *plans;
    unsigned family;
    opcode_choice choice;
    const char *note, *low_dword_left_out;
} suite;

typedef struct named_form {
    const char *name;
    case_form form;
} named_form;

typedef struct suite_plan {
    json_t *node;
    opcode_choice choice;
    wc_isa isas[WC_ISA_COUNT];
    size_t isa_count;
    named_form forms[MAX_FORMS];
    size_t form_count;
    uint32_t take, draws;
    case_recipe recipe;
} suite_plan;

bool suite_read(case_loader *loader, json_t *node, suite *self);
bool suite_read_plan(const suite *self, json_t *node, suite_plan *plan);

bool suite_chooses(opcode_choice choice, isa_opcode opcode);

bool suite_default_set(const suite *self, isa_type type, operand_set *set);

/* Fills in the recipe's sources: those that the suite names for the opcode, else those of the operands'
 * types. */
bool suite_find_source_sets(const suite *self, const isa_inst *inst, case_recipe *recipe);

#endif
