/* What the Vulkan backend offers beyond backend.h. */
#ifndef HARNESS_BACKEND_VULKAN_H
#define HARNESS_BACKEND_VULKAN_H

#include "harness/backend/backend.h"

/* The devices in index order, each with its default profile, for the caller to free. */
bool vulkan_list_devices(backend_identity **devices, size_t *count, size_t *default_index, diagnostic *error);

/* Runs a module that has wavecheck.h's two bindings; request->guest is not used. */
backend_status vulkan_run_module(backend *vulkan, const wc_shader *shader, backend_request *request);

/* What the last dispatch took on the device, by its timestamps and without the copies; 0 if it has none. */
double vulkan_dispatch_seconds(const backend *vulkan);

#endif
