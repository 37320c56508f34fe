/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A unit test is a program whose main calls RUN for each test function and returns unit_status().
   A function passes if it makes at least one CHECK and none fails. */
#ifndef MIR_TESTSUITE_UNIT_H
#define MIR_TESTSUITE_UNIT_H

#include <stdbool.h>

/* Has the condition's value, so that a test can stop early or print more. */
#define CHECK(condition) unit_check((condition), #condition, __FILE__, __LINE__)
#define RUN(test) unit_run(test, #test)

void unit_record(bool holds, const char *condition, const char *file, int line);
void unit_run(void (*test)(void), const char *name);
int unit_status(void);

/* Inline, so that static analysis sees what `if (CHECK(pointer))` establishes. */
static inline bool unit_check(bool holds, const char *condition, const char *file, int line)
{
    unit_record(holds, condition, file, line);
    return holds;
}

#endif
