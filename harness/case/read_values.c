/* Hex words, and the things that a file may state once and name: origins, modes and operand sets. */
#include "harness/case/loader.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

bool read_string(case_loader *loader, const json_t *object, const char *key, const char **value) {
    const char *found = NULL;
    if (!document_get_string(loader->document, object, key, &found))
        return false;
    if (found)
        *value = pool_copy(loader_pool(loader), found, strlen(found) + 1, 1);
    return true;
}

bool refuse_word(const case_loader *loader, const json_t *node, const char *cursor) {
    int length = (int)MIN(MAX(strcspn(cursor, " \t\r\n"), 1U), 40U);
    return loader_fail(loader, node,
                       "\"%.*s\" is not a hex word of up to 8 digits; write a 64-bit value as two, low first",
                       length, cursor);
}

static bool append_words(case_loader *loader, const json_t *node, size_t most, uint32_t **words,
                         size_t *count) {
    const char *cursor = json_string_value(node);
    if (!cursor)
        return loader_fail(loader, node, "expected hex words in a string, such as \"3f800000 00000001\"");
    for (uint32_t word; *count <= most && take_word(&cursor, &word);)
        APPEND(*words, *count) = word;
    if (*count > most)
        return loader_fail(loader, node, "there are more words than the limit of %zu", most);
    return !*cursor || refuse_word(loader, node, cursor);
}

bool read_words(case_loader *loader, const json_t *node, size_t most, const uint32_t **words, size_t *count) {
    uint32_t *found = NULL;
    *count = 0;
    bool ok = json_is_array(node) || append_words(loader, node, most, &found, count);
    for (size_t i = 0; ok && i < json_array_size(node); i++)
        ok = append_words(loader, json_array_get(node, i), most, &found, count);
    *words = pool_adopt(loader_pool(loader), found);
    return ok;
}

static bool open_shipped_sets(case_loader *loader) {
    diagnostic unused;
    const char *data = data_folder(&unused);
    if (loader->shipped_set_count || !data)
        return true;
    path_list files = {0};
    find_files(pool_format(&files.pool, "%s/cases/sets", data), ".json", &files, &unused);
    bool ok = true;
    for (size_t i = 0; ok && i < files.count; i++) {
        text_buffer source = {0};
        ok = file_read(files.paths[i], CASE_MAX_FILE_BYTES, &source, loader->error);
        const json_document *document = ok ? loader_open(loader, files.paths[i], source) : NULL;
        if (!ok)
            text_free(&source);
        if ((ok = document))
            APPEND(loader->shipped_sets, loader->shipped_set_count) = document;
    }
    path_list_free(&files);
    return ok;
}

/* Reads a thing from its JSON into the pool. */
typedef const void *thing_reader(case_loader *loader, json_t *node);

/* Each node is read once, however many cases name it or inherit it. */
static const void *read_once(case_loader *loader, json_t *node, thing_reader *read) {
    char key[48];
    snprintf(key, sizeof key, "%p %p", (void *)node, (void *)read);
    const void *thing;
    const json_t *known = json_object_get(loader->definitions, key);
    if (known)
        return *(const void *const *)memcpy(&thing, json_string_value(known), sizeof thing);
    thing = read(loader, node);
    json_object_set_new_nocheck(loader->definitions, key,
                                json_stringn_nocheck((const char *)&thing, sizeof thing));
    return thing;
}

static const void *read_named(case_loader *loader, const json_t *at, const char *table, const char *name,
                              thing_reader *read) {
    const json_document *own = loader->document;
    json_t *node = json_object_get(json_object_get(own->root, table), name);
    if (!node && !open_shipped_sets(loader))
        return NULL;
    for (size_t i = 0; !node && i < loader->shipped_set_count; i++) {
        loader->document = loader->shipped_sets[i];
        node = json_object_get(json_object_get(loader->document->root, table), name);
    }
    const void *thing = node ? read_once(loader, node, read) : NULL;
    loader->document = own;
    if (!node)
        document_complain(own, at,
                          "\"%s\" is not among the \"%s\" of this file, nor of the shipped cases/sets", name,
                          table);
    return thing;
}

static const void *read_thing(case_loader *loader, json_t *node, const char *table, thing_reader *read) {
    return json_is_string(node) ? read_named(loader, node, table, json_string_value(node), read)
                                : read_once(loader, node, read);
}

static const void *parse_origin(case_loader *loader, json_t *node) {
    const json_document *document = loader->document;
    value_origin *origin = pool_allocate(loader_pool(loader), 1, sizeof *origin);
    bool ok = document_check_keys(document, node, "kind source chip evidence assumed driver date") &&
              document_require(document, node, "kind") &&
              document_get_choice(document, node, "kind", origin_kind_names, ORIGIN_COUNT, &origin->kind) &&
              (origin->kind != ORIGIN_HARDWARE || document_require(document, node, "chip")) &&
              read_string(loader, node, "source", &origin->source) &&
              read_string(loader, node, "chip", &origin->chip) &&
              read_string(loader, node, "evidence", &origin->evidence) &&
              read_string(loader, node, "assumed", &origin->assumed) &&
              read_string(loader, node, "driver", &origin->driver) &&
              read_string(loader, node, "date", &origin->date);
    return ok ? origin : NULL;
}

bool read_origin(case_loader *loader, json_t *node, const value_origin **origin) {
    return (*origin = read_thing(loader, node, "origins", parse_origin));
}

static bool parse_mode(case_loader *loader, const json_t *node, uint32_t *mode) {
    const char *cursor = json_string_value(node);
    if (!cursor || !take_word(&cursor, mode) || *skip_blanks(cursor))
        return loader_fail(loader, node, "a mode is a hex word in quotes, such as \"0x1c0\"");
    if (*mode & ~(uint32_t)CASE_MODE_BITS)
        return loader_fail(loader, node, "mode 0x%x sets bits other than 9 to 0 and 23", *mode);
    return true;
}

/* As a set of one-word operands. */
static const void *parse_modes(case_loader *loader, json_t *node) {
    if (json_array_size(node) == 0 || json_array_size(node) > CASE_MAX_MODES) {
        document_complain(loader->document, node, "expected a list of 1 to %d modes, such as [\"0x1c0\"]",
                          CASE_MAX_MODES);
        return NULL;
    }
    uint32_t *modes = pool_allocate(loader_pool(loader), json_array_size(node), sizeof *modes);
    case_run so_far = {.modes = modes};
    for (size_t i = 0; i < json_array_size(node); i++) {
        if (!parse_mode(loader, json_array_get(node, i), &modes[so_far.mode_count]))
            return NULL;
        so_far.mode_count += !run_has_mode(&so_far, modes[so_far.mode_count]);
    }
    return pool_copy(loader_pool(loader),
                     &(operand_set){.words = modes, .width = 1, .count = so_far.mode_count}, 1,
                     sizeof(operand_set));
}

static bool give_modes(const operand_set *set, const uint32_t **modes, size_t *count) {
    if (set) {
        *modes = set->words;
        *count = set->count;
    }
    return set;
}

bool read_modes(case_loader *loader, json_t *node, const uint32_t **modes, size_t *count) {
    return give_modes(read_thing(loader, node, "mode_sets", parse_modes), modes, count);
}

bool loader_mode_set(case_loader *loader, const json_t *at, const char *name, const uint32_t **modes,
                     size_t *count) {
    return give_modes(read_named(loader, at, "mode_sets", name, parse_modes), modes, count);
}

static const void *parse_operand_set(case_loader *loader, json_t *node) {
    operand_set *set = pool_allocate(loader_pool(loader), 1, sizeof *set);
    bool ok = json_array_size(node) > 0 ||
              loader_fail(loader, node, "expected a list of operands, such as [\"0\", \"3f800000\"]");
    uint32_t *words = NULL;
    for (size_t total = 0; ok && set->count < json_array_size(node); set->count++) {
        const json_t *operand = json_array_get(node, set->count);
        size_t before = total;
        ok = append_words(loader, operand, CASE_MAX_ROWS, &words, &total);
        set->width = set->count ? set->width : total;
        if (ok && (total == before || total - before != set->width))
            ok = loader_fail(loader, operand,
                             "this operand has %zu words; all of a set need the same number, from 1",
                             total - before);
    }
    set->words = pool_adopt(loader_pool(loader), words);
    return ok ? set : NULL;
}

static bool give_set(const operand_set *found, operand_set *set) {
    if (found)
        *set = *found;
    return found;
}

bool read_operand_set(case_loader *loader, json_t *node, operand_set *set) {
    return give_set(read_thing(loader, node, "operand_sets", parse_operand_set), set);
}

bool loader_operand_set(case_loader *loader, const json_t *at, const char *name, operand_set *set) {
    return give_set(read_named(loader, at, "operand_sets", name, parse_operand_set), set);
}
