#include "reference/model/access.h"

#include <string.h>

bool has_word(const char *mnemonic, const char *word) {
    size_t length = strlen(word);
    for (const char *mark = strchr(mnemonic, '_'); mark; mark = strchr(mark + 1, '_'))
        if (strncmp(mark + 1, word, length) == 0 && (mark[length + 1] == '_' || mark[length + 1] == '\0'))
            return true;
    return false;
}

static const struct {
    const char *word;
    memory_access says;
} vocabulary[] = {
    {"load", {.kind = ACCESS_LOAD}},
    {"read", {.kind = ACCESS_LOAD}},
    {"read2", {.kind = ACCESS_LOAD, .pair_step = 1}},
    {"read2st64", {.kind = ACCESS_LOAD, .pair_step = 64}},
    {"store", {.kind = ACCESS_STORE}},
    {"write", {.kind = ACCESS_STORE}},
    {"write2", {.kind = ACCESS_STORE, .pair_step = 1}},
    {"write2st64", {.kind = ACCESS_STORE, .pair_step = 64}},
    {"swap", {.kind = ATOMIC_SWAP}},
    {"wrxchg", {.kind = ATOMIC_SWAP}},
    {"wrxchg2", {.kind = ATOMIC_SWAP, .pair_step = 1}},
    {"wrxchg2st64", {.kind = ATOMIC_SWAP, .pair_step = 64}},
    {"cmpst", {.kind = ATOMIC_COMPARE_SWAP}},
    {"cmpswap", {.kind = ATOMIC_COMPARE_SWAP}},
    {"fcmpswap", {.kind = ATOMIC_COMPARE_SWAP, .is_float = true}},
    {"add", {.kind = ATOMIC_ADD}},
    {"append", {.kind = ATOMIC_ADD}},
    {"sub", {.kind = ATOMIC_SUB}},
    {"consume", {.kind = ATOMIC_SUB}},
    {"rsub", {.kind = ATOMIC_REVERSE_SUB}},
    {"csub", {.kind = ATOMIC_CLAMPED_SUB}},
    {"min", {.kind = ATOMIC_MIN}},
    {"umin", {.kind = ATOMIC_MIN}},
    {"smin", {.kind = ATOMIC_MIN, .is_signed = true}},
    {"fmin", {.kind = ATOMIC_MIN, .is_float = true}},
    {"max", {.kind = ATOMIC_MAX}},
    {"umax", {.kind = ATOMIC_MAX}},
    {"smax", {.kind = ATOMIC_MAX, .is_signed = true}},
    {"fmax", {.kind = ATOMIC_MAX, .is_float = true}},
    {"and", {.kind = ATOMIC_AND}},
    {"or", {.kind = ATOMIC_OR}},
    {"xor", {.kind = ATOMIC_XOR}},
    {"mskor", {.kind = ATOMIC_MASK_OR}},
    {"inc", {.kind = ATOMIC_INCREMENT}},
    {"dec", {.kind = ATOMIC_DECREMENT}},
    {"wrap", {.kind = ATOMIC_WRAP}},

    {"b8", {.bytes = 1}},
    {"u8", {.bytes = 1}},
    {"i8", {.bytes = 1, .is_signed = true}},
    {"byte", {.bytes = 1}},
    {"ubyte", {.bytes = 1}},
    {"sbyte", {.bytes = 1, .is_signed = true}},
    {"b16", {.bytes = 2}},
    {"u16", {.bytes = 2}},
    {"i16", {.bytes = 2, .is_signed = true}},
    {"short", {.bytes = 2}},
    {"ushort", {.bytes = 2}},
    {"sshort", {.bytes = 2, .is_signed = true}},
    {"i32", {.is_signed = true}},
    {"f32", {.is_float = true}},
    {"b64", {.bytes = 8}},
    {"u64", {.bytes = 8}},
    {"i64", {.bytes = 8, .is_signed = true}},
    {"f64", {.bytes = 8, .is_float = true}},
    {"x2", {.bytes = 8}},
    {"dwordx2", {.bytes = 8}},
    {"b96", {.bytes = 12}},
    {"dwordx3", {.bytes = 12}},
    {"b128", {.bytes = 16}},
    {"dwordx4", {.bytes = 16}},
    {"dwordx8", {.bytes = 32}},
    {"dwordx16", {.bytes = 64}},
    {"x", {.components = 1}},
    {"xy", {.components = 2}},
    {"xyz", {.components = 3}},
    {"xyzw", {.components = 4}},
    {"sgn", {.is_signed = true}},
};

memory_access access_of(const char *mnemonic) {
    memory_access access = {
        .half = has_word(mnemonic, "d16"),
        .high_half = has_word(mnemonic, "hi"),
        .adds_lane = has_word(mnemonic, "addtid"),
        .data_in_memory = has_word(mnemonic, "src2"),
        .in_scratch = has_word(mnemonic, "scratch"),
        .unconverted = has_word(mnemonic, "pck"),
    };
    for (size_t i = 0; i < sizeof vocabulary / sizeof *vocabulary; i++) {
        const memory_access *says = &vocabulary[i].says;
        if (!has_word(mnemonic, vocabulary[i].word))
            continue;
        access.kind |= says->kind;
        access.bytes |= says->bytes;
        access.components |= says->components;
        access.pair_step |= says->pair_step;
        access.is_signed |= says->is_signed;
        access.is_float |= says->is_float;
    }
    if (access.data_in_memory && access.kind == ACCESS_STORE)
        access.kind = ATOMIC_SWAP;
    access.bytes = access.bytes ? access.bytes : 4;
    return access;
}
