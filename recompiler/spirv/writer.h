/* What the files of the SPIR-V writer share. */
#ifndef RECOMPILER_SPIRV_WRITER_H
#define RECOMPILER_SPIRV_WRITER_H

#include "recompiler/ir/ir.h"
#include "recompiler/spirv/module.h"

/* The work buffer starts with these dwords. */
enum { WORK_FAULTS, WORK_ZERO, WORK_HEADER_WORDS = 16 };

/* Primes, so that strided addresses take different locks. A wave has a lane to open each of LDS's. */
enum { LOCK_COUNT = 16381, LDS_LOCK_COUNT = 31 };

/* An array of dwords in a host variable. */
typedef struct host_array {
    spirv_id variable;
    spirv_id pointer_type;
    spirv_id start; /* the index of its first dword, or 0 for none */
    spirv_id scope; /* of its atomics */
    bool in_block;  /* it is the one member of a struct */
} host_array;

enum { MAX_INPUTS = 5 };

typedef struct writer {
    spirv_module module;
    const ir_program *ir;
    const wc_options *options;
    wc_shader *shader;
    spirv_id *ids; /* for each IR value, once it has one */
    spirv_id types[IR_TYPE_COUNT];
    spirv_id zero;
    spirv_id label; /* of the block being written */

    bool uses_op[IR_OP_COUNT];
    bool uses_space[IR_SPACE_COUNT];
    bool uses_lock[IR_SPACE_COUNT];
    bool talks_across_groups;

    host_array spaces[IR_SPACE_COUNT], work, locks, *parked_rows;
    host_array wide_memory; /* guest memory again, as 64-bit words, if the host's atomics on those serve */
    spirv_id push_constants;
    spirv_id lane;
    spirv_id inputs[MAX_INPUTS];
    SpvBuiltIn input_kinds[MAX_INPUTS];
    uint32_t input_count;
} writer;

/* ---- Instructions of main (emit.c) ---- */

static inline spirv_id writer_new_id(writer *w) {
    return w->module.next_id++;
}

spirv_id writer_const(writer *w, uint32_t bits);

/* The id of a constant, or of an IR value that has been written. */
spirv_id writer_id(writer *w, ir_value value);

void writer_do(writer *w, SpvOp op, const uint32_t *operands, size_t count);
spirv_id writer_op(writer *w, SpvOp op, spirv_id type, const uint32_t *operands, size_t count);
spirv_id writer_word_op(writer *w, SpvOp op, const uint32_t *operands, size_t count);
spirv_id writer_call(writer *w, runtime_function function, const spirv_id *args, size_t count);

/* Only where the whole wave arrives. */
spirv_id writer_ballot(writer *w, spirv_id vote);
spirv_id writer_shuffle(writer *w, spirv_id value, spirv_id source);

typedef struct host_branch {
    spirv_id other, merge; /* the same if there is no second arm */
    spirv_id from[2];      /* the last blocks of the arms */
} host_branch;

host_branch writer_if(writer *w, spirv_id condition, bool has_second_arm);
void writer_else(writer *w, host_branch *branch);
void writer_end_if(writer *w, host_branch *branch);
spirv_id writer_phi(writer *w, const host_branch *branch, spirv_id type, spirv_id first, spirv_id second);

/* A loop's phis go between writer_loop and writer_loop_body. */
typedef struct host_loop {
    spirv_id before, header, latch, merge;
} host_loop;

host_loop writer_loop(writer *w);
void writer_loop_body(writer *w, const host_loop *loop);
void writer_end_loop(writer *w, const host_loop *loop, spirv_id again);

/* ---- The module's variables (interface.c) ---- */

/* Declares the arrays behind the spaces in use, and sizes the work buffer. */
void writer_lay_out_memory(writer *w);

const host_array *writer_array_of(writer *w, const ir_inst *access);
spirv_id writer_pointer(writer *w, const host_array *array, spirv_id index);
spirv_id writer_built_in(writer *w, SpvBuiltIn kind);
spirv_id writer_push_constant(writer *w, uint32_t index);

/* ---- Memory operations (access.c) ---- */

spirv_id writer_access(writer *w, const ir_inst *inst);
void writer_open_lds_locks(writer *w);
void writer_barrier(writer *w, SpvScope scope);
void writer_fence(writer *w);
void writer_fault(writer *w, wc_fault fault, spirv_id condition);

/* ---- preamble.c ---- */

void writer_preamble(writer *w, spirv_id main);

#endif
