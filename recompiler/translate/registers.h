/* Which value each guest register holds, with a log of changes from which the phis of a branch are made. */
#ifndef RECOMPILER_TRANSLATE_REGISTERS_H
#define RECOMPILER_TRANSLATE_REGISTERS_H

#include "recompiler/ir/build.h"
#include "recompiler/isa/isa.h"

/* Codes that no instruction uses, for the translator's own state. */
enum {
    REG_NEXT = REG_MODE + 1, /* the position of the block that runs next */
    REG_RESUME,              /* where the wave goes on in its next turn */
    REG_FETCHED,             /* as an operand: what DPP or a relative move fetched for it */
};

typedef struct register_change {
    uint32_t code;
    ir_value value;
} register_change;

typedef struct register_file {
    ir_program *ir;
    ir_value values[REG_COUNT];
    register_change *log; /* the values that were replaced inside the open branches */
    uint32_t log_count, log_capacity;
    uint32_t open_branches;
} register_file;

/* Every register holds 0. */
void registers_init(register_file *file, ir_program *ir);
void registers_set(register_file *file, unsigned code, ir_value value);

typedef struct register_branch {
    uint32_t log_start;
    register_change *first_arm; /* what the first arm left in the registers that it changed */
    uint32_t first_arm_count;
} register_branch;

register_branch registers_if(register_file *file, ir_value condition);
void registers_else(register_file *file, register_branch *branch);
void registers_end_if(register_file *file, const register_branch *branch);

/* `written` holds every register that the loop may change. Returns the handle for registers_end_loop. */
ir_value registers_loop(register_file *file, const isa_registers *written);
void registers_end_loop(register_file *file, ir_value loop, const isa_registers *written, ir_value again);

/* The first register of the set from `code` on, or REG_COUNT. */
unsigned registers_next(const isa_registers *set, unsigned code);

unsigned registers_count(const isa_registers *set);

static inline void registers_add(isa_registers *set, unsigned code) {
    set->bits[code / 64] |= (uint64_t)1 << (code % 64);
}

#endif
