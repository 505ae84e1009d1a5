/* Finding and opening a Vulkan device. */
#ifndef HARNESS_BACKEND_VULKAN_DEVICE_H
#define HARNESS_BACKEND_VULKAN_DEVICE_H

#include "harness/backend/backend.h"

#include <vulkan/vulkan.h>

typedef struct vulkan_device {
    VkInstance instance;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    backend_identity identity;
    uint32_t queue_family;
    bool has_timestamps;
    bool subgroup_size_varies; /* so the profile's size must be asked for in each pipeline */
    const char *extensions[8];
    uint32_t extension_count;
    VkDevice handle;
    VkQueue queue;
} vulkan_device;

/* `choice` is as for --device. Needs vulkan_device_close either way. */
bool vulkan_device_open(vulkan_device *device, const char *choice, diagnostic *error);
void vulkan_device_close(vulkan_device *device);

const char *vulkan_result_name(VkResult result);

#endif
