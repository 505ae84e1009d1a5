/* The module's variables, and where each space of the IR lives among them.
 *
 * The work buffer holds a header, the locks and GDS. Then, for each workgroup, come its LDS if shared memory
 * is too small for that, and its threads' scratch. A part that the shader does not use takes no room. */
#include "recompiler/spirv/writer.h"

/* What recompiler/runtime/wave.glsl keeps in shared memory, rounded up. */
enum { WAVE_SHARED_BYTES = 640 };

static spirv_id pointer_type(writer *w, SpvStorageClass storage, spirv_id type) {
    return spirv_intern(&w->module, SpvOpTypePointer, 0, WORDS(storage, type));
}

static void decorate(writer *w, const uint32_t *operands, size_t count) {
    spirv_emit(&w->module, SECTION_DECORATIONS, SpvOpDecorate, operands, count);
}

static spirv_id variable(writer *w, SpvStorageClass storage, spirv_id type, const char *name) {
    spirv_id pointer = pointer_type(w, storage, type), id = writer_new_id(w);
    spirv_emit(&w->module, SECTION_GLOBALS, SpvOpVariable, WORDS(pointer, id, storage));
    spirv_name(&w->module, id, name);
    return id;
}

/* A struct round one array, of any length if `length` is 0. Types with a layout are not shared. */
static spirv_id block_type(writer *w, spirv_id element, uint32_t stride, spirv_id length) {
    spirv_id array = writer_new_id(w), block = writer_new_id(w);
    if (length)
        spirv_emit(&w->module, SECTION_GLOBALS, SpvOpTypeArray, WORDS(array, element, length));
    else
        spirv_emit(&w->module, SECTION_GLOBALS, SpvOpTypeRuntimeArray, WORDS(array, element));
    spirv_emit(&w->module, SECTION_GLOBALS, SpvOpTypeStruct, WORDS(block, array));
    decorate(w, WORDS(array, SpvDecorationArrayStride, stride));
    decorate(w, WORDS(block, SpvDecorationBlock));
    spirv_emit(&w->module, SECTION_DECORATIONS, SpvOpMemberDecorate, WORDS(block, 0, SpvDecorationOffset, 0));
    return block;
}

static spirv_id storage_buffer(writer *w, uint32_t binding, spirv_id element, uint32_t stride,
                               const char *name) {
    spirv_id id = variable(w, SpvStorageClassStorageBuffer, block_type(w, element, stride, 0), name);
    decorate(w, WORDS(id, SpvDecorationDescriptorSet, 0));
    decorate(w, WORDS(id, SpvDecorationBinding, binding));
    /* Without this, not even a barrier makes one invocation's store visible to another. */
    decorate(w, WORDS(id, SpvDecorationCoherent));
    return id;
}

static host_array buffer_array(writer *w, uint32_t binding, const char *name) {
    host_array array = {.variable = storage_buffer(w, binding, w->types[IR_U32], 4, name), .in_block = true};
    array.pointer_type = pointer_type(w, SpvStorageClassStorageBuffer, w->types[IR_U32]);
    array.scope = writer_const(w, SpvScopeDevice);
    return array;
}

static host_array plain_array(writer *w, SpvStorageClass storage, uint32_t words, const char *name) {
    spirv_id type =
        spirv_intern(&w->module, SpvOpTypeArray, 0, WORDS(w->types[IR_U32], writer_const(w, words)));
    host_array array = {.variable = variable(w, storage, type, name)};
    array.pointer_type = pointer_type(w, storage, w->types[IR_U32]);
    array.scope = writer_const(w, SpvScopeWorkgroup);
    return array;
}

static host_array part_of_work(writer *w, spirv_id start) {
    host_array part = w->work;
    part.start = start;
    return part;
}

spirv_id writer_pointer(writer *w, const host_array *array, spirv_id index) {
    if (array->start)
        index = writer_word_op(w, SpvOpIAdd, WORDS(array->start, index));
    if (array->in_block)
        return writer_op(w, SpvOpAccessChain, array->pointer_type, WORDS(array->variable, w->zero, index));
    return writer_op(w, SpvOpAccessChain, array->pointer_type, WORDS(array->variable, index));
}

spirv_id writer_built_in(writer *w, SpvBuiltIn kind) {
    spirv_id type = w->types[IR_U32];
    if (kind == SpvBuiltInWorkgroupId || kind == SpvBuiltInNumWorkgroups)
        type = spirv_intern(&w->module, SpvOpTypeVector, 0, WORDS(type, 3));
    uint32_t i = 0;
    while (i < w->input_count && w->input_kinds[i] != kind)
        i++;
    if (i == w->input_count) {
        w->input_kinds[w->input_count++] = kind;
        w->inputs[i] = variable(w, SpvStorageClassInput, type, "built_in");
        decorate(w, WORDS(w->inputs[i], SpvDecorationBuiltIn, kind));
    }
    return writer_op(w, SpvOpLoad, type, &w->inputs[i], 1);
}

spirv_id writer_push_constant(writer *w, uint32_t index) {
    if (!w->push_constants) {
        spirv_id block = block_type(w, w->types[IR_U32], 4, writer_const(w, WC_MAX_USER_SGPRS));
        w->push_constants = variable(w, SpvStorageClassPushConstant, block, "user_sgprs");
    }
    host_array array = {.variable = w->push_constants,
                        .pointer_type = pointer_type(w, SpvStorageClassPushConstant, w->types[IR_U32]),
                        .in_block = true};
    return writer_word_op(w, SpvOpLoad, WORDS(writer_pointer(w, &array, writer_const(w, index))));
}

static spirv_id group_index(writer *w) {
    spirv_id id = writer_built_in(w, SpvBuiltInWorkgroupId),
             counts = writer_built_in(w, SpvBuiltInNumWorkgroups);
    spirv_id index = writer_word_op(w, SpvOpCompositeExtract, WORDS(id, 2));
    for (uint32_t axis = 2; axis-- > 0;) {
        index = writer_word_op(w, SpvOpIMul,
                               WORDS(index, writer_word_op(w, SpvOpCompositeExtract, WORDS(counts, axis))));
        index = writer_word_op(w, SpvOpIAdd,
                               WORDS(index, writer_word_op(w, SpvOpCompositeExtract, WORDS(id, axis))));
    }
    return index;
}

static void lay_out_guest_memory(writer *w) {
    w->spaces[IR_MEMORY] = buffer_array(w, WC_BINDING_MEMORY, "memory");
    const wc_profile *profile = &w->options->profile;
    uint32_t needed = WC_FEATURE_INT64 | WC_FEATURE_BUFFER_INT64_ATOMICS;
    if (!w->uses_lock[IR_MEMORY] || !profile->lowering_modes[WC_LOWERING_INT64_ATOMICS] ||
        (profile->features & needed) != needed)
        return;
    w->uses_lock[IR_MEMORY] = false;
    w->module.features |= needed;
    w->shader->lowerings |= 1U << WC_LOWERING_INT64_ATOMICS;
    spirv_id wide = spirv_intern(&w->module, SpvOpTypeInt, 0, WORDS(64, 0));
    w->wide_memory = (host_array){.variable = storage_buffer(w, WC_BINDING_MEMORY, wide, 8, "wide_memory"),
                                  .scope = w->spaces[IR_MEMORY].scope,
                                  .in_block = true};
    w->wide_memory.pointer_type = pointer_type(w, SpvStorageClassStorageBuffer, wide);
    decorate(w, WORDS(w->wide_memory.variable, SpvDecorationAliased));
    decorate(w, WORDS(w->spaces[IR_MEMORY].variable, SpvDecorationAliased));
}

static uint32_t words_of(const writer *w, ir_space space) {
    /* The spare dword is for the lanes that take no part to read, should the space be empty. */
    uint32_t extra = space == IR_LDS && w->uses_lock[space] ? LDS_LOCK_COUNT : 1;
    return w->uses_space[space] ? w->ir->space_bytes[space] / 4 + extra : 0;
}

static void lay_out_each_group(writer *w, uint32_t first_word) {
    uint32_t lds_words = words_of(w, IR_LDS);
    if (lds_words && 4 * lds_words + WAVE_SHARED_BYTES <= w->options->profile.shared_bytes) {
        w->spaces[IR_LDS] = plain_array(w, SpvStorageClassWorkgroup, lds_words, "lds");
        lds_words = 0;
    }
    uint32_t words = lds_words + words_of(w, IR_SCRATCH) * w->ir->guest_waves * w->ir->wave_size;
    w->shader->work_bytes_per_group = 4 * (size_t)words;
    if (!words)
        return;
    spirv_id start = group_index(w);
    start = writer_word_op(w, SpvOpIMul, WORDS(start, writer_const(w, words)));
    start = writer_word_op(w, SpvOpIAdd, WORDS(start, writer_const(w, first_word)));
    if (lds_words)
        w->spaces[IR_LDS] = part_of_work(w, start);
    w->spaces[IR_SCRATCH] =
        part_of_work(w, writer_word_op(w, SpvOpIAdd, WORDS(start, writer_const(w, lds_words))));
}

void writer_lay_out_memory(writer *w) {
    lay_out_guest_memory(w);
    w->work = buffer_array(w, WC_BINDING_WORK, "work");
    uint32_t words = WORK_HEADER_WORDS;
    if (w->uses_lock[IR_MEMORY] || w->uses_lock[IR_GDS] || w->uses_lock[IR_SCRATCH]) {
        w->locks = part_of_work(w, writer_const(w, words));
        words += LOCK_COUNT;
    }
    if (w->uses_space[IR_GDS]) {
        w->spaces[IR_GDS] = part_of_work(w, writer_const(w, words));
        words += words_of(w, IR_GDS);
    }
    w->shader->work_bytes = 4 * (size_t)words;
    lay_out_each_group(w, words);
    uint32_t parked_rows = w->ir->space_bytes[IR_PARKED] / 4 / w->ir->guest_waves;
    w->parked_rows = arena_take_zeroed(w->module.pool, parked_rows, sizeof *w->parked_rows);
}

/* Each parked register has an array of its own: a driver may turn an unknown index into a test for every
 * element. */
const host_array *writer_array_of(writer *w, const ir_inst *access) {
    if (access->space != IR_PARKED)
        return &w->spaces[access->space];
    uint32_t waves = w->ir->guest_waves, first_word = access->first / 4;
    host_array *row = &w->parked_rows[first_word / waves];
    if (!row->variable) {
        *row = plain_array(w, SpvStorageClassPrivate, waves, "parked");
        row->start = writer_const(w, -first_word);
    }
    return row;
}
