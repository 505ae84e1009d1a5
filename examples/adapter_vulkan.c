#include "adapter_vulkan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INFO(type, tag, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__})
#define MUST(call) must(call, #call)

enum { BINDINGS = 2, MAX_QUEUE_FAMILIES = 16 };

static void must(VkResult result, const char *call) {
    if (result < 0) {
        fprintf(stderr, "adapter: %.*s gave %d\n", (int)strcspn(call, "("), call, result);
        exit(EXIT_FAILURE);
    }
}

static uint32_t compute_family(VkPhysicalDevice physical) {
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES, family = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    while (family + 1 < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        family++;
    return family;
}

static void make_bindings(gpu *g) {
    const VkDescriptorSetLayoutBinding bindings[BINDINGS] = {
        {WC_BINDING_MEMORY, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
        {WC_BINDING_WORK, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
    };
    const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, BINDINGS};
    MUST(vkCreateDescriptorSetLayout(g->device,
                                     INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                          .bindingCount = BINDINGS, .pBindings = bindings),
                                     NULL, &g->set_layout));
    MUST(vkCreatePipelineLayout(g->device,
                                INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
                                     .setLayoutCount = 1, .pSetLayouts = &g->set_layout),
                                NULL, &g->layout));
    MUST(vkCreateDescriptorPool(g->device,
                                INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                     .poolSizeCount = 1, .pPoolSizes = &size),
                                NULL, &g->set_pool));
    MUST(vkAllocateDescriptorSets(g->device,
                                  INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = g->set_pool, .descriptorSetCount = 1,
                                       .pSetLayouts = &g->set_layout),
                                  &g->set));
}

static void make_queue(gpu *g) {
    uint32_t family = compute_family(g->physical);
    const VkDeviceQueueCreateInfo *queue =
        INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family, .queueCount = 1,
             .pQueuePriorities = &(float){1});
    MUST(vkCreateDevice(
        g->physical,
        INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = queue),
        NULL, &g->device));
    vkGetDeviceQueue(g->device, family, 0, &g->queue);
    MUST(vkCreateCommandPool(
        g->device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = family), NULL,
        &g->command_pool));
    MUST(vkAllocateCommandBuffers(g->device,
                                  INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = g->command_pool, .commandBufferCount = 1),
                                  &g->commands));
}

gpu gpu_open(void) {
    gpu g = {.profile = wc_portable_profile()};
    const VkApplicationInfo *application =
        INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1);
    MUST(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application),
                          NULL, &g.instance));
    uint32_t count = 1;
    MUST(vkEnumeratePhysicalDevices(g.instance, &count, &g.physical));
    must(count ? VK_SUCCESS : VK_ERROR_INITIALIZATION_FAILED, "finding a device");

    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(g.physical, &properties);
    memcpy(g.name, properties.deviceName, sizeof g.name);
    g.profile.max_threads = properties.limits.maxComputeWorkGroupSize[0];
    g.profile.shared_bytes = properties.limits.maxComputeSharedMemorySize;
    make_queue(&g);
    make_bindings(&g);
    return g;
}

void gpu_close(const gpu *g) {
    vkDestroyCommandPool(g->device, g->command_pool, NULL);
    vkDestroyDescriptorPool(g->device, g->set_pool, NULL);
    vkDestroyPipelineLayout(g->device, g->layout, NULL);
    vkDestroyDescriptorSetLayout(g->device, g->set_layout, NULL);
    vkDestroyDevice(g->device, NULL);
    vkDestroyInstance(g->instance, NULL);
}

typedef struct buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    uint32_t *words;
} buffer;

/* Vulkan promises that every buffer has such a type. */
static uint32_t host_memory_type(const gpu *g, uint32_t allowed) {
    const uint32_t wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(g->physical, &memory);
    uint32_t type = 0;
    while (!(allowed >> type & 1) || (memory.memoryTypes[type].propertyFlags & wanted) != wanted)
        type++;
    return type;
}

static buffer bind_buffer(const gpu *g, uint32_t binding, size_t bytes) {
    buffer b;
    MUST(vkCreateBuffer(g->device,
                        INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = bytes,
                             .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
                        NULL, &b.handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(g->device, b.handle, &needs);
    MUST(vkAllocateMemory(g->device,
                          INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size,
                               .memoryTypeIndex = host_memory_type(g, needs.memoryTypeBits)),
                          NULL, &b.memory));
    MUST(vkBindBufferMemory(g->device, b.handle, b.memory, 0));
    MUST(vkMapMemory(g->device, b.memory, 0, bytes, 0, (void **)&b.words));
    const VkDescriptorBufferInfo range = {b.handle, 0, bytes};
    vkUpdateDescriptorSets(g->device, 1,
                           INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = g->set,
                                .dstBinding = binding, .descriptorCount = 1,
                                .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, .pBufferInfo = &range),
                           0, NULL);
    return b;
}

static void free_buffer(const gpu *g, buffer b) {
    vkDestroyBuffer(g->device, b.handle, NULL);
    vkFreeMemory(g->device, b.memory, NULL);
}

static VkPipeline make_pipeline(const gpu *g, const wc_shader *shader) {
    VkShaderModule module;
    MUST(
        vkCreateShaderModule(g->device,
                             INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
                                  .codeSize = shader->spirv_words * sizeof(uint32_t), .pCode = shader->spirv),
                             NULL, &module));
    const VkPipelineShaderStageCreateInfo *stage =
        INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
             .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module, .pName = "main");
    VkPipeline pipeline;
    MUST(vkCreateComputePipelines(
        g->device, VK_NULL_HANDLE, 1,
        INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO, .stage = *stage, .layout = g->layout),
        NULL, &pipeline));
    vkDestroyShaderModule(g->device, module, NULL);
    return pipeline;
}

static void dispatch(const gpu *g, VkPipeline pipeline, uint32_t groups) {
    const VkMemoryBarrier *to_host =
        INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
             .dstAccessMask = VK_ACCESS_HOST_READ_BIT);
    MUST(vkBeginCommandBuffer(g->commands,
                              INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, .flags = 0)));
    vkCmdBindPipeline(g->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(g->commands, VK_PIPELINE_BIND_POINT_COMPUTE, g->layout, 0, 1, &g->set, 0, NULL);
    vkCmdDispatch(g->commands, groups, 1, 1);
    vkCmdPipelineBarrier(g->commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         to_host, 0, NULL, 0, NULL);
    MUST(vkEndCommandBuffer(g->commands));
    MUST(vkQueueSubmit(
        g->queue, 1,
        INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &g->commands),
        VK_NULL_HANDLE));
    MUST(vkQueueWaitIdle(g->queue));
    MUST(vkResetCommandPool(g->device, g->command_pool, 0));
}

uint32_t gpu_run(const gpu *g, const wc_shader *shader, uint32_t groups, uint32_t *memory, size_t words) {
    size_t work_bytes = shader->work_bytes + groups * shader->work_bytes_per_group;
    buffer guest = bind_buffer(g, WC_BINDING_MEMORY, words * sizeof *memory);
    buffer work = bind_buffer(g, WC_BINDING_WORK, work_bytes);
    memcpy(guest.words, memory, words * sizeof *memory);
    memset(work.words, 0, work_bytes);

    VkPipeline pipeline = make_pipeline(g, shader);
    dispatch(g, pipeline, groups);
    vkDestroyPipeline(g->device, pipeline, NULL);

    memcpy(memory, guest.words, words * sizeof *memory);
    uint32_t faults = work.words[0];
    free_buffer(g, guest);
    free_buffer(g, work);
    return faults;
}
