#!/bin/sh
# Usage: ci/tests/install.sh WAVECHECK
# Installs from the tarball and from a git clone, deletes the sources, and uses what was installed.
. ci/tests/expect.sh

unset MAKEFLAGS MAKELEVEL
top=$PWD
built=$(realpath "$1")

# install_from SOURCES MAKE-ARGUMENT...
install_from() {
    sources=$1
    shift
    expect 0 '' make -s -C "$sources" -j"$(nproc)" CFLAGS=-O0 install "$@"
    rm -rf "$sources"
}

use_command() {
    "$built" list >"$scratch/shipped"
    expect 0 '' test "$(wc -l <"$scratch/shipped")" = "$("$1/bin/wavecheck" list | wc -l)"
    ln -sf "$1/bin/wavecheck" linked
    expect 0 '^[1-9][0-9]* passed, 0 failed' ./linked run --filter '*v_min_f32*' --out out
    expect 0 '"hardware": ?[1-9]' cat out/results.json
    expect 0 'schema\.json' ls "$1/share/wavecheck"
    expect 0 '--baseline' groff -man -ww -Tascii -P-cbou "$1/share/man/man1/wavecheck.1"
    cp "$scratch/output" manual
    expect 1 '' grep 'warning:' manual
    expect 0 '' grep -x ' *NO_COLOR' manual
}

use_library() {
    nm -g --defined-only --format=just-symbols "$1/lib/libwavecheck.a" | grep -v -e '^$' -e ':$' >symbols
    expect 0 '' grep -x wc_compile symbols
    expect 1 '' grep -v '^wc_' symbols
    # pkg-config escapes the spaces in a path, for a shell to read.
    flags=$(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --cflags --libs wavecheck)
    expect 0 '' sh -c "cc -Wall -Werror compile.c $flags -o compile && ./compile >shader.spv"
    expect 0 '' spirv-val --target-env vulkan1.1 shader.spv
    expect 0 '' sh -c "cc -shared -fPIC -Wl,-z,defs,-z,text compile.c $flags -o compile.so"
    expect 0 '' sh -c "cc -Wall -Werror adapter*.c $flags -lvulkan -o adapter"
    expect 0 '^[1-9][0-9]* passed, 0 failed' "$1/bin/wavecheck" run --backend exec:./adapter --filter 'handshake/*/vgprs'
}

use() (
    mkdir -p "$scratch/elsewhere"
    cd "$scratch/elsewhere"
    cp "$top"/examples/* .
    use_command "$1"
    use_library "$1"
)

expect 0 '' make dist BUILD="$scratch"
mkdir "$scratch/unpacked"
tar -xzf "$scratch"/wavecheck-*.tar.gz -C "$scratch/unpacked" --strip-components=1
install_from "$scratch/unpacked" PREFIX="$scratch/my café"
use "$scratch/my café"

# The clone is of the working tree as git would commit it, so this also works outside a checkout.
expect 0 '' git init --bare "$scratch/origin"
expect 0 '' git --git-dir="$scratch/origin" --work-tree=. add --all
expect 0 '' git --git-dir="$scratch/origin" --work-tree=. -c user.name=test -c user.email=test@localhost \
    -c commit.gpgsign=false commit --no-verify --message=test
expect 0 '' git clone "$scratch/origin" "$scratch/clone"
install_from "$scratch/clone" DESTDIR="$scratch/stage" PREFIX=/usr
use "$scratch/stage/usr"

expect 0 '' make uninstall DESTDIR="$scratch/stage" PREFIX=/usr
expect 0 '' test -z "$(find "$scratch/stage" -type f)"

echo "The installed copies work."
