/* Which value each guest register holds, with a log of changes from which the phis of a branch are made. */
#ifndef RECOMPILER_TRANSLATE_REGISTERS_H
#define RECOMPILER_TRANSLATE_REGISTERS_H

#include "recompiler/ir/build.h"
#include "recompiler/isa/isa.h"

/* No register of the guest's: which block runs next. */
enum { REG_NEXT = REG_MODE + 1 };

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
void registers_end_loop(register_file *file, ir_value loop, ir_value again);

#endif
