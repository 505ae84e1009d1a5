/* report.html: page/page.html with its style, its scripts and the results put in. */
#include "harness/report/output.h"

#include <string.h>

#define PART(file) ".incbin \"harness/report/page/" file "\"\n"
#define EMBED(name, parts) __asm__(".pushsection .rodata\n" #name ":\n" parts ".byte 0\n.popsection")

extern const char page_markup[], page_style[], page_script[];
EMBED(page_markup, PART("page.html"));
EMBED(page_style, PART("page.css"));
EMBED(page_script, PART("types.js") PART("common.js") PART("bits.js") PART("summary.js") PART("lowerings.js")
                       PART("browse.js") PART("main.js"));

/* Copies the markup up to a marker, and returns what follows that. */
static const char *copy_until(const char *markup, const char *marker, text_buffer *out) {
    const char *found = strstr(markup, marker);
    text_append(out, markup, (size_t)(found - markup));
    return found + strlen(marker);
}

static void append_totals(const json_t *runs, text_buffer *out) {
    results_totals totals = totals_of_runs(runs);
    describe_totals(&totals, out);
    text_format(out, "%s", totals.problems ? "; the run is incomplete" : "");
}

/* With no "<" in it, no text of a user's can end the script element. */
static void append_results(json_t *runs, text_buffer *out) {
    text_buffer json = {0};
    format_results(runs, JSON_COMPACT, &json);
    text_format(out, PAGE_RESULTS_TAG);
    const char *rest = json.data;
    for (const char *bracket; (bracket = strchr(rest, '<')); rest = bracket + 1) {
        text_append(out, rest, (size_t)(bracket - rest));
        text_format(out, "\\u003c");
    }
    text_format(out, "%s</script>", rest);
    text_free(&json);
}

void format_page(json_t *runs, text_buffer *out) {
    const char *rest = copy_until(page_markup, "/* style */", out);
    text_format(out, "%s", page_style);
    rest = copy_until(rest, "<!-- totals -->", out);
    append_totals(runs, out);
    rest = copy_until(rest, "<!-- results -->", out);
    append_results(runs, out);
    rest = copy_until(rest, "/* script */", out);
    text_format(out, "%s%s", page_script, rest);
}
