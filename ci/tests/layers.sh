#!/bin/sh
# Shows that with-layers.sh can fail.
. ci/tests/expect.sh

program=$scratch/wrong_vulkan
cc ci/tests/wrong_vulkan.c -lvulkan -o "$program"

expect 0 '' ci/with-layers.sh "$program"
expect 1 'VUID-VkApplicationInfo-sType' ci/with-layers.sh sh -c "'$program' wrong; '$program'"
expect 1 'never loaded' ci/with-layers.sh true
expect 3 '' ci/with-layers.sh sh -c "'$program'; exit 3"
