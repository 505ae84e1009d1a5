/* What exactness costs on a device: compute-bound shaders under several profiles, as ratios in one run. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "harness/backend/vulkan.h"
#include "harness/command/command.h"
#include "harness/program/builder.h"
#include "harness/qualify/qualify.h"
#include "harness/support/random.h"
#include <stdlib.h>

enum {
    THREADS = 64,
    BODY_LENGTH = 256,
    RUNS = 5,
    /* v1 to v12 are loaded, and stored again at the end. */
    FLOATS = 1,
    INTEGERS = 5,
    ADDENDS = 9,
    FACTOR = 12,
    REGISTERS = 12,
    ADDRESS = 13,
    SPARE = 14,
    COUNTER = 4,
    MASK = 6,
};

typedef void body_writer(code_builder *code);

static const isa_opcode float_mix[] = {OP_v_add_f32, OP_v_sub_f32, OP_v_mul_f32,    OP_v_fma_f32,
                                       OP_v_min_f32, OP_v_max_f32, OP_v_cvt_f32_u32};
static const isa_opcode integer_mix[] = {OP_v_add3_u32,   OP_v_add_nc_u32,  OP_v_sub_nc_u32,
                                         OP_v_mul_lo_u32, OP_v_lshlrev_b32, OP_v_and_b32,
                                         OP_v_or_b32,     OP_v_xor_b32,     OP_v_not_b32};

static void emit_alu(code_builder *code, isa_opcode opcode, unsigned dst, unsigned a, unsigned b,
                     unsigned c) {
    const uint8_t *types = isa_opcodes[opcode].src;
    emit3(code, opcode, vgpr(dst), vgpr(a), types[1] ? vgpr(b) : IMPLIED, types[2] ? vgpr(c) : IMPLIED);
}

static isa_opcode draw_opcode(random_state *rng) {
    size_t index = rng_below(rng, COUNT_OF(float_mix) + COUNT_OF(integer_mix));
    return index < COUNT_OF(float_mix) ? float_mix[index] : integer_mix[index - COUNT_OF(float_mix)];
}

/* A chain of floats, which FACTOR keeps finite, and a chain of integers. Each feeds the other. */
static void ordinary_mix(code_builder *code) {
    random_state rng = {1};
    for (unsigned i = 0, f = 0, n = 0; i < BODY_LENGTH; i++) {
        isa_opcode opcode = draw_opcode(&rng);
        unsigned addend = ADDENDS + rng_below(&rng, 3), any = FLOATS + rng_below(&rng, 8),
                 a_float = FLOATS + rng_below(&rng, 4);
        bool multiplies = opcode == OP_v_mul_f32 || opcode == OP_v_fma_f32;
        if (opcode == OP_v_cvt_f32_u32) {
            emit_alu(code, opcode, addend, INTEGERS + n % 4, 0, 0);
        } else if (isa_opcodes[opcode].dst == TYPE_F32) {
            emit_alu(code, opcode, FLOATS + (f + 1) % 4, FLOATS + f % 4, multiplies ? FACTOR : addend,
                     addend);
            f++;
        } else {
            emit_alu(code, opcode, INTEGERS + (n + 1) % 4, INTEGERS + n % 4,
                     any == INTEGERS + n % 4 ? a_float : any, a_float);
            n++;
        }
    }
}

/* One chain through both kinds of opcode, so that floats are any bits at all, and often NaNs. */
static void arbitrary_mix(code_builder *code) {
    random_state rng = {1};
    for (unsigned i = 0; i < BODY_LENGTH; i++) {
        isa_opcode opcode = draw_opcode(&rng);
        unsigned b = i + 1 + rng_below(&rng, 7), c = i + 1 + rng_below(&rng, 7);
        emit_alu(code, opcode, 1 + (i + 1) % 8, 1 + i % 8, 1 + b % 8, 1 + c % 8);
    }
}

static void select_if(code_builder *code, isa_opcode compare, code_operand a, code_operand b,
                      unsigned chosen) {
    emit2(code, compare, reg(REG_S0 + MASK), a, b);
    emit3(code, OP_v_cndmask_b32, vgpr(SPARE), vgpr(SPARE), vgpr(chosen), reg(REG_S0 + MASK));
}

/* The usual emulation, in twelve operations: a float compare, then selects for two zeros and for each NaN. */
static void classify_and_select(code_builder *code, bool is_min, unsigned dst, unsigned a, unsigned b) {
    enum { SIZE_A = SPARE + 1, SIZE_B, SIZES, ZERO };
    emit2(code, OP_v_and_b32, vgpr(SIZE_A), constant(INT32_MAX), vgpr(a));
    emit2(code, OP_v_and_b32, vgpr(SIZE_B), constant(INT32_MAX), vgpr(b));
    emit_alu(code, OP_v_or_b32, SIZES, SIZE_A, SIZE_B, 0);
    emit_alu(code, is_min ? OP_v_or_b32 : OP_v_and_b32, ZERO, a, b, 0);
    emit_alu(code, OP_v_mov_b32, SPARE, b, 0, 0);
    select_if(code, is_min ? OP_v_cmp_lt_f32 : OP_v_cmp_gt_f32, vgpr(a), vgpr(b), a);
    select_if(code, OP_v_cmp_eq_u32, constant(0), vgpr(SIZES), ZERO);
    select_if(code, OP_v_cmp_lt_u32, constant(0x7f800000), vgpr(SIZE_A), b);
    select_if(code, OP_v_cmp_lt_u32, constant(0x7f800000), vgpr(SIZE_B), a);
    emit_alu(code, OP_v_mov_b32, dst, SPARE, 0, 0);
}

/* Seven in eight are min or max. The eighth changes a value, so that a driver cannot see through the rest. */
static void write_choices(code_builder *code, bool emulated) {
    random_state rng = {1};
    for (unsigned i = 0; i < BODY_LENGTH; i++) {
        unsigned dst = 1 + (i + 1) % 8, a = 1 + i % 8, b = 1 + (i + 2 + rng_below(&rng, 4)) % 8;
        bool is_min = rng_below(&rng, 2);
        if (i % 8 == 0)
            emit2(code, OP_v_xor_b32, vgpr(dst), constant(1 + rng_below(&rng, 63)), vgpr(a));
        else if (emulated)
            classify_and_select(code, is_min, dst, a, b);
        else
            emit_alu(code, is_min ? OP_v_min_f32 : OP_v_max_f32, dst, a, b, 0);
    }
}

static void choices(code_builder *code) {
    write_choices(code, false);
}

static void emulated_choices(code_builder *code) {
    write_choices(code, true);
}

static void move_registers(code_builder *code, bool stores) {
    for (unsigned i = 0; i < REGISTERS; i++) {
        isa_inst inst = isa_blank(code->target, stores ? OP_buffer_store_dword : OP_buffer_load_dword);
        inst.memory.offen = true;
        inst.immediate = (int32_t)(4 * THREADS * i);
        inst.src[0] = (isa_operand){.code = REG_V0 + ADDRESS, .type = TYPE_B32, .dwords = 1};
        set_operand(&inst, stores ? &inst.src[1] : &inst.dst, vgpr(1 + i));
        set_operand(&inst, &inst.src[2], reg(REG_S0));
        set_operand(&inst, &inst.src[3], constant(0));
        emit(code, &inst);
    }
    emit_wait(code);
}

typedef struct shader_memory {
    uint32_t inputs[REGISTERS * THREADS], outputs[REGISTERS * THREADS];
} shader_memory;

static code_builder build_loop(body_writer *body, uint32_t trips) {
    code_builder code = {.target = {WC_GFX1030, THREADS}};
    code_operand counter = reg(REG_S0 + COUNTER);
    emit2(&code, OP_v_lshlrev_b32, vgpr(ADDRESS), constant(2), vgpr(0));
    move_registers(&code, false);
    emit1(&code, OP_s_mov_b32, counter, constant(trips));
    size_t top = code.count;
    body(&code);
    emit2(&code, OP_s_sub_u32, counter, counter, constant(1));
    emit2(&code, OP_s_cmp_lg_u32, IMPLIED, counter, constant(0));
    aim_branch(&code, emit_branch(&code, OP_s_cbranch_scc1), top);
    emit2(&code, OP_v_add_nc_u32, vgpr(ADDRESS), constant(offsetof(shader_memory, outputs)), vgpr(ADDRESS));
    move_registers(&code, true);
    return code;
}

/* Every workgroup computes, and stores, the same. */
static double best_time(backend *device, const wc_shader *shader, shader_memory *memory) {
    random_state rng = {2};
    for (size_t i = 0; i < COUNT_OF(memory->inputs); i++)
        memory->inputs[i] = (i / THREADS == FACTOR - 1 ? 0x3e800000 : 0x3f800000) + rng_below(&rng, 1 << 23);
    double best = INFINITY;
    for (unsigned run = 0; run < RUNS; run++) {
        backend_request request = {.groups = device->identity.is_gpu ? 16384 : 64,
                                   .memory = memory->inputs,
                                   .memory_words = sizeof *memory / sizeof(uint32_t)};
        if (vulkan_run_module(device, shader, &request) != BACKEND_OK)
            exit(error_report(&(diagnostic){EXIT_FAILED, "a dispatch failed"}));
        best = fmin(best, vulkan_dispatch_seconds(device));
    }
    return best;
}

static double measure(backend *device, body_writer *body, const wc_profile *profile, shader_memory *memory) {
    code_builder code = build_loop(body, device->identity.is_gpu ? 200 : 20);
    wc_options options = wc_default_options();
    options.profile = *profile;
    options.guest.code = code.words;
    options.guest.code_words = code.count;
    options.guest.user_sgpr_count = 4;
    memcpy(options.guest.user_sgprs, (uint32_t[]){0, 0, sizeof *memory, 0x31016fac}, 4 * sizeof(uint32_t));
    wc_shader shader;
    if (wc_compile(&options, &shader) != WC_OK || code.failed) {
        fprintf(stderr, "gpu_time: %s\n", code.failed ? code.failed : shader.error);
        exit(EXIT_FAILED);
    }
    double seconds = best_time(device, &shader, memory);
    wc_shader_free(&shader);
    free(code.words);
    return seconds;
}

typedef struct comparison {
    const char *name, *baseline_name;
    body_writer *body, *baseline;
} comparison;

/* False if the profile changed a result. */
static bool compare(backend *device, const comparison *c) {
    wc_profile profile = device->identity.profile, host = profile, portable = profile;
    wc_profile_force_host(&host);
    memset(portable.lowering_modes, 0, sizeof portable.lowering_modes);
    shader_memory by_host, by_profile, by_integers;
    double baseline = measure(device, c->baseline, &host, &by_host);
    double profiled = measure(device, c->body, &profile, &by_profile);
    double unprofiled = measure(device, c->body, &portable, &by_integers);
    bool same = !memcmp(&by_profile, &by_integers, sizeof by_profile);

    printf("%-10s %9.3f %9.3f %9.3f %7.2f  %s\n", c->name, 1e3 * baseline, 1e3 * profiled, 1e3 * unprofiled,
           profiled / baseline, same ? c->baseline_name : "THE PROFILE CHANGES A RESULT");
    return same;
}

static bool qualify_now(backend_options *options, qualification *found, diagnostic *error) {
    static const wc_lowering needed[] = {WC_LOWERING_FLOAT_CONTROLS, WC_LOWERING_GUARDED_ADD_MUL,
                                         WC_LOWERING_GUARDED_FMA,    WC_LOWERING_GUARDED_MIN_MAX,
                                         WC_LOWERING_ADD_MUL,        WC_LOWERING_FMA,
                                         WC_LOWERING_MIN_MAX,        WC_LOWERING_FROM_INTEGER};
    bool qualified = probe_device(options, found, error);
    for (size_t i = 0; i < COUNT_OF(needed) && qualified; i++)
        qualified = qualify_lowering(options, 0, needed[i], found, error);
    options->profile = &found->device.profile;
    return qualified;
}

int main(int argc, char **argv) {
    static const command_info command = {.name = "gpu_time",
                                         .usage = "[OPTION...]",
                                         .summary = "Time exact code against the host's own instructions",
                                         .examples = "gpu_time --profile profile.json\n"};
    static const comparison comparisons[] = {
        {"ordinary", "--lowering host", ordinary_mix, ordinary_mix},
        {"any-bits", "--lowering host", arbitrary_mix, arbitrary_mix},
        {"min-max", "classify and select", choices, emulated_choices},
    };
    backend_options options = {0};
    parse_arguments(
        &command,
        (command_option[]){DEVICE_OPTION(&options),
                           OPTION("profile", "FILE",
                                  "from `wavecheck qualify`; without it, the device is qualified first",
                                  option_text, &options.profile_path),
                           {0}},
        argc, argv);

    diagnostic error;
    qualification found;
    backend *device =
        options.profile_path || qualify_now(&options, &found, &error) ? backend_open(&options, &error) : NULL;
    if (!device)
        return error_report(&error);
    printf("Milliseconds on %s, %s, in MODE 0x1c0\n", device->identity.device, device->identity.driver);
    puts("shader      baseline   profile      none   ratio  baseline is");
    bool right = true;
    for (size_t i = 0; i < COUNT_OF(comparisons); i++)
        right &= compare(device, &comparisons[i]);
    device->close(device);
    return right ? EXIT_AS_EXPECTED : EXIT_FAILED;
}
