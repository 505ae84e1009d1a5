#include "harness/sweep/tally.h"

#include "harness/run/describe.h"
#include "harness/suite/edge.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { CLASSES_SHOWN = 12, EXAMPLES_SHOWN = 3 };

static uint64_t bits_of(isa_type type, const uint32_t *dwords) {
    unsigned bits = edge_bits(type);
    return bits == 64 ? dwords[0] | (uint64_t)dwords[1] << 32 : bits == 16 ? (uint16_t)dwords[0] : dwords[0];
}

static const char *class_of(isa_type type, const uint32_t *dwords) {
    uint64_t bits = bits_of(type, dwords);
    const char *name = float_class(type, bits);
    if (name)
        return name;
    if (type == TYPE_MASK)
        return bits ? "set" : "clear";
    return bits == 0 ? "zero" : bits >> (edge_bits(type) - 1) ? "top bit set" : "top bit clear";
}

static void add_class(sweep_tally *tally, const mismatch_class *added) {
    tally->wrong += added->count;
    for (mismatch_class *known = tally->classes; known != tally->classes + tally->class_count; known++) {
        if (memcmp(known->names, added->names, sizeof added->names) == 0) {
            uint64_t count = known->count + added->count;
            if (added->first < known->first)
                *known = *added;
            known->count = count;
            return;
        }
    }
    APPEND(tally->classes, tally->class_count) = *added;
}

void tally_chunk(sweep_tally *tally, const sweep_domain *domain, uint64_t chunk, const uint32_t *expected,
                 const uint32_t *actual) {
    uint32_t values = sweep_values_in(domain, chunk);
    size_t result_bytes = domain->result_dwords * sizeof *actual;
    tally->checked += values;
    if (memcmp(expected + domain->results_at, actual + domain->results_at, values * result_bytes) == 0)
        return;
    mismatch_class found = {.count = 1};
    for (uint32_t index = 0; index < values; index++) {
        sweep_get_result(domain, expected, index, &found.expected);
        sweep_get_result(domain, actual, index, &found.actual);
        if (memcmp(found.expected.result, found.actual.result, result_bytes) == 0)
            continue;
        sweep_get_operands(domain, expected, index, &found.expected);
        for (unsigned i = 0; i < domain->source_count; i++)
            found.names[i] = class_of(domain->sources[i].operand.type, found.expected.operands[i]);
        found.first = chunk * domain->chunk_values + index;
        add_class(tally, &found);
    }
}

void tally_merge(sweep_tally *into, const sweep_tally *from) {
    into->checked += from->checked;
    for (size_t i = 0; i < from->class_count; i++)
        add_class(into, &from->classes[i]);
}

static int largest_first(const void *first, const void *second) {
    const mismatch_class *a = first, *b = second;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return a->first < b->first ? -1 : 1;
}

/* What lies beyond the type's own bits follows in plain hex. */
static void describe_dwords(const char *label, isa_type type, const uint32_t *dwords, unsigned count,
                            text_buffer *out) {
    text_format(out, "%18s%-9s", "", label);
    unsigned typed = type == TYPE_NONE ? 0 : edge_bits(type) == 64 ? 2 : 1;
    if (typed)
        describe_value(type, typed == 2 ? bits_of(type, dwords) : dwords[0], out);
    for (unsigned i = typed; i < count; i++)
        text_format(out, "%s%08x", i ? ", " : "", dwords[i]);
    text_format(out, "\n");
}

static void describe_example(const sweep_domain *domain, const mismatch_class *found, text_buffer *out) {
    for (unsigned i = 0; i < domain->source_count; i++)
        describe_dwords(i ? "" : "operands", domain->sources[i].operand.type, found->expected.operands[i],
                        domain->sources[i].dwords, out);
    describe_dwords("model", domain->inst.dst.type, found->expected.result, domain->result_dwords, out);
    describe_dwords("actual", domain->inst.dst.type, found->actual.result, domain->result_dwords, out);
}

void tally_describe(sweep_tally *tally, const sweep_domain *domain, text_buffer *out) {
    if (!tally->class_count)
        return;
    qsort(tally->classes, tally->class_count, sizeof *tally->classes, largest_first);
    uint64_t unlisted = tally->wrong;
    for (size_t i = 0; i < tally->class_count && i < CLASSES_SHOWN; i++) {
        const mismatch_class *found = &tally->classes[i];
        text_format(out, "%14" PRIu64 "  ", found->count);
        for (unsigned source = 0; source < domain->source_count; source++)
            text_format(out, "%s%s", source ? ", " : "", found->names[source]);
        text_format(out, "\n");
        if (i < EXAMPLES_SHOWN)
            describe_example(domain, found, out);
        unlisted -= found->count;
    }
    if (unlisted)
        text_format(out, "%14" PRIu64 "  in %zu more classes\n", unlisted,
                    tally->class_count - CLASSES_SHOWN);
}
