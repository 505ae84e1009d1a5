/* Expands a file's "suites" into cases: each plan, for each opcode of the table that the suite selects.
 * docs/suites.md describes the keys. */
#include "harness/case/load.h"
#include "harness/suite/edge.h"
#include "harness/suite/generate.h"
#include "harness/suite/memory/access.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

enum { MAX_FORMS = 64, MAX_DRAWS = 256, MAX_SET_MEMBERS = 4096, MAX_WORD_BYTES = 64 };

static const char *const feature_names[FEATURE_COUNT] = {
#define FEATURE(name, spelling) #spelling,
    FORM_FEATURES(FEATURE)
#undef FEATURE
        "exec",
    "wave64", "mode", "mode_switch", "setreg"};

static const char *const access_feature_names[ACCESS_FEATURE_COUNT] = {
#define FEATURE(name, spelling) #spelling,
    ACCESS_FEATURES(FEATURE)
#undef FEATURE
};

/* Globs with spaces between them. */
typedef struct opcode_choice {
    const char *opcodes, *except;
} opcode_choice;

typedef struct suite {
    case_loader *loader;
    const json_document *document;
    json_t *node, *operands;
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

/* ---- Lists of words ---- */

/* Copies the next word, and moves `list` past it. One that is too long is cut, and so matches nothing. */
static bool next_word(const char **list, char word[MAX_WORD_BYTES]) {
    *list += strspn(*list, " \t");
    size_t length = strcspn(*list, " \t"), kept = length < MAX_WORD_BYTES ? length : MAX_WORD_BYTES - 1;
    memcpy(word, *list, kept);
    word[kept] = '\0';
    *list += length;
    return length > 0;
}

static bool any_glob_matches(const char *globs, isa_opcode opcode) {
    for (char glob[MAX_WORD_BYTES]; next_word(&globs, glob);)
        if (fnmatch(glob, isa_opcodes[opcode].mnemonic, 0) == 0)
            return true;
    return false;
}

static bool chooses(opcode_choice choice, isa_opcode opcode) {
    return (!choice.opcodes || any_glob_matches(choice.opcodes, opcode)) &&
           !(choice.except && any_glob_matches(choice.except, opcode));
}

/* A misspelt glob would otherwise just test less. */
static bool check_globs(const suite *self, const json_t *at, const char *globs) {
    for (char glob[MAX_WORD_BYTES]; globs && next_word(&globs, glob);) {
        isa_opcode opcode = 0;
        while (opcode < OP_COUNT && (isa_opcodes[opcode].family != self->family ||
                                     fnmatch(glob, isa_opcodes[opcode].mnemonic, 0) != 0))
            opcode++;
        if (opcode == OP_COUNT)
            return document_fail(self->document, at, "\"%s\" matches no opcode of the family \"%s\"", glob,
                                 isa_family_names[self->family]);
    }
    return true;
}

/* ---- Reading ---- */

static bool read_choice(const suite *self, json_t *node, opcode_choice *choice) {
    return document_get_string(self->document, node, "opcodes", &choice->opcodes) &&
           document_get_string(self->document, node, "except", &choice->except) &&
           check_globs(self, json_object_get(node, "opcodes"), choice->opcodes) &&
           check_globs(self, json_object_get(node, "except"), choice->except);
}

static bool read_form(const suite *self, const json_t *node, case_form *form) {
    const char *list = json_string_value(node);
    if (!list)
        return document_fail(self->document, node,
                             "a form must be a string of features, such as \"neg abs\"");
    const char *const *names = is_memory_family(self->family) ? access_feature_names : feature_names;
    unsigned count = is_memory_family(self->family) ? (unsigned)ACCESS_FEATURE_COUNT : FEATURE_COUNT;
    for (char word[MAX_WORD_BYTES]; next_word(&list, word);) {
        unsigned feature = 0;
        while (feature < count && strcmp(word, names[feature]) != 0)
            feature++;
        if (feature == count)
            return document_fail(self->document, node, "there is no feature \"%s\"", word);
        if (form->count == FEATURE_COUNT)
            return document_fail(self->document, node, "a form has at most %d features", FEATURE_COUNT);
        form->features[form->count++] = feature;
    }
    return true;
}

static bool read_forms(const suite *self, suite_plan *plan) {
    json_t *forms = NULL, *node;
    const char *name;
    if (!document_get(self->document, plan->node, "forms", JSON_OBJECT, &forms))
        return false;
    if (json_object_size(forms) < 1 || json_object_size(forms) > MAX_FORMS)
        return document_fail(self->document, forms, "a plan has from 1 to %d forms", MAX_FORMS);
    json_object_foreach(forms, name, node) {
        named_form *form = &plan->forms[plan->form_count++];
        form->name = name;
        if (!read_form(self, node, &form->form))
            return false;
    }
    return true;
}

static bool read_isas(const suite *self, suite_plan *plan) {
    const char *list = "gfx1030 gfx1013 gfx700";
    if (!document_get_string(self->document, plan->node, "isas", &list))
        return false;
    for (char word[MAX_WORD_BYTES]; next_word(&list, word);) {
        wc_isa isa = 0;
        while (isa < WC_ISA_COUNT && strcmp(word, wc_isa_name(isa)) != 0)
            isa++;
        if (isa == WC_ISA_COUNT || plan->isa_count == WC_ISA_COUNT)
            return document_fail(self->document, json_object_get(plan->node, "isas"),
                                 "\"isas\" lists gfx1030, gfx1013 or gfx700, once each; not \"%s\"", word);
        plan->isas[plan->isa_count++] = isa;
    }
    return true;
}

static bool read_plan(const suite *self, json_t *node, suite_plan *plan) {
    static const uint32_t default_mode = WC_MODE_DEFAULT;
    const json_document *document = self->document;
    const char *modes = NULL;
    *plan = (suite_plan){.node = node, .take = MAX_FORMS, .draws = 1};
    case_recipe *recipe = &plan->recipe;
    *recipe = (case_recipe){.modes = &default_mode,
                            .mode_count = 1,
                            .most_crossed = CASE_MAX_ROWS / 2,
                            .low_dword_left_out = self->low_dword_left_out};
    return document_check_keys(document, node,
                               "note opcodes except isas forms take draws modes crossed random") &&
           document_require(document, node, "forms") && read_choice(self, node, &plan->choice) &&
           read_isas(self, plan) && read_forms(self, plan) &&
           document_get_number(document, node, "take", 1, MAX_FORMS, &plan->take) &&
           document_get_number(document, node, "draws", 1, MAX_DRAWS, &plan->draws) &&
           document_get_number(document, node, "crossed", 1, CASE_MAX_ROWS / 2, &recipe->most_crossed) &&
           document_get_number(document, node, "random", 0, CASE_MAX_ROWS / 2, &recipe->random_rows) &&
           document_get_string(document, node, "modes", &modes) &&
           (!modes || loader_mode_set(self->loader, json_object_get(node, "modes"), modes, &recipe->modes,
                                      &recipe->mode_count));
}

static bool check_operand_rules(const suite *self) {
    const char *globs;
    json_t *sets;
    json_object_foreach(self->operands, globs, sets) {
        bool strings = json_is_array(sets) && json_array_size(sets) <= 3;
        for (size_t i = 0; i < json_array_size(sets); i++)
            strings &= json_is_string(json_array_get(sets, i));
        if (!strings)
            return document_fail(self->document, sets,
                                 "expected a string of set names for each of up to 3 sources");
        if (!check_globs(self, sets, globs))
            return false;
    }
    return true;
}

/* ---- Operand sets ---- */

static const char *default_set(isa_type type) {
    if (isa_is_float(type))
        return type == TYPE_F32 ? "f32" : type == TYPE_F64 ? "f64" : "f16";
    if (isa_is_16_bit(type) || type == TYPE_PK_I16 || type == TYPE_PK_U16)
        return "i16";
    return edge_bits(type) == 64 ? "i64" : "i32";
}

/* The members of all the named sets. */
static bool join_sets(const suite *self, const json_t *at, const char *names, size_t width,
                      operand_set *joined) {
    for (char name[MAX_WORD_BYTES]; next_word(&names, name);) {
        operand_set set;
        if (!loader_operand_set(self->loader, at, name, &set))
            return false;
        if (set.width != width || joined->count + set.count > MAX_SET_MEMBERS)
            return document_fail(self->document, at,
                                 "\"%s\" must have members of %zu word%s, and a source at most %d", name,
                                 width, width == 1 ? "" : "s", MAX_SET_MEMBERS);
        if (joined->count) {
            size_t size = width * sizeof(uint32_t);
            uint32_t *words = pool_allocate(loader_pool(self->loader), joined->count + set.count, size);
            memcpy(mempcpy(words, joined->words, joined->count * size), set.words, set.count * size);
            set.words = words;
            set.count += joined->count;
        }
        *joined = set;
    }
    return true;
}

static const json_t *operand_rule(const suite *self, isa_opcode opcode) {
    const char *globs;
    json_t *sets;
    json_object_foreach(self->operands, globs, sets) {
        if (any_glob_matches(globs, opcode))
            return sets;
    }
    return NULL;
}

static bool find_source_sets(const suite *self, const isa_inst *inst, case_recipe *recipe) {
    const json_t *rule = operand_rule(self, inst->opcode);
    for (unsigned i = 0; i < COUNT_OF(recipe->sources); i++) {
        isa_type type = form_source_type(inst, i);
        if (type == TYPE_NONE || type == TYPE_MASK)
            continue;
        const json_t *names = json_array_get(rule, i);
        operand_set *set = &recipe->sources[i];
        size_t width = edge_bits(type) == 64 ? 2 : 1;
        if (names && !join_sets(self, names, json_string_value(names), width, set))
            return false;
        if (!set->count && !join_sets(self, self->node, default_set(type), width, set))
            return false;
    }
    return true;
}

/* ---- Expanding ---- */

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

static bool wants_any(const suite *self, const suite_plan *plan, wc_isa isa, isa_opcode opcode) {
    for (size_t i = 0; i < plan->form_count * plan->draws; i++)
        if (loader_wants(self->loader,
                         name_of(plan, isa, opcode, &plan->forms[i / plan->draws], i % plan->draws).text))
            return true;
    return false;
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
    return find_source_sets(self, &draft->inst, &recipe) &&
           add_named(self, plan, name, generate_case(draft, &recipe, loader_pool(self->loader)));
}

static bool add_access(const suite *self, const suite_plan *plan, const char *name,
                       const access_request *request) {
    case_recipe recipe = plan->recipe;
    isa_type type = access_value_type(request);
    if (!join_sets(self, self->node, default_set(type), edge_bits(type) / 32, &recipe.sources[0]))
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
        if (i < plan->isa_count && chooses(plan->choice, opcode) && chooses(self->choice, opcode) &&
            wants_any(self, plan, plan->isas[i], opcode) && !expand_opcode(self, plan, plan->isas[i], opcode))
            return false;
    }
    return true;
}

static bool read_kept_string(const suite *self, const char *key, const char **value) {
    if (!document_get_string(self->document, self->node, key, value))
        return false;
    if (*value)
        *value = pool_format(loader_pool(self->loader), "%s", *value);
    return true;
}

static bool expand_suite(case_loader *loader, json_t *node) {
    const json_document *document = loader_document(loader);
    suite self = {.loader = loader, .document = document, .node = node};
    json_t *plans = NULL;
    if (!document_check_keys(document, node,
                             "note family opcodes except operands low_dword_left_out plans") ||
        !document_require(document, node, "family plans") ||
        !document_get_choice(document, node, "family", isa_family_names, FAMILY_IMAGE + 1, &self.family) ||
        !read_choice(&self, node, &self.choice) || !read_kept_string(&self, "note", &self.note) ||
        !read_kept_string(&self, "low_dword_left_out", &self.low_dword_left_out) ||
        !document_get(document, node, "operands", JSON_OBJECT, &self.operands) ||
        !check_operand_rules(&self) || !document_get(document, node, "plans", JSON_ARRAY, &plans))
        return false;
    for (size_t i = 0; i < json_array_size(plans); i++) {
        suite_plan plan;
        if (!read_plan(&self, json_array_get(plans, i), &plan) || !expand_plan(&self, &plan))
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
