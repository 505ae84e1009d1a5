#include "harness/qualify/profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/support/document.h"

enum { MAX_PROFILE_BYTES = 1 << 20 };

const char *finding_verdict(const lowering_finding *finding) {
    if (!finding->classes_tried)
        return "unavailable";
    if (!finding->classes_exact)
        return "wrong";
    return finding->classes_exact == finding->classes_tried ? "exact" : "partly";
}

static json_t *mode_json(uint32_t mode) {
    return json_sprintf("0x%03" PRIx32, mode);
}

static json_t *value_json(uint64_t value, unsigned digits) {
    return json_sprintf("%0*" PRIx64, (int)digits, value);
}

static json_t *counterexample_json(const counterexample *example) {
    if (*example->message)
        return json_pack("{ss so ss}", "instruction", example->instruction, "mode", mode_json(example->mode),
                         "message", example->message);
    json_t *inputs = json_array();
    for (unsigned i = 0; i < example->input_count; i++)
        json_array_append_new(inputs, value_json(example->inputs[i], example->input_digits));
    return json_pack("{ss so so so so}", "instruction", example->instruction, "mode",
                     mode_json(example->mode), "inputs", inputs, "expected",
                     value_json(example->expected, example->output_digits), "actual",
                     value_json(example->actual, example->output_digits));
}

static json_t *lowering_json(const qualification *found, wc_lowering lowering) {
    const wc_lowering_info *info = wc_describe_lowering(lowering);
    const lowering_finding *finding = &found->findings[lowering];
    json_t *modes = json_array();
    uint32_t mode = 0;
    do {
        if (wc_profile_allows(&found->device.profile, lowering, mode))
            json_array_append_new(modes, mode_json(mode));
    } while ((mode = next_mode_within(info->mode_bits, mode)));

    json_t *entry =
        json_pack("{ss ss sb ss si si sI so so}", "name", info->name, "description", info->description,
                  "guarded", info->guarded, "verdict", finding_verdict(finding), "modes_tried",
                  finding->classes_tried, "modes_exact", finding->classes_exact, "values",
                  (json_int_t)finding->values, "mode_bits", mode_json(info->mode_bits), "exact_modes", modes);
    if (*finding->example.instruction)
        json_object_set_new(entry, "counterexample", counterexample_json(&finding->example));
    return entry;
}

/* What ties a profile to its device. */
static json_t *identity_json(const backend_identity *device) {
    return json_pack("{ss ss sI sI sI}", "device", device->device, "driver", device->driver, "vendor_id",
                     (json_int_t)device->vendor_id, "device_id", (json_int_t)device->device_id,
                     "driver_version", (json_int_t)device->driver_version);
}

json_t *profile_to_json(const qualification *found) {
    json_t *root = json_pack("{si ss}", "format", PROFILE_FORMAT, "wavecheck", WC_VERSION);
    json_object_update_new(root, identity_json(&found->device));
    json_t *lowerings = json_array();
    for (wc_lowering i = 0; i < WC_LOWERING_COUNT; i++)
        json_array_append_new(lowerings, lowering_json(found, i));
    json_object_update_new(root,
                           json_pack("{si si si so}", "reported_subgroup_size", found->device.subgroup_size,
                                     "measured_subgroup_size", found->measured_subgroup_size, "subgroup_size",
                                     found->device.profile.subgroup_size, "lowerings", lowerings));
    return root;
}

static bool check_identity(const json_document *document, const backend_identity *device) {
    json_t *identity = identity_json(device), *ours;
    const char *key;
    bool same = true;
    json_object_foreach(identity, key, ours) {
        json_t *theirs = json_object_get(document->root, key);
        if (same && !json_equal(ours, theirs))
            same = document_fail(document, theirs,
                                 "this profile was made on another device or driver version: \"%s\" differs "
                                 "here, on %s (%s). Run `wavecheck qualify` again",
                                 key, device->device, device->driver);
    }
    json_decref(identity);
    return same;
}

static bool parse_mode(const json_document *document, const json_t *node, uint32_t *mode) {
    char *end = NULL;
    const char *text = json_string_value(node);
    unsigned long long value = text ? strtoull(text, &end, 16) : 0;
    if (end == text || *end || value > UINT32_MAX)
        return document_fail(document, node, "a mode is a string in hex, such as \"0x1c0\"");
    *mode = (uint32_t)value;
    return true;
}

/* The file's classes may be wider or narrower than ours. One of ours is proven if it lies within one of
 * those. */
static void allow_class(wc_profile *profile, wc_lowering lowering, uint32_t proven_bits,
                        uint32_t proven_mode) {
    uint32_t bits = wc_describe_lowering(lowering)->mode_bits, mode = 0;
    if (proven_bits & ~bits)
        return;
    do {
        if (!((mode ^ proven_mode) & proven_bits))
            wc_profile_allow(profile, lowering, mode);
    } while ((mode = next_mode_within(bits, mode)));
}

static bool load_lowering(const json_document *document, json_t *entry, wc_profile *profile) {
    const char *name = "";
    json_t *modes = NULL;
    uint32_t bits, mode;
    if (!document_check_keys(document, entry,
                             "name description guarded verdict modes_tried modes_exact values mode_bits "
                             "exact_modes counterexample") ||
        !document_require(document, entry, "name mode_bits exact_modes") ||
        !document_get_string(document, entry, "name", &name) ||
        !document_get(document, entry, "exact_modes", JSON_ARRAY, &modes) ||
        !parse_mode(document, json_object_get(entry, "mode_bits"), &bits))
        return false;

    wc_lowering lowering = 0;
    while (lowering < WC_LOWERING_COUNT && strcmp(name, wc_lowering_name(lowering)) != 0)
        lowering++;
    if (lowering == WC_LOWERING_COUNT)
        return document_fail(document, json_object_get(entry, "name"), "there is no lowering \"%s\"", name);
    for (size_t i = 0; i < json_array_size(modes); i++) {
        if (!parse_mode(document, json_array_get(modes, i), &mode))
            return false;
        allow_class(profile, lowering, bits, mode);
    }
    return true;
}

static bool load_document(const json_document *document, const backend_identity *device,
                          wc_profile *profile) {
    json_t *root = document->root, *lowerings = NULL;
    uint32_t subgroup_size = 0;
    if (!document_check_format(document, PROFILE_FORMAT) ||
        !document_check_keys(document, root,
                             "format wavecheck device driver vendor_id device_id driver_version "
                             "reported_subgroup_size measured_subgroup_size subgroup_size lowerings") ||
        !document_require(document, root,
                          "device driver vendor_id device_id driver_version subgroup_size lowerings") ||
        !check_identity(document, device) ||
        !document_get_number(document, root, "subgroup_size", 0, 128, &subgroup_size) ||
        !document_get(document, root, "lowerings", JSON_ARRAY, &lowerings))
        return false;

    /* A profile can withdraw trust in the subgroups, but cannot give them another size. */
    if (subgroup_size != profile->subgroup_size)
        profile->subgroup_size = 0;
    for (size_t i = 0; i < json_array_size(lowerings); i++)
        if (!load_lowering(document, json_array_get(lowerings, i), profile))
            return false;
    return true;
}

bool profile_load(const char *path, const backend_identity *device, wc_profile *profile, diagnostic *error) {
    json_document document;
    bool loaded =
        document_open(&document, path, MAX_PROFILE_BYTES, error) && load_document(&document, device, profile);
    document_close(&document);
    return loaded;
}
