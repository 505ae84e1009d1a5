/* The amd backend: its code objects against LLVM's tools, and all of it against programs/hip_stand_in.c. */
#include "harness/backend/amd_code_object.h"
#include "harness/backend/amd_hip.h"
#include "harness/support/file.h"
#include "harness/tests/marked_cases.h"
#include "harness/tests/shell.h"

#include <stdlib.h>

#define STAND_IN "export LD_LIBRARY_PATH=\"$BUILT\"/harness/tests/programs; "
#define RUN_AMD "wavecheck run --backend amd --jobs 1 "

static const struct {
    const char *chip;
    uint32_t wave_size, mode, vgprs, lds_bytes;
} kernels[] = {
    {"gfx1030", 32, 0x1c0, 32, 0},        {"gfx1031", 64, 0x3f0, 256, 65536},
    {"gfx1032", 32, 0x800021, 256, 4096}, {"gfx1033", 64, 0x24e, 33, 512},
    {"gfx1034", 32, 0x097, 9, 0},         {"gfx1035", 64, 0x8003ff, 4, 0},
    {"gfx1013", 32, 0x100, 48, 1024},
};

static void write_code_object(int index) {
    static const uint32_t code[] = {0x7e0202ff, 0x12345678, 0xbf810000};
    const wc_guest guest = {.code = code,
                            .code_words = COUNT_OF(code),
                            .threads = {128, 1, 1},
                            .wave_size = kernels[index].wave_size,
                            .mode = kernels[index].mode,
                            .vgpr_count = kernels[index].vgprs,
                            .lds_bytes = kernels[index].lds_bytes};
    size_t size;
    diagnostic error;
    void *object = amd_code_object(amd_find_chip(kernels[index].chip), &guest, &size);
    ck_assert(file_replace("ours.o", object, size, &error));
    free(object);
}

/* The entry's offset, in bytes 16 to 23, is the linker's to fill in. GFX10 ignores the SGPR count that LLVM
 * 14 puts in the descriptor, so it is asked for the fewest. */
START_TEST(the_descriptor_is_the_one_that_llvm_writes) {
    write_code_object(_i);
    uint32_t mode = kernels[_i].mode;
    write_file("theirs.s",
               "guest: s_endpgm\n.rodata\n.amdhsa_kernel guest\n"
               ".amdhsa_user_sgpr_private_segment_buffer 1\n.amdhsa_system_sgpr_workgroup_id_y 1\n"
               ".amdhsa_system_sgpr_workgroup_id_z 1\n.amdhsa_system_vgpr_workitem_id 2\n"
               ".amdhsa_workgroup_processor_mode 0\n.amdhsa_next_free_sgpr 0\n"
               ".amdhsa_next_free_vgpr %u\n.amdhsa_group_segment_fixed_size %u\n.amdhsa_wavefront_size32 %d\n"
               ".amdhsa_float_round_mode_32 %u\n.amdhsa_float_round_mode_16_64 %u\n"
               ".amdhsa_float_denorm_mode_32 %u\n.amdhsa_float_denorm_mode_16_64 %u\n"
               ".amdhsa_dx10_clamp %u\n.amdhsa_ieee_mode %u\n.amdhsa_fp16_overflow %u\n.end_amdhsa_kernel\n",
               kernels[_i].vgprs, kernels[_i].lds_bytes, kernels[_i].wave_size == 32, mode & 3, mode >> 2 & 3,
               mode >> 4 & 3, mode >> 6 & 3, mode >> 8 & 1, mode >> 9 & 1, mode >> 23);
    expect_shell(0, "",
                 "llvm-mc -triple amdgcn-amd-amdhsa -mcpu=%s -mattr=+wavefrontsize%u -filetype=obj theirs.s "
                 "-o theirs.o",
                 kernels[_i].chip, kernels[_i].wave_size);
    expect_shell(
        0, "",
        "for who in ours theirs; do llvm-objcopy --dump-section .rodata=$who.kd $who.o $who.copy; "
        "llvm-readelf -h $who.o | grep -E 'Flags|OS/ABI|Machine' >$who.header; done; "
        "diff ours.header theirs.header && cmp -n 16 ours.kd theirs.kd && cmp -i 24 ours.kd theirs.kd");
}

START_TEST(llvm_reads_the_code_and_the_metadata) {
    write_code_object(1);
    expect_shell(0, "v_mov_b32_e32 v1, 0x12345678", "llvm-objdump --disassemble-symbols=guest ours.o");
    expect_shell(1, "", "llvm-readelf --all ours.o 2>&1 >all.txt | grep .");
    expect_shell(0, "", "grep -E 'OBJECT +GLOBAL +PROTECTED +[0-9]+ guest.kd' all.txt");
    expect_shell(0, "", "grep -E 'amdhsa.target: +amdgcn-amd-amdhsa--gfx1031' all.txt");
    expect_shell(0, "",
                 "grep '.group_segment_fixed_size: 65536' all.txt && grep '.wavefront_size: 64' all.txt");
    expect_shell(1, "", "grep -i invalid all.txt");
}

START_TEST(the_kernels_driver_names_the_silicon) {
    write_file("nodes/0/properties", "gfx_target_version 0\nvendor_id 0\nlocation_id 0\ndomain 0\n");
    write_file("nodes/1/properties",
               "gfx_target_version 100303\nvendor_id 4098\nlocation_id 1024\ndomain 0\n");
    write_file("nodes/2/properties",
               "gfx_target_version 90010\nvendor_id 4098\nlocation_id 1288\ndomain 0\n");
    char chip[16];
    ck_assert(hip_find_silicon("nodes", &(hip_properties){.pci_bus = 4}, chip, sizeof chip));
    ck_assert_str_eq(chip, "gfx1033");
    ck_assert(hip_find_silicon("nodes", &(hip_properties){.pci_bus = 5, .pci_device = 1}, chip, sizeof chip));
    ck_assert_str_eq(chip, "gfx90a");
    ck_assert(!hip_find_silicon("nodes", &(hip_properties){.pci_bus = 0}, chip, sizeof chip));
    ck_assert(
        !hip_find_silicon("nodes", &(hip_properties){.pci_domain = 1, .pci_bus = 4}, chip, sizeof chip));
}

/* The stand-in leaves litter in registers and LDS, and puts the memory across a 4 GiB line. */
START_TEST(cases_pass_through_the_stand_in) {
    expect_shell(0, "hardware",
                 STAND_IN RUN_AMD
                 "--filter 'gfx1036/ds_*' --filter 'gfx1036/v_min*' --filter 'gfx1036/s_*saveexec*' "
                 "--filter 'kernels/*' --filter 'gfx1030/image_store*' --filter 'gfx1030/global_atomic_s*'");
    expect_shell(0, "4 passed",
                 STAND_IN "export STAND_IN_CHIP=gfx1013:xnack-; " RUN_AMD
                          "--filter 'handshake/gfx1013-wave64/*'");
}

START_TEST(the_stand_in_is_never_hardware) {
    write_marked_cases();
    expect_shell(0, "with origin model", STAND_IN "wavecheck record cases.json --out new.json");
    expect_shell(1, "", "grep -E 'hardware|\"chip\"' new.json");
    expect_shell(2, "--chip and --driver are for", STAND_IN "wavecheck record cases.json --chip gfx1033");
}

static const struct {
    const char *filter, *reason;
} declined[] = {
    {"handshake/gfx1013-wave64/vgprs", "gfx1033 does not run gfx1013 code as written"},
    {"gfx1030/ds_append.gds", "gives a kernel no GDS"},
    {"gfx1030/scratch_load_dword*", "gives a kernel no scratch memory"},
    {"gfx1030/global_load_dwordx2.wild", "reaches outside its memory"},
};

START_TEST(what_the_chip_cannot_safely_run_is_declined) {
    expect_shell(1, declined[_i].reason, STAND_IN RUN_AMD "--filter '%s'", declined[_i].filter);
}

START_TEST(a_result_that_is_an_address_is_declined) {
    write_file(
        "pc.json",
        "{\"format\": 1, \"name\": \"pc\", \"isa\": \"gfx1030\", \"wave\": 32, \"words\": \"be801f00\","
        "\"inputs\": [\"s0\"], \"outputs\": [\"s0\"], \"runs\": [{\"rows\": [\"0\"]}]}");
    expect_shell(3, "depend on where its code or memory lies", STAND_IN "wavecheck record pc.json");
}

START_TEST(without_a_gpu_it_says_what_is_missing) {
    write_marked_cases();
    expect_shell(3, "HIP finds no AMD GPU", STAND_IN "export STAND_IN_CHIP=none; " RUN_AMD "cases.json");
    expect_shell(3, "is a gfx1100", STAND_IN "export STAND_IN_CHIP=gfx1100; wavecheck record cases.json");
    expect_shell(3, "no AMD GPU matches \"navi\"", STAND_IN RUN_AMD "cases.json --device navi");
}

Suite *test_suite(void) {
    Suite *suite = suite_create("amd");
    TCase *tests = shell_tests(suite, "amd");
    tcase_add_loop_test(tests, the_descriptor_is_the_one_that_llvm_writes, 0, COUNT_OF(kernels));
    tcase_add_test(tests, llvm_reads_the_code_and_the_metadata);
    tcase_add_test(tests, the_kernels_driver_names_the_silicon);
    tcase_add_test(tests, cases_pass_through_the_stand_in);
    tcase_add_test(tests, the_stand_in_is_never_hardware);
    tcase_add_loop_test(tests, what_the_chip_cannot_safely_run_is_declined, 0, COUNT_OF(declined));
    tcase_add_test(tests, a_result_that_is_an_address_is_declined);
    tcase_add_test(tests, without_a_gpu_it_says_what_is_missing);
    return suite;
}
