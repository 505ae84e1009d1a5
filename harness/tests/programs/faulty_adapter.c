/* An adapter that runs programs on the model, but for those that hold the word MARK. With these, it does what
 * its argument names. */
#include "harness/backend/protocol.h"
#include "recompiler/isa/isa.h"
#include "reference/model/model.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MARK 0x0badf00du

static const char *fault = "";

static bool is(const char *name) {
    return strcmp(fault, name) == 0;
}

static wc_guest guest_of(const protocol_header *header, const uint32_t *code) {
    wc_guest guest = {.code = code, .code_words = header->code_words};
    guest.isa = header->isa == 1030 ? WC_GFX1030 : header->isa == 1013 ? WC_GFX1013 : WC_GFX700;
    guest.wave_size = header->wave_size;
    guest.mode = header->mode;
    guest.vgpr_count = header->vgpr_count;
    guest.lds_bytes = header->lds_bytes;
    guest.scratch_bytes = header->scratch_bytes;
    guest.user_sgpr_count = header->user_sgpr_count;
    guest.group_id_sgprs = header->group_id_sgprs;
    guest.code_address = header->code_address;
    guest.memory_address = header->memory_address;
    memcpy(guest.threads, header->threads, sizeof guest.threads);
    memcpy(guest.user_sgprs, header->user_sgprs, sizeof guest.user_sgprs);
    return guest;
}

/* A recompiler's slip, in every program: v_min_i32 is taken for v_min_u32. */
static void forget_signs(const protocol_header *header, uint32_t *code) {
    isa_target target = {guest_of(header, code).isa, header->wave_size};
    isa_inst inst;
    for (size_t at = 0; at < header->code_words && !isa_decode(target, code, header->code_words, at, &inst);
         at += inst.words) {
        uint32_t words[ISA_MAX_WORDS];
        if (inst.opcode == OP_v_min_i32) {
            inst.opcode = OP_v_min_u32;
            memcpy(code + at, words, isa_encode(target, &inst, words) * sizeof *words);
        }
    }
}

static void answer_well(const protocol_header *header, const uint32_t *code, uint32_t *memory) {
    wc_guest guest = guest_of(header, code);
    model_dispatch dispatch = {
        .guest = &guest, .groups = header->groups, .memory = memory, .memory_words = header->memory_words};
    if (model_run(&dispatch) != MODEL_OK) {
        printf("unsupported %s\n", dispatch.error);
        return;
    }
    fputs(is("windows") ? "ok\r\n" : "ok\n", stdout);
    fwrite(memory, sizeof *memory, header->memory_words, stdout);
}

static void answer_badly(const protocol_header *header, uint32_t *code, uint32_t *mark, uint32_t *memory) {
    static uint32_t calls;
    if (is("crash")) {
        raise(SIGKILL);
    } else if (is("exit")) {
        _exit(0);
    } else if (is("hang")) {
        pause();
    } else if (is("close")) {
        close(STDOUT_FILENO);
        pause();
    } else if (is("rubbish")) {
        printf("compiling \033[1mshader\n");
    } else if (is("flood")) {
        while (putchar('x') != EOF)
            continue;
    } else if (is("decline")) {
        printf("unsupported no such opcode\n");
    } else if (is("fail")) {
        printf("failed the device was lost\n");
    } else if (is("short")) {
        dprintf(STDOUT_FILENO, "ok\nabcd");
        _exit(0);
    } else {
        *mark += is("wrong") ? 1 : is("vary") ? ++calls : 0;
        answer_well(header, code, memory);
        fputs(is("long") ? "done\n" : "", stdout);
    }
}

int main(int argc, char **argv) {
    fault = argc > 1 ? argv[1] : "";
    static char buffer[1 << 20]; /* so that each answer arrives in one piece */
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    fputs(is("windows") ? "Building...\r\n\xef\xbb\xbfwavecheck-adapter 1 faulty\r\n"
                        : "wavecheck-adapter 1 faulty\n",
          stdout);
    protocol_header header;
    while (fflush(stdout) == 0 && fread(&header, sizeof header, 1, stdin) == 1) {
        size_t words = (size_t)header.code_words + header.memory_words;
        uint32_t *code = calloc(words, sizeof *code);
        if (!code || fread(code, sizeof *code, words, stdin) != words)
            abort();
        uint32_t *memory = code + header.code_words, *mark = code;
        while (mark < memory && *mark != MARK)
            mark++;
        if (is("unsigned-min"))
            forget_signs(&header, code);
        if (is("no-wrapper"))
            printf("unsupported buffer_load_dword is unknown\n");
        else if (is("one-group") && header.groups > 1)
            printf("unsupported a descriptor depends on the workgroup\n");
        else if (mark < memory)
            answer_badly(&header, code, mark, memory);
        else
            answer_well(&header, code, memory);
        free(code);
    }
    return 0;
}
