/* The Vulkan backend: the recompiler, the validator, and then a device. */
#include "harness/backend/vulkan.h"

#include "harness/backend/vulkan_backend.h"
#include "harness/qualify/profile.h"
#include "harness/support/memory.h"

#include <stdlib.h>

backend_status vulkan_check(vulkan_backend *self, VkResult result, const char *doing) {
    if (result == VK_SUCCESS)
        return BACKEND_OK;
    backend_status status = result == VK_ERROR_DEVICE_LOST ? BACKEND_LOST
                            : result == VK_TIMEOUT         ? BACKEND_TIMED_OUT
                                                           : BACKEND_FAULTED;
    return backend_fail(&self->base, status, "%s %s: %s (%d)",
                        status == BACKEND_LOST ? "the device was lost while" : "the driver failed at", doing,
                        vulkan_result_name(result), result);
}

static backend_status translate(backend *base, const wc_guest *guest, wc_shader *shader) {
    wc_options options = wc_default_options();
    options.guest = *guest;
    options.profile = base->identity.profile;
    options.validate_ir = true;
    options.disabled_passes = ((vulkan_backend *)base)->disabled_passes;
    wc_status status = wc_compile(&options, shader);
    if (status == WC_OK)
        return BACKEND_OK;
    bool refused = status == WC_REFUSED || status == WC_BAD_OPTIONS;
    return backend_fail(base, refused ? BACKEND_UNSUPPORTED : BACKEND_FAULTED, "%s", shader->error);
}

backend_status vulkan_run_module(backend *vulkan, const wc_shader *shader, backend_request *request) {
    vulkan_backend *self = (vulkan_backend *)vulkan;
    VkPipeline pipeline = VK_NULL_HANDLE;
    backend_status status = vulkan_pipeline_for(self, shader, &pipeline);
    return status == BACKEND_OK ? vulkan_dispatch(self, shader, pipeline, request) : status;
}

static backend_status run(backend *base, backend_request *request) {
    wc_shader shader;
    backend_status status = translate(base, &request->guest, &shader);
    if (status == BACKEND_OK)
        status = vulkan_run_module(base, &shader, request);
    wc_shader_free(&shader);
    return status;
}

static void close_vulkan(backend *base) {
    vulkan_backend *self = (vulkan_backend *)base;
    VkDevice device = self->device.handle;
    if (device && !self->busy) {
        for (size_t i = 0; i < KEPT_PIPELINES; i++)
            vkDestroyPipeline(device, self->pipelines[i].handle, NULL);
        vulkan_free_buffer(self, &self->visible);
        vulkan_free_buffer(self, &self->copy);
        vulkan_free_buffer(self, &self->work);
        vkDestroyQueryPool(device, self->timestamps, NULL);
        vkDestroyFence(device, self->fence, NULL);
        vkDestroyCommandPool(device, self->command_pool, NULL);
        vkDestroyDescriptorPool(device, self->descriptor_pool, NULL);
        vkDestroyPipelineLayout(device, self->pipeline_layout, NULL);
        vkDestroyDescriptorSetLayout(device, self->set_layout, NULL);
    }
    if (!self->busy)
        vulkan_device_close(&self->device);
    free(self);
}

static VkResult create_bindings(vulkan_backend *self) {
    VkDevice device = self->device.handle;
    VkDescriptorSetLayoutBinding bindings[] = {
        {WC_BINDING_MEMORY, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
        {WC_BINDING_WORK, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL},
    };
    VkDescriptorSetLayoutCreateInfo set_layout = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                  .bindingCount = COUNT_OF(bindings), .pBindings = bindings};
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                         .pSetLayouts = &self->set_layout};
    VkDescriptorPoolCreateInfo pool = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1, .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, COUNT_OF(bindings)}};
    VkResult result = vkCreateDescriptorSetLayout(device, &set_layout, NULL, &self->set_layout);
    result = result ? result : vkCreatePipelineLayout(device, &layout, NULL, &self->pipeline_layout);
    result = result ? result : vkCreateDescriptorPool(device, &pool, NULL, &self->descriptor_pool);
    VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = self->descriptor_pool, .descriptorSetCount = 1,
                                       .pSetLayouts = &self->set_layout};
    return result ? result : vkAllocateDescriptorSets(device, &set, &self->descriptor_set);
}

static VkResult create_commands(vulkan_backend *self) {
    VkDevice device = self->device.handle;
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = self->device.queue_family};
    VkQueryPoolCreateInfo queries = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
    VkResult result = vkCreateCommandPool(device, &pool, NULL, &self->command_pool);
    VkCommandBufferAllocateInfo buffer = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = self->command_pool, .commandBufferCount = 1};
    result = result ? result : vkAllocateCommandBuffers(device, &buffer, &self->commands);
    result = result
                 ? result
                 : vkCreateFence(device, &(VkFenceCreateInfo){.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO},
                                 NULL, &self->fence);
    return result || !self->device.has_timestamps
               ? result
               : vkCreateQueryPool(device, &queries, NULL, &self->timestamps);
}

static bool choose_profile(backend_identity *identity, const backend_options *options, diagnostic *error) {
    wc_profile profile = options->profile ? *options->profile : identity->profile;
    if (options->profile_path && !profile_load(options->profile_path, identity, &profile, error))
        return false;
    if (options->host_lowerings)
        wc_profile_force_host(&profile);
    identity->profile = profile;
    return true;
}

static bool prepare(vulkan_backend *self, const backend_options *options, diagnostic *error) {
    if (!vulkan_device_open(&self->device, options->device, error))
        return false;
    self->base.identity = self->device.identity;
    VkResult result = create_bindings(self);
    result = result ? result : create_commands(self);
    if (result)
        return fail_with(error, EXIT_UNCHECKED, "cannot use %s: %s", self->device.identity.device,
                         vulkan_result_name(result));
    return choose_profile(&self->base.identity, options, error);
}

backend *vulkan_open(const backend_options *options, const char *argument, diagnostic *error) {
    (void)argument;
    vulkan_backend *self = allocate(1, sizeof *self);
    self->base = (backend){.run = run, .translate = translate, .close = close_vulkan, .wants_packs = true};
    self->disabled_passes = options->disabled_passes;
    self->timeout = options->timeout > 0 ? options->timeout : DEFAULT_TIMEOUT_SECONDS;
    if (prepare(self, options, error))
        return &self->base;
    close_vulkan(&self->base);
    return NULL;
}
