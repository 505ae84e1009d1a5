/* From cases to an ordinary guest program with its memory, and from that memory back to rows. */
#ifndef HARNESS_PROGRAM_PROGRAM_H
#define HARNESS_PROGRAM_PROGRAM_H

#include "harness/backend/backend.h"
#include "harness/case/case.h"

/* One case in one mode. A program of several is a pack: each workgroup runs one of them. */
typedef struct program_body {
    const test_case *test;
    uint32_t mode;
} program_body;

/* Each row has a record in guest memory, with a word for each of `places`. */
typedef struct record_table {
    case_place *places;
    size_t count;
    size_t at, stride; /* in words; the stride is a power of two */
} record_table;

typedef struct guest_program {
    wc_guest guest;
    uint32_t address_sgprs;
    program_body *bodies;
    size_t body_count;
    size_t rows_per_group;  /* 1, or the workgroup's threads */
    bool fixed_descriptors; /* see PROGRAM_FIXED_DESCRIPTORS */
    size_t max_groups;      /* that the memory has room for */
    /* With one body, these list the case's own places in order, less those in the buffer. */
    record_table inputs, outputs;
    size_t buffers_at, buffer_stride; /* in words */
    uint32_t *code;
    size_t case_offset; /* with one body: where its code starts, in bytes */
    uint32_t *memory;   /* NULL until program_memory is called */
    size_t memory_words;
} guest_program;

/* In place of a number of rows: one workgroup a dispatch, whose buffer then lies at a constant address. An
 * emulator resolves descriptors on the CPU, and cannot follow one that depends on the workgroup. */
enum { PROGRAM_FIXED_DESCRIPTORS = 0 };

/* Room is made for about `rows` rows a dispatch, within a limit on memory. Needs program_free either way. */
bool program_build(guest_program *program, const program_body *bodies, size_t body_count, size_t rows,
                   diagnostic *error);
void program_free(guest_program *program);

uint32_t *program_memory(guest_program *program);

size_t program_groups_for(const guest_program *program, size_t rows);

/* Rows of one body, in the workgroups from `first_group` on. */
typedef struct row_span {
    size_t body, first_group, rows;
} row_span;

/* `inputs`, `poison` and `outputs` hold the body's own places, one row after another. An output that the
 * program never stores keeps its poison. */
void program_put_rows(guest_program *program, row_span span, const uint32_t *inputs, const uint32_t *poison);
void program_get_rows(const guest_program *program, row_span span, uint32_t *outputs);

backend_status program_dispatch(guest_program *program, backend *device, size_t groups);

/* Runs any number of rows of a case in one mode. `outputs` comes in as the poison. */
backend_status run_rows(backend *device, const test_case *test, uint32_t mode, const uint32_t *inputs,
                        size_t rows, uint32_t *outputs);

#endif
