/* From a module to a pipeline. */
#include "harness/backend/spirv_tools.h"
#include "harness/backend/vulkan_backend.h"
#include "harness/support/memory.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

static cache_key key_of(const vulkan_backend *self, const wc_shader *shader) {
    const VkPhysicalDeviceProperties *device = &self->device.properties;
    uint32_t origin[3 + VK_UUID_SIZE / 4] = {device->vendorID, device->deviceID, device->driverVersion};
    memcpy(&origin[3], device->pipelineCacheUUID, VK_UUID_SIZE);
    return XXH3_128bits_withSeed(shader->spirv, 4 * shader->spirv_words, XXH3_64bits(origin, sizeof origin));
}

/* Of a valid module; 1 if it does not say so in the plain way. */
static uint32_t local_size_x(const wc_shader *shader) {
    enum { HEADER_WORDS = 5 };
    for (size_t at = HEADER_WORDS; at < shader->spirv_words; at += shader->spirv[at] >> SpvWordCountShift) {
        const uint32_t *words = &shader->spirv[at];
        if ((words[0] & SpvOpCodeMask) == SpvOpExecutionMode && words[2] == SpvExecutionModeLocalSize)
            return words[3];
    }
    return 1;
}

static VkResult compile(vulkan_backend *self, const wc_shader *shader, VkPipelineCache cache,
                        VkPipeline *pipeline) {
    VkDevice device = self->device.handle;
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = self->pipeline_layout,
    };
    uint32_t pinned = self->device.identity.profile.subgroup_size;
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfoEXT size = {
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO_EXT,
        .requiredSubgroupSize = pinned};
    if (self->device.subgroup_size_varies)
        info.stage.pNext = &size;
    if (pinned && local_size_x(shader) % pinned == 0)
        info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT;
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = 4 * shader->spirv_words, .pCode = shader->spirv};
    VkResult result = vkCreateShaderModule(device, &module, NULL, &info.stage.module);
    if (result != VK_SUCCESS)
        return result;
    result = vkCreateComputePipelines(device, cache, 1, &info, NULL, pipeline);
    vkDestroyShaderModule(device, info.stage.module, NULL);
    return result;
}

/* Software drivers give only a header, which is not worth a file. */
static void save_cache(VkDevice device, VkPipelineCache cache, cache_key key) {
    enum { LEAST_BYTES = 64 };
    size_t size = 0;
    if (vkGetPipelineCacheData(device, cache, &size, NULL) != VK_SUCCESS || size < LEAST_BYTES)
        return;
    void *data = allocate(size, 1);
    if (vkGetPipelineCacheData(device, cache, &size, data) == VK_SUCCESS)
        cache_store(key, data, size);
    free(data);
}

static VkResult compile_through_cache(vulkan_backend *self, const wc_shader *shader, cache_key key,
                                      VkPipeline *pipeline) {
    VkDevice device = self->device.handle;
    text_buffer saved = {0};
    bool known = cache_load(key, &saved);
    VkPipelineCacheCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                      .initialDataSize = saved.length, .pInitialData = saved.data};
    VkPipelineCache cache;
    if (vkCreatePipelineCache(device, &info, NULL, &cache) != VK_SUCCESS)
        cache = VK_NULL_HANDLE;
    text_free(&saved);
    VkResult result = compile(self, shader, cache, pipeline);
    if (result == VK_SUCCESS && cache && !known)
        save_cache(device, cache, key);
    vkDestroyPipelineCache(device, cache, NULL);
    return result;
}

backend_status vulkan_pipeline_for(vulkan_backend *self, const wc_shader *shader, VkPipeline *pipeline) {
    cache_key key = key_of(self, shader);
    for (size_t i = 0; i < KEPT_PIPELINES; i++) {
        *pipeline = self->pipelines[i].handle;
        if (*pipeline && XXH128_isEqual(self->pipelines[i].key, key))
            return BACKEND_OK;
    }
    diagnostic complaint;
    if (!spirv_validate(shader, &complaint))
        return backend_fail(&self->base, BACKEND_FAULTED, "%s", complaint.message);
    VkResult result = compile_through_cache(self, shader, key, pipeline);
    if (result == VK_SUCCESS) {
        kept_pipeline *oldest = &self->pipelines[self->pipelines_made++ % KEPT_PIPELINES];
        vkDestroyPipeline(self->device.handle, oldest->handle, NULL);
        *oldest = (kept_pipeline){key, *pipeline};
    }
    return vulkan_check(self, result, "making the pipeline");
}
