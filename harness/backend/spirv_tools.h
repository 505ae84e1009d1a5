/* SPIRV-Tools' validator and disassembler. */
#ifndef HARNESS_BACKEND_SPIRV_TOOLS_H
#define HARNESS_BACKEND_SPIRV_TOOLS_H

#include "harness/support/error.h"
#include "harness/support/text.h"
#include "wavecheck.h"

/* Against Vulkan 1.1's rules. */
bool spirv_validate(const wc_shader *shader, diagnostic *error);

void spirv_disassemble(const wc_shader *shader, text_buffer *out);

#endif
