/* A SPIR-V module under construction: a stream of words for each section, with types and constants interned.
 */
#ifndef RECOMPILER_SPIRV_MODULE_H
#define RECOMPILER_SPIRV_MODULE_H

#include <spirv/unified1/spirv.h>

#include "recompiler/ir/arena.h"
#include "recompiler/runtime/runtime.h"

typedef uint32_t spirv_id;

/* In the order of the file. */
typedef enum spirv_section {
    SECTION_CAPABILITIES,
    SECTION_PREAMBLE,
    SECTION_NAMES,
    SECTION_DECORATIONS,
    SECTION_GLOBALS,
    SECTION_RUNTIME,
    SECTION_MAIN,
    SECTION_COUNT,
} spirv_section;

typedef struct spirv_stream {
    uint32_t *words;
    uint32_t count, capacity;
} spirv_stream;

/* The id of the GLSL.std.450 import. */
enum { SPIRV_GLSL = 1 };

typedef struct spirv_module {
    arena *pool;
    spirv_stream sections[SECTION_COUNT];
    spirv_id next_id;
    uint32_t *interned; /* a hash table of one more than the offsets of instructions in SECTION_GLOBALS */
    uint32_t interned_count, interned_slots;
    spirv_id *linked; /* for each of the runtime's definitions, its id here once it has one */
    uint32_t features;
    bool debug_names;
} spirv_module;

/* Expands to an array and its length, for the functions below. */
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

void spirv_init(spirv_module *module, arena *pool, bool debug_names);

/* Adds `count` words to a section, for the caller to fill. */
static inline uint32_t *spirv_extend(spirv_module *module, spirv_section section, size_t count) {
    spirv_stream *stream = &module->sections[section];
    if (stream->count + count > stream->capacity)
        stream->words = arena_grow(module->pool, stream->words, &stream->capacity,
                                   stream->count + count + 256, sizeof *stream->words);
    stream->count += count;
    return stream->words + stream->count - count;
}

static inline void spirv_emit(spirv_module *module, spirv_section section, SpvOp op, const uint32_t *operands,
                              size_t count) {
    uint32_t *words = spirv_extend(module, section, 1 + count);
    words[0] = (uint32_t)(1 + count) << SpvWordCountShift | op;
    for (size_t i = 0; i < count; i++)
        words[1 + i] = operands[i];
}

/* Lengthens the instruction at offset `start`, the section's last, by a string. */
void spirv_append_string(spirv_module *module, spirv_section section, uint32_t start, const char *text);

/* A type, if `type` is 0, or else a constant of that type. Equal ones share an id. */
spirv_id spirv_intern(spirv_module *module, SpvOp op, spirv_id type, const uint32_t *operands, size_t count);

void spirv_require(spirv_module *module, SpvCapability capability);
void spirv_name(spirv_module *module, spirv_id id, const char *name);

/* Copies a runtime function into the module, with all that it uses, unless it is there already. */
spirv_id spirv_link(spirv_module *module, runtime_function function);

/* Joins the sections in memory from malloc. */
void spirv_finish(spirv_module *module, wc_shader *shader);

#endif
