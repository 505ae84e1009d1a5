/* The state that the parts of the Vulkan backend share. */
#ifndef HARNESS_BACKEND_VULKAN_BACKEND_H
#define HARNESS_BACKEND_VULKAN_BACKEND_H

#include "harness/backend/cache.h"
#include "harness/backend/vulkan_device.h"

typedef struct device_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    VkDeviceSize size;
    char *mapped; /* NULL in the device's own memory */
} device_buffer;

typedef struct kept_pipeline {
    cache_key key;
    VkPipeline handle;
} kept_pipeline;

enum { KEPT_PIPELINES = 16 };

typedef struct vulkan_backend {
    backend base;
    vulkan_device device;
    uint32_t disabled_passes;
    double timeout;
    bool busy; /* a dispatch never finished, so nothing may be destroyed */
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout pipeline_layout;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet descriptor_set;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkFence fence;
    VkQueryPool timestamps;
    /* The host's side of guest memory, with room for the fault word after it. A discrete GPU works on a copy.
     */
    device_buffer visible, copy, work;
    kept_pipeline pipelines[KEPT_PIPELINES];
    size_t pipelines_made;
} vulkan_backend;

/* BACKEND_OK for VK_SUCCESS; anything else becomes the backend's error. */
backend_status vulkan_check(vulkan_backend *self, VkResult result, const char *doing);

/* Validates the module and makes its pipeline, unless it is one of the last few. */
backend_status vulkan_pipeline_for(vulkan_backend *self, const wc_shader *shader, VkPipeline *pipeline);

backend_status vulkan_dispatch(vulkan_backend *self, const wc_shader *shader, VkPipeline pipeline,
                               backend_request *request);

void vulkan_free_buffer(vulkan_backend *self, device_buffer *buffer);

#endif
