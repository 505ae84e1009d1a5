#include "harness/case/shader_file.h"
#include "harness/case/write.h"
#include "harness/command/command.h"

#include <stdlib.h>
#include <string.h>

/* New text for the bytes from `start` to `end` of a file. */
typedef struct text_edit {
    size_t start, end;
    text_buffer text;
} text_edit;

typedef struct edit_list {
    text_edit *edits;
    size_t count;
} edit_list;

/* What ends the line before the one that `offset` is in, and that line's indentation; or a space. */
static void copy_line_start(const text_buffer *source, size_t offset, text_buffer *out) {
    const char *line_break = memrchr(source->data, '\n', offset);
    if (!line_break) {
        text_format(out, " ");
        return;
    }
    bool crlf = line_break > source->data && line_break[-1] == '\r';
    text_format(out, "%s%.*s", crlf ? "\r\n" : "\n", (int)strspn(line_break + 1, " \t"), line_break + 1);
}

static void plan_edit(const json_document *document, const json_t *holder, const test_case *test,
                      edit_list *list) {
    const json_t *words = json_object_get(holder, "words");
    size_t start = document_offset(document, words ? words : json_object_get(holder, "code"));
    text_edit edit = {start, document_end_of(document, start), {0}};
    if (!words) {
        edit.start = edit.end;
        text_format(&edit.text, ",");
        copy_line_start(&document->source, start, &edit.text);
        text_format(&edit.text, "\"words\": ");
    }
    text_format(&edit.text, "\"");
    format_words(test->words, test->word_count, &edit.text);
    text_format(&edit.text, "\"");
    APPEND(list->edits, list->count) = edit;
}

/* Cases that inherit their code get words of their own only where they have some already, or need others. */
static void plan_edits(const json_document *document, const case_list *cases, edit_list *list) {
    const json_t *root = document->root, *listed = json_object_get(root, "cases");
    size_t count =
        listed ? json_array_size(listed) : json_object_get(root, "code") && !json_object_get(root, "suites");
    bool root_done = false;
    for (size_t i = 0; i < count; i++) {
        const json_t *node = listed ? json_array_get(listed, i) : root;
        const test_case *test = &cases->cases[cases->count - count + i];
        if (test->code_lines && (json_object_get(node, "code") || json_object_get(node, "words"))) {
            plan_edit(document, node, test, list);
        } else if (test->code_lines && !root_done) {
            plan_edit(document, root, test, list);
            root_done = true;
        }
    }
}

static int by_start(const void *first, const void *second) {
    return ((const text_edit *)first)->start < ((const text_edit *)second)->start ? -1 : 1;
}

static void apply_edits(const text_buffer *source, edit_list list, text_buffer *out) {
    if (list.edits)
        qsort(list.edits, list.count, sizeof *list.edits, by_start);
    size_t copied = 0;
    for (size_t i = 0; i < list.count; i++) {
        text_append(out, source->data + copied, list.edits[i].start - copied);
        text_append(out, list.edits[i].text.data, list.edits[i].text.length);
        copied = list.edits[i].end;
        text_free(&list.edits[i].text);
    }
    text_append(out, source->data + copied, source->length - copied);
    free(list.edits);
}

/* Only the words change, so the rest of the file stays as its author laid it out. */
static bool assemble_cases(const char *path, const char *output, diagnostic *error) {
    case_list cases = {0}, reloaded = {0};
    json_document document = {0};
    text_buffer edited = {0};
    bool ok =
        cases_load(&(case_selection){.paths = &path, .path_count = 1, .reassemble = true}, &cases, error) &&
        document_open(&document, path, CASE_MAX_FILE_BYTES, error);
    if (ok) {
        edit_list edits = {0};
        plan_edits(&document, &cases, &edits);
        apply_edits(&document.source, edits, &edited);
        bool changed = strcmp(edited.data, document.source.data) != 0;
        ok =
            cases_parse(path, edited.data, edited.length, &reloaded, error) &&
            (!(changed || output) || file_replace(output ? output : path, edited.data, edited.length, error));
        if (ok && changed && !output)
            printf("%s: words written\n", path);
    }
    text_free(&edited);
    document_close(&document);
    case_list_free(&reloaded);
    case_list_free(&cases);
    return ok;
}

static bool assemble_shader(const char *path, isa_target target, const char *output, diagnostic *error) {
    memory_pool pool = {0};
    const uint32_t *words;
    size_t count;
    bool ok = read_shader_file(path, target, &pool, &words, &count, error) &&
              (!output || file_replace(output, words, 4 * count, error));
    if (ok && !output) {
        text_buffer spelling = {0};
        format_words(words, count, &spelling);
        puts(text_string(&spelling));
        text_free(&spelling);
    }
    pool_free(&pool);
    return ok;
}

static int assemble_main(int argc, char **argv) {
    isa_target target = {WC_GFX1030, 64};
    const char *output = NULL;
    const command_option options[] = {
        {"output", "FILE", "write there: the new case file, or a shader's words as a .bin", option_text,
         &output, 'o'},
        OPTION("isa", "NAME", "of a shader: gfx1030 (the default), gfx1013 or gfx700", option_isa,
               &target.isa),
        OPTION("wave", "32|64", "of a shader; the default is 64", option_wave, &target.wave_size),
        {0},
    };
    argument_list paths = parse_arguments(&assemble_command, options, argc, argv);
    if (paths.count == 0)
        return usage_error(&assemble_command, "it needs a file or a folder");
    diagnostic error;
    path_list files = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = find_files(paths.values[i], ".json", &files, &error);
    ok = ok && (!output || files.count == 1 ||
                fail(&error, "-o takes the result of one file, not of %zu", files.count));
    for (size_t i = 0; ok && i < files.count; i++)
        ok = has_suffix(files.paths[i], ".json") ? assemble_cases(files.paths[i], output, &error)
                                                 : assemble_shader(files.paths[i], target, output, &error);
    path_list_free(&files);
    return ok ? EXIT_AS_EXPECTED : error_report(&error);
}

const command_info assemble_command = {
    .name = "assemble",
    .usage = "PATH... [OPTION...]",
    .summary = "Work out the machine words of cases, or of a shader",
    .description =
        "In a case file it sets \"words\" from \"code\" and changes nothing else, so that the file runs\n"
        "without LLVM. Of any other file, which is assembly, it prints the words. It needs llvm-mc.\n",
    .examples = "wavecheck assemble my-cases/\n"
                "wavecheck assemble shader.s --isa gfx700 -o shader.bin\n",
    .main = assemble_main,
};
