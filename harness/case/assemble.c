#include "harness/case/assemble.h"

#include "harness/support/file.h"

#include <elf.h>
#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_IN_A_BATCH = 4096, MOST_OUTPUT_BYTES = 64 << 20 };

/* Each source gets a section of its own, named by this and its place in the batch. */
static const char section_prefix[] = ".text.case";

typedef struct assembler_run {
    assembly **sources;
    size_t count;
    memory_pool *pool;
    text_buffer object, complaints;
} assembler_run;

static bool is_settled(const assembly *source) {
    return source->words || source->failure;
}

static size_t line_count(const char *text) {
    size_t lines = 1;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

/* A label, a symbol, a macro or an open comment would reach into the sources after it. */
static bool keeps_to_itself(const char *source) {
    for (const char *line = source; *line; line += strcspn(line, "\n")) {
        line += strspn(line, " \t\r\n");
        const char *after = line + strcspn(line, " \t\r\n:=");
        after += strspn(after, " \t");
        if (*after == ':' || *after == '=' || (*line == '.' && strncmp(line, ".long ", 6) != 0))
            return false;
    }
    return !strstr(source, "/*") && !strchr(source, '"');
}

static int run_llvm_mc(isa_target target, const int streams[3], int *status) {
    const char *program = getenv("LLVM_MC");
    memory_pool pool = {0};
    char *arguments[] = {
        pool_format(&pool, "%s", program && *program ? program : "llvm-mc"),
        pool_format(&pool, "-triple=amdgcn--amdpal"),
        pool_format(&pool, "-filetype=obj"),
        pool_format(&pool, "-mcpu=%s", wc_isa_name(target.isa)),
        pool_format(&pool, "-mattr=+wavefrontsize%u,-wavefrontsize%u", target.wave_size,
                    96 - target.wave_size),
        NULL,
    };
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    pid_t child;
    int number = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    if (!number && TEMP_FAILURE_RETRY(waitpid(child, status, 0)) < 0)
        number = errno;
    posix_spawn_file_actions_destroy(&actions);
    pool_free(&pool);
    return number;
}

static void read_back(int stream, text_buffer *contents) {
    char block[1 << 16];
    for (ssize_t size; contents->length < MOST_OUTPUT_BYTES &&
                       (size = pread(stream, block, sizeof block, (off_t)contents->length)) > 0;)
        text_append(contents, block, (size_t)size);
}

/* Returns 0 or an error number. Files in memory stand in for pipes, so that neither side waits for the other.
 */
static int feed_llvm_mc(assembler_run *run, int *status) {
    text_buffer input = {0};
    for (size_t i = 0; i < run->count; i++)
        text_format(&input, ".section %s%zu,\"ax\"\n%s\n", section_prefix, i, run->sources[i]->source);
    int streams[3];
    for (int i = 0; i < 3; i++)
        streams[i] = memfd_create("llvm-mc", MFD_CLOEXEC);
    bool ready = streams[2] >= 0 && write_exactly(streams[0], input.data, input.length) &&
                 lseek(streams[0], 0, SEEK_SET) == 0;
    int number = ready ? run_llvm_mc(run->sources[0]->target, streams, status) : errno;
    read_back(streams[1], &run->object);
    read_back(streams[2], &run->complaints);
    for (int i = 0; i < 3; i++)
        close(streams[i]);
    text_free(&input);
    return number;
}

/* Gives "<stdin>:LINE:COLUMN: error: CAUSE", which the line itself follows, to the source that it is about.
 */
static bool take_complaint(assembler_run *run, const char *complaint) {
    char *cause;
    size_t line = strtoul(complaint + strlen("<stdin>:"), &cause, 10);
    cause += strspn(cause, ":0123456789 ");
    if (strncmp(cause, "error: ", 7) != 0)
        return false;
    cause += 7;
    int length = (int)strcspn(cause, "\n");
    const char *quoted = cause + length + strspn(cause + length, " \t\n");
    for (size_t i = 0; i < run->count; i++) {
        assembly *source = run->sources[i];
        size_t lines = 1 + line_count(source->source);
        if (line <= lines && !source->failure) {
            source->failure = pool_format(run->pool, "llvm-mc: %.*s: %.*s", length, cause,
                                          (int)strcspn(quoted, "\r\n"), quoted);
            source->failure_line = line - 1;
        }
        if (line <= lines)
            return true;
        line -= lines;
    }
    return false;
}

static bool take_complaints(assembler_run *run) {
    bool taken = false;
    for (const char *c = text_string(&run->complaints); (c = strstr(c, "<stdin>:")); c++)
        taken |= take_complaint(run, c);
    return taken;
}

static bool read_section(const text_buffer *object, size_t index, Elf64_Shdr *section) {
    Elf64_Ehdr header;
    if (object->length < sizeof header)
        return false;
    memcpy(&header, object->data, sizeof header);
    size_t at = header.e_shoff + (index == SHN_XINDEX ? header.e_shstrndx : index) * sizeof *section;
    if ((index != SHN_XINDEX && index >= header.e_shnum) || at > object->length - sizeof *section)
        return false;
    memcpy(section, object->data + at, sizeof *section);
    return section->sh_offset <= object->length && section->sh_size <= object->length - section->sh_offset;
}

static void take_section(assembler_run *run, const char *name, const Elf64_Shdr *section) {
    const char *own = strstr(name, section_prefix);
    size_t index = own ? strtoul(own + strlen(section_prefix), NULL, 10) : 0;
    bool is_code = own ? own == name : strcmp(name, ".text") == 0 && section->sh_size > 0;
    if (index >= run->count)
        return;
    assembly *source = run->sources[index];
    if (section->sh_type == SHT_REL || section->sh_type == SHT_RELA) {
        source->failure = "the code uses a symbol that it does not define";
    } else if (is_code && section->sh_size % 4) {
        source->failure = "the code does not come to whole words";
    } else if (is_code && source->word_count == 0) {
        source->word_count = section->sh_size / 4;
        source->words = pool_copy(run->pool, run->object.data + section->sh_offset, source->word_count, 4);
    }
}

static void take_words(assembler_run *run) {
    Elf64_Shdr names, section;
    if (!read_section(&run->object, SHN_XINDEX, &names))
        return;
    for (size_t i = 0; read_section(&run->object, i, &section); i++)
        if (section.sh_name < names.sh_size)
            take_section(run, run->object.data + names.sh_offset + section.sh_name, &section);
}

/* Settles at least one of the sources. */
static void assemble_batch(assembler_run *run) {
    int status = 0, number = feed_llvm_mc(run, &status);
    if (!number && status == 0)
        take_words(run);
    bool others_may_pass = !number && status != 0 && take_complaints(run);
    const char *complaints = text_string(&run->complaints);
    for (size_t i = 0; i < run->count && !others_may_pass; i++) {
        if (number)
            run->sources[i]->failure = pool_format(
                run->pool, "assembling needs LLVM's llvm-mc, which did not start: %s", strerror(number));
        else if (!is_settled(run->sources[i]))
            run->sources[i]->failure = pool_format(run->pool, "llvm-mc gave no code: %.*s",
                                                   (int)strcspn(complaints, "\n"), complaints);
    }
    text_free(&run->object);
    text_free(&run->complaints);
}

void assemble(assembly *sources, size_t count, memory_pool *pool) {
    assembly **batch = allocate(MOST_IN_A_BATCH, sizeof(assembly *));
    for (size_t first = 0; first < count; first += is_settled(&sources[first])) {
        if (is_settled(&sources[first]))
            continue;
        assembler_run run = {.sources = batch, .pool = pool};
        batch[run.count++] = &sources[first];
        size_t end = keeps_to_itself(sources[first].source) ? count : first;
        for (size_t i = first + 1; i < end && run.count < MOST_IN_A_BATCH; i++) {
            bool same_target = memcmp(&sources[i].target, &sources[first].target, sizeof(isa_target)) == 0;
            if (!is_settled(&sources[i]) && same_target && keeps_to_itself(sources[i].source))
                batch[run.count++] = &sources[i];
        }
        assemble_batch(&run);
    }
    free(batch);
}
