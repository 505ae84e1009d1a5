#include "harness/tests/small_cases.h"

#include "harness/tests/shell.h"

#include <stdio.h>

void write_min_case(const char *path, const char *name, const char *rows) {
    write_file(
        path,
        "{\"format\": 1, \"name\": \"%s\", \"isa\": \"gfx1030\", \"wave\": 32, \"words\": \"1e100300\",\n"
        " \"inputs\": [\"v0\", \"v1\"], \"outputs\": [\"v8\"],\n"
        " \"origin\": {\"kind\": \"manual\", \"source\": \"a test\"}, \"runs\": [{\"rows\": [\"%s\"]}]}\n",
        name, rows);
}

void write_my_case(const char *name, const char *rows) {
    char path[64];
    snprintf(path, sizeof path, "mine/%s.json", name);
    write_min_case(path, name, rows);
}
