/* Questions about results. */
#include "harness/report/results.h"

#include <string.h>

const char *const standing_names[STANDING_COUNT] = {"", "known", "changed", "fixed"};

const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

json_int_t number_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

/* The first name is the one for a text that is none of the others. */
static unsigned choice_at(const json_t *object, const char *key, const char *const *names, unsigned count) {
    const char *text = text_at(object, key);
    for (unsigned i = 1; i < count; i++)
        if (strcasecmp(text, names[i]) == 0)
            return i;
    return 0;
}

case_verdict result_verdict(const json_t *result) {
    return choice_at(result, "status", verdict_names, VERDICT_COUNT);
}

result_standing result_standing_of(const json_t *result) {
    return choice_at(result, "baseline", standing_names, STANDING_COUNT);
}

bool result_is_unexpected(const json_t *result) {
    result_standing standing = result_standing_of(result);
    return standing == STANDING_PLAIN ? is_failure(result_verdict(result)) : standing != STANDING_KNOWN;
}

void result_describe(const json_t *result, text_buffer *out) {
    static const char *const prefixes[STANDING_COUNT] = {
        [STANDING_PLAIN] = "",
        [STANDING_KNOWN] = "known failure: ",
        [STANDING_CHANGED] = "not as in the baseline: ",
        [STANDING_FIXED] = "unexpected pass: ",
    };
    json_int_t wrong = number_at(result, "wrong");
    const char *message = text_at(result, "message");
    text_format(out, "%s%s", prefixes[result_standing_of(result)], text_at(result, "status"));
    if (wrong)
        text_format(out, ", %lld wrong value%s", wrong, wrong == 1 ? "" : "s");
    if (*message)
        text_format(out, ", %.*s", (int)strcspn(message, "\n"), message);

    const json_t *before = json_object_get(result, "was");
    if (!before)
        return;
    text_format(out, "; it was ");
    if (wrong && wrong == number_at(before, "wrong") && result_verdict(result) == result_verdict(before))
        text_format(out, "wrong in other bits");
    else
        result_describe(before, out);
}

json_t *results_missing(const json_t *run) {
    return json_object_get(json_object_get(run, "baseline"), "missing");
}

void results_describe_device(const json_t *run, text_buffer *out) {
    static const char *const parts[] = {"driver", "settings"};
    text_format(out, "%s", text_at(run, "device"));
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (*text_at(run, parts[i]))
            text_format(out, ", %s", text_at(run, parts[i]));
}

static void add_to_totals(const json_t *run, results_totals *totals) {
    totals->missing += json_array_size(results_missing(run));
    totals->problems += json_array_size(json_object_get(run, "problems"));
    size_t index;
    json_t *result;
    json_array_foreach(json_object_get(run, "cases"), index, result) {
        case_verdict verdict = result_verdict(result);
        totals->passed += verdict == VERDICT_PASS;
        totals->failed += is_failure(verdict);
        totals->skipped += verdict == VERDICT_SKIP;
        totals->known += result_standing_of(result) == STANDING_KNOWN;
        totals->unexpected += result_is_unexpected(result);
        for (origin_kind origin = 0; origin < ORIGIN_COUNT; origin++) {
            totals->checked[origin] +=
                number_at(json_object_get(result, "values"), origin_kind_names[origin]);
            totals->wrong[origin] +=
                number_at(json_object_get(result, "wrong_values"), origin_kind_names[origin]);
        }
        totals->bits_left_out += number_at(result, "bits_left_out");
        totals->values_left_out += number_at(result, "values_left_out");
    }
}

results_totals totals_of_run(const json_t *run) {
    results_totals totals = {0};
    add_to_totals(run, &totals);
    return totals;
}

results_totals totals_of_runs(const json_t *runs) {
    results_totals totals = {0};
    for (size_t i = 0; i < json_array_size(runs); i++)
        add_to_totals(json_array_get(runs, i), &totals);
    return totals;
}

void describe_totals(const results_totals *totals, text_buffer *out) {
    text_format(out, "%zu passed, %zu failed", totals->passed, totals->failed);
    if (totals->skipped)
        text_format(out, ", %zu skipped", totals->skipped);
}
