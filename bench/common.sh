# shellcheck shell=bash
# What the benchmarks share. Each is run as `bench/NAME.sh BUILD`, and prints one line for each target.
set -euo pipefail
export LC_ALL=C

build=$1
# shellcheck disable=SC2034 # for the scripts that include this
wavecheck=$build/wavecheck
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

calculate() {
    awk "BEGIN { printf \"%.6g\", $1 }"
}

# verdict WHAT FIGURE '<='|'>=' TARGET DETAILS
verdict() {
    local word=MISSED
    [[ $(calculate "($2 $3 $4)") == 0 ]] || word=met
    printf '%-6s %-52s %9.3g %s %-5s %s\n' "$word" "$1" "$2" "$3" "$4" "${5:-}"
}

skipped() {
    printf '%-6s %-52s %s\n' - "$1" "$2"
}

# Sets `seconds`, and `megabytes` to the peak of the largest process. A command that fails has no time.
measure() {
    if ! command time --format '%e %M' --output "$scratch/time" "$@" >"$scratch/output" 2>&1; then
        tail "$scratch/output" >&2
        echo "$0: this failed: $*" >&2
        exit 1
    fi
    local kilobytes
    # shellcheck disable=SC2034
    read -r seconds kilobytes <"$scratch/time"
    # shellcheck disable=SC2034
    megabytes=$((kilobytes / 1024))
}

# Runs a command with no cache of wavecheck's and none of the driver's.
# shellcheck disable=SC2034
cold=(env MESA_SHADER_CACHE_DISABLE=true __GL_SHADER_DISK_CACHE=0 "XDG_CACHE_HOME=$scratch/cold")
forget() {
    rm -rf "$scratch/cold"
}

# The targets for lavapipe are stated for two cores.
# shellcheck disable=SC2034
two_cores=(taskset --cpu-list "$(awk -F '[-,\t]' '/^Cpus_allowed_list/ { print $2 "," $2 + 1 }' /proc/self/status)"
    ci/driver.sh lavapipe)
