/* Branches, calls, barriers and the MODE register. */
#include "reference/model/machine.h"

static uint64_t next_address(const wave *w) {
    return w->machine->guest->code_address + 4 * w->next;
}

static void jump(wave *w, const isa_inst *inst, uint64_t address) {
    const wc_guest *guest = w->machine->guest;
    uint64_t offset = address - guest->code_address;
    if (offset % 4 || offset / 4 > guest->code_words)
        wave_stop(w, inst, MODEL_FAULTED, "it jumps out of the code");
    else
        w->next = offset / 4;
}

static void branch_if(wave *w, const isa_inst *inst, bool taken) {
    if (taken)
        jump(w, inst, next_address(w) + 4LL * inst->immediate);
}

static void execute_branch(wave *w, const step *s) {
    const isa_inst *inst = &s->inst;
    switch (inst->opcode) {
    case OP_s_cbranch_scc0: branch_if(w, inst, !w->scc); break;
    case OP_s_cbranch_scc1: branch_if(w, inst, w->scc); break;
    case OP_s_cbranch_vccz: branch_if(w, inst, !lane_mask(w, REG_VCC_LO)); break;
    case OP_s_cbranch_vccnz: branch_if(w, inst, lane_mask(w, REG_VCC_LO)); break;
    case OP_s_cbranch_execz: branch_if(w, inst, !exec_mask(w)); break;
    case OP_s_cbranch_execnz: branch_if(w, inst, exec_mask(w)); break;
    default: branch_if(w, inst, true);
    }
}

static void execute_call(wave *w, const step *s) {
    const isa_inst *inst = &s->inst;
    uint64_t target = read_scalar(w, inst, &inst->src[0]);
    if (inst->opcode != OP_s_setpc_b64)
        write_scalar(w, inst->dst.code, 2, next_address(w));
    if (inst->opcode == OP_s_call_b64)
        branch_if(w, inst, true);
    else if (inst->opcode != OP_s_getpc_b64)
        jump(w, inst, target);
}

/* A loop that runs once for each half of EXEC; its register keeps the half that is switched off. */
static void execute_subvector_loop(wave *w, const step *s) {
    const isa_inst *inst = &s->inst;
    uint32_t low = w->sgpr[REG_EXEC_LO], high = w->sgpr[REG_EXEC_HI], kept = w->sgpr[inst->dst.code];
    if (inst->opcode == OP_s_subvector_loop_begin) {
        branch_if(w, inst, !low && !high);
        if (low || high)
            write_scalar(w, inst->dst.code, 1, low ? high : 0);
        if (low)
            w->sgpr[REG_EXEC_HI] = 0;
    } else if (high) {
        w->sgpr[REG_EXEC_LO] = kept;
    } else if (kept) {
        write_scalar(w, inst->dst.code, 1, low);
        write_scalar(w, REG_EXEC_LO, 2, (uint64_t)kept << 32);
        branch_if(w, inst, true);
    }
}

static void set_mode_field(wave *w, unsigned offset, unsigned width, uint32_t value) {
    uint32_t field = (uint32_t)(low_bits(width) << offset);
    w->mode = (w->mode & ~field) | (value << offset & field);
}

static void execute_set_mode(wave *w, const step *s) {
    set_mode_field(w, s->inst.opcode == OP_s_denorm_mode ? 4 : 0, 4, s->inst.immediate);
}

static void execute_hardware_register(wave *w, const step *s) {
    enum { HWREG_MODE = 1, HWREG_MEMORY_BASES = 15, HWREG_FLAT_SCRATCH_LO = 20, HWREG_FLAT_SCRATCH_HI };
    const uint32_t bases = WC_SHARED_APERTURE | WC_PRIVATE_APERTURE >> 16;
    const isa_inst *inst = &s->inst;
    unsigned id = inst->immediate & 63, offset = inst->immediate >> 6 & 31;
    unsigned width = (inst->immediate >> 11 & 31) + 1;
    bool reads = inst->opcode == OP_s_getreg_b32;
    /* Scratch is the lane's own wherever the program says that it lies. */
    if (!reads && (id == HWREG_FLAT_SCRATCH_LO || id == HWREG_FLAT_SCRATCH_HI))
        return;
    if (reads && (id == HWREG_MODE || id == HWREG_MEMORY_BASES))
        write_scalar(w, inst->dst.code, 1, (id == HWREG_MODE ? w->mode : bases) >> offset & low_bits(width));
    else if (id == HWREG_MODE)
        set_mode_field(w, offset, width, (uint32_t)read_scalar(w, inst, &inst->src[0]));
    else
        wave_stop(w, inst, MODEL_REFUSED, "the model lacks that hardware register");
}

static void execute_wait(wave *w, const step *s) {
    isa_opcode opcode = s->inst.opcode;
    w->state = opcode == OP_s_barrier ? WAVE_AT_BARRIER : opcode == OP_s_sleep ? WAVE_YIELDING : WAVE_ENDED;
}

static void execute_no_effect(wave *w, const step *s) {
    (void)w;
    (void)s;
}

executor *control_executor(isa_opcode opcode) {
    switch (opcode) {
    case OP_s_branch:
    case OP_s_cbranch_scc0:
    case OP_s_cbranch_scc1:
    case OP_s_cbranch_vccz:
    case OP_s_cbranch_vccnz:
    case OP_s_cbranch_execz:
    case OP_s_cbranch_execnz: return execute_branch;
    case OP_s_getpc_b64:
    case OP_s_setpc_b64:
    case OP_s_swappc_b64:
    case OP_s_call_b64: return execute_call;
    case OP_s_subvector_loop_begin:
    case OP_s_subvector_loop_end: return execute_subvector_loop;
    case OP_s_round_mode:
    case OP_s_denorm_mode: return execute_set_mode;
    case OP_s_getreg_b32:
    case OP_s_setreg_b32:
    case OP_s_setreg_imm32_b32: return execute_hardware_register;
    case OP_s_barrier:
    case OP_s_sleep:
    case OP_s_endpgm:
    case OP_s_endpgm_saved:
    case OP_s_endpgm_ordered_ps_done: return execute_wait;
    /* Every instruction is complete before the next begins, there are no caches, and no debugger is attached.
     */
    case OP_s_nop:
    case OP_v_nop:
    case OP_ds_nop:
    case OP_s_version:
    case OP_s_waitcnt:
    case OP_s_waitcnt_vscnt:
    case OP_s_waitcnt_vmcnt:
    case OP_s_waitcnt_expcnt:
    case OP_s_waitcnt_lgkmcnt:
    case OP_s_waitcnt_depctr:
    case OP_s_wait_idle:
    case OP_s_wakeup:
    case OP_s_setprio:
    case OP_s_clause:
    case OP_s_inst_prefetch:
    case OP_s_incperflevel:
    case OP_s_decperflevel:
    case OP_s_ttracedata:
    case OP_s_ttracedata_imm:
    case OP_v_pipeflush:
    case OP_v_clrexcp:
    case OP_s_icache_inv:
    case OP_s_dcache_inv:
    case OP_s_dcache_inv_vol:
    case OP_s_dcache_wb:
    case OP_s_dcache_discard:
    case OP_s_dcache_discard_x2:
    case OP_s_atc_probe:
    case OP_s_atc_probe_buffer:
    case OP_s_gl1_inv:
    case OP_buffer_gl0_inv:
    case OP_buffer_gl1_inv:
    case OP_buffer_wbinvl1:
    case OP_buffer_wbinvl1_vol:
    case OP_s_cbranch_cdbgsys:
    case OP_s_cbranch_cdbguser:
    case OP_s_cbranch_cdbgsys_or_user:
    case OP_s_cbranch_cdbgsys_and_user: return execute_no_effect;
    default: return NULL;
    }
}
