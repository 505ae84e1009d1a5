#!/bin/sh
# Usage: ci/actionlint.sh FOLDER WORKFLOW...
# Runs actionlint. Debian does not package it, so if it is not on the PATH, conda-forge's goes into FOLDER.
set -eu

folder=$1
shift
PATH=$PATH:$folder/bin
if ! command -v actionlint >/dev/null; then
    if ! command -v micromamba >/dev/null; then
        echo "Missing: actionlint. Put it on the PATH, or install micromamba, which can fetch it." >&2
        exit 1
    fi
    echo "Installing with micromamba, into $folder: actionlint"
    micromamba create --quiet --yes --prefix "$folder" --channel conda-forge actionlint
fi
exec actionlint "$@"
