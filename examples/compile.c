/* Recompiles a small shader and writes its SPIR-V to standard output.
 *
 *   cc compile.c $(pkg-config --cflags --libs wavecheck) -o compile && ./compile >shader.spv */
#include <stdio.h>
#include <wavecheck.h>

static const uint32_t code[] = {
    0xe0302000, 0x80000100, /* buffer_load_dword v1, v0, s[0:3], 0 idxen */
    0xbf8c3f70,             /* s_waitcnt vmcnt(0) */
    0x1e0202f2,             /* v_min_f32 v1, 1.0, v1 */
    0xe0702000, 0x80000100, /* buffer_store_dword v1, v0, s[0:3], 0 idxen */
    0xbf810000,             /* s_endpgm */
};

int main(void) {
    wc_options options = wc_default_options();
    options.guest.code = code;
    options.guest.code_words = sizeof code / sizeof *code;

    /* s[0:3] describes 64 dwords at the start of guest memory. */
    options.guest.user_sgpr_count = 4;
    options.guest.user_sgprs[0] = 0;          /* address */
    options.guest.user_sgprs[1] = 4 << 16;    /* stride */
    options.guest.user_sgprs[2] = 64;         /* records */
    options.guest.user_sgprs[3] = 0x01016fac; /* 32-bit floats */

    wc_shader shader;
    wc_status status = wc_compile(&options, &shader);
    if (status == WC_OK)
        fwrite(shader.spirv, sizeof *shader.spirv, shader.spirv_words, stdout);
    else
        fprintf(stderr, "%s\n", shader.error);
    wc_shader_free(&shader);
    return status != WC_OK;
}
