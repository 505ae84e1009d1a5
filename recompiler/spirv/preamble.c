/* What stands at the top of the module, and is known only at the end: capabilities, the entry point, its
 * modes. */
#include "recompiler/spirv/writer.h"

static const struct {
    wc_feature feature;
    SpvCapability capability;
    SpvExecutionMode float_control; /* 0 if it is none */
} features[] = {
    {WC_FEATURE_FLOAT16, SpvCapabilityFloat16, 0},
    {WC_FEATURE_FLOAT64, SpvCapabilityFloat64, 0},
    {WC_FEATURE_INT64, SpvCapabilityInt64, 0},
    {WC_FEATURE_BUFFER_INT64_ATOMICS, SpvCapabilityInt64Atomics, 0},
    {WC_FEATURE_ROUND_NEAREST_F32, SpvCapabilityRoundingModeRTE, SpvExecutionModeRoundingModeRTE},
    {WC_FEATURE_ROUND_TO_ZERO_F32, SpvCapabilityRoundingModeRTZ, SpvExecutionModeRoundingModeRTZ},
    {WC_FEATURE_FLUSH_DENORMALS_F32, SpvCapabilityDenormFlushToZero, SpvExecutionModeDenormFlushToZero},
    {WC_FEATURE_KEEP_DENORMALS_F32, SpvCapabilityDenormPreserve, SpvExecutionModeDenormPreserve},
    {WC_FEATURE_KEEP_ZERO_INF_NAN_F32, SpvCapabilitySignedZeroInfNanPreserve,
     SpvExecutionModeSignedZeroInfNanPreserve},
};

enum { FEATURE_COUNT = sizeof features / sizeof *features };

/* Returns the instruction's offset. */
static uint32_t emit_with_string(spirv_module *module, SpvOp op, const uint32_t *operands, size_t count,
                                 const char *text) {
    uint32_t start = module->sections[SECTION_PREAMBLE].count;
    spirv_emit(module, SECTION_PREAMBLE, op, operands, count);
    spirv_append_string(module, SECTION_PREAMBLE, start, text);
    return start;
}

static void declare_capabilities(spirv_module *module) {
    bool float_controls = false;
    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        if (module->features & features[i].feature) {
            spirv_require(module, features[i].capability);
            float_controls |= features[i].float_control != 0;
        }
    }
    if (float_controls)
        emit_with_string(module, SpvOpExtension, NULL, 0, "SPV_KHR_float_controls");
}

void writer_preamble(writer *w, spirv_id main) {
    spirv_module *module = &w->module;
    declare_capabilities(module);
    emit_with_string(module, SpvOpExtInstImport, WORDS(SPIRV_GLSL), "GLSL.std.450");
    spirv_emit(module, SECTION_PREAMBLE, SpvOpMemoryModel,
               WORDS(SpvAddressingModelLogical, SpvMemoryModelGLSL450));

    uint32_t entry_point =
        emit_with_string(module, SpvOpEntryPoint, WORDS(SpvExecutionModelGLCompute, main), "main");
    for (uint32_t i = 0; i < w->input_count; i++)
        *spirv_extend(module, SECTION_PREAMBLE, 1) = w->inputs[i];
    module->sections[SECTION_PREAMBLE].words[entry_point] += w->input_count << SpvWordCountShift;

    uint32_t threads = w->ir->host_waves * w->ir->wave_size;
    spirv_emit(module, SECTION_PREAMBLE, SpvOpExecutionMode,
               WORDS(main, SpvExecutionModeLocalSize, threads, 1, 1));
    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        if (features[i].float_control && (module->features & features[i].feature))
            spirv_emit(module, SECTION_PREAMBLE, SpvOpExecutionMode,
                       WORDS(main, features[i].float_control, 32));
}
