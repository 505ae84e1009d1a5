/* Takes functions from the embedded GLSL runtime. */
#include "recompiler/runtime/word_kind.h"
#include "recompiler/spirv/module.h"

static spirv_id link_definition(spirv_module *module, uint32_t index);

static void link_what_it_uses(spirv_module *module, const runtime_definition *definition) {
    for (uint32_t at = definition->start, end = at + definition->words; at < end; at++)
        if (runtime_word_kinds[at] == WORD_DEFINITION && !module->linked[runtime_words[at]])
            link_definition(module, runtime_words[at]);
}

/* Renumbers a definition's ids on the way to `out`. Its local ones follow its own. */
static void copy(spirv_module *module, const runtime_definition *definition, spirv_id own_id, uint32_t *out) {
    for (uint32_t at = definition->start, end = at + definition->words; at < end; at++) {
        uint32_t word = runtime_words[at];
        switch (runtime_word_kinds[at]) {
        case WORD_LITERAL: *out++ = word; break;
        case WORD_DEFINITION: *out++ = module->linked[word]; break;
        case WORD_LOCAL: *out++ = own_id + 1 + word; break;
        case WORD_OWN_ID: *out++ = own_id; break;
        default:
            *out++ = own_id + 1 + word;
            spirv_emit(module, SECTION_DECORATIONS, SpvOpDecorate,
                       WORDS(out[-1], SpvDecorationNoContraction));
        }
    }
}

static spirv_id copy_whole(spirv_module *module, const runtime_definition *definition,
                           spirv_section section) {
    spirv_id id = module->next_id;
    module->next_id += 1 + definition->local_ids;
    copy(module, definition, id, spirv_extend(module, section, definition->words));
    return id;
}

static spirv_id intern(spirv_module *module, const runtime_definition *definition, SpvOp op) {
    uint32_t *words = arena_take(module->pool, definition->words, sizeof *words);
    copy(module, definition, 0, words);
    /* A type has its own id, which is 0 here, where a constant has its type. */
    unsigned head = words[1] ? 3 : 2;
    return spirv_intern(module, op, words[1], words + head, definition->words - head);
}

static spirv_id link_definition(spirv_module *module, uint32_t index) {
    const runtime_definition *definition = &runtime_definitions[index];
    link_what_it_uses(module, definition);
    module->features |= definition->features;
    SpvOp op = runtime_words[definition->start] & SpvOpCodeMask;
    spirv_id *id = &module->linked[index];
    switch (op) {
    case SpvOpExtInstImport: return *id = SPIRV_GLSL;
    case SpvOpVariable: return *id = copy_whole(module, definition, SECTION_GLOBALS);
    case SpvOpFunction:
        *id = copy_whole(module, definition, SECTION_RUNTIME);
        spirv_name(module, *id, runtime_functions[index].name);
        return *id;
    default: return *id = intern(module, definition, op);
    }
}

spirv_id spirv_link(spirv_module *module, runtime_function function) {
    return module->linked[function] ? module->linked[function] : link_definition(module, function);
}
