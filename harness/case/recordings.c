#include "harness/case/recordings.h"

#include "harness/case/loader.h"
#include "harness/case/traits.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static bool asks(const test_case *test) {
    for (const case_run *run = test->runs; run < test->runs + test->run_count; run++)
        if (!run->answers || memchr(run->answers, ANSWER_ASKED, run_row_count(run) * test->output_count))
            return true;
    return false;
}

static bool same_bytes(const void *first, size_t first_size, const void *second, size_t second_size) {
    return first_size == second_size && (first_size == 0 || memcmp(first, second, first_size) == 0);
}

static bool same_set_up(const test_case *first, const test_case *second) {
    if (first->target.isa != second->target.isa ||
        !same_bytes(first->words, 4 * first->word_count, second->words, 4 * second->word_count))
        return false;
    case_traits traits = traits_of(first);
    bool any_wave = traits.ignores_wave_size && traits_of(second).ignores_wave_size;
    return (any_wave || first->target.wave_size == second->target.wave_size) &&
           first->scope == second->scope && first->waves == second->waves && first->vgprs == second->vgprs &&
           first->scratch_bytes == second->scratch_bytes &&
           (!traits.uses_lds || first->lds_bytes == second->lds_bytes) &&
           (!traits.uses_gds || first->gds_bytes == second->gds_bytes) &&
           first->memory_bytes == second->memory_bytes &&
           same_bytes(first->memory, 4 * first->memory_words, second->memory, 4 * second->memory_words) &&
           same_bytes(first->descriptors, first->descriptor_count * sizeof(case_descriptor),
                      second->descriptors, second->descriptor_count * sizeof(case_descriptor));
}

/* With few cases, a search for their first words spares parsing nearly every file. */
static bool load_candidates(const case_list *list, case_list *recorded, diagnostic *error) {
    enum { MOST_NEEDLES = 32 };
    char spellings[MOST_NEEDLES][sizeof "01234567"];
    const char *needles[MOST_NEEDLES];
    size_t count = 0;
    for (size_t i = 0; i < list->count && count <= MOST_NEEDLES; i++) {
        if (!asks(&list->cases[i]))
            continue;
        if (count < MOST_NEEDLES) {
            snprintf(spellings[count], sizeof spellings[count], "%08x", list->cases[i].words[0]);
            needles[count] = spellings[count];
        }
        count++;
    }
    return count == 0 ||
           load_shipped("reference/recorded", needles, count <= MOST_NEEDLES ? count : 0, recorded, error);
}

bool attach_recordings(case_list *list, diagnostic *error) {
    case_list recorded = {0};
    bool ok = load_candidates(list, &recorded, error);
    uint32_t *first_words = pool_allocate(&list->pool, recorded.count, sizeof *first_words);
    for (size_t i = 0; ok && i < recorded.count; i++)
        first_words[i] = recorded.cases[i].words[0];
    for (test_case *test = list->cases; ok && test < list->cases + list->count; test++) {
        const test_case **found = NULL;
        size_t count = 0;
        for (size_t i = 0; i < recorded.count; i++)
            if (first_words[i] == test->words[0] && same_set_up(test, &recorded.cases[i]) && asks(test))
                APPEND(found, count) = &recorded.cases[i];
        test->recordings = pool_adopt(&list->pool, found);
        test->recording_count = count;
    }
    pool_adopt(&list->pool, recorded.cases);
    for (size_t i = 0; i < recorded.pool.count; i++)
        pool_adopt(&list->pool, recorded.pool.blocks[i]);
    free(recorded.pool.blocks);
    return ok;
}

/* What a place holds where it is no input; false if that is more than a constant. */
static bool unlisted_value(const test_case *test, case_place place, uint32_t *value) {
    *value = place.kind == PLACE_LANE_BIT && place.index == REG_EXEC_LO;
    if (place.kind == PLACE_SCALAR)
        return place.index != REG_EXEC_LO && place.index != REG_EXEC_HI && !test->memory_bytes;
    return place.kind != PLACE_MEMORY || place.index / 4 >= test->memory_words;
}

/* A recorded run, with its rows as the asking case would spell them, and a hash table over those. A key is
 * the inputs of all the rows that run together. */
typedef struct row_index {
    uint32_t *keys;
    size_t key_words;
    size_t *slots, slot_count; /* a key's number plus 1, or 0 */
} row_index;

static bool respell_row(const test_case *test, const test_case *recording, const uint32_t *recorded,
                        uint32_t *row) {
    uint32_t usual;
    for (size_t i = 0; i < recording->input_count; i++) {
        bool listed = find_place(test->inputs, test->input_count, recording->inputs[i]) < test->input_count;
        if (!listed && !(unlisted_value(test, recording->inputs[i], &usual) && recorded[i] == usual))
            return false;
    }
    for (size_t i = 0; i < test->input_count; i++) {
        size_t from = find_place(recording->inputs, recording->input_count, test->inputs[i]);
        if (from < recording->input_count)
            row[i] = recorded[from];
        else if (!unlisted_value(recording, test->inputs[i], &row[i]))
            return false;
    }
    return true;
}

static size_t *slot_for(const row_index *index, const uint32_t *key) {
    size_t bytes = 4 * index->key_words;
    for (size_t at = XXH3_64bits(key, bytes);; at++) {
        size_t *slot = &index->slots[at & (index->slot_count - 1)];
        if (!*slot || memcmp(index->keys + (*slot - 1) * index->key_words, key, bytes) == 0)
            return slot;
    }
}

static row_index index_run(const test_case *test, const test_case *recording, const case_run *run) {
    size_t rows = run_row_count(run), together = case_rows_together(test);
    row_index index = {.keys = allocate(rows * test->input_count, sizeof *index.keys),
                       .key_words = together * test->input_count,
                       .slot_count = 8};
    while (index.slot_count < 4 * rows)
        index.slot_count *= 2;
    index.slots = allocate(index.slot_count, sizeof *index.slots);
    uint32_t *recorded = allocate(rows * recording->input_count, sizeof *recorded);
    run_inputs(run, 0, rows, recorded);
    for (size_t key = 0; key < rows / together; key++) {
        bool applies = true;
        for (size_t row = key * together; applies && row < (key + 1) * together; row++)
            applies = respell_row(test, recording, recorded + row * recording->input_count,
                                  index.keys + row * test->input_count);
        if (applies)
            *slot_for(&index, index.keys + key * index.key_words) = key + 1;
    }
    free(recorded);
    return index;
}

static void copy_answers(const test_case *test, const test_case *recording, const case_run *run, size_t row,
                         uint32_t *expected, const value_origin **origins) {
    for (size_t i = 0; i < test->output_count; i++) {
        size_t output = find_place(recording->outputs, recording->output_count, test->outputs[i]);
        size_t at = row * recording->output_count + output;
        if (!origins[i] && output < recording->output_count && run->answers[at] == ANSWER_GIVEN &&
            run_compared_bits(run, output) == UINT32_MAX) {
            expected[i] = run->expected[at];
            origins[i] = run->origin;
        }
    }
}

void recorded_answers(const test_case *test, uint32_t mode, const uint32_t *inputs, size_t count,
                      uint32_t *expected, const value_origin **origins) {
    size_t together = case_rows_together(test), width = test->output_count;
    for (size_t i = 0; i < test->recording_count; i++) {
        const test_case *recording = test->recordings[i];
        for (const case_run *run = recording->runs; run < recording->runs + recording->run_count; run++) {
            if (!run->answers || run->disputed || !run_has_mode(run, mode))
                continue;
            row_index index = index_run(test, recording, run);
            for (size_t first = 0; first < count; first += together) {
                size_t key = *slot_for(&index, inputs + first * test->input_count);
                for (size_t row = 0; key && row < together; row++)
                    copy_answers(test, recording, run, (key - 1) * together + row,
                                 expected + (first + row) * width, origins + (first + row) * width);
            }
            free(index.keys);
            free(index.slots);
        }
    }
}
