#include "recompiler/spirv/module.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_INTERNED_SLOTS = 256, SPIRV_1_3 = 0x00010300, HEADER_WORDS = 5, MAX_ID_BOUND = 4194303 };

void spirv_init(spirv_module *module, arena *pool, bool debug_names) {
    *module = (spirv_module){
        .pool = pool,
        .next_id = SPIRV_GLSL + 1,
        .interned = arena_take_zeroed(pool, FIRST_INTERNED_SLOTS, sizeof *module->interned),
        .interned_slots = FIRST_INTERNED_SLOTS,
        .linked = arena_take_zeroed(pool, runtime_definition_count, sizeof *module->linked),
        .debug_names = debug_names,
    };
    spirv_require(module, SpvCapabilityShader);
}

void spirv_append_string(spirv_module *module, spirv_section section, uint32_t start, const char *text) {
    size_t length = strlen(text), count = length / 4 + 1;
    uint32_t *words = spirv_extend(module, section, count);
    words[count - 1] = 0;
    memcpy(words, text, length + 1);
    module->sections[section].words[start] += (uint32_t)count << SpvWordCountShift;
}

/* Types have their id first, and constants after their type. */
static unsigned id_position(const uint32_t *inst) {
    uint32_t op = inst[0] & SpvOpCodeMask;
    return op >= SpvOpTypeVoid && op <= SpvOpTypeFunction ? 1 : 2;
}

/* Finds the instruction's slot, comparing all but its id. */
static uint32_t *interned_slot(const spirv_module *module, const uint32_t *inst) {
    unsigned length = inst[0] >> SpvWordCountShift, id_at = id_position(inst);
    uint64_t hash = 0;
    for (unsigned i = 0; i < length; i++)
        hash = (hash + (i == id_at ? 0 : inst[i])) * 0x9e3779b97f4a7c15ULL;
    for (uint32_t slot = (uint32_t)(hash >> 32);; slot++) {
        uint32_t *entry = &module->interned[slot & (module->interned_slots - 1)];
        if (!*entry)
            return entry;
        const uint32_t *other = module->sections[SECTION_GLOBALS].words + *entry - 1;
        unsigned same = 0;
        while (same < length && (same == id_at || other[same] == inst[same]))
            same++;
        if (same == length)
            return entry;
    }
}

static void enlarge_interned(spirv_module *module) {
    const uint32_t *old = module->interned;
    uint32_t old_slots = module->interned_slots;
    module->interned_slots *= 4;
    module->interned = arena_take_zeroed(module->pool, module->interned_slots, sizeof *module->interned);
    for (uint32_t i = 0; i < old_slots; i++)
        if (old[i])
            *interned_slot(module, module->sections[SECTION_GLOBALS].words + old[i] - 1) = old[i];
}

spirv_id spirv_intern(spirv_module *module, SpvOp op, spirv_id type, const uint32_t *operands, size_t count) {
    spirv_stream *globals = &module->sections[SECTION_GLOBALS];
    uint32_t start = globals->count, id_at = type ? 2 : 1;
    uint32_t *inst = spirv_extend(module, SECTION_GLOBALS, id_at + 1 + count);
    inst[0] = (globals->count - start) << SpvWordCountShift | op;
    inst[1] = type;
    for (size_t i = 0; i < count; i++)
        inst[id_at + 1 + i] = operands[i];

    uint32_t *entry = interned_slot(module, inst);
    if (*entry) {
        globals->count = start;
        return globals->words[*entry - 1 + id_at];
    }
    *entry = start + 1;
    if (++module->interned_count > module->interned_slots / 2)
        enlarge_interned(module);
    return inst[id_at] = module->next_id++;
}

void spirv_require(spirv_module *module, SpvCapability capability) {
    const spirv_stream *declared = &module->sections[SECTION_CAPABILITIES];
    for (uint32_t i = 1; i < declared->count; i += 2)
        if (declared->words[i] == capability)
            return;
    spirv_emit(module, SECTION_CAPABILITIES, SpvOpCapability, WORDS(capability));
}

void spirv_name(spirv_module *module, spirv_id id, const char *name) {
    if (!module->debug_names)
        return;
    uint32_t start = module->sections[SECTION_NAMES].count;
    spirv_emit(module, SECTION_NAMES, SpvOpName, WORDS(id));
    spirv_append_string(module, SECTION_NAMES, start, name);
}

void spirv_finish(spirv_module *module, wc_shader *shader) {
    if (module->next_id > MAX_ID_BOUND)
        arena_fail(module->pool, WC_REFUSED, "the shader needs more ids than SPIR-V allows");
    size_t total = HEADER_WORDS;
    for (unsigned i = 0; i < SECTION_COUNT; i++)
        total += module->sections[i].count;
    uint32_t *words = malloc(total * sizeof *words);
    if (!words)
        arena_fail(module->pool, WC_OUT_OF_MEMORY, "out of memory");
    shader->spirv = words;
    shader->spirv_words = total;
    shader->features = module->features;

    const uint32_t header[HEADER_WORDS] = {SpvMagicNumber, SPIRV_1_3, 0, module->next_id, 0};
    words = mempcpy(words, header, sizeof header);
    for (const spirv_stream *section = module->sections; section < module->sections + SECTION_COUNT;
         section++)
        if (section->count)
            words = mempcpy(words, section->words, section->count * sizeof *words);
}
