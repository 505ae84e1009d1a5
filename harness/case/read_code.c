/* A case's "code" and "words". llvm-mc is asked only about code that has no words, or that the disassembler
 * spells otherwise. */
#include "harness/case/loader.h"

#include "harness/case/assemble.h"
#include "harness/case/spelling.h"

#include <stdlib.h>
#include <string.h>

static const json_t *code_piece(const json_t *code, size_t index) {
    return json_is_array(code) ? json_array_get(code, index) : index == 0 ? code : NULL;
}

/* The string that holds a line, counted from 0. */
static const json_t *node_of_line(const json_t *code, size_t line) {
    const json_t *piece;
    for (size_t i = 0; (piece = code_piece(code, i)); i++)
        for (const char *c = json_string_value(piece); c; c = strchr(c, '\n'), c = c ? c + 1 : NULL)
            if (line-- == 0)
                return piece;
    return code;
}

static bool read_lines(case_loader *loader, const json_t *code, test_case *test) {
    const char **lines = NULL;
    const json_t *piece;
    for (size_t i = 0; (piece = code_piece(code, i)) && json_is_string(piece); i++) {
        char *rest =
            pool_copy(loader_pool(loader), json_string_value(piece), json_string_length(piece) + 1, 1);
        while (rest)
            APPEND(lines, test->code_lines) = strsep(&rest, "\n");
    }
    test->code = pool_adopt(loader_pool(loader), lines);
    if (test->code_lines > CASE_MAX_CODE_WORDS)
        return loader_fail(loader, code, "the code has more lines than the limit of %d", CASE_MAX_CODE_WORDS);
    return !piece || loader_fail(loader, piece, "\"code\" must be a list of strings, one for each line");
}

bool read_code(case_loader *loader, const json_t *node, const json_t *fields, test_case *test) {
    const json_t *code = json_object_get(fields, "code"), *words = json_object_get(fields, "words");
    if (code && !read_lines(loader, code, test))
        return false;
    if (test->code_lines && loader->selection->reassemble)
        words = NULL;
    if (words && !read_words(loader, words, CASE_MAX_CODE_WORDS, &test->words, &test->word_count))
        return false;
    if (!test->code_lines)
        return test->word_count > 0 || loader_fail(loader, node, "a case needs \"code\" or \"words\"");
    /* The shipped suites never wait for llvm-mc: the tests have put them before it. */
    code_agreement enough = loader->shipped ? CODE_PLAUSIBLE : CODE_AGREES;
    if (test->word_count == 0 || compare_code(test).agreement < enough)
        APPEND(loader->unsettled, loader->unsettled_count) =
            (unsettled_code){loader->list->count, loader->document, code};
    return true;
}

static test_case *case_of(const case_loader *loader, const unsettled_code *unsettled) {
    return &loader->list->cases[unsettled->case_index];
}

static bool refuse_disagreement(const unsettled_code *unsettled, const test_case *test, size_t line,
                                size_t offset) {
    isa_inst inst = {.offset = (uint32_t)offset};
    text_buffer found = {0};
    if (case_next_instruction(test, &inst))
        describe_instruction(test, &inst, &found);
    document_complain(unsettled->document, node_of_line(unsettled->code, line),
                      "\"code\" disagrees with \"words\": at byte %zu the words %s%s; `wavecheck assemble` "
                      "works them out anew",
                      offset, found.data ? "say " : "end", text_string(&found));
    text_free(&found);
    return false;
}

static bool accept_words(const unsettled_code *unsettled, test_case *test, const assembly *assembled) {
    if (assembled->word_count == 0 || assembled->word_count > CASE_MAX_CODE_WORDS)
        return document_fail(unsettled->document, unsettled->code,
                             "the code comes to %zu words, but must come to between 1 and %d",
                             assembled->word_count, CASE_MAX_CODE_WORDS);
    test_case fresh = *test;
    fresh.words = assembled->words;
    fresh.word_count = assembled->word_count;
    if (test->word_count == 0)
        *test = fresh;
    size_t offset = first_difference(test, &fresh);
    if (offset == SIZE_MAX)
        return true;
    /* Cut off there, the words run out at the line that is at fault. */
    fresh.word_count = offset / 4;
    return refuse_disagreement(unsettled, test, compare_code(&fresh).line, offset);
}

/* Words that fit their code stand without llvm-mc, which may be absent or know no such spelling. */
static bool accept_failure(const unsettled_code *unsettled, const test_case *test, const assembly *failed) {
    code_comparison comparison = compare_code(test);
    if (test->word_count && comparison.agreement == CODE_PLAUSIBLE)
        return true;
    if (test->word_count && failed->failure_line == 0)
        return refuse_disagreement(unsettled, test, comparison.line, comparison.offset);
    return document_fail(unsettled->document, node_of_line(unsettled->code, failed->failure_line - 1), "%s",
                         failed->failure);
}

bool settle_code(case_loader *loader) {
    assembly *sources = allocate(loader->unsettled_count, sizeof *sources);
    for (size_t i = 0; i < loader->unsettled_count; i++) {
        const test_case *test = case_of(loader, &loader->unsettled[i]);
        text_buffer source = {0};
        case_describe_code(test, "\n", &source);
        sources[i] =
            (assembly){.target = test->target, .source = pool_adopt(loader_pool(loader), source.data)};
    }
    assemble(sources, loader->unsettled_count, loader_pool(loader));
    bool ok = true;
    for (size_t i = 0; ok && i < loader->unsettled_count; i++) {
        const unsettled_code *unsettled = &loader->unsettled[i];
        test_case *test = case_of(loader, unsettled);
        ok = sources[i].failure ? accept_failure(unsettled, test, &sources[i])
                                : accept_words(unsettled, test, &sources[i]);
    }
    free(sources);
    return ok;
}
