/* Holding a run to a baseline. */
#include "harness/report/baseline.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

run_baseline baseline_empty(void) {
    return (run_baseline){json_object(), json_object(), json_array()};
}

void baseline_free(run_baseline *baseline) {
    json_decref(baseline->names);
    json_decref(baseline->known);
    json_decref(baseline->paths);
    *baseline = (run_baseline){0};
}

result_standing baseline_standing(const run_baseline *baseline, const json_t *result) {
    const char *name = text_at(result, "name");
    const json_t *known = json_object_get(baseline->known, name);
    case_verdict now = result_verdict(result), before = known ? result_verdict(known) : VERDICT_PASS;
    if (now == VERDICT_SKIP)
        return before != VERDICT_SKIP && json_object_get(baseline->names, name) ? STANDING_CHANGED
                                                                                : STANDING_PLAIN;
    if (!is_failure(before))
        return STANDING_PLAIN;
    if (now == VERDICT_PASS)
        return STANDING_FIXED;
    bool same = now == before && number_at(result, "wrong") == number_at(known, "wrong") &&
                strcasecmp(text_at(result, "digest"), text_at(known, "digest")) == 0;
    return same && now != VERDICT_FLAKE ? STANDING_KNOWN : STANDING_CHANGED;
}

/* ---- Which of the baseline's cases a run was asked for ---- */

/* A path in results is relative to the shipped data, or else to where the command ran. */
static bool locate(const char *path, char real[PATH_MAX]) {
    if (realpath(path, real))
        return true;
    const char *shipped = data_folder(&(diagnostic){0});
    char joined[PATH_MAX];
    return shipped && snprintf(joined, sizeof joined, "%s/%s", shipped, path) < PATH_MAX &&
           realpath(joined, real);
}

static bool lies_inside(const char *path, const char *folder) {
    char real[PATH_MAX], real_folder[PATH_MAX];
    if (!folder || !locate(path, real) || !locate(folder, real_folder))
        return false;
    size_t length = strlen(real_folder);
    return strncmp(real, real_folder, length) == 0 && real[length] == '/';
}

static bool lies_inside_baseline(const run_baseline *baseline, const char *path) {
    for (size_t i = 0; i < json_array_size(baseline->paths); i++)
        if (lies_inside(path, json_string_value(json_array_get(baseline->paths, i))))
            return true;
    return json_array_size(baseline->paths) == 0 && lies_inside(path, data_folder(&(diagnostic){0}));
}

/* Whether the run picked parts out of the baseline's folders. To drop one of its very paths is no such
 * choice: that is how cases go missing from a script. */
static bool is_narrowed(const run_baseline *baseline, const json_t *run) {
    const json_t *paths = json_object_get(run, "paths");
    for (size_t i = 0; i < json_array_size(paths); i++)
        if (!lies_inside_baseline(baseline, json_string_value(json_array_get(paths, i))))
            return false;
    return json_array_size(paths) > 0;
}

bool load_case_names(const case_selection *selection, json_t *names, diagnostic *error) {
    case_list list = {0};
    bool ok = cases_load(selection, &list, error);
    for (size_t i = 0; ok && i < list.count; i++)
        json_object_set_new(names, list.cases[i].name, json_true());
    case_list_free(&list);
    return ok;
}

/* What the baseline's own paths hold today. Whatever cannot be loaded from there counts as missing. */
static void add_cases_passed_over(const run_baseline *baseline, json_t *present) {
    diagnostic error;
    if (json_array_size(baseline->paths) == 0 && !load_case_names(&(case_selection){0}, present, &error))
        error_report(&error);
    for (size_t i = 0; i < json_array_size(baseline->paths); i++) {
        char real[PATH_MAX];
        const char *path = real;
        if (locate(json_string_value(json_array_get(baseline->paths, i)), real) &&
            !load_case_names(&(case_selection){.paths = &path, .path_count = 1}, present, &error))
            error_report(&error);
    }
}

static bool passes_filters(const json_t *run, const char *name) {
    const json_t *filters = json_object_get(run, "filters");
    for (size_t i = 0; i < json_array_size(filters); i++)
        if (name_matches(json_string_value(json_array_get(filters, i)), name))
            return true;
    return json_array_size(filters) == 0;
}

static json_t *find_missing(const run_baseline *baseline, const json_t *run, json_t *present) {
    if (json_object_size(baseline->names) > 0 && is_narrowed(baseline, run))
        add_cases_passed_over(baseline, present);
    json_t *missing = json_array(), *value;
    const char *name;
    json_object_foreach(baseline->names, name, value) {
        if (!json_object_get(present, name) && passes_filters(run, name))
            json_array_append_new(missing, json_string(name));
    }
    return missing;
}

/* ---- Judging and updating ---- */

static void mark(const run_baseline *baseline, json_t *result) {
    json_object_del(result, "baseline");
    json_object_del(result, "was");
    result_standing standing = baseline_standing(baseline, result);
    if (standing != STANDING_PLAIN)
        json_object_set_new(result, "baseline", json_string(standing_names[standing]));
    if (standing == STANDING_CHANGED || standing == STANDING_FIXED) {
        json_t *known = json_object_get(baseline->known, text_at(result, "name"));
        json_object_set_new(result, "was", known ? json_incref(known) : json_pack("{ss}", "status", "Pass"));
    }
}

void baseline_judge(const run_baseline *baseline, json_t *run, json_t *all_shards) {
    json_t *present = all_shards ? json_copy(all_shards) : json_object(), *result;
    size_t index, covered = 0;
    json_array_foreach(json_object_get(run, "cases"), index, result) {
        mark(baseline, result);
        json_object_set_new(present, text_at(result, "name"), json_true());
        covered += json_object_get(baseline->names, text_at(result, "name")) != NULL;
    }
    /* An incomplete run fails as it is, and says nothing about the cases that it never reached. */
    bool complete = json_array_size(json_object_get(run, "problems")) == 0;
    json_object_set_new(run, "baseline",
                        json_pack("{sI sI so}", "cases", (json_int_t)json_object_size(baseline->names), "run",
                                  (json_int_t)covered, "missing",
                                  complete ? find_missing(baseline, run, present) : json_array()));
    json_decref(present);
}

static json_t *outcome_of(const json_t *result) {
    return json_pack("{ss sO* sO*}", "status", text_at(result, "status"), "wrong",
                     json_object_get(result, "wrong"), "digest", json_object_get(result, "digest"));
}

void baseline_absorb(run_baseline *baseline, const json_t *run) {
    if (json_object_size(baseline->names) == 0 || !is_narrowed(baseline, run)) {
        json_array_clear(baseline->paths);
        json_array_extend(baseline->paths, json_object_get(run, "paths"));
    }
    size_t index;
    json_t *item;
    json_array_foreach(results_missing(run), index, item) {
        json_object_del(baseline->names, json_string_value(item));
        json_object_del(baseline->known, json_string_value(item));
    }
    json_array_foreach(json_object_get(run, "cases"), index, item) {
        const char *name = text_at(item, "name");
        case_verdict verdict = result_verdict(item);
        json_object_set_new(baseline->names, name, json_true());
        /* A flake is never accepted, and shows nothing about what is. */
        if (verdict == VERDICT_PASS)
            json_object_del(baseline->known, name);
        else if (verdict != VERDICT_FLAKE)
            json_object_set_new(baseline->known, name, outcome_of(item));
    }
}
