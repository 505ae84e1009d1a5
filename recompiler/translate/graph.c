/* Decodes what can be reached and cuts it into blocks. */
#include "recompiler/translate/graph.h"

#include <stdio.h>
#include <stdlib.h>

enum { DECODED = 1, STARTS_BLOCK = 2, JUMP_TARGET = 4 };

/* Every jump has an edge to every target, which makes the graph quadratic in them. */
enum { MAX_JUMP_EDGES = 1 << 20 };

typedef struct finder {
    const wc_guest *guest;
    guest_graph *graph;
    uint8_t *marks; /* for each word */
    uint32_t *unvisited;
    uint32_t unvisited_count;
    isa_inst *insts;
    uint32_t count;
    uint32_t jump_count;

    /* What each SGPR was last seen to get: an address in the code, as an offset, or else a constant. It
     * follows the order of decoding, not the graph. That is enough, since a jump checks its target when it
     * runs. */
    uint32_t sgpr_values[SGPR_COUNT];
    bool sgpr_is_address[SGPR_COUNT];
} finder;

static uint32_t word_after(const isa_inst *inst) {
    return inst->offset / 4 + inst->words;
}

static uint32_t branch_target(const isa_inst *inst) {
    return word_after(inst) + (uint32_t)inst->immediate;
}

static void start_block(finder *f, uint32_t word) {
    if (word >= f->guest->code_words || (f->marks[word] & STARTS_BLOCK))
        return;
    f->marks[word] |= STARTS_BLOCK;
    f->unvisited[f->unvisited_count++] = word;
}

static void take_address(finder *f, unsigned sgpr, uint32_t offset) {
    if (offset % 4 == 0 && offset / 4 <= f->guest->code_words)
        f->marks[offset / 4] |= JUMP_TARGET;
    if (sgpr < SGPR_COUNT) {
        f->sgpr_values[sgpr] = offset;
        f->sgpr_is_address[sgpr] = true;
    }
}

static uint32_t tracked_value(const finder *f, const isa_inst *inst, unsigned index, bool *is_address) {
    const isa_operand *operand = &inst->src[index];
    uint64_t constant = (uint32_t)inst->immediate;
    if (operand->type == TYPE_NONE || isa_constant(inst, operand, &constant) || operand->code >= SGPR_COUNT)
        return (uint32_t)constant;
    *is_address |= f->sgpr_is_address[operand->code];
    return f->sgpr_values[operand->code];
}

/* A computed jump may go to a return address, or to where s_getpc_b64 and some constants lead. */
static void track_addresses(finder *f, const isa_inst *inst) {
    bool is_address = false;
    uint32_t value;
    switch (inst->opcode) {
    case OP_s_getpc_b64:
    case OP_s_swappc_b64:
    case OP_s_call_b64: take_address(f, inst->dst.code, 4 * word_after(inst)); return;
    case OP_s_mov_b32:
    case OP_s_mov_b64:
    case OP_s_movk_i32: value = tracked_value(f, inst, 0, &is_address); break;
    case OP_s_add_u32:
    case OP_s_add_i32:
    case OP_s_addk_i32:
        value = tracked_value(f, inst, 0, &is_address) + tracked_value(f, inst, 1, &is_address);
        break;
    case OP_s_sub_u32:
    case OP_s_sub_i32:
        value = tracked_value(f, inst, 0, &is_address) - tracked_value(f, inst, 1, &is_address);
        break;
    default: return;
    }
    if (is_address) {
        take_address(f, inst->dst.code, value);
    } else if (inst->dst.code < SGPR_COUNT) {
        f->sgpr_values[inst->dst.code] = value;
        f->sgpr_is_address[inst->dst.code] = false;
    }
}

static bool falls_through(const isa_inst *inst) {
    return !(isa_opcodes[inst->opcode].flags & (IS_JUMP | ENDS_PROGRAM)) && inst->opcode != OP_s_branch &&
           inst->opcode != OP_s_call_b64;
}

/* Returns whether the next instruction can follow this one. */
static bool follow(finder *f, const isa_inst *inst) {
    uint32_t flags = isa_opcodes[inst->opcode].flags;
    track_addresses(f, inst);
    f->jump_count += (flags & IS_JUMP) != 0;
    f->graph->has_branches |= flags & (IS_BRANCH | IS_JUMP);
    f->graph->has_barriers |= inst->opcode == OP_s_barrier;
    if (flags & IS_BRANCH)
        start_block(f, branch_target(inst));
    if (falls_through(inst) && ((flags & IS_BRANCH) || inst->opcode == OP_s_barrier))
        start_block(f, word_after(inst));
    return falls_through(inst);
}

static const char *decode(const wc_guest *guest, uint32_t word, isa_inst *inst) {
    return isa_decode((isa_target){guest->isa, guest->wave_size}, guest->code, guest->code_words, word, inst);
}

static void decode_from(finder *f, uint32_t word) {
    while (word < f->guest->code_words && !(f->marks[word] & DECODED)) {
        f->marks[word] |= DECODED;
        isa_inst *inst = &f->insts[f->count++];
        if (decode(f->guest, word, inst)) {
            inst->encoding = ENC_NONE;
            return;
        }
        if (inst->encoding <= ENC_SOPP && !follow(f, inst))
            return;
        word = word_after(inst);
    }
    start_block(f, word);
}

static void decode_reachable(finder *f) {
    start_block(f, 0);
    /* Decoding the targets of jumps may turn up further ones. */
    while (f->unvisited_count) {
        while (f->unvisited_count)
            decode_from(f, f->unvisited[--f->unvisited_count]);
        for (uint32_t word = 0; f->jump_count && word < f->guest->code_words; word++)
            if (f->marks[word] & JUMP_TARGET)
                start_block(f, word);
    }
}

static void link_block(const finder *f, const uint32_t *block_at, guest_block *block) {
    const isa_inst *last = block_last(block);
    if (last->encoding == ENC_NONE) {
        block->undecodable = decode(f->guest, last->offset / 4, &(isa_inst){0});
        return;
    }
    uint32_t flags = isa_opcodes[last->opcode].flags;
    block->jumps = flags & IS_JUMP;
    block->branches = flags & IS_BRANCH;
    block->falls_through = falls_through(last);
    if (block->falls_through)
        block->following = block_at[word_after(last)];
    if (block->branches)
        block->taken =
            branch_target(last) <= f->guest->code_words ? block_at[branch_target(last)] : BLOCK_NOWHERE;
}

static void cut_blocks(finder *f) {
    guest_graph *graph = f->graph;
    size_t words = f->guest->code_words;
    uint32_t *block_at = f->unvisited, starts = 0;
    for (size_t word = 0; word < words; word++)
        starts += (f->marks[word] & STARTS_BLOCK) != 0;
    graph->blocks =
        arena_take(graph->pool, graph->has_barriers ? 2UL * starts + 1 : starts, sizeof *graph->blocks);
    graph->jump_targets = arena_take(graph->pool, starts + 1, sizeof *graph->jump_targets);

    for (const isa_inst *inst = f->insts; inst < f->insts + f->count; inst++) {
        if (f->marks[inst->offset / 4] & STARTS_BLOCK) {
            block_at[inst->offset / 4] = graph->block_count;
            graph->blocks[graph->block_count++] = (guest_block){.insts = inst, .following = BLOCK_EXIT};
        }
        graph->blocks[graph->block_count - 1].count++;
    }
    graph->first_resume = graph->block_count;
    block_at[words] = BLOCK_EXIT;
    for (uint32_t i = 0; i < graph->block_count; i++)
        link_block(f, block_at, &graph->blocks[i]);
    for (size_t word = 0; f->jump_count && word <= words; word++)
        if (f->marks[word] & JUMP_TARGET)
            graph->jump_targets[graph->jump_target_count++] = block_at[word];
}

void graph_build(guest_graph *graph, arena *pool, const wc_guest *guest) {
    *graph = (guest_graph){.pool = pool};
    finder f = {.guest = guest,
                .graph = graph,
                .marks = arena_take_zeroed(pool, guest->code_words + 1, sizeof *f.marks),
                .unvisited = arena_take(pool, guest->code_words + 1, sizeof *f.unvisited),
                .insts = arena_take(pool, guest->code_words, sizeof *f.insts)};
    decode_reachable(&f);
    cut_blocks(&f);
    if ((uint64_t)f.jump_count * graph->jump_target_count > MAX_JUMP_EDGES)
        arena_fail(pool, WC_REFUSED, "%u computed jumps to %u targets are too many", f.jump_count,
                   graph->jump_target_count);
}

static uint32_t add_resume(guest_graph *graph, uint32_t following) {
    graph->blocks[graph->block_count] =
        (guest_block){.following = following, .falls_through = true, .resumes = true};
    return graph->block_count++;
}

void graph_cut_at_barriers(guest_graph *graph) {
    if (graph->has_barriers)
        graph->entry = add_resume(graph, 0);
    for (guest_block *block = graph->blocks; block < graph->blocks + graph->first_resume; block++) {
        if (block->undecodable || block_last(block)->opcode != OP_s_barrier)
            continue;
        block->following = add_resume(graph, block->following);
        block->falls_through = false;
        block->yields = true;
    }
}

static int by_address(const void *a, const void *b) {
    uint32_t first = ((const guest_block *)a)->insts->offset,
             second = ((const guest_block *)b)->insts->offset;
    return (first > second) - (first < second);
}

char *graph_disassemble(const guest_graph *graph, isa_target target) {
    guest_block *sorted = arena_take(graph->pool, graph->block_count, sizeof *sorted);
    for (uint32_t i = 0; i < graph->block_count; i++)
        sorted[i] = graph->blocks[i];
    qsort(sorted, graph->block_count, sizeof *sorted, by_address);

    char *text = NULL, line[ISA_MAX_TEXT];
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        arena_fail(graph->pool, WC_OUT_OF_MEMORY, "out of memory");
    for (const guest_block *block = sorted; block < sorted + graph->block_count; block++) {
        for (const isa_inst *inst = block->insts; inst < block->insts + block->count; inst++) {
            if (inst->encoding != ENC_NONE)
                isa_print(target, inst, line, sizeof line);
            fprintf(out, "%-64s ; %04x\n", inst->encoding != ENC_NONE ? line : "; not an instruction",
                    inst->offset);
        }
    }
    fclose(out);
    return text;
}
