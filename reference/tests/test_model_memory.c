/* The model's memory rules, on answers worked out from the manuals. */
#include "recompiler/tests/main.h"
#include "reference/tests/model_fixture.h"

#define LOAD_UNALIGNED                                \
    "buffer_load_dword v1, off, s[0:3], 0 offset:1\n" \
    "buffer_store_dword v1, off, s[0:3], 0 offset:8"

/* Each lane stores 1 at offset 4 of its own record, in a buffer of two 8-byte records. */
#define STORE_TO_RECORDS(last_word) \
    "s_mov_b32 s1, 0x80000\n"       \
    "s_mov_b32 s2, 2\n"             \
    "s_mov_b32 s3, " last_word "\n" \
    "v_mov_b32 v2, 1\n"             \
    "v_mov_b32 v3, 2\n"             \
    "buffer_store_dwordx2 v[2:3], v0, s[0:3], 0 idxen offset:4"

static const model_trial trials[] = {
    {"desktop RDNA2 reads the exact bytes", LOAD_UNALIGNED, .before = {0x33221100, 0x44},
     .after = {0x33221100, 0x44, 0x44332211}},
    {"the PS5 aligns down", LOAD_UNALIGNED, .isa = WC_GFX1013, .before = {0x33221100, 0x44},
     .after = {0x33221100, 0x44, 0x33221100}},
    {"a structured buffer checks index and offset", STORE_TO_RECORDS("0x01016fac"), .threads = 3,
     .after = {0, 1, 0, 1}},
    {"the second check is of the index alone", STORE_TO_RECORDS("0x11016fac"), .threads = 3,
     .after = {0, 1, 2, 1, 2}},
    {"the third check passes any index", STORE_TO_RECORDS("0x21016fac"), .threads = 3,
     .after = {0, 1, 2, 1, 2, 1, 2}},
    {"a descriptor with no format is unbound", STORE_TO_RECORDS("0x21000fac"), .threads = 3},
    {"a whole wave stops at the end of a raw buffer, which soffset brings nearer",
     "s_mov_b32 s2, 22\n"
     "v_lshlrev_b32 v1, 2, v0\n"
     "buffer_store_dword v0, v1, s[0:3], 4 offen",
     .threads = 32, .after = {0, 0, 1, 2, 3}},
    {"the highest lane's store stays", "buffer_store_dword v0, v1, s[0:3], 0 offen", .threads = 32,
     .after = {31}},
    {"outside guest memory a load gives 0 and a store is dropped",
     "v_mov_b32 v0, 28\n"
     "global_load_dwordx2 v[2:3], v0, s[0:1]\n"
     "global_store_dwordx2 v0, v[2:3], s[0:1] offset:-32\n"
     "global_store_dwordx2 v0, v[2:3], s[0:1] offset:-24",
     .before = {9, 9, 9, 9, 9, 9, 9, 5}, .after = {0, 5, 0, 9, 9, 9, 9, 5}, .leaves_memory = true},
    {"a flat address reaches the LDS and scratch through their apertures",
     "v_mov_b32 v2, 5\n"
     "ds_write_b32 v0, v2 offset:4\n"
     "s_mov_b64 s[6:7], src_shared_base\n"
     "v_mov_b32 v1, s7\n"
     "flat_load_dword v2, v[0:1] offset:4\n"
     "s_mov_b64 s[6:7], src_private_base\n"
     "v_mov_b32 v1, s7\n"
     "flat_store_dword v[0:1], v2 offset:4\n"
     "scratch_load_dwordx3 v[4:6], v0, off\n"
     "buffer_store_dwordx3 v[4:6], off, s[0:3], 0",
     .before = {9, 9, 9}, .after = {0, 5, 0}},
    {"a scalar load drops a dword that is partly out of range",
     "s_mov_b32 s2, 7\n"
     "s_buffer_load_dwordx2 s[6:7], s[0:3], 0\n"
     "v_mov_b32 v2, s6\n"
     "v_mov_b32 v3, s7\n"
     "global_store_dwordx2 v0, v[2:3], s[0:1] offset:8",
     .before = {1, 2, 9, 9}, .after = {1, 2, 1, 0}},
    {"a typed load converts, and a typed store rounds",
     "tbuffer_load_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_8_8_8_8_SNORM]\n"
     "buffer_store_dwordx4 v[0:3], off, s[0:3], 0 offset:4\n"
     "v_mov_b32 v3, 0.5\n"
     "tbuffer_store_format_xyzw v[0:3], off, s[0:3], 0 format:[BUF_FMT_2_10_10_10_UNORM] offset:20\n"
     "tbuffer_store_format_xyz v[1:3], off, s[0:3], 0 format:[BUF_FMT_10_11_11_FLOAT] offset:24",
     .before = {0x4000807f},
     .after = {0x4000807f, 0x3f800000, 0xbf800000, 0, 0x3f010204, 0x800003ff, 0x70000000}},
    {"GCN's addr64 has no range check",
     "s_mov_b32 s2, 0\n"
     "v_mov_b32 v0, 12\n"
     "buffer_store_dword v0, v[0:1], s[0:3], 0 addr64",
     .isa = WC_GFX700, .after = {0, 0, 0, 12}},
    {"GCN's M0 limits the LDS",
     "s_mov_b32 m0, 4\n"
     "v_mov_b32 v2, 5\n"
     "ds_write2_b32 v0, v2, v2 offset1:1\n"
     "s_mov_b32 m0, -1\n"
     "ds_read_b64 v[2:3], v0\n"
     "buffer_store_dwordx2 v[2:3], off, s[0:3], 0",
     .isa = WC_GFX700, .before = {9, 9}, .after = {5, 0}},
    {"an image store follows dst_sel backwards, and a load past the edge gives 0",
     "s_lshr_b32 s8, s0, 8\n"
     "s_mov_b32 s9, 0x43c00000\n"  /* 8_8_8_8_UINT, two texels wide */
     "s_mov_b32 s11, 0x90000f2e\n" /* 2D, BGRA */
     "v_mov_b32 v2, 1\n"
     "v_mov_b32 v3, 300\n"
     "image_store v[2:3], v[0:1], s[8:15] dmask:0x3 dim:SQ_RSRC_IMG_2D\n"
     "image_load v4, v[0:1], s[8:15] dmask:0x2 dim:SQ_RSRC_IMG_2D\n"
     "image_get_resinfo v5, v1, s[8:15] dmask:0x1 dim:SQ_RSRC_IMG_2D\n"
     "buffer_atomic_add v4, off, s[0:3], 0 offset:12\n"
     "buffer_store_dword v5, off, s[0:3], 0 offset:16",
     .threads = 3, .after = {0x0001ff00, 0x0001ff00, 0, 2 * 255, 2}},
    {"a tiled image is refused",
     "s_mov_b32 s9, 0x03c00000\n"
     "s_mov_b32 s11, 0x91b00fac\n"
     "image_load v4, v[0:1], s[8:15] dmask:0x1 dim:SQ_RSRC_IMG_2D",
     .status = MODEL_REFUSED, .complaint = "not linear"},
    {"a misaligned 64-bit atomic faults", "ds_add_u64 v0, v[2:3] offset:4", .status = MODEL_FAULTED,
     .complaint = "aligned"},
};

START_TEST(trial) {
    check_trial(&trials[_i]);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("model memory");
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, trial, 0, sizeof trials / sizeof *trials);
    suite_add_tcase(suite, tests);
    return suite;
}
