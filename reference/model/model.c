/* Runs a dispatch: workgroup after workgroup, and within each the waves in turn. */
#include "reference/model/vector.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WAVES = WC_MAX_THREADS / 32,
    TURN_STEPS = 4096, /* a wave that polls for another's store must let it run */
};

typedef struct interpreter {
    vector_work vector_work;
    machine machine;
    step *steps; /* by word index; each is prepared when a wave first reaches it */
    vgpr (*thread_ids)[3];
    wave waves[MAX_WAVES];
    unsigned wave_count, threads;
} interpreter;

void wave_stop(wave *w, const isa_inst *inst, model_status status, const char *reason) {
    model_dispatch *dispatch = w->machine->dispatch;
    snprintf(dispatch->error, sizeof dispatch->error, "offset 0x%x: %s: %s", inst->offset,
             isa_opcodes[inst->opcode].mnemonic, reason);
    w->machine->status = status;
    w->state = WAVE_ENDED;
}

void wave_refuse(wave *w, const isa_inst *inst) {
    wave_stop(w, inst, MODEL_REFUSED, "the model has no rule for it");
}

static void execute_refusal(wave *w, const step *s) {
    wave_refuse(w, &s->inst);
}

static executor *executor_for(const isa_inst *inst) {
    executor *special = control_executor(inst->opcode);
    if (special || (special = lane_executor(inst->opcode)) || (special = shortcut_executor(inst)))
        return special;
    switch (isa_opcodes[inst->opcode].family) {
    case FAMILY_SCALAR: return execute_scalar;
    case FAMILY_VECTOR:
    case FAMILY_COMPARE:
    case FAMILY_PACKED:
    case FAMILY_LANES: return inst->opcode == OP_v_mqsad_u32_u8 ? execute_mqsad_u32 : execute_vector;
    case FAMILY_SCALAR_MEMORY: return execute_scalar_memory;
    case FAMILY_LDS: return execute_lds;
    case FAMILY_BUFFER: return execute_buffer;
    case FAMILY_FLAT: return execute_flat;
    case FAMILY_IMAGE: return execute_image;
    default: return execute_refusal;
    }
}

static bool prepare(machine *m, size_t index, step *s) {
    const wc_guest *guest = m->guest;
    isa_target target = {guest->isa, guest->wave_size};
    const char *fault = isa_decode(target, guest->code, guest->code_words, index, &s->inst);
    if (fault) {
        snprintf(m->dispatch->error, sizeof m->dispatch->error, "offset 0x%zx: %08x: %s", 4 * index,
                 guest->code[index], fault);
        m->status = MODEL_REFUSED;
        return false;
    }
    s->execute = executor_for(&s->inst);
    const isa_opcode_info *info = &isa_opcodes[s->inst.opcode];
    if (info->family >= FAMILY_LDS)
        s->access = access_of(info->mnemonic);
    else if (info->family >= FAMILY_VECTOR)
        prepare_vector(s);

    isa_registers written = {0};
    isa_add_writes(target, &s->inst, &written);
    for (unsigned word = REG_V0 / 64; word < REG_COUNT / 64; word++) {
        unsigned end = written.bits[word] ? 64 * word + 64 - __builtin_clzll(written.bits[word]) - REG_V0 : 0;
        m->vgprs_used = end > m->vgprs_used ? end : m->vgprs_used;
    }
    return true;
}

/* Returns the number of instructions run. */
static unsigned take_turn(interpreter *in, wave *w) {
    size_t end = in->machine.guest->code_words;
    unsigned count = 0;
    for (w->state = WAVE_RUNNING; w->state == WAVE_RUNNING && count < TURN_STEPS; count++) {
        step *s = &in->steps[w->next];
        if (!s->execute && (w->next == end || !prepare(&in->machine, w->next, s))) {
            w->state = WAVE_ENDED;
            break;
        }
        w->next += s->inst.words;
        s->execute(w, s);
    }
    return count;
}

static void start_wave(interpreter *in, unsigned index, uint32_t group) {
    const wc_guest *guest = in->machine.guest;
    wave *w = &in->waves[index];
    w->state = WAVE_RUNNING;
    w->next = 0;
    w->mode = guest->mode;
    w->scc = false;
    memcpy(w->sgpr, guest->user_sgprs, sizeof guest->user_sgprs);
    memset(&w->sgpr[guest->user_sgpr_count], 0, sizeof w->sgpr - guest->user_sgpr_count * sizeof *w->sgpr);
    if (guest->group_id_sgprs)
        w->sgpr[guest->user_sgpr_count] = group;
    write_scalar(w, REG_EXEC_LO, 2, low_bits(in->threads - index * w->lanes) & low_bits(w->lanes));

    for (int axis = 0; axis < 3; axis++)
        memcpy(w->vgpr[axis], in->thread_ids[index][axis], w->lanes * sizeof **w->vgpr);
    memset(&w->vgpr[3], 0, (in->machine.vgprs_used - 3) * sizeof(vgpr));
    memset(w->scratch, 0, (size_t)w->lanes * guest->scratch_bytes);
}

static void run_workgroup(interpreter *in, uint32_t group) {
    machine *m = &in->machine;
    memset(m->lds.bytes, 0, m->lds_used);
    m->lds_used = 0;
    for (unsigned i = 0; i < in->wave_count; i++)
        start_wave(in, i, group);

    uint64_t steps = 0, limit = m->dispatch->max_steps;
    for (bool barrier_open = false, alive = true; alive;) {
        bool all_waiting = true;
        alive = false;
        for (wave *w = in->waves; w < &in->waves[in->wave_count]; w++) {
            if (w->state != WAVE_ENDED && (w->state != WAVE_AT_BARRIER || barrier_open))
                steps += take_turn(in, w);
            if (m->status != MODEL_OK)
                return;
            alive |= w->state != WAVE_ENDED;
            all_waiting &= w->state == WAVE_ENDED || w->state == WAVE_AT_BARRIER;
        }
        barrier_open = all_waiting;
        if (limit && steps > limit) {
            snprintf(m->dispatch->error, sizeof m->dispatch->error,
                     "workgroup %u ran for more than %llu instructions", group, (unsigned long long)limit);
            m->status = MODEL_TOO_LONG;
            return;
        }
    }
}

static bool is_valid(const wc_guest *guest) {
    uint64_t threads = 1;
    for (int axis = 0; axis < 3; axis++)
        threads *= guest->threads[axis] <= WC_MAX_THREADS ? guest->threads[axis] : 0;
    return guest->isa < WC_ISA_COUNT && threads >= 1 && threads <= WC_MAX_THREADS &&
           (guest->wave_size == 64 || (guest->wave_size == 32 && guest->isa != WC_GFX700)) &&
           guest->code_words <= WC_MAX_CODE_WORDS && guest->user_sgpr_count <= WC_MAX_USER_SGPRS &&
           guest->vgpr_count <= VGPR_COUNT && guest->lds_bytes <= WC_MAX_LDS_BYTES &&
           guest->scratch_bytes <= WC_MAX_SCRATCH_BYTES;
}

static bool allocate(interpreter *in) {
    const wc_guest *guest = in->machine.guest;
    in->threads = guest->threads[0] * guest->threads[1] * guest->threads[2];
    in->wave_count = (in->threads + guest->wave_size - 1) / guest->wave_size;
    in->steps = calloc(guest->code_words + 1, sizeof *in->steps);
    in->thread_ids = calloc(in->wave_count, sizeof *in->thread_ids);
    in->machine.lds = (region){calloc(guest->lds_bytes + WC_GDS_BYTES, 1), guest->lds_bytes};
    if (!in->steps || !in->thread_ids || !in->machine.lds.bytes)
        return false;
    in->machine.gds = (region){in->machine.lds.bytes + guest->lds_bytes, WC_GDS_BYTES};

    for (unsigned thread = 0; thread < in->threads; thread++)
        for (unsigned axis = 0, place = thread; axis < 3; place /= guest->threads[axis++])
            in->thread_ids[thread / guest->wave_size][axis][thread % guest->wave_size] =
                place % guest->threads[axis];

    for (wave *w = in->waves; w < &in->waves[in->wave_count]; w++) {
        size_t vgpr_bytes = (VGPR_COUNT + VGPR_SLACK) * sizeof(vgpr);
        *w = (wave){.machine = &in->machine, .isa = guest->isa, .lanes = guest->wave_size};
        w->vgpr = calloc(vgpr_bytes + (size_t)w->lanes * guest->scratch_bytes, 1);
        if (!w->vgpr)
            return false;
        w->scratch = (uint8_t *)w->vgpr + vgpr_bytes;
    }
    return true;
}

model_status model_run(model_dispatch *dispatch) {
    interpreter in = {.machine = {
                          .dispatch = dispatch,
                          .guest = dispatch->guest,
                          .memory = {(uint8_t *)dispatch->memory, 4 * dispatch->memory_words},
                          .vector_work = &in.vector_work,
                          .vgprs_used = 3,
                      }};
    dispatch->left_memory = false;
    const char *fault = !is_valid(dispatch->guest) ? "the guest's shape is past the limits"
                        : !allocate(&in)           ? "out of memory"
                                                   : "";
    snprintf(dispatch->error, sizeof dispatch->error, "%s", fault);
    in.machine.status = *fault ? MODEL_REFUSED : MODEL_OK;
    for (uint32_t group = 0; group < dispatch->groups && in.machine.status == MODEL_OK; group++)
        run_workgroup(&in, group);

    for (unsigned i = 0; i < in.wave_count; i++)
        free(in.waves[i].vgpr);
    free(in.machine.lds.bytes);
    free(in.thread_ids);
    free(in.steps);
    return in.machine.status;
}
