/* A case's runs: rows or products, and what is said about their answers. */
#include "harness/case/loader.h"

#include <stdlib.h>
#include <string.h>

static const uint32_t default_mode = WC_MODE_DEFAULT;
static const value_origin unstated_origin = {.kind = ORIGIN_MANUAL, .source = "not stated by the case"};

/* Where one row goes. */
typedef struct row_slots {
    uint32_t *inputs, *expected;
    uint8_t *answers;
} row_slots;

static bool take_dash(const char **cursor) {
    bool dash = **cursor == '-' && (!(*cursor)[1] || skip_blanks(*cursor + 1) != *cursor + 1);
    *cursor += dash;
    return dash;
}

static bool refuse_width(case_loader *loader, const json_t *node, const char *side, size_t found,
                         size_t wanted) {
    return loader_fail(loader, node, "the row has %zu %s word%s, but the case lists %zu %s%s", found, side,
                       found == 1 ? "" : "s", wanted, side, wanted == 1 ? "" : "s");
}

static bool read_answers(case_loader *loader, const json_t *node, const char *cursor, size_t wanted,
                         row_slots slots) {
    size_t count = 0;
    for (uint32_t word; *(cursor = skip_blanks(cursor)); count++) {
        bool unknown = take_dash(&cursor);
        if (!unknown && !take_word(&cursor, &word))
            return refuse_word(loader, node, cursor);
        if (count < wanted) {
            slots.expected[count] = unknown ? 0 : word;
            slots.answers[count] = unknown ? ANSWER_UNKNOWN : ANSWER_GIVEN;
        }
    }
    return count == wanted || refuse_width(loader, node, "output", count, wanted);
}

static bool is_one_bit(case_place place) {
    return place.kind == PLACE_LANE_BIT || (place.kind == PLACE_SCALAR && place.index == REG_SCC);
}

static bool read_row(case_loader *loader, const json_t *node, const test_case *test, row_slots slots) {
    const char *cursor = json_string_value(node);
    if (!cursor)
        return loader_fail(loader, node, "a row is a string, such as \"00000001 00000002 : 00000003\"");
    size_t count = 0;
    for (uint32_t word; take_word(&cursor, &word); count++)
        if (count < test->input_count)
            slots.inputs[count] = word;
    if (*cursor && *cursor != ':')
        return refuse_word(loader, node, cursor);
    if (count != test->input_count)
        return refuse_width(loader, node, "input", count, test->input_count);
    for (size_t i = 0; i < count; i++)
        if (slots.inputs[i] > 1 && is_one_bit(test->inputs[i]))
            return loader_fail(loader, node, "%s is one bit, but the row gives it %x",
                               name_of_place(test->inputs[i]).text, slots.inputs[i]);
    memset(slots.answers, ANSWER_ASKED, test->output_count);
    return !*cursor || read_answers(loader, node, cursor + 1, test->output_count, slots);
}

static bool read_rows(case_loader *loader, const json_t *rows, const test_case *test, case_run *run) {
    size_t count = json_array_size(rows);
    if (count == 0 || count > CASE_MAX_ROWS ||
        count * (test->input_count + test->output_count) > CASE_MAX_LISTED_WORDS)
        return loader_fail(
            loader, rows,
            "\"rows\" must be a list of 1 to %d rows, with at most %d inputs and outputs in all",
            CASE_MAX_ROWS, CASE_MAX_LISTED_WORDS);
    memory_pool *pool = loader_pool(loader);
    row_slots slots = {
        .inputs = pool_allocate(pool, count * test->input_count, sizeof *slots.inputs),
        .expected = pool_allocate(pool, count * test->output_count, sizeof *slots.expected),
        .answers = pool_allocate(pool, count * test->output_count, sizeof *slots.answers),
    };
    operand_set listed = {.words = slots.inputs, .width = test->input_count, .count = count};
    run->factors = pool_copy(pool, &listed, 1, sizeof listed);
    run->factor_count = 1;
    run->expected = slots.expected;
    run->answers = slots.answers;
    for (size_t row = 0; row < count; row++) {
        if (!read_row(loader, json_array_get(rows, row), test, slots))
            return false;
        slots.inputs += test->input_count;
        slots.expected += test->output_count;
        slots.answers += test->output_count;
    }
    return true;
}

static bool read_product(case_loader *loader, const json_t *product, const test_case *test, case_run *run) {
    if (json_array_size(product) == 0)
        return loader_fail(loader, product, "\"product\" must be a list of operand sets");
    operand_set *factors = pool_allocate(loader_pool(loader), json_array_size(product), sizeof *factors);
    size_t width = 0;
    uint64_t rows = 1;
    for (run->factors = factors; run->factor_count < json_array_size(product); run->factor_count++) {
        operand_set *factor = &factors[run->factor_count];
        if (!read_operand_set(loader, json_array_get(product, run->factor_count), factor))
            return false;
        width += factor->width;
        if ((rows *= factor->count) > CASE_MAX_ROWS)
            return loader_fail(loader, product, "the product has more rows than the limit of %d",
                               CASE_MAX_ROWS);
    }
    return width == test->input_count ||
           loader_fail(loader, product, "the product gives %zu words a row, but the case lists %zu inputs",
                       width, test->input_count);
}

/* How many rows in a row must agree on an input. */
static size_t rows_sharing(const test_case *test, case_place place) {
    if (place.kind == PLACE_VGPR || place.kind == PLACE_LANE_BIT)
        return 1;
    return place.kind == PLACE_SCALAR ? test->target.wave_size : case_rows_together(test);
}

static bool check_group(case_loader *loader, const json_t *rows, const test_case *test, size_t first,
                        const uint32_t *inputs) {
    size_t width = test->input_count;
    for (size_t i = 0; i < width; i++) {
        size_t sharing = rows_sharing(test, test->inputs[i]);
        for (size_t row = 1; sharing > 1 && row < case_rows_together(test); row++) {
            if (row % sharing == 0 || inputs[row * width + i] == inputs[(row - 1) * width + i])
                continue;
            const json_t *listed = json_array_get(rows, first + row);
            return loader_fail(loader, listed ? listed : rows,
                               "row %zu gives %s another value than the row before it, in the same %s",
                               first + row + 1, name_of_place(test->inputs[i]).text,
                               test->inputs[i].kind == PLACE_SCALAR ? "wave" : "workgroup");
        }
    }
    return true;
}

static bool check_waves(case_loader *loader, const json_t *rows, const test_case *test, const case_run *run) {
    size_t together = case_rows_together(test), count = run_row_count(run);
    if (count % together)
        return loader_fail(
            loader, rows,
            "with \"scope\": \"wave\" the rows must fill whole workgroups of %zu lanes, but there are %zu",
            together, count);
    uint32_t *inputs = allocate(together * test->input_count, sizeof *inputs);
    bool ok = true;
    for (size_t first = 0; ok && first < count; first += together) {
        run_inputs(run, first, together, inputs);
        ok = check_group(loader, rows, test, first, inputs);
    }
    free(inputs);
    return ok;
}

static bool read_left_out_bits(case_loader *loader, json_t *node, const test_case *test,
                               left_out_bits *left_out) {
    const json_document *document = loader->document;
    const char *output = "";
    const uint32_t *bits;
    size_t count;
    if (!document_check_keys(document, node, "output bits reason") ||
        !document_require(document, node, "output bits reason") ||
        !document_get_string(document, node, "output", &output) ||
        !read_string(loader, node, "reason", &left_out->reason) ||
        !read_words(loader, json_object_get(node, "bits"), 1, &bits, &count))
        return false;
    if (count == 0 || !*skip_blanks(left_out->reason))
        return loader_fail(loader, node, "neither \"bits\" nor \"reason\" may be empty");
    left_out->bits = bits[0];
    case_place place;
    bool named = !parse_places(output, &place, &count) && count == 1;
    left_out->output = named ? find_place(test->outputs, test->output_count, place) : test->output_count;
    return left_out->output < test->output_count ||
           loader_fail(loader, node, "\"%s\" is not one of the outputs", output);
}

/* What a case says for all its runs, and a run for itself. Bits left out add up; the rest is replaced. */
static bool read_terms(case_loader *loader, const json_t *object, const test_case *test, case_run *run) {
    json_t *modes = json_object_get(object, "modes"), *origin = json_object_get(object, "origin"),
           *list = NULL;
    if ((modes && !read_modes(loader, modes, &run->modes, &run->mode_count)) ||
        (origin && !read_origin(loader, origin, &run->origin)) ||
        !read_string(loader, object, "disputed", &run->disputed) ||
        !document_get(loader->document, object, "left_out", JSON_ARRAY, &list))
        return false;
    if (!list)
        return true;
    left_out_bits *all =
        pool_allocate(loader_pool(loader), run->left_out_count + json_array_size(list), sizeof *all);
    for (size_t i = 0; i < run->left_out_count; i++)
        all[i] = run->left_out[i];
    run->left_out = all;
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read_left_out_bits(loader, json_array_get(list, i), test, &all[run->left_out_count++]))
            return false;
    return true;
}

static bool read_run(case_loader *loader, json_t *node, const test_case *test, case_run *run) {
    if (!document_check_keys(loader->document, node, "modes origin rows product left_out disputed") ||
        !read_terms(loader, node, test, run))
        return false;
    const json_t *rows = json_object_get(node, "rows"), *product = json_object_get(node, "product");
    if (!rows == !product)
        return loader_fail(loader, node, "a run needs either \"rows\" or a \"product\"");
    return (rows ? read_rows(loader, rows, test, run) : read_product(loader, product, test, run)) &&
           (test->scope == SCOPE_ROW || check_waves(loader, rows ? rows : node, test, run));
}

bool read_runs(case_loader *loader, const json_t *fields, test_case *test) {
    const json_t *list = json_object_get(fields, "runs");
    case_run inherited = {.modes = &default_mode, .mode_count = 1, .origin = &unstated_origin};
    if (!read_terms(loader, fields, test, &inherited))
        return false;
    if (json_array_size(list) == 0)
        return loader_fail(loader, list, "\"runs\" must be a list of at least one run");
    case_run *runs = pool_allocate(loader_pool(loader), json_array_size(list), sizeof *runs);
    for (test->runs = runs; test->run_count < json_array_size(list); test->run_count++) {
        runs[test->run_count] = inherited;
        if (!read_run(loader, json_array_get(list, test->run_count), test, &runs[test->run_count]))
            return false;
    }
    return true;
}
