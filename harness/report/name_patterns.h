/* Many case names in little space. Suites are products of ISAs, opcodes and forms, and so are their names:
 * they fold into patterns such as "{gfx1030/,gfx700/}{v_min_f32,v_max_f32}{,.clamp}", which read as in a
 * shell. */
#ifndef HARNESS_REPORT_NAME_PATTERNS_H
#define HARNESS_REPORT_NAME_PATTERNS_H

#include <jansson.h>
#include <stdbool.h>

enum { MAX_PATTERN_NAMES = 1000000 };

/* `names` is a set: an object with a key for each. Returns a sorted array of patterns that spell just those.
 */
json_t *name_patterns_fold(json_t *names);

/* Adds a pattern's names to a set. False if it is malformed, repeats a name, or passes the limit. */
bool name_patterns_expand(const char *pattern, json_t *names);

#endif
