#include "harness/tests/quoted_cases.h"

#include <check.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char *unquoted(const char *quoted) {
    static text_buffer text;
    text.length = 0;
    text_append(&text, quoted, strlen(quoted));
    for (char *quote = text.data; (quote = strchr(quote, '\''));)
        *quote = '"';
    return text.data;
}

bool parse_quoted(const char *quoted, case_list *list, diagnostic *error) {
    return cases_parse("case.json", unquoted(quoted), strlen(quoted), list, error);
}

case_list load_quoted(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *quoted;
    ck_assert_int_ge(vasprintf(&quoted, format, arguments), 0);
    va_end(arguments);
    case_list list = {0};
    diagnostic error = {0};
    ck_assert_msg(parse_quoted(quoted, &list, &error), "%s", error.message);
    free(quoted);
    return list;
}
