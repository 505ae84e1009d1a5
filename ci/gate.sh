#!/bin/sh
# Usage: ci/gate.sh BUILD
# Holds lavapipe and SwiftShader to their baselines, and sets them side by side in BUILD/gate/report.html.
set -eu

build=$1
status=0

gate() {
    rm -rf "$build/gate/$1"
    ci/driver.sh "$1" "$build/wavecheck" run --baseline "results/$2/baseline.json" --out "$build/gate/$1" ||
        status=$?
}

gate lavapipe lavapipe-22.3
gate swiftshader swiftshader
"$build/wavecheck" report "$build/gate/lavapipe" "$build/gate/swiftshader" --out "$build/gate" || status=$?
exit "$status"
