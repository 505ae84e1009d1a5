/* Hashes that AMD has published of whole ranges of results from its transcendental unit. */
#ifndef REFERENCE_DIGESTS_H
#define REFERENCE_DIGESTS_H

#include "recompiler/isa/isa.h"

typedef enum digest_domain {
    ONE_TO_TWO,
    ONE_TO_FOUR,
    HALF_TO_TWO,
    HALF_TO_TWO_FROM_ONE,
    ZERO_TO_ONE, /* in steps of 2^-24 */
    ZERO_TO_MINUS_ONE,
    EVERY_65537TH, /* of all bit patterns */
    EVERY_257TH,
    EVERY_F16,
    DIGEST_DOMAIN_COUNT,
} digest_domain;

typedef struct digest_domain_info {
    const char *name;
    uint32_t count;
} digest_domain_info;

extern const digest_domain_info digest_domains[DIGEST_DOMAIN_COUNT];

/* 64-bit FNV-1a, or the same step taken once for each whole result. */
typedef enum digest_hash { HASH_BYTES, HASH_WORDS } digest_hash;

typedef struct published_digest {
    isa_opcode opcode;
    uint32_t mode;
    digest_domain domain;
    digest_hash hash;
    uint64_t value;
    const char *chips; /* NULL where the source names none */
} published_digest;

enum { DIGEST_COUNT = 42 };
extern const published_digest published_digests[DIGEST_COUNT];

uint32_t digest_input(digest_domain domain, uint32_t index);

/* Start from DIGEST_START and add the results in the order of their inputs. */
#define DIGEST_START 0xcbf29ce484222325
uint64_t digest_add(digest_hash kind, uint64_t hash, uint32_t result);

#endif
