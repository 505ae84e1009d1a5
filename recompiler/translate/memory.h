/* Memory instructions: the handlers that the opcode table names, and what they share. Each family works out
 * where its bytes are and which are in range; moving them is written once. docs/memory.md has the rules. */
#ifndef RECOMPILER_TRANSLATE_MEMORY_H
#define RECOMPILER_TRANSLATE_MEMORY_H

#include "recompiler/translate/translate.h"

/* What an untyped load or store moves, and which part of the VGPRs holds it. */
typedef enum data_kind { DATA_DWORDS, DATA_U8, DATA_I8, DATA_U16, DATA_I16 } data_kind;
typedef enum data_place { IN_DWORDS, IN_HALVES, IN_HIGH_HALF } data_place;

typedef enum atomic_kind {
    ATOMIC_SWAP,
    ATOMIC_COMPARE_SWAP,
    ATOMIC_FLOAT_COMPARE_SWAP,
    ATOMIC_ADD,
    ATOMIC_SUB,
    ATOMIC_REVERSE_SUB,
    ATOMIC_CLAMPED_SUB,
    ATOMIC_INCREMENT,
    ATOMIC_DECREMENT,
    ATOMIC_WRAP,
    ATOMIC_SMIN,
    ATOMIC_SMAX,
    ATOMIC_UMIN,
    ATOMIC_UMAX,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_MASKED_OR,
    ATOMIC_FLOAT_ADD,
    ATOMIC_FLOAT_MIN,
    ATOMIC_FLOAT_MAX,
    ATOMIC_KIND_COUNT,
} atomic_kind;

/* ---- Moving bytes (memory_access.c) ---- */

enum { MAX_PIECES = 4 };

/* A lane's access, in pieces that are each in range or not as a whole: dwords, or a single smaller value, or
 * the 8 bytes of an atomic. Any address will do. */
typedef struct memory_access {
    ir_space space;
    unsigned piece_bytes, pieces;
    bool scattered; /* else the pieces follow address[0] */
    ir_value address[MAX_PIECES];
    ir_value in_range[MAX_PIECES];
    uint32_t first, last; /* as in ir_place */
} memory_access;

/* Where guest address `base` (a pair) + `displacement` + `offset` lies in IR_MEMORY. `*in_range` is narrowed
 * to the lanes where that is not 4 GiB or more away. */
ir_value tr_locate(translator *t, ir_value base, int32_t displacement, ir_value offset, ir_value *in_range);

/* Whether `bytes` bytes from `offset` end by `limit`, with no wrapping round. */
ir_value tr_fits(translator *t, ir_value offset, ir_value bytes, ir_value limit);

/* An access to the first `limit` bytes of a space other than IR_MEMORY. */
memory_access tr_bounded_access(translator *t, ir_space space, ir_value address, ir_value limit,
                                unsigned piece_bytes, unsigned pieces);

/* Drops the address bits below `alignment`, except for the loads and stores of gfx1030, which take the exact
 * bytes. */
ir_value tr_aligned(translator *t, ir_value address, unsigned alignment);

/* The aligned dword, or two, in which a piece starts. */
ir_place tr_place_of(translator *t, const memory_access *access, unsigned piece, ir_value taking_part);

/* That dword. A store heeds EXEC as well as `taking_part`. */
ir_value tr_load_dword(translator *t, const memory_access *access, unsigned piece, ir_value taking_part);
void tr_store_dword(translator *t, const memory_access *access, unsigned piece, ir_value taking_part,
                    ir_value value);

/* A piece smaller than a dword is the low bits of a value; a load leaves the others undefined. */
void tr_load(translator *t, const memory_access *access, ir_value *values);
void tr_store(translator *t, const memory_access *access, const ir_value *values);

/* The shape of an untyped load or store whose first two constants are a data_kind and a data_place. */
unsigned tr_piece_bytes(const translator *t);
unsigned tr_piece_count(const translator *t);

/* Its data, from src[1] or to dst. With the lds bit, what was loaded goes to LDS instead. */
void tr_read_stored(translator *t, ir_value values[MAX_PIECES]);
void tr_write_loaded(translator *t, const ir_value values[MAX_PIECES]);

/* Refuses the lds bit on an opcode that cannot take it. */
void tr_check_lds_bit(translator *t);

/* Writes slot `index` of dst, a dword or half of one. */
void tr_write_slot(translator *t, data_place place, unsigned index, ir_value value);

/* For what the wave does once: the lane that does it, and its value as all lanes' own. */
ir_value tr_is_first_lane(translator *t);
ir_value tr_from_first_lane(translator *t, ir_value word_or_pair);

void tr_invalidate_caches(translator *t);
void tr_write_back_caches(translator *t);

/* ---- Atomics (atomic.c) ---- */

/* Words or pairs. `second` is the comparand, or DS's second operand, or 0. */
typedef struct atomic_data {
    ir_value first, second;
} atomic_data;

/* Returns what memory held. */
ir_value tr_atomic(translator *t, const memory_access *access, ir_value taking_part, atomic_kind kind,
                   atomic_data data);

/* Outside DS, one operand holds the value and then any comparand. The atomic_kind is the first constant. */
unsigned tr_atomic_bytes(const translator *t, const isa_operand *operand);
atomic_data tr_atomic_data(translator *t, const isa_operand *operand);

/* `bytes` of an operand from dword `index` on, as a word or a pair. */
ir_value tr_read_wide(translator *t, const isa_operand *operand, unsigned index, unsigned bytes);

/* Writes a word or a pair from dword `index` of dst on, if there is a dst. */
void tr_write_wide(translator *t, unsigned index, ir_value value);

/* ---- Typed data (format.c) ---- */

/* All of it folds to constants for a constant descriptor. */
typedef struct element_format {
    ir_value widths; /* in bits, a byte for each component; 0 for a format that is not translated */
    ir_value kind;   /* as in runtime/format.glsl */
    ir_value bytes;
    ir_value bound; /* format 0 marks a resource that is not */
} element_format;

/* On gfx10 `number` says all; on gfx700 it is the data format, and `gcn_kind` the number format. One that is
 * not translated goes to tr_reject_resource. */
element_format tr_element_format(translator *t, ir_value number, ir_value gcn_kind);

/* Refuses the shader if `bad` is known to hold, and otherwise has the module check it. */
void tr_reject_resource(translator *t, ir_value bad, const char *why);

/* Moves an element's raw dwords. `access` has all four pieces, and each in range if the element is. */
void tr_load_element(translator *t, const memory_access *access, const element_format *format,
                     ir_value dwords[MAX_PIECES]);
void tr_store_element(translator *t, const memory_access *access, const element_format *format,
                      const ir_value dwords[MAX_PIECES]);

/* Which of the four channels the VGPRs hold, and how. */
typedef struct channel_layout {
    unsigned mask;
    data_place place;
    ir_value selects; /* dword 3 of the descriptor, or 0 where dst_sel plays no part */
} channel_layout;

/* The whole way between an element in memory and the VGPRs. */
typedef void typed_move(translator *t, const memory_access *access, const element_format *format,
                        channel_layout layout);
typed_move tr_load_typed, tr_store_typed;

/* ---- LDS and GDS (lds.c) ---- */

memory_access tr_lds_access(translator *t, ir_value address, unsigned piece_bytes, unsigned pieces);

/* Where the addtid forms and the loads to LDS go: a dword for each lane, from M0 and the offset on. */
ir_value tr_lds_lane_address(translator *t);

void tr_lds_load(translator *t);        /* data_kind, data_place */
void tr_lds_store(translator *t);       /* data_kind, data_place */
void tr_lds_load_two(translator *t);    /* what an offset counts, in elements */
void tr_lds_store_two(translator *t);   /* the same */
void tr_lds_swap_two(translator *t);    /* the same */
void tr_lds_atomic(translator *t);      /* atomic_kind */
void tr_lds_atomic_src2(translator *t); /* atomic_kind, bytes */
void tr_lds_count_lanes(translator *t); /* atomic_kind */
void tr_lds_swap_marked(translator *t);

/* ---- Scalar memory (scalar_memory.c) ---- */

/* A scratch access counts its soffset in units of 64 bytes. */
enum { BY_BYTES, BY_SCRATCH_UNITS };

void tr_scalar_load(translator *t);   /* BY_BYTES or BY_SCRATCH_UNITS */
void tr_scalar_store(translator *t);  /* the same */
void tr_scalar_atomic(translator *t); /* atomic_kind */

/* ---- Buffers (buffer.c) ---- */

/* The 48-bit address in the first two dwords of a buffer descriptor, and its stride. */
ir_value tr_buffer_base(translator *t, const isa_operand *descriptor);
ir_value tr_buffer_stride(translator *t, const isa_operand *descriptor);

void tr_buffer_load(translator *t);        /* data_kind, data_place */
void tr_buffer_store(translator *t);       /* data_kind, data_place */
void tr_buffer_load_typed(translator *t);  /* how many channels, data_place */
void tr_buffer_store_typed(translator *t); /* the same */
void tr_buffer_atomic(translator *t);      /* atomic_kind */

/* ---- Flat, global and scratch (flat.c) ---- */

void tr_flat_load(translator *t);   /* data_kind, data_place */
void tr_flat_store(translator *t);  /* data_kind, data_place */
void tr_flat_atomic(translator *t); /* atomic_kind */

/* ---- Storage images (image.c) ---- */

void tr_image_load(translator *t);
void tr_image_store(translator *t);
void tr_image_load_raw(translator *t); /* whether a small texel is sign-extended */
void tr_image_store_raw(translator *t);
void tr_image_atomic(translator *t); /* atomic_kind */
void tr_image_size(translator *t);

/* ---- Why the rest is refused ---- */

#define NO_SAMPLER "filtered sampling cannot be bit-exact through a host sampler"
#define NO_MSAA "multisampled images have no linear layout"
#define NO_RAY_TESTS "the ray tests' arithmetic is not published"
#define NO_WAVE_SYNC "it makes workgroups wait for each other, which Vulkan cannot do"
#define NO_CLOCK "a clock gives another value on every run"

#endif
