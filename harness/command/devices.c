#include "harness/backend/vulkan.h"
#include "harness/command/command.h"

#include <stdlib.h>
#include <vulkan/vulkan.h>

static void print_features(uint32_t features) {
    static const struct {
        wc_feature bit;
        const char *name;
    } names[] = {
        {WC_FEATURE_FLOAT16, "Float16"},
        {WC_FEATURE_FLOAT64, "Float64"},
        {WC_FEATURE_INT64, "Int64"},
        {WC_FEATURE_BUFFER_INT64_ATOMICS, "Int64Atomics"},
        {WC_FEATURE_ROUND_NEAREST_F32, "RoundingModeRTE"},
        {WC_FEATURE_ROUND_TO_ZERO_F32, "RoundingModeRTZ"},
        {WC_FEATURE_FLUSH_DENORMALS_F32, "DenormFlushToZero"},
        {WC_FEATURE_KEEP_DENORMALS_F32, "DenormPreserve"},
        {WC_FEATURE_KEEP_ZERO_INF_NAN_F32, "SignedZeroInfNanPreserve"},
    };
    printf("   features   %s", features ? "" : " none");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (features & names[i].bit)
            printf(" %s", names[i].name);
    printf("\n");
}

static void print_device(size_t index, const backend_identity *device, bool is_default) {
    const wc_profile *profile = &device->profile;
    printf("%zu: %s%s\n", index, device->device, is_default ? "  (default)" : "");
    printf("   driver      %s, Vulkan %u.%u, on a %s\n", device->driver,
           VK_API_VERSION_MAJOR(device->api_version), VK_API_VERSION_MINOR(device->api_version),
           device->is_gpu ? "GPU" : "CPU");
    printf("   subgroups   of %u, %s\n",
           profile->subgroup_size ? profile->subgroup_size : device->subgroup_size,
           profile->subgroup_size ? "pinned" : "as reported; not relied on");
    printf("   workgroups  of up to %u threads and %u KiB\n", profile->max_threads,
           profile->shared_bytes / 1024);
    print_features(profile->features);
}

static int devices_main(int argc, char **argv) {
    if (parse_arguments(&devices_command, (command_option[]){{0}}, argc, argv).count)
        return usage_error(&devices_command, "it takes no arguments");
    backend_identity *devices;
    size_t count, default_index;
    diagnostic error;
    if (!vulkan_list_devices(&devices, &count, &default_index, &error))
        return error_report(&error);
    for (size_t i = 0; i < count; i++)
        print_device(i, &devices[i], i == default_index);
    free(devices);
    return EXIT_AS_EXPECTED;
}

const command_info devices_command = {
    .name = "devices",
    .usage = "",
    .summary = "List the Vulkan devices",
    .description =
        "The default is a GPU where there is one, else lavapipe. VK_DRIVER_FILES selects drivers.\n",
    .examples = "wavecheck devices\n",
    .main = devices_main,
};
