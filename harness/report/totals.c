#include "harness/report/totals.h"

#include "harness/report/progress.h"

#include <inttypes.h>

enum { LINES_LISTED = 20 };

/* A file from somebody else must not be able to steer the terminal. */
static void print_line(colour tone, text_buffer *line) {
    for (size_t i = 0; i < line->length; i++)
        if ((unsigned char)line->data[i] < ' ')
            line->data[i] = '?';
    printf("%s%s%s\n", colour_code(stdout, tone), text_string(line), colour_code(stdout, COLOUR_RESET));
    text_free(line);
}

/* Prints the first lines of a list, and only counts the rest. */
static void print_listed(text_buffer *line, size_t *count) {
    if (++*count <= LINES_LISTED)
        print_line(COLOUR_RESET, line);
    text_free(line);
}

static void end_list(size_t count) {
    if (count > LINES_LISTED)
        printf("... and %zu more\n", count - LINES_LISTED);
}

static void print_device(const json_t *run) {
    results_totals totals = totals_of_run(run);
    text_buffer line = {0};
    results_describe_device(run, &line);
    text_format(&line, ": ");
    describe_totals(&totals, &line);
    print_line(COLOUR_BOLD, &line);
}

void print_findings(const json_t *run, bool list_failures) {
    if (list_failures)
        print_device(run);
    text_buffer line = {0};
    size_t index, listed = 0, missing = 0;
    json_t *item;
    json_array_foreach(json_object_get(run, "cases"), index, item) {
        if (!result_is_unexpected(item) || (!list_failures && result_standing_of(item) == STANDING_PLAIN))
            continue;
        text_format(&line, "%s: ", text_at(item, "name"));
        result_describe(item, &line);
        print_listed(&line, &listed);
    }
    end_list(listed);
    json_array_foreach(results_missing(run), index, item) {
        text_format(&line, "%s: missing: the baseline has this case, and the run does not",
                    json_string_value(item));
        print_listed(&line, &missing);
    }
    end_list(missing);
    json_array_foreach(json_object_get(run, "problems"), index, item) {
        text_format(&line, "Incomplete: %s.", json_string_value(item));
        print_line(COLOUR_YELLOW, &line);
    }
}

static void print_by_origin(const char *what, const uint64_t counts[ORIGIN_COUNT]) {
    printf("%s: %" PRIu64, what, over_origins(counts));
    const char *separator = " (";
    for (origin_kind origin = 0; origin < ORIGIN_COUNT; origin++) {
        if (counts[origin]) {
            printf("%s%" PRIu64 " %s", separator, counts[origin], origin_kind_names[origin]);
            separator = ", ";
        }
    }
    printf("%s\n", over_origins(counts) ? ")" : "");
}

void print_values(const json_t *run) {
    results_totals totals = totals_of_run(run);
    print_by_origin("Values checked", totals.checked);
    if (over_origins(totals.wrong))
        print_by_origin("Values wrong", totals.wrong);
    if (totals.values_left_out)
        printf("Values left out: %" PRIu64 "\n", totals.values_left_out);
    if (totals.bits_left_out)
        printf("Bits left out of checked values: %" PRIu64 "\n", totals.bits_left_out);

    const json_t *baseline = json_object_get(run, "baseline");
    if (!baseline)
        return;
    printf("Baseline: ran %lld of its %lld cases; %zu known to fail, %zu unexpected, %zu missing\n",
           number_at(baseline, "run"), number_at(baseline, "cases"), totals.known, totals.unexpected,
           totals.missing);
    if (totals.unexpected || totals.missing)
        printf("If that is as it should be, run this again with --update-baseline.\n");
}

/* Each name, to its status in each run. */
static json_t *statuses_by_name(const json_t *runs) {
    json_t *table = json_object(), *run, *result;
    size_t column, index;
    json_array_foreach(runs, column, run) {
        json_array_foreach(json_object_get(run, "cases"), index, result) {
            const char *name = text_at(result, "name");
            if (!json_object_get(table, name)) {
                json_t *row = json_array();
                while (json_array_size(row) < json_array_size(runs))
                    json_array_append_new(row, json_string("not run"));
                json_object_set_new(table, name, row);
            }
            json_array_set(json_object_get(table, name), column, json_object_get(result, "status"));
        }
    }
    return table;
}

void print_differences(const json_t *runs) {
    json_t *table = statuses_by_name(runs), *row, *status;
    const char *name;
    size_t listed = 0, column;
    json_object_foreach(table, name, row) {
        text_buffer line = {0};
        bool differ = false;
        json_array_foreach(row, column, status) {
            differ |= !json_equal(status, json_array_get(row, 0));
            text_format(&line, "%-12s", json_string_value(status));
        }
        text_format(&line, "%s", name);
        if (differ && listed == 0)
            printf("Where the devices differ, in the order above:\n");
        if (differ)
            print_listed(&line, &listed);
        text_free(&line);
    }
    end_list(listed);
    json_decref(table);
}

void print_closing_line(const json_t *runs) {
    results_totals totals = totals_of_runs(runs);
    text_buffer line = {0};
    describe_totals(&totals, &line);
    bool good = totals.passed && !totals.unexpected && !totals.missing && !totals.problems;
    print_line(good ? COLOUR_GREEN : COLOUR_RED, &line);
}
