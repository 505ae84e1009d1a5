#include "harness/backend/spirv_tools.h"
#include "harness/case/shader_file.h"
#include "harness/case/traits.h"
#include "harness/command/command.h"
#include "harness/program/program.h"
#include "harness/support/clock.h"

#include <stdlib.h>
#include <string.h>

enum { UNSET = UINT32_MAX, DUMP_ASM = 1, DUMP_IR = 2, DUMP_SPIRV = 4 };

typedef struct compile_request {
    const char *path, *output;
    wc_isa isa;
    uint32_t wave_size, mode, threads, lds_bytes, scratch_bytes, subgroup_size, repeat, dumps;
    wc_guest user; /* only its user SGPRs */
    bool names, unvalidated;
    case_selection selection;
    backend_options host;
    /* What the guest points into. */
    case_list list;
    guest_program program;
} compile_request;

static const char *option_dump(const char *argument, void *target) {
    uint32_t dump = strcmp(argument, "asm") == 0     ? DUMP_ASM
                    : strcmp(argument, "ir") == 0    ? DUMP_IR
                    : strcmp(argument, "spirv") == 0 ? DUMP_SPIRV
                                                     : 0;
    *(uint32_t *)target |= dump;
    return dump ? NULL : "asm, ir or spirv";
}

static const char *option_user_sgprs(const char *argument, void *target) {
    wc_guest *guest = target;
    for (guest->user_sgpr_count = 0; guest->user_sgpr_count < WC_MAX_USER_SGPRS; guest->user_sgpr_count++)
        if (!take_word(&argument, &guest->user_sgprs[guest->user_sgpr_count]))
            break;
    return *skip_blanks(argument) ? "up to 16 hex words, with spaces between" : NULL;
}

static uint32_t stated_or(uint32_t stated, uint32_t usual) {
    return stated == UNSET ? usual : stated;
}

static isa_target stated_target(const compile_request *request, isa_target usual) {
    return (isa_target){request->isa == WC_ISA_COUNT ? usual.isa : request->isa,
                        stated_or(request->wave_size, usual.wave_size)};
}

/* Two raw buffers, one after the other. */
static void describe_buffers(wc_guest *guest) {
    enum { BUFFER_BYTES = 1 << 20 };
    uint32_t flags = raw_buffer_flags(guest->isa);
    uint32_t descriptors[] = {0, 0, BUFFER_BYTES, flags, BUFFER_BYTES, 0, BUFFER_BYTES, flags};
    guest->user_sgpr_count = COUNT_OF(descriptors);
    memcpy(guest->user_sgprs, descriptors, sizeof descriptors);
}

static bool guest_of_shader(compile_request *request, wc_guest *guest, diagnostic *error) {
    isa_target target = stated_target(request, (isa_target){guest->isa, guest->wave_size});
    guest->isa = target.isa;
    guest->wave_size = target.wave_size;
    guest->mode = stated_or(request->mode, WC_MODE_DEFAULT);
    guest->threads[0] = stated_or(request->threads, 64);
    guest->lds_bytes = stated_or(request->lds_bytes, CASE_DEFAULT_BYTES);
    guest->scratch_bytes = stated_or(request->scratch_bytes, 0);
    guest->group_id_sgprs = 3;
    describe_buffers(guest);
    if (request->user.user_sgpr_count != UNSET) {
        guest->user_sgpr_count = request->user.user_sgpr_count;
        memcpy(guest->user_sgprs, request->user.user_sgprs, sizeof guest->user_sgprs);
    }
    return read_shader_file(request->path, target, &request->list.pool, &guest->code, &guest->code_words,
                            error);
}

static bool guest_of_case(compile_request *request, wc_guest *guest, diagnostic *error) {
    request->selection.paths = &request->path;
    request->selection.path_count = 1;
    if (!cases_load(&request->selection, &request->list, error))
        return false;
    if (request->list.count != 1)
        return fail(error, "%s: %zu cases are selected; --filter must pick one", request->path,
                    request->list.count);
    if ((request->threads & request->lds_bytes & request->scratch_bytes & request->user.user_sgpr_count) !=
        UNSET)
        return fail(error, "%s: a case states its own threads, memory and user SGPRs", request->path);
    const test_case *test = &request->list.cases[0];
    isa_target target = stated_target(request, test->target);
    if (target.isa != test->target.isa || target.wave_size != test->target.wave_size)
        return fail(error, "%s: the case is for %s in wave%u", request->path, wc_isa_name(test->target.isa),
                    test->target.wave_size);
    program_body body = {test, stated_or(request->mode, test->runs[0].modes[0])};
    if (!program_build(&request->program, &body, 1, run_row_count(&test->runs[0]), error))
        return false;
    *guest = request->program.guest;
    return true;
}

static bool choose_profile(const compile_request *request, wc_profile *profile, diagnostic *error) {
    if (request->host.device || request->host.profile_path) {
        backend *device = backend_open(&request->host, error);
        if (!device)
            return false;
        *profile = device->identity.profile;
        device->close(device);
    } else if (request->host.host_lowerings) {
        wc_profile_force_host(profile);
    }
    profile->subgroup_size = stated_or(request->subgroup_size, profile->subgroup_size);
    return true;
}

static wc_status translate(const compile_request *request, const wc_options *options, wc_shader *shader) {
    double started = clock_seconds();
    wc_status status = wc_compile(options, shader);
    for (uint32_t round = 1; status == WC_OK && round < request->repeat; round++) {
        wc_shader_free(shader);
        status = wc_compile(options, shader);
    }
    if (status == WC_OK && request->repeat)
        fprintf(stderr, "%zu words of code to %zu bytes of SPIR-V in %.1f microseconds, the mean of %u\n",
                options->guest.code_words, 4 * shader->spirv_words,
                (clock_seconds() - started) * 1e6 / request->repeat, request->repeat);
    return status;
}

static bool compile(const compile_request *request, const wc_options *options, diagnostic *error) {
    wc_shader shader;
    wc_status status = translate(request, options, &shader);
    printf("%s%s", shader.asm_text ? shader.asm_text : "", shader.ir_text ? shader.ir_text : "");
    if (status == WC_OK && (request->dumps & DUMP_SPIRV)) {
        text_buffer listing = {0};
        spirv_disassemble(&shader, &listing);
        fputs(text_string(&listing), stdout);
        text_free(&listing);
    }
    bool ok =
        (status == WC_OK || fail_with(error, status == WC_BAD_OPTIONS ? EXIT_BAD_INPUT : EXIT_FAILED,
                                      "%s: %s", request->path, shader.error)) &&
        (request->unvalidated || spirv_validate(&shader, error)) &&
        (!request->output || file_replace(request->output, shader.spirv, 4 * shader.spirv_words, error));
    wc_shader_free(&shader);
    return ok;
}

static int compile_main(int argc, char **argv) {
    compile_request request = {.isa = WC_ISA_COUNT,
                               .wave_size = UNSET,
                               .mode = UNSET,
                               .threads = UNSET,
                               .lds_bytes = UNSET,
                               .scratch_bytes = UNSET,
                               .subgroup_size = UNSET,
                               .user.user_sgpr_count = UNSET};
    const command_option options[] = {
        {"output", "OUT.spv", "where the module goes", option_text, &request.output, 'o'},
        OPTION("dump", "asm|ir|spirv", "print that stage; may be repeated", option_dump, &request.dumps),
        OPTION("isa", "NAME", "gfx1030 (the default), gfx1013 or gfx700", option_isa, &request.isa),
        OPTION("wave", "32|64", "the wave size; the default is 64", option_wave, &request.wave_size),
        OPTION("mode", "HEX", "MODE at the start; the default is 0x1c0, or a case's first", option_mode,
               &request.mode),
        OPTION("threads", "N", "in a workgroup; the default is 64", option_count, &request.threads),
        OPTION("lds-bytes", "N", "the default is 4096", option_number, &request.lds_bytes),
        OPTION("scratch-bytes", "N", "for each thread; the default is 0", option_number,
               &request.scratch_bytes),
        OPTION("user-sgprs", "WORDS", "their values in hex, with spaces between", option_user_sgprs,
               &request.user),
        OPTION("names", NULL, "put debug names in the module", option_flag, &request.names),
        OPTION("no-validate", NULL, "skip the validator, which is slow on a large module", option_flag,
               &request.unvalidated),
        OPTION("repeat", "N", "translate N times, and print the mean time", option_count, &request.repeat),
        OPTION("subgroup-size", "N", "for a host whose subgroups are full and of this size", option_number,
               &request.subgroup_size),
        FILTER_OPTION(&request.selection),
        DEVICE_OPTION(&request.host),
        RECOMPILER_OPTIONS(&request.host),
        {0},
    };
    argument_list files = parse_arguments(&compile_command, options, argc, argv);
    if (files.count != 1)
        return usage_error(&compile_command, "it takes one file");
    if (!request.output && !request.dumps && !request.repeat)
        return usage_error(&compile_command,
                           "say where the module goes with -o, or what to print with --dump");
    request.path = files.values[0];
    wc_options settings = wc_default_options();
    settings.disabled_passes = request.host.disabled_passes;
    settings.debug_names = request.names || (!request.output && (request.dumps & DUMP_SPIRV));
    settings.validate_ir = !request.repeat;
    settings.dump_asm = request.dumps & DUMP_ASM;
    settings.dump_ir = request.dumps & DUMP_IR;
    diagnostic error;
    bool ok = (has_suffix(request.path, ".json") ? guest_of_case : guest_of_shader)(&request, &settings.guest,
                                                                                    &error) &&
              choose_profile(&request, &settings.profile, &error) && compile(&request, &settings, &error);
    program_free(&request.program);
    case_list_free(&request.list);
    return ok ? EXIT_AS_EXPECTED : error_report(&error);
}

const command_info compile_command = {
    .name = "compile",
    .usage = "FILE -o OUT.spv [OPTION...]",
    .summary = "Translate a shader, or a case's guest program, to SPIR-V",
    .description = "FILE is assembly, machine words (.bin) or a case file (.json). Unless --user-sgprs says\n"
                   "otherwise, a shader has raw buffers of 1 MiB in s[0:3] and s[4:7], one after the other.\n"
                   "The module suits any Vulkan 1.1 device, or with --device or --profile that one.\n",
    .examples = "wavecheck compile shader.s -o shader.spv\n"
                "wavecheck compile shader.bin --isa gfx700 --dump asm --dump ir\n"
                "wavecheck compile case.json --mode 0x3f0 --dump spirv\n",
    .main = compile_main,
};
