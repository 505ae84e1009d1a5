/* One-row cases for tests of what becomes of a verdict. */
#ifndef HARNESS_TESTS_SMALL_CASES_H
#define HARNESS_TESTS_SMALL_CASES_H

#define RUN "wavecheck run --backend model "

/* Rows of v_min_f32. */
#define RIGHT_ROW "3f800000 40000000 : 3f800000"
#define WRONG_ROW "3f800000 40000000 : 3f800001"
#define UNKNOWN_ROW "3f800000 40000000 : -"

/* `name` and `rows` go into JSON strings as they are. */
void write_min_case(const char *path, const char *name, const char *rows);

/* Writes mine/NAME.json. */
void write_my_case(const char *name, const char *rows);

#endif
