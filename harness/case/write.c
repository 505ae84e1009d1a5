#include "harness/case/write.h"

#include "harness/support/file.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/* jansson spells each value. The layout is ours, so that a field or a row takes one line. */
typedef struct case_writer {
    text_buffer *out;
    const char *indent;
    json_t *origins; /* the named ones so far, or NULL to spell them out */
} case_writer;

static int append_json(const char *bytes, size_t size, void *out) {
    text_append(out, bytes, size);
    return 0;
}

/* Takes `value` over. */
static void write_json(text_buffer *out, json_t *value) {
    json_dump_callback(value ? value : json_null(), append_json, out, JSON_ENCODE_ANY);
    json_decref(value);
}

static void write_key(const case_writer *writer, const char *key) {
    text_format(writer->out, ",\n%s\"%s\": ", writer->indent, key);
}

static void write_field(const case_writer *writer, const char *key, json_t *value) {
    if (value && !(json_is_array(value) && json_array_size(value) == 0)) {
        write_key(writer, key);
        write_json(writer->out, json_incref(value));
    }
    json_decref(value);
}

static void write_number(const case_writer *writer, const char *key, uint32_t value, uint32_t usual) {
    if (value != usual)
        write_field(writer, key, json_integer(value));
}

/* An item a line, unless there is just one. */
static void write_lines(const case_writer *writer, const char *key, json_t *items) {
    if (json_array_size(items) < 2) {
        write_field(writer, key, items);
        return;
    }
    write_key(writer, key);
    for (size_t i = 0; i < json_array_size(items); i++) {
        text_format(writer->out, "%s\n%s ", i ? "," : "[", writer->indent);
        write_json(writer->out, json_incref(json_array_get(items, i)));
    }
    text_format(writer->out, "\n%s]", writer->indent);
    json_decref(items);
}

void format_words(const uint32_t *words, size_t count, text_buffer *out) {
    for (size_t i = 0; i < count; i++)
        text_format(out, "%s%08x", i ? " " : "", words[i]);
}

static json_t *json_of_words(const uint32_t *words, size_t count) {
    text_buffer spelling = {0};
    format_words(words, count, &spelling);
    json_t *string = json_string(text_string(&spelling));
    text_free(&spelling);
    return string;
}

static json_t *json_of_places(const case_place *places, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_string(name_of_place(places[i]).text));
    return list;
}

static json_t *json_of_code(const test_case *test) {
    text_buffer code = {0};
    case_describe_code(test, "\n", &code);
    json_t *lines = json_array();
    for (char *rest = code.data; rest;)
        json_array_append_new(lines, json_string(strsep(&rest, "\n")));
    text_free(&code);
    return lines;
}

static json_t *json_of_memory(const test_case *test) {
    static const uint32_t zeros[8];
    json_t *stretches = json_array();
    for (size_t at = 0, count; at < test->memory_words; at += count) {
        count = test->memory_words - at < COUNT_OF(zeros) ? test->memory_words - at : COUNT_OF(zeros);
        if (memcmp(test->memory + at, zeros, 4 * count) != 0)
            json_array_append_new(stretches, json_pack("{sIso}", "at", (json_int_t)at * 4, "words",
                                                       json_of_words(test->memory + at, count)));
    }
    return stretches;
}

static json_t *json_of_descriptors(const test_case *test) {
    json_t *list = json_array();
    for (size_t i = 0; i < test->descriptor_count; i++) {
        const case_descriptor *descriptor = &test->descriptors[i];
        json_array_append_new(list,
                              json_pack("{sisiso}", "sgpr", descriptor->sgpr, "at", descriptor->at, "words",
                                        json_of_words(descriptor->words, descriptor->word_count)));
    }
    return list;
}

static json_t *json_of_rule(const spirv_rule *rule) {
    json_t *object = json_pack("{ss}", rule->most ? "require" : "forbid", rule->instruction);
    if (rule->most && rule->least != 1)
        json_object_set_new(object, "least", json_integer(rule->least));
    if (rule->most && rule->most != UINT32_MAX)
        json_object_set_new(object, "most", json_integer(rule->most));
    if (rule->condition != RULE_ALWAYS)
        json_object_set_new(object, rule->condition == RULE_WITH_LOWERING ? "with" : "without",
                            json_string(wc_lowering_name(rule->lowering)));
    return object;
}

static json_t *json_of_origin(const value_origin *origin) {
    return json_pack("{ss ss* ss* ss* ss* ss* ss*}", "kind", origin_kind_names[origin->kind], "chip",
                     origin->chip, "evidence", origin->evidence, "source", origin->source, "assumed",
                     origin->assumed, "driver", origin->driver, "date", origin->date);
}

/* The origin's name, which it is given when it is first met; or the origin itself. */
static json_t *refer_to_origin(const case_writer *writer, const value_origin *origin) {
    json_t *object = json_of_origin(origin), *known;
    const char *key;
    if (!writer->origins)
        return object;
    json_object_foreach(writer->origins, key, known) {
        if (json_equal(known, object)) {
            json_decref(object);
            return json_string(key);
        }
    }
    json_t *name =
        json_sprintf("%s-%zu", origin_kind_names[origin->kind], json_object_size(writer->origins) + 1);
    json_object_set_new(writer->origins, json_string_value(name), object);
    return name;
}

static void write_row(const test_case *test, const case_run *run, size_t row, uint32_t *inputs,
                      text_buffer *out) {
    run_inputs(run, row, 1, inputs);
    format_words(inputs, test->input_count, out);
    size_t first = row * test->output_count;
    if (!run->answers || run->answers[first] == ANSWER_ASKED)
        return;
    text_format(out, test->input_count ? " :" : ":");
    for (size_t at = first; at < first + test->output_count; at++) {
        if (run->answers[at] == ANSWER_GIVEN)
            text_format(out, " %08x", run->expected[at]);
        else
            text_format(out, " -");
    }
}

static void write_rows(const case_writer *writer, const test_case *test, const case_run *run) {
    uint32_t *inputs = allocate(test->input_count, sizeof *inputs);
    for (size_t row = 0, rows = run_row_count(run); row < rows; row++) {
        text_format(writer->out, "%s\n%s  \"", row ? "," : ", \"rows\": [", writer->indent);
        write_row(test, run, row, inputs, writer->out);
        text_format(writer->out, "\"");
    }
    text_format(writer->out, "\n%s ]}", writer->indent);
    free(inputs);
}

static void write_product(const case_writer *writer, const case_run *run) {
    for (size_t i = 0; i < run->factor_count; i++) {
        const operand_set *set = &run->factors[i];
        uint32_t *operand = allocate(set->width, sizeof *operand);
        json_t *list = json_array();
        for (size_t index = 0; index < set->count; index++) {
            run_inputs(&(case_run){.factors = set, .factor_count = 1}, index, 1, operand);
            json_array_append_new(list, json_of_words(operand, set->width));
        }
        text_format(writer->out, "%s\n%s  ", i ? "," : ", \"product\": [", writer->indent);
        write_json(writer->out, list);
        free(operand);
    }
    text_format(writer->out, "\n%s ]}", writer->indent);
}

static void write_run(const case_writer *writer, const test_case *test, const case_run *run) {
    json_t *modes = json_array(), *left_out = run->left_out_count ? json_array() : NULL;
    for (size_t i = 0; i < run->mode_count; i++)
        json_array_append_new(modes, json_sprintf("0x%03x", run->modes[i]));
    for (size_t i = 0; i < run->left_out_count; i++)
        json_array_append_new(left_out, json_pack("{sssoss}", "output",
                                                  name_of_place(test->outputs[run->left_out[i].output]).text,
                                                  "bits", json_of_words(&run->left_out[i].bits, 1), "reason",
                                                  run->left_out[i].reason));
    write_json(writer->out,
               json_pack("{so so* so* ss*}", "modes", modes, "origin",
                         run->answers && run->origin ? refer_to_origin(writer, run->origin) : NULL,
                         "left_out", left_out, "disputed", run->disputed));
    /* The rows go inside the closing brace. */
    writer->out->length--;
    if (run->answers || run->factor_count < 2)
        write_rows(writer, test, run);
    else
        write_product(writer, run);
}

static void write_case(const case_writer *writer, const test_case *test) {
    text_format(writer->out, "\"name\": ");
    write_json(writer->out, json_string(test->name));
    write_field(writer, "note", json_string(test->note));
    write_field(writer, "isa", json_string(wc_isa_name(test->target.isa)));
    write_field(writer, "wave", json_integer(test->target.wave_size));
    write_field(writer, "scope", test->scope == SCOPE_WAVE ? json_string("wave") : NULL);
    write_number(writer, "waves", test->waves, 1);
    write_number(writer, "lds_bytes", test->lds_bytes, CASE_DEFAULT_BYTES);
    write_number(writer, "gds_bytes", test->gds_bytes, CASE_DEFAULT_BYTES);
    write_number(writer, "scratch_bytes", test->scratch_bytes, 0);
    write_number(writer, "vgprs", test->vgprs, 0);
    write_number(writer, "memory_bytes", test->memory_bytes, 0);
    write_lines(writer, "memory", json_of_memory(test));
    write_lines(writer, "descriptors", json_of_descriptors(test));
    write_lines(writer, "code", json_of_code(test));
    write_field(writer, "words", json_of_words(test->words, test->word_count));
    write_field(writer, "inputs", json_of_places(test->inputs, test->input_count));
    write_field(writer, "outputs", json_of_places(test->outputs, test->output_count));
    json_t *rules = json_array();
    for (size_t i = 0; i < test->rule_count; i++)
        json_array_append_new(rules, json_of_rule(&test->rules[i]));
    write_lines(writer, "spirv", rules);
    write_key(writer, "runs");
    for (size_t i = 0; i < test->run_count; i++) {
        text_format(writer->out, "%s\n%s ", i ? "," : "[", writer->indent);
        write_run(writer, test, &test->runs[i]);
    }
    text_format(writer->out, "\n%s]", writer->indent);
}

static void write_several(const test_case *cases, size_t count, text_buffer *out) {
    text_buffer body = {0};
    case_writer writer = {&body, "   ", json_object()};
    for (size_t i = 0; i < count; i++) {
        text_format(&body, "%s\n  {", i ? "," : "");
        write_case(&writer, &cases[i]);
        text_format(&body, "}");
    }
    const char *name, *separator = "";
    json_t *origin;
    text_format(out, "\"origins\": {");
    json_object_foreach(writer.origins, name, origin) {
        text_format(out, "%s\n  \"%s\": ", separator, name);
        write_json(out, json_incref(origin));
        separator = ",";
    }
    text_format(out, "\n },\n \"cases\": [%s\n ]", text_string(&body));
    json_decref(writer.origins);
    text_free(&body);
}

void cases_format(const test_case *cases, size_t count, text_buffer *out) {
    text_format(out, "{\n \"format\": %d,\n ", CASE_FORMAT);
    if (count == 1)
        write_case(&(case_writer){out, " ", NULL}, cases);
    else
        write_several(cases, count, out);
    text_format(out, "\n}\n");
}

bool cases_write(const char *path, const test_case *cases, size_t count, diagnostic *error) {
    text_buffer contents = {0};
    cases_format(cases, count, &contents);
    bool ok = contents.length <= CASE_MAX_FILE_BYTES
                  ? file_replace(path, contents.data, contents.length, error)
                  : fail(error, "%s: the cases come to more than a case file's limit of %d bytes", path,
                         CASE_MAX_FILE_BYTES);
    text_free(&contents);
    return ok;
}
