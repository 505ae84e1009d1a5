/* The GLSL runtime as the build embeds it. Every GLSL function NAME has a number, RT_NAME. */
#ifndef RECOMPILER_RUNTIME_RUNTIME_H
#define RECOMPILER_RUNTIME_RUNTIME_H

#include <stdint.h>

#include "runtime_functions.h"

typedef struct runtime_function_info {
    const char *name;
    const char *signature; /* in the letters of recompiler/ir/ops.def; ? for a type that the IR lacks */
} runtime_function_info;

extern const runtime_function_info runtime_functions[RT_COUNT];

/* The SPIR-V of a whole function, or of one type, constant or variable. The functions come first, in RT_
 * order. */
typedef struct runtime_definition {
    uint32_t start, words; /* in runtime_words */
    uint32_t local_ids;
    uint32_t features; /* the wc_feature bits that it needs */
} runtime_definition;

extern const runtime_definition runtime_definitions[];
extern const uint32_t runtime_definition_count;
extern const uint32_t runtime_words[];

/* What each of runtime_words is: see recompiler/runtime/word_kind.h. */
extern const uint8_t runtime_word_kinds[];

#endif
