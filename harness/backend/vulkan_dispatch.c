/* Guest memory to the device, one dispatch, and the memory back. */
#include "harness/backend/vulkan.h"
#include "harness/backend/vulkan_backend.h"
#include "harness/support/memory.h"

#include <string.h>
#include <sys/param.h>

/* In bytes. */
typedef struct dispatch_sizes {
    VkDeviceSize memory, inputs, work;
} dispatch_sizes;

enum { HOST_MEMORY = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT };

void vulkan_free_buffer(vulkan_backend *self, device_buffer *buffer) {
    vkDestroyBuffer(self->device.handle, buffer->handle, NULL);
    vkFreeMemory(self->device.handle, buffer->memory, NULL);
    *buffer = (device_buffer){0};
}

/* Vulkan promises each buffer a type that the host can map, and one that is the device's own. Reading back is
 * many times faster where the host caches it. */
static uint32_t memory_type(const vulkan_backend *self, uint32_t allowed, bool mapped) {
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(self->device.physical, &memory);
    VkMemoryPropertyFlags needed = mapped ? HOST_MEMORY : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    VkMemoryPropertyFlags choices[] = {needed | (mapped ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : 0), needed};
    for (size_t choice = 0; choice < COUNT_OF(choices); choice++)
        for (uint32_t i = 0; i < memory.memoryTypeCount; i++)
            if ((allowed >> i & 1) &&
                (memory.memoryTypes[i].propertyFlags & choices[choice]) == choices[choice])
                return i;
    return 0;
}

static VkResult reserve(vulkan_backend *self, device_buffer *buffer, VkDeviceSize size, bool mapped) {
    if (buffer->size >= size)
        return VK_SUCCESS;
    VkDevice device = self->device.handle;
    vulkan_free_buffer(self, buffer);
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = roundup(size + size / 4, 1 << 16),
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VkResult result = vkCreateBuffer(device, &info, NULL, &buffer->handle);
    if (result)
        return result;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer->handle, &needs);
    VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size,
                                   .memoryTypeIndex = memory_type(self, needs.memoryTypeBits, mapped)};
    result = vkAllocateMemory(device, &memory, NULL, &buffer->memory);
    result = result ? result : vkBindBufferMemory(device, buffer->handle, buffer->memory, 0);
    void *address = NULL;
    result = result || !mapped ? result : vkMapMemory(device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &address);
    buffer->mapped = address;
    buffer->size = result ? 0 : info.size;
    return result;
}

static bool works_on_copy(const vulkan_backend *self) {
    return self->device.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

static VkResult bind_buffers(vulkan_backend *self, dispatch_sizes sizes) {
    VkResult result = reserve(self, &self->visible, sizes.memory + sizeof(uint32_t), true);
    result = result ? result : reserve(self, &self->work, sizes.work, false);
    result = result || !works_on_copy(self) ? result : reserve(self, &self->copy, sizes.memory, false);
    VkDescriptorBufferInfo buffers[] = {
        [WC_BINDING_MEMORY] = {works_on_copy(self) ? self->copy.handle : self->visible.handle, 0,
                               sizes.memory},
        [WC_BINDING_WORK] = {self->work.handle, 0, sizes.work},
    };
    for (uint32_t i = 0; !result && i < COUNT_OF(buffers); i++) {
        VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = self->descriptor_set,
                                      .dstBinding = i,
                                      .descriptorCount = 1,
                                      .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                      .pBufferInfo = &buffers[i]};
        vkUpdateDescriptorSets(self->device.handle, 1, &write, 0, NULL);
    }
    return result;
}

static void record_barrier(VkCommandBuffer commands, VkPipelineStageFlags before,
                           VkPipelineStageFlags after) {
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, before, after, 0, 1, &barrier, 0, NULL, 0, NULL);
}

static void record_commands(const vulkan_backend *self, VkPipeline pipeline, uint32_t groups,
                            dispatch_sizes sizes) {
    VkCommandBuffer commands = self->commands;
    vkCmdFillBuffer(commands, self->work.handle, 0, sizes.work, 0);
    if (works_on_copy(self))
        vkCmdCopyBuffer(commands, self->visible.handle, self->copy.handle, 1,
                        &(VkBufferCopy){.size = sizes.memory});
    record_barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, self->pipeline_layout, 0, 1,
                            &self->descriptor_set, 0, NULL);
    if (self->timestamps) {
        vkCmdResetQueryPool(commands, self->timestamps, 0, 2);
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, self->timestamps, 0);
    }
    vkCmdDispatch(commands, groups, 1, 1);
    if (self->timestamps)
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, self->timestamps, 1);
    record_barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                   VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_HOST_BIT);
    if (works_on_copy(self) && sizes.inputs < sizes.memory)
        vkCmdCopyBuffer(commands, self->copy.handle, self->visible.handle, 1,
                        &(VkBufferCopy){sizes.inputs, sizes.inputs, sizes.memory - sizes.inputs});
    vkCmdCopyBuffer(commands, self->work.handle, self->visible.handle, 1,
                    &(VkBufferCopy){0, sizes.memory, sizeof(uint32_t)});
    record_barrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT);
}

static VkResult submit_and_wait(vulkan_backend *self, VkPipeline pipeline, uint32_t groups,
                                dispatch_sizes sizes) {
    VkDevice device = self->device.handle;
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    VkResult result = vkResetCommandPool(device, self->command_pool, 0);
    result = result ? result : vkBeginCommandBuffer(self->commands, &begin);
    if (result)
        return result;
    record_commands(self, pipeline, groups, sizes);
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                           .pCommandBuffers = &self->commands};
    result = vkEndCommandBuffer(self->commands);
    result = result ? result : vkResetFences(device, 1, &self->fence);
    result = result ? result : vkQueueSubmit(self->device.queue, 1, &submit, self->fence);
    if (result)
        return result;
    result = vkWaitForFences(device, 1, &self->fence, VK_TRUE, (uint64_t)(self->timeout * 1e9));
    self->busy = result != VK_SUCCESS;
    return result;
}

backend_status vulkan_dispatch(vulkan_backend *self, const wc_shader *shader, VkPipeline pipeline,
                               backend_request *request) {
    const VkPhysicalDeviceLimits *limits = &self->device.properties.limits;
    size_t bytes = 4 * request->memory_words;
    dispatch_sizes sizes = {
        .memory = MAX(bytes, 4U),
        .inputs = 4 * request->input_words,
        .work = roundup(MAX(shader->work_bytes + shader->work_bytes_per_group * request->groups, 4U), 4),
    };
    if (MAX(sizes.memory, sizes.work) > limits->maxStorageBufferRange ||
        request->groups > limits->maxComputeWorkGroupCount[0])
        return backend_fail(&self->base, BACKEND_UNSUPPORTED,
                            "the dispatch is larger than the device allows");
    VkResult result = bind_buffers(self, sizes);
    if (result)
        return vulkan_check(self, result, "allocating memory");
    if (bytes)
        memcpy(self->visible.mapped, request->memory, bytes);
    result = submit_and_wait(self, pipeline, request->groups, sizes);
    if (result)
        return vulkan_check(self, result, "running the dispatch");
    if (bytes)
        memcpy(request->memory + request->input_words, self->visible.mapped + sizes.inputs,
               bytes - sizes.inputs);
    uint32_t faults;
    memcpy(&faults, self->visible.mapped + sizes.memory, sizeof faults);
    return faults ? backend_fail(&self->base, BACKEND_FAULTED, "%s", wc_fault_text(faults & -faults))
                  : BACKEND_OK;
}

double vulkan_dispatch_seconds(const backend *vulkan) {
    const vulkan_backend *self = (const vulkan_backend *)vulkan;
    uint64_t ticks[2];
    if (!self->timestamps || self->pipelines_made == 0 ||
        vkGetQueryPoolResults(self->device.handle, self->timestamps, 0, 2, sizeof ticks, ticks, sizeof *ticks,
                              VK_QUERY_RESULT_64_BIT))
        return 0;
    return (double)(ticks[1] - ticks[0]) * self->device.properties.limits.timestampPeriod * 1e-9;
}
