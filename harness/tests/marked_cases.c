#include "harness/tests/marked_cases.h"

#include "harness/tests/shell.h"

/* The words are v_xor_b32 v1, LITERAL, v0. */
void write_marked_cases(void) {
    write_file(
        "cases.json",
        "{\"format\": 1, \"isa\": \"gfx1030\", \"wave\": 32, \"inputs\": [\"v0\"], \"outputs\": [\"v1\"],\n"
        "\"runs\": [{\"rows\": [\"0\", \"ffff0000\"]}], \"cases\": [\n"
        "{\"name\": \"before\", \"words\": \"3a0200ff 11111111\"},\n"
        "{\"name\": \"marked\", \"words\": \"3a0200ff 0badf00d\"},\n"
        "{\"name\": \"next\", \"words\": \"3a0200ff 33333333\"}]}\n");
}
