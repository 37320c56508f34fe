/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Paths that the source says are never taken may run off the end, even once delay-slot filling has
   emptied their blocks and removed their barriers. */
/* { dg-do compile } */
/* { dg-undecided "the pass rewrites an opaque operation" sh4 } */
/* { dg-undecided "the pass reshapes a loop" powerpc ppc64le } */

void visit(int);
_Noreturn void fail(int);

void nothing(void)
{
    __builtin_unreachable();
}

void store_first(int *level)
{
    for (;;) {
        *level -= 1;
        if (*level == 3)
            return;
        if (*level == 2)
            __builtin_unreachable();
    }
}

int call_first(int key)
{
    if (key > 3) {
        visit(key);
        __builtin_unreachable();
    }
    return key + 1;
}

int two_ways_in(int *cell, int key, int other)
{
    if (key == 1 || other == 7) {
        *cell = key;
        __builtin_unreachable();
    }
    visit(key);
    return other;
}

int volatile_first(volatile int *cell, int key)
{
    if (key) {
        *cell = key;
        __builtin_unreachable();
    }
    return 5;
}

int covered_switch(int key)
{
    switch (key) {
    case 0:
        visit(4);
        return 1;
    case 1:
        return 7;
    case 2:
        visit(9);
        return 2;
    case 4:
        fail(key);
    case 5:
        visit(key);
        return 3;
    case 6:
        return key * 5;
    default:
        __builtin_unreachable();
    }
}

void last_call(int key)
{
    visit(key);
    fail(key + 1);
}
