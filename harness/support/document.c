#include "harness/support/document.h"

#include <stdarg.h>
#include <string.h>

bool document_parse(json_document *document, const char *path, text_buffer source, diagnostic *error) {
    *document = (json_document){.path = path, .source = source, .error = error};
    const char *start = text_string(&source);
    if (strncmp(start, "\xff\xfe", 2) == 0 || strncmp(start, "\xfe\xff", 2) == 0)
        return fail(error, "%s:1: the file is in UTF-16; save it as UTF-8", path);
    size_t skipped = byte_order_mark_length(&source);
    json_error_t why;
    document->root = json_loadb(start + skipped, source.length - skipped, JSON_REJECT_DUPLICATES, &why);
    if (!document->root)
        return fail(error, "%s:%d:%d: not valid JSON: %s", path, why.line, why.column, why.text);
    return json_is_object(document->root) || fail(error, "%s:1: expected a JSON object, in braces", path);
}

bool document_open(json_document *document, const char *path, size_t max_bytes, diagnostic *error) {
    *document = (json_document){0};
    return file_read(path, max_bytes, &document->source, error) &&
           document_parse(document, path, document->source, error);
}

void document_close(json_document *document) {
    json_decref(document->root);
    text_free(&document->source);
    document->root = NULL;
}

/* jansson keeps no positions, but it keeps order: count the keys and values that come before `wanted`. */
static bool count_tokens_before(json_t *node, const json_t *wanted, size_t *count) {
    if (node == wanted)
        return true;
    ++*count;
    const char *key;
    size_t index;
    json_t *child;
    json_object_foreach(node, key, child) {
        ++*count;
        if (count_tokens_before(child, wanted, count))
            return true;
    }
    json_array_foreach(node, index, child) {
        if (count_tokens_before(child, wanted, count))
            return true;
    }
    return false;
}

static const char *skip_token(const char *c) {
    if (*c == '{' || *c == '[')
        return c + 1;
    if (*c != '"')
        return c + strcspn(c, ",]} \t\r\n");
    for (c++; *c != '"'; c++)
        c += *c == '\\';
    return c + 1;
}

static const char between_tokens[] = ",:]} \t\r\n";

size_t document_offset(const json_document *document, const json_t *node) {
    size_t count = 0;
    if (!count_tokens_before(document->root, node, &count))
        count = 0;
    const char *token = document->source.data + byte_order_mark_length(&document->source);
    for (token += strspn(token, between_tokens); count > 0; count--) {
        token = skip_token(token);
        token += strspn(token, between_tokens);
    }
    return (size_t)(token - document->source.data);
}

size_t document_end_of(const json_document *document, size_t offset) {
    const char *c = document->source.data + offset;
    int depth = 0;
    do {
        depth += (*c == '{' || *c == '[') - (*c == '}' || *c == ']');
        c = strchr(between_tokens, *c) ? c + 1 : skip_token(c);
    } while (depth > 0);
    return (size_t)(c - document->source.data);
}

int document_line(const json_document *document, const json_t *node) {
    int line = 1;
    for (size_t i = document_offset(document, node); i-- > 0;)
        line += document->source.data[i] == '\n';
    return line;
}

void document_complain(const json_document *document, const json_t *node, const char *format, ...) {
    char cause[sizeof document->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set(document->error, EXIT_BAD_INPUT, "%s:%d: %s", document->path, document_line(document, node),
              cause);
}

bool document_check_format(const json_document *document, int newest) {
    const json_t *format = json_object_get(document->root, "format");
    if (!format)
        return document_fail(document, document->root, "\"format\" is missing; the current one is %d",
                             newest);
    if (json_integer_value(format) > newest)
        return document_fail(document, format,
                             "format %lld is newer than this wavecheck, which reads up to format %d",
                             json_integer_value(format), newest);
    return json_integer_value(format) >= 1 ||
           document_fail(document, format, "\"format\" must be a whole number, such as %d", newest);
}

enum { LONGEST_KEY = 40 };

/* Takes the first word off `*words`. */
static bool next_word(const char **words, char word[LONGEST_KEY]) {
    size_t length = strcspn(*words, " ");
    memcpy(word, *words, length);
    word[length] = '\0';
    *words += length + ((*words)[length] == ' ');
    return length > 0;
}

static bool has_word(const char *words, const char *wanted) {
    for (char word[LONGEST_KEY]; next_word(&words, word);)
        if (strcmp(word, wanted) == 0)
            return true;
    return false;
}

static bool refuse_key(const json_document *document, const json_t *value, const char *key,
                       const char *keys) {
    char word[LONGEST_KEY], nearest[LONGEST_KEY] = "";
    size_t least = 3;
    for (const char *rest = keys; next_word(&rest, word);) {
        size_t distance = edit_distance(key, word);
        if (distance < least) {
            least = distance;
            memcpy(nearest, word, sizeof word);
        }
    }
    if (*nearest)
        return document_fail(document, value, "unknown key \"%s\"; did you mean \"%s\"?", key, nearest);
    return document_fail(document, value, "unknown key \"%s\"; the keys here are: %s", key, keys);
}

bool document_check_keys(const json_document *document, json_t *object, const char *keys) {
    if (!json_is_object(object))
        return document_fail(document, object, "expected an object, with keys from: %s", keys);
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        if (!has_word(keys, key))
            return refuse_key(document, value, key, keys);
    }
    return true;
}

bool document_require(const json_document *document, const json_t *object, const char *keys) {
    for (char key[LONGEST_KEY]; next_word(&keys, key);)
        if (!json_object_get(object, key))
            return document_fail(document, object, "\"%s\" is missing", key);
    return true;
}

bool document_get(const json_document *document, const json_t *object, const char *key, json_type type,
                  json_t **value) {
    static const char *const wanted[] = {
        [JSON_OBJECT] = "an object, in braces",
        [JSON_ARRAY] = "a list, in brackets",
        [JSON_STRING] = "a string, in quotes",
        [JSON_INTEGER] = "a whole number, without quotes",
        [JSON_REAL] = "a number with a point",
        [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",
        [JSON_NULL] = "null",
    };
    json_t *found = json_object_get(object, key);
    if (!found)
        return true;
    if (json_typeof(found) != type)
        return document_fail(document, found, "\"%s\" must be %s", key, wanted[type]);
    *value = found;
    return true;
}

bool document_get_string(const json_document *document, const json_t *object, const char *key,
                         const char **value) {
    json_t *found = NULL;
    if (!document_get(document, object, key, JSON_STRING, &found))
        return false;
    if (found)
        *value = json_string_value(found);
    return true;
}

bool document_get_number(const json_document *document, const json_t *object, const char *key, uint32_t least,
                         uint32_t most, uint32_t *value) {
    json_t *found = NULL;
    if (!document_get(document, object, key, JSON_INTEGER, &found))
        return false;
    if (!found)
        return true;
    json_int_t number = json_integer_value(found);
    if (number < least || number > most)
        return document_fail(document, found, "\"%s\" is %lld, but must be from %u to %u", key, number, least,
                             most);
    *value = (uint32_t)number;
    return true;
}

bool document_get_choice(const json_document *document, const json_t *object, const char *key,
                         const char *const *names, size_t name_count, unsigned *value) {
    const char *name = NULL;
    if (!document_get_string(document, object, key, &name))
        return false;
    if (!name)
        return true;
    for (unsigned i = 0; i < name_count; i++) {
        if (strcasecmp(name, names[i]) == 0) {
            *value = i;
            return true;
        }
    }
    text_buffer choices = {0};
    for (size_t i = 0; i < name_count; i++)
        text_format(&choices, "%s%s", i ? ", " : "", names[i]);
    document_complain(document, json_object_get(object, key), "\"%s\" is \"%s\", but must be one of: %s", key,
                      name, text_string(&choices));
    text_free(&choices);
    return false;
}
