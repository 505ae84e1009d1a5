/* wavecheck's recompiler: AMD compute shaders to SPIR-V, exact to the bit.
 *
 * It keeps no state between calls, so any number of threads may compile at once. */
#ifndef WAVECHECK_H
#define WAVECHECK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WC_VERSION "0.1.0"

/* ---- The guest ---- */

typedef enum wc_isa { WC_GFX1030, WC_GFX1013, WC_GFX700, WC_ISA_COUNT } wc_isa;

const char *wc_isa_name(wc_isa isa);

/* Fields of the MODE register. */
enum {
    WC_MODE_ROUND_F32 = 3 << 0, /* nearest even, up, down, toward zero */
    WC_MODE_ROUND_F16_F64 = 3 << 2,
    WC_MODE_KEEP_F32_INPUTS = 1 << 4, /* denormals */
    WC_MODE_KEEP_F32_RESULTS = 1 << 5,
    WC_MODE_KEEP_F16_F64_INPUTS = 1 << 6,
    WC_MODE_KEEP_F16_F64_RESULTS = 1 << 7,
    WC_MODE_DX10_CLAMP = 1 << 8,
    WC_MODE_IEEE = 1 << 9,
    WC_MODE_FP16_OVFL = 1 << 23,
    WC_MODE_DEFAULT = 0x1c0,
};

enum {
    WC_MAX_CODE_WORDS = 1 << 20,
    WC_MAX_THREADS = 1024,
    WC_MAX_USER_SGPRS = 16,
    WC_MAX_LDS_BYTES = 65536,
    WC_MAX_SCRATCH_BYTES = 4096,
    WC_GDS_BYTES = 65536,
};

/* A flat address with one of these as its high dword goes to LDS, or to the lane's scratch. */
enum { WC_SHARED_APERTURE = 0x10000, WC_PRIVATE_APERTURE = 0x20000 };

/* A compute shader and the state that its waves start in. v0, v1 and v2 hold the thread's place in its
 * workgroup, EXEC holds the lanes that have a thread, and every register not named here holds 0. */
typedef struct wc_guest {
    wc_isa isa;
    const uint32_t *code; /* ends at s_endpgm, or by running off its end */
    size_t code_words;
    uint32_t wave_size; /* 32 or 64 */
    uint32_t mode;
    uint32_t threads[3];    /* the workgroup's shape */
    uint32_t vgpr_count;    /* as allocated; it bounds relative moves */
    uint32_t lds_bytes;     /* per workgroup */
    uint32_t scratch_bytes; /* per thread */
    uint32_t user_sgpr_count;
    uint32_t user_sgprs[WC_MAX_USER_SGPRS];
    uint32_t group_id_sgprs; /* how many of the workgroup's x, y and z follow the user SGPRs */
    uint64_t code_address;   /* of code[0], as s_getpc_b64 sees it */
    uint64_t memory_address; /* of the first byte of guest memory; a multiple of 256 */
} wc_guest;

/* ---- The host ---- */

/* Optional Vulkan features. */
typedef enum wc_feature {
    WC_FEATURE_FLOAT16 = 1 << 0,
    WC_FEATURE_FLOAT64 = 1 << 1,
    WC_FEATURE_INT64 = 1 << 2,
    WC_FEATURE_BUFFER_INT64_ATOMICS = 1 << 3,
    WC_FEATURE_ROUND_NEAREST_F32 = 1 << 4,
    WC_FEATURE_ROUND_TO_ZERO_F32 = 1 << 5,
    WC_FEATURE_FLUSH_DENORMALS_F32 = 1 << 6,
    WC_FEATURE_KEEP_DENORMALS_F32 = 1 << 7,
    WC_FEATURE_KEEP_ZERO_INF_NAN_F32 = 1 << 8,
} wc_feature;

/* Host instructions that can stand in for exact code. Vulkan does not promise that any of them gives the
 * guest's bits, so allow one only where `wavecheck qualify` has shown that it does. */
typedef enum wc_lowering {
    WC_LOWERING_FLOAT_CONTROLS,
    WC_LOWERING_MIN_MAX,
    WC_LOWERING_ADD_MUL,
    WC_LOWERING_FMA,
    WC_LOWERING_COMPARE,
    WC_LOWERING_FROM_INTEGER,
    WC_LOWERING_TO_INTEGER,
    WC_LOWERING_PACK_HALF,
    WC_LOWERING_PACK_HALF_RTZ,
    WC_LOWERING_UNPACK_HALF,
    WC_LOWERING_F16,
    WC_LOWERING_F64,
    WC_LOWERING_INT64_ATOMICS,
    /* The host's instruction, and exact code wherever that gives a NaN. */
    WC_LOWERING_GUARDED_MIN_MAX,
    WC_LOWERING_GUARDED_ADD_MUL,
    WC_LOWERING_GUARDED_FMA,
    WC_LOWERING_GUARDED_F64,
    WC_LOWERING_COUNT,
} wc_lowering;

typedef struct wc_lowering_info {
    const char *name;
    const char *description;
    uint32_t mode_bits; /* values of MODE that agree in these, at most six, are one class */
    uint32_t features;  /* wc_feature bits, of which the device needs at least one, if any are named */
    bool guarded;
} wc_lowering_info;

const wc_lowering_info *wc_describe_lowering(wc_lowering lowering);
const char *wc_lowering_name(wc_lowering lowering);

/* What a device offers. Build one per device and pass it to every compilation. */
typedef struct wc_profile {
    /* State it only if compute shaders always run in full subgroups of this size, with ballot and shuffle.
     * 0 sends all cross-lane work through shared memory, which is right anywhere. */
    uint32_t subgroup_size;
    uint32_t max_threads;  /* in a workgroup, along x */
    uint32_t shared_bytes; /* maxComputeSharedMemorySize */
    uint32_t features;     /* wc_feature bits enabled on the VkDevice */
    /* For each lowering, a bit for each class of MODE in which it may be used. */
    uint64_t lowering_modes[WC_LOWERING_COUNT];
    bool unproven; /* set by wc_profile_force_host: the driver is free to simplify host instructions */
} wc_profile;

/* What every Vulkan 1.1 device guarantees. */
wc_profile wc_portable_profile(void);

/* Whether the profile has the features that the lowering needs. */
bool wc_profile_offers(const wc_profile *profile, wc_lowering lowering);

/* Both concern the whole class that `mode` is in. */
bool wc_profile_allows(const wc_profile *profile, wc_lowering lowering, uint32_t mode);
void wc_profile_allow(wc_profile *profile, wc_lowering lowering, uint32_t mode);

/* Allows every unguarded lowering that is on offer, in every mode. The results are then not exact. */
void wc_profile_force_host(wc_profile *profile);

/* Copy these from VkPhysicalDeviceProperties. */
typedef struct wc_device_id {
    uint32_t vendor_id, device_id, driver_version;
    uint8_t pipeline_cache_uuid[16];
} wc_device_id;

enum { WC_PROFILE_TEXT_BYTES = 1024 };

/* A profile as the text of the profile.txt that `wavecheck qualify` writes. */
void wc_profile_print(const wc_profile *profile, const wc_device_id *device,
                      char text[WC_PROFILE_TEXT_BYTES]);

/* Returns NULL, or why the text is refused, as it is if it was made on another device or driver; `profile`
 * then stays as it was. Whatever rests on a wc_feature that your VkDevice has not enabled is left out. */
const char *wc_profile_parse(const char *text, const wc_device_id *device, uint32_t enabled_features,
                             wc_profile *profile);

/* ---- Compiling ---- */

typedef enum wc_pass {
    WC_PASS_FOLD,
    WC_PASS_CSE,
    WC_PASS_DEAD_CODE,
    WC_PASS_BARRIERS,
    WC_PASS_MERGE_GUARDS,
    WC_PASS_COUNT
} wc_pass;

const char *wc_pass_name(wc_pass pass);

typedef struct wc_options {
    wc_guest guest;
    wc_profile profile;
    uint32_t pushed_sgprs;    /* bit N: user SGPR N is read from dword N of the push constants */
    uint32_t disabled_passes; /* bit N: skip wc_pass N, to find the one at fault */
    bool debug_names;         /* name SPIR-V functions and variables, and values after guest offsets */
    bool validate_ir;
    bool dump_asm;
    bool dump_ir;
} wc_options;

/* gfx1030, one wave64, MODE 0x1c0, 256 VGPRs, no LDS or user SGPRs, and the portable profile. */
wc_options wc_default_options(void);

/* A module has one entry point, "main", and two storage buffers in set 0. Dispatch one host workgroup for
 * each guest workgroup. */
enum {
    WC_BINDING_MEMORY, /* guest memory, under 4 GiB; a load outside it gives 0 and a store is dropped */
    WC_BINDING_WORK,   /* the module's own; zero it before a dispatch, then read wc_fault bits from dword 0 */
};

/* What went wrong while a module ran. Any of these voids the dispatch's results. */
typedef enum wc_fault {
    WC_FAULT_LOOP_CUT = 1 << 0,     /* the driver ended a loop early */
    WC_FAULT_JUMP = 1 << 1,         /* a computed jump went to no known target */
    WC_FAULT_MISALIGNED = 1 << 2,   /* an access on which the hardware faults the wave */
    WC_FAULT_BAD_RESOURCE = 1 << 3, /* a descriptor asks for a format or layout that is not translated */
} wc_fault;

const char *wc_fault_text(wc_fault fault);

typedef enum wc_status { WC_OK, WC_REFUSED, WC_BAD_OPTIONS, WC_OUT_OF_MEMORY, WC_INTERNAL_ERROR } wc_status;

typedef struct wc_shader {
    uint32_t *spirv; /* SPIR-V 1.3 */
    size_t spirv_words;
    uint32_t features;           /* wc_feature bits that the module needs */
    uint32_t lowerings;          /* bit N: it uses wc_lowering N */
    size_t work_bytes;           /* the work buffer needs this much, */
    size_t work_bytes_per_group; /* and this much more for each workgroup dispatched */
    char *asm_text;              /* the dumps that were asked for, also after a failure */
    char *ir_text;
    uint32_t error_offset; /* in bytes, of the instruction that was refused */
    char error[256];       /* for a refusal: the offset, the words, the mnemonic and the reason */
} wc_shader;

/* Fills in `shader`, which needs wc_shader_free whatever the status. */
wc_status wc_compile(const wc_options *options, wc_shader *shader);
void wc_shader_free(wc_shader *shader);

#ifdef __cplusplus
}
#endif

#endif
