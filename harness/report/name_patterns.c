#include "harness/report/name_patterns.h"

#include "harness/support/memory.h"
#include "harness/support/text.h"

#include <stdlib.h>
#include <string.h>

/* A name is a folder, a stem and an ending: "gfx700/", "v_min_f32", ".clamp". */
enum { FOLDER, STEM, ENDING, PART_COUNT, LONGEST_NAME = 1000 };

typedef struct name_pattern {
    const char *parts[PART_COUNT];
} name_pattern;

static const char *escaped(memory_pool *pool, const char *start, const char *end) {
    char *copy = pool_allocate(pool, 2 * (size_t)(end - start) + 1, 1), *out = copy;
    for (const char *c = start; c < end; c++) {
        if (strchr("{},\\", *c))
            *out++ = '\\';
        *out++ = *c;
    }
    return copy;
}

static name_pattern split_name(memory_pool *pool, const char *name) {
    const char *slash = strrchr(name, '/');
    const char *stem = slash ? slash + 1 : name, *ending = strchrnul(stem, '.');
    return (name_pattern){{escaped(pool, name, stem), escaped(pool, stem, ending),
                           escaped(pool, ending, strchr(ending, '\0'))}};
}

static int compare_but_for(const name_pattern *first, const name_pattern *second, int part) {
    int order = 0;
    for (int other = 0; other < PART_COUNT && order == 0; other++)
        order = other == part ? 0 : strcmp(first->parts[other], second->parts[other]);
    return order;
}

static int compare_lastly_by(const void *first, const void *second, void *context) {
    const name_pattern *a = first, *b = second;
    int part = *(int *)context, order = compare_but_for(a, b, part);
    return order ? order : strcmp(a->parts[part], b->parts[part]);
}

/* Joins the patterns that differ only in one part. Returns how many are left. */
static size_t join_along(memory_pool *pool, name_pattern *patterns, size_t count, int part) {
    qsort_r(patterns, count, sizeof *patterns, compare_lastly_by, &part);
    size_t left = 0;
    for (size_t first = 0, end; first < count; first = end) {
        text_buffer choices = {0};
        for (end = first; end < count && compare_but_for(&patterns[first], &patterns[end], part) == 0; end++)
            text_format(&choices, ",%s", patterns[end].parts[part]);
        patterns[left] = patterns[first];
        if (end - first > 1)
            patterns[left].parts[part] = pool_format(pool, "{%s}", choices.data + 1);
        left++;
        text_free(&choices);
    }
    return left;
}

json_t *name_patterns_fold(json_t *names) {
    memory_pool pool = {0};
    name_pattern *patterns = pool_allocate(&pool, json_object_size(names) + 1, sizeof *patterns);
    size_t count = 0;
    const char *name;
    json_t *value;
    json_object_foreach(names, name, value)
        patterns[count++] = split_name(&pool, name);
    count = join_along(&pool, patterns, count, ENDING);
    count = join_along(&pool, patterns, count, FOLDER);
    count = join_along(&pool, patterns, count, STEM);
    json_t *folded = json_array();
    for (size_t i = 0; i < count; i++) {
        const char *const *parts = patterns[i].parts;
        json_array_append_new(folded, json_sprintf("%s%s%s", parts[FOLDER], parts[STEM], parts[ENDING]));
    }
    pool_free(&pool);
    return folded;
}

/* Copies plain text onto the name, up to the next brace or comma. NULL if the name grows too long. */
static const char *copy_plain(const char *pattern, char *name, size_t *length) {
    for (; *pattern && !strchr("{},", *pattern); pattern++) {
        pattern += pattern[0] == '\\' && pattern[1];
        if (*length == LONGEST_NAME)
            return NULL;
        name[(*length)++] = *pattern;
    }
    return pattern;
}

static const char *closing_brace(const char *c) {
    for (; *c && *c != '}'; c++)
        c += c[0] == '\\' && c[1];
    return *c ? c : NULL;
}

static bool expand_onto(char *name, size_t length, const char *pattern, int groups_left, json_t *names) {
    const char *c = copy_plain(pattern, name, &length);
    name[length] = '\0';
    if (c && !*c)
        return json_object_size(names) < MAX_PATTERN_NAMES && !json_object_get(names, name) &&
               json_object_set_new(names, name, json_true()) == 0;
    const char *close = c && *c == '{' && groups_left > 0 ? closing_brace(c) : NULL;
    if (!close)
        return false;
    while (c != close) {
        size_t longer = length;
        c = copy_plain(c + 1, name, &longer);
        if (!c || *c == '{' || !expand_onto(name, longer, close + 1, groups_left - 1, names))
            return false;
    }
    return true;
}

bool name_patterns_expand(const char *pattern, json_t *names) {
    char name[LONGEST_NAME + 1];
    return expand_onto(name, 0, pattern, PART_COUNT, names);
}
