/* The main function that all test programs share. */
#ifndef RECOMPILER_TESTS_MAIN_H
#define RECOMPILER_TESTS_MAIN_H

#include <check.h>

/* Check has long deprecated its macro of this name, and the harness has another. */
#undef fail

/* Each test program defines this. */
Suite *test_suite(void);

#endif
