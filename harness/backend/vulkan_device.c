#include "harness/backend/vulkan_device.h"

#include "harness/backend/vulkan.h"
#include "harness/support/memory.h"
#include "harness/support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_DEVICES = 32, MOST_QUEUE_FAMILIES = 32, WIDEST_WAVE = 64 };

const char *vulkan_result_name(VkResult result) {
    switch (result) {
    case VK_TIMEOUT: return "VK_TIMEOUT";
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "VK_ERROR_OUT_OF_HOST_MEMORY";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "VK_ERROR_OUT_OF_DEVICE_MEMORY";
    case VK_ERROR_INITIALIZATION_FAILED: return "VK_ERROR_INITIALIZATION_FAILED";
    case VK_ERROR_DEVICE_LOST: return "VK_ERROR_DEVICE_LOST";
    case VK_ERROR_LAYER_NOT_PRESENT: return "VK_ERROR_LAYER_NOT_PRESENT";
    case VK_ERROR_FEATURE_NOT_PRESENT: return "VK_ERROR_FEATURE_NOT_PRESENT";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "VK_ERROR_INCOMPATIBLE_DRIVER";
    default: return "an error of Vulkan's";
    }
}

/* The features that the backend turns on where it can, linked for those extensions that the device has. */
typedef struct feature_chain {
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceShaderFloat16Int8Features half;
    VkPhysicalDeviceShaderAtomicInt64Features atomics;
    VkPhysicalDeviceSubgroupSizeControlFeaturesEXT subgroups;
} feature_chain;

static bool has_extension(const vulkan_device *device, const char *name) {
    for (uint32_t i = 0; i < device->extension_count; i++)
        if (strcmp(device->extensions[i], name) == 0)
            return true;
    return false;
}

static void link_if(const vulkan_device *device, const char *extension, void *head, void *link,
                    VkStructureType type) {
    if (extension && !has_extension(device, extension))
        return;
    VkBaseOutStructure start = {.sType = type};
    char *head_next = (char *)head + offsetof(VkBaseOutStructure, pNext);
    memcpy(&start.pNext, head_next, sizeof link);
    memcpy(link, &start, sizeof start);
    memcpy(head_next, &link, sizeof link);
}

static void find_extensions(vulkan_device *device) {
    static const char *const wanted[] = {
        VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME,     VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME,
        VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME,   VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME,
        VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, "VK_KHR_portability_subset",
    };
    uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(device->physical, NULL, &count, NULL);
    VkExtensionProperties *offered = allocate(count, sizeof *offered);
    vkEnumerateDeviceExtensionProperties(device->physical, NULL, &count, offered);
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        for (uint32_t j = 0; j < count && !has_extension(device, wanted[i]); j++)
            if (strcmp(offered[j].extensionName, wanted[i]) == 0)
                device->extensions[device->extension_count++] = wanted[i];
    free(offered);
}

static void query_features(const vulkan_device *device, feature_chain *chain) {
    *chain = (feature_chain){.core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    link_if(device, VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME, &chain->core, &chain->half,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES);
    link_if(device, VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME, &chain->core, &chain->atomics,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES);
    link_if(device, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, &chain->core, &chain->subgroups,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES_EXT);
    vkGetPhysicalDeviceFeatures2(device->physical, &chain->core);
    /* Nothing else, and so no robust buffer access: a module must keep within its buffers by itself. */
    const VkPhysicalDeviceFeatures *core = &chain->core.features;
    chain->core.features =
        (VkPhysicalDeviceFeatures){.shaderFloat64 = core->shaderFloat64, .shaderInt64 = core->shaderInt64};
}

static uint32_t feature_bits(const feature_chain *chain,
                             const VkPhysicalDeviceFloatControlsProperties *floats) {
    return (chain->half.shaderFloat16 ? WC_FEATURE_FLOAT16 : 0) |
           (chain->core.features.shaderFloat64 ? WC_FEATURE_FLOAT64 : 0) |
           (chain->core.features.shaderInt64 ? WC_FEATURE_INT64 : 0) |
           (chain->atomics.shaderBufferInt64Atomics ? WC_FEATURE_BUFFER_INT64_ATOMICS : 0) |
           (floats->shaderRoundingModeRTEFloat32 ? WC_FEATURE_ROUND_NEAREST_F32 : 0) |
           (floats->shaderRoundingModeRTZFloat32 ? WC_FEATURE_ROUND_TO_ZERO_F32 : 0) |
           (floats->shaderDenormFlushToZeroFloat32 ? WC_FEATURE_FLUSH_DENORMALS_F32 : 0) |
           (floats->shaderDenormPreserveFloat32 ? WC_FEATURE_KEEP_DENORMALS_F32 : 0) |
           (floats->shaderSignedZeroInfNanPreserveFloat32 ? WC_FEATURE_KEEP_ZERO_INF_NAN_F32 : 0);
}

/* The size that a device reports need not be the one that it runs, so the profile states only one that every
 * pipeline can pin. */
static void pin_subgroup_size(vulkan_device *device, const feature_chain *chain,
                              const VkPhysicalDeviceSubgroupProperties *subgroups,
                              const VkPhysicalDeviceSubgroupSizeControlPropertiesEXT *sizes) {
    VkSubgroupFeatureFlags needed =
        VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    if (!chain->subgroups.computeFullSubgroups || (subgroups->supportedOperations & needed) != needed ||
        !(subgroups->supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) || sizes->minSubgroupSize > WIDEST_WAVE)
        return;
    wc_profile *profile = &device->identity.profile;
    if (sizes->minSubgroupSize == sizes->maxSubgroupSize) {
        profile->subgroup_size = sizes->minSubgroupSize;
    } else if (chain->subgroups.subgroupSizeControl &&
               (sizes->requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT)) {
        device->subgroup_size_varies = true;
        profile->subgroup_size = MIN(sizes->maxSubgroupSize, WIDEST_WAVE);
        profile->max_threads =
            MIN(profile->max_threads, (uint64_t)sizes->maxComputeWorkgroupSubgroups * profile->subgroup_size);
    }
}

static void identify(vulkan_device *device, const VkPhysicalDeviceDriverProperties *driver) {
    const VkPhysicalDeviceProperties *properties = &device->properties;
    backend_identity *identity = &device->identity;
    *identity = (backend_identity){
        .kind = "vulkan",
        .vendor_id = properties->vendorID,
        .device_id = properties->deviceID,
        .driver_version = properties->driverVersion,
        .api_version = properties->apiVersion,
        .is_gpu = properties->deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU &&
                  properties->deviceType != VK_PHYSICAL_DEVICE_TYPE_OTHER,
        .profile = wc_portable_profile(),
    };
    memcpy(identity->pipeline_cache_uuid, properties->pipelineCacheUUID, VK_UUID_SIZE);
    snprintf(identity->device, sizeof identity->device, "%s", properties->deviceName);
    if (*driver->driverInfo)
        snprintf(identity->driver, sizeof identity->driver, "%.100s %.150s", driver->driverName,
                 driver->driverInfo);
    else
        snprintf(identity->driver, sizeof identity->driver, "%.100s %u.%u.%u",
                 *driver->driverName ? driver->driverName : "version",
                 VK_VERSION_MAJOR(properties->driverVersion), VK_VERSION_MINOR(properties->driverVersion),
                 VK_VERSION_PATCH(properties->driverVersion));
    identity->profile.max_threads =
        MIN(properties->limits.maxComputeWorkGroupInvocations, properties->limits.maxComputeWorkGroupSize[0]);
    identity->profile.shared_bytes = properties->limits.maxComputeSharedMemorySize;
}

static bool find_queue_family(vulkan_device *device) {
    VkQueueFamilyProperties families[MOST_QUEUE_FAMILIES];
    uint32_t count = MOST_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    for (device->queue_family = 0; device->queue_family < count; device->queue_family++) {
        device->has_timestamps = families[device->queue_family].timestampValidBits == 64;
        if (families[device->queue_family].queueFlags & VK_QUEUE_COMPUTE_BIT)
            return true;
    }
    return false;
}

/* False for a device that cannot be used. */
static bool examine(vulkan_device *device) {
    vkGetPhysicalDeviceProperties(device->physical, &device->properties);
    if (device->properties.apiVersion < VK_API_VERSION_1_1 || !find_queue_family(device))
        return false;
    find_extensions(device);
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    VkPhysicalDeviceSubgroupProperties subgroups = {0};
    VkPhysicalDeviceDriverProperties driver = {0};
    VkPhysicalDeviceFloatControlsProperties floats = {0};
    VkPhysicalDeviceSubgroupSizeControlPropertiesEXT sizes = {0};
    link_if(device, NULL, &all, &subgroups, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
    link_if(device, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME, &all, &driver,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    link_if(device, VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME, &all, &floats,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES);
    link_if(device, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME, &all, &sizes,
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES_EXT);
    vkGetPhysicalDeviceProperties2(device->physical, &all);
    feature_chain chain;
    query_features(device, &chain);
    identify(device, &driver);
    device->identity.subgroup_size = subgroups.subgroupSize;
    device->identity.profile.features = feature_bits(&chain, &floats);
    pin_subgroup_size(device, &chain, &subgroups, &sizes);
    return true;
}

typedef struct device_list {
    VkInstance instance;
    vulkan_device devices[MOST_DEVICES];
    size_t count;
} device_list;

static bool find_devices(device_list *list, diagnostic *error) {
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "wavecheck",
                                     .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkPhysicalDevice found[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    VkResult result = vkCreateInstance(&info, NULL, &list->instance);
    if (result == VK_SUCCESS)
        result = vkEnumeratePhysicalDevices(list->instance, &count, found);
    else
        list->instance = VK_NULL_HANDLE;
    for (uint32_t i = 0; result >= VK_SUCCESS && i < count; i++) {
        list->devices[list->count] = (vulkan_device){.instance = list->instance, .physical = found[i]};
        list->count += examine(&list->devices[list->count]);
    }
    return list->count > 0 ||
           fail_with(error, EXIT_UNCHECKED,
                     "no Vulkan 1.1 device (%s); install a driver, such as lavapipe from Mesa "
                     "(mesa-vulkan-drivers)",
                     result < VK_SUCCESS ? vulkan_result_name(result) : "the loader lists none");
}

static bool is_lavapipe(const vulkan_device *device) {
    return strstr(device->identity.device, "llvmpipe");
}

static int preference(const vulkan_device *device) {
    return device->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3
           : device->identity.is_gpu                                             ? 2
                                                                                 : is_lavapipe(device);
}

/* A number is an index where there is such a device, and else part of a name such as "4090". */
static bool is_chosen(const device_list *list, size_t index, const char *choice) {
    char *end;
    unsigned long number = strtoul(choice, &end, 10);
    if (!*end && number < MOST_DEVICES)
        return number == index;
    const vulkan_device *device = &list->devices[index];
    return strcasestr(device->identity.device, choice) ||
           (is_lavapipe(device) && strcasecmp(choice, "lavapipe") == 0);
}

/* list->count if none fits. */
static size_t choose(const device_list *list, const char *choice) {
    size_t best = list->count;
    for (size_t i = 0; i < list->count; i++)
        if ((!choice || is_chosen(list, i, choice)) &&
            (best == list->count || preference(&list->devices[i]) > preference(&list->devices[best])))
            best = i;
    return best;
}

static void close_list(device_list *list) {
    if (list->instance)
        vkDestroyInstance(list->instance, NULL);
    free(list);
}

bool vulkan_list_devices(backend_identity **devices, size_t *count, size_t *default_index,
                         diagnostic *error) {
    device_list *list = allocate(1, sizeof *list);
    bool found = find_devices(list, error);
    *devices = found ? allocate(list->count, sizeof **devices) : NULL;
    for (size_t i = 0; found && i < list->count; i++)
        (*devices)[i] = list->devices[i].identity;
    *count = list->count;
    *default_index = choose(list, NULL);
    close_list(list);
    return found;
}

static bool refuse_choice(const device_list *list, const char *choice, diagnostic *error) {
    text_buffer names = {0};
    for (size_t i = 0; i < list->count; i++)
        text_format(&names, "%s%zu: %s", i ? "; " : "", i, list->devices[i].identity.device);
    error_set(error, EXIT_UNCHECKED, "no Vulkan device matches \"%s\"; the devices are %s", choice,
              text_string(&names));
    text_free(&names);
    return false;
}

static bool create_device(vulkan_device *device, diagnostic *error) {
    feature_chain chain;
    query_features(device, &chain);
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = device->queue_family, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &chain.core,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = device->extension_count,
                               .ppEnabledExtensionNames = device->extensions};
    VkDevice handle;
    VkResult result = vkCreateDevice(device->physical, &info, NULL, &handle);
    if (result != VK_SUCCESS)
        return fail_with(error, EXIT_UNCHECKED, "cannot open %s: %s", device->identity.device,
                         vulkan_result_name(result));
    device->handle = handle;
    vkGetDeviceQueue(handle, device->queue_family, 0, &device->queue);
    return true;
}

bool vulkan_device_open(vulkan_device *device, const char *choice, diagnostic *error) {
    *device = (vulkan_device){0};
    device_list *list = allocate(1, sizeof *list);
    bool found = find_devices(list, error) &&
                 (choose(list, choice) < list->count || refuse_choice(list, choice, error));
    if (found) {
        *device = list->devices[choose(list, choice)];
        list->instance = VK_NULL_HANDLE;
    }
    close_list(list);
    return found && create_device(device, error);
}

void vulkan_device_close(vulkan_device *device) {
    if (device->handle)
        vkDestroyDevice(device->handle, NULL);
    if (device->instance)
        vkDestroyInstance(device->instance, NULL);
}
