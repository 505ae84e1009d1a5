/* Guest code in a file of its own: assembly, or with the suffix .bin its machine words. */
#ifndef HARNESS_CASE_SHADER_FILE_H
#define HARNESS_CASE_SHADER_FILE_H

#include "harness/support/file.h"
#include "recompiler/isa/isa.h"

bool read_shader_file(const char *path, isa_target target, memory_pool *pool, const uint32_t **words,
                      size_t *count, diagnostic *error);

#endif
