/* An adapter that puts wavecheck's own recompiler under test. To test yours, replace answer().
 *
 *     cc adapter.c adapter_vulkan.c $(pkg-config --cflags --libs wavecheck vulkan) -o adapter
 *     wavecheck run --backend exec:./adapter
 */
#include "adapter_vulkan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What precedes a request's code and memory. */
typedef struct request {
    char format[4];
    uint32_t isa, wave_size, mode;
    uint32_t threads[3], groups;
    uint32_t vgpr_count, lds_bytes, scratch_bytes;
    uint32_t user_sgpr_count, group_id_sgprs, address_sgprs;
    uint32_t code_words, memory_words;
    uint64_t code_address, memory_address;
    uint32_t user_sgprs[16];
} request;

static wc_guest guest_of(const request *r, const uint32_t *code) {
    wc_guest guest = {
        .isa = r->isa == 700 ? WC_GFX700 : (r->isa == 1013 ? WC_GFX1013 : WC_GFX1030),
        .code = code,
        .code_words = r->code_words,
        .wave_size = r->wave_size,
        .mode = r->mode,
        .threads = {r->threads[0], r->threads[1], r->threads[2]},
        .vgpr_count = r->vgpr_count,
        .lds_bytes = r->lds_bytes,
        .scratch_bytes = r->scratch_bytes,
        .user_sgpr_count = r->user_sgpr_count,
        .group_id_sgprs = r->group_id_sgprs,
        .code_address = r->code_address,
        .memory_address = r->memory_address,
    };
    memcpy(guest.user_sgprs, r->user_sgprs, sizeof r->user_sgprs);
    return guest;
}

static void answer(const gpu *device, const request *r, const uint32_t *code, uint32_t *memory) {
    wc_options options = {.guest = guest_of(r, code), .profile = device->profile};
    wc_shader shader;
    uint32_t faults;
    if (wc_compile(&options, &shader) != WC_OK) {
        printf("unsupported %s\n", shader.error);
    } else if ((faults = gpu_run(device, &shader, r->groups, memory, r->memory_words))) {
        printf("failed %s\n", wc_fault_text((wc_fault)(faults & -faults)));
    } else {
        printf("ok\n");
        fwrite(memory, sizeof *memory, r->memory_words, stdout);
    }
    wc_shader_free(&shader);
}

static uint32_t *read_words(size_t count) {
    uint32_t *words = calloc(count, sizeof *words);
    if (!words || fread(words, sizeof *words, count, stdin) != count)
        exit(EXIT_FAILURE);
    return words;
}

int main(void) {
    gpu device = gpu_open();
    printf("wavecheck-adapter 1 example adapter on %s\n", device.name);
    request r;
    while (fflush(stdout) == 0 && fread(&r, sizeof r, 1, stdin) == 1) {
        uint32_t *code = read_words(r.code_words);
        uint32_t *memory = read_words(r.memory_words);
        answer(&device, &r, code, memory);
        free(code);
        free(memory);
    }
    gpu_close(&device);
    return EXIT_SUCCESS;
}
