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
executor *shortcut_executor(const isa_inst *inst);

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
    return w->lanes == MAX_LANES ? sgpr_pair(w, code) : w->sgpr[code];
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

/* A constant or a status, as the operand's width reads it. */
uint64_t read_special(wave *w, const isa_inst *inst, const isa_operand *operand);

/* Any operand but a VGPR, zero-extended. */
static inline uint64_t read_scalar(wave *w, const isa_inst *inst, const isa_operand *operand) {
    if (operand->type == TYPE_NONE || operand->code == REG_NULL)
        return 0;
    if (operand->code >= REG_ZERO && operand->code <= REG_ZERO + 64)
        return operand->code - REG_ZERO;
    if (operand->code < REG_ZERO)
        return operand->dwords > 1 ? sgpr_pair(w, operand->code) : w->sgpr[operand->code];
    return read_special(w, inst, operand) & low_bits(32 * operand->dwords);
}

static inline void write_scalar(wave *w, unsigned code, unsigned dwords, uint64_t value) {
    if (code == REG_NULL || code >= REG_ZERO)
        return;
    w->sgpr[code] = (uint32_t)value;
    if (dwords > 1 && code + 1 != REG_NULL)
        w->sgpr[code + 1] = (uint32_t)(value >> 32);
}

#endif
