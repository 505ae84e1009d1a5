/* How linking treats a word of the embedded runtime. */
#ifndef RECOMPILER_RUNTIME_WORD_KIND_H
#define RECOMPILER_RUNTIME_WORD_KIND_H

typedef enum runtime_word_kind {
    WORD_LITERAL,
    WORD_DEFINITION, /* the index of a definition, which must be linked too */
    WORD_LOCAL,      /* an id within this function, counted from 0 */
    WORD_PRECISE,    /* the same, at its first mention, for a result that must not be fused */
    WORD_OWN_ID,
} runtime_word_kind;

#endif
