/* A case in memory: guest code, the places that it reads and writes, and rows of values for them.
 * It owns nothing that it points to. docs/writing-cases.md describes each field as a file spells it. */
#ifndef HARNESS_CASE_CASE_H
#define HARNESS_CASE_CASE_H

#include "harness/support/text.h"
#include "recompiler/isa/isa.h"

enum {
    CASE_FORMAT = 1,
    CASE_DEFAULT_BYTES = 4096, /* of LDS, of GDS and of the buffer */
    CASE_MAX_FILE_BYTES = 32 << 20,
    CASE_MAX_NAME_BYTES = 200,
    CASE_MAX_CODE_WORDS = 1 << 17,
    CASE_MAX_PLACES = 4096,          /* inputs, and outputs */
    CASE_MAX_WAVE_PLACES = 512,      /* of those, the ones outside the buffer */
    CASE_MAX_MODES = 4096,           /* of a run */
    CASE_MAX_ROWS = 1 << 24,         /* of a run, be it listed or a product */
    CASE_MAX_LISTED_WORDS = 1 << 24, /* in the rows of a run */
    CASE_MAX_MEMORY_BYTES = 1 << 20,
    CASE_MAX_GDS_BYTES = 0xfffc, /* M0 holds the size in 16 bits */
    CASE_MODE_BITS = 0x3ff | WC_MODE_FP16_OVFL,
};

typedef enum place_kind {
    PLACE_VGPR,   /* index: its number */
    PLACE_SCALAR, /* index: REG_S0 + N, REG_VCC_LO, REG_VCC_HI, REG_M0, REG_EXEC_LO, REG_EXEC_HI or REG_SCC */
    PLACE_LANE_BIT, /* index: the mask's first register: REG_S0 + N, REG_VCC_LO or REG_EXEC_LO */
    PLACE_LDS,      /* index: a byte offset, as for the rest */
    PLACE_GDS,
    PLACE_MEMORY,
} place_kind;

typedef struct case_place {
    place_kind kind;
    uint32_t index;
} case_place;

static inline bool is_register(place_kind kind) {
    return kind <= PLACE_LANE_BIT;
}

typedef enum origin_kind {
    ORIGIN_HARDWARE,
    ORIGIN_MANUAL,
    ORIGIN_HOST,
    ORIGIN_MODEL,
    ORIGIN_COUNT
} origin_kind;

extern const char *const origin_kind_names[ORIGIN_COUNT];

/* Where expected values came from. Any of the strings may be NULL. */
typedef struct value_origin {
    origin_kind kind;
    const char *source, *chip, *evidence, *assumed, *driver, *date;
} value_origin;

extern const value_origin model_origin;

/* `count` operands of `width` words each: listed in `words`, or else made on demand by `make`. */
typedef struct operand_set {
    const uint32_t *words;
    size_t width, count;
    void (*make)(const void *context, size_t index, uint32_t *operand);
    const void *context;
} operand_set;

typedef enum answer_kind {
    ANSWER_GIVEN,
    ANSWER_UNKNOWN, /* a dash */
    ANSWER_ASKED,   /* of reference/, else of the model */
} answer_kind;

/* Bits of an output that are not compared. */
typedef struct left_out_bits {
    size_t output;
    uint32_t bits;
    const char *reason;
} left_out_bits;

typedef struct case_run {
    const uint32_t *modes;
    size_t mode_count;
    /* The rows' inputs are the product of these, the last varying fastest; their widths add up to the case's
     * input_count. Rows that are listed one by one are a single factor. */
    const operand_set *factors;
    size_t factor_count;
    /* For each row, a word and an answer_kind for each output. Both are NULL where all is asked. */
    const uint32_t *expected;
    const uint8_t *answers;
    const value_origin *origin; /* of the given answers */
    const left_out_bits *left_out;
    size_t left_out_count;
    const char *disputed; /* why these rows are kept but not judged */
} case_run;

/* Scalar registers that point into the workgroup's buffer: its address plus `at` is added to the base address
 * in `words`. Two words are a plain address, four a buffer descriptor, and eight an image descriptor. */
typedef struct case_descriptor {
    uint32_t sgpr, at, word_count;
    uint32_t words[8];
} case_descriptor;

typedef enum rule_condition { RULE_ALWAYS, RULE_WITH_LOWERING, RULE_WITHOUT_LOWERING } rule_condition;

/* How often an instruction may appear in the SPIR-V of the case's guest program, wrapper included. */
typedef struct spirv_rule {
    const char *instruction; /* "OpFMul", or one of GLSL.std.450 such as "NMin" */
    uint32_t least, most;
    rule_condition condition; /* whether the module uses `lowering` */
    wc_lowering lowering;
} spirv_rule;

typedef enum case_scope { SCOPE_ROW, SCOPE_WAVE } case_scope;

typedef struct test_case test_case;
struct test_case {
    const char *name;
    const char *note; /* or NULL */
    const char *path; /* of its file, or NULL */
    isa_target target;
    case_scope scope;
    uint32_t waves;
    uint32_t lds_bytes, gds_bytes, scratch_bytes;
    uint32_t vgprs;         /* how many are allocated; 0 leaves that to the wrapper */
    uint32_t memory_bytes;  /* 0: there is no buffer, and no descriptor in s[0:3] */
    const uint32_t *memory; /* what the buffer starts with, under the inputs; the rest is 0 */
    size_t memory_words;
    const case_descriptor *descriptors;
    size_t descriptor_count;
    const uint32_t *words;
    size_t word_count;
    const char *const *code; /* as its author spelt it; may be empty */
    size_t code_lines;
    const case_place *inputs, *outputs;
    size_t input_count, output_count;
    const case_run *runs;
    size_t run_count;
    const spirv_rule *rules;
    size_t rule_count;
    const test_case *const *recordings; /* the cases in reference/ with this code; see recordings.h */
    size_t recording_count;
};

/* A case with the format's defaults, and no code, places or runs. */
test_case case_blank(isa_target target);

size_t run_row_count(const case_run *run);

/* Writes the inputs of `count` rows from `first` on, one row after another. */
void run_inputs(const case_run *run, size_t first, size_t count, uint32_t *inputs);

bool run_has_mode(const case_run *run, uint32_t mode);

/* The bits of an output that are not left out. */
uint32_t run_compared_bits(const case_run *run, size_t output);

/* Rows times modes times outputs, over all runs. */
uint64_t case_value_count(const test_case *test);

/* How many rows run together in a workgroup, and so cannot be parted: 1, or with SCOPE_WAVE its threads. */
size_t case_rows_together(const test_case *test);

/* Steps through the code: `for (isa_inst inst = {0}; case_next_instruction(test, &inst);)`. Words that do not
 * decode come out with the opcode OP_COUNT. */
bool case_next_instruction(const test_case *test, isa_inst *inst);

/* Appends an instruction as llvm-mc spells it, or its words as `.long`. */
void describe_instruction(const test_case *test, const isa_inst *inst, text_buffer *out);

/* The opcode under test: the one that the name holds, else the first that does work. OP_COUNT if none
 * decodes. */
isa_opcode case_opcode(const test_case *test);

/* Appends the code, with `separator` between its lines: as written if it was, else disassembled. */
void case_describe_code(const test_case *test, const char *separator, text_buffer *out);

/* The type in which the code reads an input or writes an output, or TYPE_B32. A 64-bit type is given only for
 * a low half whose high half is the next in the list. */
isa_type case_input_type(const test_case *test, size_t input);
isa_type case_output_type(const test_case *test, size_t output);

typedef struct place_name {
    char text[24];
} place_name;

place_name name_of_place(case_place place);

/* Reads "v3" or "lds[8]", or a range such as "v[0:3]" or "mem[0:60]". Returns NULL, or what is wrong. */
const char *parse_places(const char *spelling, case_place *first, size_t *count);

/* The place `steps` registers or dwords further on. */
case_place place_after(case_place first, size_t steps);

/* The index of `wanted` in `places`, or `count`. */
size_t find_place(const case_place *places, size_t count, case_place wanted);

static inline void add_registers(isa_registers *set, unsigned first, unsigned count) {
    for (unsigned code = first; code < first + count; code++)
        set->bits[code / 64] |= (uint64_t)1 << (code % 64);
}

void add_place_registers(isa_target target, case_place place, isa_registers *set);

#endif
