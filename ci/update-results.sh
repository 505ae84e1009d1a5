#!/bin/sh
# Usage: ci/update-results.sh WAVECHECK NAME [OPTION...]
# Makes results/NAME/ anew: the baseline of the exact path, and the profile. Choose the device as usual, with
# --device or VK_DRIVER_FILES.
set -eu

wavecheck=$1 folder=results/$2
shift 2
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

"$wavecheck" qualify --out "$out" "$@" || test $? = 1
"$wavecheck" report "$out" --baseline "$folder/baseline.json" --update-baseline
cp "$out/profile.json" "$folder"
