/* The library's entry points, and the pipeline from machine words to SPIR-V. */
#include <stdlib.h>

#include "recompiler/passes/passes.h"
#include "recompiler/spirv/spirv.h"
#include "recompiler/translate/flow.h"

static const char *fault_in_options(const wc_options *options) {
    const wc_guest *guest = &options->guest;
    uint64_t threads = 1;
    for (unsigned axis = 0; axis < 3; axis++)
        threads = threads > WC_MAX_THREADS ? threads : threads * guest->threads[axis];
    const struct {
        bool holds;
        const char *otherwise;
    } rules[] = {
        {(unsigned)guest->isa < WC_ISA_COUNT, "the ISA is unknown"},
        {guest->code || !guest->code_words, "there is no code"},
        {guest->code_words <= WC_MAX_CODE_WORDS, "the code is longer than 1,048,576 words"},
        {guest->wave_size == 64 || guest->wave_size == 32, "a wave has 32 or 64 lanes"},
        {guest->wave_size == 64 || guest->isa != WC_GFX700, "gfx700 has only wave64"},
        {threads >= 1 && threads <= WC_MAX_THREADS, "a workgroup has 1 to 1,024 threads"},
        {guest->vgpr_count >= 1 && guest->vgpr_count <= 256, "a wave has 1 to 256 VGPRs"},
        {guest->lds_bytes <= WC_MAX_LDS_BYTES && guest->lds_bytes % 4 == 0,
         "LDS is whole dwords, up to 65,536 bytes"},
        {guest->scratch_bytes <= WC_MAX_SCRATCH_BYTES && guest->scratch_bytes % 4 == 0,
         "a thread's scratch is whole dwords, up to 4,096 bytes"},
        {guest->user_sgpr_count <= WC_MAX_USER_SGPRS, "there are at most 16 user SGPRs"},
        {guest->group_id_sgprs <= 3, "a workgroup has at most 3 id SGPRs"},
        {guest->memory_address % 256 == 0, "guest memory must start at a multiple of 256"},
    };
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (!rules[i].holds)
            return rules[i].otherwise;
    return NULL;
}

static bool runs(const wc_options *options, wc_pass pass) {
    return !(options->disabled_passes >> pass & 1);
}

static void dump_ir(const ir_program *ir, wc_shader *shader, ir_value at, const char *complaint) {
    size_t size;
    FILE *out = open_memstream(&shader->ir_text, &size);
    if (!out)
        arena_fail(ir->pool, WC_OUT_OF_MEMORY, "out of memory");
    ir_print(ir, out, at, complaint);
    fclose(out);
}

static void validate(const ir_program *ir, const wc_options *options, wc_shader *shader) {
    ir_value at;
    const char *complaint = options->validate_ir ? ir_validate(ir, &at) : NULL;
    if (!complaint)
        return;
    dump_ir(ir, shader, at, complaint);
    arena_fail(ir->pool, WC_INTERNAL_ERROR, "the IR is invalid at %%%u: %s", at, complaint);
}

static void run_pipeline(arena *pool, const wc_options *options, wc_shader *shader) {
    const wc_guest *guest = &options->guest;
    const char *fault = fault_in_options(options);
    if (fault)
        arena_fail(pool, WC_BAD_OPTIONS, "%s", fault);

    guest_graph graph;
    graph_build(&graph, pool, guest);
    if (options->dump_asm)
        shader->asm_text = graph_disassemble(&graph, (isa_target){guest->isa, guest->wave_size});

    ir_program ir;
    shader->lowerings = translate_shader(&ir, &graph, options);
    validate(&ir, options, shader);

    if (runs(options, WC_PASS_CSE))
        pass_cse(&ir);
    if (runs(options, WC_PASS_DEAD_CODE))
        pass_dead_code(&ir);
    if (runs(options, WC_PASS_BARRIERS))
        pass_barriers(&ir);
    if (runs(options, WC_PASS_MERGE_GUARDS) && (shader->lowerings & MERGEABLE_GUARDS))
        pass_merge_guards(&ir);
    validate(&ir, options, shader);

    if (options->dump_ir)
        dump_ir(&ir, shader, 0, NULL);
    spirv_write(&ir, options, shader);
}

/* On its own, so that nothing that changes is local to the function that calls setjmp. */
static void run_until_failure(arena *pool, const wc_options *options, wc_shader *shader) {
    if (setjmp(pool->escape) == 0)
        run_pipeline(pool, options, shader);
}

wc_status wc_compile(const wc_options *options, wc_shader *shader) {
    *shader = (wc_shader){0};
    arena pool = {.shader = shader};
    run_until_failure(&pool, options, shader);
    arena_free(&pool);
    return pool.status;
}

void wc_shader_free(wc_shader *shader) {
    free(shader->spirv);
    free(shader->asm_text);
    free(shader->ir_text);
    *shader = (wc_shader){0};
}

wc_profile wc_portable_profile(void) {
    return (wc_profile){.max_threads = 128, .shared_bytes = 16384};
}

wc_options wc_default_options(void) {
    return (wc_options){
        .guest = {.isa = WC_GFX1030,
                  .wave_size = 64,
                  .mode = WC_MODE_DEFAULT,
                  .threads = {64, 1, 1},
                  .vgpr_count = 256},
        .profile = wc_portable_profile(),
    };
}

const char *wc_isa_name(wc_isa isa) {
    static const char *const names[WC_ISA_COUNT] = {"gfx1030", "gfx1013", "gfx700"};
    return (unsigned)isa < WC_ISA_COUNT ? names[isa] : NULL;
}

const char *wc_pass_name(wc_pass pass) {
    static const char *const names[WC_PASS_COUNT] = {"fold", "cse", "dead-code", "barriers", "merge-guards"};
    return (unsigned)pass < WC_PASS_COUNT ? names[pass] : NULL;
}

const char *wc_fault_text(wc_fault fault) {
    if (fault & WC_FAULT_LOOP_CUT)
        return "the driver cut a loop short";
    if (fault & WC_FAULT_JUMP)
        return "a computed jump went to no known target";
    if (fault & WC_FAULT_MISALIGNED)
        return "a misaligned access would fault the wave";
    return fault & WC_FAULT_BAD_RESOURCE ? "a descriptor asks for a format or layout that is not translated"
                                         : NULL;
}
