#!/bin/sh
# Usage: ci/with-layers.sh COMMAND...
# Runs a command under the Khronos validation layers, and fails if they say anything or never load.
set -eu

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# Each worker opens the log anew, which would empty a plain file, so the log is a pipe. Notes are asked for
# because the one that announces the layer proves that it was there.
mkfifo "$folder/pipe"
cat "$folder/pipe" >"$folder/log" &
exec 3>"$folder/pipe"
cat >"$folder/vk_layer_settings.txt" <<SETTINGS
khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG
khronos_validation.log_filename = $folder/pipe
khronos_validation.report_flags = error,warn,perf,info
khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
khronos_validation.disables = VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT
SETTINGS

status=0
VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LAYER_SETTINGS_PATH=$folder/vk_layer_settings.txt \
    "$@" 3>&- || status=$?
exec 3>&-
wait

if ! grep -q 'Validation Layer Active' "$folder/log"; then
    echo "$0: the validation layers never loaded" >&2
    exit 1
fi
if grep -E -A3 -m20 'Validation (Error|Warning|Performance Warning)' "$folder/log" >&2; then
    echo "$0: the validation layers were not silent" >&2
    exit 1
fi
exit "$status"
