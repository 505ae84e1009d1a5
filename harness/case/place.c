/* How places are spelt. */
#include "harness/case/case.h"

#include "harness/support/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    case_place place;
} named_places[] = {
    {"m0", {PLACE_SCALAR, REG_M0}},           {"scc", {PLACE_SCALAR, REG_SCC}},
    {"vcc_lo", {PLACE_SCALAR, REG_VCC_LO}},   {"vcc_hi", {PLACE_SCALAR, REG_VCC_HI}},
    {"exec_lo", {PLACE_SCALAR, REG_EXEC_LO}}, {"exec_hi", {PLACE_SCALAR, REG_EXEC_HI}},
    {"vcc", {PLACE_LANE_BIT, REG_VCC_LO}},    {"exec", {PLACE_LANE_BIT, REG_EXEC_LO}},
};

static const struct {
    const char *prefix;
    uint32_t limit;
} numbered_places[] = {
    [PLACE_VGPR] = {"v", REG_COUNT - REG_V0}, [PLACE_SCALAR] = {"s", SGPR_COUNT},
    [PLACE_LANE_BIT] = {"bit:s", SGPR_COUNT}, [PLACE_LDS] = {"lds", WC_MAX_LDS_BYTES},
    [PLACE_GDS] = {"gds", WC_GDS_BYTES},      [PLACE_MEMORY] = {"mem", CASE_MAX_MEMORY_BYTES},
};

static bool same_place(case_place first, case_place second) {
    return first.kind == second.kind && first.index == second.index;
}

static uint32_t step_of(place_kind kind) {
    return is_register(kind) ? 1 : 4;
}

case_place place_after(case_place first, size_t steps) {
    return (case_place){first.kind, first.index + (uint32_t)steps * step_of(first.kind)};
}

size_t find_place(const case_place *places, size_t count, case_place wanted) {
    size_t index = 0;
    while (index < count && !same_place(places[index], wanted))
        index++;
    return index;
}

place_name name_of_place(case_place place) {
    place_name name;
    snprintf(name.text, sizeof name.text, is_register(place.kind) ? "%s%u" : "%s[%u]",
             numbered_places[place.kind].prefix, place.index);
    for (size_t i = 0; i < COUNT_OF(named_places); i++)
        if (same_place(named_places[i].place, place))
            snprintf(name.text, sizeof name.text, "%s", named_places[i].name);
    return name;
}

static bool take_number(const char **cursor, unsigned long *number) {
    if (!isdigit((unsigned char)**cursor))
        return false;
    char *end;
    *number = strtoul(*cursor, &end, strncmp(*cursor, "0x", 2) == 0 ? 16 : 10);
    *cursor = end;
    return true;
}

/* "N", "[N]" or "[N:M]". */
static bool parse_range(const char *cursor, unsigned long *first, unsigned long *last) {
    bool bracketed = *cursor == '[';
    cursor += bracketed;
    if (!take_number(&cursor, first))
        return false;
    *last = *first;
    if (bracketed && *cursor++ == ':')
        return take_number(&cursor, last) && strcmp(cursor, "]") == 0;
    return bracketed ? strcmp(cursor - 1, "]") == 0 : !*cursor;
}

const char *parse_places(const char *spelling, case_place *first, size_t *count) {
    char plain[40] = "";
    for (size_t length = 0; *spelling && length + 1 < sizeof plain; spelling++)
        if (!isspace((unsigned char)*spelling))
            plain[length++] = (char)tolower((unsigned char)*spelling);
    *count = 1;
    for (size_t i = 0; i < COUNT_OF(named_places); i++) {
        if (strcmp(plain, named_places[i].name) == 0) {
            *first = named_places[i].place;
            return NULL;
        }
    }
    for (place_kind kind = 0; kind < COUNT_OF(numbered_places); kind++) {
        size_t length = strlen(numbered_places[kind].prefix);
        unsigned long low, high;
        if (strncmp(plain, numbered_places[kind].prefix, length) != 0 ||
            !parse_range(plain + length, &low, &high))
            continue;
        if (high < low)
            return "runs backwards";
        if (high >= numbered_places[kind].limit)
            return is_register(kind) ? "is past the last register" : "is past the largest size allowed";
        if (low % step_of(kind) || high % step_of(kind))
            return "is not at a multiple of 4 bytes";
        if (kind == PLACE_LANE_BIT && high != low)
            return "must name only the mask's first register";
        *first = (case_place){kind, (uint32_t)low};
        *count = (high - low) / step_of(kind) + 1;
        return NULL;
    }
    return "is no place; those are vN, sN, m0, scc, vcc_lo, vcc_hi, exec_lo, exec_hi, vcc, exec, bit:sN, "
           "lds[B], "
           "gds[B] and mem[B]";
}

void add_place_registers(isa_target target, case_place place, isa_registers *set) {
    if (place.kind == PLACE_VGPR)
        add_registers(set, REG_V0 + place.index, 1);
    else if (is_register(place.kind))
        add_registers(set, place.index, place.kind == PLACE_LANE_BIT ? target.wave_size / 32 : 1);
}
