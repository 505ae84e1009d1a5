#include "harness/case/spelling.h"

#include "harness/support/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct text_span {
    const char *start;
    size_t length;
} text_span;

/* A label, or a use of one, and the byte offset that it stands for. */
typedef struct code_label {
    text_span name;
    text_span minus; /* of a use that is the distance between two labels */
    int64_t offset;
    size_t line, branch; /* of a use: its line, and its own offset */
} code_label;

typedef struct code_walk {
    const test_case *test;
    isa_inst inst; /* the last that was matched */
    code_label *labels, *uses;
    size_t label_count, use_count;
    code_comparison result;
} code_walk;

static bool is_name_character(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '$';
}

/* A name, a number or one other character; empty at a comment or the end. Commas count as blanks. */
static text_span next_token(const char **cursor) {
    const char *start = *cursor + strspn(*cursor, " \t\r,"), *end = start;
    while (is_name_character(*end))
        end++;
    if (end == start && *start && *start != ';' && strncmp(start, "//", 2) != 0)
        end++;
    *cursor = end;
    return (text_span){start, (size_t)(end - start)};
}

static int compare_text(text_span first, text_span second) {
    return first.length == second.length  ? memcmp(first.start, second.start, first.length)
           : first.length < second.length ? -1
                                          : 1;
}

static bool is_text(text_span token, const char *wanted) {
    return compare_text(token, (text_span){wanted, strlen(wanted)}) == 0;
}

static bool read_integer(text_span token, unsigned long long *value) {
    char *end;
    *value = strtoull(token.start, &end, 0);
    return isdigit((unsigned char)*token.start) && end == token.start + token.length;
}

static bool same_token(text_span first, text_span second) {
    unsigned long long first_value, second_value;
    return compare_text(first, second) == 0 ||
           (read_integer(first, &first_value) && read_integer(second, &second_value) &&
            first_value == second_value);
}

/* The disassembler adds a suffix for the encoding, which the writer may leave out. */
static bool same_mnemonic(text_span written, text_span printed) {
    if (printed.length < written.length || strncasecmp(written.start, printed.start, written.length) != 0)
        return false;
    text_span suffix = {printed.start + written.length, printed.length - written.length};
    return !suffix.length || is_text(suffix, "_e32") || is_text(suffix, "_e64") || is_text(suffix, "_sdwa") ||
           is_text(suffix, "_dpp");
}

/* Returns true if that is all of them. Otherwise both are left at the first that differ. */
static bool skip_same_tokens(const char **written, const char **printed) {
    for (;;) {
        text_span first = next_token(written), second = next_token(printed);
        if (!same_token(first, second)) {
            *written = first.start;
            *printed = second.start;
            return false;
        }
        if (!first.length)
            return true;
    }
}

/* The REG_* code of the next vN, sN, v[N:M] or s[N:M]; -1 if there is none. */
static long next_register(const char **cursor) {
    for (text_span token; (token = next_token(cursor)).length;) {
        if (*token.start != 'v' && *token.start != 's')
            continue;
        const char *digits = token.start + 1 + (token.length == 1 && token.start[1] == '[');
        if (isdigit((unsigned char)*digits))
            return (long)(strtoul(digits, NULL, 10) % REG_COUNT) + (*token.start == 'v' ? REG_V0 : REG_S0);
    }
    return -1;
}

static bool same_registers(const char *written, const char *printed) {
    for (;;) {
        long first = next_register(&written), second = next_register(&printed);
        if (first != second || first < 0)
            return first == second;
    }
}

static size_t next_offset(const code_walk *walk) {
    return walk->inst.offset + 4U * walk->inst.words;
}

static code_agreement match_data(code_walk *walk, const char *cursor) {
    for (text_span token; (token = next_token(&cursor)).length;) {
        unsigned long long value;
        size_t index = next_offset(walk) / 4;
        if (!read_integer(token, &value) || index >= walk->test->word_count ||
            value != walk->test->words[index])
            return CODE_DIFFERS;
        walk->inst = (isa_inst){.offset = 4 * (uint32_t)index, .words = 1};
    }
    return CODE_AGREES;
}

static size_t count_tokens(const char *text) {
    size_t count = 0;
    while (next_token(&text).length)
        count++;
    return count;
}

/* The last operand may be a branch's label, or a literal written as one label less another. */
static bool uses_labels(code_walk *walk, const char *last_operand, const char *printed, size_t line) {
    const isa_inst *inst = &walk->inst;
    if (count_tokens(printed + (*printed == '-')) != 1)
        return false;
    size_t tokens = count_tokens(last_operand);
    code_label use = {.name = next_token(&last_operand), .line = line, .branch = inst->offset};
    if (tokens == 1 && (isa_opcodes[inst->opcode].flags & IS_BRANCH)) {
        use.offset = (int64_t)next_offset(walk) + 4 * (int64_t)inst->immediate;
    } else if (tokens == 3 && inst->encoding == ENC_SOP2 && inst->src[1].code == REG_LITERAL &&
               is_text(next_token(&last_operand), "-")) {
        use.minus = next_token(&last_operand);
        use.offset = (int32_t)inst->literal;
    } else {
        return false;
    }
    APPEND(walk->uses, walk->use_count) = use;
    return true;
}

static code_agreement match_instruction(code_walk *walk, text_span mnemonic, const char *operands,
                                        size_t line) {
    isa_inst *inst = &walk->inst;
    if (!case_next_instruction(walk->test, inst))
        return CODE_DIFFERS;
    /* Words that do not decode are refused when they run, and by name. */
    if (inst->opcode == OP_COUNT)
        return CODE_PLAUSIBLE;
    char printed[ISA_MAX_TEXT];
    isa_print(walk->test->target, inst, printed, sizeof printed);
    /* A form that llvm-mc cannot spell has its text in a comment. */
    const char *rest = strchr(printed, ';') ? strchr(printed, ';') + 1 : printed;
    if (!same_mnemonic(mnemonic, next_token(&rest)))
        return CODE_DIFFERS;
    const char *written = operands, *unmatched = rest;
    if (skip_same_tokens(&written, &unmatched) || uses_labels(walk, written, unmatched, line))
        return CODE_AGREES;
    /* A load into LDS names a register that it does not use. */
    bool into_lds = inst->encoding >= ENC_MUBUF && inst->memory.lds;
    return into_lds || same_registers(operands, rest) ? CODE_PLAUSIBLE : CODE_DIFFERS;
}

static code_agreement match_line(code_walk *walk, size_t line) {
    const char *cursor = walk->test->code[line];
    text_span first = next_token(&cursor);
    while (first.length && *cursor == ':') {
        APPEND(walk->labels, walk->label_count) =
            (code_label){.name = first, .offset = (int64_t)next_offset(walk)};
        cursor++;
        first = next_token(&cursor);
    }
    if (!first.length)
        return CODE_AGREES;
    if (is_text(first, ".long"))
        return match_data(walk, cursor);
    return *first.start == '.' ? CODE_PLAUSIBLE : match_instruction(walk, first, cursor, line);
}

static void note_agreement(code_walk *walk, code_agreement agreement, size_t line, size_t offset) {
    if (agreement < walk->result.agreement)
        walk->result = (code_comparison){agreement, line, offset};
}

static int by_name(const void *first, const void *second) {
    return compare_text(((const code_label *)first)->name, ((const code_label *)second)->name);
}

static const code_label *find_label(const code_walk *walk, text_span name) {
    code_label key = {.name = name};
    return walk->labels ? bsearch(&key, walk->labels, walk->label_count, sizeof key, by_name) : NULL;
}

static void match_labels(code_walk *walk) {
    static const code_label start = {0};
    if (walk->labels)
        qsort(walk->labels, walk->label_count, sizeof *walk->labels, by_name);
    for (const code_label *use = walk->uses; use && use < walk->uses + walk->use_count; use++) {
        const code_label *label = find_label(walk, use->name);
        const code_label *minus = use->minus.length ? find_label(walk, use->minus) : &start;
        note_agreement(walk,
                       !label || !minus                               ? CODE_PLAUSIBLE
                       : label->offset - minus->offset == use->offset ? CODE_AGREES
                                                                      : CODE_DIFFERS,
                       use->line, use->branch);
    }
}

size_t first_difference(const test_case *first, const test_case *second) {
    isa_inst insts[2] = {0};
    for (size_t offset = 0;; offset += 4 * (size_t)insts[0].words) {
        bool more[] = {case_next_instruction(first, &insts[0]), case_next_instruction(second, &insts[1])};
        if (!more[0] || !more[1])
            return more[0] || more[1] ? offset : SIZE_MAX;
        text_buffer texts[2] = {0};
        describe_instruction(first, &insts[0], &texts[0]);
        describe_instruction(second, &insts[1], &texts[1]);
        bool same = insts[0].words == insts[1].words && strcmp(texts[0].data, texts[1].data) == 0;
        text_free(&texts[0]);
        text_free(&texts[1]);
        if (!same)
            return offset;
    }
}

code_comparison compare_code(const test_case *test) {
    code_walk walk = {.test = test, .result = {CODE_AGREES}};
    for (size_t line = 0; line < test->code_lines && walk.result.agreement != CODE_DIFFERS; line++) {
        size_t offset = next_offset(&walk);
        note_agreement(&walk, match_line(&walk, line), line, offset);
    }
    if (next_offset(&walk) < 4 * test->word_count)
        note_agreement(&walk, CODE_DIFFERS, test->code_lines, next_offset(&walk));
    match_labels(&walk);
    free(walk.labels);
    free(walk.uses);
    return walk.result;
}
