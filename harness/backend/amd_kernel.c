#include "harness/backend/amd_kernel.h"

#include "harness/program/builder.h"
#include "harness/support/memory.h"
#include "reference/model/model.h"

#include <stdlib.h>
#include <string.h>

#define ADDRESS_MASK ((UINT64_C(1) << 48) - 1)

static wc_guest moved_to(const backend_request *request, uint64_t address) {
    wc_guest guest = request->guest;
    for (unsigned i = 0; i + 1 < guest.user_sgpr_count; i++) {
        if (!(request->address_sgprs >> i & 1))
            continue;
        uint64_t pair;
        memcpy(&pair, &guest.user_sgprs[i], sizeof pair);
        pair = (pair & ~ADDRESS_MASK) | ((pair - guest.memory_address + address) & ADDRESS_MASK);
        memcpy(&guest.user_sgprs[i], &pair, sizeof pair);
    }
    guest.memory_address = address;
    return guest;
}

/* ---- What may run ---- */

static const char *what_hip_lacks(const wc_guest *guest) {
    if (guest->scratch_bytes)
        return "scratch memory";
    isa_target target = {guest->isa, guest->wave_size};
    isa_inst inst;
    for (size_t i = 0; i < guest->code_words && !isa_decode(target, guest->code, guest->code_words, i, &inst);
         i += inst.words) {
        if (inst.encoding == ENC_DS && inst.memory.gds)
            return "GDS";
        if (inst.encoding == ENC_SCRATCH)
            return "scratch memory";
    }
    return NULL;
}

/* `memory` becomes the model's result. */
static backend_status rehearse(backend *device, const backend_request *request, const wc_guest *guest,
                               uint32_t *memory) {
    enum { MOST_STEPS = 1 << 26 };
    memcpy(memory, request->memory, request->memory_words * sizeof *memory);
    model_dispatch dispatch = {.guest = guest,
                               .groups = request->groups,
                               .memory = memory,
                               .memory_words = request->memory_words,
                               .max_steps = MOST_STEPS};
    if (model_run(&dispatch) != MODEL_OK)
        return backend_fail(device, BACKEND_UNSUPPORTED, "it could fault or hang the GPU: %s",
                            dispatch.error);
    if (dispatch.left_memory)
        return backend_fail(device, BACKEND_UNSUPPORTED,
                            "it reaches outside its memory, which would fault the GPU");
    return BACKEND_OK;
}

backend_status amd_vet(backend *device, const amd_chip *chip, const backend_request *request,
                       uint64_t address) {
    const wc_guest *guest = &request->guest;
    if (guest->isa != chip->isa)
        return backend_fail(device, BACKEND_UNSUPPORTED, "%s does not run %s code as written", chip->name,
                            wc_isa_name(guest->isa));
    const char *lacking = what_hip_lacks(guest);
    if (lacking)
        return backend_fail(device, BACKEND_UNSUPPORTED, "the amd backend gives a kernel no %s", lacking);

    /* The loader picks the code's address, so any other will do to show that it does not matter. */
    wc_guest moved = moved_to(request, address);
    moved.code_address += 0x100001100;
    size_t words = request->memory_words;
    uint32_t *here = allocate(2 * words, sizeof *here), *there = here + words;
    backend_status status = rehearse(device, request, guest, here);
    if (status == BACKEND_OK)
        status = rehearse(device, request, &moved, there);
    if (status == BACKEND_OK && memcmp(here, there, words * sizeof *here) != 0)
        status =
            backend_fail(device, BACKEND_UNSUPPORTED, "its results depend on where its code or memory lies");
    free(here);
    return status;
}

/* ---- The prologue ----
 * A real wave starts with whatever the last one left in its registers and LDS. */

enum { SAVED_EXEC = 100, GROUP_IDS = 96, FIRST_FREE_VGPR = 3, LANE_ADDRESS = 3, ZERO = 4 };

/* Each wave clears all of it, which needs no loop and no thread number. */
static void clear_lds(code_builder *code, const wc_guest *guest) {
    emit2(code, OP_v_mbcnt_lo_u32_b32, vgpr(LANE_ADDRESS), constant(~0u), constant(0));
    if (guest->wave_size == 64)
        emit2(code, OP_v_mbcnt_hi_u32_b32, vgpr(LANE_ADDRESS), constant(~0u), vgpr(LANE_ADDRESS));
    emit2(code, OP_v_lshlrev_b32, vgpr(LANE_ADDRESS), constant(2), vgpr(LANE_ADDRESS));
    emit1(code, OP_v_mov_b32, vgpr(ZERO), constant(0));
    isa_inst write = isa_blank(code->target, OP_ds_write_b32);
    set_operand(&write, &write.src[0], vgpr(LANE_ADDRESS));
    set_operand(&write, &write.src[1], vgpr(ZERO));
    for (uint32_t at = 0; at < guest->lds_bytes; at += guest->wave_size * sizeof(uint32_t)) {
        write.immediate = (int32_t)at;
        emit(code, &write);
    }
    emit_wait(code);
    emit_immediate(code, OP_s_barrier, 0);
}

static void clear_lanes(code_builder *code, const wc_guest *guest) {
    emit_mask_move(code, reg(SAVED_EXEC), reg(REG_EXEC_LO));
    emit_mask_move(code, reg(REG_EXEC_LO), constant(~0u));
    if (guest->lds_bytes)
        clear_lds(code, guest);
    for (unsigned i = FIRST_FREE_VGPR; i < guest->vgpr_count; i++)
        emit1(code, OP_v_mov_b32, vgpr(i), constant(0));
    emit_mask_move(code, reg(REG_EXEC_LO), reg(SAVED_EXEC));
}

static void set_scalars(code_builder *code, const wc_guest *guest) {
    for (unsigned i = 0; i < guest->group_id_sgprs; i++)
        emit1(code, OP_s_mov_b32, reg(GROUP_IDS + i), reg(AMD_GROUP_ID_SGPR + i));
    for (unsigned i = 0; i <= REG_VCC_HI; i++) {
        code_operand value = constant(0);
        if (i < guest->user_sgpr_count)
            value = constant(guest->user_sgprs[i]);
        else if (i < guest->user_sgpr_count + guest->group_id_sgprs)
            value = reg(GROUP_IDS + i - guest->user_sgpr_count);
        emit1(code, OP_s_mov_b32, reg(i), value);
    }
    if (guest->wave_size == 32)
        emit1(code, OP_s_mov_b32, reg(REG_EXEC_HI), constant(0));
    emit2(code, OP_s_and_b32, reg(REG_M0), constant(0), constant(0)); /* which clears SCC too */
}

void *amd_kernel(const amd_chip *chip, const backend_request *request, uint64_t address, size_t *size) {
    wc_guest guest = moved_to(request, address);
    if (guest.vgpr_count <= ZERO)
        guest.vgpr_count = ZERO + 1;
    code_builder code = {.target = {guest.isa, guest.wave_size}};
    clear_lanes(&code, &guest);
    set_scalars(&code, &guest);
    emit_words(&code, guest.code, guest.code_words);
    emit_immediate(&code, OP_s_endpgm, 0);

    guest.code = code.words;
    guest.code_words = code.count;
    void *object = amd_code_object(chip, &guest, size);
    free(code.words);
    return object;
}
