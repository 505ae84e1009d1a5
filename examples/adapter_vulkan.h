/* The least Vulkan that runs a module. It exits on any error: wavecheck blames the case and starts it anew.
 */
#ifndef EXAMPLES_ADAPTER_VULKAN_H
#define EXAMPLES_ADAPTER_VULKAN_H

#include <vulkan/vulkan.h>
#include <wavecheck.h>

typedef struct gpu {
    char name[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
    wc_profile profile;
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkDescriptorPool set_pool;
    VkDescriptorSet set;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
} gpu;

/* Opens the first device. */
gpu gpu_open(void);
void gpu_close(const gpu *g);

/* Runs the module on `memory` in place, and returns its wc_fault bits. */
uint32_t gpu_run(const gpu *g, const wc_shader *shader, uint32_t groups, uint32_t *memory, size_t words);

#endif
