/* Translating the whole graph. */
#ifndef RECOMPILER_TRANSLATE_FLOW_H
#define RECOMPILER_TRANSLATE_FLOW_H

#include "recompiler/translate/turn_facts.h"

/* Makes the IR of a whole shader (waves.c). Returns the lowerings that it used. */
uint32_t translate_shader(ir_program *ir, guest_graph *graph, const wc_options *options);

/* The value of REG_NEXT and REG_RESUME once the wave has ended. */
enum { POSITION_EXIT = 1 << 30 };

/* Translates the ordered graph (flow.c) from the position in REG_NEXT. That is the entry's, or if the graph
 * is cut at barriers, and so has `facts`, it may also be POSITION_EXIT or that of a block that resumes. */
void translate_flow(translator *t, const guest_graph *graph, turn_facts *facts);

/* Adds the registers that the blocks in a stretch of the order may write. */
void translate_written(const translator *t, const guest_graph *graph, uint32_t first, uint32_t end,
                       isa_registers *set);

#endif
