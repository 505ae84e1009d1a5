/* The state of a dispatch, and the units that execute instructions on it. */
#ifndef REFERENCE_MODEL_MACHINE_H
#define REFERENCE_MODEL_MACHINE_H

#include "recompiler/isa/isa.h"
#include "reference/model/access.h"
#include "reference/model/model.h"

enum {
    MAX_LANES = 64,
    VGPR_COUNT = 256,
    VGPR_SLACK = 16, /* an operand that runs past v255 ends here */
};

typedef uint32_t vgpr[MAX_LANES];

typedef struct region {
    uint8_t *bytes;
    size_t size;
} region;

typedef struct vector_work vector_work;

typedef struct machine {
    model_dispatch *dispatch;
    const wc_guest *guest;
    model_status status;
    region memory, lds, gds;
    vector_work *vector_work;
    /* What the next workgroup must find cleared. */
    unsigned vgprs_used;
    size_t lds_used;
} machine;

typedef enum wave_state { WAVE_RUNNING, WAVE_YIELDING, WAVE_AT_BARRIER, WAVE_ENDED } wave_state;

typedef struct wave {
    machine *machine;
    wc_isa isa;
    unsigned lanes;
    wave_state state;
    size_t next; /* the index of the next instruction's first word */
    uint32_t mode;
    bool scc;
    uint32_t sgpr[REG_ZERO + 16]; /* by operand code, with slack for the widest operand */
    vgpr *vgpr;
    uint8_t *scratch; /* guest->scratch_bytes for each lane */
} wave;

/* An instruction, with all that can be worked out before it runs. */
typedef struct step step;
typedef void executor(wave *w, const step *s);
/* Returns false for an opcode that it does not know. */
typedef bool vector_rule(vector_work *x);
struct step {
    executor *execute;
    isa_inst inst;
    memory_access access;
    /* The rest is the vector ALU's. */
    vector_rule *rule;
    uint8_t relations;     /* those that make a compare true */
    uint8_t plain_sources; /* bit N: source N is a whole unsigned dword with no modifier */
    bool by_halves;
};

executor execute_scalar, execute_vector, execute_mqsad_u32, execute_lds, execute_scalar_memory,
    execute_buffer, execute_flat, execute_image;

/* Return NULL for an opcode that is not theirs. */
executor *control_executor(isa_opcode opcode);
executor *lane_executor(isa_opcode opcode);

/* Ends the dispatch, naming the instruction. */
void wave_stop(wave *w, const isa_inst *inst, model_status status, const char *reason);
void wave_refuse(wave *w, const isa_inst *inst);

/* ---- Registers ---- */

static inline uint64_t low_bits(unsigned count) {
    return count >= 64 ? ~0ULL : (1ULL << count) - 1;
}

static inline int64_t sign_extend(uint64_t x, unsigned bits) {
    return (int64_t)(x << (64 - bits)) >> (64 - bits);
}

static inline uint64_t sgpr_pair(const wave *w, unsigned code) {
    return w->sgpr[code] | (uint64_t)w->sgpr[code + 1] << 32;
}

static inline uint64_t lane_mask(const wave *w, unsigned code) {
    return sgpr_pair(w, code) & low_bits(w->lanes);
}

static inline uint64_t exec_mask(const wave *w) {
    return lane_mask(w, REG_EXEC_LO);
}

static inline bool is_vgpr(const isa_operand *operand) {
    return operand->code >= REG_V0;
}

static inline vgpr *vgprs_of(const wave *w, const isa_operand *operand) {
    return &w->vgpr[operand->code % VGPR_COUNT];
}

static inline uint64_t vgpr_pair(const vgpr *registers, unsigned lane) {
    return registers[0][lane] | (uint64_t)registers[1][lane] << 32;
}

#define FOR_EACH_LANE(lane, mask) \
    for (uint64_t rest = (mask), (lane) = 0; rest && ((lane) = __builtin_ctzll(rest), true); rest &= rest - 1)

/* Any operand but a VGPR, zero-extended. */
uint64_t read_scalar(wave *w, const isa_inst *inst, const isa_operand *operand);
void write_scalar(wave *w, unsigned code, unsigned dwords, uint64_t value);

#endif
