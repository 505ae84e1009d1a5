#include "harness/backend/spirv_tools.h"

#include "harness/support/memory.h"

#include <spirv-tools/libspirv.h>
#include <string.h>

static spv_context open_context(void) {
    return must_have(spvContextCreate(SPV_ENV_VULKAN_1_1));
}

bool spirv_validate(const wc_shader *shader, diagnostic *error) {
    spv_context context = open_context();
    spv_validator_options options = must_have(spvValidatorOptionsCreate());
    /* Naming every value, for a message that is rarely needed, takes a good part of the time. */
    spvValidatorOptionsSetFriendlyNames(options, false);
    spv_const_binary_t binary = {shader->spirv, shader->spirv_words};
    spv_diagnostic complaint = NULL;
    bool valid = spvValidateWithOptions(context, options, &binary, &complaint) == SPV_SUCCESS;
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    if (!valid)
        error_set(error, EXIT_FAILED, "the SPIR-V is not valid: %s",
                  complaint ? complaint->error : "no reason is given");
    spvDiagnosticDestroy(complaint);
    return valid;
}

void spirv_disassemble(const wc_shader *shader, text_buffer *out) {
    spv_context context = open_context();
    spv_text listing = NULL;
    spv_diagnostic complaint = NULL;
    uint32_t options = SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
    if (spvBinaryToText(context, shader->spirv, shader->spirv_words, options, &listing, &complaint) ==
        SPV_SUCCESS)
        text_append(out, listing->str, listing->length);
    else
        text_format(out, "; not SPIR-V: %s\n", complaint ? complaint->error : "no reason is given");
    spvTextDestroy(listing);
    spvDiagnosticDestroy(complaint);
    spvContextDestroy(context);
}

bool spirv_has_instruction(const char *name) {
    /* SPIRV-Tools has no look-up by name, but its assembler tells a wrong name from missing operands. */
    text_buffer source = {0};
    const char *before = strncmp(name, "Op", 2) == 0 ? "" : "OpExtInst %3 %1 ";
    text_format(&source, "%%1 = OpExtInstImport \"GLSL.std.450\"\n%%2 = %s%s", before, name);
    spv_context context = open_context();
    spv_binary binary = NULL;
    spv_diagnostic complaint = NULL;
    spvTextToBinary(context, source.data, source.length, &binary, &complaint);
    bool known =
        *name && !strpbrk(name, " \t\r\n;\"") && !(complaint && strncmp(complaint->error, "Invalid", 7) == 0);
    spvDiagnosticDestroy(complaint);
    spvBinaryDestroy(binary);
    spvContextDestroy(context);
    text_free(&source);
    return known;
}

size_t spirv_count(const char *listing, const char *name) {
    size_t count = 0, length = strlen(name);
    for (const char *found = listing; (found = strstr(found, name)); found += length)
        count += found > listing && found[-1] == ' ' && (found[length] == ' ' || found[length] == '\n');
    return count;
}
