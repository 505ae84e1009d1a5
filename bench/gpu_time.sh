#!/bin/bash
# Usage: bench/gpu_time.sh BUILD
# Times exact code on the GPU, with a profile made on the spot, against inexact code and the usual emulation.
# shellcheck source=bench/common.sh
. bench/common.sh

if ! "$wavecheck" devices | grep -q 'on a GPU'; then
    skipped "GPU time of exact code" "there is no GPU; $build/bench/gpu_time runs on any device"
    exit
fi
measure "$build/bench/gpu_time"

# report SHADER WHAT TARGET
report() {
    local baseline profiled unprofiled ratio
    read -r _ baseline profiled unprofiled ratio _ < <(grep "^$1 " "$scratch/output")
    verdict "$2" "$ratio" '<=' "$3" "$profiled ms against $baseline ms; $unprofiled ms with no profile"
}
report ordinary "exact ALU mix against --lowering host" 2
report min-max "exact min and max against classify and select" 0.5
