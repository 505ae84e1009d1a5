/* From the IR to a SPIR-V module. */
#ifndef RECOMPILER_SPIRV_SPIRV_H
#define RECOMPILER_SPIRV_SPIRV_H

#include "recompiler/ir/ir.h"

/* Sets the shader's words and all that a host needs to know to run them. */
void spirv_write(const ir_program *ir, const wc_options *options, wc_shader *shader);

#endif
