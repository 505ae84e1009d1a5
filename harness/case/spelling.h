/* Whether assembly and machine words say the same, as far as can be told without an assembler. */
#ifndef HARNESS_CASE_SPELLING_H
#define HARNESS_CASE_SPELLING_H

#include "harness/case/case.h"

typedef enum code_agreement {
    CODE_DIFFERS,   /* in a mnemonic, a register or the number of instructions */
    CODE_PLAUSIBLE, /* the rest is spelt otherwise than the disassembler spells it */
    CODE_AGREES,
} code_agreement;

typedef struct code_comparison {
    code_agreement agreement;
    size_t line;   /* the first of the case's code lines that is the cause; code_lines if they end too soon */
    size_t offset; /* in bytes, of the words that it was held against */
} code_comparison;

code_comparison compare_code(const test_case *test);

/* The byte offset of the first instruction in which the words of two cases differ, or SIZE_MAX. Fields that
 * an instruction does not use are not compared: LLVM's own compiler and assembler fill them differently. */
size_t first_difference(const test_case *first, const test_case *second);

#endif
