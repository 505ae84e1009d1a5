/* Runs the kernel that it is linked with on the CPU, a thread for each of the GPU's, and prints the case
 * file.
 *
 *     host NAME WAVE32.s WAVE64.s */
#include "cases/kernels/kernel.h"
#include "harness/support/random.h"

#include <err.h>
#include <jansson.h>
#include <pthread.h>
#include <string.h>

static buffer memory;
static word lds[LDS_WORDS];
static uint32_t results[THREADS];
static pthread_barrier_t workgroup;

void barrier(void) {
    pthread_barrier_wait(&workgroup);
}

static void *run_thread(void *result) {
    uint32_t thread = (uint32_t)((uint32_t *)result - results);
    results[thread] = kernel(&memory, thread, lds);
    return NULL;
}

static json_t *run_workgroup(void) {
    pthread_t threads[THREADS];
    pthread_barrier_init(&workgroup, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, run_thread, &results[i]) != 0)
            errx(1, "cannot start %d threads", THREADS);
    json_t *rows = json_array();
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        json_array_append_new(rows, json_sprintf("%02x : %08x", i, results[i]));
    }
    return rows;
}

/* Floats of either sign, from 1/2 to 8. */
static json_t *make_input(void) {
    random_state rng = {1};
    json_t *lines = json_array();
    for (word *w = memory.input; w < memory.input + INPUT_WORDS; w += 4) {
        for (int i = 0; i < 4; i++)
            w[i].bits = ((uint32_t)rng_next(&rng) & 0x81ffffff) + 0x3f000000;
        json_array_append_new(
            lines, json_sprintf("%08x %08x %08x %08x", w[0].bits, w[1].bits, w[2].bits, w[3].bits));
    }
    return lines;
}

/* The function's instructions and labels. Its first argument is set up, and its return leaves the case. */
static json_t *read_code(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        err(1, "%s", path);
    json_t *code = json_pack("[ss]", "v_mov_b32 v0, s0", "v_mov_b32 v1, s1");
    for (char line[256]; fgets(line, sizeof line, file) && !strstr(line, ".Lfunc_end");) {
        line[strcspn(line, ";\n")] = '\0';
        if (strstr(line, "s_setpc_b64"))
            json_array_append_new(code, json_string("s_branch .Lreturn"));
        else if (strncmp(line, ".LBB", 4) == 0 || (line[0] == '\t' && line[1] != '.' && line[1]))
            json_array_append_new(code, json_string(line + (line[0] == '\t')));
    }
    fclose(file);
    json_array_append_new(code, json_string(".Lreturn:"));
    return code;
}

static json_t *make_case(const char *name, int wave, const char *path) {
    return json_pack("{so si si so}", "name", json_sprintf("kernels/%s/wave%d", name, wave), "wave", wave,
                     "waves", THREADS / wave, "code", read_code(path));
}

int main(int argc, char **argv) {
    if (argc != 4)
        errx(2, "usage: host NAME WAVE32.s WAVE64.s");
    const char *name = argv[1];
    json_t *input = make_input();
    json_t *file = json_pack("{si so ss ss si si s[s] s[s] s{ss so} s[oo] s[{si so}] s[{s[s] so}]}", "format",
                             1, "note", json_sprintf("`make kernels` compiles this from %s.c.", name), "isa",
                             "gfx1030", "scope", "wave", "lds_bytes", (int)sizeof lds, "memory_bytes",
                             (int)sizeof memory, "inputs", "v2", "outputs", "v0", "origin", "kind", "host",
                             "source", json_sprintf("%s.c, run on a CPU", name), "cases",
                             make_case(name, 32, argv[2]), make_case(name, 64, argv[3]), "memory", "at", 0,
                             "words", input, "runs", "modes", "0x3f0", "rows", run_workgroup());
    if (json_dumpf(file, stdout, JSON_INDENT(1)) != 0 || puts("") < 0 || fflush(stdout) != 0)
        err(1, "standard output");
    json_decref(file);
    return 0;
}
