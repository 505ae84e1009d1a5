/* The code round a case: a prologue that loads its inputs, and an epilogue that stores its outputs. */
#ifndef HARNESS_PROGRAM_WRAPPER_H
#define HARNESS_PROGRAM_WRAPPER_H

#include "harness/case/traits.h"
#include "harness/program/builder.h"
#include "harness/program/program.h"

/* The user SGPRs: descriptors of the input and output records, and the address of the first buffer. */
enum {
    USER_INPUTS = 0,
    USER_OUTPUTS = 4,
    USER_BUFFERS = 8,
    USER_SGPR_COUNT = 10,
    USER_GROUP = USER_SGPR_COUNT
};

/* The wrapper's own SGPRs, counted from `sgprs`. */
enum {
    OWN_OUTPUTS = 0,
    OWN_INPUTS = 4,
    OWN_EXEC = 8,
    OWN_COUNTER = OWN_EXEC, /* the loops come before EXEC waits there, and after it is stored */
    OWN_SHARE_OFFSET = OWN_EXEC + 1,
    OWN_TEMPORARY = 10,
    OWN_WAVE_ROW = 11, /* the number of the row in the wave's first lane */
    OWN_SCC = 12,
    OWN_BODY = 13,
    OWN_FIRST_LANE = 14, /* a mask; see compares_for_first_lane */
    OWN_SGPR_COUNT = 16,
};

/* Its own VGPRs, as indices into `vgprs`. */
enum { OWN_OUTPUT_OFFSET, OWN_INPUT_OFFSET, OWN_VALUE, OWN_ADDRESS, OWN_VGPR_COUNT };

typedef struct wrapper_plan {
    code_builder code;
    const guest_program *program;
    const test_case *test; /* any of the cases: they agree on all that is read from here */
    case_traits traits;    /* of all of them together */
    unsigned sgprs, vgprs[OWN_VGPR_COUNT], vgpr_count;
    /* A case that may touch the wrapper's registers of one kind finds them zeroed. What the epilogue needs
     * then crosses it in the other kind. */
    bool sgprs_survive, vgprs_survive;
    size_t settled_at; /* where the last wait ends */
} wrapper_plan;

static inline code_operand own_sgpr(const wrapper_plan *plan, unsigned which) {
    return reg(plan->sgprs + which);
}

static inline code_operand own_vgpr(const wrapper_plan *plan, unsigned which) {
    return vgpr(plan->vgprs[which]);
}

/* Fills in program->code and the guest's vgpr_count, given all else. */
bool wrap_bodies(guest_program *program, const case_traits *traits, diagnostic *error);

void emit_prologue(wrapper_plan *plan);
void emit_epilogue(wrapper_plan *plan);

/* For LDS and GDS. */
void emit_share_zeroing(wrapper_plan *plan);
void emit_share_inputs(wrapper_plan *plan);
void emit_share_outputs(wrapper_plan *plan);

/* ---- For both ends ---- */

/* Where a scalar place's value is while the wrapper runs: it needs EXEC and SCC for itself. */
code_operand waiting_place(const wrapper_plan *plan, unsigned code);

/* Turns on the lanes that hold rows. */
void emit_row_lanes(wrapper_plan *plan);

/* `dst` becomes the byte offset of the record of row `row`. */
void emit_record_offset(wrapper_plan *plan, const record_table *table, code_operand dst, code_operand row);

/* buffer_load_dword from the row's input record, or buffer_store_dword to its output record; `further` bytes
 * past the slot. */
void emit_record_access(wrapper_plan *plan, isa_opcode opcode, code_operand data, size_t slot,
                        code_operand further);

void emit_vector_add(wrapper_plan *plan, code_operand dst, code_operand a, code_operand b);

/* Waits for all loads and, with `all_waves`, for the rest of the workgroup. */
void emit_settle(wrapper_plan *plan, bool all_waves);

bool has_place(const record_table *table, case_place place);
bool has_place_of_kind(const record_table *table, place_kind kind);

/* Some recompilers take any constant but 0 in EXEC for "all lanes", and would run a row's atomic once for
 * each. So where a row has a wave and memory to itself, its lane's mask comes from a compare. */
bool compares_for_first_lane(const wrapper_plan *plan);

#endif
