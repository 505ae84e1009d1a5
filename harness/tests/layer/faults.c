/* A Vulkan layer that misbehaves on cue. It also logs modules and pipeline caches on standard error, gives
 * caches some contents, and with $FAULTS_DISCRETE calls the device a discrete GPU. One device at a time. */
#include "harness/tests/layer/cues.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vk_layer.h>

static PFN_vkGetInstanceProcAddr next_instance_function;
static PFN_vkGetDeviceProcAddr next_device_function;
static PFN_vkGetPhysicalDeviceProperties next_properties;
static VkDevice the_device;
static unsigned cues; /* of the last module */
static unsigned dispatches;

#define NEXT(name) ((PFN_##name)next_device_function(the_device, #name))

static bool cued(fault_cue cue) {
    return cues >> (cue - CUE_LOSE_DEVICE) & 1;
}

/* The loader hands each layer the next one in a structure that the layer must advance, const or not. */
static void *find_link(const void *chain, VkStructureType type) {
    union {
        const void *given;
        VkLayerInstanceCreateInfo *link;
    } next = {chain};
    while (next.link->sType != type || next.link->function != VK_LAYER_LINK_INFO)
        next.given = next.link->pNext;
    return next.link;
}

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                VkInstance *instance) {
    VkLayerInstanceCreateInfo *link = find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    next_instance_function = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result =
        ((PFN_vkCreateInstance)next_instance_function(NULL, "vkCreateInstance"))(info, allocator, instance);
    if (result == VK_SUCCESS)
        next_properties = (PFN_vkGetPhysicalDeviceProperties)next_instance_function(
            *instance, "vkGetPhysicalDeviceProperties");
    return result;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *device) {
    VkLayerDeviceCreateInfo *link = find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    PFN_vkCreateDevice create =
        (PFN_vkCreateDevice)link->u.pLayerInfo->pfnNextGetInstanceProcAddr(NULL, "vkCreateDevice");
    next_device_function = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    VkResult result = create(physical, info, allocator, device);
    the_device = *device;
    return result;
}

static void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties *properties) {
    next_properties(physical, properties);
    if (getenv("FAULTS_DISCRETE"))
        properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module) {
    uint32_t *words = malloc(info->codeSize);
    if (!words)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    memcpy(words, info->pCode, info->codeSize);
    fputs("layer: module\n", stderr);
    cues = 0;
    for (size_t i = 0; i < info->codeSize / 4; i++)
        if (words[i] >= CUE_LOSE_DEVICE && words[i] < CUE_NONE)
            cues |= 1U << (words[i] - CUE_LOSE_DEVICE);
    for (size_t i = 0; i < info->codeSize / 4; i++)
        if (words[i] == CUE_MISCOMPILE_IN_COMPANY && cued(CUE_COMPANY))
            words[i] ^= 1U << 31;
    VkShaderModuleCreateInfo changed = *info;
    changed.pCode = words;
    VkResult result = NEXT(vkCreateShaderModule)(device, &changed, allocator, module);
    free(words);
    return result;
}

static VkResult create_cache(VkDevice device, const VkPipelineCacheCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkPipelineCache *cache) {
    fprintf(stderr, "layer: cache of %zu bytes\n", info->initialDataSize);
    VkPipelineCacheCreateInfo empty = {.sType = info->sType};
    return NEXT(vkCreatePipelineCache)(device, &empty, allocator, cache);
}

static VkResult get_cache_data(VkDevice device, VkPipelineCache cache, size_t *size, void *data) {
    (void)device, (void)cache;
    *size = 100;
    if (data)
        memset(data, 'c', *size);
    return VK_SUCCESS;
}

static void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    dispatches++;
    if (!cued(CUE_SKIP_DISPATCH) && !(cued(CUE_SKIP_AT_FIRST) && dispatches <= 2) &&
        !(cued(CUE_SKIP_LATER) && dispatches > 4))
        NEXT(vkCmdDispatch)(commands, x, y, z);
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
    if (cued(CUE_KILL) || (cued(CUE_KILL_IN_COMPANY) && cued(CUE_COMPANY)))
        raise(SIGKILL);
    if (cued(CUE_HANG))
        fputs("layer: hanging\n", stderr);
    while (cued(CUE_HANG))
        pause();
    return cued(CUE_LOSE_DEVICE) ? VK_ERROR_DEVICE_LOST : NEXT(vkQueueSubmit)(queue, count, submits, fence);
}

PFN_vkVoidFunction faults_instance_function(VkInstance instance, const char *name);
PFN_vkVoidFunction faults_device_function(VkDevice device, const char *name);

static PFN_vkVoidFunction own_function(const char *name) {
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } functions[] = {
        {"vkGetInstanceProcAddr", (PFN_vkVoidFunction)faults_instance_function},
        {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)faults_device_function},
        {"vkCreateInstance", (PFN_vkVoidFunction)create_instance},
        {"vkCreateDevice", (PFN_vkVoidFunction)create_device},
        {"vkGetPhysicalDeviceProperties", (PFN_vkVoidFunction)get_properties},
        {"vkCreateShaderModule", (PFN_vkVoidFunction)create_module},
        {"vkCreatePipelineCache", (PFN_vkVoidFunction)create_cache},
        {"vkGetPipelineCacheData", (PFN_vkVoidFunction)get_cache_data},
        {"vkCmdDispatch", (PFN_vkVoidFunction)dispatch},
        {"vkQueueSubmit", (PFN_vkVoidFunction)submit},
    };
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (strcmp(functions[i].name, name) == 0)
            return functions[i].function;
    return NULL;
}

PFN_vkVoidFunction faults_instance_function(VkInstance instance, const char *name) {
    return own_function(name)       ? own_function(name)
           : next_instance_function ? next_instance_function(instance, name)
                                    : NULL;
}

PFN_vkVoidFunction faults_device_function(VkDevice device, const char *name) {
    return own_function(name) ? own_function(name) : next_device_function(device, name);
}
