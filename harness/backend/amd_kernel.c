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

/* ---- The prologue ---- */

/* The wrapper zeroes whatever else a case can see, as it must on a console too. */
static void set_user_sgprs(code_builder *code, const wc_guest *guest) {
    enum { OUT_OF_THE_WAY = WC_MAX_USER_SGPRS + 4 };
    for (unsigned i = 0; i < guest->group_id_sgprs; i++)
        emit1(code, OP_s_mov_b32, reg(OUT_OF_THE_WAY + i), reg(AMD_GROUP_ID_SGPR + i));
    for (unsigned i = 0; i < guest->user_sgpr_count; i++)
        emit1(code, OP_s_mov_b32, reg(i), constant(guest->user_sgprs[i]));
    for (unsigned i = 0; i < guest->group_id_sgprs; i++)
        emit1(code, OP_s_mov_b32, reg(guest->user_sgpr_count + i), reg(OUT_OF_THE_WAY + i));
}

void *amd_kernel(const amd_chip *chip, const backend_request *request, uint64_t address, size_t *size) {
    wc_guest guest = moved_to(request, address);
    code_builder code = {.target = {guest.isa, guest.wave_size}};
    set_user_sgprs(&code, &guest);
    emit_words(&code, guest.code, guest.code_words);
    emit_immediate(&code, OP_s_endpgm, 0);

    guest.code = code.words;
    guest.code_words = code.count;
    void *object = amd_code_object(chip, &guest, size);
    free(code.words);
    return object;
}
