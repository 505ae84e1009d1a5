/* Each kind of memory instruction works out where a lane's bytes are. Moving them is the same for all. */
#ifndef REFERENCE_MODEL_MEMORY_H
#define REFERENCE_MODEL_MEMORY_H

#include "reference/model/machine.h"

/* Where each dword of one lane's access lies, or its one byte or half; NULL where it is out of range. */
typedef struct places {
    uint8_t *at[4];
} places;

static inline unsigned dwords_in(unsigned bytes) {
    return (bytes + 3) / 4;
}

static inline unsigned piece_size(unsigned bytes) {
    return bytes < 4 ? bytes : 4;
}

static inline uint8_t *locate(region within, uint64_t offset, size_t bytes) {
    return offset < within.size && bytes <= within.size - offset ? within.bytes + offset : NULL;
}

static inline places locate_each(region within, uint64_t offset, unsigned bytes) {
    places found = {0};
    for (size_t i = 0; i < dwords_in(bytes); i++)
        found.at[i] = locate(within, offset + 4 * i, piece_size(bytes));
    return found;
}

uint8_t *locate_in_memory(wave *w, uint64_t address, size_t bytes);
places locate_each_in_memory(wave *w, uint64_t address, unsigned bytes);

/* The address that vector memory really uses, by the ISA's rule. */
uint64_t aligned_address(const wave *w, const memory_access *access, uint64_t address);

/* Leaves an access that is partly out of range wholly so. */
void all_or_nothing(places *p, unsigned bytes);

/* Faults the wave if a 64-bit atomic that is in range does not start on a multiple of 8. */
void check_atomic_alignment(wave *w, const step *s, const places *p, uint64_t address);

uint32_t load_piece(const uint8_t *at, unsigned bytes);
void store_piece(uint8_t *at, unsigned bytes, uint32_t value);
uint64_t load_value(const places *p, unsigned bytes);

/* Applies an atomic and returns the old value. In a compare-swap, `data` is stored if `second` matches. */
uint64_t apply_atomic(const memory_access *access, uint32_t mode, const places *p, uint64_t data,
                      uint64_t second);

/* Puts a load's value in its register, or in the half that the opcode names. */
void put_loaded(const memory_access *access, uint32_t *to, uint32_t value);

/* Does one lane's load, store or atomic, with the data in src[1] and the result in dst. */
void transfer_lane(wave *w, const step *s, const memory_access *access, unsigned lane, const places *p);

/* A load whose result goes to the lane's dword of the LDS, from M0 plus the offset on. */
void put_in_lds(wave *w, const isa_inst *inst, unsigned lane, uint32_t value);

/* What a wave can reach of the LDS or the GDS. M0 places the GDS, and on GCN limits the LDS too. */
region shared_window(const wave *w, bool gds);

/* Notes a write to the LDS below `end`, for the next workgroup to clear. */
void use_lds(machine *m, uint64_t end);

#endif
