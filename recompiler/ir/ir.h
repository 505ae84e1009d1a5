/* A typed SSA form in one flat array. It describes one lane of one wave; its control flow is structured, and
 * is the same for all lanes of the wave. */
#ifndef RECOMPILER_IR_IR_H
#define RECOMPILER_IR_IR_H

#include <stdio.h>

#include "recompiler/ir/arena.h"
#include "recompiler/runtime/runtime.h"

/* The index of the instruction that defines the value; 0 is none. */
typedef uint32_t ir_value;

typedef enum ir_type { IR_VOID, IR_BOOL, IR_U32, IR_U64, IR_U128, IR_TYPE_COUNT } ir_type;

typedef enum ir_op {
#define IR_OP(name, signature, effects, bytes) IR_##name,
#include "recompiler/ir/ops.def"
#undef IR_OP
    IR_OP_COUNT,
} ir_op;

enum {
    IR_READS = 1 << 0,
    IR_WRITES = 1 << 1,
    IR_ATOMIC = 1 << 2,
    IR_UPDATES = IR_READS | IR_WRITES | IR_ATOMIC,
    IR_ORDERS = 1 << 3,  /* no lane passes it before all have finished their accesses */
    IR_FORGETS = 1 << 4, /* what was loaded before it may have changed */
    IR_KEEP = 1 << 5,    /* stays although nothing uses it */
    IR_BARRIER = IR_ORDERS | IR_FORGETS | IR_KEEP,
    IR_OPENS = 1 << 6, /* begins or ends a stretch whose values are not usable after it */
    IR_CLOSES = 1 << 7,
    IR_MERGES = 1 << 8,
    IR_UNSCOPED = 1 << 9, /* usable anywhere */
    IR_COMMUTES = 1 << 10,
    IR_PER_LANE = 1 << 11, /* counts the lanes */
    IR_PER_WAVE = 1 << 12, /* is the same in all lanes, whatever its operands are */
    IR_CALLS = 1 << 13,    /* `imm` is a runtime function */
    IR_NUMBERED = 1 << 14, /* `imm` says which of several it is */
};

typedef struct ir_op_info {
    const char *name;
    const char *signature;
    uint16_t effects;
    uint8_t bytes;
} ir_op_info;

extern const ir_op_info ir_ops[IR_OP_COUNT];

typedef enum ir_space {
    IR_MEMORY, /* guest memory, addressed from the start of the host's buffer */
    IR_LDS,
    IR_GDS,
    IR_SCRATCH, /* this thread's own */
    IR_PARKED,  /* this invocation's own: the registers of waves that wait for their turn */
    IR_SPACE_COUNT,
} ir_space;

enum { IR_MAX_ARGS = 7, IR_ANY_STEP = INT32_MIN };

typedef struct ir_inst {
    uint8_t op;        /* ir_op */
    uint8_t type;      /* ir_type */
    uint8_t low_zeros; /* how many low bits are known to be 0 */
    uint8_t arg_count : 4;
    uint8_t space : 3;  /* ir_space */
    uint8_t joined : 1; /* this write and the one before it are parts of one guest store */
    int32_t lane_step;  /* each lane's value less that of the lane before it, or IR_ANY_STEP */
    uint32_t imm;
    uint32_t first, last; /* the bytes that a memory operation stays within */
    ir_value arg[IR_MAX_ARGS];
} ir_inst;

typedef struct ir_program {
    arena *pool;
    ir_inst *insts;
    uint32_t count, capacity;
    ir_value *constants; /* a hash table, so that equal constants are one value */
    uint32_t constant_count, constant_slots;
    const char **notes; /* by the `imm` of an IR_NOTE */
    bool fold;

    uint32_t wave_size;
    uint32_t guest_waves;     /* in a guest workgroup */
    uint32_t host_waves;      /* in a host workgroup: all of them, or 1 if they take turns */
    bool subgroup_holds_wave; /* else lanes meet through shared memory */
    uint32_t features;        /* the wc_feature bits of the float controls that the module must set */
    uint32_t space_bytes[IR_SPACE_COUNT]; /* but for IR_MEMORY, whose size the dispatch decides */
    ir_value thread; /* this lane's index in the guest workgroup, which picks its scratch */
} ir_program;

enum { IR_FALSE = 1, IR_TRUE = 2 }; /* values that every program has */

/* `guest_words` hints at the size to come. */
void ir_init(ir_program *ir, arena *pool, bool fold, size_t guest_words);
void ir_reserve(ir_program *ir, size_t more);

/* Puts an operation without operands before each of the given instructions, which are in rising order. */
void ir_insert(ir_program *ir, ir_op op, const ir_value *before, uint32_t count);

/* Fills in low_zeros and lane_step from the operands. */
void ir_derive_facts(const ir_program *ir, ir_inst *inst);

/* The type that a signature's letter stands for; IR_TYPE_COUNT if that depends on the instruction. */
static inline ir_type ir_type_of_letter(char letter) {
    switch (letter) {
    case 'u': return IR_U32;
    case 'b': return IR_BOOL;
    case 'p': return IR_U64;
    case 'q': return IR_U128;
    case '-': return IR_VOID;
    default: return IR_TYPE_COUNT;
    }
}

/* Prints the program, with `complaint` under instruction `at` if that is not 0. */
void ir_print(const ir_program *ir, FILE *out, ir_value at, const char *complaint);

/* Returns NULL, or what is wrong with instruction `*at`. */
const char *ir_validate(const ir_program *ir, ir_value *at);

static inline unsigned ir_effects(const ir_inst *inst) {
    return ir_ops[inst->op].effects;
}

/* Whether no other lane can reach this space. */
static inline bool ir_is_private(unsigned space) {
    return space == IR_SCRATCH || space == IR_PARKED;
}

#endif
