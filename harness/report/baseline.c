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
    json_decref(baseline->files);
    json_decref(baseline->known);
    json_decref(baseline->paths);
    *baseline = (run_baseline){0};
}

result_standing baseline_standing(const run_baseline *baseline, const json_t *result) {
    const char *name = text_at(result, "name");
    const json_t *known = json_object_get(baseline->known, name);
    case_verdict now = result_verdict(result), before = known ? result_verdict(known) : VERDICT_PASS;
    if (now == VERDICT_SKIP)
        return before != VERDICT_SKIP && json_object_get(baseline->files, name) ? STANDING_CHANGED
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

static bool lies_within(const char *real, const char *folder, bool or_is) {
    char real_folder[PATH_MAX];
    if (!locate(folder, real_folder))
        return false;
    size_t length = strlen(real_folder);
    return strncmp(real, real_folder, length) == 0 && (real[length] == '/' || (or_is && !real[length]));
}

static bool lies_within_any(const char *real, const json_t *paths, bool or_is) {
    for (size_t i = 0; i < json_array_size(paths); i++)
        if (lies_within(real, json_string_value(json_array_get(paths, i)), or_is))
            return true;
    return false;
}

/* Whether the run picked parts out of the baseline's folders. To drop one of its very paths is no such
 * choice: that is how cases go missing from a script. */
static bool is_narrowed(const run_baseline *baseline, const json_t *run) {
    const json_t *paths = json_object_get(run, "paths");
    const char *shipped = data_folder(&(diagnostic){0});
    for (size_t i = 0; i < json_array_size(paths); i++) {
        char real[PATH_MAX];
        if (!locate(json_string_value(json_array_get(paths, i)), real))
            return false;
        if (json_array_size(baseline->paths) ? !lies_within_any(real, baseline->paths, false)
                                             : !shipped || !lies_within(real, shipped, false))
            return false;
    }
    return json_array_size(paths) > 0;
}

/* A file that is gone is never passed over, since a shell's pattern would drop it unnoticed. `answers`
 * remembers each file. */
static bool is_passed_over(const json_t *run, const char *file, json_t *answers) {
    if (!json_object_get(answers, file)) {
        char real[PATH_MAX];
        bool outside = locate(file, real) && !lies_within_any(real, json_object_get(run, "paths"), true);
        json_object_set_new(answers, file, json_boolean(outside));
    }
    return json_is_true(json_object_get(answers, file));
}

static bool passes_filters(const json_t *run, const char *name) {
    const json_t *filters = json_object_get(run, "filters");
    for (size_t i = 0; i < json_array_size(filters); i++)
        if (name_matches(json_string_value(json_array_get(filters, i)), name))
            return true;
    return json_array_size(filters) == 0;
}

static json_t *find_missing(const run_baseline *baseline, const json_t *run, const json_t *present) {
    json_t *missing = json_array(), *answers = json_object(), *file;
    bool narrowed = is_narrowed(baseline, run);
    const char *name;
    json_object_foreach(baseline->files, name, file) {
        if (!json_object_get(present, name) && passes_filters(run, name) &&
            !(narrowed && is_passed_over(run, json_string_value(file), answers)))
            json_array_append_new(missing, json_string(name));
    }
    json_decref(answers);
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
        covered += json_object_get(baseline->files, text_at(result, "name")) != NULL;
    }
    /* An incomplete run fails as it is, and says nothing about the cases that it never reached. */
    bool complete = json_array_size(json_object_get(run, "problems")) == 0;
    json_object_set_new(run, "baseline",
                        json_pack("{sI sI so}", "cases", (json_int_t)json_object_size(baseline->files), "run",
                                  (json_int_t)covered, "missing",
                                  complete ? find_missing(baseline, run, present) : json_array()));
    json_decref(present);
}

static json_t *outcome_of(const json_t *result) {
    return json_pack("{ss sO* sO*}", "status", text_at(result, "status"), "wrong",
                     json_object_get(result, "wrong"), "digest", json_object_get(result, "digest"));
}

void baseline_absorb(run_baseline *baseline, const json_t *run) {
    if (json_object_size(baseline->files) == 0 || !is_narrowed(baseline, run)) {
        json_array_clear(baseline->paths);
        json_array_extend(baseline->paths, json_object_get(run, "paths"));
    }
    size_t index;
    json_t *item;
    json_array_foreach(results_missing(run), index, item) {
        json_object_del(baseline->files, json_string_value(item));
        json_object_del(baseline->known, json_string_value(item));
    }
    json_array_foreach(json_object_get(run, "cases"), index, item) {
        const char *name = text_at(item, "name");
        case_verdict verdict = result_verdict(item);
        json_object_set_new(baseline->files, name, json_string(text_at(item, "file")));
        /* A flake is never accepted, and shows nothing about what is. */
        if (verdict == VERDICT_PASS)
            json_object_del(baseline->known, name);
        else if (verdict != VERDICT_FLAKE)
            json_object_set_new(baseline->known, name, outcome_of(item));
    }
}
