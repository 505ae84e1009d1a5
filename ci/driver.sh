#!/bin/sh
# Usage: ci/driver.sh lavapipe|swiftshader COMMAND...
# Runs a command with that Vulkan driver as the only one.
set -eu

driver=$1
shift
case $driver in
lavapipe) manifests="/usr/share/vulkan/icd.d/lvp_icd.$(uname -m).json /usr/share/vulkan/icd.d/lvp_icd.json" ;;
swiftshader) manifests=/usr/lib/chromium/vk_swiftshader_icd.json ;;
*)
    echo "$0: no driver is called '$driver'; there are lavapipe and swiftshader" >&2
    exit 2
    ;;
esac

for manifest in $manifests; do
    # Loaders before 1.3.207 know only the second name.
    [ ! -f "$manifest" ] || VK_DRIVER_FILES=$manifest VK_ICD_FILENAMES=$manifest exec "$@"
done
echo "$0: $driver is not installed: looked for $manifests" >&2
exit 3
