/* A case for one memory instruction while it is being built, and one of its rows while that is. */
#ifndef HARNESS_SUITE_MEMORY_PROBE_H
#define HARNESS_SUITE_MEMORY_PROBE_H

#include "harness/program/builder.h"
#include "harness/suite/memory/access.h"
#include "harness/suite/rows.h"

enum {
    /* The address is in v0 on, and the data in these. Only DS keeps its result apart from its data. */
    DATA_VGPR = 4,
    SECOND_DATA_VGPR = 8,
    RESULT_VGPR = 12,
    BASE_SGPR = 4, /* an address, or a buffer descriptor */
    OFFSET_SGPR = 8,
    DATA_SGPR = 16,
    WINDOW_START = 16, /* in a buffer or in scratch */
    TARGET_BYTE = 8,   /* in the window, of the cell that a row hits when it is on target */
};

typedef struct probe probe;

typedef struct probe_row {
    const probe *probe;
    uint32_t *inputs; /* random, but for the operands, when `aim` is called */
    size_t index;
    random_state rng;
    bool on_target;
} probe_row;

struct probe {
    access_request request;
    random_state rng;
    memory_pool *pool;
    test_case test;
    case_place *inputs, *outputs;
    code_builder code;
    isa_inst inst;

    /* The memory that the rows fill and aim at. */
    case_place window;
    unsigned window_dwords;
    case_place first_data, second_data; /* an atomic's operand, and its other one if it has two */
    bool has_second_data;
    void (*aim)(probe_row *row); /* sets the inputs that make up the address */
    row_plan operands;
    operand_set operand_rows;
};

/* ---- The instruction ---- */

bool probe_has(const access_request *request, access_feature feature);
bool probe_names(const access_request *request, const char *part_of_mnemonic);
bool probe_is_atomic(const probe *self);
bool probe_writes(const probe *self);

/* Emits self->inst, waits for it, and makes its data and its result inputs and outputs. */
void probe_emit(probe *self);

/* ---- Places ---- */

static inline case_place in_vgpr(unsigned number) {
    return (case_place){PLACE_VGPR, number};
}

static inline case_place in_sgpr(unsigned code) {
    return (case_place){PLACE_SCALAR, code};
}

/* Each skips a place that is listed already. */
void probe_add_inputs(probe *self, case_place first, unsigned count);
void probe_add_outputs(probe *self, case_place first, unsigned count);

/* The places become inputs, and outputs if the instruction writes memory. */
void probe_watch(probe *self, case_place first, unsigned dwords);
void probe_set_window(probe *self, case_place first, unsigned dwords);

/* A buffer of random words. */
void probe_use_buffer(probe *self, uint32_t bytes);
/* The same with the window at WINDOW_START, and all of it checked after a write. */
void probe_use_whole_buffer(probe *self, uint32_t bytes);

/* Makes s[4:5] inputs, and adds the buffer's address to them. */
void probe_add_base(probe *self);

/* ---- Rows ---- */

/* Does nothing to a place that is no input. */
void row_set(const probe_row *row, case_place place, uint32_t value);

static inline bool row_one_in(probe_row *row, uint32_t odds) {
    return !row->on_target && rng_below(&row->rng, odds) == 0;
}

/* What the instruction's address must be a multiple of, lest the wave fault. */
unsigned probe_least_alignment(const probe *self);

/* A byte of the window below `limit`, with a drawn alignment. */
uint32_t row_window_byte(probe_row *row, uint32_t limit);
/* The same, or now and then just past the window or very far from it: for memory that checks its range. */
uint32_t row_any_byte(probe_row *row);

/* Sets s[4:5] to `distance` from the buffer. With the feature "wild", half the rows leave guest memory. */
void row_set_base(probe_row *row, uint64_t distance);

/* ---- The kinds of memory ---- */

void probe_lds(probe *self);
void probe_scalar(probe *self);
void probe_buffer(probe *self);
void probe_flat(probe *self);
void probe_image(probe *self);

#endif
