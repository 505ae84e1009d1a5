/* SPIRV-Tools' validator and disassembler. */
#ifndef HARNESS_BACKEND_SPIRV_TOOLS_H
#define HARNESS_BACKEND_SPIRV_TOOLS_H

#include "harness/support/error.h"
#include "harness/support/text.h"
#include "wavecheck.h"

/* Against Vulkan 1.1's rules. */
bool spirv_validate(const wc_shader *shader, diagnostic *error);

void spirv_disassemble(const wc_shader *shader, text_buffer *out);

/* Names are those of core instructions, such as "OpFMul", or of GLSL.std.450's, such as "NMin". */
bool spirv_has_instruction(const char *name);

/* How often a listing from spirv_disassemble has the instruction. */
size_t spirv_count(const char *listing, const char *name);

#endif
