/* A libamdhip64.so with no GPU behind it: it loads a code object as ROCm would, and runs it on the model.
 * $STAND_IN_CHIP is the chip that it claims to be, and "none" leaves it without a device. */
#define __HIP_PLATFORM_AMD__ // NOLINT(bugprone-reserved-identifier): HIP's headers ask for it
#include <hip/hip_runtime_api.h>

#include "harness/backend/amd_hip.h"
#include "reference/model/model.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The backend's declarations must be HIP's. */
#define SAME_PLACE(ours, theirs) \
    _Static_assert(offsetof(hip_properties, ours) == offsetof(hipDeviceProp_t, theirs), #theirs)
SAME_PLACE(name, name);
SAME_PLACE(pci_domain, pciDomainID);
SAME_PLACE(pci_bus, pciBusID);
SAME_PLACE(pci_device, pciDeviceID);
SAME_PLACE(target, gcnArchName);
_Static_assert(sizeof(hip_properties) >= sizeof(hipDeviceProp_t), "HIP would write past the end");

#define hip_properties hipDeviceProp_t
#define SAME_TYPE(result, name, ...) \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), result(__VA_ARGS__)), #name);
HIP_CALLS(SAME_TYPE)

/* Nothing is mapped here, so the host cannot read device memory by mistake. */
static void *const device_address = (void *)0x7a12fffff000;
static uint32_t *memory;
static size_t memory_bytes;

static const char *chip(void) {
    const char *name = getenv("STAND_IN_CHIP");
    return name ? name : "gfx1033";
}

const char *hipGetErrorString(hipError_t hipError) {
    return hipError == hipErrorLaunchFailure ? "the kernel failed" : "the stand-in refuses";
}

hipError_t hipRuntimeGetVersion(int *runtimeVersion) {
    *runtimeVersion = HIP_VERSION;
    return hipSuccess;
}

hipError_t hipGetDeviceCount(int *count) {
    *count = strcmp(chip(), "none") != 0;
    return *count ? hipSuccess : hipErrorNoDevice;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *prop, int deviceId) {
    *prop = (hipDeviceProp_t){.name = "AMD Custom GPU 0405", .pciDomainID = -2}; /* on no real bus */
    snprintf(prop->gcnArchName, sizeof prop->gcnArchName, "%s", chip());
    return hipSetDevice(deviceId);
}

hipError_t hipSetDevice(int deviceId) {
    return deviceId == 0 ? hipSuccess : hipErrorInvalidDevice;
}

hipError_t hipMalloc(void **ptr, size_t size) {
    if (memory || !(memory = calloc(1, size)))
        return hipErrorOutOfMemory;
    memory_bytes = size;
    *ptr = device_address;
    return hipSuccess;
}

hipError_t hipFree(void *ptr) {
    free(memory);
    memory = NULL;
    return ptr == device_address ? hipSuccess : hipErrorInvalidValue;
}

hipError_t hipMemcpyHtoD(hipDeviceptr_t dst, void *src, size_t sizeBytes) {
    if (dst != device_address || sizeBytes > memory_bytes)
        return hipErrorInvalidValue;
    memcpy(memory, src, sizeBytes);
    return hipSuccess;
}

hipError_t hipMemcpyDtoH(void *dst, hipDeviceptr_t src, size_t sizeBytes) {
    if (src != device_address || sizeBytes > memory_bytes)
        return hipErrorInvalidValue;
    memcpy(dst, memory, sizeBytes);
    return hipSuccess;
}

/* ---- Modules ---- */

struct ihipModuleSymbol_t {
    const uint32_t *descriptor, *code;
    size_t code_words;
};

struct ihipModule_t {
    const char *file;
    struct ihipModuleSymbol_t kernel;
};

hipError_t hipModuleLoadData(hipModule_t *module, const void *image) {
    const Elf64_Ehdr *header = image;
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_machine != EM_AMDGPU ||
        header->e_type != ET_DYN)
        return hipErrorInvalidImage;
    if (!(*module = calloc(1, sizeof **module)))
        return hipErrorOutOfMemory;
    (*module)->file = image;
    return hipSuccess;
}

hipError_t hipModuleUnload(hipModule_t module) {
    free(module);
    return hipSuccess;
}

/* What a loaded segment with these flags holds at `address`, and how much of it follows. */
static const void *loaded_at(const char *file, uint64_t address, uint32_t flags, size_t *bytes) {
    const Elf64_Ehdr *header = (const void *)file;
    const Elf64_Phdr *segment = (const void *)(file + header->e_phoff);
    for (int i = 0; i < header->e_phnum; i++, segment++)
        if (segment->p_type == PT_LOAD && segment->p_flags == flags &&
            address - segment->p_vaddr < segment->p_filesz) {
            *bytes = segment->p_filesz - (address - segment->p_vaddr);
            return file + segment->p_offset + (address - segment->p_vaddr);
        }
    return NULL;
}

static uint64_t symbol_address(const char *file, const char *name) {
    const Elf64_Ehdr *header = (const void *)file;
    const Elf64_Shdr *sections = (const void *)(file + header->e_shoff);
    for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
        const Elf64_Sym *symbols = (const void *)(file + table->sh_offset);
        for (size_t i = 0; table->sh_type == SHT_DYNSYM && i < table->sh_size / sizeof *symbols; i++)
            if (strcmp(file + sections[table->sh_link].sh_offset + symbols[i].st_name, name) == 0)
                return symbols[i].st_value;
    }
    return UINT64_MAX;
}

enum { LDS_BYTES = 0, ENTRY_OFFSET = 4, RSRC1 = 12, RSRC2 = 13, PROPERTIES = 14 }; /* a descriptor's dwords */

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *kname) {
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s.kd", kname);
    uint64_t address = symbol_address(module->file, symbol);
    size_t bytes = 0;
    *function = &module->kernel;
    module->kernel.descriptor = loaded_at(module->file, address, PF_R, &bytes);
    if (!module->kernel.descriptor || address % 64)
        return hipErrorNotFound;
    address += module->kernel.descriptor[ENTRY_OFFSET];
    module->kernel.code = loaded_at(module->file, address, PF_R | PF_X, &bytes);
    module->kernel.code_words = bytes / sizeof(uint32_t);
    return module->kernel.code && address % 256 == 0 ? hipSuccess : hipErrorInvalidImage;
}

/* ---- Launching ---- */

static wc_guest described_by(const uint32_t *descriptor) {
    uint32_t rsrc1 = descriptor[RSRC1], rsrc2 = descriptor[RSRC2];
    bool wave32 = descriptor[PROPERTIES] >> 10 & 1;
    return (wc_guest){
        .isa = strncmp(chip(), "gfx101", 6) == 0 ? WC_GFX1013 : WC_GFX1030,
        .wave_size = wave32 ? 32 : 64,
        .mode =
            (rsrc1 >> 12 & 0xff) | (rsrc1 >> 21 & 1) << 8 | (rsrc1 >> 23 & 1) << 9 | (rsrc1 >> 26 & 1) << 23,
        .vgpr_count = ((rsrc1 & 63) + 1) * (wave32 ? 8 : 4),
        .lds_bytes = descriptor[LDS_BYTES],
        .user_sgpr_count = rsrc2 >> 1 & 31,
        .user_sgprs = {0xbad0, 0xbad1, 0xbad2, 0xbad3},
        .group_id_sgprs = __builtin_popcount(rsrc2 >> 7 & 7),
        .code_address = 0x7a0000001000,
        .memory_address = (uintptr_t)device_address,
    };
}

/* The model starts with zeros where silicon has leftovers, so this code goes first and makes some. */
static size_t write_littering(const wc_guest *guest, uint32_t *code) {
    const uint32_t s_not_b32_zero = 0xbe800780, v_mov_b32_ones = 0x7e0002c1,
                   v_lshlrev_b32_v3_2_v0 = 0x34060082;
    const uint32_t ds_write_b32_v3_v3[] = {0xd8340000, 0x00000303}, m0 = 124, vcc_hi = 107;
    size_t count = 0;
    code[count++] = v_lshlrev_b32_v3_2_v0;
    code[count++] = ds_write_b32_v3_v3[0];
    code[count++] = ds_write_b32_v3_v3[1];
    for (uint32_t i = guest->user_sgpr_count + guest->group_id_sgprs; i <= vcc_hi; i++)
        code[count++] = s_not_b32_zero | i << 16;
    code[count++] = s_not_b32_zero | m0 << 16;
    for (uint32_t i = 3; i < guest->vgpr_count; i++)
        code[count++] = v_mov_b32_ones | i << 17;
    return count;
}

static hipError_t outcome;

hipError_t hipModuleLaunchKernel(hipFunction_t f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                                 unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                                 unsigned sharedMemBytes, hipStream_t stream, void **kernelParams,
                                 void **extra) {
    enum { MOST_LITTERING = 512 };
    if (gridDimY != 1 || gridDimZ != 1 || sharedMemBytes || stream || (kernelParams && extra))
        return hipErrorInvalidValue;
    uint32_t *code = calloc(MOST_LITTERING + f->code_words, sizeof *code);
    if (!code)
        return hipErrorOutOfMemory;
    wc_guest guest = described_by(f->descriptor);
    memcpy(guest.threads, (uint32_t[]){blockDimX, blockDimY, blockDimZ}, sizeof guest.threads);
    size_t littering = write_littering(&guest, code);
    memcpy(code + littering, f->code, f->code_words * sizeof *code);
    guest.code = code;
    guest.code_words = littering + f->code_words;

    model_dispatch dispatch = {
        .guest = &guest, .groups = gridDimX, .memory = memory, .memory_words = memory_bytes / sizeof *memory};
    outcome = model_run(&dispatch) == MODEL_OK && !dispatch.left_memory ? hipSuccess : hipErrorLaunchFailure;
    free(code);
    return hipSuccess;
}

hipError_t hipDeviceSynchronize(void) {
    return outcome;
}
