#!/bin/sh
# Usage: ci/packages.sh check|install GROUP...
# Names the packages of those groups (see packages.txt) that are missing. `install` then installs them, on
# Debian and Ubuntu.
set -eu

action=$1
shift
groups=" $* "
table=$(dirname "$0")/packages.txt
CC=${CC:-cc}

# shellcheck disable=SC2086 # CC and CPPFLAGS are lists of words, and a file may be a pattern.
present() {
    case $1 in
    command) if [ "$2" = cc ]; then $CC --version; else command -v "$2"; fi ;;
    header) echo "#include <$2>" | $CC ${CPPFLAGS:-} -E - ;;
    library) test -e "$($CC -print-file-name="$2")" ;;
    file) for top in /usr/share /usr/local/share /usr/lib /etc; do ls $top/$2 && return; done ;;
    esac >/dev/null 2>&1
}

find_missing() {
    while read -r group package kind name; do
        case $groups in *" $group "*) present "$kind" "$name" || echo "$package" ;; esac
    done <"$table" | sort -u | paste -sd' '
}

stop() {
    echo "$*" >&2
    exit 1
}

missing=$(find_missing)
[ -n "$missing" ] || exit 0

command -v apt-get >/dev/null ||
    stop "Missing: $missing. Those are Debian's names; install this system's equivalents and try again."
[ "$action" = install ] ||
    stop "Missing: $missing. Install them with apt-get, or let 'make run' or 'make test' do it."

as_root=
if [ "$(id -u)" != 0 ]; then
    command -v sudo >/dev/null || stop "Missing: $missing. There is no sudo here; install them as root."
    as_root=sudo
fi

echo "Installing with ${as_root:+sudo }apt-get: $missing"
# One unreachable third-party source must not stop us; if ours is unreachable, the next line says so.
$as_root apt-get update -qq || true
# shellcheck disable=SC2086
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y -o Dpkg::Use-Pty=0 --no-install-recommends $missing

missing=$(find_missing)
[ -z "$missing" ] || stop "Still missing after installing: $missing"
