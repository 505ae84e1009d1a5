#!/bin/bash
# Usage: bench/shader.sh straight|branchy INSTRUCTIONS
# Prints a gfx1030 wave64 shader of about that length. s[0:3] describes its input and s[4:7] its output.
# Each instruction reads the result before it and another register, so none is dead and none cancels out.
set -eu

kind=$1 length=$2
state=1 written=0 last=9

draw() {
    state=$(((state * 1103515245 + 12345) % 2147483648))
    drawn=$((state / 65536 % $1))
}

say() {
    printf '%s\n' "$@"
    written=$((written + $#))
}

binary=(v_add_f32 v_sub_f32 v_mul_f32 v_min_f32 v_max_f32 v_add_nc_u32 v_sub_nc_u32 v_xor_b32 v_or_b32 v_lshlrev_b32)
unary=(v_not_b32 v_cvt_f32_u32)
ternary=(v_fma_f32 v_add3_u32)

arithmetic() {
    local count next other
    for ((count = $1; count > 0; count--)); do
        next=$((2 + (last - 1) % 8))
        draw 7
        other=$((2 + (last - 1 + drawn) % 8))
        draw 14
        if ((drawn < 10)); then
            say "${binary[drawn]} v$next, v$last, v$other"
        elif ((drawn < 12)); then
            say "${unary[drawn - 10]} v$next, v$last"
        else
            say "${ternary[drawn - 12]} v$next, v$last, v$other, v$next"
        fi
        last=$next
    done
}

load() {
    say "v_and_b32 v10, 0x3fc, v$last" "buffer_load_dword v11, v10, s[0:3], 0 offen" "s_waitcnt vmcnt(0)" \
        "v_xor_b32 v$last, v11, v$last"
}

# A branch by lanes, a branch by the wave, or a loop, round a load and some arithmetic.
block() {
    local label=.L$written shape
    draw 3
    shape=$drawn
    case $shape in
    0) say "v_cmp_lt_u32 vcc, v0, v$last" "s_and_saveexec_b64 s[10:11], vcc" "s_cbranch_execz $label" ;;
    1) say "v_readfirstlane_b32 s12, v$last" "s_bitcmp1_b32 s12, 3" "s_cbranch_scc1 $label" ;;
    2) say "s_mov_b32 s12, 3" "$label:" ;;
    esac
    load
    arithmetic 8
    case $shape in
    0) say "$label:" "s_mov_b64 exec, s[10:11]" ;;
    1) say "$label:" ;;
    2) say "buffer_store_dword v$last, v1, s[4:7], 0 offen" "s_sub_u32 s12, s12, 1" "s_cbranch_scc0 $label" ;;
    esac
    written=$((written - 1)) # the label
}

say "v_lshlrev_b32 v1, 5, v0" "buffer_load_dwordx4 v[2:5], v1, s[0:3], 0 offen" \
    "buffer_load_dwordx4 v[6:9], v1, s[0:3], 0 offen offset:16" "s_waitcnt vmcnt(0)"
while ((written < length)); do
    [[ $kind == straight ]] || block
    arithmetic 4
done
say "buffer_store_dwordx4 v[2:5], v1, s[4:7], 0 offen" "buffer_store_dwordx4 v[6:9], v1, s[4:7], 0 offen offset:16" s_endpgm
