/* A build step: cuts the compiled GLSL runtime into definitions and writes them as C tables, so that linking
 * a function into a module needs no SPIR-V grammar.
 *
 *     embed_runtime RUNTIME.spv FUNCTIONS.h TABLES.c */
#include <err.h>
#include <spirv-tools/libspirv.h>
#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "recompiler/runtime/word_kind.h"
#include "wavecheck.h"

enum { MAX_WORDS = 1 << 20, MAX_IDS = 1 << 18 };

typedef struct id_info {
    const char *name;
    uint32_t start, words; /* of its definition in the input; no words if it is local to a function */
    uint32_t local_ids;
    uint32_t number; /* among the definitions, or among its function's local ids */
    bool precise;
} id_info;

static uint32_t input[MAX_WORDS];
static bool is_id[MAX_WORDS];
static id_info ids[MAX_IDS];
static uint32_t position = 5, open_function;

static uint32_t definitions[MAX_IDS], definition_count, function_count;

static SpvOp opcode_of(uint32_t id) {
    return (SpvOp)(input[ids[id].start] & SpvOpCodeMask);
}

static uint32_t operand_of(uint32_t id, unsigned index) {
    return input[ids[id].start + index];
}

static bool names_an_id(spv_operand_type_t type) {
    return type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_TYPE_ID ||
           type == SPV_OPERAND_TYPE_RESULT_ID || type == SPV_OPERAND_TYPE_SCOPE_ID ||
           type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
}

static void note_decoration(const uint32_t *words) {
    if (words[2] == SpvDecorationNoContraction)
        ids[words[1]].precise = true;
    else if (words[2] != SpvDecorationLinkageAttributes)
        errx(1, "the runtime uses decoration %u, which linking would drop", words[2]);
}

static spv_result_t take_instruction(void *unused, const spv_parsed_instruction_t *inst) {
    (void)unused;
    for (unsigned i = 0; i < inst->num_operands; i++)
        is_id[position + inst->operands[i].offset] = names_an_id(inst->operands[i].type);

    if (inst->opcode == SpvOpName)
        ids[inst->words[1]].name = (const char *)&input[position + 2];
    if (inst->opcode == SpvOpDecorate)
        note_decoration(inst->words);

    if (open_function) {
        ids[open_function].words += inst->num_words;
        if (inst->result_id)
            ids[inst->result_id].number = ids[open_function].local_ids++;
    } else if (inst->result_id) {
        ids[inst->result_id].start = position;
        ids[inst->result_id].words = inst->num_words;
    }
    if (inst->opcode == SpvOpFunction || inst->opcode == SpvOpFunctionEnd)
        open_function = inst->result_id;
    position += inst->num_words;
    return SPV_SUCCESS;
}

static void read_module(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        err(1, "%s", path);
    size_t words = fread(input, sizeof *input, MAX_WORDS, file);
    fclose(file);
    if (words == MAX_WORDS || input[3] > MAX_IDS)
        errx(1, "%s is too large", path);
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_3);
    if (spvBinaryParse(context, NULL, input, words, NULL, take_instruction, NULL) != SPV_SUCCESS)
        errx(1, "%s is not SPIR-V", path);
    spvContextDestroy(context);
}

static void number_definitions(bool functions) {
    for (uint32_t id = 1; id < MAX_IDS; id++) {
        if (ids[id].words && (opcode_of(id) == SpvOpFunction) == functions) {
            ids[id].number = definition_count;
            definitions[definition_count++] = id;
        }
    }
}

/* glslang appends the parameter types to a function's name. */
static int name_length(uint32_t id) {
    return (int)strcspn(ids[id].name, "(");
}

static char type_letter(uint32_t type) {
    switch (opcode_of(type)) {
    case SpvOpTypeVoid: return '-';
    case SpvOpTypeBool: return 'b';
    case SpvOpTypeInt: return operand_of(type, 2) == 32 && !operand_of(type, 3) ? 'u' : '?';
    case SpvOpTypeVector:
        if (type_letter(operand_of(type, 2)) != 'u' || operand_of(type, 3) == 3)
            return '?';
        return operand_of(type, 3) == 2 ? 'p' : 'q';
    default: return '?';
    }
}

static uint32_t features_of(uint32_t id) {
    bool is_float = opcode_of(id) == SpvOpTypeFloat;
    if ((!is_float && opcode_of(id) != SpvOpTypeInt) || operand_of(id, 2) == 32)
        return 0;
    if (operand_of(id, 2) == 64)
        return is_float ? WC_FEATURE_FLOAT64 : WC_FEATURE_INT64;
    if (!is_float)
        errx(1, "the runtime uses integers of %u bits", operand_of(id, 2));
    return WC_FEATURE_FLOAT16;
}

static void write_header(FILE *out) {
    fputs("typedef enum runtime_function {\n", out);
    for (uint32_t i = 0; i < function_count; i++)
        fprintf(out, "    RT_%.*s,\n", name_length(definitions[i]), ids[definitions[i]].name);
    fputs("    RT_COUNT,\n} runtime_function;\n", out);
}

static void write_functions(FILE *out) {
    fputs("const runtime_function_info runtime_functions[RT_COUNT] = {\n", out);
    for (uint32_t i = 0; i < function_count; i++) {
        uint32_t id = definitions[i], type = operand_of(id, 4);
        fprintf(out, "{\"%.*s\", \"%c:", name_length(id), ids[id].name, type_letter(operand_of(type, 2)));
        for (unsigned parameter = 3; parameter < ids[type].words; parameter++)
            fputc(type_letter(operand_of(type, parameter)), out);
        fputs("\"},\n", out);
    }
    fputs("};\n", out);
}

static void write_definitions(FILE *out) {
    fputs("const runtime_definition runtime_definitions[] = {\n", out);
    uint32_t start = 0;
    for (uint32_t i = 0; i < definition_count; i++) {
        const id_info *info = &ids[definitions[i]];
        fprintf(out, "{%u, %u, %u, %u},\n", start, info->words, info->local_ids, features_of(definitions[i]));
        start += info->words;
    }
    fprintf(out, "};\nconst uint32_t runtime_definition_count = %u;\n", definition_count);
}

static runtime_word_kind kind_of_word(uint32_t definition, uint32_t at) {
    if (!is_id[at])
        return WORD_LITERAL;
    id_info *info = &ids[input[at]];
    if (info->words)
        return input[at] == definition ? WORD_OWN_ID : WORD_DEFINITION;
    bool first_mention = info->precise;
    info->precise = false;
    return first_mention ? WORD_PRECISE : WORD_LOCAL;
}

static void write_words(FILE *out, const char *declaration, bool kinds) {
    fprintf(out, "%s = {\n", declaration);
    for (uint32_t i = 0; i < definition_count; i++) {
        const id_info *info = &ids[definitions[i]];
        for (uint32_t at = info->start; at < info->start + info->words; at++) {
            uint32_t word = is_id[at] ? ids[input[at]].number : input[at];
            fprintf(out, "%u,", kinds ? kind_of_word(definitions[i], at) : word);
        }
        fputc('\n', out);
    }
    fputs("};\n", out);
}

static void write_tables(FILE *out) {
    fputs("#include \"recompiler/runtime/runtime.h\"\n", out);
    write_functions(out);
    write_definitions(out);
    write_words(out, "const uint32_t runtime_words[]", false);
    write_words(out, "const uint8_t runtime_word_kinds[]", true);
}

static void write_file(const char *path, void (*write)(FILE *)) {
    FILE *out = fopen(path, "w");
    if (!out)
        err(1, "%s", path);
    fputs("/* Generated from recompiler/runtime by embed_runtime. */\n", out);
    write(out);
    if (fclose(out) != 0)
        err(1, "%s", path);
}

int main(int argc, char **argv) {
    if (argc != 4)
        errx(2, "usage: embed_runtime RUNTIME.spv FUNCTIONS.h TABLES.c");
    read_module(argv[1]);
    number_definitions(true);
    function_count = definition_count;
    number_definitions(false);
    write_file(argv[2], write_header);
    write_file(argv[3], write_tables);
    return 0;
}
