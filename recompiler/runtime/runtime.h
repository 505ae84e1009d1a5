/* The GLSL runtime as the build embeds it. Every GLSL function NAME has a number, RT_NAME. */
#ifndef RECOMPILER_RUNTIME_RUNTIME_H
#define RECOMPILER_RUNTIME_RUNTIME_H

#include <stdint.h>

#include "runtime_functions.h"

typedef struct runtime_function_info {
    const char *name;
    const char *signature; /* in the letters of recompiler/ir/ops.def; ? for a type that the IR lacks */
    uint32_t id;
} runtime_function_info;

extern const runtime_function_info runtime_functions[RT_COUNT];

/* What defines each id of the runtime's module: a whole function, or one type, constant or variable. */
typedef struct runtime_definition {
    uint32_t start, words; /* in runtime_words; no words for an id that is local to a function */
    uint32_t features;     /* the wc_feature bits that it needs */
} runtime_definition;

extern const runtime_definition runtime_definitions[RUNTIME_ID_BOUND];
extern const uint32_t runtime_words[];

/* For each of runtime_words, whether it is an id, which linking must renumber. */
extern const uint8_t runtime_word_is_id[];

/* For each id, whether it is a result that must not be fused or reordered. */
extern const uint8_t runtime_id_is_precise[RUNTIME_ID_BOUND];

#endif
