/* A random guest program, kept as steps. Each step is whole in itself: it works out its own addresses and
 * meets its own barriers. So whichever of them are taken out, the rest is a program that ends and has no
 * race. */
#ifndef HARNESS_FUZZ_PROGRAM_H
#define HARNESS_FUZZ_PROGRAM_H

#include "harness/case/case.h"
#include "harness/support/memory.h"
#include "harness/support/random.h"

enum { FUZZ_MAX_STEPS = 128, FUZZ_MAX_DEPTH = 3, FUZZ_MAX_WAVES = 4, FUZZ_SLOT_BYTES = 8 };

/* Random instructions work on the data registers. The others belong to the steps' own code. */
enum { V_DATA_COUNT = 8, V_THREAD = V_DATA_COUNT, V_ADDRESS };
enum {
    S_BUFFER = 0,
    S_DATA = 4,
    S_DATA_COUNT = 8,
    S_SAVED = S_DATA + S_DATA_COUNT,        /* a pair for each depth: EXEC, or a return address */
    S_TRIPS = S_SAVED + 2 * FUZZ_MAX_DEPTH, /* one for each depth */
    S_MODE = S_TRIPS + FUZZ_MAX_DEPTH,
};

typedef enum step_kind {
    STEP_ALU,
    STEP_RELATIVE, /* a relative move, with M0 kept in range */
    STEP_MODE,
    /* Each thread has a slot of LDS and one of the buffer. */
    STEP_OWN_SLOT,   /* each lane goes to another slot of its wave, so any access will do */
    STEP_WAVE_SLOT,  /* lanes may meet: a load, or an atomic whose order cannot show */
    STEP_GROUP_SLOT, /* a load from any wave's slot, between two barriers */
    /* Blocks. Their steps share an id. */
    STEP_OPEN,
    STEP_MIDDLE, /* an else, or a loop's second entry */
    STEP_CLOSE,
    STEP_LEAVE, /* perhaps branches to the end of the block at `depth` */
} step_kind;

typedef enum block_shape {
    BLOCK_BRANCH,     /* taken by the whole wave */
    BLOCK_LANES,      /* narrows EXEC */
    BLOCK_LOOP,       /* a few trips */
    BLOCK_LANES_LOOP, /* which lanes leave one by one */
    BLOCK_CALL,
    BLOCK_SHAPE_COUNT
} block_shape;

typedef struct fuzz_step {
    step_kind kind;
    block_shape shape;
    uint8_t id, depth;
    bool has_middle;
    isa_inst inst; /* its own instruction; in a block, the compare that decides */
    uint64_t seed; /* for the details of the code around that */
} fuzz_step;

enum { FUZZ_MAX_PLACES = V_DATA_COUNT + S_DATA_COUNT + 8 };

typedef struct fuzz_program {
    isa_target target;
    uint32_t waves, mode;
    case_scope scope;
    fuzz_step steps[FUZZ_MAX_STEPS];
    size_t step_count;
    case_place inputs[FUZZ_MAX_PLACES], outputs[FUZZ_MAX_PLACES];
    size_t input_count, output_count;
    operand_set rows;
} fuzz_program;

typedef enum opcode_group {
    GROUP_SCALAR,
    GROUP_INTEGER,
    GROUP_FLOAT,
    GROUP_COMPARE,
    GROUP_LANES,
    GROUP_WRITES_EXEC,
    GROUP_RELATIVE,
    GROUP_SCALAR_TEST, /* for conditions */
    GROUP_LOAD,
    GROUP_UPDATE,
    GROUP_COMMUTING,
    GROUP_COUNT,
} opcode_group;

/* The opcodes that an ISA's programs are made of. */
typedef struct fuzz_opcodes {
    wc_isa isa;
    uint16_t members[GROUP_COUNT][OP_COUNT];
    uint32_t counts[GROUP_COUNT];
} fuzz_opcodes;

/* Leaves out those that match one of the globs. */
void fuzz_find_opcodes(fuzz_opcodes *opcodes, wc_isa isa, const char *const *except, size_t except_count);

/* The same seed always gives the same program, of about `most_steps` at most. Its rows point into `pool`. */
void fuzz_generate(fuzz_program *program, const fuzz_opcodes *opcodes, uint32_t most_steps, random_state rng,
                   memory_pool *pool);

/* Most draws come from the first few registers, so that instructions depend on each other. */
static inline unsigned fuzz_draw_register(random_state *rng, unsigned choices) {
    return rng_below(rng, rng_one_in(rng, 8) ? choices : (choices + 1) / 2);
}

/* Adds the registers that the program's code may read, and those that it may write. */
void fuzz_find_registers(const fuzz_program *program, isa_registers *read, isa_registers *written);

/* The case points into `pool`, and to the program's rows. */
test_case fuzz_case(const fuzz_program *program, const char *name, memory_pool *pool);

#endif
