/* A case's inputs and outputs, its buffer, and the descriptors that point into that. */
#include "harness/case/loader.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static void need_buffer(test_case *test) {
    if (test->memory_bytes == 0)
        test->memory_bytes = CASE_DEFAULT_BYTES;
}

static bool read_stretch(case_loader *loader, json_t *node, test_case *test, uint32_t *memory) {
    uint32_t at = 0;
    const uint32_t *words;
    size_t count;
    if (!document_check_keys(loader->document, node, "at words") ||
        !document_require(loader->document, node, "words") ||
        !document_get_number(loader->document, node, "at", 0, CASE_MAX_MEMORY_BYTES, &at) ||
        !read_words(loader, json_object_get(node, "words"), CASE_MAX_MEMORY_BYTES / 4, &words, &count))
        return false;
    if (at % 4)
        return loader_fail(loader, node, "\"at\" must be a multiple of 4");
    if (at + 4 * count > test->memory_bytes)
        return loader_fail(loader, node, "these words end at byte %zu, past the %u of \"memory_bytes\"",
                           at + 4 * count, test->memory_bytes);
    for (size_t i = 0; i < count; i++)
        memory[at / 4 + i] = words[i];
    test->memory_words = MAX(test->memory_words, at / 4 + count);
    return true;
}

static bool read_descriptor(case_loader *loader, json_t *node, const test_case *test,
                            case_descriptor *descriptor) {
    const json_document *document = loader->document;
    const uint32_t *words;
    size_t count;
    if (!document_check_keys(document, node, "sgpr at words") ||
        !document_require(document, node, "sgpr words") ||
        !document_get_number(document, node, "at", 0, test->memory_bytes, &descriptor->at) ||
        !read_words(loader, json_object_get(node, "words"), COUNT_OF(descriptor->words), &words, &count))
        return false;
    if (count != 2 && count != 4 && count != 8)
        return loader_fail(loader, node,
                           "a descriptor has 2 words (an address), 4 (a buffer) or 8 (an image), not %zu",
                           count);
    descriptor->word_count = (uint32_t)count;
    memcpy(descriptor->words, words, count * sizeof *words);
    if (!document_get_number(document, node, "sgpr", 0, SGPR_COUNT - descriptor->word_count,
                             &descriptor->sgpr))
        return false;
    if (descriptor->sgpr % MIN(count, 4U))
        return loader_fail(loader, node, "\"sgpr\" must be a multiple of %zu", MIN(count, 4U));
    return count != 8 || descriptor->at % 256 == 0 ||
           loader_fail(loader, node, "an image's \"at\" must be a multiple of 256");
}

bool read_memory(case_loader *loader, const json_t *fields, test_case *test) {
    json_t *stretches = NULL, *descriptors = NULL;
    if (!document_get(loader->document, fields, "memory", JSON_ARRAY, &stretches) ||
        !document_get(loader->document, fields, "descriptors", JSON_ARRAY, &descriptors))
        return false;
    if (!stretches && !descriptors)
        return true;
    need_buffer(test);
    uint32_t *memory = pool_allocate(loader_pool(loader), test->memory_bytes / 4, sizeof *memory);
    test->memory = memory;
    for (size_t i = 0; i < json_array_size(stretches); i++)
        if (!read_stretch(loader, json_array_get(stretches, i), test, memory))
            return false;
    case_descriptor *read = pool_allocate(loader_pool(loader), json_array_size(descriptors), sizeof *read);
    for (test->descriptors = read; test->descriptor_count < json_array_size(descriptors);
         test->descriptor_count++)
        if (!read_descriptor(loader, json_array_get(descriptors, test->descriptor_count), test,
                             &read[test->descriptor_count]))
            return false;
    return true;
}

/* Returns NULL, or why the case cannot have this place. */
static const char *misfit(test_case *test, case_place place) {
    if (place.kind == PLACE_MEMORY)
        need_buffer(test);
    switch (place.kind) {
    case PLACE_VGPR: return test->vgprs && place.index >= test->vgprs ? "is past the case's \"vgprs\"" : NULL;
    case PLACE_LANE_BIT:
        return test->target.wave_size == 64 && place.index % 2 ? "must be an even register in wave64" : NULL;
    case PLACE_LDS: return place.index >= test->lds_bytes ? "is past the case's \"lds_bytes\"" : NULL;
    case PLACE_GDS: return place.index >= test->gds_bytes ? "is past the case's \"gds_bytes\"" : NULL;
    case PLACE_MEMORY:
        return place.index >= test->memory_bytes ? "is past the case's \"memory_bytes\"" : NULL;
    default: return NULL;
    }
}

typedef struct place_list {
    case_place *places;
    size_t count, outside_buffer;
} place_list;

static bool add_places(case_loader *loader, const json_t *node, test_case *test, place_list *list) {
    const char *spelling = json_string_value(node);
    if (!spelling)
        return loader_fail(loader, node, "a place is a string, such as \"v0\"");
    case_place first;
    size_t count;
    const char *wrong = parse_places(spelling, &first, &count);
    if (wrong || (wrong = misfit(test, place_after(first, count - 1))))
        return loader_fail(loader, node, "\"%s\" %s", spelling, wrong);
    list->outside_buffer += first.kind == PLACE_MEMORY ? 0 : count;
    if (list->count + count > CASE_MAX_PLACES || list->outside_buffer > CASE_MAX_WAVE_PLACES)
        return loader_fail(loader, node, "the limit is %d places, of which %d may be outside the buffer",
                           CASE_MAX_PLACES, CASE_MAX_WAVE_PLACES);
    for (size_t i = 0; i < count; i++) {
        case_place place = place_after(first, i);
        if (find_place(list->places, list->count, place) < list->count)
            return loader_fail(loader, node, "%s is listed twice", name_of_place(place).text);
        APPEND(list->places, list->count) = place;
    }
    return true;
}

static bool read_list(case_loader *loader, const json_t *fields, const char *key, test_case *test,
                      const case_place **places, size_t *count) {
    json_t *spellings = NULL;
    place_list list = {0};
    bool ok = document_get(loader->document, fields, key, JSON_ARRAY, &spellings);
    for (size_t i = 0; ok && i < json_array_size(spellings); i++)
        ok = add_places(loader, json_array_get(spellings, i), test, &list);
    *places = pool_adopt(loader_pool(loader), list.places);
    *count = list.count;
    return ok;
}

static bool check_inputs(case_loader *loader, const json_t *node, const test_case *test) {
    isa_registers masks = {0};
    for (size_t i = 0; i < test->input_count; i++)
        if (test->inputs[i].kind == PLACE_LANE_BIT)
            add_place_registers(test->target, test->inputs[i], &masks);
    for (size_t i = 0; i < test->input_count; i++) {
        case_place place = test->inputs[i];
        if (place.kind == PLACE_SCALAR && isa_has_register(&masks, place.index))
            return loader_fail(loader, node, "%s is an input twice: whole, and as a lane's bit",
                               name_of_place(place).text);
        if (place.kind == PLACE_SCALAR && test->memory_bytes && place.index < 2)
            return loader_fail(loader, node, "%s cannot be an input: it holds the buffer's address",
                               name_of_place(place).text);
    }
    return true;
}

bool read_places(case_loader *loader, const json_t *fields, test_case *test) {
    return read_list(loader, fields, "inputs", test, &test->inputs, &test->input_count) &&
           read_list(loader, fields, "outputs", test, &test->outputs, &test->output_count) &&
           (test->output_count > 0 ||
            loader_fail(loader, json_object_get(fields, "outputs"), "a case needs at least one output")) &&
           check_inputs(loader, json_object_get(fields, "inputs"), test);
}
