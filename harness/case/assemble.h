/* Assembly to machine words, by way of llvm-mc ($LLVM_MC names another). */
#ifndef HARNESS_CASE_ASSEMBLE_H
#define HARNESS_CASE_ASSEMBLE_H

#include "harness/support/error.h"
#include "harness/support/memory.h"
#include "recompiler/isa/isa.h"

typedef struct assembly {
    const char *source;
    uint32_t *words; /* the result, in the pool */
    size_t word_count;
} assembly;

typedef struct assembly_failure {
    bool no_assembler;
    size_t index; /* of the source at fault */
    size_t line;  /* in it, from 1; 0 if llvm-mc names none */
    char cause[512];
} assembly_failure;

/* Assembles all the sources, each with labels of its own, in as few runs of llvm-mc as it can. */
bool assemble(isa_target target, assembly *sources, size_t count, memory_pool *pool,
              assembly_failure *failure);

#endif
