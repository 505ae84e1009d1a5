/* The handlers of opcodes that reach other lanes (lanes.c) or registers picked by M0 (relative.c). */
#ifndef RECOMPILER_TRANSLATE_LANES_H
#define RECOMPILER_TRANSLATE_LANES_H

#include "recompiler/translate/translate.h"

/* Returns `value` as DPP fetches it from another lane, and sets t->dpp_writes. */
ir_value tr_dpp(translator *t, ir_value value);

/* Their constants are in brackets. */
void tr_read_first_lane(translator *t);
void tr_read_lane(translator *t);
void tr_write_lane(translator *t);
void tr_count_lanes_below(translator *t); /* (the first lane that the mask covers) */
void tr_permlane(translator *t);          /* (what the lane is xor-ed with to find its row) */
void tr_swizzle(translator *t);
void tr_gather(translator *t);
void tr_scatter(translator *t);

/* Whether M0 is one offset, or holds the source's and the destination's. */
enum { WHOLE_M0, SPLIT_M0 };

/* One dword of src[0] of a relative move, in every lane. */
ir_value tr_relative_source(translator *t, unsigned index);

void tr_s_move_relative(translator *t); /* (WHOLE_M0 or SPLIT_M0) */
void tr_v_move_relative(translator *t); /* (the same) */
void tr_v_swap(translator *t);          /* (the same) */

#endif
