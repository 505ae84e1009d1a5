/* Assembly to machine words, by way of llvm-mc ($LLVM_MC names another). */
#ifndef HARNESS_CASE_ASSEMBLE_H
#define HARNESS_CASE_ASSEMBLE_H

#include "harness/support/memory.h"
#include "recompiler/isa/isa.h"

typedef struct assembly {
    isa_target target;
    const char *source;
    /* The rest starts as 0, and is filled in from the pool. */
    const uint32_t *words;
    size_t word_count;
    const char *failure; /* or NULL */
    size_t failure_line; /* from 1; 0 if no line is at fault */
} assembly;

/* Assembles all the sources, each with labels of its own, in as few runs of llvm-mc as it can. */
void assemble(assembly *sources, size_t count, memory_pool *pool);

#endif
