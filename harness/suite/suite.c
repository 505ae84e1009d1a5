/* Expands a file's "suites" into cases: each plan, for each opcode of the table that the suite selects. */
#include "harness/suite/read.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

typedef struct case_name {
    char text[CASE_MAX_NAME_BYTES];
} case_name;

static case_name name_of(const suite_plan *plan, wc_isa isa, isa_opcode opcode, const named_form *form,
                         uint32_t draw) {
    case_name name;
    char number[16] = "";
    if (plan->draws > 1)
        snprintf(number, sizeof number, ".%u", draw + 1);
    snprintf(name.text, sizeof name.text, "%s/%s%s%s%s", wc_isa_name(isa), isa_opcodes[opcode].mnemonic,
             *form->name ? "." : "", form->name, number);
    return name;
}

static bool may_be_wanted(const suite *self, wc_isa isa, isa_opcode opcode) {
    char start[CASE_MAX_NAME_BYTES];
    stpcpy(stpcpy(stpcpy(start, wc_isa_name(isa)), "/"), isa_opcodes[opcode].mnemonic);
    return loader_may_want(self->loader, start);
}

/* Seeds come from names, so a case stays the same when others are added or filtered out. */
static uint64_t seed_of(const char *name) {
    return XXH3_64bits(name, strlen(name));
}

static bool add_named(const suite *self, const suite_plan *plan, const char *name, test_case test) {
    test.name = pool_format(loader_pool(self->loader), "%s", name);
    test.note = self->note;
    return loader_add(self->loader, plan->node, &test);
}

static bool add_case(const suite *self, const suite_plan *plan, const char *name, case_draft *draft) {
    case_recipe recipe = plan->recipe;
    return suite_find_source_sets(self, &draft->inst, &recipe) &&
           add_named(self, plan, name, generate_case(draft, &recipe, loader_pool(self->loader)));
}

static bool add_access(const suite *self, const suite_plan *plan, const char *name,
                       const access_request *request) {
    case_recipe recipe = plan->recipe;
    if (!suite_default_set(self, access_value_type(request), &recipe.sources[0]))
        return false;
    test_case test = access_case(request, &recipe, loader_pool(self->loader));
    if (!test.word_count)
        return document_fail(self->document, plan->node, "%s: no instruction has these features together",
                             name);
    return add_named(self, plan, name, test);
}

/* Each opcode starts at another form, so that between them the opcodes take every form. */
static bool expand_opcode(const suite *self, const suite_plan *plan, wc_isa isa, isa_opcode opcode) {
    size_t first = (seed_of(isa_opcodes[opcode].mnemonic) + isa) % plan->form_count, taken = 0;
    for (size_t i = 0; i < plan->form_count && taken < plan->take; i++) {
        const named_form *form =
            &plan->forms[plan->take < plan->form_count ? (first + i) % plan->form_count : i];
        bool fits = false;
        for (uint32_t draw = 0; draw < plan->draws; draw++) {
            case_name name = name_of(plan, isa, opcode, form, draw);
            access_request request = {isa, opcode, &form->form, seed_of(name.text), draw};
            case_draft draft;
            bool is_access = is_memory_family(self->family);
            if (!(is_access ? access_fits(&request)
                            : draft_case(&draft, isa, opcode, &form->form, request.seed)))
                continue;
            fits = true;
            if (loader_wants(self->loader, name.text) &&
                !(is_access ? add_access(self, plan, name.text, &request)
                            : add_case(self, plan, name.text, &draft)))
                return false;
        }
        taken += fits;
    }
    return true;
}

/* An opcode runs on the first of the plan's ISAs that has it. */
static bool expand_plan(const suite *self, const suite_plan *plan) {
    for (isa_opcode opcode = 0; opcode < OP_COUNT; opcode++) {
        if (isa_opcodes[opcode].family != self->family ||
            !(is_memory_family(self->family) || form_stands_alone(opcode)))
            continue;
        size_t i = 0;
        while (i < plan->isa_count && !isa_has_opcode(plan->isas[i], opcode))
            i++;
        if (i < plan->isa_count && may_be_wanted(self, plan->isas[i], opcode) &&
            suite_chooses(plan->choice, opcode) && suite_chooses(self->choice, opcode) &&
            !expand_opcode(self, plan, plan->isas[i], opcode))
            return false;
    }
    return true;
}

static bool expand_suite(case_loader *loader, json_t *node) {
    suite self;
    if (!suite_read(loader, node, &self))
        return false;
    for (size_t i = 0; i < json_array_size(self.plans); i++) {
        suite_plan plan;
        if (!suite_read_plan(&self, json_array_get(self.plans, i), &plan) || !expand_plan(&self, &plan))
            return false;
    }
    return true;
}

bool suite_expand(case_loader *loader, json_t *suites) {
    if (!json_is_array(suites))
        return document_fail(loader_document(loader), suites, "\"suites\" must be a list");
    for (size_t i = 0; i < json_array_size(suites); i++)
        if (!expand_suite(loader, json_array_get(suites, i)))
            return false;
    return true;
}
