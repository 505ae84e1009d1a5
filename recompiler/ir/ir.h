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
    IR_ORDERS = 1 << 3, /* what other lanes wrote before it is seen after it */
    IR_KEEP = 1 << 4,   /* stays although nothing uses it */
    IR_OPENS = 1 << 5,  /* begins or ends a stretch whose values are not usable after it */
    IR_CLOSES = 1 << 6,
    IR_MERGES = 1 << 7,
    IR_UNSCOPED = 1 << 8, /* usable anywhere */
    IR_COMMUTES = 1 << 9,
    IR_PER_LANE = 1 << 10, /* differs between lanes, or is the same in all, whatever its operands do */
    IR_PER_WAVE = 1 << 11,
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

enum { IR_MAX_ARGS = 7 };

typedef struct ir_inst {
    uint8_t op;        /* ir_op */
    uint8_t type;      /* ir_type */
    uint8_t low_zeros; /* how many low bits are known to be 0 */
    uint8_t arg_count : 4;
    uint8_t space : 4; /* ir_space */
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
    bool fold;

    uint32_t wave_size;
    uint32_t guest_waves;     /* in a guest workgroup */
    uint32_t host_waves;      /* in a host workgroup: all of them, or 1 if they take turns */
    bool subgroup_holds_wave; /* else lanes meet through shared memory */
    uint32_t features;        /* the wc_feature bits of the float controls that the module must set */
    uint32_t space_bytes[IR_SPACE_COUNT]; /* but for IR_MEMORY, whose size the dispatch decides */
} ir_program;

enum { IR_FALSE = 1, IR_TRUE = 2 }; /* values that every program has */

void ir_init(ir_program *ir, arena *pool, bool fold);

ir_type ir_type_of_letter(char letter);

/* Prints the program, with `complaint` under instruction `at` if that is not 0. */
void ir_print(const ir_program *ir, FILE *out, ir_value at, const char *complaint);

/* Returns NULL, or what is wrong with instruction `*at`. */
const char *ir_validate(const ir_program *ir, ir_value *at);

static inline unsigned ir_effects(const ir_inst *inst) {
    return ir_ops[inst->op].effects;
}

#endif
