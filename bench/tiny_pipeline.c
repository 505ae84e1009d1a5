/* The least that any harness must do for one case: open the device, and run one tiny pipeline on it. */
#include "examples/adapter_vulkan.h"

#include <stdlib.h>

int main(void) {
    /* v_lshlrev_b32 v1, 2, v0; buffer_store_dword v0, v1, s[0:3], 0 offen */
    static const uint32_t code[] = {0x34020082, 0xe0701000, 0x80000001};
    enum { LANES = 64, RAW_BUFFER = 0x31016fac };
    uint32_t memory[LANES] = {0};

    gpu device = gpu_open();
    wc_options options = wc_default_options();
    options.profile = device.profile;
    options.guest.code = code;
    options.guest.code_words = sizeof code / sizeof *code;
    options.guest.user_sgpr_count = 4;
    options.guest.user_sgprs[2] = sizeof memory;
    options.guest.user_sgprs[3] = RAW_BUFFER;
    wc_shader shader;
    bool ran = wc_compile(&options, &shader) == WC_OK && gpu_run(&device, &shader, 1, memory, LANES) == 0;
    wc_shader_free(&shader);
    gpu_close(&device);
    return ran && memory[LANES - 1] == LANES - 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
