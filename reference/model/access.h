/* What a memory opcode does, whichever memory it is aimed at. AMD's mnemonics spell all of it out. */
#ifndef REFERENCE_MODEL_ACCESS_H
#define REFERENCE_MODEL_ACCESS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum access_kind {
    ACCESS_UNKNOWN,
    ACCESS_LOAD,
    ACCESS_STORE,
    /* The rest are atomic. */
    ATOMIC_SWAP,
    ATOMIC_COMPARE_SWAP,
    ATOMIC_ADD,
    ATOMIC_SUB,
    ATOMIC_REVERSE_SUB,
    ATOMIC_CLAMPED_SUB,
    ATOMIC_MIN,
    ATOMIC_MAX,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_MASK_OR,
    ATOMIC_INCREMENT,
    ATOMIC_DECREMENT,
    ATOMIC_WRAP,
} access_kind;

typedef struct memory_access {
    access_kind kind;
    uint8_t bytes;      /* at each address */
    uint8_t components; /* of a typed access, else 0 */
    uint8_t pair_step;  /* with two addresses, how many elements one unit of offset is; else 0 */
    bool is_signed, is_float;
    bool half, high_half; /* each value takes 16 bits of a register: the low ones, unless it is the high */
    bool adds_lane;       /* the address is that of lane 0's dword */
    bool data_in_memory;  /* the data comes from a second LDS address */
    bool in_scratch;
    bool unconverted; /* an image access that takes the texel's bits as they are */
} memory_access;

static inline bool is_atomic(const memory_access *access) {
    return access->kind >= ATOMIC_SWAP;
}

memory_access access_of(const char *mnemonic);

/* Whether `word` stands between a mnemonic's underscores. */
bool has_word(const char *mnemonic, const char *word);

#endif
