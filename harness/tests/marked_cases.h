/* Cases for programs/faulty_adapter.c, which misbehaves on the middle one of the three. */
#ifndef HARNESS_TESTS_MARKED_CASES_H
#define HARNESS_TESTS_MARKED_CASES_H

#define FAULTY "\"$BUILT\"/harness/tests/programs/faulty_adapter"

/* Writes cases.json. Each of "before", "marked" and "next" has one output and two rows that ask for answers.
 */
void write_marked_cases(void);

#endif
