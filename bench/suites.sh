#!/bin/bash
# Usage: bench/suites.sh BUILD
# Times the shipped suites on lavapipe: cold, warm, and with a pipeline for each case on one thread.
# shellcheck source=bench/common.sh
. bench/common.sh

measure "${cold[@]}" "${two_cores[@]}" "$wavecheck" run
packed=$seconds
verdict "cold run, seconds" "$packed" '<=' 90 "$(tail -n 1 "$scratch/output")"
verdict "cold run, GiB of the largest process" "$(calculate "$megabytes / 1024")" '<=' 1

for _ in fill use; do
    measure env "XDG_CACHE_HOME=$scratch/warm" "${two_cores[@]}" "$wavecheck" run
done
verdict "warm run, seconds" "$seconds" '<=' 10

forget
measure "${cold[@]}" "${two_cores[@]}" "$wavecheck" run --no-pack --jobs 1
verdict "cold run: times faster than --no-pack --jobs 1" "$(calculate "$seconds / $packed")" '>=' 3 \
    "$packed s against $seconds s"
