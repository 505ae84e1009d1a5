/* A case's plain fields, and its rules for SPIR-V. */
#include "harness/case/loader.h"

#include "harness/backend/spirv_tools.h"

#include <string.h>

static bool read_target(const json_document *document, const json_t *fields, isa_target *target) {
    const char *names[WC_ISA_COUNT];
    for (wc_isa isa = 0; isa < WC_ISA_COUNT; isa++)
        names[isa] = wc_isa_name(isa);
    if (!document_get_choice(document, fields, "isa", names, WC_ISA_COUNT, &target->isa) ||
        !document_get_number(document, fields, "wave", 0, UINT32_MAX, &target->wave_size))
        return false;
    const json_t *wave = json_object_get(fields, "wave");
    if (target->wave_size != 32 && target->wave_size != 64)
        return document_fail(document, wave, "\"wave\" is %u, but must be 32 or 64", target->wave_size);
    return target->isa != WC_GFX700 || target->wave_size == 64 ||
           document_fail(document, wave, "\"wave\" must be 64 on gfx700");
}

static bool read_size(const json_document *document, const json_t *fields, const char *key, uint32_t most,
                      uint32_t *bytes) {
    return document_get_number(document, fields, key, 0, most, bytes) &&
           (*bytes % 4 == 0 ||
            document_fail(document, json_object_get(fields, key), "\"%s\" must be a multiple of 4", key));
}

static bool read_shape(const json_document *document, const json_t *fields, test_case *test) {
    static const char *const scopes[] = {[SCOPE_ROW] = "row", [SCOPE_WAVE] = "wave"};
    bool ok = read_target(document, fields, &test->target) &&
              document_get_choice(document, fields, "scope", scopes, COUNT_OF(scopes), &test->scope) &&
              document_get_number(document, fields, "waves", 1, WC_MAX_THREADS / test->target.wave_size,
                                  &test->waves) &&
              document_get_number(document, fields, "vgprs", 1, REG_COUNT - REG_V0, &test->vgprs) &&
              read_size(document, fields, "lds_bytes", WC_MAX_LDS_BYTES, &test->lds_bytes) &&
              read_size(document, fields, "gds_bytes", CASE_MAX_GDS_BYTES, &test->gds_bytes) &&
              read_size(document, fields, "scratch_bytes", WC_MAX_SCRATCH_BYTES, &test->scratch_bytes) &&
              read_size(document, fields, "memory_bytes", CASE_MAX_MEMORY_BYTES, &test->memory_bytes);
    if (ok && test->waves > 1 && test->scope == SCOPE_ROW)
        return document_fail(document, json_object_get(fields, "waves"),
                             "several \"waves\" need \"scope\": \"wave\"");
    return ok;
}

static bool read_condition(const json_document *document, const json_t *node, spirv_rule *rule) {
    const char *names[WC_LOWERING_COUNT];
    for (wc_lowering lowering = 0; lowering < WC_LOWERING_COUNT; lowering++)
        names[lowering] = wc_lowering_name(lowering);
    bool with = json_object_get(node, "with"), without = json_object_get(node, "without");
    if (with && without)
        return document_fail(document, node, "a rule takes \"with\" or \"without\", not both");
    rule->condition = with ? RULE_WITH_LOWERING : without ? RULE_WITHOUT_LOWERING : RULE_ALWAYS;
    return document_get_choice(document, node, with ? "with" : "without", names, WC_LOWERING_COUNT,
                               &rule->lowering);
}

static bool read_rule(case_loader *loader, json_t *node, spirv_rule *rule) {
    const json_document *document = loader->document;
    bool forbids = json_object_get(node, "forbid");
    const char *key = forbids ? "forbid" : "require";
    *rule = (spirv_rule){.least = !forbids, .most = forbids ? 0 : UINT32_MAX};
    bool ok =
        document_check_keys(document, node,
                            forbids ? "forbid with without" : "require forbid least most with without") &&
        document_require(document, node, key) && read_string(loader, node, key, &rule->instruction) &&
        document_get_number(document, node, "least", 0, UINT32_MAX, &rule->least) &&
        document_get_number(document, node, "most", rule->least, UINT32_MAX, &rule->most) &&
        read_condition(document, node, rule);
    return ok && (spirv_has_instruction(rule->instruction) ||
                  loader_fail(
                      loader, node,
                      "\"%s\" is no instruction of SPIR-V, such as OpFMul, or of GLSL.std.450, such as NMin",
                      rule->instruction));
}

static bool read_rules(case_loader *loader, const json_t *fields, test_case *test) {
    json_t *list = NULL;
    if (!document_get(loader->document, fields, "spirv", JSON_ARRAY, &list))
        return false;
    spirv_rule *rules =
        list ? pool_allocate(loader_pool(loader), json_array_size(list), sizeof *rules) : NULL;
    for (test->rules = rules; rules && test->rule_count < json_array_size(list); test->rule_count++)
        if (!read_rule(loader, json_array_get(list, test->rule_count), &rules[test->rule_count]))
            return false;
    return true;
}

static const char *name_of_file(case_loader *loader) {
    const char *name = basename(loader->path), *dot = strrchr(name, '.');
    return pool_format(loader_pool(loader), "%.*s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
}

bool read_case(case_loader *loader, const json_t *node, json_t *fields) {
    test_case test = case_blank((isa_target){WC_GFX1030, 64});
    const json_t *name = json_object_get(fields, "name");
    if (!name)
        test.name = name_of_file(loader);
    else if (!read_string(loader, fields, "name", &test.name))
        return false;
    if (!loader_wants(loader, test.name))
        return true;
    for (const char *const *key = (const char *const[]){"outputs", "runs", NULL}; *key; key++)
        if (!json_object_get(fields, *key))
            return document_require(loader->document, node, *key);
    return read_string(loader, fields, "note", &test.note) && read_shape(loader->document, fields, &test) &&
           read_memory(loader, fields, &test) && read_places(loader, fields, &test) &&
           read_code(loader, node, fields, &test) && read_rules(loader, fields, &test) &&
           read_runs(loader, fields, &test) && loader_add(loader, name ? name : node, &test);
}
