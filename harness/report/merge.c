/* Shards back into whole runs. */
#include "harness/report/results.h"

#include <stdlib.h>

enum { MISSING_SHARDS_NAMED = 20 };

static bool agree_on(const json_t *first, const json_t *second, const char *key) {
    const json_t *a = json_object_get(first, key), *b = json_object_get(second, key);
    return a == b || json_equal(a, b);
}

static bool are_siblings(const json_t *first, const json_t *second) {
    return json_object_get(first, "shard") && json_object_get(second, "shard") &&
           agree_on(first, second, "backend") && agree_on(first, second, "device") &&
           agree_on(first, second, "driver") && agree_on(first, second, "settings");
}

/* An array of arrays of runs: the shards from one device together, and each whole run alone. */
static json_t *group_runs(const json_t *runs) {
    json_t *groups = json_array(), *run;
    size_t index;
    json_array_foreach(runs, index, run) {
        size_t at = 0;
        while (at < json_array_size(groups) &&
               !are_siblings(json_array_get(json_array_get(groups, at), 0), run))
            at++;
        if (at == json_array_size(groups))
            json_array_append_new(groups, json_array());
        json_array_append(json_array_get(groups, at), run);
    }
    return groups;
}

static bool check_sibling(const json_t *first, const json_t *run, diagnostic *error) {
    const json_t *a = json_object_get(first, "shard"), *b = json_object_get(run, "shard");
    const char *difference = !agree_on(first, run, "wavecheck")
                                 ? "they come from different versions of wavecheck"
                             : !agree_on(a, b, "count")     ? "they split it differently"
                             : !agree_on(a, b, "selection") ? "they were cut from different sets of cases"
                                                            : NULL;
    return !difference || fail(error, "shards %lld/%lld and %lld/%lld on %s are not of one run: %s",
                               number_at(a, "index"), number_at(a, "count"), number_at(b, "index"),
                               number_at(b, "count"), text_at(run, "device"), difference);
}

/* Puts shard I at by_index[I - 1]. */
static bool order_shards(const json_t *group, json_t **by_index, diagnostic *error) {
    size_t index;
    json_t *run;
    json_array_foreach(group, index, run) {
        const json_t *shard = json_object_get(run, "shard");
        if (!check_sibling(json_array_get(group, 0), run, error))
            return false;
        json_t **slot = &by_index[number_at(shard, "index") - 1];
        if (*slot)
            return fail(error, "shard %lld/%lld on %s is given twice", number_at(shard, "index"),
                        number_at(shard, "count"), text_at(run, "device"));
        *slot = run;
    }
    return true;
}

static void add_shard(json_t *whole, const json_t *run, size_t number, size_t count) {
    size_t index;
    json_t *problem;
    json_array_foreach(json_object_get(run, "problems"), index, problem)
        results_add_problem(whole, "Shard %zu/%zu: %s", number, count, json_string_value(problem));
    json_array_extend(json_object_get(whole, "cases"), json_object_get(run, "cases"));
    double seconds = json_number_value(json_object_get(whole, "seconds")) +
                     json_number_value(json_object_get(run, "seconds"));
    json_object_set_new(whole, "seconds", json_real(seconds));
    /* All the shards that were held to a baseline found the same cases missing. */
    if (json_array_size(results_missing(run)) > json_array_size(results_missing(whole)))
        json_object_set(whole, "baseline", json_object_get(run, "baseline"));
}

static json_t *join_shards(json_t *first, json_t *const *by_index, size_t count) {
    json_t *whole = json_copy(first);
    json_object_del(whole, "shard");
    json_object_update_new(whole, json_pack("{s[] s[] sf}", "problems", "cases", "seconds", 0.0));
    size_t missing = 0;
    for (size_t i = 0; i < count; i++) {
        if (by_index[i])
            add_shard(whole, by_index[i], i + 1, count);
        else if (++missing <= MISSING_SHARDS_NAMED)
            results_add_problem(whole, "Shard %zu/%zu is missing", i + 1, count);
    }
    if (missing > MISSING_SHARDS_NAMED)
        results_add_problem(whole, "%zu shards are missing in all", missing);
    return whole;
}

static json_t *merge_group(const json_t *group, diagnostic *error) {
    json_t *first = json_array_get(group, 0);
    size_t count = (size_t)number_at(json_object_get(first, "shard"), "count");
    if (count == 0)
        return json_incref(first);
    json_t **by_index = allocate(count, sizeof(json_t *));
    json_t *whole = order_shards(group, by_index, error) ? join_shards(first, by_index, count) : NULL;
    free(by_index);
    return whole;
}

json_t *results_merge(const json_t *runs, diagnostic *error) {
    json_t *groups = group_runs(runs), *merged = json_array();
    for (size_t i = 0; merged && i < json_array_size(groups); i++) {
        if (json_array_append_new(merged, merge_group(json_array_get(groups, i), error)) != 0) {
            json_decref(merged);
            merged = NULL;
        }
    }
    json_decref(groups);
    return merged;
}
