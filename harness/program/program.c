/* Lays out guest memory, and moves rows into it and out of it. */
#include "harness/program/wrapper.h"

#include "harness/support/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    MOST_BYTES = 64 << 20,    /* for a dispatch; every Vulkan device can bind twice that */
    MOST_GROUPS = 65535,      /* and dispatch this many */
    ALIGNMENT_WORDS = 64,     /* of an image's base address */
    MOST_RECORD_WORDS = 1024, /* that an instruction's offset field reaches */
};

/* Neither fits in 32 bits, so that a lost high half shows. */
static const uint64_t code_address = 0x1100000000, memory_address = 0x1200000000;

static void add_places(record_table *table, const case_place *places, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (places[i].kind != PLACE_MEMORY && !has_place(table, places[i]))
            APPEND(table->places, table->count) = places[i];
}

static size_t power_of_two_from(size_t least) {
    size_t power = 1;
    while (power < least)
        power *= 2;
    return power;
}

static case_traits gather_bodies(guest_program *program) {
    case_traits all = traits_of(program->bodies[0].test);
    for (size_t i = 0; i < program->body_count; i++) {
        const test_case *test = program->bodies[i].test;
        add_places(&program->inputs, test->inputs, test->input_count);
        add_places(&program->outputs, test->outputs, test->output_count);
        case_traits traits = i ? traits_of(test) : all;
        for (size_t word = 0; word < COUNT_OF(all.named.bits); word++) {
            all.named.bits[word] |= traits.named.bits[word];
            all.observed.bits[word] |= traits.observed.bits[word];
        }
    }
    return all;
}

static void lay_out_memory(guest_program *program, const case_traits *traits, size_t rows) {
    const wc_guest *guest = &program->guest;
    /* In a pack, the word after the inputs says which body the row is for. */
    program->inputs.stride = power_of_two_from(program->inputs.count + (program->body_count > 1));
    program->outputs.stride = power_of_two_from(program->outputs.count);
    program->buffer_stride = roundup(program->bodies[0].test->memory_bytes / 4, ALIGNMENT_WORDS);
    size_t record_words = program->inputs.stride + program->outputs.stride;
    size_t group_bytes = 4 * (program->rows_per_group * record_words + program->buffer_stride) +
                         guest->lds_bytes + (size_t)guest->scratch_bytes * guest->threads[0];
    size_t most = traits->uses_gds ? 1 : MIN(MOST_GROUPS, MOST_BYTES / group_bytes);
    program->fixed_descriptors = rows == PROGRAM_FIXED_DESCRIPTORS;
    program->max_groups = MAX(1, MIN(most, program_groups_for(program, rows)));
    size_t records = program->max_groups * program->rows_per_group;
    program->outputs.at = roundup(records * program->inputs.stride, ALIGNMENT_WORDS);
    program->buffers_at = program->outputs.at + roundup(records * program->outputs.stride, ALIGNMENT_WORDS);
    program->memory_words = program->buffers_at + program->max_groups * program->buffer_stride;
}

static void set_address(guest_program *program, unsigned sgpr, size_t word) {
    uint64_t address = memory_address + 4 * word;
    program->guest.user_sgprs[sgpr] = (uint32_t)address;
    program->guest.user_sgprs[sgpr + 1] = (uint32_t)(address >> 32);
    program->address_sgprs |= 1U << sgpr;
}

static void set_descriptor(guest_program *program, unsigned sgpr, size_t first_word, size_t end_word) {
    set_address(program, sgpr, first_word);
    program->guest.user_sgprs[sgpr + 2] = (uint32_t)(4 * (end_word - first_word));
    program->guest.user_sgprs[sgpr + 3] = raw_buffer_flags(program->guest.isa);
}

bool program_build(guest_program *program, const program_body *bodies, size_t body_count, size_t rows,
                   diagnostic *error) {
    *program = (guest_program){.bodies = allocate(body_count, sizeof *bodies), .body_count = body_count};
    memcpy(program->bodies, bodies, body_count * sizeof *bodies);
    const test_case *test = bodies[0].test;
    case_traits traits = gather_bodies(program);
    if (program->inputs.count >= MOST_RECORD_WORDS || program->outputs.count >= MOST_RECORD_WORDS)
        return fail(error, "a guest program takes fewer than %d inputs, and outputs, outside its buffer",
                    MOST_RECORD_WORDS);
    program->guest = (wc_guest){
        .isa = test->target.isa,
        .wave_size = test->target.wave_size,
        .mode = bodies[0].mode,
        .threads = {test->waves * test->target.wave_size, 1, 1},
        .lds_bytes = traits.uses_lds ? test->lds_bytes : 0,
        .scratch_bytes = test->scratch_bytes,
        .user_sgpr_count = USER_SGPR_COUNT,
        .group_id_sgprs = 1,
        .code_address = code_address,
        .memory_address = memory_address,
    };
    program->rows_per_group = traits.rows_share_waves ? program->guest.threads[0] : case_rows_together(test);
    lay_out_memory(program, &traits, rows);
    set_descriptor(program, USER_INPUTS, program->inputs.at, program->outputs.at);
    set_descriptor(program, USER_OUTPUTS, program->outputs.at, program->buffers_at);
    if (test->memory_bytes)
        set_address(program, USER_BUFFERS, program->buffers_at);
    return wrap_bodies(program, &traits, error);
}

void program_free(guest_program *program) {
    free(program->bodies);
    free(program->inputs.places);
    free(program->outputs.places);
    free(program->code);
    free(program->memory);
    *program = (guest_program){0};
}

uint32_t *program_memory(guest_program *program) {
    if (!program->memory)
        program->memory = allocate(program->memory_words, sizeof *program->memory);
    return program->memory;
}

size_t program_groups_for(const guest_program *program, size_t rows) {
    return howmany(rows, program->rows_per_group);
}

/* The words of one place: row N's is at `first[N / rows_alike * stride]`. */
typedef struct column {
    uint32_t *first;
    size_t stride, rows_alike;
} column;

static uint32_t *first_record(const guest_program *program, const record_table *table, row_span span) {
    return program->memory + table->at + span.first_group * program->rows_per_group * table->stride;
}

static uint32_t *buffer_of(const guest_program *program, size_t group) {
    return program->memory + program->buffers_at + group * program->buffer_stride;
}

static column column_of(const guest_program *program, const record_table *table, row_span span,
                        case_place place) {
    if (place.kind == PLACE_MEMORY)
        return (column){buffer_of(program, span.first_group) + place.index / 4, program->buffer_stride,
                        program->rows_per_group};
    return (column){first_record(program, table, span) + find_place(table->places, table->count, place),
                    table->stride, 1};
}

static void put_column(column to, const uint32_t *from, size_t width, size_t rows) {
    for (size_t row = 0; row < rows; row += to.rows_alike, to.first += to.stride)
        *to.first = from[row * width];
}

static void get_column(column from, uint32_t *to, size_t width, size_t rows) {
    for (size_t row = 0, alike = 0; row < rows; row++) {
        to[row * width] = *from.first;
        if (++alike == from.rows_alike) {
            alike = 0;
            from.first += from.stride;
        }
    }
}

static void clear_groups(guest_program *program, row_span span) {
    const test_case *test = program->bodies[span.body].test;
    size_t groups = program_groups_for(program, span.rows);
    size_t group_words = program->rows_per_group * program->inputs.stride;
    uint32_t *records = first_record(program, &program->inputs, span);
    memset(records, 0, groups * group_words * sizeof *records);
    memset(buffer_of(program, span.first_group), 0, groups * program->buffer_stride * sizeof *records);
    for (size_t group = 0; group < groups; group++) {
        if (program->body_count > 1)
            records[group * group_words + program->inputs.count] = (uint32_t)span.body;
        if (test->memory_words)
            memcpy(buffer_of(program, span.first_group + group), test->memory,
                   test->memory_words * sizeof *records);
    }
}

void program_put_rows(guest_program *program, row_span span, const uint32_t *inputs, const uint32_t *poison) {
    const test_case *test = program->bodies[span.body].test;
    program_memory(program);
    clear_groups(program, span);
    for (size_t i = 0; i < test->input_count; i++)
        put_column(column_of(program, &program->inputs, span, test->inputs[i]), inputs + i, test->input_count,
                   span.rows);
    for (size_t i = 0; i < test->output_count; i++)
        if (test->outputs[i].kind != PLACE_MEMORY)
            put_column(column_of(program, &program->outputs, span, test->outputs[i]), poison + i,
                       test->output_count, span.rows);
}

void program_get_rows(const guest_program *program, row_span span, uint32_t *outputs) {
    const test_case *test = program->bodies[span.body].test;
    for (size_t i = 0; i < test->output_count; i++)
        get_column(column_of(program, &program->outputs, span, test->outputs[i]), outputs + i,
                   test->output_count, span.rows);
}

backend_status program_dispatch(guest_program *program, backend *device, size_t groups) {
    backend_request request = {
        .guest = program->guest,
        .address_sgprs = program->address_sgprs,
        .groups = (uint32_t)groups,
        .memory = program_memory(program),
        .memory_words = program->memory_words,
        .input_words = program->outputs.at,
    };
    return device->run(device, &request);
}

backend_status run_rows(backend *device, const test_case *test, uint32_t mode, const uint32_t *inputs,
                        size_t rows, uint32_t *outputs) {
    guest_program program;
    diagnostic error;
    backend_status status = BACKEND_OK;
    if (!program_build(&program, &(program_body){test, mode}, 1, rows, &error))
        status = backend_fail(device, BACKEND_UNSUPPORTED, "%s", error.message);
    for (size_t done = 0; status == BACKEND_OK && done < rows;) {
        row_span span = {.rows = MIN(rows - done, program.max_groups * program.rows_per_group)};
        uint32_t *results = outputs + done * test->output_count;
        program_put_rows(&program, span, inputs + done * test->input_count, results);
        status = program_dispatch(&program, device, program_groups_for(&program, span.rows));
        if (status == BACKEND_OK)
            program_get_rows(&program, span, results);
        done += span.rows;
    }
    program_free(&program);
    return status;
}
