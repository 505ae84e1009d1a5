#include "harness/suite/read.h"

#include "harness/suite/edge.h"

#include <fnmatch.h>
#include <string.h>

enum { MAX_DRAWS = 256, MAX_SET_MEMBERS = 4096, MAX_WORD_BYTES = 64 };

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

bool suite_chooses(opcode_choice choice, isa_opcode opcode) {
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
        if (strlen(name) >= MAX_WORD_BYTES || strchr(name, '/'))
            return document_fail(self->document, node, "a form's name has no slash, and fewer than %d bytes",
                                 MAX_WORD_BYTES);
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

bool suite_read_plan(const suite *self, json_t *node, suite_plan *plan) {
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

static bool read_kept_string(const suite *self, const char *key, const char **value) {
    if (!document_get_string(self->document, self->node, key, value))
        return false;
    if (*value)
        *value = pool_format(loader_pool(self->loader), "%s", *value);
    return true;
}

bool suite_read(case_loader *loader, json_t *node, suite *self) {
    const json_document *document = loader_document(loader);
    *self = (suite){.loader = loader, .document = document, .node = node};
    return document_check_keys(document, node,
                               "note family opcodes except operands low_dword_left_out plans") &&
           document_require(document, node, "family plans") &&
           document_get_choice(document, node, "family", isa_family_names, FAMILY_IMAGE + 1, &self->family) &&
           read_choice(self, node, &self->choice) && read_kept_string(self, "note", &self->note) &&
           read_kept_string(self, "low_dword_left_out", &self->low_dword_left_out) &&
           document_get(document, node, "operands", JSON_OBJECT, &self->operands) &&
           check_operand_rules(self) && document_get(document, node, "plans", JSON_ARRAY, &self->plans);
}

/* ---- Operand sets ---- */

static const char *default_set(isa_type type) {
    if (isa_is_float(type))
        return type == TYPE_F32 ? "f32" : type == TYPE_F64 ? "f64" : "f16";
    if (isa_is_16_bit(type) || type == TYPE_PK_I16 || type == TYPE_PK_U16)
        return "i16";
    return edge_bits(type) == 64 ? "i64" : "i32";
}

static size_t width_of(isa_type type) {
    return edge_bits(type) == 64 ? 2 : 1;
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

bool suite_default_set(const suite *self, isa_type type, operand_set *set) {
    return join_sets(self, self->node, default_set(type), width_of(type), set);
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

bool suite_find_source_sets(const suite *self, const isa_inst *inst, case_recipe *recipe) {
    const json_t *rule = operand_rule(self, inst->opcode);
    for (unsigned i = 0; i < COUNT_OF(recipe->sources); i++) {
        isa_type type = form_source_type(inst, i);
        if (type == TYPE_NONE || type == TYPE_MASK)
            continue;
        const json_t *names = json_array_get(rule, i);
        operand_set *set = &recipe->sources[i];
        if (names && !join_sets(self, names, json_string_value(names), width_of(type), set))
            return false;
        if (!set->count && !suite_default_set(self, type, set))
            return false;
    }
    return true;
}
