# shellcheck shell=sh
# What the shell tests share: a scratch folder, and a check on a command's status and output.
set -eu

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# expect STATUS PATTERN COMMAND...; the output stays in $scratch/output.
expect() {
    wanted=$1 pattern=$2
    shift 2
    status=0
    "$@" >"$scratch/output" 2>&1 || status=$?
    if [ "$status" != "$wanted" ] || { [ -n "$pattern" ] && ! grep -Eq -e "$pattern" "$scratch/output"; }; then
        tail -n 40 "$scratch/output" >&2
        echo "$0: '$*' exited $status; wanted $wanted, and output with /$pattern/" >&2
        exit 1
    fi
}
