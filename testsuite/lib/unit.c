/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "testsuite/lib/unit.h"

#include <stdio.h>

/* A property test can break one rule thousands of times. */
enum { FAILURES_SHOWN = 10 };

static unsigned long checks, failures;
static bool any_test_failed;

void unit_record(bool holds, const char *condition, const char *file, int line)
{
    checks++;
    if (!holds && failures++ < FAILURES_SHOWN)
        printf("%s:%d: does not hold: %s\n", file, line, condition);
}

void unit_run(void (*test)(void), const char *name)
{
    checks = failures = 0;
    test();
    bool passed = checks && !failures;
    any_test_failed |= !passed;
    printf("%s: %s%s\n", passed ? "PASS" : "FAIL", name, checks ? "" : " checks nothing");
    fflush(stdout);
}

int unit_status(void)
{
    return any_test_failed;
}
