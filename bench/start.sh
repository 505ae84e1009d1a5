#!/bin/bash
# Usage: bench/start.sh BUILD
# Times one case from a cold start, against opening the device and running one tiny pipeline.
# shellcheck source=bench/common.sh
. bench/common.sh

median_milliseconds() {
    for _ in {1..15}; do
        forget
        local started=$EPOCHREALTIME
        "${cold[@]}" "${two_cores[@]}" "$@" >/dev/null || exit
        awk "BEGIN { printf \"%.1f\n\", ($EPOCHREALTIME - $started) * 1000 }"
    done | sort -n | sed -n 8p
}

least=$(median_milliseconds "$build/bench/tiny_pipeline")
one_file=$(median_milliseconds "$wavecheck" run cases/reported/alignbit-by-zero-returns-low-word.json)
one_name=$(median_milliseconds "$wavecheck" run --filter gfx1030/v_min_f32)
verdict "one case file against a bare pipeline" "$(calculate "$one_file / $least")" '<=' 1.5 "$one_file ms against $least ms"
verdict "one case by name against a bare pipeline" "$(calculate "$one_name / $least")" '<=' 1.5 "$one_name ms against $least ms"
