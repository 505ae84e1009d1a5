#!/bin/bash
# Usage: bench/sweep.sh BUILD
# Times sweeps, with the model and the comparison: a sample on lavapipe, and a whole domain on a GPU.
# shellcheck source=bench/common.sh
. bench/common.sh

amber=14.5 # million values a second, at best, on the same driver and two cores
samples=$((1 << 28))

measure "${cold[@]}" "${two_cores[@]}" "$wavecheck" sweep v_min_f32 --samples $samples
rate=$(calculate "$samples / $seconds / 1e6")
verdict "sweep of v_min_f32, million values a second" "$rate" '>=' 60 "$(calculate "int($rate / $amber * 10) / 10") times Amber's best"
long=$megabytes
measure "${cold[@]}" "${two_cores[@]}" "$wavecheck" sweep v_min_f32 --samples $((samples / 16))
verdict "sweep: memory for 16 times the values" "$(calculate "$long / $megabytes")" '<=' 1.1 "$long MiB against $megabytes MiB"

if "$wavecheck" devices | grep -q 'on a GPU'; then
    measure "$wavecheck" sweep v_sqrt_f32
    verdict "all 2^32 inputs of v_sqrt_f32, seconds" "$seconds" '<=' 10 "$(head -n 1 "$scratch/output")"
else
    skipped "all 2^32 inputs of v_sqrt_f32" "there is no GPU"
fi
